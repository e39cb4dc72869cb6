# Every target sets up what it needs, in .venv. Pass options on with ARGS="...".
PYTHON ?= python3
BIN := .venv/bin
COMPILED := $(shell grep -rlx --include='*.py' 'import cython' src) $(shell find src -name '*.pxd')
# tokenizers 1.x cannot share an environment with 0.23, and tests compare with both.
TOKENIZERS1 := $(if $(TOKENRY_TOKENIZERS1),,.venv-tokenizers1/ready)

.PHONY: demo test lint exact bench fetch build clean

demo: build
	$(BIN)/python examples/demo.py $(ARGS)

test: build .venv/test.group $(TOKENIZERS1)
	RUST_BACKTRACE=0 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: build .venv/lint.group
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The whole corpora in place of a sample. With CI set, missing data fails instead of skipping.
exact: build .venv/test.group
	CI=1 $(BIN)/pytest tests/test_exactness.py --whole $(ARGS)

bench: build .venv/bench.group $(TOKENIZERS1)
	$(BIN)/python -m benchmarks $(ARGS)

fetch: build .venv/test.group
	$(BIN)/python -m benchmarks.fetch

# An editable install leaves out the bytecode that any other has, and start-up would pay for it.
build: .venv/compiled
	@$(BIN)/python -m compileall -q src

clean:
	rm -rf .venv .venv-tokenizers1 build dist src/*.egg-info
	find src -name '*.so' -delete

.venv/ready:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'
	touch $@

.venv/%.group: pyproject.toml .venv/ready
	$(BIN)/pip install --quiet --group $*
	touch $@

# pip compiles every module, so when only sources have changed, setup.py compiles just those.
.venv/compiled: .venv/build.group setup.py $(COMPILED)
	$(if $(filter-out src/%,$?),$(BIN)/pip install --quiet --editable .,$(BIN)/python setup.py --quiet build_ext --inplace)
	touch $@

.venv-tokenizers1/ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet tokenizers==1.0.1 numpy
	touch $@
