/* "dense_locations": each semantic has one location in all the stages and permutations, as low as
 * it can be. Two that no module has on one side share a location. Numbers here count components. */
#include "pipeline/seats.h"

/* Vulkan promises 64 components between any two stages. */
enum { COMPONENTS = 4, PROMISED = 16 * COMPONENTS };

/* Semantics of one name whose indices overlap somewhere, as an array's and its elements' do. */
typedef struct {
    SpSeat *seat;
    const char *name;
    bool is_patch_constant, is_pinned;
    uint32_t first, end; /* indices */
    uint32_t components, manner;
    size_t order, holding_count;
} Run;

typedef struct {
    SpMember *member;
    const SpSurveyedValue *value;
    size_t order;
    Run *run;
} Mention;

typedef struct {
    SpCircle *circle;
    SP_VEC(Mention) mentions;
    SP_VEC(Run *) runs;
    SpMap run_by_seat;
} Placer;

typedef enum { AS_DECLARED, COMMONEST_FIRST, PACKED } Attempt;

static int compare_mentions(const void *left, const void *right)
{
    const Mention *a = left, *b = right;
    int order = a->value->is_patch_constant - b->value->is_patch_constant
                    ?: strcmp(a->value->semantic.name, b->value->semantic.name);
    if (!order && a->value->semantic.index != b->value->semantic.index)
        return a->value->semantic.index < b->value->semantic.index ? -1 : 1;
    return order ?: (a->order > b->order) - (a->order < b->order);
}

/* By the source, or else by the manifest. */
static bool find_pin(const Mention *mention, uint32_t *location)
{
    const SpSurveyedValue *value = mention->value;
    const uint64_t *pins = mention->member->survey->shader->options.varyings;
    uint64_t key = sp_semantic_key(value->semantic.name, value->semantic.index);
    *location = value->is_pinned ? value->location : 0;
    while (!value->is_pinned && *location < SP_PINNED_LOCATIONS && pins[*location] != key)
        ++*location;
    return value->is_pinned || (*location < SP_PINNED_LOCATIONS && !value->is_patch_constant);
}

static Run *new_run(Placer *placer, const Mention *mention)
{
    const SpSurveyedValue *value = mention->value;
    Run *run = SP_NEW(placer->circle->arena, Run, 1);
    *run =
        (Run){sp_seat_new(placer->circle, 0, 0), value->semantic.name,    value->is_patch_constant,
              .first = value->semantic.index,    .manner = value->manner, .order = mention->order};
    sp_map_put(&placer->run_by_seat, sp_key((uintptr_t)run->seat, 0), (uintptr_t)run);
    SP_PUSH(placer->runs, run);
    return run;
}

static void extend(Placer *placer, Run *run, Mention *mention)
{
    const SpSurveyedValue *value = mention->value;
    uint32_t end = value->semantic.index + value->size;
    run->end = end > run->end ? end : run->end;
    run->components = value->components > run->components ? value->components : run->components;
    if (run->manner != value->manner || run->end - run->first > 1)
        run->components = COMPONENTS;
    run->order = mention->order < run->order ? mention->order : run->order;
    run->holding_count++;
    run->seat->size = (run->end - run->first) * COMPONENTS;
    sp_seat_hold(placer->circle, run->seat, mention->member, value->part, value->is_output);
    mention->run = run;
}

/* A pinned value keeps its place without the plan, and only keeps others away. */
static void find_runs(Placer *placer)
{
    Run *run = NULL;
    SP_SORT(placer->mentions, compare_mentions);
    SP_EACH (mention, placer->mentions) {
        const SpSurveyedValue *value = mention->value;
        uint32_t location;
        if (find_pin(mention, &location)) {
            Run *pinned = new_run(placer, mention);
            extend(placer, pinned, mention);
            pinned->is_pinned = true;
            pinned->components = COMPONENTS;
            sp_seat_place(pinned->seat, location * COMPONENTS);
            continue;
        }
        if (!run || run->is_patch_constant != value->is_patch_constant ||
            strcmp(run->name, value->semantic.name) != 0 || value->semantic.index >= run->end)
            run = new_run(placer, mention);
        extend(placer, run, mention);
    }
}

static int compare_declared(const void *left, const void *right)
{
    const Run *a = *(Run *const *)left, *b = *(Run *const *)right;
    return (a->order > b->order) - (a->order < b->order);
}

static int compare_commonest(const void *left, const void *right)
{
    const Run *a = *(Run *const *)left, *b = *(Run *const *)right;
    if (a->end - a->first != b->end - b->first)
        return a->end - a->first > b->end - b->first ? -1 : 1;
    if (a->holding_count != b->holding_count)
        return a->holding_count > b->holding_count ? -1 : 1;
    return compare_declared(left, right);
}

