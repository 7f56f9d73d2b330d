/* What each channel holds, under which condition. */
#include "check/state.h"

#include <string.h>

static SpChannelContent describe(const SpFacts *facts, uint32_t slot, unsigned channel)
{
    if (*facts->obstacle)
        return (SpChannelContent){.kind = SP_HOLDS_GARBAGE, .text = "unknown"};
    if (slot == SP_MAX_SLOTS || facts->slots[slot].type == SP_OUTPUT_NONE)
        return (SpChannelContent){.kind = SP_HOLDS_NO_OUTPUT, .text = "not declared"};
    const SpChannelFacts *held = &facts->slots[slot].channels[channel];
    return (SpChannelContent){.kind = held->kind, .text = held->text};
}

static void gather(SpSubject *subject, const SpPlacement *placement, unsigned channel,
                   SpMap *by_text)
{
    SpSpace *space = subject->family->space;
    const SpSlice *slice = subject->shown.slice;
    for (size_t i = 0; i < slice->classes.count; i++) {
        SpSet when = sp_and(space, slice->classes.items[i].when, placement->when);
        if (!when || !subject->facts[i])
            continue;
        SpChannelContent content = describe(subject->facts[i], placement->slot, channel);
        SpHash key =
            sp_hash_field(sp_key(content.kind, 0), "text", content.text, strlen(content.text));
        if (!sp_map_get(by_text, key)) {
            content.target = placement->target;
            content.channel = channel;
            SP_PUSH(subject->shown.contents, content);
            sp_map_put(by_text, key, subject->shown.contents.count);
        }
        SpChannelContent *known = &subject->shown.contents.items[sp_map_get(by_text, key) - 1];
        known->when = sp_or(space, known->when, when);
    }
}

void sp_list_contents(SpSubject *subject)
{
    SpFamily *family = subject->family;
    const SpLayout *layout = family->shader->layout;
    SpMap by_text = {0};
    for (size_t target = 0; layout && target < layout->target_count; target++) {
        for (unsigned channel = 0; channel < 4; channel++) {
            sp_map_clear(&by_text);
            SP_EACH (placement, subject->shown.placements)
                if (placement->target == &layout->targets[target] &&
                    channel < placement->format->channel_count)
                    gather(subject, placement, channel, &by_text);
        }
    }
    sp_map_free(&by_text);
    SP_EACH (content, subject->shown.contents) {
        SpDiag described = {0};
        sp_family_describe(family, content->when, &subject->failures, &described);
        content->condition = described.condition;
        content->count = described.count;
    }
}
