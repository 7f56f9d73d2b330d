# `make lint LINT_FILES='src/pp/*'` narrows the run. A stamp per file keeps a second run short.
LINT_PACKAGES += clang-format clang-tidy
LINT_FILES ?= $(shell find src include tests $(wildcard bench) -name '*.[ch]' -o -name '*.[ch]pp')
LINTED := $(filter %.c %.h %.cpp %.hpp,$(wildcard $(LINT_FILES)))
LINT_STAMPS := $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c %.cpp,$(LINTED)))
TIDY := clang-tidy --quiet $(addprefix --extra-arg=,-fno-caret-diagnostics \
    -Xclang -analyzer-config -Xclang mode=shallow)

.PHONY: lint run-lint lint-headers format
lint:
	@mk/packages.sh install $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	@$(MAKE) --no-print-directory run-lint

run-lint: $(LINT_STAMPS) lint-headers
	@clang-format --dry-run --Werror $(LINTED)
	@mk/layers.sh
	@echo "lint: $(words $(LINTED)) files are clean"

# All headers in one file: a name that means two things then fails here, not in a later change.
lint-headers: | $(GENERATED)
	@find src -name '*.h' ! -name 'windows*' | LC_ALL=C sort | sed 's|src/\(.*\)|#include "\1"|' | \
	    $(CC) $(SP_CPPFLAGS) $(CPPFLAGS) $(SP_CFLAGS) -Werror -Wredundant-decls -fsyntax-only -x c -

format:
	@clang-format -i $(LINTED)

define lint_source
	@mkdir -p $(@D)
	$(call step,WARN,$<) $(1) $(SP_CPPFLAGS) $(CPPFLAGS) $(2) -O2 -Werror -MMD -MP -MT $@ -MF $@.d -c -o $@.o $<
	$(call step,TIDY,$<) $(TIDY) $< -- $(SP_CPPFLAGS) $(CPPFLAGS) $(2)
	@touch $@
endef

$(BUILD)/lint/%.c.ok: %.c .clang-tidy | $(GENERATED)
	$(call lint_source,$(CC),$(SP_CFLAGS))

$(BUILD)/lint/%.cpp.ok: %.cpp .clang-tidy | $(GENERATED)
	$(call lint_source,$(CXX),$(SP_CXXFLAGS))

-include $(LINT_STAMPS:=.d)
