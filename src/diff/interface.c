#include "diff/interface.h"

#include "base/map.h"
#include "spirv/assembly.h"
#include "spirv/module.h"

#include <string.h>

/* A golden file may have been edited into anything that assembles, such as a type that holds
 * itself. */
enum { MAX_DEPTH = 12, MAX_FACTS = 1 << 16 };

typedef struct {
    const char *subject; /* "output Color" */
    const char *state;   /* "float4, location 0" */
} Fact;

typedef struct {
    SpModule *module;
    SpArena *arena;
    SP_VEC(Fact) facts;
    SpMap by_subject;
    int64_t instructions;
} Interface;

static uint32_t word(const SpInst *inst, uint32_t index)
{
    return index < inst->count ? inst->words[index] : 0;
}

static SpInst *operand(const Interface *interface, const SpInst *inst, uint32_t index)
{
    return sp_definition(interface->module, word(inst, index));
}

static bool is_array(const SpInst *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

static const char *name_image(const Interface *interface, const SpInst *type)
{
    static const char *const shapes[] = {"1D", "2D", "3D", "Cube", "Rect", "Buffer", "Subpass"};
    uint32_t shape = word(type, 3);
    return sp_arena_printf(interface->arena, "%sTexture%s%s%s", word(type, 7) == 2 ? "RW" : "",
                           shape < SP_COUNT_OF(shapes) ? shapes[shape] : "",
                           word(type, 6) ? "MS" : "", word(type, 5) ? "Array" : "");
}

static const char *name_type(const Interface *interface, const SpInst *type, int depth)
{
    bool has_element = is_array(type) || type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix;
    const char *element = has_element && depth < MAX_DEPTH
                              ? name_type(interface, operand(interface, type, 2), depth + 1)
                              : "";
    const char *scalar = type->op == SpvOpTypeFloat ? "float" : word(type, 3) ? "int" : "uint";
    switch (type->op) {
    case SpvOpTypeBool:
        return "bool";
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return word(type, 2) == 32
                   ? scalar
                   : sp_arena_printf(interface->arena, "%s%u_t", scalar, word(type, 2));
    case SpvOpTypeVector:
        return sp_arena_printf(interface->arena, "%s%u", element, word(type, 3));
    case SpvOpTypeMatrix:
        return sp_arena_printf(interface->arena, "matrix of %u %s", word(type, 3), element);
    case SpvOpTypeArray:
        return sp_arena_printf(interface->arena, "%s[%u]", element,
                               word(operand(interface, type, 3), 3));
    case SpvOpTypeRuntimeArray:
        return sp_arena_printf(interface->arena, "%s[]", element);
    case SpvOpTypeImage:
        return name_image(interface, type);
    case SpvOpTypeSampler:
        return "sampler";
    default:
        return type->op == SpvOpTypeStruct ? "struct" : "opaque";
    }
}

static const SpInst *strip_arrays(const Interface *interface, const SpInst *type)
{
    for (int depth = 0; is_array(type) && depth < MAX_DEPTH; depth++)
        type = operand(interface, type, 2);
    return type;
}

static void add_fact(Interface *interface, const char *subject, const char *state)
{
    SP_PUSH(interface->facts, (Fact){subject, state});
    sp_map_put(&interface->by_subject, sp_hash_text(subject), interface->facts.count);
}

static const char *describe(const Interface *interface, const SpInst *type, SpId id,
                            uint32_t member)
{
    static const struct {
        const char *name;
        SpvDecoration decoration;
        bool has_number;
    } shown[] = {
        {"location", SpvDecorationLocation, true},
        {"index", SpvDecorationIndex, true},
        {"set", SpvDecorationDescriptorSet, true},
        {"binding", SpvDecorationBinding, true},
        {"offset", SpvDecorationOffset, true},
        {"built-in", SpvDecorationBuiltIn, true},
        {"RowMajor", SpvDecorationRowMajor, false},
        {"flat", SpvDecorationFlat, false},
        {"centroid", SpvDecorationCentroid, false},
        {"per sample", SpvDecorationSample, false},
        {"noperspective", SpvDecorationNoPerspective, false},
    };
    SpBuf state = {0};
    sp_buf_puts(&state, name_type(interface, type, 0));
    for (size_t i = 0; i < SP_COUNT_OF(shown); i++) {
        const uint32_t *number = sp_decoration(interface->module, id, member, shown[i].decoration);
        if (number)
            sp_buf_printf(&state, ", %s", shown[i].name);
        if (number && shown[i].has_number)
            sp_buf_printf(&state, " %u", *number);
    }
    uint32_t stride =
        sp_decoration_or(interface->module, type->result, SP_WHOLE, SpvDecorationArrayStride, 0);
    if (stride)
        sp_buf_printf(&state, ", stride %u", stride);
    return sp_buf_finish(&state, interface->arena);
}

static void add_members(Interface *interface, const char *path, const SpInst *type, int depth)
{
    if (type->op != SpvOpTypeStruct || depth == MAX_DEPTH)
        return;
    for (uint32_t i = 0; i + 2 < type->count && interface->facts.count < MAX_FACTS; i++) {
        const char *name = sp_name_of(interface->module, type->result, i);
        const char *subject = sp_arena_printf(interface->arena, "%s.%s", path, name);
        const SpInst *member = operand(interface, type, i + 2);
        add_fact(interface, subject, describe(interface, member, type->result, i));
        add_members(interface, subject, strip_arrays(interface, member), depth + 1);
    }
}

static void add_variable(Interface *interface, const SpInst *variable)
{
    uint32_t storage = word(variable, 3);
    if (storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup)
        return;
    const SpInst *type = operand(interface, operand(interface, variable, 1), 3);
    const SpInst *element = strip_arrays(interface, type);
    const char *name = sp_name_of(interface->module, variable->result, SP_WHOLE);
    if (!*name)
        name = sp_name_of(interface->module, element->result, SP_WHOLE);
    const char *kind = storage == SpvStorageClassInput    ? "input"
                       : storage == SpvStorageClassOutput ? "output"
                                                          : "resource";
    add_fact(interface, sp_arena_printf(interface->arena, "%s %s", kind, name),
             describe(interface, type, variable->result, SP_WHOLE));
    add_members(interface, sp_arena_printf(interface->arena, "member %s", name), element, 0);
}

static bool read_interface(Interface *interface, const char *text)
{
    SpBuf binary = {0};
    interface->module = sp_assemble(text, &binary) ? sp_module_read(&binary) : NULL;
    sp_buf_free(&binary);
    if (!interface->module)
        return false;
    SP_EACH_GLOBAL(inst, interface->module)
    {
        if (inst->op == SpvOpVariable)
            add_variable(interface, inst);
        if (inst->op == SpvOpExecutionMode && word(inst, 2) == SpvExecutionModeLocalSize)
            add_fact(interface, "numthreads",
                     sp_arena_printf(interface->arena, "%u, %u, %u", word(inst, 3), word(inst, 4),
                                     word(inst, 5)));
    }
    for (const SpInst *inst = interface->module->functions; inst; inst = inst->next)
        interface->instructions +=
            inst->op != SpvOpFunction && inst->op != SpvOpFunctionEnd && inst->op != SpvOpLabel;
    return true;
}

static const Fact *find_fact(const Interface *interface, const char *subject)
{
    size_t found = sp_map_get(&interface->by_subject, sp_hash_text(subject));
    return found ? &interface->facts.items[found - 1] : NULL;
}

static void list_changes(const Interface *before, const Interface *after, SpStrings *changes)
{
    SpArena *arena = after->arena;
    SP_EACH (fact, before->facts)
        if (!find_fact(after, fact->subject))
            SP_PUSH(*changes, sp_arena_printf(arena, "- %s: %s\n", fact->subject, fact->state));
    SP_EACH (fact, after->facts) {
        const Fact *earlier = find_fact(before, fact->subject);
        if (!earlier)
            SP_PUSH(*changes, sp_arena_printf(arena, "+ %s: %s\n", fact->subject, fact->state));
        else if (find_fact(after, fact->subject) == fact &&
                 strcmp(earlier->state, fact->state) != 0)
            SP_PUSH(*changes, sp_arena_printf(arena, "~ %s: %s -> %s\n", fact->subject,
                                              earlier->state, fact->state));
    }
}

bool sp_interface_diff(const char *before, const char *after, SpArena *arena, SpInterfaceDiff *diff)
{
    Interface sides[] = {{.arena = arena}, {.arena = arena}};
    bool is_read = read_interface(&sides[0], before) && read_interface(&sides[1], after);
    if (is_read)
        list_changes(&sides[0], &sides[1], &diff->changes);
    diff->old_instructions = sides[0].instructions;
    diff->new_instructions = sides[1].instructions;
    for (size_t i = 0; i < SP_COUNT_OF(sides); i++) {
        sp_module_free(sides[i].module);
        SP_VEC_FREE(sides[i].facts);
        sp_map_free(&sides[i].by_subject);
    }
    return is_read;
}
