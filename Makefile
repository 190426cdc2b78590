# sqlite      build/smote.so (.dylib, .dll), for SQLite; needs no PostgreSQL
# demo        balance a table in SQLite; CSV=file LABEL=column uses your own
# install     the SQLite library, under PREFIX; given PG_CONFIG, the same as install-pg
# install-pg  the PostgreSQL extension, where PG_CONFIG says
# test        see docs/testing.md, which also has lint, parity, fuzz, matrix and bench
# dist        packages, in build/dist

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

# PGXN's client runs `make all install` with PG_CONFIG set.
DEFAULT_HOST := $(if $(PG_CONFIG),pg,sqlite)
PG_CONFIG ?= pg_config

MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

include core/core.mk

# The system that the compiler builds for decides the library's name, and a few flags.
TARGET_SYSTEM := $(shell $(CC) -dumpmachine 2>/dev/null)
LIBRARY := smote.so
ifneq ($(findstring mingw,$(TARGET_SYSTEM)),)
LIBRARY := smote.dll
# Windows aligns the stack too little for the AVX moves that GCC would use on it.
CORE_FLAGS += -Wa,-muse-unaligned-vector-move
CORE_LIBS += -static
else ifneq ($(findstring darwin,$(TARGET_SYSTEM))$(findstring macos,$(TARGET_SYSTEM)),)
LIBRARY := smote.dylib
endif

NEED := packaging/need.sh
objects = $(patsubst %.c,$(BUILD)/%.o,$1)
SQLITE_OBJECTS := $(call objects,$(wildcard sqlite_ext/*.c))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) $(CORE_LIBS) -o $@

# Builds on every core, unless the caller chose a number of jobs.
PARALLEL_MAKE = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || sysctl -n hw.ncpu))

# $(call need_header,HEADER,PACKAGE) leaves the package alone if the header came another way.
need_header = $(CC) $(CPPFLAGS) $(CORE_FLAGS) -E -include $1 -x c /dev/null >/dev/null 2>&1 || $(NEED) $2

.PHONY: sqlite pg all install install-sqlite install-pg demo clean core-headers sqlite-headers

sqlite: $(BUILD)/$(LIBRARY)
all: $(DEFAULT_HOST)
install: install-$(DEFAULT_HOST)

core-headers:
	@$(call need_header,stdlib.h,gcc libc6-dev)
	@$(call need_header,xxhash.h,libxxhash-dev)
	@$(call need_header,stb/stb_sprintf.h,libstb-dev)

sqlite-headers: core-headers
	@$(call need_header,sqlite3ext.h,libsqlite3-dev)

$(BUILD)/%.o: %.c core/core.mk VERSION | core-headers
	@mkdir -p $(@D)
	@echo "  CC  $@"
	@$(CC) $(CPPFLAGS) $(CFLAGS) $(CORE_FLAGS) $(OBJECT_FLAGS) $(COPT) -MMD -MP -c $< -o $@

$(SQLITE_OBJECTS): | sqlite-headers

# stb_sprintf prints an eighth faster for it; the rest of the code gains nothing.
$(BUILD)/core/support/digits.o: OBJECT_FLAGS = -O3

$(BUILD)/libcore.a: $(call objects,$(CORE_SOURCES))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/$(LIBRARY): $(SQLITE_OBJECTS) $(BUILD)/libcore.a
	@echo "  LD  $@"
	@$(LINK) -shared

install-sqlite: $(BUILD)/$(LIBRARY)
	mkdir -p '$(DESTDIR)$(LIBDIR)'
	install $< '$(DESTDIR)$(LIBDIR)/$(LIBRARY)'

# Each PostgreSQL installation gets a directory of its own, since their objects do not mix.
PG_BUILD = $(BUILD)/pg-$(firstword $(shell $(PG_CONFIG) | cksum))
PGXS_MAKE = mkdir -p $(PG_BUILD) && $(MAKE) -s -C $(PG_BUILD) -f $(CURDIR)/pg_ext/Makefile \
	PG_CONFIG='$(shell command -v $(PG_CONFIG))' CORE=$(abspath $(BUILD))/libcore.a $(PGXS_FLAGS)

pg: $(BUILD)/libcore.a
	@test -f "$$($(PG_CONFIG) --includedir-server)/postgres.h" || { \
		echo "$(PG_CONFIG) leads to no server headers. Install postgresql-server-dev-NN" \
			"for your server's version, or set PG_CONFIG." >&2; exit 1; }
	+@$(PGXS_MAKE)

install-pg: pg
	+@$(PGXS_MAKE) install DESTDIR='$(if $(DESTDIR),$(abspath $(DESTDIR)))'

# Names travel in the environment, so that neither make nor the shell reads anything into them.
unexport CSV LABEL
demo: export DEMO_CSV = $(value CSV)
demo: export DEMO_PARAMETERS = INSERT INTO temp.sqlite_parameters VALUES \
	(':label', '$(subst ','',$(or $(value LABEL),fraud))'), (':picture', '$(BUILD)/demo.svg')
demo: DEMO_TABLE = $(if $(value CSV),.import --csv $(BUILD)/demo.csv training,.read sql/examples/demo_table.sql)
demo:
	$(if $(value CSV),$(if $(value LABEL),,$(error Name the class column too: LABEL=column)))
	@$(NEED) sqlite3 $(if $(value CSV),python3)
	+@$(PARALLEL_MAKE) -s sqlite
	$(if $(value CSV),@python3 packaging/plain_csv.py < "$$DEMO_CSV" > $(BUILD)/demo.csv)
	@sqlite3 -bail -init /dev/null :memory: '.load $(BUILD)/smote' '$(DEMO_TABLE)' \
		'.parameter init' "$$DEMO_PARAMETERS" '.read sql/examples/demo.sql' < /dev/null

clean:
	rm -rf $(BUILD)

include tests/harness/tests.mk tests/harness/checks.mk packaging/dist.mk

-include $(wildcard $(foreach top,core sqlite_ext pg_ext tests,$(BUILD)/$(top)/*.d $(BUILD)/$(top)/*/*.d))
