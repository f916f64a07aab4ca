PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
NODE_TOOLS := .venv/node/node_modules
STORAGE_TESTS := tests/storage tests/triage tests/maintenance/test_registry.py tests/schedules/test_scheduler.py \
	tests/slack/test_review.py tests/slack/test_recovery.py tests/pantry

.PHONY: bench fuzz install demo test pytest test-small-model lint lock migration emergency-weights test-postgres mcp-conformance test-emulator screenshots

install: .venv/installed

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.lock -e .
	$(BIN)/python -m compileall -q agents bots cli graphs housecheck mcp_server scheduler
	touch $@

demo: install
	$(BIN)/housecheck demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Side by side, since mypy uses one core.
test: install
	$(MAKE) --no-print-directory -j2 lint pytest

pytest: install
	$(BIN)/pytest -q -n auto --dist worksteal

# The tests that touch storage, again on PostgreSQL. Needs its server programs installed.
test-postgres: install
	scripts/with-postgres $(BIN)/pytest -q -n auto $(STORAGE_TESTS)

# Needs Node 26 on the PATH.
mcp-conformance: install
	$(BIN)/python scripts/mcp_conformance.py

$(NODE_TOOLS): scripts/package.json | install
	mkdir -p $(@D) && cp $< $(@D)
	npm install --prefix $(@D) --silent --no-package-lock --ignore-scripts
	touch $@

# The Slack app against an emulator that we did not write. Needs Node 26 on the PATH.
test-emulator: $(NODE_TOOLS)
	SLACK_EMULATOR=$(CURDIR)/$</.bin/emulate $(BIN)/pytest -q tests/slack/test_emulator.py

# Needs Node 26 and Chromium on the PATH, and the fonts Lato and Noto Color Emoji.
screenshots: $(NODE_TOOLS)
	NODE_PATH=$(CURDIR)/$< $(BIN)/python -m scripts.screenshots

.venv/small-model.gguf: | install
	$(BIN)/uv run --quiet --no-project --with gguf --with safetensors python -m tests.support.small_model $@

# Needs llama.cpp's llama-server on the PATH, and downloads a 270 MB model once.
test-small-model: .venv/small-model.gguf
	SMALL_MODEL_GGUF=$(CURDIR)/$< $(BIN)/pytest -q tests/providers/test_small_model.py

# Every feature through every interface, beside the peers, as Markdown. Linux only.
bench: install
	@$(BIN)/python -m benchmarks.interfaces

# CPU seconds for each parser.
FUZZ_SECONDS ?= 40
fuzz: install
	$(BIN)/python -m benchmarks.fuzz --seconds $(FUZZ_SECONDS)

# Takes about five minutes, and downloads PyTorch and a 90 MB model.
emergency-weights: install
	$(BIN)/uv run --quiet --no-project --python $(BIN)/python --with scikit-learn --with torch --with transformers \
		python -m scripts.emergencies

migration: install
	$(BIN)/python -m scripts.new_migration "$(NAME)"
	$(BIN)/ruff format housecheck/storage/migrations

lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version $(PYTHON_VERSION) --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o requirements.lock
