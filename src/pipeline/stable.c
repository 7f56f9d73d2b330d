/* "stable_bindings": one number for each resource in each target, whichever shader or permutation
 * has it. The rules are those of one module, applied to all of them together. */
#include "pipeline/seats.h"

/* Registers past this many of one array are not kept free. */
enum { MAX_RESERVED = 1 << 16 };

/* One resource, as all the shaders know it. */
typedef struct Shared {
    const SpSurveyedResource *first;
    const SpShader *shader; /* that declares `first` */
    SpSeat *binding;        /* the number that the source gives it somewhere, or one of ours */
    struct Shared *namesake;
} Shared;

typedef struct {
    SpSeat *seat;
    SpRow row;
    const Shared *resource, *sampler;
    size_t order;
} Slot;

typedef struct {
    SpCircle *circle;
    SpMap by_name, by_holder; /* Shared: by its key; by its key and a member */
    SpMap slot_by_key;
    SP_VEC(Slot) slots;
} Binder;

static uint64_t key_of(const SpSurveyedResource *found)
{
    return sp_plan_resource_key(found->resource.name, found->resource.kind);
}

/* Two files may each have a `cbuffer Constants`, and each stage has its own loose uniforms. */
static bool is_same_resource(const SpSurveyedResource *a, const SpSurveyedResource *b)
{
    return a->request.set == b->request.set &&
           (sp_hash_equal(a->content, b->content) ||
            (!a->request.is_first && !strcmp(a->file, b->file)));
}

static Shared *share(Binder *binder, const SpMember *member, const SpSurveyedResource *found)
{
    SpHash own_key = sp_key(key_of(found), (uintptr_t)member), key = sp_key(key_of(found), 0);
    Shared *shared = sp_map_pointer(&binder->by_holder, own_key);
    if (shared)
        return shared;
    Shared *first = shared = sp_map_pointer(&binder->by_name, key);
    while (shared && !is_same_resource(shared->first, found))
        shared = shared->namesake;
    if (!shared) {
        shared = SP_NEW(binder->circle->arena, Shared, 1);
        *shared = (Shared){found, member->survey->shader, .namesake = first};
        sp_map_put(&binder->by_name, key, (uintptr_t)shared);
    }
    sp_map_put(&binder->by_holder, own_key, (uintptr_t)shared);
    return shared;
}

/* Direct3D has a row for each class of register, where Vulkan shifts them. */
static uint64_t row_of(const SpShader *shader, const SpSurveyedResource *found)
{
    SpRegisterClass class_ =
        found->request.has_register_number ? found->request.class_ : found->resource.class_;
    return (uint64_t)(shader->is_for_direct3d ? class_ + 1 : 0) << 32 | found->request.set;
}

static uint32_t shift_of(const SpShader *shader, SpRegisterClass class_, uint32_t space)
{
    return shader->is_for_direct3d ? 0 : sp_binding_shift(&shader->options, class_, space);
}

static uint32_t count_reserved(const SpShader *shader, const SpSurveyedResource *found)
{
    uint32_t count = found->resource.count;
    if (found->request.has_binding || !count)
        return shader->is_for_direct3d ? UINT32_MAX / 2 : 1;
    return count < MAX_RESERVED ? count : MAX_RESERVED;
}

static void seat_as_asked(Binder *binder, SpMember *member, const SpSurveyedResource *found)
{
    const SpShader *shader = member->survey->shader;
    const SpBindingRequest *request = &found->request;
    uint32_t number = request->number +
                      (request->has_binding ? 0 : shift_of(shader, request->class_, request->set));
    SpSeat *seat =
        sp_seat_new(binder->circle, row_of(shader, found), count_reserved(shader, found));
    Shared *shared = share(binder, member, found);
    sp_seat_place(seat, number);
    sp_seat_hold(binder->circle, seat, member, found->part, false);
    shared->binding = shared->binding ?: seat;
}

/* A number from another shader's source serves here too. */
static void seat_any(Binder *binder, SpMember *member, const SpSurveyedResource *found)
{
    const SpShader *shader = member->survey->shader;
    Shared *shared = share(binder, member, found);
    uint32_t count = count_reserved(shader, found);
    if (!shared->binding)
        shared->binding = sp_seat_new(binder->circle, row_of(shader, found), count);
    if (count > shared->binding->size)
        shared->binding->size = count;
    sp_seat_hold(binder->circle, shared->binding, member, found->part, false);
}

/* As in one module: loose uniforms, then the rest, then heaps and whatever has no end. */
static int turn_of(const SpSurveyedResource *found)
{
    return found->request.is_first ? 0 : found->request.is_last || !found->resource.count ? 2 : 1;
}

static void place_binding(Binder *binder, SpMember *member, const SpSurveyedResource *found)
{
    const SpShader *shader = member->survey->shader;
    SpSeat *seat = share(binder, member, found)->binding;
    uint32_t start =
        found->request.is_last ? 0 : shift_of(shader, found->resource.class_, found->request.set);
    if (!seat->is_placed)
        sp_seat_place(seat, sp_seat_lowest(binder->circle, seat, SP_IN_ONE_GROUP, start));
    SP_PUSH(*member->plan, (SpPlanEntry){SP_PLAN_BINDING, seat->number, seat->size,
                                         found->request.set, key_of(found)});
}

