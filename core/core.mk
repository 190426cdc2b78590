# How to compile the core, for every Makefile that does.
SMOTE_VERSION := $(shell cat $(dir $(lastword $(MAKEFILE_LIST)))../VERSION)
CORE_SOURCES := $(wildcard core/*.c core/*/*.c)

# Fused multiply-adds round differently, and every CPU must give the same rows.
CORE_FLAGS := -std=gnu11 -D_GNU_SOURCE -DSMOTE_VERSION='"$(SMOTE_VERSION)"' -Icore -pthread -fPIC \
	-fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wmissing-prototypes -Wvla -Wno-unused-parameter
CORE_LIBS := -pthread -lm

# Homebrew has xxHash and stb, and an SQLite whose headers allow extensions, as Apple's do not.
ifeq ($(shell uname -s),Darwin)
HOMEBREW := $(shell brew --prefix)
CORE_FLAGS += -I$(HOMEBREW)/include -I$(HOMEBREW)/opt/sqlite/include
endif
