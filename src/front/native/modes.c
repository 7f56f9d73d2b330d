/* What an entry point's attributes say of its stage, as execution modes. */
#include "front/native/generator.h"

#include "front/declared.h"

#include <strings.h>

static const HlslAttribute *attribute_of(const Gen *g, const char *name)
{
    return hlsl_attribute(g->entry->function->result.attributes, name);
}

const HlslAttribute *gen_demand_attribute(Gen *g, const char *name, const char *example)
{
    const HlslFunction *function = g->entry->function;
    const HlslAttribute *attribute = attribute_of(g, name);
    if (!attribute)
        gen_error(g, function->position, "'%s' needs an attribute such as [%s(%s)]", function->name,
                  name, example);
    return attribute;
}

/* The choices end in a zeroed one. Gives that one after an error. */
static const SpModeWord *choose_mode(Gen *g, const char *name, const SpModeWord *choices)
{
    const HlslAttribute *attribute =
        gen_demand_attribute(g, name, sp_arena_printf(g->arena, "\"%s\"", choices->word));
    const char *list = "";
    for (; choices->word && (!attribute || strcasecmp(attribute->text, choices->word) != 0);
         choices++)
        list = sp_arena_printf(g->arena, "%s%s\"%s\"", list,
                               !*list            ? ""
                               : choices[1].word ? ", "
                                                 : " or ",
                               choices->word);
    if (attribute && !choices->word)
        gen_error(g, attribute->position, "'%s' takes %s", name, list);
    if (choices->mode)
        gen_mode(g, WORDS(choices->mode));
    return choices;
}

static uint32_t demand_count(Gen *g, const char *name, uint32_t most)
{
    const HlslAttribute *attribute = gen_demand_attribute(g, name, "3");
    if (attribute && (attribute->numbers[0] < 1 || attribute->numbers[0] > most))
        gen_error(g, attribute->position, "'%s' takes a number from 1 to %u", name, most);
    return attribute && attribute->numbers[0] >= 1 && attribute->numbers[0] <= most
               ? (uint32_t)attribute->numbers[0]
               : 1;
}

static void set_thread_count(Gen *g)
{
    const HlslAttribute *attribute = gen_demand_attribute(g, "numthreads", "8, 8, 1");
    uint32_t *threads = g->entry->threads;
    for (size_t i = 0; attribute && i < 3; i++) {
        threads[i] = (uint32_t)attribute->numbers[i];
        if (!threads[i])
            gen_error(g, attribute->position,
                      "a group needs at least one thread in each dimension");
    }
    gen_mode(g, WORDS(SpvExecutionModeLocalSize, threads[0], threads[1], threads[2]));
}

static void set_pixel_modes(Gen *g)
{
    static const struct {
        const char *attribute;
        SpvExecutionMode mode;
        SpvCapability capability;
    } modes[] = {
        {"earlydepthstencil", SpvExecutionModeEarlyFragmentTests, 0},
        {"vk::post_depth_coverage", SpvExecutionModePostDepthCoverage,
         SpvCapabilitySampleMaskPostDepthCoverage},
        {"vk::early_and_late_tests", SpvExecutionModeEarlyAndLateFragmentTestsAMD, 0},
        {"vk::depth_unchanged", SpvExecutionModeDepthUnchanged, 0},
        {"vk::stencil_ref_unchanged_front", SpvExecutionModeStencilRefUnchangedFrontAMD,
         SpvCapabilityStencilExportEXT},
        {"vk::stencil_ref_greater_equal_front", SpvExecutionModeStencilRefGreaterFrontAMD,
         SpvCapabilityStencilExportEXT},
        {"vk::stencil_ref_less_equal_front", SpvExecutionModeStencilRefLessFrontAMD,
         SpvCapabilityStencilExportEXT},
        {"vk::stencil_ref_unchanged_back", SpvExecutionModeStencilRefUnchangedBackAMD,
         SpvCapabilityStencilExportEXT},
        {"vk::stencil_ref_greater_equal_back", SpvExecutionModeStencilRefGreaterBackAMD,
         SpvCapabilityStencilExportEXT},
        {"vk::stencil_ref_less_equal_back", SpvExecutionModeStencilRefLessBackAMD,
         SpvCapabilityStencilExportEXT},
    };
    gen_mode(g, WORDS(SpvExecutionModeOriginUpperLeft));
    for (size_t i = 0; i < SP_COUNT_OF(modes); i++) {
        if (!attribute_of(g, modes[i].attribute))
            continue;
        gen_mode(g, WORDS(modes[i].mode));
        gen_need(g, 0, modes[i].capability);
    }
    if (g->plan->has_ordered_view) {
        gen_mode(g, WORDS(SpvExecutionModePixelInterlockOrderedEXT));
        gen_need(g, 0, SpvCapabilityFragmentShaderPixelInterlockEXT);
    }
}

