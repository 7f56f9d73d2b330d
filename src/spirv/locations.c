/* Direct3D links stages by semantic, and the other APIs by location. Stages are compiled apart, so
 * a location must follow from the semantic alone: each has a home. Only when its home is taken does
 * a value's place depend on its neighbours. The stage that writes it then warns, and the build
 * fails if a reader disagrees. It also leaves such a home empty, so that a reader from another
 * build finds nothing there, rather than the wrong value. */
#include "spirv/locations.h"

#include <string.h>

enum { LOCATION_COUNT = 32, FIRST_UNSHARED = 24 };
/* Vertex attributes and pinned locations may go past the 32 that we hand out. */
enum { SLOT_COUNT = 4096 };

/* The commonest are below 16, which is all that every device has. */
static const struct {
    const char *name;
    uint32_t first_index, count, first_home;
} standard_homes[] = {
    {"TEXCOORD", 0, 12, 0},  {"COLOR", 0, 1, 12},    {"NORMAL", 0, 1, 13},
    {"TANGENT", 0, 1, 14},   {"POSITION", 0, 1, 15}, {"SV_POSITION", 0, 1, 15},
    {"TEXCOORD", 12, 4, 16}, {"COLOR", 1, 3, 20},    {"BINORMAL", 0, 1, 23},
    {"BITANGENT", 0, 1, 23},
};

/* The more there are, the rarer a clash, so they include the homes that are least used. */
static const uint32_t custom_homes[] = {16, 17, 18, 19, 21, 22, 24, 25, 26, 27, 28, 29, 30, 31};

typedef struct {
    SpInterface *interface;
    const uint64_t *pins;     /* the manifest's, by location */
    const SpVarying **owners; /* by location */
    uint32_t limit;
} Board;

/* FNV-1a, and part of the manual: stages built by different releases must still link. */
static uint32_t hash_name(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash >> 16;
}

/* The bits of the locations that a value would take, as far as we hand them out. */
static uint32_t span(uint32_t location, uint32_t size)
{
    if (location >= LOCATION_COUNT)
        return 0;
    return (uint32_t)(((UINT64_C(1) << (size < LOCATION_COUNT ? size : LOCATION_COUNT)) - 1)
                      << location);
}

/* Kept free also in a stage that does not have the semantic, so that all stages see the same. */
static uint32_t reserved_locations(const Board *board)
{
    uint32_t bits = 0;
    for (uint32_t location = 0; location < SP_PINNED_LOCATIONS; location++)
        bits |= board->pins[location] ? span(location, 1) : 0;
    return bits;
}

static bool find_standard_home(const SpSemantic *semantic, uint32_t *home)
{
    for (size_t i = 0; i < SP_COUNT_OF(standard_homes); i++) {
        uint32_t step = semantic->index - standard_homes[i].first_index;
        if (step < standard_homes[i].count && !strcmp(semantic->name, standard_homes[i].name)) {
            *home = standard_homes[i].first_home + step;
            return true;
        }
    }
    return false;
}

static uint32_t custom_home(const SpVarying *varying, uint32_t hash)
{
    if (varying->size <= 1 || varying->size > LOCATION_COUNT - FIRST_UNSHARED)
        return custom_homes[hash % SP_COUNT_OF(custom_homes)];
    return FIRST_UNSHARED + hash % (LOCATION_COUNT - FIRST_UNSHARED - varying->size + 1);
}

static uint32_t home_of(const Board *board, const SpVarying *varying)
{
    uint32_t home, reserved = reserved_locations(board);
    uint32_t hash = hash_name(varying->semantic.name) + varying->semantic.index;
    if (!find_standard_home(&varying->semantic, &home))
        home = custom_home(varying, hash);
    for (size_t i = 0; i < SP_COUNT_OF(custom_homes) && span(home, varying->size) & reserved; i++)
        home = custom_home(varying, hash + i);
    return home;
}

static const SpVarying *find_owner(const Board *board, uint32_t location, uint32_t size)
{
    for (uint32_t i = location; i < location + size && i < SLOT_COUNT; i++)
        if (board->owners[i])
            return board->owners[i];
    return NULL;
}

static bool try_place(Board *board, SpVarying *varying, uint32_t location)
{
    uint32_t limit = varying->is_pinned ? SLOT_COUNT : board->limit;
    if ((uint64_t)location + varying->size > limit || find_owner(board, location, varying->size))
        return false;
    for (uint32_t i = 0; i < varying->size; i++)
        board->owners[location + i] = varying;
    varying->location = location;
    if (varying->id)
        sp_set_decoration(board->interface->module, varying->id, SP_WHOLE, SpvDecorationLocation,
                          location);
    return true;
}

