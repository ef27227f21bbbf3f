#!/bin/sh
# Install one of spaCy's English pipelines into .venv: from spaCy, or else from conda-forge.
set -eu
cd "$(dirname "$0")/.."
name=${1:?Name a pipeline, such as en_core_web_lg.}
python=.venv/bin/python

if $python -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('$name'))"; then
    exit 0
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if $python -m spacy download "$name" >"$work/log" 2>&1; then
    exit 0
fi
if ! command -v micromamba >/dev/null; then
    tail -n 3 "$work/log" >&2
    echo "Cannot download $name. Install micromamba to get it from conda-forge instead." >&2
    exit 1
fi
echo "spaCy's download failed, so $name comes from conda-forge." >&2
micromamba create --quiet --yes --prefix "$work/env" --channel conda-forge --no-deps \
    "spacy-model-$name=3.8.0"
site=$($python -c "import sysconfig; print(sysconfig.get_path('purelib'))")
find "$work/env" -name "$name*" -type d -prune -exec cp -RL {} "$site" \;
$python -c "import $name"
