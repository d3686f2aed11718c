PYTHON ?= python3
BIN := .venv/bin
# A GPU machine often has its own torch and no network, so gpu-check installs nothing.
GPU_PYTHON ?= $(firstword $(wildcard $(BIN)/python) $(PYTHON))

.PHONY: run test lint benchmarks gpu-check checkpoints

run: .venv/.installed
	$(BIN)/streamlit run app.py

test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: .venv/.installed-dev
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.drag
	$(BIN)/python -m benchmarks.epoch
	$(BIN)/python -m benchmarks.feature_accuracy
	$(BIN)/python -m benchmarks.crfsuite
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.hub_accuracy
	$(BIN)/python -m benchmarks.coverage

gpu-check:
	$(GPU_PYTHON) -m benchmarks.gpu_check
	$(GPU_PYTHON) -m pytest tests/structs tests/models tests/training

checkpoints: .venv/.installed
	$(BIN)/python -m checkpoints.rebuild "$(HPNER_CORPORA)/conll2003"

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --requirement requirements.txt --editable '.[dev]'
	touch $@
