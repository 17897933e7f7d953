PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint docs benchmark

demo: $(VENV)/installed-core
	$(BIN)/scifields demo

test: $(VENV)/installed-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

docs: $(VENV)/installed-core
	$(BIN)/python docs/generate.py

benchmark: $(VENV)/installed-benchmark
	$(BIN)/python -m benchmarks $(ARGUMENTS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# The package with one of its extras; core is none.
$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter core,$*),,[$*])"
	touch $@
