/* The fast way to a legal module: our own inlining, and then only the passes that have work left.
 */
#include "compile/run.h"

#include "spirv/flatten.h"
#include "spirv/tools.h"

bool sp_run_quick_passes(const Run *run, const SpBuf *input, SpBuf *output, SpBuf *reason)
{
    const SpCompileOptions *options = &run->job->options;
    SpModule *module = options->library_inlines || options->debug ? NULL : sp_module_read(input);
    SpPasses passes = SP_LEGALISE_QUICK;
    if (module && sp_inline_calls(module)) {
        if (sp_promote_variables(module))
            passes = SP_FOLD;
        sp_module_write(module, output);
        input = output;
    }
    sp_module_free(module);
    return sp_optimise(input, passes, output, reason);
}
