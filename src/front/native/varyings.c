/* A stage's inputs and outputs. Each member of a struct and each element of an array is a variable
 * of its own, so that stages agree by semantic however they group their values. */
#include "front/native/generator.h"

#include "base/text.h"

enum { MAX_VARYINGS = 4096, PRIMITIVE_VERTICES = 3 };
enum {
    INTERPOLATED =
        QUALIFIER_LINEAR | QUALIFIER_NOPERSPECTIVE | QUALIFIER_CENTROID | QUALIFIER_SAMPLE
};

SpId gen_stage_variable(Gen *g, const HlslType *stored, const GenPort *port)
{
    SpId type = gen_type(g, stored);
    SpId variable =
        gen_variable(g, port->vertices ? gen_array_type(g, type, port->vertices, 0) : type,
                     port->is_output ? SpvStorageClassOutput : SpvStorageClassInput, port->path);
    GEN_PUSH(g, g->entry->interface, variable);
    if (port->is_patch_constant)
        gen_decorate(g, variable, SP_WHOLE, WORDS(SpvDecorationPatch));
    if (port->is_per_primitive)
        gen_decorate(g, variable, SP_WHOLE, WORDS(SpvDecorationPerPrimitiveEXT));
    if (port->is_output && g->entry->stream_count > 1)
        gen_decorate(g, variable, SP_WHOLE, WORDS(SpvDecorationStream, port->stream));
    return gen_need(g, variable, gen_has_16_bits(stored) ? SpvCapabilityStorageInputOutput16 : 0);
}

/* Also on the outputs that lead to the rasteriser, since OpenGL wants both sides to say the same.
 */
static void decorate_interpolation(Gen *g, GenVarying *leaf, const GenPort *port)
{
    SpvExecutionModel model = g->entry->model;
    bool is_rasterised = model == SpvExecutionModelFragment
                             ? !port->is_output
                             : port->is_output && model != SpvExecutionModelTessellationControl;
    HlslScalar scalar = leaf->stored->scalar;
    if (!is_rasterised)
        return;
    if (!hlsl_is_float(scalar) && !port->is_output && port->declaration->qualifiers & INTERPOLATED)
        gen_error(g, port->position, "an integer or a bool cannot be interpolated");
    if (leaf->is_per_vertex)
        gen_decorate(g, gen_need(g, leaf->variable, SpvCapabilityFragmentBarycentricKHR), SP_WHOLE,
                     WORDS(SpvDecorationPerVertexKHR));
    if (!hlsl_is_float(scalar) || scalar == HLSL_DOUBLE ||
        (leaf->is_flat && !leaf->is_per_vertex)) {
        gen_decorate(g, leaf->variable, SP_WHOLE, WORDS(SpvDecorationFlat));
        return;
    }
    if (port->qualifiers & QUALIFIER_NOPERSPECTIVE)
        gen_decorate(g, leaf->variable, SP_WHOLE, WORDS(SpvDecorationNoPerspective));
    if (port->qualifiers & QUALIFIER_SAMPLE)
        gen_decorate(g, gen_need(g, leaf->variable, SpvCapabilitySampleRateShading), SP_WHOLE,
                     WORDS(SpvDecorationSample));
    else if (port->qualifiers & QUALIFIER_CENTROID ||
             (port->written && strcasestr(port->written, "_centroid")))
        gen_decorate(g, leaf->variable, SP_WHOLE, WORDS(SpvDecorationCentroid));
}

/* "@entryPointOutput.lights[1].color" is the user's "lights.color". */
static const char *user_name(Gen *g, const char *path)
{
    if (*path == '@')
        path = strchr(path, '.') ? strchr(path, '.') + 1 : "";
    char *plain = sp_arena_strdup(g->arena, path), *end = plain;
    for (; *path; path++) {
        if (*path == '[')
            path = strchr(path, ']');
        else
            *end++ = *path;
    }
    *end = '\0';
    return plain;
}

static void declare_own_value(Gen *g, GenVarying *leaf, GenPort port, SpVarying *listed)
{
    const HlslType *type = leaf->type;
    leaf->stored = hlsl_with_scalar(type, type->scalar == HLSL_BOOL ? HLSL_UINT : type->scalar);
    leaf->is_flat = port.qualifiers & QUALIFIER_FLAT;
    leaf->is_per_vertex = !port.is_output && gen_is_planned(&g->plan->per_vertex, port.declaration);
    if (leaf->is_per_vertex)
        port.vertices = PRIMITIVE_VERTICES;
    listed->id = leaf->variable = gen_stage_variable(g, leaf->stored, &port);
    listed->size = sp_count_locations(g->module, &gen_inst(g, gen_type(g, leaf->stored))->inst);
    decorate_interpolation(g, leaf, &port);
    if (port.location) {
        listed->is_pinned = true;
        listed->location = *port.location;
        *port.location += listed->size;
    }
    const HlslAttribute *index = hlsl_attribute(port.attributes, "vk::index");
    if (!index || !index->numbers[0])
        return;
    if (!port.is_output || g->entry->model != SpvExecutionModelFragment || index->numbers[0] > 1)
        gen_error(g, index->position, "vk::index is 0 or 1, on an output of a pixel shader");
    /* The second source of a blend shares its target's location. */
    gen_decorate(g, leaf->variable, SP_WHOLE, WORDS(SpvDecorationLocation, listed->location));
    gen_decorate(g, leaf->variable, SP_WHOLE, WORDS(SpvDecorationIndex, 1));
    listed->is_built_in = true;
}

