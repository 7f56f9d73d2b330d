// SPIRV-Cross has no call for this in either of its interfaces. The list is a protected member of
// the compiler, which the C interface keeps as spirv_cross_c.cpp has declared it since 2019.
#include <spirv_cross/spirv_cross.hpp>

extern "C" {
#include "targets/temporaries.h"
}

namespace
{

struct Handle {
    const void *virtual_functions;
    spvc_context context;
    spirv_cross::Compiler *compiler;
};

struct Access : spirv_cross::Compiler {
    static constexpr auto temporaries = &Access::forced_temporaries;
};

} // namespace

void sp_force_temporaries(spvc_compiler compiler, const uint32_t *ids, size_t count)
{
    (reinterpret_cast<Handle *>(compiler)->compiler->*Access::temporaries).insert(ids, ids + count);
}
