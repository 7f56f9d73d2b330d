/* An entry point: its parameters become the stage's variables, and then it is run like any call. */
#include "front/native/generator.h"

enum {
    PRIMITIVE = QUALIFIER_POINT | QUALIFIER_LINE | QUALIFIER_TRIANGLE | QUALIFIER_LINEADJ |
                QUALIFIER_TRIANGLEADJ,
    MESH_OUTPUT = QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES,
};

/* A function with its variables. The result's follow the parameters'. */
typedef struct {
    const HlslFunction *function;
    bool is_patch_function;
    GenArgument *arguments;
    GenVarying **inputs, **outputs;
} Plan;

const GenPlace *gen_payload(Gen *g, const HlslType *type, SpvStorageClass storage)
{
    SpHash key = sp_key((uintptr_t)type, (uint64_t)storage << 8);
    SpId variable = (SpId)sp_map_get(&g->entry->shared, key);
    if (type->holds_object)
        gen_error(g, g->position, "a payload holds only numbers, and '%s' does not",
                  hlsl_type_name(g->arena, type));
    if (!variable) {
        variable =
            gen_variable(g, gen_type(g, type), storage, type->record ? type->record->name : NULL);
        sp_map_put(&g->entry->shared, key, variable);
        GEN_PUSH(g, g->entry->interface, variable);
        if (storage == SpvStorageClassRayPayloadKHR || storage == SpvStorageClassCallableDataKHR)
            gen_decorate(g, variable, SP_WHOLE,
                         WORDS(SpvDecorationLocation, g->entry->payload_count++));
    }
    return gen_pointer_to(g, variable, type, storage);
}

/* An array or a patch, whose variables each have an element for every vertex. */
static GenVarying *declare_vertices(Gen *g, const HlslVariable *declaration, const HlslType *type,
                                    GenPort port)
{
    GenVarying *root = SP_NEW(g->arena, GenVarying, 1);
    port.vertices = type->length;
    port.is_patch_constant = false;
    *root = (GenVarying){.type = type,
                         .vertices = type->length,
                         .parts = SP_NEW(g->arena, GenVarying *, 1),
                         .storage = port.is_output ? SpvStorageClassOutput : SpvStorageClassInput};
    if (!(declaration->qualifiers & QUALIFIER_INDICES)) {
        root->parts[0] = gen_declare_varying(g, declaration, type->element, port);
        return root;
    }
    GenVarying *leaf = root->parts[0] = SP_NEW(g->arena, GenVarying, 1);
    *leaf = (GenVarying){
        .type = type->element, .stored = type->element, .storage = root->storage, .port = port};
    leaf->variable = gen_built_in(
        g, SpvBuiltInPrimitivePointIndicesEXT + type->element->columns - 1, leaf->stored, &port);
    return root;
}

/* A hull shader and its patch function see the same patches. */
static GenVarying *declare_patch(Gen *g, const Plan *plan, const HlslVariable *parameter,
                                 GenPort port)
{
    const HlslType *type = parameter->type;
    bool is_hull = g->entry->model == SpvExecutionModelTessellationControl,
         is_output = hlsl_is_object(type, OBJECT_OUTPUT_PATCH);
    GenVarying **known = &g->entry->patches[is_hull && is_output];
    bool belongs = is_hull ? !is_output || plan->is_patch_function
                           : g->entry->model == (is_output ? SpvExecutionModelTessellationEvaluation
                                                           : SpvExecutionModelGeometry);
    if (!belongs)
        gen_error(g, parameter->position, "'%s' cannot take an %s", plan->function->name,
                  type->object->name);
    if (!*known)
        return *known = declare_vertices(g, parameter, type, port);
    const HlslType *first = (*known)->type;
    if (first->length != type->length || first->element != type->element) {
        gen_error(g, parameter->position,
                  "'%s' is a patch of %u '%s', but the hull shader %s %u '%s'", parameter->name,
                  type->length, hlsl_type_name(g->arena, type->element),
                  is_output ? "writes" : "reads", first->length,
                  hlsl_type_name(g->arena, first->element));
        longjmp(g->give_up, 1);
    }
    return *known;
}

static const GenValue *declare_stream(Gen *g, const HlslVariable *parameter, GenPort port)
{
    GenResource *stream = SP_NEW(g->arena, GenResource, 1);
    gen_check_stage(g, parameter->type->object->name, SpvExecutionModelGeometry, "geometry");
    port.is_output = true;
    *stream =
        (GenResource){.type = parameter->type,
                      .stream = port.stream,
                      .output = gen_declare_varying(g, parameter, parameter->type->element, port)};
    return gen_new_value(g, (GenValue){.kind = VALUE_HANDLE,
                                       .type = parameter->type,
                                       .id = gen_uint(g, 0),
                                       .resource = stream});
}

