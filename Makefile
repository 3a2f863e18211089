JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 10
VENV := build/venv
PYTEST := $(VENV)/bin/pytest --numprocesses=$(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: all packages tools install wheel demo test test-full checked test-checked faults fuzz lint bench clean

all: packages
	@test -f build/Makefile || cmake -S . -B build -G "Unix Makefiles"
	@cmake --build build -j $(JOBS)

packages:
	@scripts/install-packages build

tools:
	@scripts/install-packages test
	@scripts/install-python-tools $(VENV)
	@scripts/install-node-tools build

install: all
	cmake --install build --prefix "$(patsubst ~%,$(HOME)%,$(PREFIX))"

wheel: packages
	@scripts/install-packages wheel
	python3 -m pip wheel --no-deps --wheel-dir build/dist .

demo: all
	@scripts/demo

test: all tools
	cd build && ctest --output-on-failure
	$(PYTEST) -m "not slow"

# What `test` leaves out, and then its own tests again with sanitizers.
test-full: all tools
	@scripts/install-packages full
	$(PYTEST) -m "other_python or unchecked"
	$(MAKE) test-checked fuzz

checked: packages
	@cmake -S . -B build/checked -DDARN_CHECKED=ON -DDARN_WERROR=ON
	@cmake --build build/checked -j $(JOBS)

test-checked: checked tools
	@scripts/install-packages full
	find build/checked -name '*.gcda' -delete -o -path 'build/checked/reports/*' -delete
	cd build/checked && ctest --output-on-failure
	GCOV_ERROR_FILE=/dev/null DARN=$(CURDIR)/build/checked/darn $(PYTEST) -m "not other_python and not unchecked"
	scripts/judge-checked build/checked $(VENV)

# Every call in turn, where `test-full` tries a sample.
faults: all tools
	DARN_TEST_CALLS=100000 $(PYTEST) --timeout=3600 -m slow tests/e2e/test_faults.py

fuzz: packages
	@scripts/install-packages fuzz
	@cmake -S . -B build/fuzz -DDARN_FUZZ=ON -DCMAKE_C_COMPILER=clang
	@cmake --build build/fuzz -j $(JOBS) --target fuzzers
	scripts/fuzz build/fuzz $(FUZZ_SECONDS) $(JOBS)

lint: packages tools
	@scripts/install-packages lint
	scripts/lint $(VENV) $(JOBS)

bench: all tools
	@scripts/install-packages bench
	scripts/bench $(VENV)

clean:
	rm -rf build
