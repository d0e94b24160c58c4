PYTHON ?= python3
BIN := .venv/bin
QUESTION := When was Kestrel first planned to launch, why did the launch slip, and who is fixing the cause?

.PHONY: demo test test-slow test-system test-models lint

demo: .venv/product
	$(BIN)/corpusmap build examples/company
	$(BIN)/corpusmap search "$(QUESTION)" -k 5

test: .venv/tools
	$(BIN)/pytest -n 2

# Dagster's runs, damage and changing sources, which build many maps each.
test-slow: .venv/tools
	$(BIN)/pytest -n 2 -m 'slow and not system and not models'

# A browser, Dagster's daemon and a Dask cluster. Needs chromium on PATH.
test-system: .venv/tools
	$(BIN)/pytest -m system

# Real spaCy, GLiNER, embedding and chat models, in an environment of their own.
test-models:
	.ci/models

# import-linter and mypy need assets/ and templates/ inside the package, where they install.
lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lint && mkdir -p build/lint && cp -R corpusmap_pipeline build/lint
	cp -R assets templates build/lint/corpusmap_pipeline
	cd build/lint && ../../$(BIN)/lint-imports ../../pyproject.toml --no-cache
	cd build/lint && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache corpusmap_pipeline

.venv/product: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --editable '.[dev,dask,llm,ocr,office,pst,s3]'
	touch $@