/* 0 for a parameter that such a shader does not have. */
static SpvStorageClass ray_storage(SpvExecutionModel model, size_t index)
{
    bool is_hit = model == SpvExecutionModelAnyHitKHR || model == SpvExecutionModelClosestHitKHR;
    if (index)
        return is_hit && index == 1 ? SpvStorageClassHitAttributeKHR : 0;
    return model == SpvExecutionModelCallableKHR         ? SpvStorageClassIncomingCallableDataKHR
           : is_hit || model == SpvExecutionModelMissKHR ? SpvStorageClassIncomingRayPayloadKHR
                                                         : 0;
}

static void declare_payload(Gen *g, Plan *plan, size_t index, SpvStorageClass storage)
{
    const HlslVariable *parameter = plan->function->parameters.items[index];
    if (!storage) {
        gen_error(g, parameter->position, "'%s' has more parameters than its kind of shader takes",
                  plan->function->name);
        return;
    }
    GenPlace *place = gen_new_place(g, *gen_payload(g, parameter->type, storage));
    place->is_read_only = storage == SpvStorageClassHitAttributeKHR ||
                          storage == SpvStorageClassTaskPayloadWorkgroupEXT;
    plan->arguments[index] = (GenArgument){.place = place, .is_by_reference = !place->is_read_only};
}

static void declare_parameter(Gen *g, Plan *plan, size_t index, uint32_t *stream_count)
{
    const HlslVariable *parameter = plan->function->parameters.items[index];
    const HlslType *type = parameter->type;
    SpvExecutionModel model = g->entry->model;
    uint32_t qualifiers = parameter->qualifiers;
    GenPort port = {.path = parameter->name,
                    .is_patch_constant = model == SpvExecutionModelTessellationEvaluation};
    g->position = parameter->position;
    if (hlsl_is_patch(type)) {
        plan->inputs[index] = declare_patch(g, plan, parameter, port);
    } else if (hlsl_is_object(type, OBJECT_STREAM)) {
        port.stream = (*stream_count)++;
        plan->arguments[index].value = declare_stream(g, parameter, port);
    } else if (type->holds_object) {
        plan->arguments[index].value = gen_declare_resource(g, parameter);
    } else if (qualifiers & QUALIFIER_UNIFORM) {
        if (parameter->initial)
            plan->arguments[index].value = gen_expression(g, parameter->initial);
        else
            gen_error(g, parameter->position,
                      "'%s' cannot take a 'uniform' parameter; make '%s' a global",
                      plan->function->name, parameter->name);
    } else if (model >= SpvExecutionModelRayGenerationKHR &&
               model <= SpvExecutionModelCallableKHR) {
        declare_payload(g, plan, index, ray_storage(model, index));
    } else if (qualifiers & QUALIFIER_PAYLOAD && model == SpvExecutionModelMeshEXT) {
        declare_payload(g, plan, index, SpvStorageClassTaskPayloadWorkgroupEXT);
    } else if (qualifiers & MESH_OUTPUT && model == SpvExecutionModelMeshEXT) {
        port.is_output = true;
        port.is_per_primitive = qualifiers & QUALIFIER_PRIMITIVES;
        plan->outputs[index] = declare_vertices(g, parameter, type, port);
        plan->arguments[index].is_by_reference = true;
    } else if (qualifiers & PRIMITIVE && model == SpvExecutionModelGeometry) {
        plan->inputs[index] = declare_vertices(g, parameter, type, port);
    } else {
        if (qualifiers & QUALIFIER_IN)
            plan->inputs[index] = gen_declare_varying(g, parameter, type, port);
        port = (GenPort){.path = parameter->name,
                         .is_output = true,
                         .is_patch_constant = plan->is_patch_function};
        if (qualifiers & QUALIFIER_OUT && model == SpvExecutionModelTessellationControl &&
            !plan->is_patch_function)
            plan->outputs[index] = declare_vertices(
                g, parameter, gen_array_of(g, type, g->entry->output_vertices), port);
        else if (qualifiers & QUALIFIER_OUT)
            plan->outputs[index] = gen_declare_varying(g, parameter, type, port);
    }
}

static Plan declare_function(Gen *g, const HlslFunction *function, bool is_patch_function)
{
    size_t count = function->parameters.count;
    Plan plan = {function, is_patch_function, SP_NEW(g->arena, GenArgument, count + 1),
                 SP_NEW(g->arena, GenVarying *, count + 1),
                 SP_NEW(g->arena, GenVarying *, count + 1)};
    const HlslVariable *result = &function->result;
    GenPort port = {.path = is_patch_function ? "@patchConstantOutput" : "@entryPointOutput",
                    .is_output = true,
                    .is_patch_constant = is_patch_function};
    SpvExecutionModel model = g->entry->model;
    if (result->type->kind != TYPE_VOID &&
        (model == SpvExecutionModelGeometry || model >= SpvExecutionModelGLCompute))
        gen_error(g, function->position, "in this stage '%s' must return void", function->name);
    else if (result->type->kind != TYPE_VOID && model == SpvExecutionModelTessellationControl &&
             !is_patch_function)
        plan.outputs[count] = g->entry->patches[1] = declare_vertices(
            g, result, gen_array_of(g, result->type, g->entry->output_vertices), port);
    else if (result->type->kind != TYPE_VOID)
        plan.outputs[count] = gen_declare_varying(g, result, result->type, port);
    uint32_t stream_count = 0;
    for (size_t i = 0; i < count; i++)
        declare_parameter(g, &plan, i, &stream_count);
    return plan;
}

