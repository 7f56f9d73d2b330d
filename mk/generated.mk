# Headers derived from the tree. Each is replaced only when it changes, so nothing rebuilds in vain.
GENERATED += $(BUILD)/generated/commands.inc $(BUILD)/generated/version.h
replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: always

# A command is a file: src/cli/cmd_NAME.c defines sp_command_NAME.
$(BUILD)/generated/commands.inc: always
	@mkdir -p $(@D)
	@printf 'SP_COMMAND(%s)\n' $(sort $(patsubst src/cli/cmd_%.c,%,$(wildcard src/cli/cmd_*.c))) >$@.new
	@$(replace_if_changed)

# SP_SOURCE_ID covers the code that turns a job into a result, so that no cache outlives a fix to it:
# every folder that a worker may call, by the order that `make lint` checks.
# The libraries' sizes count too: their version numbers miss patches, and most SPIRV-Cross releases.
RESULT_SOURCES := $(shell mk/layers.sh up-to jobs)
RESULT_ARCHIVES = $(wildcard $(foreach name,$(filter -lglslang -lMachine% -lSPIRV% -lspirv%,$(SP_LIBS)),\
    $(call library,$(name:-l%=%),$(LIBRARY_FOLDERS))))
$(BUILD)/generated/version.h: always
	@mkdir -p $(@D)
	@printf '#define SP_VERSION "%s"\n#define SP_SOURCE_ID "%s"\n' $(VERSION) \
	    $$({ cat $(RESULT_SOURCES); $(foreach archive,$(RESULT_ARCHIVES),wc -c <$(archive);) } | \
	       sha256sum | cut -c1-16) >$@.new
	@$(replace_if_changed)
