/* The semantics and vk::builtin names that are built-ins in Vulkan, and in which stages. Elsewhere
 * they are ordinary values, or errors, as spirv/interface.c judges. */
#include "front/native/generator.h"

#include "base/text.h"

/* A bit for each execution model. */
enum { VS = 1, HS = 2, DS = 4, GS = 8, PS = 16, CS = 32, AS = 64, MS = 128 };
enum { GROUPS = CS | AS | MS, GEOMETRY = VS | HS | DS | GS | MS };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table reads best
typedef struct {
    const char *name; /* a semantic in capitals, or what vk::builtin takes */
    SpvBuiltIn built_in;
    const char *type;
    unsigned inputs, outputs;
    uint8_t length; /* of an array of scalars */
    SpvCapability capability;
    SpvExecutionMode mode;
} SystemValue;

// clang-format off
static const SystemValue system_values[] = {
    {.name = "SV_POSITION", SpvBuiltInPosition, "float4", HS | DS | GS, GEOMETRY},
    {.name = "SV_POSITION", SpvBuiltInFragCoord, "float4", PS, 0},
    {.name = "SV_CLIPDISTANCE", SpvBuiltInClipDistance, "float", HS | DS | GS | PS, GEOMETRY, 0, SpvCapabilityClipDistance},
    {.name = "SV_CULLDISTANCE", SpvBuiltInCullDistance, "float", HS | DS | GS | PS, GEOMETRY, 0, SpvCapabilityCullDistance},
    {.name = "SV_VERTEXID", SpvBuiltInVertexIndex, "uint", VS, 0},
    {.name = "SV_INSTANCEID", SpvBuiltInInstanceIndex, "uint", VS, 0},
    {.name = "SV_STARTVERTEXLOCATION", SpvBuiltInBaseVertex, "int", VS, 0, 0, SpvCapabilityDrawParameters},
    {.name = "SV_STARTINSTANCELOCATION", SpvBuiltInBaseInstance, "uint", VS, 0, 0, SpvCapabilityDrawParameters},
    {.name = "SV_DEPTH", SpvBuiltInFragDepth, "float", 0, PS},
    {.name = "SV_DEPTHGREATEREQUAL", SpvBuiltInFragDepth, "float", 0, PS, 0, 0, SpvExecutionModeDepthGreater},
    {.name = "SV_DEPTHLESSEQUAL", SpvBuiltInFragDepth, "float", 0, PS, 0, 0, SpvExecutionModeDepthLess},
    {.name = "SV_STENCILREF", SpvBuiltInFragStencilRefEXT, "int", 0, PS, 0, SpvCapabilityStencilExportEXT, SpvExecutionModeStencilRefReplacingEXT},
    {.name = "SV_COVERAGE", SpvBuiltInSampleMask, "uint", PS, PS, 1},
    {.name = "SV_INNERCOVERAGE", SpvBuiltInFullyCoveredEXT, "bool", PS, 0, 0, SpvCapabilityFragmentFullyCoveredEXT},
    {.name = "SV_ISFRONTFACE", SpvBuiltInFrontFacing, "bool", PS, 0},
    {.name = "SV_SAMPLEINDEX", SpvBuiltInSampleId, "uint", PS, 0, 0, SpvCapabilitySampleRateShading},
    {.name = "SV_BARYCENTRICS", SpvBuiltInBaryCoordKHR, "float3", PS, 0, 0, SpvCapabilityFragmentBarycentricKHR},
    {.name = "SV_SHADINGRATE", SpvBuiltInShadingRateKHR, "uint", PS, 0, 0, SpvCapabilityFragmentShadingRateKHR},
    {.name = "SV_SHADINGRATE", SpvBuiltInPrimitiveShadingRateKHR, "uint", 0, VS | GS | MS, 0, SpvCapabilityFragmentShadingRateKHR},
    {.name = "SV_DISPATCHTHREADID", SpvBuiltInGlobalInvocationId, "uint3", GROUPS, 0},
    {.name = "SV_GROUPID", SpvBuiltInWorkgroupId, "uint3", GROUPS, 0},
    {.name = "SV_GROUPTHREADID", SpvBuiltInLocalInvocationId, "uint3", GROUPS, 0},
    {.name = "SV_GROUPINDEX", SpvBuiltInLocalInvocationIndex, "uint", GROUPS, 0},
    {.name = "SV_OUTPUTCONTROLPOINTID", SpvBuiltInInvocationId, "uint", HS, 0},
    {.name = "SV_GSINSTANCEID", SpvBuiltInInvocationId, "uint", GS, 0},
    {.name = "SV_DOMAINLOCATION", SpvBuiltInTessCoord, "float3", DS, 0},
    {.name = "SV_TESSFACTOR", SpvBuiltInTessLevelOuter, "float", DS, HS, 4},
    {.name = "SV_INSIDETESSFACTOR", SpvBuiltInTessLevelInner, "float", DS, HS, 2},
    {.name = "SV_PRIMITIVEID", SpvBuiltInPrimitiveId, "uint", HS | DS | GS, GS | MS},
    {.name = "SV_PRIMITIVEID", SpvBuiltInPrimitiveId, "uint", PS, 0, 0, SpvCapabilityGeometry},
    {.name = "SV_RENDERTARGETARRAYINDEX", SpvBuiltInLayer, "uint", PS, GS, 0, SpvCapabilityGeometry},
    {.name = "SV_RENDERTARGETARRAYINDEX", SpvBuiltInLayer, "uint", 0, VS | DS, 0, SpvCapabilityShaderViewportIndexLayerEXT},
    {.name = "SV_RENDERTARGETARRAYINDEX", SpvBuiltInLayer, "uint", 0, MS},
    {.name = "SV_VIEWPORTARRAYINDEX", SpvBuiltInViewportIndex, "uint", PS, GS, 0, SpvCapabilityMultiViewport},
    {.name = "SV_VIEWPORTARRAYINDEX", SpvBuiltInViewportIndex, "uint", 0, VS | DS, 0, SpvCapabilityShaderViewportIndexLayerEXT},
    {.name = "SV_VIEWPORTARRAYINDEX", SpvBuiltInViewportIndex, "uint", 0, MS},
    {.name = "SV_VIEWID", SpvBuiltInViewIndex, "uint", GEOMETRY | PS, 0, 0, SpvCapabilityMultiView},
    {.name = "SV_CULLPRIMITIVE", SpvBuiltInCullPrimitiveEXT, "bool", 0, MS},
    {.name = "PointSize", SpvBuiltInPointSize, "float", HS | DS | GS, GEOMETRY},
    {.name = "HelperInvocation", SpvBuiltInHelperInvocation, "bool", PS, 0},
    {.name = "BaseVertex", SpvBuiltInBaseVertex, "int", VS, 0, 0, SpvCapabilityDrawParameters},
    {.name = "BaseInstance", SpvBuiltInBaseInstance, "uint", VS, 0, 0, SpvCapabilityDrawParameters},
    {.name = "DrawIndex", SpvBuiltInDrawIndex, "uint", VS | AS | MS, 0, 0, SpvCapabilityDrawParameters},
    {.name = "DeviceIndex", SpvBuiltInDeviceIndex, "uint", GEOMETRY | PS | GROUPS, 0, 0, SpvCapabilityDeviceGroup},
    {.name = "ViewportMaskNV", SpvBuiltInViewportMaskNV, "int", 0, VS | DS | GS | MS, 1, SpvCapabilityShaderViewportMaskNV},
};
// clang-format on