static void set_tessellation_modes(Gen *g)
{
    gen_need(g, 0, SpvCapabilityTessellation);
    choose_mode(g, "domain", sp_tessellation_words[0]);
    /* OpenGL takes these two from the domain shader, so that may repeat them. */
    bool is_hull = g->entry->model == SpvExecutionModelTessellationControl;
    if (is_hull || attribute_of(g, "partitioning"))
        choose_mode(g, "partitioning", sp_tessellation_words[1]);
    if (is_hull || attribute_of(g, "outputtopology"))
        choose_mode(g, "outputtopology", sp_tessellation_words[2]);
    if (!is_hull)
        return;
    g->entry->output_vertices = demand_count(g, "outputcontrolpoints", 32);
    gen_mode(g, WORDS(SpvExecutionModeOutputVertices, g->entry->output_vertices));
}

static bool set_input_primitive(Gen *g, const HlslVariable *parameter)
{
    static const struct {
        const char *word;
        uint32_t qualifier, vertices;
        SpvExecutionMode mode;
    } primitives[] = {
        {"point", QUALIFIER_POINT, 1, SpvExecutionModeInputPoints},
        {"line", QUALIFIER_LINE, 2, SpvExecutionModeInputLines},
        {"triangle", QUALIFIER_TRIANGLE, 3, SpvExecutionModeTriangles},
        {"lineadj", QUALIFIER_LINEADJ, 4, SpvExecutionModeInputLinesAdjacency},
        {"triangleadj", QUALIFIER_TRIANGLEADJ, 6, SpvExecutionModeInputTrianglesAdjacency}};
    for (size_t i = 0; i < SP_COUNT_OF(primitives); i++) {
        if (!(parameter->qualifiers & primitives[i].qualifier))
            continue;
        if (parameter->type->length != primitives[i].vertices)
            gen_error(g, parameter->position, "a '%s' is an array of %u vertices",
                      primitives[i].word, primitives[i].vertices);
        gen_mode(g, WORDS(primitives[i].mode));
        return true;
    }
    return false;
}

static void set_geometry_modes(Gen *g)
{
    static const SpvExecutionMode outputs[] = {0, SpvExecutionModeOutputPoints,
                                               SpvExecutionModeOutputLineStrip,
                                               SpvExecutionModeOutputTriangleStrip};
    const HlslFunction *function = g->entry->function;
    const HlslAttribute *instances = attribute_of(g, "instance");
    bool has_input = false;
    unsigned vertices = 1;
    SP_EACH (parameter, function->parameters) {
        has_input |= set_input_primitive(g, *parameter);
        if (!hlsl_is_object((*parameter)->type, OBJECT_STREAM))
            continue;
        if (g->entry->stream_count++ && (vertices > 1 || (*parameter)->type->object->vertices > 1))
            gen_error(g, (*parameter)->position, "several streams must all be PointStreams");
        vertices = (*parameter)->type->object->vertices;
    }
    if (!has_input)
        gen_error(g, function->position,
                  "'%s' needs its vertices as a parameter, such as 'triangle Vertex v[3]'",
                  function->name);
    gen_need(g, 0, g->entry->stream_count > 1 ? SpvCapabilityGeometryStreams : 0);
    gen_need(g, 0, SpvCapabilityGeometry);
    gen_mode(g, WORDS(outputs[vertices]));
    gen_mode(g, WORDS(SpvExecutionModeOutputVertices, demand_count(g, "maxvertexcount", 1024)));
    gen_mode(g,
             WORDS(SpvExecutionModeInvocations, instances ? demand_count(g, "instance", 32) : 1));
}

