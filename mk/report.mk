# The page of `report` is made of the files in share/report, which go into the program.
BUILD_PACKAGES += nettle-dev zlib1g-dev
TEST_PACKAGES += chromium firefox-esr
LINT_PACKAGES += node-typescript
REPORT_LIBS ?= $(call archive,nettle) $(call archive,z)
SP_LIBS += $(REPORT_LIBS)

# The compiler's dependency files do not see .incbin.
$(BUILD)/src/report/page.c.o: $(wildcard share/report/*)

# The scripts' JSDoc types.
run-lint: $(BUILD)/lint/report-scripts.ok
$(BUILD)/lint/report-scripts.ok: $(wildcard share/report/*.js share/report/*.ts)
	@mkdir -p $(@D)
	$(call step,TSC,share/report) tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals \
	    --target es2022 --typeRoots $(@D)/none $^
	@touch $@