// NOLINTBEGIN(bugprone-macro-parentheses): declared names take no parentheses
#define EACH_BOUND(member, found, circle)                                                          \
    SP_EACH (member, (circle)->members)                                                            \
        SP_EACH (found, (*member)->survey->resources)                                              \
            if (found->resource.kind != SP_PUSH_CONSTANT)
// NOLINTEND(bugprone-macro-parentheses)

static void plan_descriptors(Binder *binder)
{
    EACH_BOUND(member, found, binder->circle)
    {
        if (sp_is_numbered(&found->request))
            seat_as_asked(binder, *member, found);
    }
    EACH_BOUND(member, found, binder->circle)
    {
        if (!sp_is_numbered(&found->request))
            seat_any(binder, *member, found);
    }
    for (int turn = 0; turn < 3; turn++)
        EACH_BOUND(member, found, binder->circle)
        {
            if (!sp_is_numbered(&found->request) && turn_of(found) == turn)
                place_binding(binder, *member, found);
        }
}

static SpSeat *seat_slot(Binder *binder, SpMember *member, const SpSurveyedSlot *found)
{
    Slot slot = {.row = found->row,
                 .resource = share(binder, member, found->resource),
                 .sampler = found->sampler ? share(binder, member, found->sampler) : NULL,
                 .order = binder->slots.count};
    SpHash key = sp_key((uintptr_t)slot.resource + slot.row, (uintptr_t)slot.sampler);
    uint32_t size = sp_slot_size(&found->resource->resource);
    slot.seat = sp_map_pointer(&binder->slot_by_key, key);
    if (!slot.seat) {
        slot.seat = sp_seat_new(binder->circle, UINT64_MAX - slot.row, size);
        sp_map_put(&binder->slot_by_key, key, (uintptr_t)slot.seat);
        SP_PUSH(binder->slots, slot);
    }
    slot.seat->size = size > slot.seat->size ? size : slot.seat->size;
    return slot.seat;
}

static SpResource as_bound(const Shared *shared)
{
    SpResource resource = shared->first->resource;
    resource.set = shared->binding ? shared->first->request.set : SP_NO_SET;
    resource.binding = shared->binding ? shared->binding->number : 0;
    return resource;
}

static int compare_slots(const void *left, const void *right)
{
    const Slot *a = left, *b = right;
    SpResource resources[] = {as_bound(a->resource), as_bound(b->resource),
                              as_bound(a->sampler ?: a->resource),
                              as_bound(b->sampler ?: b->resource)};
    return sp_compare_slots(
               &(SpSlot){resources, a->sampler ? resources + 2 : NULL, .row = a->row},
               &(SpSlot){resources + 1, b->sampler ? resources + 3 : NULL, .row = b->row})
               ?: (a->order > b->order) - (a->order < b->order);
}

/* Each stage has rows of its own in Metal. */
static SpSeatReach needed_reach(SpRow row)
{
    return row >= SP_METAL_BUFFER ? SP_IN_ONE_MODULE : SP_IN_ONE_PIPELINE;
}

/* It keeps clear of the whole group while there is room, so that an engine can leave it bound. */
static void place_slot(SpCircle *circle, const Slot *slot, bool as_register)
{
    SpSeat *seat = slot->seat;
    SpResource resource = as_bound(slot->resource);
    uint32_t number = 0;
    if (as_register) {
        if (!sp_slot_of_register(&resource, slot->row, &slot->resource->shader->options, &number) ||
            sp_seat_lowest(circle, seat, SP_IN_ONE_PIPELINE, number) != number)
            return;
    } else {
        number = sp_seat_lowest(circle, seat, SP_IN_ONE_GROUP, 0);
        if (!sp_slot_is_small(slot->row, number, seat->size))
            number = sp_seat_lowest(circle, seat, needed_reach(slot->row), 0);
    }
    sp_seat_place(seat, number);
}

static void plan_slots(Binder *binder)
{
    SpCircle *circle = binder->circle;
    SP_EACH (member, circle->members)
        SP_EACH (found, (*member)->survey->slots)
            sp_seat_hold(circle, seat_slot(binder, *member, found), *member, found->resource->part,
                         false);
    SP_SORT(binder->slots, compare_slots);
    for (int as_register = 1; as_register >= 0; as_register--)
        SP_EACH (slot, binder->slots)
            if (!slot->seat->is_placed)
                place_slot(circle, slot, as_register);
    SP_EACH (member, circle->members) {
        SP_EACH (found, (*member)->survey->slots) {
            const SpSeat *seat = seat_slot(binder, *member, found);
            SP_PUSH(*(*member)->plan, (SpPlanEntry){SP_PLAN_SLOT, seat->number, seat->size,
                                                    found->row, sp_surveyed_slot_key(found)});
        }
    }
}

void sp_plan_bindings(SpCircle *circle)
{
    Binder binder = {.circle = circle};
    plan_descriptors(&binder);
    if (!circle->members.items[0]->survey->shader->is_for_direct3d)
        plan_slots(&binder);
    sp_map_free(&binder.by_name);
    sp_map_free(&binder.by_holder);
    sp_map_free(&binder.slot_by_key);
    SP_VEC_FREE(binder.slots);
}