SpId gen_built_in(Gen *g, SpvBuiltIn built_in, const HlslType *stored, const GenPort *port)
{
    SpHash key = sp_key(built_in, (uint64_t)port->stream << 8 | 2U | port->is_output);
    SpId variable = (SpId)sp_map_get(&g->entry->shared, key);
    if (variable)
        return variable;
    variable = gen_stage_variable(g, stored, port);
    sp_map_put(&g->entry->shared, key, variable);
    gen_decorate(g, variable, SP_WHOLE, WORDS(SpvDecorationBuiltIn, built_in));
    if (g->entry->model == SpvExecutionModelFragment && !port->is_output &&
        hlsl_is_numeric(stored) && hlsl_is_integer(stored->scalar))
        gen_decorate(g, variable, SP_WHOLE, WORDS(SpvDecorationFlat));
    if (built_in == SpvBuiltInPosition && port->is_output && port->qualifiers & QUALIFIER_PRECISE)
        gen_decorate(g, variable, SP_WHOLE, WORDS(SpvDecorationInvariant));
    return variable;
}

SpId gen_load_built_in(Gen *g, SpvBuiltIn built_in, const HlslType *type, SpvCapability capability)
{
    SpId variable = gen_need(g, gen_built_in(g, built_in, type, &(GenPort){0}), capability);
    return gen_read(g, SpvOpLoad, gen_type(g, type), 0, WORDS(variable));
}

static const SystemValue *find(const Gen *g, const char *name, bool is_output)
{
    SpvExecutionModel model = g->entry->model;
    unsigned stage = model == SpvExecutionModelTaskEXT   ? AS
                     : model == SpvExecutionModelMeshEXT ? MS
                     : model < 6                         ? 1U << model
                                                         : 0;
    for (size_t i = 0; i < SP_COUNT_OF(system_values); i++)
        if ((is_output ? system_values[i].outputs : system_values[i].inputs) & stage &&
            !strcmp(system_values[i].name, name))
            return &system_values[i];
    return NULL;
}

