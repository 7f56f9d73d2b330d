/* Variables. Those of one invocation are tracked lane by lane. A read of any other is a term named
 * after its path, so that it is the same term in every module made from the same source. */
#include "prove/machine.h"

#include <string.h>

Pointer *sp_pointer(Machine *machine, SpId id)
{
    Entity *entity = &machine->entities[id];
    if (!entity->pointer) {
        entity->pointer = SP_NEW(machine->arena, Pointer, 1);
        entity->pointer->variable = sp_definition(machine->module, 0);
    }
    return entity->pointer;
}

void sp_declare_variable(Machine *machine, const SpInst *variable)
{
    SpvStorageClass storage = variable->words[3];
    SpId type = sp_pointee(machine->module, variable)->result;
    Pointer *pointer = sp_pointer(machine, variable->result);
    *pointer = (Pointer){.variable = variable, .is_marked = sp_is_marked(machine, variable)};
    if (storage == SpvStorageClassFunction) {
        const char *name = sp_name_of(machine->module, variable->result, SP_WHOLE);
        pointer->start =
            machine->function->frame_start + machine->entities[variable->result].slot - 1;
        pointer->is_temporary = !*name || !strcmp(name, "param");
    } else if (storage == SpvStorageClassPrivate || storage == SpvStorageClassOutput) {
        if (storage == SpvStorageClassOutput)
            SP_PUSH(machine->outputs, variable);
        pointer->start = (uint32_t)machine->state.lanes.count;
        for (uint32_t left = sp_lane_count(machine, type); left; left--)
            SP_PUSH(machine->state.lanes, (Lane){0});
    } else {
        return;
    }
    pointer->is_tracked = true;
    if (variable->count > 4)
        sp_store(machine, pointer, type, sp_lanes(machine, variable->words[4]));
    else if (machine->presets && machine->presets[variable->result])
        sp_store(machine, pointer, type, machine->presets[variable->result]);
}

void sp_access(Machine *machine, const SpInst *chain)
{
    Pointer *pointer = sp_pointer(machine, chain->result);
    *pointer = *sp_pointer(machine, chain->words[3]);
    for (uint32_t i = 4; i < chain->count; i++) {
        if (pointer->index_count == MAX_INDICES)
            sp_machine_give_up(machine, "its structs and arrays nest too deeply");
        else
            pointer->indices[pointer->index_count++] = sp_lanes(machine, chain->words[i])->term;
    }
}

/* A load or a store of tracked lanes. */
typedef struct {
    Machine *machine;
    const Pointer *pointer;
    uint32_t count;
    const Scalar *scalars;
    Lane *loaded;
    const Lane *stored;
} Transfer;

static void transfer_at(Transfer *transfer, uint32_t start, Term when)
{
    Terms *terms = transfer->machine->terms;
    transfer->machine->steps += transfer->count / 4;
    for (uint32_t i = 0; i < transfer->count; i++) {
        Lane *held = &transfer->machine->state.lanes.items[start + i], old = *held;
        if (!old.term && (transfer->loaded || when != ALWAYS))
            old.term = sp_term_undefined(terms, transfer->scalars[i]);
        if (transfer->stored) {
            *held = transfer->stored[i];
            held->term = sp_term_choose(terms, when, held->term, old.term);
        } else if (transfer->loaded) {
            Lane *loaded = &transfer->loaded[i];
            if (loaded->term)
                old.term = sp_term_choose(terms, when, old.term, loaded->term);
            *loaded = old;
        }
    }
}

