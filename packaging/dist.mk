# The packages; docs/install.md says how each is installed.

DIST := $(BUILD)/dist
TREES := $(BUILD)/dist-trees

# git's configured identity or, where there is none, the last commit's.
MAINTAINER ?= $(shell name=$$(git config user.name) && echo "$$name <$$(git config user.email)>" \
	|| git log -1 --format='%an <%ae>')
dist-source dist-debs: export SMOTE_MAINTAINER = $(MAINTAINER)

PG_MAJOR = $(shell $(PG_CONFIG) --version | sed -E 's/^[^ ]+ ([0-9]+).*/\1/')

.PHONY: dist dist-source dist-debs dist-wheel test-packages

dist:
	@$(NEED) git python3 $(PACKAGES_server)
	@rm -rf $(DIST) $(TREES) && mkdir -p $(DIST) $(TREES)
	+@$(PARALLEL_MAKE) -s sqlite pg
	+@$(MAKE) -s -j1 dist-source dist-debs dist-wheel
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

dist-wheel:
	strip --strip-unneeded $(BUILD)/smote.so -o $(TREES)/smote.so
	$(PYTHON) -B packaging/wheel_backend.py $(DIST) $(TREES)/smote.so

test-packages: dist
	@$(NEED) python3-pip
	+@$(MAKE) test TESTS=tests/project/packages.py
