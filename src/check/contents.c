/* What each channel holds, under which condition. */
#include "check/family.h"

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

typedef struct {
    SpSubject *subject;
    SpFamilyProver *prover; /* or NULL, to ask the classes */
    const SpCells *gaps;
    SpMap by_text;
} Listing;

static void add(Listing *listing, const SpPlacement *placement, unsigned channel,
                SpChannelContent content, SpSet when)
{
    SpSubject *subject = listing->subject;
    SpHash key = sp_hash_field(sp_key(content.kind, 0), "text", content.text, strlen(content.text));
    when = sp_and(subject->family->space, when, placement->when);
    if (!when)
        return;
    if (!sp_map_get(&listing->by_text, key)) {
        content.target = placement->target;
        content.channel = channel;
        SP_PUSH(subject->shown.contents, content);
        sp_map_put(&listing->by_text, key, subject->shown.contents.count);
    }
    SpChannelContent *known =
        &subject->shown.contents.items[sp_map_get(&listing->by_text, key) - 1];
    known->when = sp_or(subject->family->space, known->when, when);
}

static void add_inputs(Listing *listing, const SpPlacement *placement, unsigned channel,
                       const SpFacts *facts, SpSet when)
{
    SpSubject *subject = listing->subject;
    SpFamily *family = subject->family;
    when = sp_and(family->space, when, placement->when);
    const char *rest = when && placement->slot < SP_MAX_SLOTS
                           ? facts->slots[placement->slot].channels[channel].inputs
                           : NULL;
    for (size_t length; rest && (length = strcspn(rest, " ")); rest += length + 1) {
        SpHash key = sp_hash_field(sp_key(0, 0), "input", rest, length);
        if (!sp_map_get(&listing->by_text, key)) {
            SP_PUSH(subject->shown.inputs,
                    (SpChannelContent){placement->target, channel,
                                       .text = sp_arena_copy(family->arena, rest, length)});
            sp_map_put(&listing->by_text, key, subject->shown.inputs.count);
        }
        SpSet *known = &subject->shown.inputs.items[sp_map_get(&listing->by_text, key) - 1].when;
        *known = sp_or(family->space, *known, when);
    }
}

static void ask_classes(Listing *listing, const SpPlacement *placement, unsigned channel)
{
    const SpSubject *subject = listing->subject;
    const SpSlice *slice = subject->shown.slice;
    for (size_t i = 0; i < slice->classes.count; i++) {
        if (!subject->facts[i])
            continue;
        SpSet when = slice->classes.items[i].when;
        add(listing, placement, channel, describe(subject->facts[i], placement->slot, channel),
            when);
        add_inputs(listing, placement, channel, subject->facts[i], when);
    }
}

static void ask_family(Listing *listing, const SpPlacement *placement, unsigned channel)
{
    SpFamilyContents found = {0};
    sp_family_contents(listing->prover, placement->slot, channel, placement->when, &found);
    SP_EACH (gap, *listing->gaps)
        SP_PUSH(found, (SpFamilyContent){gap->when, SP_HOLDS_GARBAGE, "unknown"});
    SP_EACH (content, found)
        add(listing, placement, channel,
            (SpChannelContent){.kind = content->kind, .text = content->text}, content->when);
    SP_VEC_FREE(found);
}

static void list(Listing *listing)
{
    SpSubject *subject = listing->subject;
    SpFamily *family = subject->family;
    const SpLayout *layout = family->shader->layout;
    for (size_t target = 0; layout && target < layout->target_count; target++) {
        for (unsigned channel = 0; channel < 4; channel++) {
            sp_map_clear(&listing->by_text);
            SP_EACH (placement, subject->shown.placements)
                if (placement->target == &layout->targets[target] &&
                    channel < placement->format->channel_count)
                    (listing->prover ? ask_family : ask_classes)(listing, placement, channel);
        }
    }
    sp_map_free(&listing->by_text);
    SP_EACH (content, subject->shown.contents) {
        SpDiag described = {0};
        sp_family_describe(family, content->when, &subject->failures, &described);
        content->condition = described.condition;
        content->count = described.count;
    }
}

void sp_list_contents(SpSubject *subject)
{
    list(&(Listing){.subject = subject});
}

void sp_list_family_contents(SpSubject *subject, SpFamilyProver *prover, const SpCells *gaps)
{
    list(&(Listing){subject, prover, .gaps = gaps});
}