static const char *quoted_name(const Board *board, const SpVarying *varying)
{
    return *varying->name ? sp_arena_printf(board->interface->module->arena, "'%s'", varying->name)
                          : sp_varying_label(board->interface, "");
}

static void report_no_room(const Board *board, const SpVarying *varying)
{
    sp_diag(board->interface->messages, SP_SHADER_ERROR, sp_position_place(varying->position),
            "%s does not fit in the %u locations of this stage", quoted_name(board, varying),
            board->limit);
}

static void place_exactly(Board *board, SpVarying *varying, uint32_t location)
{
    if (try_place(board, varying, location))
        return;
    const SpVarying *owner = find_owner(board, location, varying->size);
    if (!owner) {
        report_no_room(board, varying);
        return;
    }
    SpDiags *messages = board->interface->messages;
    const char *first = quoted_name(board, owner);
    SpDiag *diag = sp_diag(messages, SP_SHADER_ERROR, sp_position_place(varying->position),
                           "%s and %s are both at location %u", first, quoted_name(board, varying),
                           location > owner->location ? location : owner->location);
    sp_diag_note(messages, diag, sp_position_place(owner->position), "%s is here", first);
}

static void place_lowest(Board *board, SpVarying *varying)
{
    uint32_t reserved = reserved_locations(board);
    for (uint32_t location = 0; location < board->limit; location++)
        if (!(span(location, varying->size) & reserved) && try_place(board, varying, location))
            return;
    report_no_room(board, varying);
}

/* Looks downwards from `start`, and round, for locations outside `avoided`. */
static bool try_place_below(Board *board, SpVarying *varying, uint32_t start, uint32_t avoided)
{
    for (uint32_t i = 0; i < LOCATION_COUNT; i++) {
        uint32_t location = (start + LOCATION_COUNT - i) % LOCATION_COUNT;
        if (!(span(location, varying->size) & avoided) && try_place(board, varying, location))
            return true;
    }
    return false;
}

static void warn_of_clash(const Board *board, const SpVarying *varying, const SpVarying *rival)
{
    const SpSemantic *semantic = &varying->semantic;
    sp_diag(
        board->interface->messages, SP_WARNING, sp_position_place(varying->position),
        "'%s' and '%s' want the same location, so the next stage finds them only if it "
        "declares the same values; pin one in the manifest, as in \"locations\": {\"%s%.0u\": %u}",
        varying->written, *rival->written ? rival->written : rival->name, semantic->name,
        semantic->index, varying->location);
}

/* Another value that wants a part of this one's home, or NULL. */
static const SpVarying *find_rival(const Board *board, const SpVarying *varying)
{
    uint32_t wanted = span(home_of(board, varying), varying->size);
    SP_EACH (other, board->interface->varyings) {
        if (other == varying || (other->is_patch_constant && !other->is_pinned))
            continue;
        if (wanted & span(other->is_pinned ? other->location : home_of(board, other), other->size))
            return other;
    }
    return NULL;
}

/* A domain shader repeats its hull shader's whole list of patch constants, which have no homes. */
static void place_elsewhere(Board *board, SpVarying *varying, uint32_t homes)
{
    uint32_t hash =
        hash_name(varying->semantic.name) / SP_COUNT_OF(custom_homes) + varying->semantic.index;
    uint32_t start = varying->is_patch_constant ? LOCATION_COUNT - 1 : custom_home(varying, hash);
    if (!try_place_below(board, varying, start, homes | reserved_locations(board)) &&
        !try_place_below(board, varying, start, 0)) {
        report_no_room(board, varying);
        return;
    }
    const SpVarying *rival = varying->is_patch_constant ? NULL : find_rival(board, varying);
    varying->is_displaced = !varying->is_patch_constant;
    /* One warning for each pair. */
    if (rival && board->interface->is_output && (rival->is_pinned || rival < varying))
        warn_of_clash(board, varying, rival);
}

/* An order that the declarations have no say in. */
static int compare_claims(const void *left, const void *right)
{
    const SpVarying *a = left, *b = right;
    uint32_t home;
    int order = a->is_patch_constant - b->is_patch_constant;
    if (!order)
        order = find_standard_home(&b->semantic, &home) - find_standard_home(&a->semantic, &home);
    if (!order)
        order = strcmp(a->semantic.name, b->semantic.name);
    return order ? order : (int)a->semantic.index - (int)b->semantic.index;
}

