# The checks beyond `make test`; docs/testing.md lists them.

.PHONY: bench parity matrix test-kernels test-windows wine sanitize sanitize-address sanitize-thread fuzz \
	lint lint-format lint-layers lint-warnings lint-scripts

# $(call conda_create,PACKAGES) makes the environment $@.
define conda_create
@command -v micromamba >/dev/null || { \
	echo "This needs micromamba on the PATH, to install from conda-forge: $1" >&2; exit 1; }
micromamba create -y -q -p $@ -c conda-forge --override-channels $1 || { rm -rf $@; exit 1; }
endef

# The peers that we compare with, and the Python linters.
PEER := $(CACHE)/peer

$(PEER):
	$(call conda_create,python=3.12 imbalanced-learn=0.14 faiss-cpu lightgbm psycopg pandas ruff mypy)

parity: | $(PEER)
	+@$(MAKE) test PYTHON=$(PEER)/bin/python \
		TESTS='$(or $(filter tests/parity/%,$(TESTS)),$(wildcard tests/parity/*_test.py))'

# Other processors and systems

test-kernels:
	+@$(MAKE) test TESTS=tests/core/knn_test.c \
		KERNEL_VARIANTS='$(if $(filter x86_64,$(shell uname -m)),avx512 arm64)'

$(CACHE)/python-windows:
	$(call conda_create,--platform win-64 python=3.12)

wine: | $(CACHE)/python-windows
	@$(NEED) wine wine64
	@test -d $(CACHE)/wine || WINEPREFIX=$(CACHE)/wine WINEDEBUG=-all \
		WINEDLLOVERRIDES=mscoree,mshtml= wineboot --init

test-windows: library-win32-x64 wine
	+@$(MAKE) test HOSTS=sqlite ON_WINDOWS=1 \
		TESTS='$(filter tests/sql/%.sql tests/sqlite/%.sql,$(TESTS)) tests/hosts/windows_rows.py'

# Other versions of the hosts

POSTGRES_VERSIONS ?= 14 15 16 17 18
SQLITE_VERSIONS ?= 3.40 newest

# Root's servers run as another user, who cannot read root's home.
HOST_CACHE := $(if $(filter 0,$(shell id -u)),/var/cache/smote,$(CACHE))

$(HOST_CACHE)/postgres-%:
	$(call conda_create,postgresql=$* $(if $(filter 18,$*),pgvector))

$(HOST_CACHE)/sqlite-%:
	$(call conda_create,sqlite$(if $(filter-out newest,$*),=$*))

matrix:
	+@$(MAKE) -j1 $(POSTGRES_VERSIONS:%=test-postgres-%) $(SQLITE_VERSIONS:%=test-sqlite-%)

MATRIX_TESTS = TESTS='$(filter-out $(CORE_TESTS),$(TESTS))'

# conda-forge's PGXS names its own compiler and flags, and its headers expect an xlocale.h.
test-postgres-%: | $(HOST_CACHE)/postgres-%
	@mkdir -p $(BUILD)/include && echo '#include <locale.h>' > $(BUILD)/include/xlocale.h
	+@$(MAKE) test HOSTS=postgres $(MATRIX_TESTS) PG_CONFIG=$|/bin/pg_config PGXS_FLAGS=" \
		CC='$(CC)' LDFLAGS= rpath= \
		CFLAGS='$(CFLAGS) -fno-strict-aliasing -fwrapv -I$(abspath $(BUILD))/include'"

test-sqlite-%: | $(HOST_CACHE)/sqlite-%
	+@$(MAKE) test HOSTS=sqlite $(MATRIX_TESTS) SQLITE_PREFIX=$|

# Sanitizers and fuzzing

SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize

sanitize:
	+@$(MAKE) -j1 sanitize-address sanitize-thread

sanitize-address:
	+@$(MAKE) test BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)=address,undefined' HOSTS=sqlite \
		TESTS='$(filter-out $(PROJECT_TESTS),$(TESTS))' \
		PRELOAD=$(shell $(CC) -print-file-name=libasan.so)

