/* glslang takes any word for a semantic, and gives what it does not know the next location. */
#include "spirv/interface.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    bool is_passed;       /* it may travel between stages as an ordinary value */
    bool is_pixel_output; /* a pixel shader may write it */
} SystemValue;

static const SystemValue system_values[] = {
    {"SV_Target", false, true},
    {"SV_Depth", false, true},
    {"SV_DepthGreaterEqual", false, true},
    {"SV_DepthLessEqual", false, true},
    {"SV_Coverage", false, true},
    {"SV_StencilRef", false, true},
    {"SV_Position", true, false},
    {"SV_ClipDistance", true, false},
    {"SV_CullDistance", true, false},
    {"SV_InstanceID", true, false},
    {"SV_VertexID", true, false},
    {"SV_PrimitiveID", true, false},
    {"SV_IsFrontFace", true, false},
    {"SV_RenderTargetArrayIndex", true, false},
    {"SV_ViewportArrayIndex", true, false},
    {"SV_Barycentrics", false, false},
    {"SV_DispatchThreadID", false, false},
    {"SV_DomainLocation", false, false},
    {"SV_GroupID", false, false},
    {"SV_GroupIndex", false, false},
    {"SV_GroupThreadID", false, false},
    {"SV_GSInstanceID", false, false},
    {"SV_InnerCoverage", false, false},
    {"SV_InsideTessFactor", false, false},
    {"SV_OutputControlPointID", false, false},
    {"SV_SampleIndex", false, false},
    {"SV_ShadingRate", false, false},
    {"SV_TessFactor", false, false},
    {"SV_ViewID", false, false},
};

enum { MAX_SEMANTIC_INDEX = 1 << 20 };

static SpSemantic parse_semantic(SpArena *arena, const char *written)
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

/* "@entryPointOutput.lights[1].color" is the user's "lights.color". */
static char *user_name(SpArena *arena, const char *name)
{
    if (*name == '@')
        name = strchr(name, '.') ? strchr(name, '.') + 1 : "";
    char *plain = sp_arena_strdup(arena, name), *end = plain;
    for (bool subscript = false; *name; name++) {
        if (*name == '[' || *name == ']')
            subscript = *name == '[';
        else if (!subscript)
            *end++ = *name;
    }
    *end = '\0';
    return plain;
}

/* Prefers the field that has this semantic, among those of the path's last name. */
static const SpEntryField *find_field(const SpInterface *interface, const SpEntryFields *fields,
                                      const char *path, const char *semantic)
{
    const char *name = strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
    const SpEntryField *found = NULL;
    SP_EACH (field, *fields) {
        if (field->is_output != interface->is_output || strcmp(field->name, name) != 0)
            continue;
        if (!strcasecmp(field->semantic, semantic))
            return field;
        found = found ? found : field;
    }
    return found;
}

/* Members without semantics count up from that of the struct which holds them. */
static void inherit_semantic(const SpInterface *interface, const SpEntryFields *fields,
                             SpVarying *varying)
{
    char *path = sp_arena_strdup(interface->module->arena, varying->name);
    while (*path) {
        *(strrchr(path, '.') ? strrchr(path, '.') : path) = '\0';
        const SpEntryField *outer = find_field(interface, fields, path, "");
        if (outer && *outer->semantic) {
            varying->name = path;
            varying->written = outer->semantic;
            varying->position = outer->position;
            return;
        }
    }
}

static uint32_t count_locations(const SpModule *module, SpInst *type)
{
    uint32_t count, size = 1;
    type = sp_element_type(module, type, &count);
    if (type->op == SpvOpTypeMatrix) {
        size = type->words[3] * count_locations(module, sp_definition(module, type->words[2]));
    } else if (type->op == SpvOpTypeVector) {
        size = type->words[3] > 2 && sp_definition(module, type->words[2])->words[2] == 64 ? 2 : 1;
    } else if (type->op == SpvOpTypeStruct) {
        size = 0;
        for (uint32_t i = 2; i < type->count; i++)
            size += count_locations(module, sp_definition(module, type->words[i]));
    }
    return count * size;
}

static void measure(const SpInterface *interface, const SpInst *variable, SpVarying *varying)
{
    const SpModule *module = interface->module;
    SpvExecutionModel model = interface->model;
    bool per_vertex = model == SpvExecutionModelTessellationControl ||
                      (!interface->is_output && (model == SpvExecutionModelGeometry ||
                                                 model == SpvExecutionModelTessellationEvaluation));
    SpInst *type = sp_pointee(module, variable);
    if (per_vertex && !varying->is_patch_constant && type->op == SpvOpTypeArray) {
        type = sp_definition(module, type->words[2]);
        varying->is_per_vertex_element =
            strchr(sp_name_of(module, varying->id, SP_WHOLE), '[') != NULL;
    }
    varying->size = varying->semantic_size = count_locations(module, type);
    /* Direct3D gives a matrix an index for each row or for each column, as it is packed. */
    uint32_t across = type->op == SpvOpTypeMatrix ? sp_definition(module, type->words[2])->words[3]
                                                  : varying->size;
    if (across < varying->size)
        varying->semantic_size = across;
}

