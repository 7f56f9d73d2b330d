# The outside libraries, and the Debian packages that hold them. Their names differ between systems and
# releases, so each is looked for where the linker would.

# An active conda environment that has glslang comes before the system. So does `make LIBRARY_PREFIX=DIR`.
LIBRARY_PREFIX ?= $(if $(wildcard $(CONDA_PREFIX)/include/glslang),$(CONDA_PREFIX))
ifneq ($(LIBRARY_PREFIX),)
SP_CPPFLAGS += -isystem $(LIBRARY_PREFIX)/include
SP_LIBS += -L$(LIBRARY_PREFIX)/lib -Wl,-rpath,$(LIBRARY_PREFIX)/lib
else
BUILD_PACKAGES += glslang-dev spirv-tools
endif
BUILD_PACKAGES += gcc g++ libc6-dev spirv-headers libspirv-cross-c-shared-dev libcjson-dev libxxhash-dev \
    libmimalloc-dev libzstd-dev
SP_CPPFLAGS += -DENABLE_HLSL
# Debian builds glslang without type information, which UBSan would otherwise ask for.
SP_CXXFLAGS += -fno-rtti

LIBRARY_FOLDERS := $(LIBRARY_PREFIX:%=%/lib) $(patsubst -L%,%,$(filter -L%,$(LDFLAGS))) \
    $(subst :, ,$(shell $(CXX) -print-search-dirs 2>/dev/null | sed -n 's/^libraries: =//p'))
# $(call library,NAME,FOLDERS) is the file that -lNAME finds there, if any.
library = $(firstword $(wildcard $(foreach folder,$(2),$(folder)/lib$(1).so $(folder)/lib$(1).a)))
# $(call archive,NAME) links the archive where there is one, since each shared library slows every start.
archive = $(if $(wildcard $(LIBRARY_FOLDERS:%=%/lib$(1).a)),-l:lib$(1).a,-l$(1))

# glslang 14 lost OGLCompiler, and later ones have the next three inside the first.
GLSLANG = $(call library,glslang,$(LIBRARY_FOLDERS))
GLSLANG_LIBS ?= -lglslang $(foreach name,SPIRV MachineIndependent GenericCodeGen OSDependent OGLCompiler,\
    $(if $(call library,$(name),$(dir $(GLSLANG))),-l$(name)))
SPIRV_CROSS_LIBS ?= $(addprefix -lspirv-cross-,c msl hlsl cpp reflect glsl core)
# The compilers spend a fifth of their time in the allocator. The sanitizers bring their own. A shared
# glslang brings its own C++ library, which may be newer than the compiler's.
FAST_RUNTIME ?= $(if $(filter %.a,$(GLSLANG)),-static-libstdc++ -static-libgcc) \
    $(if $(call library,mimalloc,$(LIBRARY_FOLDERS)),$(WITH_MIMALLOC))
WITH_MIMALLOC := -Wl,--push-state,--no-as-needed -lmimalloc -Wl,--pop-state

SP_LIBS += $(if $(SANITIZERS),,$(FAST_RUNTIME)) $(GLSLANG_LIBS) -lglslang-default-resource-limits \
    -lSPIRV-Tools-opt -lSPIRV-Tools $(SPIRV_CROSS_LIBS) $(call archive,zstd) -lcjson -lxxhash -lm -pthread
