# Each target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
CYTHON := $(shell find src -name "*.pyx" -o -name "*.pxd")
NATIVE := $(CYTHON) $(shell find src -name "*.h" -o -name "*.inc" -o -name "*.cpp")
# The last flag fills unset variables with huge numbers, so that to compute with one overflows.
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
	-fno-sanitize-address-use-after-scope -ftrivial-auto-var-init=pattern
# `make sanitize` takes the tests that compute most with addresses, on the best backend only.
# `make long` takes those of all rules, batches and inputs, on every backend. Both leave out
# the tests of Numba and of other libraries' objects, which mostly run those libraries.
ALWAYS_SANITIZED := tests/engine tests/cli/test_cli_fuzz.py tests/embedding/test_embedding.py
LESSER_BACKENDS := scalar$(shell grep -qs avx512vl /proc/cpuinfo && echo " or avx2")
SANITIZED := tests/batches/test_batch.py tests/batches/test_play_batch.py \
	tests/inputs/test_inputs.py tests/inputs/test_missing_values.py \
	-k "not (slow or $(LESSER_BACKENDS))"
SANITIZED_AT_LENGTH := tests/batches tests/inputs tests/rules tests/embedding/test_c_entry.py \
	--ignore tests/inputs/test_objects.py

.PHONY: demo test long lint bench compare sanitize kernels platforms clean

demo: .venv/built
	$(BIN)/python examples/demo.py
	echo '[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]' | $(BIN)/dungeon --show

test: .venv/built .venv/group-test
	$(BIN)/python -m pytest -q -n auto --dist worksteal

# Giant grids and long fuzzing, for before a release.
long: .venv/built .venv/group-test
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m long
	DUNGEON_FUZZ_FILES=3000 $(BIN)/python -m pytest -q -n auto --dist worksteal \
	tests/cli/test_cli_fuzz.py tests/cli/test_cli_no_guess.py tests/cli/test_cli_random_labels.py
	$(MAKE) sanitize SANITIZED="$(SANITIZED_AT_LENGTH)"

lint: .venv/built .venv/group-test .venv/group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(CYTHON) tests/embedding/*.pyx
	$(BIN)/mypy --strict src
	$(BIN)/python -m mypy.stubtest dungeon --mypy-config-file pyproject.toml \
	--allowlist tests/project/private_names.txt

bench: .venv/built .venv/group-test .venv/group-bench
	$(BIN)/python bench/run.py $(ARGS)

# Lists what became slower than in the last release.
compare: .venv/built .venv/group-test .venv/group-bench
	$(BIN)/python bench/compare.py $(ARGS)

# Needs gcc 12 or later on Linux. With -O1, the kernel would take three times as long to compile.
build/sanitize/built: .venv/group-test setup.py $(shell find src/dungeon -name "*.py") $(NATIVE)
	CFLAGS="-Og -g1 $(SANITIZERS)" CXXFLAGS="-Og -g1 $(SANITIZERS)" LDFLAGS="$(SANITIZERS)" \
	CC=gcc CXX=g++ DUNGEON_REQUIRE_EXTENSION=1 \
	$(BIN)/python setup.py -q build --build-base build/sanitize --build-lib build/sanitize/lib
	grep -q __asan_report build/sanitize/lib/dungeon/_engine/kernel*.so
	touch $@

# Python itself leaks at exit, so leaks are left to the tests.
sanitize: build/sanitize/built
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=32 \
	PYTHONMALLOC=malloc \
	PYTHONPATH=$(CURDIR)/build/sanitize/lib \
	$(BIN)/python -m pytest -q -n auto --dist worksteal --capture=sys \
	-m "native and not long" $(ALWAYS_SANITIZED) $(SANITIZED) $(ARGS)

kernels: .venv/built .venv/group-test
	bash tests/kernel/run.sh $(BIN)/python

platforms: .venv/group-test .venv/group-release
	bash tests/platforms/run.sh $(BIN)/python $(ARGS)

clean:
	rm -rf .venv build dist src/*.egg-info
	find src -name "*.so" -delete

.venv/ready:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q "pip>=25.1"
	touch $@

.venv/built: .venv/ready pyproject.toml setup.py $(NATIVE)
	DUNGEON_REQUIRE_EXTENSION=1 $(BIN)/python -m pip install -q -e .
	touch $@

.venv/group-%: .venv/ready pyproject.toml
	$(BIN)/python -m pip install -q --no-compile --group $*
	touch $@