static void set_mesh_modes(Gen *g)
{
    static const SpModeWord topologies[] = {{"triangle", SpvExecutionModeOutputTrianglesEXT},
                                            {"line", SpvExecutionModeOutputLinesEXT},
                                            {"point", SpvExecutionModeOutputPoints},
                                            {0}};
    uint32_t corners = 3 - (uint32_t)(choose_mode(g, "outputtopology", topologies) - topologies),
             vertices = 0, primitives = 0;
    bool has_indices = false;
    SP_EACH (item, g->entry->function->parameters) {
        const HlslVariable *parameter = *item;
        const HlslType *type = parameter->type;
        if (parameter->qualifiers & QUALIFIER_PAYLOAD && parameter->qualifiers & QUALIFIER_OUT)
            gen_error(g, parameter->position, "a mesh shader can only read its payload");
        if (!(parameter->qualifiers &
              (QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES)))
            continue;
        uint32_t *count = parameter->qualifiers & QUALIFIER_VERTICES ? &vertices : &primitives;
        if (type->kind != TYPE_ARRAY)
            gen_error(g, parameter->position, "'%s' must be an array", parameter->name);
        else if (!(parameter->qualifiers & QUALIFIER_OUT))
            gen_error(g, parameter->position, "'%s' must be an 'out' parameter", parameter->name);
        else if (*count && *count != type->length)
            gen_error(g, parameter->position,
                      "'%s' has %u primitives, but another parameter has %u", parameter->name,
                      type->length, *count);
        else if (parameter->qualifiers & QUALIFIER_INDICES && corners &&
                 type->element != hlsl_row(HLSL_UINT, corners))
            gen_error(g, parameter->position, "the indices of this topology are '%s'",
                      hlsl_type_name(g->arena, hlsl_row(HLSL_UINT, corners)));
        *count = type->length;
        has_indices |= parameter->qualifiers & QUALIFIER_INDICES;
    }
    if ((vertices != 0) != has_indices || (primitives && !has_indices))
        gen_error(g, g->entry->function->position,
                  "a mesh shader with outputs needs both 'out vertices' and 'out indices'");
    gen_mode(g, WORDS(SpvExecutionModeOutputVertices, vertices ?: 1));
    gen_mode(g, WORDS(SpvExecutionModeOutputPrimitivesEXT, primitives ?: 1));
}

void gen_set_modes(Gen *g)
{
    switch (g->entry->model) {
    case SpvExecutionModelVertex:
        break;
    case SpvExecutionModelFragment:
        set_pixel_modes(g);
        break;
    case SpvExecutionModelTessellationControl:
    case SpvExecutionModelTessellationEvaluation:
        set_tessellation_modes(g);
        break;
    case SpvExecutionModelGeometry:
        set_geometry_modes(g);
        break;
    case SpvExecutionModelGLCompute:
        set_thread_count(g);
        break;
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelTaskEXT:
        gen_need(g, 0, SpvCapabilityMeshShadingEXT);
        set_thread_count(g);
        if (g->entry->model == SpvExecutionModelMeshEXT)
            set_mesh_modes(g);
        break;
    default:
        gen_need(g, 0, SpvCapabilityRayTracingKHR);
    }
}
