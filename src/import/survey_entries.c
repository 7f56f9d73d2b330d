/* An entry point has a stage's attribute, or is a function that nothing calls; then the semantics
 * of its signature tell the stage. Functions go by name, since each permutation may have its own.
 */
#include "import/survey.h"

#include <string.h>
#include <strings.h>

enum { HAS_POSITION = 1, HAS_PIXEL_OUTPUT = 2, HAS_SEMANTIC = 4 };

typedef struct {
    SpMap called, dispatchers; /* of names; the second reach DispatchMesh */
    SpMap semantics_by_struct;
    bool dispatches; /* the function being walked */
} Survey;

static bool holds(const SpMap *names, const char *name)
{
    return sp_map_get(names, sp_hash_text(name));
}

static void walk_expression(Survey *survey, const HlslExpr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_CALL) {
        if (!expr->function->owner)
            sp_map_put(&survey->called, sp_hash_text(expr->function->name), 1);
        survey->dispatches |= holds(&survey->dispatchers, expr->function->name);
    }
    survey->dispatches |= expr->kind == EXPR_INTRINSIC && expr->intrinsic->id == FN_DispatchMesh;
    for (uint32_t i = 0; i < expr->count; i++)
        walk_expression(survey, expr->operands[i]);
}

static void walk_statement(Survey *survey, const HlslStmt *statement)
{
    if (!statement)
        return;
    walk_expression(survey, statement->expr);
    walk_expression(survey, statement->step);
    walk_expression(survey, statement->variable ? statement->variable->initial : NULL);
    walk_statement(survey, statement->body);
    walk_statement(survey, statement->otherwise);
    SP_EACH (inner, statement->statements)
        walk_statement(survey, *inner);
}

/* True if it found another function that reaches DispatchMesh, whose callers then do too. */
static bool find_calls(Survey *survey, const HlslProgram *program)
{
    bool has_learnt = false;
    SP_EACH (global, program->globals)
        walk_expression(survey, (*global)->initial);
    SP_EACH (item, program->functions) {
        const HlslFunction *function = *item;
        const HlslAttribute *patch =
            hlsl_attribute(function->result.attributes, "patchconstantfunc");
        if (patch)
            sp_map_put(&survey->called, sp_hash_text(patch->text), 1);
        survey->dispatches = false;
        walk_statement(survey, function->body);
        if (survey->dispatches && !holds(&survey->dispatchers, function->name)) {
            sp_map_put(&survey->dispatchers, sp_hash_text(function->name), 1);
            has_learnt = true;
        }
    }
    return has_learnt;
}

static bool starts_with(const char *semantic, const char *prefix)
{
    return strncasecmp(semantic, prefix, strlen(prefix)) == 0;
}

static unsigned read_semantics(Survey *survey, const HlslVariable *variable)
{
    const HlslType *type = hlsl_innermost(variable->type);
    const char *own = variable->semantic ?: "";
    unsigned semantics = *own ? HAS_SEMANTIC : 0;
    if (starts_with(own, "SV_Position") || starts_with(own, "POSITION"))
        semantics |= HAS_POSITION;
    if (starts_with(own, "SV_Target") || starts_with(own, "SV_Depth"))
        semantics |= HAS_PIXEL_OUTPUT;
    if (type->kind != TYPE_STRUCT)
        return semantics;
    /* Remembered, as structs in structs can double the fields at each level. */
    SpHash key = sp_key((uintptr_t)type, 0);
    if (!sp_map_get(&survey->semantics_by_struct, key)) {
        unsigned inner = 0;
        SP_EACH (field, type->record->fields)
            inner |= read_semantics(survey, *field);
        sp_map_put(&survey->semantics_by_struct, key, inner + 1);
    }
    return semantics | (unsigned)(sp_map_get(&survey->semantics_by_struct, key) - 1);
}

static SpStage read_attributes(const Survey *survey, const HlslFunction *function)
{
    const HlslAttribute *list = function->result.attributes;
    const HlslAttribute *kind = hlsl_attribute(list, "shader");
    for (SpStage stage = 0; kind && stage < SP_STAGE_COUNT; stage++)
        if (stage == SP_STAGE_LIBRARY || strcasecmp(kind->text, sp_stage_names[stage]) == 0)
            return stage;
    if (hlsl_attribute(list, "numthreads"))
        return hlsl_attribute(list, "outputtopology")        ? SP_STAGE_MESH
               : holds(&survey->dispatchers, function->name) ? SP_STAGE_AMPLIFICATION
                                                             : SP_STAGE_COMPUTE;
    return hlsl_attribute(list, "maxvertexcount")      ? SP_STAGE_GEOMETRY
           : hlsl_attribute(list, "patchconstantfunc") ? SP_STAGE_HULL
           : hlsl_attribute(list, "domain")            ? SP_STAGE_DOMAIN
                                                       : SP_STAGE_COUNT;
}

/* A call that has an error is not in the tree, so in a source with errors a helper may seem
 * uncalled. A number that it takes without a semantic then gives it away. */
static SpStage read_signature(Survey *survey, const HlslFunction *function, bool has_errors)
{
    unsigned inputs = 0, outputs = read_semantics(survey, &function->result);
    bool has_output = function->result.type->kind != TYPE_VOID;
    SP_EACH (item, function->parameters) {
        const HlslVariable *parameter = *item;
        unsigned semantics = read_semantics(survey, parameter);
        if (has_errors && !semantics && hlsl_is_numeric(parameter->type) &&
            !(parameter->qualifiers & QUALIFIER_UNIFORM) && !parameter->attributes)
            return SP_STAGE_COUNT;
        has_output |= (parameter->qualifiers & QUALIFIER_OUT) != 0;
        *(parameter->qualifiers & QUALIFIER_OUT ? &outputs : &inputs) |= semantics;
    }
    if (outputs & HAS_POSITION && !(outputs & HAS_PIXEL_OUTPUT))
        return SP_STAGE_VERTEX;
    bool only_clips = inputs & HAS_POSITION && !has_output;
    return outputs & HAS_PIXEL_OUTPUT || only_clips || function->result.semantic ? SP_STAGE_PIXEL
                                                                                 : SP_STAGE_COUNT;
}

static void add_entry(SpEntryPoints *found, const char *name, SpStage stage, SpArena *arena)
{
    SP_EACH (known, *found) {
        if (strcmp(known->name, name) == 0) {
            known->stage = known->stage == SP_STAGE_COUNT ? stage : known->stage;
            return;
        }
    }
    SP_PUSH(*found, (SpEntryPoint){sp_arena_strdup(arena, name), stage});
}

void sp_survey_entry_points(SpFamily *family, SpArena *arena, SpEntryPoints *found)
{
    Survey survey = {0};
    HlslProgram *program = sp_survey_program(family);
    bool has_errors = sp_survey_error_count(program) > 0;
    while (find_calls(&survey, program))
        continue;
    SP_EACH (item, program->functions) {
        const HlslFunction *function = *item;
        if (function->owner || function->is_instance)
            continue;
        SpStage stage = read_attributes(&survey, function);
        if (stage != SP_STAGE_COUNT)
            add_entry(found, stage == SP_STAGE_LIBRARY ? "" : function->name, stage, arena);
        else if (!holds(&survey.called, function->name))
            add_entry(found, function->name, read_signature(&survey, function, has_errors), arena);
    }
    hlsl_program_free(program);
    sp_map_free(&survey.called);
    sp_map_free(&survey.dispatchers);
    sp_map_free(&survey.semantics_by_struct);
}
