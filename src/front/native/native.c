/* The native front end: the checker, then walks of the tree until one learns nothing new. */
#include "front/native/generator.h"

#include "base/text.h"
#include "front/declared.h"
#include "front/native/native.h"

#include <strings.h>

typedef struct {
    const char *word; /* as [shader] has it */
    SpvExecutionModel model;
} Stage;

/* The first are in the order of SpStage. */
static const Stage stages[] = {
    {"vertex", SpvExecutionModelVertex},
    {"pixel", SpvExecutionModelFragment},
    {"compute", SpvExecutionModelGLCompute},
    {"geometry", SpvExecutionModelGeometry},
    {"hull", SpvExecutionModelTessellationControl},
    {"domain", SpvExecutionModelTessellationEvaluation},
    {"mesh", SpvExecutionModelMeshEXT},
    {"amplification", SpvExecutionModelTaskEXT},
    {"raygeneration", SpvExecutionModelRayGenerationKHR},
    {"intersection", SpvExecutionModelIntersectionKHR},
    {"anyhit", SpvExecutionModelAnyHitKHR},
    {"closesthit", SpvExecutionModelClosestHitKHR},
    {"miss", SpvExecutionModelMissKHR},
    {"callable", SpvExecutionModelCallableKHR},
};

enum { MAX_WALKS = 64 };

static void run_library(Gen *g)
{
    SP_EACH (item, g->program->functions) {
        const HlslAttribute *attribute = hlsl_attribute((*item)->result.attributes, "shader");
        SpSuggestion suggestion = {.wanted = attribute ? attribute->text : NULL};
        const Stage *stage = NULL;
        for (size_t i = 0; attribute && i < SP_COUNT_OF(stages); i++) {
            stage = strcasecmp(attribute->text, stages[i].word) ? stage : &stages[i];
            sp_suggest(&suggestion, stages[i].word);
        }
        if (stage && !(*item)->self)
            gen_entry_point(g, *item, stage->model);
        else if (attribute)
            gen_error(g, attribute->position, "unknown kind of shader '%s'%s",
                      sp_as_utf8(g->arena, attribute->text),
                      sp_suggestion_text(g->arena, &suggestion));
    }
    if (!g->entries.count && !g->messages.count)
        gen_error(
            g, 0,
            "a library needs a function with an attribute such as [shader(\"raygeneration\")]");
}

static void run_named_entry(Gen *g, const SpHlsl *hlsl)
{
    const HlslFunction *found = NULL;
    const char *colon = strrchr(hlsl->entry, ':'), *name = colon ? colon + 1 : hlsl->entry;
    SP_EACH (item, g->program->functions) {
        const HlslFunction *function = *item;
        if (function->owner || function->is_instance || strcmp(function->name, name) != 0 ||
            (found && function->is_in_namespace > found->is_in_namespace))
            continue;
        SpDiag *diag = found && function->is_in_namespace == found->is_in_namespace
                           ? gen_error(g, function->position,
                                       "the entry point '%s' is defined more than once", name)
                           : NULL;
        if (diag)
            sp_diag_note(&g->messages, diag, sp_position_place(found->position),
                         "another '%s' is here", name);
        found = function;
    }
    if (found)
        gen_entry_point(g, found, stages[hlsl->stage].model);
    else
        gen_error(g, 0, "the entry point '%s' is not defined", name);
}

/* What a walk wanted in memory may be constant once loops are unrolled, so that waits. */
static bool learns_something(Gen *g)
{
    SP_EACH (variable, g->wanted_in_memory) {
        if (g->wants_constant || gen_is_planned(&g->plan->in_memory, *variable))
            continue;
        sp_map_put(&g->plan->in_memory, sp_key((uintptr_t)*variable, 0), 1);
        g->has_new_plan = true;
    }
    return !g->is_traced && (g->has_new_plan || g->wants_constant);
}

