# `make fuzz` runs libFuzzer on each parser, under ASan and UBSan, from tests/fuzz/inputs. Copy what
# it finds from build/fuzz/found into that folder: `make test` replays it.
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/inputs/*))
FUZZ_SECONDS ?= 60
FUZZ_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(filter-out %/libfuzzer.c,$(wildcard tests/fuzz/*.c)))

.PHONY: fuzz run-fuzz
fuzz:
	@mk/packages.sh install $(BUILD_PACKAGES) clang libclang-rt-14-dev
	@$(MAKE) --no-print-directory run-fuzz BUILD=$(BUILD)/fuzz CC=clang CXX=clang++ CFLAGS='-O1 -g1 -w' \
	    SANITIZERS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

run-fuzz: $(BUILD)/fuzzer
	@set -e; for target in $(FUZZ_TARGETS); do \
	    mkdir -p $(BUILD)/corpus/$$target $(BUILD)/scratch/$$target $(BUILD)/found; \
	    FUZZ_TARGET=$$target FUZZ_FOLDER=$(BUILD)/scratch/$$target $< -max_total_time=$(FUZZ_SECONDS) \
	        -max_len=4096 -timeout=60 -verbosity=0 -print_final_stats=1 -dict=tests/fuzz/words.dict \
	        -artifact_prefix=$(BUILD)/found/$$target- $(BUILD)/corpus/$$target tests/fuzz/inputs/$$target; \
	done

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/libfuzzer.c.o $(FUZZ_OBJECTS) $(LIBRARY)
	$(call step,LINK,$@) $(CXX) $(SANITIZERS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(SP_LIBS)

$(BUILD)/tests/unit/fuzz_inputs_test: $(FUZZ_OBJECTS)

-include $(FUZZ_OBJECTS:.o=.d)
