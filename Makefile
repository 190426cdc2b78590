# sqlite      build/smote.so, for SQLite; needs no PostgreSQL
# demo        balance a table in SQLite; CSV=file LABEL=column uses your own
# install     the SQLite library, under PREFIX
# install-pg  the PostgreSQL extension, where PG_CONFIG says
# test        see docs/testing.md, which also has lint, parity, fuzz, matrix and bench
# dist        packages, in build/dist

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
PG_CONFIG ?= pg_config

MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

include core/core.mk

NEED := packaging/need.sh
objects = $(patsubst %.c,$(BUILD)/%.o,$1)
SQLITE_OBJECTS := $(call objects,$(wildcard sqlite_ext/*.c))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) $(CORE_LIBS) -o $@

# $(call need_header,HEADER,PACKAGE) leaves the package alone if the header came another way.
need_header = $(CC) $(CPPFLAGS) -E -include $1 -x c /dev/null >/dev/null 2>&1 || $(NEED) $2

.PHONY: sqlite pg install install-pg sql clean core-headers sqlite-headers

sqlite: $(BUILD)/smote.so

core-headers:
	@$(call need_header,xxhash.h,libxxhash-dev)

sqlite-headers:
	@$(call need_header,sqlite3ext.h,libsqlite3-dev)

$(BUILD)/%.o: %.c core/core.mk VERSION | core-headers
	@mkdir -p $(@D)
	@echo "  CC  $@"
	@$(CC) $(CPPFLAGS) $(CFLAGS) $(CORE_FLAGS) $(OBJECT_FLAGS) $(COPT) -MMD -MP -c $< -o $@

$(SQLITE_OBJECTS): | sqlite-headers

$(BUILD)/libcore.a: $(call objects,$(CORE_SOURCES))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/smote.so: $(SQLITE_OBJECTS) $(BUILD)/libcore.a
	@echo "  LD  $@"
	@$(LINK) -shared

install: $(BUILD)/smote.so
	install -D $< '$(DESTDIR)$(PREFIX)/lib/smote.so'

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

# The extension script is printed from the core's catalogue, and committed for people to read.
$(BUILD)/declare: $(call objects,pg_ext/tools/declare.c) $(BUILD)/libcore.a
	@$(LINK)

$(BUILD)/smote.sql: $(BUILD)/declare
	@$< > $@

sql: $(BUILD)/smote.sql
	cp $< sql/smote.sql

clean:
	rm -rf $(BUILD)

include tests/harness/tests.mk tests/harness/checks.mk

-include $(wildcard $(foreach top,core sqlite_ext pg_ext tests,$(BUILD)/$(top)/*.d $(BUILD)/$(top)/*/*.d))