static void settle_locations(Gen *g, const SpPlan *plan)
{
    SP_EACH (entry, g->entries) {
        for (int is_output = 0; is_output < 2; is_output++) {
            SpInterface *side = &(*entry)->sides[is_output];
            side->module = g->module;
            side->model = (*entry)->model;
            side->is_output = is_output;
            side->messages = &g->messages;
            side->options = g->options;
            side->plan = plan;
            sp_settle_varyings(side);
        }
    }
}

/* False if it must be made again. */
static bool walk(Gen *g, const SpHlsl *hlsl)
{
    if (setjmp(g->give_up))
        return !learns_something(g);
    g->glsl = gen_import(g, "GLSL.std.450");
    gen_debug_begin(g);
    if (g->plan->lifted_entry)
        gen_entry_point(g, g->plan->lifted_entry, SpvExecutionModelFragment);
    else if (g->is_library)
        run_library(g);
    else
        run_named_entry(g, hlsl);
    if (learns_something(g))
        return false;
    if (!g->entries.count)
        return true;
    g->steps = 0;
    gen_find_live(g);
    gen_assemble(g);
    if (!g->plan->lifted_entry)
        settle_locations(g, hlsl->plan);
    return true;
}

static Gen *new_generator(const HlslProgram *program, const SpHlsl *hlsl, GenPlan *plan,
                          bool is_traced)
{
    SpModule *module = sp_module_new();
    Gen *g = SP_NEW(module->arena, Gen, 1);
    *g = (Gen){.program = program,
               .options = hlsl->options,
               .plan = plan,
               .is_traced = is_traced,
               .is_library = hlsl->stage == SP_STAGE_LIBRARY,
               .module = module,
               .arena = module->arena,
               .layouts.arena = module->arena,
               .variables = SP_NEW(module->arena, const GenPlace *, program->variable_count + 1),
               .is_running = SP_NEW(module->arena, bool, program->function_count + 1)};
    plan->walks++;
    return g;
}

/* The generator lives in its module, which stays. */
static SpModule *finish(Gen *g)
{
    SpMap *maps[] = {&g->interned,  &g->types,  &g->computed,   &g->summaries,
                     &g->resources, &g->tables, &g->debug.known};
    for (size_t i = 0; i < SP_COUNT_OF(maps); i++)
        sp_map_free(maps[i]);
    SP_EACH (entry, g->entries)
        sp_map_free(&(*entry)->shared);
    hlsl_layouts_free(&g->layouts);
    sp_diags_free(&g->messages);
    return g->module;
}

static void copy_messages(SpDiags *to, const SpDiags *from)
{
    SP_EACH (message, *from)
        sp_diag_copy(to, message);
}

static void write_for_prover(const HlslProgram *program, const SpHlsl *hlsl, GenPlan *plan,
                             SpTranslation *translation, SpDiags *messages)
{
    Gen *g = new_generator(program, hlsl, plan, true);
    walk(g, hlsl);
    if (sp_diags_status(&g->messages)) {
        copy_messages(messages, &g->messages);
    } else {
        sp_module_write(g->module, &translation->module);
        SP_EACH (output, g->entries.items[0]->sides[1].varyings)
            if (output->location < SP_MAX_RENDER_TARGETS)
                translation->target_positions[output->location] = output->position;
    }
    sp_module_free(finish(g));
}

/* Gives the last walk's generator. */
static Gen *walk_until_planned(const HlslProgram *program, const SpHlsl *hlsl, GenPlan *plan)
{
    Gen *g = new_generator(program, hlsl, plan, false);
    while (!walk(g, hlsl)) {
        if (plan->walks == MAX_WALKS) {
            gen_error(g, 0,
                      "the loops that must be unrolled depend on each other more than %d times",
                      MAX_WALKS);
            break;
        }
        sp_module_free(finish(g));
        g = new_generator(program, hlsl, plan, false);
    }
    return g;
}

static void free_plan(GenPlan *plan)
{
    SpMap *maps[] = {&plan->in_memory, &plan->unrolled, &plan->endless, &plan->per_vertex,
                     &plan->combined};
    for (size_t i = 0; i < SP_COUNT_OF(maps); i++)
        sp_map_free(maps[i]);
}

