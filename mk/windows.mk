# make windows        build/windows/shaderperm.exe, with mingw-w64 and libraries from Debian's source packages
# make zip            that, with all that `make install` has, in $(BUILD)
# make test-windows   the end-to-end tests against it, under Wine; WINDOWS_TESTS narrows them as for tests/run.py
MINGW := x86_64-w64-mingw32
WINDOWS_PACKAGES := g++-mingw-w64-x86-64-posix cmake ninja-build dpkg-dev python3
WINE_PACKAGES := wine wine64 xvfb xauth zip unzip
WINDOWS_BUILD := $(BUILD)/windows
WINDOWS_FLAGS := -include src/os/windows_libc.h -D_WIN32_WINNT=0x0A00 -D__USE_MINGW_ANSI_STDIO=1

.PHONY: windows zip test-windows
windows:
	@mk/packages.sh install $(BUILD_PACKAGES) $(WINDOWS_PACKAGES)
	@mk/windows-libraries.sh $(WINDOWS_BUILD)/libraries
	@$(MAKE) --no-print-directory SYSTEM=windows BUILD=$(WINDOWS_BUILD) \
	    CC=$(MINGW)-gcc-posix CXX=$(MINGW)-g++-posix AR=$(MINGW)-ar

zip: windows $(PROGRAM)
	@mk/packages.sh install zip
	@SP_PROGRAM=$(abspath $(PROGRAM)) SP_VERSION=$(VERSION) mk/zip.sh $(WINDOWS_BUILD) \
	    $(abspath $(BUILD))/shaderperm-$(VERSION)-windows.zip

test-windows: zip
	@mk/packages.sh install $(TEST_PACKAGES) $(WINE_PACKAGES)
	@$(MAKE) --no-print-directory $(PROGRAM) $(TEST_TOOLS)
	MAKEFLAGS= xvfb-run -a tests/windows/run.sh $(abspath $(BUILD)) $(WINDOWS_TESTS)

ifeq ($(SYSTEM),windows)
SP_CPPFLAGS += -isystem $(BUILD)/libraries/include -DCJSON_HIDE_SYMBOLS
SP_CFLAGS += $(WINDOWS_FLAGS) -Werror
# The stack is as large as the limits on nesting need; only what is used takes memory.
SP_LIBS := -static -s -Wl,--stack,33554432,--gc-sections,--no-insert-timestamp -L$(BUILD)/libraries/lib \
    -Wl,--start-group -lglslang -lSPIRV -lMachineIndependent -lGenericCodeGen -lOSDependent -lOGLCompiler \
    -lglslang-default-resource-limits -Wl,--end-group -lSPIRV-Tools-opt -lSPIRV-Tools \
    $(addprefix -lspirv-cross-,c msl glsl core) -lzstd -lcjson -lxxhash -lmxml -lpng16 -lz -lstb -lnettle
# The compilers spend much of their time in the allocator. All that is linked takes mimalloc's.
ALLOCATORS := malloc calloc realloc free strdup
SP_LIBS += $(foreach name,$(ALLOCATORS),-Xlinker --wrap=$(name) -Xlinker --defsym=__wrap_$(name)=mi_$(name) -u mi_$(name)) \
    -lmimalloc
endif

# The Windows files are linted as Windows sees them.
LINT_PACKAGES += g++-mingw-w64-x86-64-posix
WINDOWS_STAMPS := $(filter $(BUILD)/lint/src/os/windows% $(BUILD)/lint/tests/windows/%,$(LINT_STAMPS))
$(WINDOWS_STAMPS): private CC := $(MINGW)-gcc-posix
$(WINDOWS_STAMPS): private SP_CFLAGS += $(WINDOWS_FLAGS)
$(WINDOWS_STAMPS): private TIDY += --extra-arg=--target=$(MINGW)
# That check knows only what POSIX allows in a signal handler.
$(WINDOWS_STAMPS): private TIDY += --checks=-bugprone-signal-handler
