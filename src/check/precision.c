/* A channel can equal its variable, and still lose it: `equals` is about the value before storing.
 */
#include "check/state.h"
#include "prove/storage.h"

#include <math.h>

enum { MOST_TRIED = 1 << 16 };

/* Finds two whole numbers that the channel may be made from, and that read back alike. Those that
 * the format clamps are left out, since nothing may bound them but the application. */
static bool find_twins(const SpChannelFacts *held, Encoding encoding, uint32_t twins[2])
{
    double last = NAN;
    for (uint32_t number = 0; number <= held->step_limit && number < MOST_TRIED; number++) {
        double value = held->constant + number * held->step;
        if (number & ~held->step_bits)
            continue;
        if (encoding.kind == SP_FORMAT_FLOAT
                ? held->step_limit >= MOST_TRIED
                : value > 1 || value < (encoding.kind == SP_FORMAT_SNORM ? -1 : 0))
            return false;
        double stored = sp_stored_float(encoding, (float)value);
        twins[0] = twins[1];
        twins[1] = number;
        if (stored == last)
            return true;
        last = stored;
    }
    return false;
}

void sp_warn_of_lost_numbers(SpFindings *findings, const SpCase *case_, unsigned channel)
{
    const SpSubject *subject = findings->subject;
    SpFamily *family = subject->family;
    const SpPlacement *placement = case_->placement;
    const SpChannelFacts *held =
        &subject->facts[case_->class_index]->slots[placement->slot].channels[channel];
    uint32_t twins[2] = {0};
    if (held->step == 0 || placement->format->kind == SP_FORMAT_UINT ||
        placement->format->kind == SP_FORMAT_SINT ||
        !find_twins(held, sp_channel_encoding(placement->format, channel, LEANS_NEITHER), twins))
        return;
    SpTrail trail = sp_channel_trail(subject, case_->class_index, placement->slot, channel);
    sp_fault(&findings->warnings, family->space, case_->when, SP_WARNING,
             sp_member_place(subject, case_->class_index, *trail.positions, case_->when),
             "whole numbers do not survive the format of %s: in %s, %u and %u read back alike",
             sp_channels_name(family->arena, placement, 1U << channel), placement->format->name,
             twins[0], twins[1]);
}