static SpId invocation(Gen *g)
{
    return gen_load_built_in(g, SpvBuiltInInvocationId, TYPE_UINT, 0);
}

static void run(Gen *g, const void *context)
{
    const Plan *plan = context;
    size_t count = plan->function->parameters.count;
    g->position = g->is_traced ? 0 : plan->function->position;
    for (size_t i = 0; i < count; i++) {
        GenArgument *argument = &plan->arguments[i];
        const GenVarying *varying = argument->is_by_reference ? plan->outputs[i] : plan->inputs[i];
        if (varying)
            argument->place = gen_stage_place(g, varying);
        if (argument->place && !argument->is_by_reference)
            argument->value = gen_load(g, argument->place);
    }
    plan->arguments[count].value =
        gen_inline(g, plan->function, plan->arguments, !plan->is_patch_function);
    for (size_t i = 0; i <= count; i++) {
        if (!plan->outputs[i] || plan->arguments[i].is_by_reference)
            continue;
        const GenPlace *output = gen_stage_place(g, plan->outputs[i]);
        gen_store(g, plan->outputs[i]->vertices ? gen_part_place(g, output, invocation(g)) : output,
                  plan->arguments[i].value);
    }
}

static const HlslFunction *find_patch_function(Gen *g)
{
    const HlslAttribute *attribute = gen_demand_attribute(g, "patchconstantfunc", "\"Factors\"");
    const HlslFunction *found = NULL;
    SP_EACH (function, g->program->functions)
        if (attribute && !(*function)->owner && !strcmp((*function)->name, attribute->text))
            found = *function;
    if (attribute && !found)
        gen_error(g, attribute->position, "the source defines no function of that name");
    return found;
}

/* Direct3D runs the patch function once, after all the control points. */
static void run_patch_function(Gen *g, const Plan *plan)
{
    gen_effect(
        g, SpvOpControlBarrier, 0, 0,
        WORDS(gen_uint(g, SpvScopeWorkgroup), gen_uint(g, SpvScopeInvocation), gen_uint(g, 0)));
    gen_if(g, gen_operator(g, HLSL_EQUAL, TYPE_UINT, invocation(g), gen_uint(g, 0)), HINT_NONE, run,
           NULL, plan);
}

static void stop_after_errors(Gen *g)
{
    if (sp_diags_status(&g->messages))
        longjmp(g->give_up, 1);
}

void gen_entry_point(Gen *g, const HlslFunction *function, SpvExecutionModel model)
{
    GenEntry *entry = g->entry = SP_NEW(g->arena, GenEntry, 1);
    SpId type = gen_global(g, SpvOpTypeFunction, 0, 0, WORDS(gen_void(g)));
    *entry = (GenEntry){.function = function,
                        .model = model,
                        .start = gen_make(g, SpvOpFunction, gen_void(g), true, 1, WORDS(0, type))};
    entry->id = entry->start->inst.result;
    GEN_PUSH(g, g->entries, entry);
    entry->frame = gen_debug_enter(g, function, NULL);
    g->call = (GenCall){.function = function, .is_entry = true, .frame = entry->frame};
    gen_drop_cells(g, 0);
    gen_start(g, gen_new_block(g));
    GenScope *outer = gen_open_scope(g);
    gen_name(g, entry->id, SP_WHOLE, function->name);
    gen_set_modes(g);
    const HlslFunction *patch_function =
        model == SpvExecutionModelTessellationControl ? find_patch_function(g) : NULL;
    if (model == SpvExecutionModelGeometry || model == SpvExecutionModelMeshEXT)
        stop_after_errors(g);
    Plan plan = declare_function(g, function, false),
         patch_plan = patch_function ? declare_function(g, patch_function, true) : (Plan){0};
    gen_declare_distances(g);

    if (g->plan->has_ordered_view)
        gen_effect(g, SpvOpBeginInvocationInterlockEXT, 0, 0, 0, NULL);
    gen_initialise_globals(g);
    run(g, &plan);
    if (patch_function)
        run_patch_function(g, &patch_plan);
    if (g->plan->has_ordered_view)
        gen_effect(g, SpvOpEndInvocationInterlockEXT, 0, 0, 0, NULL);
    if (model == SpvExecutionModelTaskEXT)
        gen_terminate(g, SpvOpEmitMeshTasksEXT,
                      WORDS(gen_uint(g, 0), gen_uint(g, 0), gen_uint(g, 0)));
    gen_terminate(g, SpvOpReturn, 0, NULL);
    gen_close_scope(g, outer);
}
