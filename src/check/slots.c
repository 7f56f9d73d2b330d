#include "check/slots.h"

/* `next[n]` holds the permutations in which n slots are taken so far. */
static bool place_target(SpFamily *family, const SpRenderTarget *target, SpSet *next,
                         SpPlacements *placements, SpDiags *diags)
{
    SpSpace *space = family->space;
    SpSet present, chosen;
    if (!sp_family_condition(family, target->when, &present, diags))
        return false;
    SpSet left = present;
    for (size_t i = 0; i < target->formats.count; i++) {
        const SpFormatChoice *choice = &target->formats.items[i];
        if (!sp_family_condition(family, choice->when, &chosen, diags))
            return false;
        for (uint32_t slot = 0; slot <= SP_MAX_SLOTS; slot++) {
            SpSet when = sp_and(space, next[slot], sp_and(space, left, chosen));
            if (when)
                SP_PUSH(*placements, (SpPlacement){target, slot, choice->format, when});
        }
        left = sp_minus(space, left, chosen);
    }
    for (uint32_t slot = SP_MAX_SLOTS; slot--;) {
        next[slot + 1] = sp_or(space, next[slot + 1], sp_and(space, next[slot], present));
        next[slot] = sp_minus(space, next[slot], present);
    }
    return true;
}

bool sp_place_targets(SpFamily *family, SpPlacements *placements, SpDiags *diags)
{
    const SpLayout *layout = family->shader->layout;
    SpSet next[SP_MAX_SLOTS + 1] = {family->valid}, unused;
    for (size_t i = 0; layout && i < layout->target_count; i++)
        if (!place_target(family, &layout->targets[i], next, placements, diags))
            return false;
    for (size_t i = 0; layout && i < layout->depth_stencil.count; i++)
        if (!sp_family_condition(family, layout->depth_stencil.items[i].when, &unused, diags))
            return false;
    return true;
}
