# Every target sets up what it needs, in .venv. Pass options on with ARGS="...".
PYTHON ?= python3
VERSION = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_python_version() + "t" * bool(sysconfig.get_config_var("Py_GIL_DISABLED")))')
# With PYTHON=python3.15 it is .venv-3.15, so that several versions can share a checkout.
VENV := .venv$(if $(filter file,$(origin PYTHON)),,-$(VERSION))
BIN := $(VENV)/bin
COMPILED := $(shell grep -rlx --include='*.py' 'import cython' src) $(shell find src -name '*.pxd')
# tokenizers 1.x cannot share an environment with 0.23, and tests compare with both.
TOKENIZERS1 := $(if $(TOKENRY_TOKENIZERS1),,.venv-tokenizers1/ready)
VLLM := $(if $(TOKENRY_VLLM),,.venv-vllm/ready)
export CMAKE_ARGS ?= -DLLAVA_BUILD=OFF  # llama.cpp is compiled without its models of images
PYTEST := RUST_BACKTRACE=0 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Python is not built with AddressSanitizer, so its runtime is preloaded. So are the libraries whose
# functions it wraps, and must find at the start: C++'s exceptions, and `crypt` for the FTP server.
# Reports go to files, since tests capture standard error.
SANITIZED := $(CURDIR)/build/sanitize
RUNTIMES = $(foreach name,libasan.so libstdc++.so libcrypt.so,$(shell gcc -print-file-name=$(name)))
UNDER_SANITIZER = LD_PRELOAD="$(RUNTIMES)" PYTHONMALLOC=malloc PYTHONPATH="$(SANITIZED)/lib" \
	ASAN_OPTIONS='detect_leaks=0:allocator_may_return_null=1:malloc_context_size=6:log_path="$(SANITIZED)/report"'

.PHONY: demo test test-threads test-install test-vllm test-arm test-windows sanitize leaks lint docs exact exact-gguf bench corpus fuzz fetch build clean

demo: build
	$(BIN)/python examples/demo.py $(ARGS)

test: build $(VENV)/test.group $(TOKENIZERS1)
	$(PYTEST) $(ARGS)

# For PYTHON=python3.14t. It needs only those of the tests' packages that run without a GIL.
test-threads: build $(VENV)/threads.group
	$(BIN)/pytest $(or $(ARGS),tests/test_threads.py tests/test_forking.py tests/engine tests/text)

# It compiles everything again, so the other targets leave it out.
test-install: build $(VENV)/test.group
	$(BIN)/pytest tests/test_install.py $(ARGS)

# vLLM is large, so it has an environment of its own, and `make test` leaves it out.
test-vllm: build $(VLLM)
	$(or $(TOKENRY_VLLM),.venv-vllm/bin/python) -m pytest tests/adapters/test_vllm*.py $(ARGS)

# What runs under emulation. The files left out need `datasets`, or servers for S3 and FTP.
EMULATED_TESTS := $(addprefix tests/,native engine formats caching corpus cli test_files.py test_urls.py test_exactness.py)
EMULATED_TESTS += $(addprefix --ignore=tests/corpus/,readers/test_chats.py shards/test_remote.py sources/test_web.py)

# A build for Arm, under qemu. tools/arm.sh names the packages that it needs.
test-arm: fetch
	PYTHON=$(BIN)/python tools/arm.sh -m 'not unsanitized' $(or $(ARGS),$(EMULATED_TESTS))

# A build by MinGW, under Wine. tools/windows.sh names the packages that it needs.
test-windows: fetch
	PYTHON=$(BIN)/python tools/windows.sh $(or $(ARGS),$(EMULATED_TESTS))

# Needs GCC on Linux. An error in a child process fails the run even if its test passes.
sanitize: build $(VENV)/test.group $(TOKENIZERS1)
	TOKENRY_SANITIZE=1 $(BIN)/python setup.py --quiet build --build-lib "$(SANITIZED)/lib"
	$(BIN)/python -m compileall -q "$(SANITIZED)/lib"
	rm -f "$(SANITIZED)"/report.*
	$(UNDER_SANITIZER) $(PYTEST) --max-worker-restart 0 -m 'not unsanitized' $(ARGS); status=$$?; \
	! grep -hs -A 40 'ERROR: AddressSanitizer' "$(SANITIZED)"/report.* | grep . && exit $$status

leaks: build $(VENV)/test.group
	$(BIN)/python -m benchmarks.leaks $(ARGS)

lint: build $(VENV)/lint.group
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes the manual to build/docs. It reads the source, so nothing is compiled.
docs: $(VENV)/docs.group
	$(BIN)/mkdocs build $(ARGS)

# The whole corpora in place of a sample. With CI set, missing data fails instead of skipping.
exact: build $(VENV)/test.group
	CI=1 $(BIN)/pytest tests/test_exactness.py --whole $(ARGS)

# GGUF files against llama.cpp itself, which takes minutes to compile. ARGS=--whole is as above.
exact-gguf: build $(VENV)/test.group $(VENV)/llama-cpp.group
	CI=1 $(BIN)/pytest tests/test_llama_cpp.py $(ARGS)

# For example, make bench ARGS="--only core". ARGS=--help lists the options.
bench: build $(VENV)/bench.group $(TOKENIZERS1) $(VLLM)
	$(BIN)/python -m benchmarks $(ARGS)

# The benchmarks' text, from Debian's packages. It is kept beside the tests' tokenizers.
corpus: $(VENV)/bench.group
	$(BIN)/python -m benchmarks.corpus

# For example, make fuzz ARGS="patterns --seconds 180".
fuzz: build $(VENV)/fuzz.group
	$(BIN)/python -m tools.fuzz $(ARGS)

fetch: build $(VENV)/test.group
	$(BIN)/python -m tests.fixtures.fetch

# An editable install leaves out the bytecode that any other has, and start-up would pay for it.
build: $(VENV)/compiled
	@$(BIN)/python -m compileall -q src

clean:
	rm -rf .venv .venv-* build dist src/*.egg-info
	find src -name '*.so' -delete

$(VENV)/ready:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet 'pip>=25.1'
	touch $@

$(VENV)/%.group: pyproject.toml $(VENV)/ready
	$(BIN)/pip install --quiet --group $*
	touch $@

# pip compiles every module, so when only sources have changed, setup.py compiles just those.
$(VENV)/compiled: $(VENV)/build.group setup.py $(COMPILED)
	$(if $(filter-out src/%,$?),$(BIN)/pip install --quiet --editable .,$(BIN)/python setup.py --quiet build_ext --inplace)
	touch $@

.venv-tokenizers1/ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet tokenizers==1.0.1 numpy
	touch $@

# It finds Tokenry and its entry point in src, where `make build` leaves them.
.venv-vllm/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet 'pip>=25.1'
	$(@D)/bin/pip install --quiet --group vllm
	$(@D)/bin/pip install --quiet --no-deps vllm==0.34.0
	echo "$(CURDIR)/src" > $(@D)/lib/python$(VERSION)/site-packages/tokenry.pth
	touch $@
