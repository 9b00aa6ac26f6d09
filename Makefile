# Every target sets up what it needs in .venv; a fresh machine needs only Python and Rust.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml Cargo.toml $(shell find rust/core rust/bindings python -name '*.rs' -o -name '*.toml' -o -name '*.py' -o -name '*.pyi')
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: example test lint benchmarks

example: .venv/installed
	$(BIN)/chordwise triangulate examples/greenhouse.bif

test: lint
	cargo test --package chordwise-core
	$(BIN)/pytest --numprocesses auto --quiet

lint: .venv/extra-test .venv/extra-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest chordwise._native
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- --deny warnings

benchmarks: .venv/extra-benchmarks

$(BIN)/maturin:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet maturin

# The tests run on the wheel that users get, not on the source tree.
.venv/installed: $(SOURCES) | $(BIN)/maturin
	rm -rf dist
	$(BIN)/maturin build --release --quiet --out dist --interpreter $(BIN)/python
	$(BIN)/pip install --quiet --force-reinstall --no-deps dist/*.whl
	$(BIN)/pip install --quiet dist/*.whl
	touch $@

.venv/extra-%: .venv/installed
	$(BIN)/pip install --quiet "$$(echo dist/*.whl)[$*]"
	touch $@
