/* Image instructions. A texel knows which channel of its texture it comes from. */
#include "prove/machine.h"

static uint64_t find_channel(Machine *machine, const SpInst *inst, uint32_t lane)
{
    if (sp_compares_depth(inst->op))
        return 0;
    if (inst->op == SpvOpImageGather) {
        const Node *component = sp_node(machine->terms, sp_lanes(machine, inst->words[5])->term);
        return component->kind == TERM_CONSTANT ? component->value.bits % 4 : TEXEL_ANY_CHANNEL;
    }
    return inst->op >= SpvOpImageQueryFormat ? TEXEL_NO_CHANNEL : lane;
}

static void read_texels(Machine *machine, const SpInst *inst)
{
    sp_gather_operands(machine, inst, 3);
    /* DXC writes an empty mask of operands where others write none. */
    machine->operands.count -= !inst->is_id[inst->count - 1] && !inst->words[inst->count - 1];
    const SpInst *image = sp_definition(machine->module, inst->words[3]);
    bool is_writable = inst->op == SpvOpImageRead &&
                       sp_definition(machine->module, image->type)->words[3] != SpvDimSubpassData;
    for (uint32_t lane = 0; lane < sp_lane_count(machine, inst->type); lane++) {
        Node node = {TERM_TEXEL,
                     sp_lane_scalars(machine, inst->type)[lane],
                     .op = inst->op,
                     .count = (uint32_t)machine->operands.count,
                     .args = machine->operands.items,
                     .value.bits = lane * TEXEL_LANE + find_channel(machine, inst, lane)};
        Term texel = sp_term_intern(machine->terms, node);
        sp_lanes(machine, inst->result)[lane] =
            (Lane){.term = is_writable ? sp_volatile(machine, texel) : texel};
    }
}

/* A handle made of an image and what goes with it: a sampler, or the place of an atomic. */
static void make_handle(Machine *machine, const SpInst *inst)
{
    sp_gather_operands(machine, inst, 3);
    if (inst->op == SpvOpImageTexelPointer) {
        Lane image = {0};
        SpId type =
            sp_pointee(machine->module, sp_definition(machine->module, inst->words[3]))->result;
        sp_load(machine, sp_pointer(machine, inst->words[3]), type, &image);
        SP_PUSH(machine->operands, image.term);
    }
    Node node = {TERM_OPERATION, HANDLE_SCALAR, .op = inst->op,
                 .count = (uint32_t)machine->operands.count, .args = machine->operands.items};
    *sp_lanes(machine, inst->result) = (Lane){.term = sp_term_intern(machine->terms, node)};
}

bool sp_execute_texture(Machine *machine, const SpInst *inst)
{
    if (inst->op == SpvOpSampledImage || inst->op == SpvOpImage ||
        inst->op == SpvOpImageTexelPointer)
        make_handle(machine, inst);
    else if (inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageQuerySamples)
        read_texels(machine, inst);
    else
        return false;
    return true;
}
