# make            build/shaderperm; installs nothing
# make example    the shipped families, into build/example
# make test       all tests; `make sanitize` runs them under ASan and UBSan
# make lint       format, static analysis, warnings and the order of the folders
# make windows    build/windows/shaderperm.exe; mk/windows.mk has more
# make V=1        shows each command in full
# The parts are in mk/. Targets other than the first install the Debian packages that they lack.

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g1
CXXFLAGS ?= -O2 -g1
PYTHON ?= python3

# SYSTEM is posix, or windows as mk/windows.mk sets it.
SYSTEM ?= posix
PROGRAM := $(BUILD)/shaderperm$(if $(filter windows,$(SYSTEM)),.exe)
LIBRARY := $(BUILD)/libshaderperm.a
WARNINGS := -Wall -Wextra -Wshadow
SP_CPPFLAGS := -Isrc -Iinclude -I$(BUILD)/generated -D_GNU_SOURCE
SP_CFLAGS := -std=c11 $(WARNINGS) -Wmissing-prototypes
SP_CXXFLAGS := -std=c++17 $(WARNINGS)

OTHER_SYSTEMS := $(if $(filter windows,$(SYSTEM)),src/os/posix% src/os/linux%,src/os/windows%)
SOURCES := $(filter-out $(OTHER_SYSTEMS),$(sort $(shell find src -name '*.c' -o -name '*.cpp')))
OBJECTS := $(SOURCES:%=$(BUILD)/%.o)
CLI_OBJECTS := $(filter $(BUILD)/src/cli/%,$(OBJECTS))

# $(call step,VERB,FILE) starts a recipe's line. It prints those words in place of the command, and
# nothing under `make -s`.
ifeq ($(V),1)
step =
else ifneq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
step = @
else
step = @printf '  %-5s %s\n' '$(1)' '$(2)';
endif

.PHONY: all clean example example-build
.DELETE_ON_ERROR:
all: $(PROGRAM)

include $(sort $(wildcard mk/*.mk))

$(PROGRAM): $(CLI_OBJECTS) $(LIBRARY)
	$(call step,LINK,$@) $(CXX) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(SP_LIBS)

$(LIBRARY): $(filter-out $(CLI_OBJECTS),$(OBJECTS))
	@rm -f $@
	$(call step,AR,$@) $(AR) qcs $@ $^

$(BUILD)/%.c.o: %.c | $(BUILD)/packages-found $(GENERATED)
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(SP_CPPFLAGS) $(CPPFLAGS) $(SP_CFLAGS) $(CFLAGS) $(SANITIZERS) \
	    -MMD -MP -c -o $@ $<

$(BUILD)/%.cpp.o: %.cpp | $(BUILD)/packages-found $(GENERATED)
	@mkdir -p $(@D)
	$(call step,CXX,$<) $(CXX) $(SP_CPPFLAGS) $(CPPFLAGS) $(SP_CXXFLAGS) $(CXXFLAGS) $(SANITIZERS) \
	    -MMD -MP -c -o $@ $<

$(BUILD)/packages-found:
	@mk/packages.sh check $(BUILD_PACKAGES)
	@mkdir -p $(@D) && touch $@

example:
	@mk/packages.sh install $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory example-build

example-build: $(PROGRAM)
	@set -ex; for manifest in permutations/*.json; do \
	    $(PROGRAM) build $$manifest -o $(BUILD)/example/$$(basename $$manifest .json); done

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
