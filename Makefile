PYTHON ?= python3
PORT ?= 8501
BIN := .venv/bin

.PHONY: run install lint test test-slow test-browser test-packaging test-maverick

run: .venv/installed
	$(BIN)/cnercoref demo --workspace cache
	$(BIN)/cnercoref serve --workspace cache --port $(PORT)

install: .venv/installed

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest -q

# Killed and competing processes, downloaded models, whole corpora, and the manual's examples.
test-slow: .venv/dev-installed
	$(BIN)/pytest -q -m slow

# Needs chromium on the PATH.
test-browser: .venv/dev-installed
	$(BIN)/pytest -q -m browser

test-packaging: .venv/dev-installed
	$(BIN)/pytest -q -m packaging

# Maverick's pins bring in the oldest Streamlit that we support, so the pages are tested there too.
test-maverick: .venv-maverick/installed
	.venv-maverick/bin/pytest -q -m maverick tests/resolvers/test_maverick.py
	.venv-maverick/bin/pytest -q tests/dashboard

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q cnercoref_core app
	touch $@

.venv/dev-installed: .venv/installed tests/requirements.txt
	$(BIN)/pip install --quiet --requirement tests/requirements.txt --constraint requirements.txt
	touch $@

.venv-maverick/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-maverick
	.venv-maverick/bin/pip install --quiet $$(grep -E '^(torch|transformers)==' requirements.txt) \
		--constraint tests/requirements.txt pytest hypothesis --editable '.[maverick]'
	touch $@
