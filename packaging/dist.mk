# The packages; docs/install.md says how each is installed.

DIST := $(BUILD)/dist
TREES := $(BUILD)/dist-trees

# git's configured identity or, where there is none, the last commit's.
MAINTAINER ?= $(shell name=$$(git config user.name) && echo "$$name <$$(git config user.email)>" \
	|| git log -1 --format='%an <%ae>')
dist-source dist-debs: export SMOTE_MAINTAINER = $(MAINTAINER)

PG_MAJOR = $(shell $(PG_CONFIG) --version | sed -E 's/^[^ ]+ ([0-9]+).*/\1/')

.PHONY: dist dist-source dist-debs dist-wheels dist-npm cross-headers test-packages

dist:
	@$(NEED) git python3 $(PACKAGES_server) $(if $(shell command -v npm),,npm)
	@rm -rf $(DIST) $(TREES) && mkdir -p $(DIST) $(TREES)
	+@$(PARALLEL_MAKE) -s sqlite pg
	+@$(PARALLEL_MAKE) -s dist-source dist-debs dist-wheels dist-npm
	@ls $(DIST)/*

dist-source:
	$(PYTHON) packaging/pgxn_meta.py $(SMOTE_VERSION) "$$SMOTE_MAINTAINER" > $(TREES)/META.json
	git ls-files -z | tar --create --gzip --file $(DIST)/smote-$(SMOTE_VERSION).tar.gz \
		--owner=0 --group=0 --transform 's|^|smote-$(SMOTE_VERSION)/|' \
		--null --files-from - --directory $(TREES) META.json

deb = packaging/deb.sh $(TREES)/$1 $(DIST) $2 $(SMOTE_VERSION) "$$SMOTE_MAINTAINER"

# The loader searches this LIBDIR, so `.load smote` needs no path.
dist-debs:
	+$(MAKE) install-sqlite DESTDIR=$(TREES)/sqlite LIBDIR=/usr/lib/$(shell $(CC) -print-multiarch)
	$(call deb,sqlite,libsqlite3-mod-smote) SQLite
	+$(MAKE) install-pg DESTDIR=$(TREES)/pg
	$(call deb,pg,postgresql-$(PG_MAJOR)-smote) PostgreSQL postgresql-$(PG_MAJOR)

# The SQLite library for each system, which goes by Node's name for it.

SYSTEMS ?= linux-x64 linux-arm64 win32-x64 darwin-x64 darwin-arm64
LIBRARIES := $(BUILD)/libraries
ZIG := $(CACHE)/zig/bin/zig

TOOLS_linux-x64 := CC=x86_64-linux-gnu-gcc AR=x86_64-linux-gnu-ar
TOOLS_linux-arm64 := CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar
TOOLS_win32-x64 := CC=x86_64-w64-mingw32-gcc-posix AR=x86_64-w64-mingw32-ar
# Without evex512, zig refuses the AVX-512 kernel, which runs only on a CPU that has it.
TOOLS_darwin-x64 := CC='$(ZIG) cc -target x86_64-macos.11.0 -mcpu=baseline+evex512' AR='$(ZIG) ar'
TOOLS_darwin-arm64 := CC='$(ZIG) cc -target aarch64-macos.11.0' AR='$(ZIG) ar'

PACKAGES_linux-x64 := gcc-x86-64-linux-gnu libc6-dev-amd64-cross
PACKAGES_linux-arm64 := gcc-aarch64-linux-gnu libc6-dev-arm64-cross
PACKAGES_win32-x64 := gcc-mingw-w64-x86-64-posix
THIS_SYSTEM := linux-$(if $(filter x86_64,$(shell uname -m)),x64,arm64)

$(CACHE)/zig:
	$(call conda_create,zig=0.15)

library-darwin-x64 library-darwin-arm64: | $(CACHE)/zig

# These headers suit every system, but the rest of their directory does not.
cross-headers: sqlite-headers
	@mkdir -p $(BUILD)/cross/include
	@ln -sf $(addprefix /usr/include/,sqlite3.h sqlite3ext.h xxhash.h stb) $(BUILD)/cross/include

library-$(THIS_SYSTEM):
	+@$(PARALLEL_MAKE) -s sqlite
	@mkdir -p $(LIBRARIES)/$(THIS_SYSTEM)
	strip --strip-unneeded $(BUILD)/$(LIBRARY) -o $(LIBRARIES)/$(THIS_SYSTEM)/$(LIBRARY)

$(addprefix library-,$(filter-out $(THIS_SYSTEM),$(SYSTEMS))): library-%: cross-headers
	@$(NEED) $(PACKAGES_$*)
	+@$(PARALLEL_MAKE) -s install-sqlite $(TOOLS_$*) BUILD=$(BUILD)/cross/$* LIBDIR=$(LIBRARIES)/$* \
		CFLAGS='-O2 -g0' CPPFLAGS='-isystem $(BUILD)/cross/include' LDFLAGS=-s

dist-wheels: $(SYSTEMS:%=library-%)
	$(PYTHON) -B packaging/wheel_backend.py $(DIST) $(SYSTEMS:%=$(LIBRARIES)/%/smote.*)

# One package holds every system's library. Installed from git, it builds only its own.
dist-npm: $(SYSTEMS:%=library-%)
	mkdir -p $(TREES)/npm/build/libraries
	cp -R --parents package.json README.md packaging/node $(TREES)/npm
	cp -R $(SYSTEMS:%=$(LIBRARIES)/%) $(TREES)/npm/build/libraries
	cd $(TREES)/npm && npm pkg delete scripts && \
		npm pack --silent --pack-destination $(abspath $(DIST))

$(CACHE)/python-tools:
	$(call conda_create,python=3.12 pip pandas sqlite-utils datasette)

# better-sqlite3 is compiled here, so that nothing comes from outside npm. It need not be fast.
$(CACHE)/node:
	CFLAGS=-O0 CXXFLAGS=-O0 JOBS=max npm_config_build_from_source=true npm install --prefix $@ \
		better-sqlite3@12 @types/better-sqlite3 typescript@5 || { rm -rf $@; exit 1; }

$(CACHE)/sqlite-arm64:
	tests/harness/unpack_foreign.sh arm64 $@ sqlite3 libsqlite3-0 libreadline8 libtinfo6 zlib1g

test-packages: dist wine | $(CACHE)/python-tools $(CACHE)/node $(CACHE)/sqlite-arm64
	@$(NEED) python3-pip qemu-user
	+@$(MAKE) test TESTS='$(wildcard tests/packages/*_test.py)'
