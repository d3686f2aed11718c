PYTHON ?= python3
BIN := .venv/bin
# A GPU machine often has its own torch and no network, so gpu-check needs only gpu-kit's files.
GPU_PYTHON ?= $(firstword $(wildcard $(BIN)/python) $(PYTHON))
GPU_PYTHON_VERSION ?= 3.12
DEVICE ?= cuda
KIT := .gpu-kit
WHEELS = --quiet --only-binary=:all: --dest $(KIT)/wheels --constraint requirements.txt \
	--python-version $(GPU_PYTHON_VERSION) --platform manylinux_2_28_x86_64 \
	--platform manylinux_2_17_x86_64
BENCHMARKS ?= peers overhead epoch scale reading crfsuite drag clicks start distilled accuracy \
	feature_accuracy coverage highest_precision verify review doubtful_labels raw_text dictionary \
	tag_folder package best

.PHONY: run test lint benchmarks gpu-kit gpu-check checkpoints

run: .venv/.installed
	$(BIN)/streamlit run app.py

# Three even on two cores, since the browser tests spend much of their time waiting.
test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Each fails if it misses a target, and the rest still run.
benchmarks: .venv/.installed-dev
	@missed=0; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || missed=1; done; \
	exit $$missed

# Run it where there is a network. It gathers what a GPU machine's usual image lacks.
gpu-kit:
	rm -rf $(KIT)
	$(PYTHON) -m pip download $(WHEELS) --no-deps msgspec filelock pytorch-crf torch-struct
	$(PYTHON) -m pip download $(WHEELS) typer
	mkdir $(KIT)/corpora
	cp -RL "$(HPNER_CORPORA)/conll2003" $(KIT)/corpora

gpu-check:
	$(GPU_PYTHON) -m benchmarks.gpu_steps --device $(DEVICE) --kit $(KIT)

checkpoints: .venv/.installed
	$(BIN)/python -m checkpoints.rebuild "$(HPNER_CORPORA)/conll2003" --text $(TEXT)

# pip would compile everything, on one core. As with pip, a file for a later Python may fail.
define install
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --no-compile --requirement requirements.txt --editable $(1)
	$(BIN)/python -m compileall -qq -j 0 -x '/tests/|/transformers/models/(?!auto)' .venv/lib || true
endef

.venv/.installed: requirements.txt pyproject.toml
	$(call install,.)
	touch $@

.venv/.installed-dev: requirements.txt pyproject.toml
	$(call install,'.[dev]')
	touch $@ .venv/.installed