static void declare_leaf(Gen *g, GenVarying *leaf, const GenPort *port)
{
    const HlslType *type = leaf->type;
    SpVarying listed = {.name = user_name(g, port->path),
                        .written = port->written ?: "",
                        .semantic = port->semantic ? *port->semantic : (SpSemantic){"", 0},
                        .position = port->position,
                        .is_patch_constant = port->is_patch_constant,
                        .semantic_size = !gen_has_rows(type)          ? 1
                                         : type->rows < type->columns ? type->rows
                                                                      : type->columns};
    if (g->entry->leaves.count == MAX_VARYINGS)
        gen_pass_limit(g, "the number of inputs and outputs", MAX_VARYINGS);
    leaf->storage = port->is_output ? SpvStorageClassOutput : SpvStorageClassInput;
    leaf->is_precise = port->qualifiers & QUALIFIER_PRECISE;
    leaf->declaration = port->declaration;
    leaf->port = *port;
    leaf->semantic_index = listed.semantic.index;
    listed.is_built_in = leaf->is_built_in = gen_declare_system_value(g, leaf, port);
    if (leaf->is_built_in && leaf->is_precise && leaf->built_in == SpvBuiltInPosition &&
        port->is_output)
        gen_decorate(g, leaf->variable, SP_WHOLE, WORDS(SpvDecorationInvariant));
    if (!leaf->is_built_in)
        declare_own_value(g, leaf, *port, &listed);
    if (port->semantic)
        port->semantic->index += gen_has_rows(type) ? type->rows : 1;
    GEN_PUSH(g, g->entry->leaves, leaf);
    /* An input may be named twice, and each stream has a position of its own. */
    if (!leaf->is_built_in || (port->is_output && !port->stream))
        GEN_PUSH(g, g->entry->sides[port->is_output].varyings, listed);
}

/* A semantic on the whole replaces those of its members, which count up from it. */
static void take_declaration(Gen *g, GenPort *port, const HlslVariable *declaration)
{
    const HlslAttribute *location = hlsl_attribute(declaration->attributes, "vk::location");
    port->qualifiers |= declaration->qualifiers;
    port->attributes = declaration->attributes;
    port->declaration = declaration;
    port->declarations = sp_arena_copy(g->arena, &(SpDeclarations){declaration, port->declarations},
                                       sizeof(SpDeclarations));
    if (!port->semantic)
        port->position =
            declaration->semantic ? declaration->semantic_position : declaration->position;
    if (!port->semantic && declaration->semantic) {
        SpSemantic semantic = sp_parse_semantic(g->arena, declaration->semantic);
        port->semantic = sp_arena_copy(g->arena, &semantic, sizeof semantic);
        port->written = declaration->semantic;
    }
    if (location) {
        port->location = SP_NEW(g->arena, uint32_t, 1);
        *port->location = (uint32_t)location->numbers[0];
    }
}

GenVarying *gen_declare_varying(Gen *g, const HlslVariable *declaration, const HlslType *type,
                                GenPort port)
{
    GenVarying *varying = SP_NEW(g->arena, GenVarying, 1);
    varying->type = type;
    varying->storage = port.is_output ? SpvStorageClassOutput : SpvStorageClassInput;
    if (declaration)
        take_declaration(g, &port, declaration);
    if (hlsl_is_numeric(type)) {
        declare_leaf(g, varying, &port);
        return varying;
    }
    if (!hlsl_is_aggregate(type)) {
        gen_error(g, port.position, "a '%s' cannot pass between stages",
                  hlsl_type_name(g->arena, type));
        longjmp(g->give_up, 1);
    }
    const char *path = port.path;
    gen_spend(g, gen_part_count(type));
    varying->parts = SP_NEW(g->arena, GenVarying *, gen_part_count(type) + 1);
    for (uint32_t i = 0; i < gen_part_count(type); i++) {
        const HlslVariable *field = type->kind == TYPE_STRUCT ? type->record->slots.items[i] : NULL;
        port.path = !field         ? sp_arena_printf(g->arena, "%s[%u]", path, i)
                    : *field->name ? sp_arena_printf(g->arena, "%s.%s", path, field->name)
                                   : path;
        varying->parts[i] = gen_declare_varying(g, field, gen_part_type(type, i), port);
    }
    return varying;
}

static bool is_altered(const Gen *g, const GenVarying *leaf)
{
    bool feeds_rasteriser = leaf->storage == SpvStorageClassOutput &&
                            g->entry->model != SpvExecutionModelTessellationControl;
    return leaf->is_built_in &&
           ((leaf->built_in == SpvBuiltInPosition && feeds_rasteriser && g->options->invert_y) ||
            (leaf->built_in == SpvBuiltInFragCoord && g->options->dx_position_w));
}

