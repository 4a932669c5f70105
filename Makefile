# Needs only Python 3.11 or later. What it installs goes to .tools, .venv and frontend/node_modules.

ifndef PYTHON
PYTHON := $(shell for name in python3 python3.13 python3.12 python3.11 python3.14; do \
	$$name -c 'import sys, tomllib; print(sys.executable)' 2>/dev/null && break; done)
endif
PORT ?= 8000

UV := .tools/bin/uv
BIN := .venv/bin
NPM := $(BIN)/python scripts/npm.py
PACKAGES := .venv/installed
PAGES := app/vicinage/api/static/draw/index.html
PAGE_SOURCES := $(shell find frontend app/vicinage/studies/wording \
	-name node_modules -prune -o -type f -print)

export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.tools/bin
# The tests start hundreds of processes, and each would compile what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint install browser dev-packages
.DELETE_ON_ERROR:
.NOTPARALLEL:

demo: install
	exec $(BIN)/vicinage up --demo --port $(PORT)

# The models compile during the lint, once, rather than in each test process.
test: dev-packages install browser
	$(BIN)/python -c 'from vicinage.stats.neighborhoods.rehearsal import rehearse; rehearse()' & \
	$(MAKE) lint && $(NPM) test && wait
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 \
		--dist loadfile --no-loadscope-reorder $(PYTEST_ARGS)

lint: dev-packages
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(NPM) run lint
	$(NPM) run typecheck
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(PACKAGES) $(PAGES)

browser: dev-packages
	scripts/install_chromium.sh

$(PACKAGES): pyproject.toml uv.lock | $(UV)
	$(UV) sync --python "$(PYTHON)" --frozen --no-dev --inexact
	touch $@

dev-packages: $(UV)
	$(UV) sync --python "$(PYTHON)" --locked

$(PAGES): $(PAGE_SOURCES)
	$(NPM) run build

$(UV):
	$(if $(PYTHON),,$(error Python 3.11 or later was not found. Name it: make PYTHON=/path/to/python))
	"$(PYTHON)" scripts/install_uv.py $@
