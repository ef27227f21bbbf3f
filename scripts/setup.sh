#!/bin/sh
# Set up .venv: this package with the extras named in $1, and en_core_web_sm.
set -eu
cd "$(dirname "$0")/.."

[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".${1:+[$1]}"
sh scripts/get_pipeline.sh en_core_web_sm