/* Visits each place that the pointer can mean, with the condition under which it does. */
static void transfer_from(Transfer *transfer, uint32_t level, SpId type_id, uint32_t start,
                          Term when)
{
    Machine *machine = transfer->machine;
    if (level == transfer->pointer->index_count) {
        transfer_at(transfer, start, when);
        return;
    }
    const SpInst *type = sp_definition(machine->module, type_id);
    Term index = transfer->pointer->indices[level];
    const Node *node = sp_node(machine->terms, index);
    uint32_t count = sp_count_parts(machine, type);
    if (node->kind == TERM_CONSTANT) {
        uint32_t part = (uint32_t)node->value.bits;
        if (node->value.bits < count)
            transfer_from(transfer, level + 1, sp_type_of_part(type, part),
                          start + sp_offset_of_part(machine, type, part), when);
        return;
    }
    Term *conditions = sp_index_conditions(machine, index, count);
    for (uint32_t part = 0; part < count; part++) {
        Term here = sp_term_and(machine->terms, when, conditions[part]);
        if (here != NEVER)
            transfer_from(transfer, level + 1, sp_type_of_part(type, part),
                          start + sp_offset_of_part(machine, type, part), here);
    }
    free(conditions);
}

static void transfer_lanes(Machine *machine, const Pointer *pointer, SpId type, Lane *loaded,
                           const Lane *stored)
{
    Transfer transfer = {
        machine, pointer, sp_lane_count(machine, type), sp_lane_scalars(machine, type),
        loaded,  stored};
    if (loaded)
        memset(loaded, 0, transfer.count * sizeof *loaded);
    transfer_from(&transfer, 0, sp_pointee(machine->module, pointer->variable)->result,
                  pointer->start, ALWAYS);
    for (uint32_t i = 0; loaded && i < transfer.count; i++)
        if (!loaded[i].term)
            loaded[i].term = sp_term_undefined(machine->terms, transfer.scalars[i]);
}

/* The way to a part of a variable that is not tracked. */
typedef struct {
    Machine *machine;
    const SpInst *variable;
    SpBuf *label;
    TermList *indices;
    uint64_t members; /* a hash of the places of members without a name */
    bool is_read_only;
} Path;

static SpId enter_part(Path *path, const SpInst *type, Term index)
{
    Machine *machine = path->machine;
    Terms *terms = machine->terms;
    uint32_t part = (uint32_t)sp_node(terms, index)->value.bits;
    if (type->op == SpvOpTypeStruct) {
        const char *name = sp_name_of(machine->module, type->result, part);
        /* glslang wraps a structured buffer's elements in a member "@data". */
        if (*name && *name != '@')
            sp_buf_printf(path->label, "%s%s", path->label->size ? "." : "", name);
        else
            path->members = path->members * 1000003 + part + 1;
        path->is_read_only |=
            sp_decoration(machine->module, type->result, part, SpvDecorationNonWritable) != NULL;
    } else if (type->op == SpvOpTypeVector) {
        sp_buf_printf(path->label, ".%c", "xyzw"[part % 4]);
    } else {
        Scalar scalar = sp_node(terms, index)->scalar;
        uint32_t count = sp_count_parts(machine, type);
        sp_buf_puts(path->label, "[]");
        SP_PUSH(*path->indices, count ? sp_term_binary(terms, OP_BOUNDED, scalar, index,
                                                       sp_term_number(terms, scalar, count))
                                      : index);
    }
    return sp_type_of_part(type, part);
}

static const SpInst *follow(Path *path, const Pointer *pointer, uint32_t index_count)
{
    const SpModule *module = path->machine->module;
    const SpInst *type = sp_pointee(module, path->variable);
    sp_buf_puts(path->label, sp_name_of(module, path->variable->result, SP_WHOLE));
    for (uint32_t i = 0; i < index_count; i++)
        type = sp_definition(module, enter_part(path, type, pointer->indices[i]));
    return type;
}

void sp_pointer_label(Machine *machine, const Pointer *pointer, SpBuf *label, TermList *indices)
{
    Path path = {machine, pointer->variable, label, indices, 0, false};
    follow(&path, pointer, pointer->index_count);
}

static bool is_writable(const Path *path)
{
    const SpModule *module = path->machine->module;
    SpvStorageClass storage = path->variable->words[3];
    uint32_t count;
    SpId block = sp_element_type(module, sp_pointee(module, path->variable), &count)->result;
    if (storage == SpvStorageClassStorageBuffer ||
        sp_decoration(module, block, SP_WHOLE, SpvDecorationBufferBlock))
        return !path->is_read_only &&
               !sp_decoration(module, path->variable->result, SP_WHOLE, SpvDecorationNonWritable);
    return storage != SpvStorageClassInput && storage != SpvStorageClassUniform &&
           storage != SpvStorageClassUniformConstant && storage != SpvStorageClassPushConstant;
}