/* DXC's numbering counts these too. An append or consume buffer always has its counter. */
static void request_unused(const HlslProgram *program, const SpHlsl *hlsl,
                           SpBindingRequests *requests)
{
    SpMap requested = {0};
    SP_EACH (request, *requests)
        sp_map_put(&requested, sp_key(request->position, request->order), 1);
    SpDeclareds all = sp_list_declared(program, hlsl->entry);
    SP_EACH (declared, all) {
        HlslObjectKind kind = hlsl_innermost(declared->type)->object->kind;
        SpBindingRequest both[] = {declared->request,
                                   sp_counter_request(declared->variable, &declared->request)};
        size_t count = declared->kind == SP_PUSH_CONSTANT                              ? 0
                       : kind == OBJECT_APPEND_BUFFER || kind == OBJECT_CONSUME_BUFFER ? 2
                                                                                       : 1;
        for (size_t i = 0; i < count; i++)
            if (!sp_map_get(&requested, sp_key(both[i].position, both[i].order)))
                SP_PUSH(*requests, both[i]);
    }
    sp_map_free(&requested);
}

void sp_native_generate(const HlslProgram *program, const SpHlsl *hlsl, SpTranslation *translation,
                        SpDiags *messages)
{
    GenPlan plan = {0};
    Gen *g = walk_until_planned(program, hlsl, &plan);
    copy_messages(messages, &g->messages);
    SP_EACH (request, g->requests)
        if (gen_inst(g, request->id)->inst.words[3] <= SpvStorageClassUniform)
            SP_PUSH(translation->bindings, *request);
    if (hlsl->options->numbers_as_dxc)
        request_unused(program, hlsl, &translation->bindings);
    translation->legal = finish(g);
    if (hlsl->is_for_prover && !sp_diags_status(messages))
        write_for_prover(program, hlsl, &plan, translation, messages);
    free_plan(&plan);
}

static uint32_t slot_of(const SpVarying *output)
{
    if (strcmp(output->semantic.name, "SV_TARGET") != 0 &&
        strcmp(output->semantic.name, "COLOR") != 0)
        return UINT32_MAX;
    return output->is_pinned ? output->location : output->semantic.index;
}

static void list_outputs(Gen *g)
{
    SP_EACH (leaf, g->entry->leaves)
        SP_EACH (listed, g->entry->sides[1].varyings)
            if (listed->id == (*leaf)->variable && !listed->is_built_in)
                GEN_PUSH(g, g->trace.outputs,
                         (SpTracedOutput){listed->id, (*leaf)->stored, slot_of(listed),
                                          (*leaf)->port.declarations});
}

SpTrace sp_native_trace(const HlslProgram *program, const HlslFunction *entry,
                        const SpCompileOptions *options, SpDiags *messages)
{
    SpHlsl hlsl = {.entry = entry->name, .stage = SP_STAGE_PIXEL, .options = options};
    GenPlan plan = {.lifted_entry = entry};
    sp_module_free(finish(walk_until_planned(program, &hlsl, &plan)));
    Gen *g = new_generator(program, &hlsl, &plan, true);
    walk(g, &hlsl);
    copy_messages(messages, &g->messages);
    if (!sp_diags_status(messages))
        list_outputs(g);
    free_plan(&plan);
    g->trace.module = finish(g);
    return g->trace;
}

bool sp_native_front_end(const SpHlsl *hlsl, SpTranslation *translation, SpDiags *messages)
{
    HlslOptions options = hlsl_options_from(hlsl->options);
    options.entry = hlsl->entry;
    HlslProgram *program = hlsl_check_text(hlsl->text, options);
    copy_messages(messages, &program->messages);
    if (!sp_diags_status(messages))
        sp_native_generate(program, hlsl, translation, messages);
    hlsl_program_free(program);
    return !sp_diags_status(messages);
}
