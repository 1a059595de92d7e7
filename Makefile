# Each target installs what it lacks (scripts/setup) and is quick the second time.

VENV := .venv/bin
JOBS ?= $(shell nproc)
CONFIGURE = cmake --log-level=WARNING -DRIPRAP_WERROR=$(if $(CI),ON,OFF) --preset
# The Python module is part of the build once .venv has what it needs.
MODULE = -DPython_EXECUTABLE='$(CURDIR)/$(VENV)/python' \
         -DRIPRAP_PYTHON=$$($(VENV)/python -c 'import nanobind' 2>/dev/null && echo ON || echo OFF)
CPP_FILES = $(shell find $(wildcard src include examples tests bench validation) \
              -name '*.cpp' -o -name '*.hpp' -o -name '*.cu' -o -name '*.cuh')

.NOTPARALLEL:
.PHONY: all configure mpi cuda python demo test wheel test-installation validate bench lint format \
        configure-sanitize sanitize fuzz

# The program, and beside it its companions.
all: configure
	cmake --build build --target riprap --parallel $(JOBS)
	@scripts/setup report
	@ln -sf $$(printf '../%s ' $(VENV)/riprap-*) build/
	@mkdir -p python/riprap/bin && ln -sf ../../../build/riprap python/riprap/bin/

configure:
	@scripts/setup build
	$(CONFIGURE) release $(MODULE) --no-warn-unused-cli

# Lets .venv's Python run cases, with a module made of the program's own objects.
python: all
	@scripts/setup python
	$(CONFIGURE) release $(MODULE)
	cmake --build build --target riprap_module --parallel $(JOBS)
	@ln -sf $$(printf '../../%s ' build/python/_native.*.so) python/riprap/

# Lets `mpirun -n N build/riprap run` share a run among ranks.
mpi: all
	@scripts/setup mpi
	$(CONFIGURE) release -DRIPRAP_MPI=ON
	cmake --build build --target riprap_mpi

# Lets `build/riprap run --device cuda` use an NVIDIA GPU. It needs the CUDA toolkit, from version 12 on.
cuda: all
	@command -v nvcc >/dev/null || { echo "nvcc is not on the PATH. Install the CUDA toolkit, from version 12 on." >&2; exit 1; }
	$(CONFIGURE) release $(if $(CUDA_ARCHITECTURES),-DRIPRAP_CUDA_ARCHITECTURES='$(CUDA_ARCHITECTURES)')
	cmake --build build --target riprap_cuda --parallel $(JOBS)

demo: all
	build/riprap run examples/triaxial.toml -o results/triaxial --force
	@test -f results/triaxial/report.html
	@echo "The report is $(CURDIR)/results/triaxial/report.html"

test: python mpi
	@scripts/setup test
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error
	$(VENV)/pytest tests --numprocesses $(JOBS) -m 'not long'

# A wheel in dist/, with the libraries that it needs inside it.
wheel:
	@scripts/setup build
	@scripts/setup wheel
	rm -rf build-wheel/unbundled dist/riprap-*.whl
	CXX=$${CXX:-c++} CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) \
	  $(VENV)/python -m pip wheel . --no-deps --wheel-dir build-wheel/unbundled
	PATH="$(CURDIR)/$(VENV):$$PATH" auditwheel repair --wheel-dir dist build-wheel/unbundled/*.whl

# Installs the wheel, the last commit and the C++ library outside the checkout, and uses each.
test-installation: all wheel
	@scripts/setup test
	cmake --build build --target riprap_library --parallel $(JOBS)
	CXX=$${CXX:-c++} CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(VENV)/pytest tests/installation --verbose

# The long comparisons with papers and theory, which renew docs/validation.md. `ONLY=beads` runs only some.
validate: python mpi
	@scripts/setup test
	cmake --build build --target riprap_cuda_host write_sample_frames --parallel $(JOBS)
	$(if $(ONLY),,$(VENV)/pytest tests --numprocesses $(JOBS) -m long)
	$(VENV)/pytest validation --verbose --threads $(JOBS) -k '$(ONLY)'

# The comparisons with peers. `make bench ROWS="spheres memory"` runs only some.
bench: mpi
	@scripts/setup bench
	$(CONFIGURE) release
	cmake --build build --target bench_programs
	$(VENV)/python -m bench $(ROWS)

lint:
	@scripts/setup build
	@scripts/setup lint
	@scripts/setup mpi
	$(CONFIGURE) release $(MODULE) -DRIPRAP_MPI=ON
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

configure-sanitize:
	@scripts/setup build
	@scripts/setup sanitize
	@scripts/setup mpi
	$(CONFIGURE) sanitize -DRIPRAP_MPI=ON

# The tests under the address and undefined-behaviour sanitizers, but for those of the Python module and the benchmark.
sanitize: python mpi configure-sanitize
	@scripts/setup test
	cmake --build build-sanitize --parallel $(JOBS)
	@ln -sf $$(printf '../%s ' $(VENV)/riprap-*) build-sanitize/
	ctest --test-dir build-sanitize --parallel $(JOBS) --output-on-failure --no-tests=error
	RIPRAP_PROGRAM=build-sanitize/riprap $(VENV)/pytest tests --numprocesses $(JOBS) -m 'not long' \
	  --ignore=tests/python --ignore=tests/bench

# Each parser under libFuzzer and the sanitizers. `make fuzz TARGETS=case SECONDS=60` runs only some, or for less time.
TARGETS ?= $(notdir $(wildcard tests/fuzz/inputs/*))
SECONDS ?= 600
fuzz: configure-sanitize
	cmake --build build-sanitize --target fuzzer --parallel $(JOBS)
	printf '%s\n' $(TARGETS) | xargs -P $(JOBS) -I {} scripts/fuzz {} $(SECONDS)
