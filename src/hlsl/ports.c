#include "hlsl/ports.h"

#include "base/text.h"

#include <ctype.h>

enum { MAX_SEMANTIC_INDEX = 1 << 20, MAX_PORTS = 4096, MAX_STEPS = 1 << 16 };
enum {
    PER_VERTEX = QUALIFIER_POINT | QUALIFIER_LINE | QUALIFIER_TRIANGLE | QUALIFIER_LINEADJ |
                 QUALIFIER_TRIANGLEADJ | QUALIFIER_VERTICES | QUALIFIER_PRIMITIVES
};

typedef struct {
    SpArena *arena;
    SpSpace *space;
    SpStage stage;
    HlslPorts ports;
    size_t steps;
} Lister;

/* These count up through the members of a declaration that has them. */
typedef struct {
    SpSemantic *semantic;
    uint32_t *location;
} Counters;

SpSemantic sp_parse_semantic(SpArena *arena, const char *written)
{
    char *name = sp_arena_strdup(arena, written);
    size_t length = 0;
    for (; name[length]; length++)
        name[length] = (char)toupper((unsigned char)name[length]);
    if (sp_ends_with(name, "_CENTROID"))
        name[length -= strlen("_CENTROID")] = '\0';
    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    unsigned long index = strtoul(name + length, NULL, 10);
    name[length] = '\0';
    return (SpSemantic){name, index < MAX_SEMANTIC_INDEX ? (uint32_t)index : MAX_SEMANTIC_INDEX};
}

static uint32_t count_locations(const HlslType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * count_locations(type->element);
    return type->rows > 1 && type->columns > 1 ? type->rows : 1;
}

static void add_declaration(Lister *lister, const HlslVariable *declaration, const HlslType *type,
                            HlslPort port, Counters counters);

static void add_type(Lister *lister, const HlslType *type, HlslPort port, Counters counters)
{
    const char *path = port.path;
    if (!port.when || lister->ports.count == MAX_PORTS || ++lister->steps > MAX_STEPS)
        return;
    if (hlsl_is_numeric(hlsl_innermost(type))) {
        port.type = type;
        port.size = count_locations(type);
        if (counters.semantic) {
            port.semantic = *counters.semantic;
            counters.semantic->index += port.size;
        }
        if ((port.is_pinned = counters.location)) {
            port.location = *counters.location;
            *counters.location += port.size;
        }
        SP_ARENA_PUSH(lister->arena, lister->ports, port);
    } else if (type->kind == TYPE_STRUCT) {
        SP_EACH (field, type->record->fields) {
            port.path = *(*field)->name
                            ? sp_arena_printf(lister->arena, "%s.%s", path, (*field)->name)
                            : path;
            add_declaration(lister, *field, (*field)->type, port, counters);
        }
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->length && i < MAX_PORTS; i++) {
            port.path = sp_arena_printf(lister->arena, "%s[%u]", path, i);
            add_type(lister, type->element, port, counters);
        }
    }
}

static void add_declaration(Lister *lister, const HlslVariable *declaration, const HlslType *type,
                            HlslPort port, Counters counters)
{
    const HlslAttribute *pin = hlsl_attribute(declaration->attributes, "vk::location");
    SpSemantic semantic;
    uint32_t location = pin ? (uint32_t)pin->numbers[0] : 0;
    if (lister->space && declaration->when)
        port.when = sp_and(lister->space, port.when, declaration->when);
    port.qualifiers |= declaration->qualifiers;
    port.is_built_in |= hlsl_attribute(declaration->attributes, "vk::builtin") != NULL;
    if (!counters.semantic)
        port.position =
            declaration->semantic ? declaration->semantic_position : declaration->position;
    if (!counters.semantic && declaration->semantic) {
        port.written = declaration->semantic;
        semantic = sp_parse_semantic(lister->arena, port.written);
        counters.semantic = &semantic;
    }
    counters.location = pin ? &location : counters.location;
    add_type(lister, type, port, counters);
}

static void add_parameter(Lister *lister, const HlslVariable *parameter, HlslPort port)
{
    const HlslType *type = parameter->type;
    uint32_t qualifiers = parameter->qualifiers;
    bool is_stream = hlsl_is_object(type, OBJECT_STREAM), is_in_patch = port.is_patch_constant;
    bool is_per_vertex =
        hlsl_is_patch(type) || (type->kind == TYPE_ARRAY && qualifiers & PER_VERTEX);
    if (qualifiers & (QUALIFIER_UNIFORM | QUALIFIER_PAYLOAD | QUALIFIER_INDICES) ||
        (is_in_patch && hlsl_is_object(type, OBJECT_OUTPUT_PATCH)))
        return;
    port.path = parameter->name;
    type = is_per_vertex || is_stream ? type->element : type;
    if (!is_stream && (qualifiers & QUALIFIER_IN || !(qualifiers & QUALIFIER_OUT))) {
        port.is_patch_constant = lister->stage == SP_STAGE_DOMAIN && !is_per_vertex;
        add_declaration(lister, parameter, type, port, (Counters){0});
    }
    port.is_output = true;
    port.is_patch_constant = is_in_patch;
    if (is_stream || qualifiers & QUALIFIER_OUT)
        add_declaration(lister, parameter, type, port, (Counters){0});
}

static void add_function(Lister *lister, const HlslFunction *function, bool is_patch_function)
{
    HlslPort port = {.written = "",
                     .semantic = {"", 0},
                     .is_patch_constant = is_patch_function,
                     .when = function->when};
    HlslPort result = port;
    result.path = is_patch_function ? "@patchConstantOutput" : "@entryPointOutput";
    result.is_output = true;
    add_declaration(lister, &function->result, function->result.type, result, (Counters){0});
    SP_EACH (parameter, function->parameters)
        add_parameter(lister, *parameter, port);
}

HlslFunctions hlsl_entry_points(const HlslProgram *program, const char *name)
{
    HlslFunctions found = {0};
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    SP_EACH (item, program->functions) {
        HlslFunction *function = *item;
        if (!function->owner && !function->is_instance &&
            (*name ? !strcmp(function->name, name)
                   : hlsl_attribute(function->result.attributes, "shader") != NULL))
            SP_ARENA_PUSH(program->arena, found, function);
    }
    return found;
}

HlslFunctions hlsl_patch_functions(const HlslProgram *program, const HlslFunction *entry)
{
    const HlslAttribute *named = hlsl_attribute(entry->result.attributes, "patchconstantfunc");
    return named && named->text && *named->text ? hlsl_entry_points(program, named->text)
                                                : (HlslFunctions){0};
}

HlslPorts hlsl_list_ports(const HlslProgram *program, const char *entry, SpStage stage,
                          SpSpace *space)
{
    Lister lister = {program->arena, space, .stage = stage};
    HlslFunctions entries =
        sp_stage_has_varyings(stage) ? hlsl_entry_points(program, entry) : (HlslFunctions){0};
    SP_EACH (function, entries) {
        add_function(&lister, *function, false);
        HlslFunctions patch_functions = hlsl_patch_functions(program, *function);
        SP_EACH (other, patch_functions)
            if (stage == SP_STAGE_HULL)
                add_function(&lister, *other, true);
    }
    return lister.ports;
}
