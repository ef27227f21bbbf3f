.PHONY: demo test lint

demo: .venv/.ready
	@.venv/bin/spacy-scripts annotate --readable spacy_scripts/data/sample.txt

test: .venv/.ready-dev
	.venv/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/.ready-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

.venv/.ready: pyproject.toml constraints.txt
	sh scripts/setup.sh
	@touch $@

.venv/.ready-dev: pyproject.toml constraints.txt
	sh scripts/setup.sh dev,transformers,coreferee,baselines,ray
	@touch .venv/.ready $@