/* The leaf's variable, for one vertex. */
static const GenPlace *variable_place(Gen *g, const GenVarying *leaf, SpId vertex)
{
    GenPlace *place =
        gen_new_place(g, *gen_pointer_to(g, leaf->variable, leaf->stored, leaf->storage));
    place->is_read_only = leaf->storage == SpvStorageClassInput;
    vertex = leaf->is_per_vertex ? gen_uint(g, 0) : leaf->port.vertices ? vertex : 0;
    if (!vertex)
        return place;
    GenPlace *element = gen_new_place(g, *place);
    element->parent = place;
    element->index = vertex;
    return element;
}

static const GenPlace *place_of(Gen *g, const GenVarying *varying, SpId vertex)
{
    if (varying->stored == varying->type && !varying->is_precise && !is_altered(g, varying))
        return variable_place(g, varying, vertex);
    return gen_new_place(
        g, (GenPlace){
               .kind = PLACE_STAGE, .type = varying->type, .varying = varying, .index = vertex});
}

const GenPlace *gen_stage_place(Gen *g, const GenVarying *varying)
{
    return place_of(g, varying, 0);
}

const GenPlace *gen_stage_part(Gen *g, const GenPlace *whole, SpId index)
{
    const GenVarying *varying = whole->varying;
    HlslValue known;
    if (varying->vertices)
        return place_of(g, varying->parts[0], index);
    return varying->parts && gen_known(g, index, HLSL_UINT, &known)
               ? place_of(g, varying->parts[known.u], whole->index)
               : NULL;
}

static const GenPlace *element_place(Gen *g, const GenPlace *place, unsigned lane)
{
    return gen_part_place(g, variable_place(g, place->varying, place->index),
                          gen_uint(g, place->varying->first + lane));
}

/* Changes y or w. Either change undoes itself. */
static SpId alter(Gen *g, const GenVarying *leaf, SpId position)
{
    SpId lanes[4];
    if (!is_altered(g, leaf))
        return position;
    for (unsigned i = 0; i < 4; i++)
        lanes[i] = gen_lane(g, leaf->stored, position, i);
    if (leaf->built_in == SpvBuiltInPosition)
        lanes[1] = gen_operator(g, HLSL_NEGATE, TYPE_FLOAT, lanes[1], 0);
    else
        lanes[3] = gen_operator(g, HLSL_DIVIDE, TYPE_FLOAT, gen_number(g, TYPE_FLOAT, 1), lanes[3]);
    return gen_from_lanes(g, leaf->stored, lanes);
}

const GenValue *gen_load_stage(Gen *g, const GenPlace *place)
{
    const GenVarying *leaf = place->varying;
    const HlslType *type = place->type;
    if (leaf->parts) {
        const GenValue *stored =
            gen_new_value(g, (GenValue){.kind = VALUE_STORED, .type = type, .place = place});
        bool can_change =
            leaf->storage == SpvStorageClassOutput && g->entry->model == SpvExecutionModelMeshEXT;
        return can_change ? gen_from_parts(g, type, gen_parts(g, stored)) : stored;
    }
    const HlslType *given = hlsl_with_scalar(type, hlsl_innermost(leaf->stored)->scalar);
    SpId lanes[16] = {0}, id;
    if (leaf->stored->kind == TYPE_ARRAY) {
        for (unsigned i = 0; i < hlsl_lanes(type); i++)
            lanes[i] = gen_id(g, gen_load(g, element_place(g, place, i)));
        id = gen_from_lanes(g, given, lanes);
    } else {
        id = gen_resize(
            g, alter(g, leaf, gen_id(g, gen_load(g, variable_place(g, leaf, place->index)))),
            leaf->stored, given);
    }
    return gen_value(g, type, gen_convert(g, id, given, type->scalar));
}

void gen_store_stage(Gen *g, const GenPlace *place, const GenValue *value)
{
    const GenVarying *leaf = place->varying;
    const HlslType *type = place->type;
    for (uint32_t i = 0; leaf->parts && i < gen_part_count(type); i++) {
        const GenValue *part = gen_part(g, value, i);
        gen_store(g, gen_stage_part(g, place, gen_uint(g, i)), part);
    }
    if (leaf->parts)
        return;
    if (leaf->is_precise)
        gen_mark_precise(g, value);
    const HlslType *given = hlsl_with_scalar(type, hlsl_innermost(leaf->stored)->scalar);
    SpId id = gen_convert(g, gen_id(g, value), type, given->scalar);
    if (leaf->stored->kind != TYPE_ARRAY) {
        id = alter(g, leaf, gen_resize(g, id, given, leaf->stored));
        gen_store(g, variable_place(g, leaf, place->index), gen_value(g, leaf->stored, id));
        return;
    }
    for (unsigned i = 0; i < hlsl_lanes(type); i++) {
        const GenPlace *element = element_place(g, place, i);
        gen_store(g, element, gen_value(g, element->type, gen_lane(g, given, id, i)));
    }
}
