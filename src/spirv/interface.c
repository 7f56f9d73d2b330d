/* The checks of a stage's semantics. */
#include "spirv/interface.h"

#include "base/text.h"
#include "spirv/locations.h"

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
    {"SV_CullPrimitive", false, false},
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
    {"SV_StartInstanceLocation", false, false},
    {"SV_StartVertexLocation", false, false},
    {"SV_TessFactor", false, false},
    {"SV_ViewID", false, false},
};

SpInst *sp_type_of_one_vertex(const SpModule *module, const SpInst *variable)
{
    SpvExecutionModel model = sp_execution_model(module);
    bool is_per_vertex =
        model == SpvExecutionModelTessellationControl ||
        sp_decoration(module, variable->result, SP_WHOLE, SpvDecorationPerVertexKHR) ||
        (variable->words[3] == SpvStorageClassOutput
             ? model == SpvExecutionModelMeshEXT
             : model == SpvExecutionModelGeometry ||
                   model == SpvExecutionModelTessellationEvaluation);
    SpInst *type = sp_pointee(module, variable);
    return is_per_vertex && type->op == SpvOpTypeArray &&
                   !sp_decoration(module, variable->result, SP_WHOLE, SpvDecorationPatch)
               ? sp_definition(module, type->words[2])
               : type;
}

uint32_t sp_count_locations(const SpModule *module, SpInst *type)
{
    uint32_t count, size = 1;
    type = sp_element_type(module, type, &count);
    if (type->op == SpvOpTypeMatrix) {
        size = type->words[3] * sp_count_locations(module, sp_definition(module, type->words[2]));
    } else if (type->op == SpvOpTypeVector) {
        size = type->words[3] > 2 && sp_definition(module, type->words[2])->words[2] == 64 ? 2 : 1;
    } else if (type->op == SpvOpTypeStruct) {
        size = 0;
        for (uint32_t i = 2; i < type->count; i++)
            size += sp_count_locations(module, sp_definition(module, type->words[i]));
    }
    return count * size;
}

static bool is_render_target(const SpInterface *interface)
{
    return interface->is_output && interface->model == SpvExecutionModelFragment;
}

const char *sp_varying_label(const SpInterface *interface, const char *name)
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

/* The stages that run in thread groups read nothing but system values. */
static bool takes_own_values(const SpInterface *interface)
{
    SpvExecutionModel model = interface->model;
    return model != SpvExecutionModelGLCompute && model != SpvExecutionModelTaskEXT &&
           (model != SpvExecutionModelMeshEXT || interface->is_output);
}

/* What is wrong with the semantic, or NULL. */
static const char *find_fault(const SpInterface *interface, SpVarying *varying)
{
    SpArena *arena = interface->module->arena;
    const char *name = varying->semantic.name;
    bool is_target = is_render_target(interface);
    if (!*name) {
        bool is_attribute = !interface->is_output && interface->model == SpvExecutionModelVertex;
        if (varying->is_pinned || is_attribute)
            return NULL;
        return sp_arena_printf(arena, "%s has no semantic; give it one, such as ': %s'",
                               sp_varying_label(interface, varying->name),
                               is_target ? "SV_Target0" : "TEXCOORD0");
    }
    if (is_target && (!strcmp(name, "SV_TARGET") || !strcmp(name, "COLOR"))) {
        varying->semantic.name = "SV_TARGET";
        if (varying->semantic.index + varying->size <= SP_MAX_RENDER_TARGETS)
            return NULL;
        return sp_arena_printf(arena,
                               "%s at '%s' goes past SV_Target7, the last of 8 render targets",
                               sp_varying_label(interface, varying->name), varying->written);
    }
    const SystemValue *known = find_system_value(name);
    if (!is_target && takes_own_values(interface) &&
        (known ? known->is_passed : !sp_starts_with(name, "SV_")))
        return NULL;
    if (known)
        return sp_arena_printf(arena, "'%s' is not supported as an %s of this stage",
                               varying->written, interface->is_output ? "output" : "input");
    return sp_arena_printf(arena, "unknown semantic '%s' on %s%s", varying->written,
                           sp_varying_label(interface, varying->name),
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
    SpDiag *diag = sp_diag(
        interface->messages, SP_SHADER_ERROR, sp_position_place(second->position),
        "semantic '%s' of %s is already used by %s; give each its own", second->written,
        sp_varying_label(interface, second->name), sp_varying_label(interface, first->name));
    sp_diag_note(interface->messages, diag, sp_position_place(first->position), "%s has '%s' here",
                 sp_varying_label(interface, first->name), first->written);
}

static bool share_semantic(const SpVarying *a, const SpVarying *b)
{
    return a->is_patch_constant == b->is_patch_constant && a->is_built_in == b->is_built_in &&
           *a->semantic.name && a->semantic.index < b->semantic.index + b->semantic_size &&
           b->semantic.index < a->semantic.index + a->semantic_size &&
           !strcmp(a->semantic.name, b->semantic.name);
}

static void check_varyings(SpInterface *interface)
{
    bool are_attributes = !interface->is_output && interface->model == SpvExecutionModelVertex;
    SP_EACH (varying, interface->varyings) {
        const char *fault = varying->is_built_in ? NULL : find_fault(interface, varying);
        if (fault && !is_reported(interface, varying->position))
            sp_diag(interface->messages, SP_SHADER_ERROR, sp_position_place(varying->position),
                    "%s", fault);
        for (const SpVarying *earlier = interface->varyings.items;
             !fault && !are_attributes && earlier < varying; earlier++)
            if (share_semantic(earlier, varying) && !(earlier->is_pinned && varying->is_pinned))
                report_repeat(interface, earlier, varying);
    }
}

bool sp_settle_varyings(SpInterface *interface)
{
    check_varyings(interface);
    size_t kept = 0;
    SP_EACH (varying, interface->varyings) {
        if (!varying->is_built_in)
            interface->varyings.items[kept++] = *varying;
    }
    interface->varyings.count = kept;
    if (!sp_diags_status(interface->messages))
        sp_place_varyings(interface);
    return !sp_diags_status(interface->messages);
}

void sp_make_position_invariant(SpModule *module)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassOutput &&
            sp_decoration_or(module, inst->result, SP_WHOLE, SpvDecorationBuiltIn, SpvBuiltInMax) ==
                SpvBuiltInPosition)
            sp_add_flag(module, inst->result, SpvDecorationInvariant);
    }
}

const SpPlanEntry *sp_plan_for_varying(const SpModule *module, const SpPlan *plan,
                                       SpPlanTopic topic, SpId variable)
{
    const char *written =
        (const char *)sp_decoration(module, variable, SP_WHOLE, SpvDecorationUserSemantic);
    if (!written)
        return NULL;
    SpSemantic semantic =
        sp_parse_semantic(module->arena, written + (*written == *SP_DISPLACED_MARK));
    return sp_plan_find(
        plan, topic,
        sp_plan_location_key(semantic.name, semantic.index,
                             sp_decoration(module, variable, SP_WHOLE, SpvDecorationPatch)));
}
