# tests/tools/*.c show the end-to-end tests what no command prints. They land beside the program.
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))

run-tests: $(TEST_TOOLS)

$(TEST_TOOLS): %: %.c.o $(LIBRARY)
	$(call step,LINK,$@) $(CXX) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(SP_LIBS)

-include $(TEST_TOOLS:=.c.d)
TEST_PACKAGES += spirv-tools
