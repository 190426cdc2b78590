BUILD ?= build
CFLAGS ?= -O2 -g

include core/core.mk

CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o)
SQLITE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard sqlite_ext/*.c))

.PHONY: sqlite
sqlite: $(BUILD)/smote.so

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(CORE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libcore.a: $(CORE_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/smote.so: $(SQLITE_OBJECTS) $(BUILD)/libcore.a
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ $(CORE_LIBS) -o $@

-include $(CORE_OBJECTS:.o=.d) $(SQLITE_OBJECTS:.o=.d)