/* All that can go home do so first, so that one clash never moves a third value. */
static void place_by_semantic(Board *board)
{
    SP_VEC(SpVarying *) homeless = {0};
    uint32_t homes = 0;
    SP_EACH (varying, board->interface->varyings) {
        if (varying->is_pinned)
            continue;
        uint32_t home = home_of(board, varying);
        homes |= varying->is_patch_constant ? 0 : span(home, varying->size);
        if (varying->is_patch_constant || find_rival(board, varying) ||
            !try_place(board, varying, home))
            SP_PUSH(homeless, varying);
    }
    for (size_t i = 0; i < homeless.count && !sp_diags_status(board->interface->messages); i++)
        place_elsewhere(board, homeless.items[i], homes);
    SP_VEC_FREE(homeless);
}

/* The plan has seen to it that values which share a location fit together. */
static bool place_as_planned(Board *board, SpVarying *varying)
{
    const SpSemantic *semantic = &varying->semantic;
    const SpPlanEntry *entry = sp_plan_find(
        board->interface->plan, SP_PLAN_LOCATION,
        sp_plan_location_key(semantic->name, semantic->index, varying->is_patch_constant));
    if (!entry || entry->number >= LOCATION_COUNT)
        return false;
    const SpVarying *owner = board->owners[entry->number];
    if (owner && !owner->is_pinned && owner->size == 1 && (entry->row || owner->component))
        board->owners[entry->number] = NULL;
    if (!try_place(board, varying, entry->number))
        return false;
    varying->component = entry->row;
    if (entry->row && varying->id)
        sp_set_decoration(board->interface->module, varying->id, SP_WHOLE, SpvDecorationComponent,
                          entry->row);
    return true;
}

/* What the plan did not foresee goes after all that it did, and the build compares the stages. */
static void place_densely(Board *board, uint32_t first_free)
{
    SP_EACH (varying, board->interface->varyings)
        varying->is_displaced = !varying->is_pinned && !place_as_planned(board, varying);
    SP_EACH (varying, board->interface->varyings) {
        uint32_t location = first_free;
        while (varying->is_displaced && location < board->limit &&
               !try_place(board, varying, location))
            location++;
        if (varying->is_displaced && location >= board->limit &&
            !sp_diags_status(board->interface->messages))
            report_no_room(board, varying);
    }
}

/* [[vk::location]] wins over the manifest. */
static void apply_pins(const Board *board, SpVarying *varying)
{
    uint64_t key = sp_semantic_key(varying->semantic.name, varying->semantic.index);
    for (uint32_t location = 0; location < SP_PINNED_LOCATIONS; location++) {
        if (board->pins[location] == key && !varying->is_pinned && !varying->is_patch_constant) {
            varying->is_pinned = true;
            varying->location = location;
        }
    }
}

/* For the reflection, in one spelling. */
static void record_semantics(const SpInterface *interface)
{
    SP_EACH (varying, interface->varyings) {
        const SpSemantic *semantic = &varying->semantic;
        if (*semantic->name && varying->id)
            sp_set_semantic(interface->module, varying->id,
                            sp_arena_printf(interface->module->arena, "%s%s%u",
                                            varying->is_displaced ? SP_DISPLACED_MARK : "",
                                            semantic->name, semantic->index));
    }
}

void sp_place_varyings(SpInterface *interface)
{
    bool are_attributes = !interface->is_output && interface->model == SpvExecutionModelVertex;
    bool are_targets = interface->is_output && interface->model == SpvExecutionModelFragment;
    const SpCompileOptions *options = interface->options;
    Board board = {interface, are_attributes ? options->attributes : options->varyings,
                   sp_calloc(SLOT_COUNT, sizeof(SpVarying *)),
                   are_attributes ? SLOT_COUNT : LOCATION_COUNT};
    if (!are_attributes && !are_targets)
        SP_SORT(interface->varyings, compare_claims);
    SP_EACH (varying, interface->varyings) {
        if (!are_targets)
            apply_pins(&board, varying);
        if (varying->is_pinned)
            place_exactly(&board, varying, varying->location);
        else if (are_targets)
            place_exactly(&board, varying, varying->semantic.index);
    }
    SP_EACH (varying, interface->varyings) {
        if (are_attributes && !varying->is_pinned && !sp_diags_status(interface->messages))
            place_lowest(&board, varying);
    }
    const SpPlanEntry *dense =
        interface->plan ? sp_plan_find(interface->plan, SP_PLAN_FREE_LOCATION, 0) : NULL;
    if (!are_attributes && !are_targets && dense)
        place_densely(&board, dense->number);
    else if (!are_attributes && !are_targets)
        place_by_semantic(&board);
    record_semantics(interface);
    free((void *)board.owners);
}