static ReadKind find_read_kind(const Path *path, Scalar scalar)
{
    const SpModule *module = path->machine->module;
    SpId id = path->variable->result;
    if (path->variable->words[3] != SpvStorageClassInput || scalar.sort != SORT_FLOAT ||
        sp_decoration(module, id, SP_WHOLE, SpvDecorationFlat))
        return READ_UNIFORM;
    uint32_t built_in = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationBuiltIn, SpvBuiltInMax);
    if (built_in == SpvBuiltInFragCoord && path->label->size &&
        strchr("xy", path->label->data[path->label->size - 1]))
        return READ_PIXEL_CENTRE;
    return built_in == SpvBuiltInMax ? READ_INTERPOLATED : READ_FRACTION;
}

/* How many earlier variables have the same name, which only those without one should. */
static uint32_t count_namesakes(Machine *machine, const SpInst *variable)
{
    const SpModule *module = machine->module;
    Entity *entity = &machine->entities[variable->result];
    const char *name = sp_name_of(module, variable->result, SP_WHOLE);
    const char *block = sp_name_of(module, sp_pointee(module, variable)->result, SP_WHOLE);
    for (const SpInst *inst = module->first; !entity->is_seen && inst != variable;
         inst = inst->next)
        entity->namesakes +=
            inst->op == SpvOpVariable && inst->words[3] == variable->words[3] &&
            !strcmp(name, sp_name_of(module, inst->result, SP_WHOLE)) &&
            !strcmp(block, sp_name_of(module, sp_pointee(module, inst)->result, SP_WHOLE));
    entity->is_seen = true;
    return entity->namesakes;
}

static Term read_scalar(const Path *path, Scalar scalar)
{
    Machine *machine = path->machine;
    uint64_t identity[] = {sp_hash(sp_buf_text(path->label), path->label->size).low, path->members,
                           path->variable->words[3] == SpvStorageClassInput,
                           count_namesakes(machine, path->variable)};
    Node read = {TERM_READ,
                 scalar,
                 .op = find_read_kind(path, scalar),
                 .count = (uint32_t)path->indices->count,
                 .args = path->indices->items,
                 .value.bits = sp_hash(identity, sizeof identity).low,
                 .label = sp_buf_text(path->label)};
    Term term = sp_term_intern(machine->terms, read);
    if (path->variable->words[3] == SpvStorageClassWorkgroup)
        return sp_term_unique(machine->terms, (Node){TERM_OPAQUE, scalar, .count = 2,
                                                     .args = (Term[]){term, machine->memory},
                                                     .label = "groupshared memory"});
    return is_writable(path) ? sp_volatile(machine, term) : term;
}

/* Gives the end of what it filled. */
static Lane *read_parts(Path path, const SpInst *type, Lane *lanes)
{
    Machine *machine = path.machine;
    uint32_t count = sp_count_parts(machine, type);
    if (!count && type->op != SpvOpTypeStruct)
        *lanes++ = (Lane){.term = read_scalar(&path, *sp_lane_scalars(machine, type->result))};
    size_t label_size = path.label->size, index_count = path.indices->count;
    for (uint32_t part = 0; part < count; part++) {
        Path inner = path;
        SpId part_type = enter_part(&inner, type, sp_term_number(machine->terms, INT_SCALAR, part));
        lanes = read_parts(inner, sp_definition(machine->module, part_type), lanes);
        sp_buf_truncate(path.label, label_size);
        path.indices->count = index_count;
    }
    machine->steps++;
    return lanes;
}

