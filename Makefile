# Each target installs what it lacks (scripts/setup) and is quick the second time.

VENV := .venv/bin
JOBS ?= $(shell nproc)
CONFIGURE = cmake --log-level=WARNING -DRIPRAP_WERROR=$(if $(CI),ON,OFF) --preset
CPP_FILES = $(shell find $(wildcard src include tests bench validation) \
              -name '*.cpp' -o -name '*.hpp' -o -name '*.cu' -o -name '*.cuh')

.NOTPARALLEL:
.PHONY: all configure demo test validate bench lint format sanitize

# The program, and beside it the report maker.
all: configure
	cmake --build build --target riprap --parallel $(JOBS)
	@scripts/setup report
	@ln -sf ../$(VENV)/riprap-report build/riprap-report

configure:
	@scripts/setup build
	$(CONFIGURE) release

demo: all
	build/riprap run examples/triaxial.toml -o results/triaxial --force
	@test -f results/triaxial/report.html
	@echo "The report is $(CURDIR)/results/triaxial/report.html"

test: all
	@scripts/setup test
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error
	$(VENV)/pytest tests --numprocesses $(JOBS)

# The long comparisons with papers and theory, which renew docs/validation.md. `ONLY=beads` runs only some.
validate: all
	@scripts/setup test
	$(VENV)/pytest validation --verbose --threads $(JOBS) -k '$(ONLY)'

# The comparisons with peers. `make bench ROWS="spheres memory"` runs only some.
bench: all
	@scripts/setup bench
	$(CONFIGURE) release
	cmake --build build --target bench_programs
	$(VENV)/python -m bench $(ROWS)

lint: configure
	@scripts/setup lint
	@clang-format-19 --dry-run --Werror $(CPP_FILES)
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy
	$(VENV)/python scripts/tidy.py build --jobs $(JOBS)

format:
	@scripts/setup lint
	@clang-format-19 -i $(CPP_FILES)
	$(VENV)/ruff check --select I --fix
	$(VENV)/ruff format

# The C++ tests under the address and undefined-behaviour sanitizers.
sanitize:
	@scripts/setup build
	$(CONFIGURE) sanitize
	cmake --build build-sanitize --parallel $(JOBS)
	ctest --test-dir build-sanitize --parallel $(JOBS) --output-on-failure --no-tests=error
