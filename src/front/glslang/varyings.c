/* Lists a stage's inputs and outputs, from the module's variables and the entry point's text.
 * glslang takes any word for a semantic, and gives what it does not know the next location. */
#include "front/glslang/source.h"
#include "spirv/interface.h"

#include <string.h>
#include <strings.h>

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

/* glslang mixes up the two dimensions, and the module still validates. */
static void refuse_array_in_vertex(const SpInterface *interface, const SpVarying *varying)
{
    SP_EACH (message, *interface->messages) {
        if (message->severity != SP_WARNING && message->place.line == varying->position)
            return;
    }
    sp_diag(interface->messages, SP_SHADER_ERROR, sp_position_place(varying->position),
            "%s is an array in each vertex, which this stage cannot pass; declare its elements one "
            "by one",
            sp_varying_label(interface, varying->name));
}

static void measure(const SpInterface *interface, const SpInst *variable, SpVarying *varying)
{
    const SpModule *module = interface->module;
    SpInst *type = sp_type_of_one_vertex(module, variable);
    if (type != sp_pointee(module, variable) &&
        strchr(sp_name_of(module, varying->id, SP_WHOLE), '['))
        refuse_array_in_vertex(interface, varying);
    varying->size = varying->semantic_size = sp_count_locations(module, type);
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
    varying.semantic = sp_parse_semantic(module->arena, semantic ? semantic : varying.written);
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

/* Two outputs of one built-in become a single variable, so only the text shows them. */
static void list_built_in_outputs(SpInterface *interface, const SpEntryFields *fields)
{
    SP_EACH (field, *fields) {
        if (!field->is_output || strncasecmp(field->semantic, "SV_", 3) != 0 ||
            !strncasecmp(field->semantic, "SV_Target", strlen("SV_Target")))
            continue;
        SpVarying output = {.name = field->name,
                            .written = field->semantic,
                            .semantic =
                                sp_parse_semantic(interface->module->arena, field->semantic),
                            .position = field->position,
                            .semantic_size = 1,
                            .is_built_in = true,
                            .is_patch_constant = field->is_patch_constant};
        SP_PUSH(interface->varyings, output);
    }
}

bool sp_assign_marked_locations(SpModule *module, const SpSource *source, const SpHlsl *hlsl,
                                SpDiags *messages)
{
    SpEntryFields fields = {0};
    sp_source_list_fields(source, sp_inst_string(module->entry_point, 3), &fields);
    for (int is_output = 0; is_output <= 1; is_output++) {
        SpInterface interface = {
            module,    sp_execution_model(module), is_output, {0}, messages, hlsl->options,
            hlsl->plan};
        list_varyings(&interface, &fields);
        if (is_output)
            list_built_in_outputs(&interface, &fields);
        sp_settle_varyings(&interface);
        SP_VEC_FREE(interface.varyings);
    }
    SP_VEC_FREE(fields);
    return !sp_diags_status(messages);
}
