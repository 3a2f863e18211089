JOBS ?= $(shell nproc)
VENV := build/venv
MAKEFLAGS += --no-print-directory

.PHONY: all packages tools test lint demo clean

all: packages
	@test -f build/Makefile || cmake -S . -B build -G "Unix Makefiles"
	@cmake --build build -j $(JOBS)

packages:
	@scripts/install-packages build

tools:
	@scripts/install-packages test
	@scripts/install-python-tools $(VENV)
	@scripts/install-node-tools build

test: all tools
	cd build && ctest --output-on-failure
	cmake -S . -B build/sanitize -DDARN_SANITIZE=ON -DDARN_WERROR=ON
	cmake --build build/sanitize -j $(JOBS)
	cd build/sanitize && ctest --output-on-failure
	$(VENV)/bin/pytest --numprocesses=$(JOBS) tests/e2e

lint: packages tools
	@scripts/install-packages lint
	scripts/lint $(VENV) $(JOBS)

demo: all
	@scripts/demo

clean:
	rm -rf build
