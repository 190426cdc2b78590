# Building and running the tests; docs/testing.md is the guide.

HOSTS ?= sqlite postgres
PYTHON ?= /usr/bin/python3
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/smote

CORE_TESTS := $(wildcard tests/core/*_test.c)
HOST_TESTS := $(wildcard tests/hosts/*_test.py tests/pg/*_test.py tests/sqlite/*_test.py \
	tests/sqlite/*_test.c tests/sqlite/*.sql tests/sql/*.sql tests/pg/*.sql)
PROJECT_TESTS := $(wildcard tests/project/*_test.py)
TESTS ?= $(CORE_TESTS) $(HOST_TESTS) $(PROJECT_TESTS)

# A run is FILE or FILE@VARIANT. The variants of the search run kernels that this CPU may lack:
# `make test-kernels` asks for them.
KERNEL_VARIANTS ?=
runs_of = $(if $(filter tests/sql/%.sql,$1),$(addprefix $1@,$(HOSTS)),$1) \
	$(if $(filter tests/core/knn_test.c,$1),$(addprefix $1@,$(KERNEL_VARIANTS)))
RUNS := $(filter-out \
	$(if $(filter postgres,$(HOSTS)),,tests/pg/%) $(if $(filter sqlite,$(HOSTS)),,tests/sqlite/%), \
	$(foreach file,$(TESTS),$(call runs_of,$(file))))

USED_VARIANTS := $(patsubst tests/core/knn_test.c@%,%,$(filter tests/core/knn_test.c@%,$(RUNS)))
USED_HOSTS := $(filter $(HOSTS), \
	$(if $(filter-out tests/core/% tests/pg/%.sql %@postgres,$(RUNS)),sqlite) \
	$(if $(filter-out tests/core/% tests/sqlite/% %@sqlite,$(RUNS)),postgres))

PACKAGES_sqlite := sqlite3 locales
PACKAGES_server := $(if $(filter pg_config,$(PG_CONFIG)),postgresql postgresql-server-dev-all)
PACKAGES_postgres := $(PACKAGES_server) pgtap
PACKAGES_avx512 := libsimde-dev
PACKAGES_arm64 := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

HARNESS_ENV = PYTHONPATH=$(CURDIR)/tests PYTHONDONTWRITEBYTECODE=1 \
	SMOTE_BUILD=$(abspath $(BUILD)) SMOTE_PG_CONFIG='$(PG_CONFIG)' \
	SMOTE_SQLITE='$(SQLITE_PREFIX)' SMOTE_PRELOAD='$(PRELOAD)' SMOTE_CACHE=$(CACHE) \
	SMOTE_ON_WINDOWS=$(ON_WINDOWS)

.PHONY: test test-programs host-sqlite host-postgres variant-avx512 variant-arm64

test:
	@$(NEED) perl libcmocka-dev python3-psycopg \
		$(foreach part,$(USED_HOSTS) $(USED_VARIANTS),$(PACKAGES_$(part)))
	+@$(PARALLEL_MAKE) test-programs
	@$(HARNESS_ENV) SMOTE_HOSTS='$(strip $(USED_HOSTS))' $(PYTHON) -m harness.run \
		$(if $(VERBOSE),--verbose) $(RUNS)

test-programs: $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(RUNS))) \
	$(addprefix host-,$(USED_HOSTS)) $(addprefix variant-,$(USED_VARIANTS))
	@:

host-sqlite: $(BUILD)/$(LIBRARY)

host-postgres: pg
	+@rm -rf $(BUILD)/stage && $(PGXS_MAKE) install DESTDIR=$(abspath $(BUILD))/stage

helpers_in = $(call objects,$(filter-out %_test.c %_fuzz.c,$(wildcard $1/*.c)))

$(BUILD)/tests/%.o: OBJECT_FLAGS = -I. -Isqlite_ext

$(BUILD)/libhelpers.a: $(call helpers_in,tests/core)
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^

# A test that needs link flags of its own, such as --wrap, names them on a line "// LDFLAGS: ...".
OWN_FLAGS = $(shell sed -n 's|^// LDFLAGS:||p' $(patsubst $(BUILD)/%,%.c,$@))

$(BUILD)/tests/core/%_test: $(BUILD)/tests/core/%_test.o $(BUILD)/libhelpers.a $(BUILD)/libcore.a
	@$(LINK) $(OWN_FLAGS) -lcmocka

$(BUILD)/tests/sqlite/%_test: $(BUILD)/tests/sqlite/%_test.o $(call helpers_in,tests/sqlite) \
		$(SQLITE_OBJECTS) $(BUILD)/libhelpers.a $(BUILD)/libcore.a
	@$(LINK) $(OWN_FLAGS) -lcmocka -lsqlite3

build_variant = $(MAKE) -s BUILD=$(BUILD)/$1 $(BUILD)/$1/tests/core/knn_test \
	CORE_SOURCES='$(wildcard core/support/*.c core/knn/*.c)'

variant-avx512:
	+@$(call build_variant,avx512) CPPFLAGS='$(CPPFLAGS) -DSMOTE_EMULATE_AVX512 -Wno-psabi'

ARM_CMOCKA := $(CACHE)/cmocka-arm64/usr/lib/aarch64-linux-gnu

$(ARM_CMOCKA):
	tests/harness/unpack_foreign.sh arm64 $(CACHE)/cmocka-arm64 libcmocka0 libcmocka-dev

variant-arm64: | $(ARM_CMOCKA)
	+@$(call build_variant,arm64) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
		LDFLAGS='-L$(ARM_CMOCKA) -Wl,-rpath,$(ARM_CMOCKA)'