static void read_untracked(Machine *machine, const Pointer *pointer, Lane *lanes)
{
    SpBuf label = {0};
    TermList indices = {0};
    Path path = {machine, pointer->variable, &label, &indices, 0, false};
    uint32_t count = pointer->index_count;
    const SpInst *type = follow(&path, pointer, count - (count > 0));
    Term last = count ? pointer->indices[count - 1] : NO_TERM;
    if (last && type->op == SpvOpTypeVector &&
        sp_node(machine->terms, last)->kind != TERM_CONSTANT) {
        Lane components[4];
        read_parts(path, type, components);
        *lanes = sp_pick_lane(machine, components, sp_count_parts(machine, type), last);
    } else {
        if (last)
            type = sp_definition(machine->module, enter_part(&path, type, last));
        read_parts(path, type, lanes);
    }
    sp_buf_free(&label);
    SP_VEC_FREE(indices);
}

static bool is_usable(Machine *machine, const Pointer *pointer, SpId type)
{
    sp_lane_count(machine, type);
    if (pointer->variable->op != SpvOpVariable)
        sp_machine_give_up(machine, "it uses a pointer that is chosen at run time");
    return !machine->obstacle;
}

void sp_load(Machine *machine, const Pointer *pointer, SpId type, Lane *lanes)
{
    if (!is_usable(machine, pointer, type))
        return;
    if (pointer->is_tracked)
        transfer_lanes(machine, pointer, type, lanes, NULL);
    else
        read_untracked(machine, pointer, lanes);
}

void sp_mark_lanes(Machine *machine, Lane *lanes, uint32_t count)
{
    for (Lane *lane = lanes; lane < lanes + count; lane++)
        lane->term = sp_term_unique(machine->terms,
                                    (Node){TERM_MARK, sp_node(machine->terms, lane->term)->scalar,
                                           .count = 1, .args = &lane->term});
}

void sp_add_effect(Machine *machine, TermList *effects, Term term)
{
    Terms *terms = machine->terms;
    Term nothing = sp_term_number(terms, sp_node(terms, term)->scalar, 0);
    SP_PUSH(*effects, sp_term_choose(terms, machine->state.when, term, nothing));
}

void sp_add_write(Machine *machine, Term term, bool leaves_shader)
{
    sp_add_effect(machine, &machine->writes, term);
    if (leaves_shader)
        sp_add_effect(machine, &machine->effects, term);
}

void sp_store(Machine *machine, const Pointer *pointer, SpId type, const Lane *lanes)
{
    if (!is_usable(machine, pointer, type))
        return;
    uint32_t count = sp_lane_count(machine, type);
    if (!pointer->is_tracked) {
        bool leaves_shader = pointer->variable->words[3] != SpvStorageClassWorkgroup;
        sp_add_write(machine, ALWAYS, leaves_shader);
        for (uint32_t i = 0; i < pointer->index_count; i++)
            sp_add_write(machine, pointer->indices[i], leaves_shader);
        for (uint32_t i = 0; i < count; i++)
            sp_add_write(machine, lanes[i].term, leaves_shader);
        return;
    }
    Lane *stored = sp_calloc(count + 1, sizeof *stored);
    memcpy(stored, lanes, count * sizeof *stored);
    SpvOp form = sp_definition(machine->module, type)->op;
    sp_note_assignment(machine, stored, count,
                       pointer->is_temporary || form == SpvOpTypeStruct || form == SpvOpTypeArray);
    if (pointer->is_marked)
        sp_mark_lanes(machine, stored, count);
    Lane **first = &machine->entities[pointer->variable->result].first;
    /* The native front end passes parameters by stores that have no position. */
    if (!*first && !machine->position && !pointer->index_count && !pointer->is_temporary)
        *first = sp_arena_copy(machine->arena, stored, (count + 1) * sizeof *stored);
    transfer_lanes(machine, pointer, type, NULL, stored);
    free(stored);
}

Term sp_volatile(Machine *machine, Term read)
{
    return sp_term_unique(machine->terms,
                          (Node){TERM_VOLATILE, sp_node(machine->terms, read)->scalar, .count = 2,
                                 .args = (Term[]){read, machine->memory}});
}
