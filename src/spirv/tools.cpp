// SPIRV-Tools 2023.1 has no C interface to its optimiser.
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.h>

extern "C" {
#include "spirv/tools.h"
}

namespace
{

// The version of Vulkan that the binary's own version of SPIR-V came with.
spv_target_env environment_of(const SpBuf *binary)
{
    const uint32_t minor = reinterpret_cast<const uint32_t *>(binary->data)[1] >> 8 & 0xff;
    return minor == 0   ? SPV_ENV_VULKAN_1_0
           : minor <= 3 ? SPV_ENV_VULKAN_1_1
           : minor <= 5 ? SPV_ENV_VULKAN_1_2
                        : SPV_ENV_VULKAN_1_3;
}

spvtools::MessageConsumer keep_first_error(SpBuf *reason)
{
    return [reason, start = reason->size](spv_message_level_t level, const char *,
                                          const spv_position_t &, const char *text) {
        if (level <= SPV_MSG_ERROR && reason->size == start)
            sp_buf_puts(reason, text);
    };
}

void add_folding_passes(spvtools::Optimizer &optimiser)
{
    using namespace spvtools;
    optimiser.RegisterPass(CreateSimplificationPass())
        .RegisterPass(CreateDeadBranchElimPass())
        .RegisterPass(CreateAggressiveDCEPass());
}

void add_quick_passes(spvtools::Optimizer &optimiser)
{
    using namespace spvtools;
    optimiser.RegisterPass(CreateWrapOpKillPass())
        .RegisterPass(CreateDeadBranchElimPass())
        .RegisterPass(CreateMergeReturnPass())
        .RegisterPass(CreateInlineExhaustivePass())
        .RegisterPass(CreateEliminateDeadFunctionsPass())
        .RegisterPass(CreatePrivateToLocalPass())
        .RegisterPass(CreateScalarReplacementPass(0))
        .RegisterPass(CreateLocalAccessChainConvertPass())
        .RegisterPass(CreateLocalSingleBlockLoadStoreElimPass())
        .RegisterPass(CreateLocalSingleStoreElimPass())
        .RegisterPass(CreateSSARewritePass());
    add_folding_passes(optimiser);
}

// This validator predates the array of shading rates that a mesh shader writes, one for each
// primitive. It is shown the array of layers instead, which has the same rules. Empty if there is
// none.
std::vector<uint32_t> without_mesh_shading_rate(const uint32_t *words, size_t count)
{
    enum { HEADER_WORDS = 5 };
    bool is_mesh = false;
    for (size_t at = HEADER_WORDS; at + 3 < count && words[at] >> 16; at += words[at] >> 16) {
        const uint32_t op = words[at] & 0xffff;
        is_mesh |= op == SpvOpEntryPoint && words[at + 1] == SpvExecutionModelMeshEXT;
        if (op == SpvOpFunction)
            break;
        if (is_mesh && op == SpvOpDecorate && words[at + 2] == SpvDecorationBuiltIn &&
            words[at + 3] == SpvBuiltInPrimitiveShadingRateKHR) {
            std::vector<uint32_t> copy(words, words + count);
            copy[at + 3] = SpvBuiltInLayer;
            return copy;
        }
    }
    return {};
}

} // namespace

bool sp_optimise(const SpBuf *input, SpPasses passes, SpBuf *output, SpBuf *reason)
{
    // A pass runs once and is spent, so there is no optimiser to keep between calls.
    spvtools::Optimizer optimiser(
        environment_of(input) == SPV_ENV_VULKAN_1_0 ? SPV_ENV_VULKAN_1_1 : environment_of(input));
    optimiser.SetMessageConsumer(keep_first_error(reason));
    if (passes == SP_LEGALISE_FULL)
        optimiser.RegisterLegalizationPasses();
    // The quick list follows the full one, which unrolls loops but leaves the arrays they indexed.
    if (passes == SP_FOR_SPEED)
        optimiser.RegisterPerformancePasses();
    else if (passes == SP_FOR_SIZE)
        optimiser.RegisterSizePasses();
    else if (passes == SP_DROP_DEAD_CODE)
        optimiser.RegisterPass(spvtools::CreateAggressiveDCEPass());
    else if (passes == SP_FOLD)
        add_folding_passes(optimiser.RegisterPass(spvtools::CreateDeadBranchElimPass()));
    else
        add_quick_passes(optimiser);

    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> words;
    if (!optimiser.Run(reinterpret_cast<const uint32_t *>(input->data),
                       input->size / sizeof(uint32_t), &words, options))
        return false;
    sp_buf_truncate(output, 0);
    sp_buf_add(output, words.data(), words.size() * sizeof words[0]);
    return true;
}

bool sp_validate(const SpBuf *binary, SpLayoutCheck layouts, SpBuf *reason)
{
    const auto *words = reinterpret_cast<const uint32_t *>(binary->data);
    spvtools::SpirvTools tools(environment_of(binary));
    tools.SetMessageConsumer(keep_first_error(reason));
    spvtools::ValidatorOptions options;
    options.SetFriendlyNames(false);
    options.SetRelaxBlockLayout(true); // HLSL's packing needs it; only Vulkan 1.0 does not imply it
    options.SetScalarBlockLayout(layouts == SP_CHECK_SCALAR);
    options.SetSkipBlockLayout(layouts == SP_CHECK_NO_LAYOUT);
    const size_t count = binary->size / sizeof(uint32_t);
    const std::vector<uint32_t> altered = without_mesh_shading_rate(words, count);
    return tools.Validate(altered.empty() ? words : altered.data(), count, options);
}

// Here because libspirv.h defines a constant, so that only one C file can include it.
const char *sp_spirv_tools_version(void)
{
    return spvSoftwareVersionString();
}
