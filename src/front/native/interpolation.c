/* EvaluateAttribute and GetAttributeAtVertex need the input itself. They are given a value, so the
 * instructions that led from the input to it are made again from the other reading. */
#include "front/native/generator.h"

static GenVarying *find_leaf(const Gen *g, SpId variable)
{
    SP_EACH (leaf, g->entry->leaves)
        if ((*leaf)->variable == variable && (*leaf)->storage == SpvStorageClassInput &&
            !(*leaf)->is_built_in)
            return *leaf;
    return NULL;
}

static SpId read_at_vertex(Gen *g, const GenIntrinsic *call, const GenVarying *leaf,
                           const SpInst *load)
{
    if (!leaf->is_flat)
        gen_error(g, g->position,
                  "'GetAttributeAtVertex' needs an input that is 'nointerpolation'");
    if (leaf->is_per_vertex) {
        SpId pointer =
            gen_pure(g, SpvOpAccessChain, gen_pointer_type(g, SpvStorageClassInput, load->type), 0,
                     WORDS(leaf->variable, gen_argument(g, call, 1)));
        return gen_pure(g, SpvOpLoad, load->type, 0, WORDS(pointer));
    }
    sp_map_put(&g->plan->per_vertex, sp_key((uintptr_t)leaf->declaration, 0), 1);
    g->has_new_plan = true;
    return load->result;
}

static SpId read_again(Gen *g, const GenIntrinsic *call, const SpInst *load)
{
    const SpInst *pointer = &gen_inst(g, load->words[3])->inst;
    const GenVarying *leaf =
        find_leaf(g, pointer->op == SpvOpAccessChain ? pointer->words[3] : pointer->result);
    if (!leaf)
        return 0;
    if (call->id == FN_GetAttributeAtVertex)
        return read_at_vertex(g, call, leaf, load);
    if (!hlsl_is_float(leaf->stored->scalar) || leaf->is_flat)
        return load->result;
    if (gen_inst(g, load->type)->inst.op == SpvOpTypeMatrix ||
        hlsl_scalars[leaf->stored->scalar].width != 32)
        return 0;
    uint32_t words[] = {g->glsl, GLSLstd450InterpolateAtCentroid, pointer->result,
                        call->count > 1 ? gen_argument(g, call, 1) : 0};
    if (call->id == FN_EvaluateAttributeAtSample)
        words[1] = GLSLstd450InterpolateAtSample;
    if (call->id == FN_EvaluateAttributeSnapped) {
        /* Four bits with a sign, in sixteenths of a pixel. */
        const HlslType *steps = hlsl_vector(HLSL_INT, 2), *offset = hlsl_vector(HLSL_FLOAT, 2);
        SpId top = gen_operator(g, HLSL_SHIFT_LEFT, steps, words[3], gen_number(g, steps, 28));
        words[1] = GLSLstd450InterpolateAtOffset;
        words[3] = gen_operator(g, HLSL_MULTIPLY, offset, gen_convert(g, top, steps, HLSL_FLOAT),
                                gen_number(g, offset, 0x1p-32));
    }
    return gen_need(g, gen_read(g, SpvOpExtInst, load->type, 2, 2 + call->count, words),
                    SpvCapabilityInterpolationFunction);
}

/* 0 if the value is more than a choice of an input's components. */
static SpId follow(Gen *g, const GenIntrinsic *call, SpId id)
{
    const SpInst *inst = &gen_inst(g, gen_resolve(g, id))->inst;
    if (inst->op == SpvOpLoad)
        return read_again(g, call, inst);
    if (gen_is_constant(g, inst->result))
        return inst->result;
    bool converts = (inst->op >= SpvOpConvertFToU && inst->op <= SpvOpFConvert) ||
                    inst->op == SpvOpBitcast || inst->op == SpvOpINotEqual;
    if (!converts && (inst->op < SpvOpVectorShuffle || inst->op > SpvOpCompositeInsert))
        return 0;
    uint32_t words[6] = {0}, literals = 0;
    gen_nest(g);
    for (uint32_t i = 3; i < inst->count && i < 3 + SP_COUNT_OF(words) &&
                         (i == 3 || words[i - 4] || !inst->is_id[i - 1]);
         i++) {
        words[i - 3] = inst->is_id[i] ? follow(g, call, inst->words[i]) : inst->words[i];
        literals |= (uint32_t)!inst->is_id[i] << (i - 3);
    }
    g->depth--;
    for (uint32_t i = 3; i < inst->count; i++)
        if (i >= 3 + SP_COUNT_OF(words) || (inst->is_id[i] && !words[i - 3]))
            return 0;
    return gen_pure(g, inst->op, inst->type, literals, inst->count - 3, words);
}

SpId gen_interpolate(Gen *g, const GenIntrinsic *call)
{
    SpId value = gen_argument(g, call, 0);
    /* The prover compares what it learns with the module that ships. */
    if (g->is_traced || !g->block ||
        !gen_check_stage(g, call->name, SpvExecutionModelFragment, "pixel"))
        return value;
    SpId result = follow(g, call, value);
    if (!result && !gen_want_constant(g))
        gen_error(g, call->arguments[0].expr->position,
                  "'%s' needs an input of the shader, as it came in", call->name);
    return result ?: value;
}