static bool is_distance(SpvBuiltIn built_in)
{
    return built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance;
}

static void check_type(Gen *g, const GenVarying *leaf, const SystemValue *value,
                       const HlslType *stored, const GenPort *port)
{
    const HlslType *type = leaf->type;
    unsigned most = is_distance(value->built_in) ? 4 : value->length ?: hlsl_lanes(stored);
    bool is_position = value->built_in == SpvBuiltInPosition && port->is_output;
    bool fits = type->kind != TYPE_MATRIX &&
                hlsl_lanes(type) + (value->length ? leaf->semantic_index : 0) <= most &&
                !(is_position && hlsl_lanes(type) < 4) &&
                (hlsl_is_float(type->scalar) || !hlsl_is_float(stored->scalar));
    if (!fits)
        gen_error(g, port->position, "'%s' is a '%s%s%.0u%s', which does not fit '%s'",
                  port->written ?: value->name, value->type, value->length > 1 ? "[" : "",
                  value->length > 1 ? value->length : 0, value->length > 1 ? "]" : "",
                  hlsl_type_name(g->arena, port->declaration->type));
}

bool gen_declare_system_value(Gen *g, GenVarying *leaf, const GenPort *given)
{
    const HlslAttribute *asked = hlsl_attribute(given->attributes, "vk::builtin");
    const SystemValue *value =
        asked || given->semantic
            ? find(g, asked ? asked->text : given->semantic->name, given->is_output)
            : NULL;
    if (asked && !value)
        gen_error(g, asked->position, "'%s' is no built-in %s of this stage",
                  sp_as_utf8(g->arena, asked->text), given->is_output ? "output" : "input");
    /* What the stage before passed on with each vertex is no built-in. */
    bool is_of_vertex = value && (value->built_in <= SpvBuiltInCullDistance || given->is_output);
    if (!value || (given->vertices && !is_of_vertex) ||
        (given->is_patch_constant && value->built_in <= SpvBuiltInCullDistance))
        return false;
    GenPort port = *given;
    const HlslType *stored = hlsl_numeric_named(value->type, false);
    port.is_patch_constant = value->length > 1;
    leaf->built_in = value->built_in;
    if (leaf->built_in == SpvBuiltInBaryCoordKHR && port.qualifiers & QUALIFIER_NOPERSPECTIVE)
        leaf->built_in = SpvBuiltInBaryCoordNoPerspKHR;
    check_type(g, leaf, value, stored, &port);
    leaf->stored = value->length ? gen_array_of(g, stored, value->length) : stored;
    leaf->first = value->length ? leaf->semantic_index : 0;
    if (is_distance(leaf->built_in))
        return true;
    leaf->variable =
        gen_need(g, gen_built_in(g, leaf->built_in, leaf->stored, &port), value->capability);
    if (leaf->built_in == SpvBuiltInFragDepth)
        gen_mode(g, WORDS(SpvExecutionModeDepthReplacing));
    if (value->mode)
        gen_mode(g, WORDS(value->mode));
    if (port.qualifiers & QUALIFIER_SAMPLE && g->entry->model == SpvExecutionModelFragment &&
        hlsl_is_float(stored->scalar))
        gen_decorate(g, gen_need(g, leaf->variable, SpvCapabilitySampleRateShading), SP_WHOLE,
                     WORDS(SpvDecorationSample));
    return true;
}

static bool share_array(const GenVarying *a, const GenVarying *b)
{
    return b->is_built_in && a->built_in == b->built_in && a->storage == b->storage &&
           a->port.stream == b->port.stream;
}

/* Vulkan has one array of each kind, which the values fill in the order of their indices. */
void gen_declare_distances(Gen *g)
{
    SP_EACH (item, g->entry->leaves) {
        GenVarying *leaf = *item;
        uint32_t total = 0;
        if (!leaf->is_built_in || leaf->variable)
            continue;
        SP_EACH (other, g->entry->leaves) {
            uint32_t lanes = share_array(leaf, *other) ? hlsl_lanes((*other)->type) : 0;
            total += lanes;
            leaf->first += (*other)->semantic_index < leaf->semantic_index ? lanes : 0;
        }
        leaf->stored = gen_array_of(g, TYPE_FLOAT, total);
        leaf->variable =
            gen_need(g, gen_built_in(g, leaf->built_in, leaf->stored, &leaf->port),
                     leaf->built_in == SpvBuiltInClipDistance ? SpvCapabilityClipDistance
                                                              : SpvCapabilityCullDistance);
    }
}
