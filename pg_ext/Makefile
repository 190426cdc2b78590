# The top Makefile runs this in a build directory, with CORE naming the core's archive:
# use `make pg` or `make install-pg` there.
ROOT := $(abspath $(dir $(firstword $(MAKEFILE_LIST)))..)
include $(ROOT)/core/core.mk

VPATH = $(ROOT)/pg_ext

MODULE_big = smote
OBJS = $(notdir $(patsubst %.c,%.o,$(wildcard $(ROOT)/pg_ext/*.c)))
MODULEDIR = extension
EARLIER_RELEASES = 0.1.0
DATA_built = smote.control smote--$(SMOTE_VERSION).sql \
	$(EARLIER_RELEASES:%=smote--%--$(SMOTE_VERSION).sql)

PG_CPPFLAGS = -I$(ROOT)/core
PG_CFLAGS = $(filter-out -fvisibility=% -Wshadow,$(CORE_FLAGS)) -Wno-declaration-after-statement \
	-Werror=implicit-function-declaration
SHLIB_LINK = $(CORE) $(CORE_LIBS) $(EXPORTS)

# The work is in the core, where the JIT has nothing to inline.
override with_llvm = no
override autodepend = yes

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(shlib): $(CORE)

# Before version 16, PostgreSQL's headers do not mark what a module must export. macOS has no
# version scripts, and needs none: it binds a module's calls to the module's own symbols.
ifneq ($(PORTNAME),darwin)
EXPORTS = -Wl,--version-script=exports.map
$(shlib): exports.map
endif

exports.map: $(OBJS)
	{ echo '{ global: Pg_magic_func; _PG_init; pg_finfo_*;'; \
		nm --defined-only $^ | sed -n 's/.* T pg_finfo_\(.*\)/\1;/p'; echo 'local: *; };'; } > $@

smote.control: smote.control.in $(ROOT)/VERSION
	sed 's/@VERSION@/$(SMOTE_VERSION)/' $< > $@

declare: $(ROOT)/pg_ext/tools/declare.c $(CORE)
	$(CC) $(CORE_FLAGS) $(PG_CPPFLAGS) $(COPT) $^ $(CORE_LIBS) -o $@

functions.sql: declare
	./declare > $@

INSERT_FUNCTIONS = sed '/^-- The functions, as printed from the catalogue:$$/r functions.sql' $< > $@

smote--$(SMOTE_VERSION).sql: install.sql.in functions.sql
	$(INSERT_FUNCTIONS)

smote--%--$(SMOTE_VERSION).sql: update.sql.in functions.sql
	$(INSERT_FUNCTIONS)

.DELETE_ON_ERROR:
