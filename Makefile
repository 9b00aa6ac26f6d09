# Every target sets up what it needs in .venv; a fresh machine needs only Python and Rust.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
SOURCES := pyproject.toml Cargo.toml $(shell find rust/core rust/bindings python -name '*.rs' -o -name '*.toml' -o -name '*.py' -o -name '*.pyi')
FUZZ_SECONDS ?= 150
unexport PYTHONDONTWRITEBYTECODE
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: example test lint docs benchmarks fuzz

example: .venv/installed
	$(BIN)/chordwise triangulate examples/greenhouse.bif

# The example runs first, while a fresh .venv holds only the wheel and numpy.
test: example lint docs
	cargo test --package chordwise-core
	$(BIN)/pytest --numprocesses auto --quiet

lint: .venv/extra-test .venv/extra-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest chordwise._native
	cargo fmt --all --check
	cargo fmt --manifest-path rust/fuzz/Cargo.toml --check
	cargo clippy --workspace --all-targets -- --deny warnings
	cargo clippy --manifest-path rust/fuzz/Cargo.toml --target-dir target -- --deny warnings

# A broken link, anchor or reference fails. The README is the first page.
docs: .venv/extra-docs
	rm -rf site
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs . site
	cp site/README.html site/index.html

benchmarks: .venv/extra-benchmarks
	$(BIN)/python benchmarks/features.py

# Needs `cargo install --locked cargo-fuzz`. Files in rust/fuzz/corpus/FORMAT are the seeds.
fuzz:
	for format in bif net xml xdsl uai evid gr cnf csv; do \
		mkdir -p rust/fuzz/corpus/$$format && \
		FORMAT=$$format cargo fuzz run --sanitizer none --fuzz-dir rust/fuzz parse rust/fuzz/corpus/$$format \
			-- -max_total_time=$(FUZZ_SECONDS) -max_len=2000 -rss_limit_mb=6000 || exit 1; \
	done

$(BIN)/maturin:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet maturin uv

# The tests run on the wheel that users get, not on the source tree.
.venv/installed: $(SOURCES) | $(BIN)/maturin
	rm -rf dist
	$(BIN)/maturin build --release --quiet --out dist --interpreter $(BIN)/python
	$(INSTALL) --compile-bytecode --reinstall-package chordwise dist/*.whl
	touch $@

.venv/extra-%: .venv/installed
	$(INSTALL) "$$(echo dist/*.whl)[$*]"
	touch $@