sanitize-thread:
	+@$(MAKE) test BUILD=$(BUILD)/tsan CFLAGS='$(SANITIZE)=thread' \
		TESTS='$(filter $(CORE_TESTS) tests/sqlite/threads_test.c,$(TESTS))'

FUZZ_SECONDS ?= 60
# 0 picks a new seed for each run.
FUZZ_SEED ?= 0
FUZZERS ?= $(wildcard tests/fuzz/*_fuzz.c)

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(call helpers_in,tests/fuzz) \
		$(SQLITE_OBJECTS) $(BUILD)/libcore.a
	@$(LINK) $(OWN_FLAGS) -fsanitize=fuzzer -lsqlite3

fuzz:
	@test -n '$(FUZZERS)' || { echo 'There are no fuzzers to run.' >&2; exit 1; }
	@$(NEED) clang libclang-rt-dev
	+@$(PARALLEL_MAKE) $(FUZZERS:tests/fuzz/%_fuzz.c=fuzz-%) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZE)=fuzzer-no-link,address,undefined'

fuzz-%: $(BUILD)/tests/fuzz/%_fuzz
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -seed=$(FUZZ_SEED) -timeout=20 -artifact_prefix=$<. \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict tests/fuzz/$*_fuzz.dict)) \
		$<.corpus > $<.log 2>&1 || { tail -n 80 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

# Linters

FILES ?= $(shell find core sqlite_ext pg_ext tests packaging -name '*.[ch]' -o -name '*.py' \
	-o -name '*.sh') .ci/run
C_FILES = $(filter %.c,$(FILES))
PG_FILES = $(filter $(wildcard pg_ext/*.c),$(C_FILES))

lint: | $(PEER)
	@$(NEED) clang-format clang-tidy shellcheck libcmocka-dev libsqlite3-dev libxxhash-dev libstb-dev \
		$(PACKAGES_server)
	+@$(PARALLEL_MAKE) -k -Otarget lint-format lint-layers lint-scripts lint-warnings $(C_FILES:%=%.tidy)

# $(call on_files,PATTERNS,COMMAND)
on_files = $(if $(filter $1,$(FILES)),@$2 $(filter $1,$(FILES)),@:)

lint-format:
	$(call on_files,%.c %.h,clang-format --dry-run -Werror)

lint-layers:
	@tests/harness/layers.sh

lint-scripts:
	$(call on_files,%.py,$(PEER)/bin/ruff check --quiet --no-cache)
	$(call on_files,%.py,$(PEER)/bin/ruff format --quiet --no-cache --diff)
	$(call on_files,packaging/%.py,$(PEER)/bin/mypy --strict --cache-dir=$(BUILD)/mypy)
	$(call on_files,%.sh .ci/run,shellcheck)

lint-warnings:
	+@$(MAKE) BUILD=$(BUILD)/lint COPT=-Werror core-headers $(if $(PG_FILES),pg) \
		$(patsubst %.c,$(BUILD)/lint/%.o,$(filter-out $(PG_FILES),$(C_FILES))) >/dev/null

%.c.tidy:
	@clang-tidy --quiet $*.c -- $(CORE_FLAGS) -I. -Isqlite_ext -fno-caret-diagnostics \
		$(if $(filter pg_ext/%,$*),-isystem $(shell $(PG_CONFIG) --includedir-server))

# Benchmarks

$(BUILD)/bench_search.so: $(call objects,tests/bench/search.c) $(BUILD)/libcore.a
	@$(LINK) -shared

bench: | $(PEER)
	@$(NEED) $(foreach host,$(HOSTS),$(PACKAGES_$(host)))
	+@$(PARALLEL_MAKE) -s $(addprefix host-,$(HOSTS)) $(BUILD)/bench_search.so >&2
	@$(HARNESS_ENV) SMOTE_HOSTS='$(HOSTS)' SMOTE_BENCH_SCALE=$(SCALE) \
		$(PEER)/bin/python -m bench $(ONLY)
