#include "pipeline/seats.h"

SpSeat *sp_seat_new(SpCircle *circle, uint64_t row, uint32_t size)
{
    SpSeat *seat = SP_NEW(circle->arena, SpSeat, 1);
    *seat = (SpSeat){row, .size = size};
    return seat;
}

void sp_seat_hold(SpCircle *circle, SpSeat *seat, SpMember *member, uint32_t part, bool is_output)
{
    SP_ARENA_PUSH(circle->arena, member->holdings, (SpSeatHolding){seat, part, is_output});
    if (!seat->holders.count || SP_LAST(seat->holders) != member)
        SP_ARENA_PUSH(circle->arena, seat->holders, member);
}

typedef struct {
    SpCircle *circle;
    const SpSeat *seat;
    SpSeats rivals;
    SpMap groups; /* a set of those that were looked through, each with the holder's stage */
} Search;

static void add_rival(Search *search, SpSeat *other)
{
    if (other == search->seat || other->row != search->seat->row || !other->is_placed ||
        other->visit == search->circle->visits)
        return;
    other->visit = search->circle->visits;
    SP_PUSH(search->rivals, other);
}

static void search_modules(Search *search, const SpMember *member)
{
    SP_EACH (own, member->holdings) {
        if (own->seat != search->seat)
            continue;
        SP_EACH (other, member->holdings)
            if (other->is_output == own->is_output &&
                sp_parts_meet(member->survey, own->part, other->part))
                add_rival(search, other->seat);
    }
}

/* With SP_STAGE_COUNT, every shader of the group counts. */
static void search_group(Search *search, const SpPipeline *group, SpStage stage)
{
    SpCircle *circle = search->circle;
    if (!sp_map_add(&search->groups, sp_key((uintptr_t)group, stage)))
        return;
    SP_EACH (shader, group->shaders) {
        SpMember *member =
            sp_map_pointer(&circle->member_by_shader, sp_key((uintptr_t)(*shader)->name, 0));
        if (!member || member->visit == circle->visits ||
            (stage != SP_STAGE_COUNT && !sp_stage_precedes(stage, (*shader)->stage) &&
             !sp_stage_precedes((*shader)->stage, stage)))
            continue;
        member->visit = circle->visits;
        SP_EACH (holding, member->holdings)
            add_rival(search, holding->seat);
    }
}

static int compare_numbers(const void *left, const void *right)
{
    const SpSeat *a = *(SpSeat *const *)left, *b = *(SpSeat *const *)right;
    return (a->number > b->number) - (a->number < b->number);
}

SpSeats sp_seat_rivals(SpCircle *circle, const SpSeat *seat, SpSeatReach reach)
{
    Search search = {circle, .seat = seat};
    circle->visits++;
    SP_EACH (holder, seat->holders) {
        const SpShader *shader = (*holder)->survey->shader;
        if (reach == SP_IN_ONE_GROUP)
            search_group(&search, shader->siblings, SP_STAGE_COUNT);
        else
            search_modules(&search, *holder);
        for (size_t i = 0; reach != SP_IN_ONE_MODULE && i < shader->pipelines.count; i++)
            search_group(&search, shader->pipelines.items[i],
                         reach == SP_IN_ONE_GROUP ? SP_STAGE_COUNT : shader->stage);
    }
    sp_map_free(&search.groups);
    SP_SORT(search.rivals, compare_numbers);
    return search.rivals;
}

uint32_t sp_seat_lowest(SpCircle *circle, const SpSeat *seat, SpSeatReach reach, uint32_t start)
{
    SpSeats rivals = sp_seat_rivals(circle, seat, reach);
    SP_EACH (item, rivals) {
        const SpSeat *rival = *item;
        if (rival->number < (uint64_t)start + seat->size && start < rival->number + rival->size)
            start = rival->number + rival->size;
    }
    SP_VEC_FREE(rivals);
    return start;
}
