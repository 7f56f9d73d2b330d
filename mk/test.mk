# tests/unit/*_test.c are cmocka programs; tests/run.py runs tests/e2e/test_*.py on the real program.
TEST_PACKAGES += libcmocka-dev python3 cpp clang glslang-tools spirv-cross
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))

.PHONY: test sanitize run-tests
test:
	@mk/packages.sh install $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory run-tests

sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g' CXXFLAGS='-O1 -g1' \
	    SANITIZERS='-fsanitize=address,undefined -fno-sanitize-recover=all'

run-tests: $(PROGRAM) $(UNIT_TESTS)
	@set -e; for program in $(UNIT_TESTS); do $$program; done
	MAKEFLAGS= SHADERPERM=$(abspath $(PROGRAM)) SHADERPERM_SANITIZERS='$(SANITIZERS)' $(PYTHON) tests/run.py

$(UNIT_TESTS): %: %.c.o $(LIBRARY)
	$(call step,LINK,$@) $(CXX) $(SANITIZERS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) $(SP_LIBS) -lcmocka

-include $(UNIT_TESTS:=.c.d)