static SpVarying describe(const SpInterface *interface, const SpEntryFields *fields,
                          const SpInst *variable)
{
    const SpModule *module = interface->module;
    SpId id = variable->result;
    const char *semantic =
        (const char *)sp_decoration(module, id, SP_WHOLE, SpvDecorationUserSemantic);
    uint32_t location = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationLocation, 0);
    SpVarying varying = {
        .id = id,
        .name = user_name(module->arena, sp_name_of(module, id, SP_WHOLE)),
        .written = semantic ? semantic : "",
        .is_patch_constant = sp_decoration(module, id, SP_WHOLE, SpvDecorationPatch) != NULL,
        .is_pinned = location >= SP_LOCATION_MARK,
        .location = location,
    };
    const SpEntryField *field = find_field(interface, fields, varying.name, varying.written);
    varying.position = field ? field->position : 0;
    if (field && semantic && *field->semantic)
        varying.written = field->semantic;
    if (!semantic)
        inherit_semantic(interface, fields, &varying);
    varying.semantic = parse_semantic(module->arena, semantic ? semantic : varying.written);
    measure(interface, variable, &varying);
    return varying;
}

static int compare_declared(const void *left, const void *right)
{
    const SpVarying *a = left, *b = right;
    if (a->location != b->location)
        return a->location < b->location ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* The elements of an array all come with the array's own semantic and pinned location. */
static void number_elements(SpInterface *interface)
{
    SpMap taken = {0};
    SP_EACH (varying, interface->varyings) {
        SpHash key = sp_hash_field(sp_key(varying->is_patch_constant, 0), varying->written,
                                   varying->name, strlen(varying->name));
        uint32_t before = (uint32_t)sp_map_get(&taken, key);
        varying->semantic.index += before;
        if (varying->is_pinned)
            varying->location += before - SP_LOCATION_MARK;
        sp_map_put(&taken, key, before + (varying->size ? varying->size : 1));
    }
    sp_map_free(&taken);
}

static bool is_built_in(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
    return sp_decoration(module, variable->result, SP_WHOLE, SpvDecorationBuiltIn) ||
           sp_decoration(module, type->result, 0, SpvDecorationBuiltIn);
}

static void list_varyings(SpInterface *interface, const SpEntryFields *fields)
{
    SpvStorageClass storage = interface->is_output ? SpvStorageClassOutput : SpvStorageClassInput;
    SP_EACH_GLOBAL(inst, interface->module)
    {
        if (inst->op == SpvOpVariable && inst->words[3] == storage &&
            !is_built_in(interface->module, inst))
            SP_PUSH(interface->varyings, describe(interface, fields, inst));
    }
    SP_SORT(interface->varyings, compare_declared);
    number_elements(interface);
}

static bool is_render_target(const SpInterface *interface)
{
    return interface->is_output && interface->model == SpvExecutionModelFragment;
}

static const char *label_of(const SpInterface *interface, const char *name)
{
    if (!*name)
        return "the return value";
    return sp_arena_printf(interface->module->arena, "%s '%s'",
                           interface->is_output ? "output" : "input", name);
}

static const char *suggest_system_value(const SpInterface *interface, const SpVarying *varying)
{
    SpArena *arena = interface->module->arena;
    const char *name = varying->semantic.name, *index = varying->written + strlen(name);
    SpSuggestion suggestion = {.wanted = name};
    if (!sp_starts_with(name, "SV"))
        suggestion.wanted = sp_arena_printf(arena, "SV_%s", name);
    for (size_t i = 0; i < SP_COUNT_OF(system_values); i++)
        if (!interface->is_output ||
            system_values[i].is_pixel_output == is_render_target(interface))
            sp_suggest(&suggestion, system_values[i].name);
    if (suggestion.best)
        suggestion.best = sp_arena_printf(arena, "%s%s", suggestion.best, index);
    else if (is_render_target(interface))
        return "; a pixel shader writes SV_Target0 to SV_Target7, SV_Depth or SV_Coverage";
    return sp_suggestion_text(arena, &suggestion);
}

static const SystemValue *find_system_value(const char *name)
{
    for (size_t i = 0; i < SP_COUNT_OF(system_values); i++)
        if (!strcasecmp(system_values[i].name, name))
            return &system_values[i];
    return NULL;
}

/* What is wrong with the semantic, or NULL. */
static const char *find_fault(const SpInterface *interface, SpVarying *varying)
{
    SpArena *arena = interface->module->arena;
    const char *name = varying->semantic.name;
    bool is_target = is_render_target(interface);
    /* glslang mixes up the two dimensions, and the module still validates. */
    if (varying->is_per_vertex_element)
        return sp_arena_printf(arena,
                               "%s is an array in each vertex, which this stage cannot pass; "
                               "declare its elements one by one",
                               label_of(interface, varying->name));
    if (!*name) {
        bool is_attribute = !interface->is_output && interface->model == SpvExecutionModelVertex;
        if (varying->is_pinned || is_attribute)
            return NULL;
        return sp_arena_printf(arena, "%s has no semantic; give it one, such as ': %s'",
                               label_of(interface, varying->name),
                               is_target ? "SV_Target0" : "TEXCOORD0");
    }
    if (is_target && (!strcmp(name, "SV_TARGET") || !strcmp(name, "COLOR"))) {
        varying->semantic.name = "SV_TARGET";
        if (varying->semantic.index + varying->size <= SP_MAX_RENDER_TARGETS)
            return NULL;
        return sp_arena_printf(arena,
                               "%s at '%s' goes past SV_Target7, the last of 8 render targets",
                               label_of(interface, varying->name), varying->written);
    }
    const SystemValue *known = find_system_value(name);
    bool is_compute = interface->model == SpvExecutionModelGLCompute;
    if (!is_target && !is_compute && (known ? known->is_passed : !sp_starts_with(name, "SV_")))
        return NULL;
    if (known)
        return sp_arena_printf(arena, "'%s' is not supported as an %s of this stage",
                               varying->written, interface->is_output ? "output" : "input");
    return sp_arena_printf(arena, "unknown semantic '%s' on %s%s", varying->written,
                           label_of(interface, varying->name),
                           suggest_system_value(interface, varying));
}

/* The elements of an array share one fault. */
static bool is_reported(const SpInterface *interface, uint32_t position)
{
    SP_EACH (message, *interface->messages) {
        if (message->severity != SP_WARNING && message->place.line == position)
            return true;
    }
    return false;
}

static void report_repeat(const SpInterface *interface, const SpVarying *a, const SpVarying *b)
{
    const SpVarying *first = a->position <= b->position ? a : b, *second = first == a ? b : a;
    if (is_reported(interface, second->position))
        return;
    SpDiag *diag =
        sp_diag(interface->messages, SP_SHADER_ERROR, sp_position_place(second->position),
                "semantic '%s' of %s is already used by %s; give each its own", second->written,
                label_of(interface, second->name), label_of(interface, first->name));
    sp_diag_note(interface->messages, diag, sp_position_place(first->position), "%s has '%s' here",
                 label_of(interface, first->name), first->written);
}

static bool share_semantic(const SpVarying *a, const SpVarying *b)
{
    return a->is_patch_constant == b->is_patch_constant && *a->semantic.name &&
           a->semantic.index < b->semantic.index + b->semantic_size &&
           b->semantic.index < a->semantic.index + a->semantic_size &&
           !strcmp(a->semantic.name, b->semantic.name);
}

static void check_varyings(SpInterface *interface)
{
    bool are_attributes = !interface->is_output && interface->model == SpvExecutionModelVertex;
    SP_EACH (varying, interface->varyings) {
        const char *fault = find_fault(interface, varying);
        if (fault && !is_reported(interface, varying->position))
            sp_diag(interface->messages, SP_SHADER_ERROR, sp_position_place(varying->position),
                    "%s", fault);
        for (const SpVarying *earlier = interface->varyings.items;
             !fault && !are_attributes && earlier < varying; earlier++)
            if (share_semantic(earlier, varying) && !(earlier->is_pinned && varying->is_pinned))
                report_repeat(interface, earlier, varying);
    }
}

/* Two outputs of one built-in become a single variable, so only the text shows them. */
static void check_built_in_outputs(const SpInterface *interface, const SpEntryFields *fields)
{
    SP_VEC(SpVarying) seen = {0};
    SP_EACH (field, *fields) {
        if (!field->is_output || strncasecmp(field->semantic, "SV_", 3) != 0 ||
            !strncasecmp(field->semantic, "SV_Target", strlen("SV_Target")))
            continue;
        SpVarying output = {.name = field->name,
                            .written = field->semantic,
                            .semantic = parse_semantic(interface->module->arena, field->semantic),
                            .position = field->position,
                            .semantic_size = 1,
                            .is_patch_constant = field->is_patch_constant};
        SP_EACH (earlier, seen) {
            if (share_semantic(earlier, &output))
                report_repeat(interface, earlier, &output);
        }
        SP_PUSH(seen, output);
    }
    SP_VEC_FREE(seen);
}

bool sp_assign_locations(SpModule *module, const SpSource *source, SpDiags *messages)
{
    SpEntryFields fields = {0};
    sp_source_list_fields(source, sp_inst_string(module->entry_point, 3), &fields);
    for (int is_output = 0; is_output <= 1; is_output++) {
        SpInterface interface = {
            module, sp_execution_model(module), is_output, {0}, messages, source->options};
        list_varyings(&interface, &fields);
        check_varyings(&interface);
        if (is_output)
            check_built_in_outputs(&interface, &fields);
        if (!sp_diags_status(messages))
            sp_place_varyings(&interface);
        SP_VEC_FREE(interface.varyings);
    }
    SP_VEC_FREE(fields);
    return !sp_diags_status(messages);
}