static int compare_widest(const void *left, const void *right)
{
    const Run *a = *(Run *const *)left, *b = *(Run *const *)right;
    return (int)b->components - (int)a->components ?: compare_commonest(left, right);
}

static bool fits_beside(const Placer *placer, const Run *run, uint32_t number,
                        const SpSeats *rivals)
{
    SP_EACH (item, *rivals) {
        const SpSeat *rival = *item;
        const Run *other = sp_map_pointer(&placer->run_by_seat, sp_key((uintptr_t)rival, 0));
        if ((rival->number < number + run->seat->size && number < rival->number + rival->size) ||
            (rival->number / COMPONENTS == number / COMPONENTS && other->manner != run->manner))
            return false;
    }
    return number % COMPONENTS + run->seat->size <= COMPONENTS;
}

static uint32_t find_place(const Placer *placer, const Run *run)
{
    if (run->seat->size >= COMPONENTS)
        return sp_seat_lowest(placer->circle, run->seat, SP_IN_ONE_MODULE, 0);
    SpSeats rivals = sp_seat_rivals(placer->circle, run->seat, SP_IN_ONE_MODULE);
    uint32_t number = 0;
    while (!fits_beside(placer, run, number, &rivals))
        number++;
    SP_VEC_FREE(rivals);
    return number;
}

/* Gives the end of the last. */
static uint32_t place_runs(Placer *placer, Attempt attempt)
{
    uint32_t end = 0;
    SP_SORT(placer->runs, attempt == AS_DECLARED ? compare_declared
                          : attempt == PACKED    ? compare_widest
                                                 : compare_commonest);
    SP_EACH (item, placer->runs) {
        Run *run = *item;
        run->seat->is_placed = run->is_pinned;
        run->seat->size = attempt == PACKED && run->components < COMPONENTS
                              ? run->components
                              : (run->end - run->first) * COMPONENTS;
    }
    SP_EACH (item, placer->runs) {
        SpSeat *seat = (*item)->seat;
        if (!seat->is_placed)
            sp_seat_place(seat, find_place(placer, *item));
        end = seat->number + seat->size > end ? seat->number + seat->size : end;
    }
    return end;
}

/* GLSL has components from 4.40 on. SPIRV-Cross does not carry them through Metal's tessellation.
 */
static bool may_pack(const SpCircle *circle)
{
    SP_EACH (member, circle->members) {
        const SpShader *shader = (*member)->survey->shader;
        uint32_t version = shader->options.glsl_version;
        if ((shader->targets >> SP_TARGET_GLSL & 1 && (version < 440 || version > SP_GLSL_ES)) ||
            (shader->targets >> SP_TARGET_MSL & 1 && shader->stage == SP_STAGE_HULL))
            return false;
    }
    return true;
}

/* The first attempt that fits, or else the tightest. Gives the end of the last run. */
static uint32_t place_best(Placer *placer)
{
    Attempt best = AS_DECLARED, last = may_pack(placer->circle) ? PACKED : COMMONEST_FIRST;
    uint32_t lowest = UINT32_MAX;
    for (Attempt attempt = AS_DECLARED; attempt <= last; attempt++) {
        uint32_t end = place_runs(placer, attempt);
        if (end <= PROMISED)
            return end;
        best = end < lowest ? attempt : best;
        lowest = end < lowest ? end : lowest;
    }
    return place_runs(placer, best);
}

void sp_plan_locations(SpCircle *circle)
{
    Placer placer = {.circle = circle};
    SP_EACH (member, circle->members)
        SP_EACH (value, (*member)->survey->values)
            SP_PUSH(placer.mentions, (Mention){*member, value, .order = placer.mentions.count});
    find_runs(&placer);
    uint32_t free_location = (place_best(&placer) + COMPONENTS - 1) / COMPONENTS;
    SP_EACH (member, circle->members)
        SP_PUSH(*(*member)->plan, (SpPlanEntry){SP_PLAN_FREE_LOCATION, .number = free_location});
    SP_EACH (mention, placer.mentions) {
        const Run *run = mention->run;
        uint32_t number = run->seat->number, first = mention->value->semantic.index;
        for (uint32_t i = first;
             !run->is_pinned && i - first < mention->value->size && i - first < SP_PINNED_LOCATIONS;
             i++)
            SP_PUSH(*mention->member->plan,
                    (SpPlanEntry){SP_PLAN_LOCATION, number / COMPONENTS + i - run->first, 1,
                                  number % COMPONENTS,
                                  sp_plan_location_key(run->name, i, run->is_patch_constant)});
    }
    SP_VEC_FREE(placer.mentions);
    SP_VEC_FREE(placer.runs);
    sp_map_free(&placer.run_by_seat);
}
