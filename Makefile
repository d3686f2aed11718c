PYTHON ?= python3
BIN := .venv/bin
OLDEST ?= .venv-oldest
# A GPU machine often has its own torch and no network, so gpu-check needs only gpu-kit's files.
GPU_PYTHON ?= $(firstword $(wildcard $(BIN)/python) $(PYTHON))
GPU_PYTHON_VERSION ?= 3.12
DEVICE ?= cuda
KIT := .gpu-kit
WHEELS = --quiet --only-binary=:all: --dest $(KIT)/wheels --constraint requirements.txt \
	--python-version $(GPU_PYTHON_VERSION) --platform manylinux_2_28_x86_64 \
	--platform manylinux_2_17_x86_64
BENCHMARKS ?= peers overhead epoch everything reading scoring crfsuite drag clicks start distilled \
	accuracy feature_accuracy coverage highest_precision verify review doubtful_labels raw_text \
	dictionary tag_folder package best beside_release

# Three even on two cores, since the browser tests spend much of their time waiting.
PYTEST_OPTIONS ?= --numprocesses 3 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-oldest lint benchmarks gpu-kit gpu-check checkpoints always

run: .venv/.installed
	$(BIN)/streamlit run app.py

test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest $(PYTEST_OPTIONS)

# It needs Python 3.11 or 3.12, since the oldest numpy has no wheel for a later one.
test-oldest: $(OLDEST)/.installed
	OMP_NUM_THREADS=1 $(OLDEST)/bin/pytest $(PYTEST_OPTIONS)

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

# The script runs each time, and changes this file only if there is something to install again.
.venv/pyvenv.cfg $(OLDEST)/pyvenv.cfg: always
	@sh .ci/venv.sh $(@D) $(if $(findstring command,$(origin PYTHON)),--exactly) $(PYTHON)

# pip would compile everything, on one core. As with pip, a file for a later Python may fail.
define install
	$(@D)/bin/python -m pip install --no-compile --requirement $(1) --editable $(2)
	$(@D)/bin/python -m compileall -qq -j 0 -x '/tests/|/transformers/models/(?!auto)' $(@D)/lib || true
endef

.venv/.installed: .venv/pyvenv.cfg requirements.txt pyproject.toml
	$(call install,requirements.txt,.)
	touch $@

.venv/.installed-dev: .venv/pyvenv.cfg requirements.txt pyproject.toml
	$(call install,requirements.txt,'.[dev]')
	touch $@ .venv/.installed

$(OLDEST)/.installed: $(OLDEST)/pyvenv.cfg .ci/oldest_versions.py pyproject.toml
	$(@D)/bin/python .ci/oldest_versions.py > $(@D)/requirements.txt
	$(call install,$(@D)/requirements.txt,.)
	touch $@
