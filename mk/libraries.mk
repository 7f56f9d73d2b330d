# The outside libraries, and the Debian packages that hold them.
BUILD_PACKAGES += gcc g++ libc6-dev glslang-dev spirv-tools spirv-headers libspirv-cross-c-shared-dev \
    libcjson-dev libxxhash-dev libmimalloc-dev libzstd-dev
SP_CPPFLAGS += -DENABLE_HLSL
# Debian builds glslang without type information, which UBSan would otherwise ask for.
SP_CXXFLAGS += -fno-rtti

# glslang 16 has only the first two: set GLSLANG_LIBS to them there.
GLSLANG_LIBS ?= -lglslang -lSPIRV -lMachineIndependent -lGenericCodeGen -lOSDependent -lOGLCompiler
# The archives, since binding the shared library's symbols would slow every start.
SPIRV_CROSS_LIBS ?= $(addprefix -lspirv-cross-,c msl hlsl cpp reflect glsl core)
# The compilers spend a fifth of their time in the allocator. The sanitizers bring their own.
FAST_RUNTIME ?= -static-libstdc++ -static-libgcc \
    -Wl,--push-state,--no-as-needed -lmimalloc -Wl,--pop-state

SP_LIBS += $(if $(SANITIZERS),,$(FAST_RUNTIME)) $(GLSLANG_LIBS) -lglslang-default-resource-limits \
    -lSPIRV-Tools-opt -lSPIRV-Tools $(SPIRV_CROSS_LIBS) -l:libzstd.a -lcjson -lxxhash -lm -pthread
