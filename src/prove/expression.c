/* The expression becomes the body of a small shader. Each of its locals is a variable there, which
 * the machine starts with the local's terms. Those variables and the result are arrays of one,
 * since the front end keeps arrays in memory whatever else it does. */
#include "prove/expression.h"

#include "front/front_end.h"
#include "hlsl/hlsl.h"
#include "prove/machine.h"
#include "prove/rewrite.h"

#include <ctype.h>

#define ENTRY "sp_claim"
#define RESULT "sp_result"
#define OPERAND "sp_operand"

typedef struct {
    const ExpressionScope *scope;
    SpArena *arena;
    SpCompileOptions options;
    SpStrings tokens;
    SP_VEC(Meaning) operands;
    SP_VEC(Meaning) misses; /* names that are no locals; each has its root as its spelling */
    SpBuf declarations, body;
    Meaning result;
} Evaluation;

static bool fail(Evaluation *evaluation, SpNameState state, const char *problem)
{
    evaluation->result =
        (Meaning){.state = state, .problem = sp_arena_strdup(evaluation->arena, problem)};
    return false;
}

static bool is_token(const Evaluation *evaluation, size_t at, const char *text)
{
    return at < evaluation->tokens.count && !strcmp(evaluation->tokens.items[at], text);
}

static bool is_word(const Evaluation *evaluation, size_t at)
{
    const char *token = at < evaluation->tokens.count ? evaluation->tokens.items[at] : "";
    return isalpha((unsigned char)*token) || *token == '_';
}

static bool starts_name(const Evaluation *evaluation, size_t at)
{
    return is_word(evaluation, at) && !is_token(evaluation, at - 1, ".") &&
           !is_token(evaluation, at - 1, "::") && !is_token(evaluation, at + 1, "(") &&
           !is_token(evaluation, at + 1, "::");
}

/* Methods, the elements of a matrix and indices that are not plain numbers are left to HLSL. */
static size_t count_path_tokens(const Evaluation *evaluation, size_t at)
{
    const char *next = at + 1 < evaluation->tokens.count ? evaluation->tokens.items[at + 1] : "";
    if (is_token(evaluation, at, "["))
        return !next[strspn(next, "0123456789")] && (*next != '0' || !next[1]) &&
                       is_token(evaluation, at + 2, "]")
                   ? 3
                   : 0;
    bool is_element = *next == '_' && !next[strspn(next, "_m01234")];
    return is_token(evaluation, at, ".") && is_word(evaluation, at + 1) && !is_element &&
                   !is_token(evaluation, at + 2, "(")
               ? 2
               : 0;
}

static void declare_operand(Evaluation *evaluation, Meaning operand)
{
    const char *type = operand.spelling ?: hlsl_type_name(evaluation->arena, operand.type);
    size_t length = strcspn(type, "["), number = evaluation->operands.count;
    sp_buf_printf(&evaluation->declarations, "%.*s " OPERAND "%zu [ 1 ] ", (int)length, type,
                  number);
    for (const char *size = type + length; *size; size = strchr(size, ']') + 1)
        sp_buf_printf(&evaluation->declarations, "[ %d ] ", (int)strtol(size + 1, NULL, 10));
    sp_buf_puts(&evaluation->declarations, "; ");
    sp_buf_printf(&evaluation->body, OPERAND "%zu [ 0 ] ", number);
    SP_PUSH(evaluation->operands, operand);
}

/* Returns how many tokens it took, or 0 after a failure. */
static size_t bind_name(Evaluation *evaluation, size_t first)
{
    const char *root = evaluation->tokens.items[first];
    size_t end = first + 1;
    while (count_path_tokens(evaluation, end))
        end += count_path_tokens(evaluation, end);
    SpBuf name = {0};
    for (size_t at = first; at < end; at++)
        sp_buf_puts(&name, evaluation->tokens.items[at]);
    Meaning operand = evaluation->scope->find_variable(evaluation->scope->context,
                                                       sp_buf_finish(&name, evaluation->arena));
    if (operand.state == SP_NAME_FOUND) {
        declare_operand(evaluation, operand);
        return end - first;
    }
    if ((operand.state != SP_NAME_ABSENT && operand.state != SP_NAME_UNCLEAR) || strchr(root, ':'))
        return fail(evaluation, operand.state, operand.problem);
    operand.spelling = root;
    SP_PUSH(evaluation->misses, operand);
    sp_buf_printf(&evaluation->body, "%s ", root);
    return 1;
}

static bool bind_names(Evaluation *evaluation, const char *text)
{
    for (char *rest = sp_arena_strdup(evaluation->arena, text); rest;)
        SP_PUSH(evaluation->tokens, strsep(&rest, " "));
    for (size_t at = 0, taken = 1; at < evaluation->tokens.count; at += taken) {
        taken = starts_name(evaluation, at) ? bind_name(evaluation, at) : 1;
        if (!taken)
            return false;
        if (!starts_name(evaluation, at))
            sp_buf_printf(&evaluation->body, "%s ", evaluation->tokens.items[at]);
    }
    return true;
}

/* Without a type, the expression is a statement of its own. */
static const char *write_shader(Evaluation *evaluation, const HlslType *type)
{
    const char *assignment =
        type ? sp_arena_printf(evaluation->arena, "%s " RESULT " [ 1 ] ; " RESULT " [ 0 ] = ",
                               hlsl_type_name(evaluation->arena, type))
             : "";
    char *entry = sp_arena_printf(evaluation->arena, "void " ENTRY " ( ) { %s%s( %s) ; } ",
                                  sp_buf_text(&evaluation->declarations), assignment,
                                  sp_buf_text(&evaluation->body));
    for (char *space = entry; (space = strchr(space, ' '));)
        *space = '\n';
    return sp_arena_printf(evaluation->arena, "%s%s", evaluation->scope->prelude, entry);
}

/* Those of the prelude, the entry point's head and the declarations. */
static uint32_t count_tokens_before(const Evaluation *evaluation)
{
    uint32_t count = 5;
    for (const char *at = evaluation->scope->prelude; *at; at++)
        count += *at == '\n';
    for (const char *at = sp_buf_text(&evaluation->declarations); *at; at++)
        count += *at == ' ';
    return count;
}

/* The expression is to blame only for an error among its own tokens. */
static bool fail_to_compile(Evaluation *evaluation, const SpDiags *messages, const char *shader)
{
    const SpDiag *error = messages->items;
    while (error->severity == SP_WARNING)
        error++;
    const char *token = shader;
    for (uint32_t line = 1; line < error->place.line && strchr(token, '\n'); line++)
        token = strchr(token, '\n') + 1;
    token = sp_arena_copy(evaluation->arena, token, strcspn(token, "\n"));
    if (error->place.line <= count_tokens_before(evaluation))
        return fail(evaluation, SP_NAME_UNCLEAR,
                    sp_arena_printf(evaluation->arena,
                                    "what it uses of the source does not compile by itself: %s",
                                    error->message));
    const char *declared = sp_arena_printf(evaluation->arena, "\n%s\n", token);
    SP_EACH (miss, evaluation->misses)
        if (!strcmp(miss->spelling, token) && !strstr(evaluation->scope->prelude, declared))
            return fail(evaluation, miss->state, miss->problem);
    return fail(evaluation, SP_NAME_MISUSED, error->message);
}

static const HlslType *concrete(const HlslType *type)
{
    HlslScalar scalar = type->scalar == HLSL_LITERAL_INT     ? HLSL_INT
                        : type->scalar == HLSL_LITERAL_FLOAT ? HLSL_FLOAT
                                                             : type->scalar;
    return type->kind == TYPE_MATRIX ? hlsl_matrix(scalar, type->rows, type->columns)
                                     : hlsl_row(scalar, type->columns);
}

static bool has_effect(const HlslExpr *expr)
{
    bool found = expr && (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE);
    for (uint32_t i = 0; expr && i < expr->count; i++)
        found |= has_effect(expr->operands[i]);
    return found;
}

static const HlslExpr *find_expression(const HlslProgram *program)
{
    const HlslExpr *expr = NULL;
    SP_EACH (function, program->functions) {
        const HlslStmts *statements = &(*function)->body->statements;
        if (!strcmp((*function)->name, ENTRY) && statements->count)
            expr = SP_LAST(*statements)->expr;
    }
    return expr && expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_VOID ? expr->operands[0]
                                                                               : expr;
}

/* A static that the source assigns would have its initial value here, and not its last. */
static const char *find_unbound_static(const Evaluation *evaluation, const HlslProgram *program)
{
    SP_EACH (item, program->globals) {
        const HlslVariable *global = *item;
        if (global->storage != STORAGE_STATIC || global->qualifiers & QUALIFIER_CONST)
            continue;
        const char *line = sp_arena_printf(evaluation->arena, "\n%s\n", global->name);
        const char *declared = strstr(evaluation->scope->prelude, line);
        if (declared && strstr(declared + 1, line))
            return global->name;
        const char *body =
            sp_arena_printf(evaluation->arena, " %s", sp_buf_text(&evaluation->body));
        if (strstr(body, sp_arena_printf(evaluation->arena, " %s ", global->name)))
            return global->name;
    }
    return NULL;
}

static bool judge_tree(Evaluation *evaluation, const HlslProgram *program)
{
    const HlslExpr *expr = find_expression(program);
    if (!expr || !hlsl_is_numeric(expr->type) || expr->type->kind == TYPE_MATRIX)
        return fail(evaluation, SP_NAME_MISUSED, "it is no scalar or vector");
    if (has_effect(expr))
        return fail(evaluation, SP_NAME_MISUSED, "it assigns; to compare, write ==");
    const char *unbound = find_unbound_static(evaluation, program);
    if (unbound)
        return fail(evaluation, SP_NAME_UNCLEAR,
                    sp_arena_printf(evaluation->arena,
                                    "the value of the static '%s' is not known there", unbound));
    evaluation->result.type = concrete(expr->type);
    return true;
}

static bool find_type(Evaluation *evaluation)
{
    const char *shader = write_shader(evaluation, NULL);
    HlslOptions options = hlsl_options_from(&evaluation->options);
    options.entry = ENTRY;
    HlslProgram *program = hlsl_check_text(shader, options);
    bool is_sound = sp_diags_status(&program->messages)
                        ? fail_to_compile(evaluation, &program->messages, shader)
                        : judge_tree(evaluation, program);
    hlsl_program_free(program);
    return is_sound;
}

static const SpInst *find_local(const SpModule *module, const char *name)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (inst->op == SpvOpVariable && !strcmp(sp_name_of(module, inst->result, SP_WHOLE), name))
            return inst;
    return NULL;
}

/* False if a struct of the prelude is not laid out as the shader's is. */
static bool fits(const Machine *sizes, const Scalar *scalars, uint32_t count,
                 const Meaning *operand)
{
    for (uint32_t i = 0; count == operand->count && i < count; i++) {
        Scalar given = sp_node(sizes->terms, operand->lanes[i])->scalar;
        if (given.sort != scalars[i].sort || given.width != scalars[i].width)
            return false;
    }
    return count == operand->count;
}

static const Lane **list_presets(Evaluation *evaluation, const SpModule *module)
{
    SpArena *arena = evaluation->arena;
    const Lane **presets = SP_NEW(arena, const Lane *, module->ids.count);
    Machine sizes = {.terms = evaluation->scope->terms,
                     .module = module,
                     .entities = SP_NEW(arena, Entity, module->ids.count),
                     .arena = arena};
    for (size_t i = 0; i < evaluation->operands.count; i++) {
        const Meaning *operand = &evaluation->operands.items[i];
        const SpInst *variable = find_local(module, sp_arena_printf(arena, OPERAND "%zu", i));
        SpId type = variable ? sp_pointee(module, variable)->result : 0;
        if (!type ||
            !fits(&sizes, sp_lane_scalars(&sizes, type), sp_lane_count(&sizes, type), operand))
            return NULL;
        Lane *lanes = SP_NEW(arena, Lane, operand->count + 1);
        for (uint32_t k = 0; k < operand->count; k++)
            lanes[k].term = operand->lanes[k];
        presets[variable->result] = lanes;
    }
    return presets;
}

typedef struct {
    const ExpressionScope *scope;
    bool reads_written_memory;
} Adoption;

/* Other front ends spell min and max with instructions that leave NaN open. */
static Term adopt(void *context, Term term)
{
    Adoption *adoption = context;
    const ExpressionScope *scope = adoption->scope;
    Node node = *sp_node(scope->terms, term);
    adoption->reads_written_memory |= node.kind == TERM_VOLATILE;
    if (node.kind == TERM_READ && scope->adopt_read)
        return scope->adopt_read(scope->context, term);
    if (node.kind != TERM_OPERATION || scope->options->front_end_kind != SP_FRONT_GLSLANG ||
        *scope->options->front_end ||
        (node.op != OP_GLSL + GLSLstd450NMin && node.op != OP_GLSL + GLSLstd450NMax))
        return term;
    node.op = OP_GLSL + (node.op == OP_GLSL + GLSLstd450NMin ? GLSLstd450FMin : GLSLstd450FMax);
    return sp_term_rebuild(scope->terms, node);
}

static bool take_result(Evaluation *evaluation, const Lane *lanes)
{
    Terms *terms = evaluation->scope->terms;
    Meaning *result = &evaluation->result;
    Adoption adoption = {.scope = evaluation->scope};
    Rewriter rewriter = {terms, &adoption, .finish = adopt};
    result->exists_when = ALWAYS;
    SP_EACH (operand, evaluation->operands) {
        result->exists_when = sp_term_and(terms, result->exists_when, operand->exists_when);
        for (uint32_t i = 0; i < operand->count; i++)
            sp_rewrite_as(&rewriter, operand->lanes[i], operand->lanes[i]);
    }
    result->count = hlsl_lanes(result->type);
    Term *adopted = SP_NEW(evaluation->arena, Term, result->count);
    for (uint32_t i = 0; i < result->count; i++)
        adopted[i] = sp_rewrite_term(&rewriter, lanes[i].term);
    result->lanes = adopted;
    sp_rewriter_free(&rewriter);
    return !adoption.reads_written_memory ||
           fail(evaluation, SP_NAME_UNCLEAR, "it reads memory that a shader can write");
}

static void run(Evaluation *evaluation, const SpModule *module)
{
    const SpInst *result = module ? find_local(module, RESULT) : NULL;
    Machine machine = {.terms = evaluation->scope->terms,
                       .module = module,
                       .presets = result ? list_presets(evaluation, module) : NULL};
    if (!machine.presets) {
        fail(evaluation, SP_NAME_UNCLEAR, "it has a name whose type cannot be followed");
        return;
    }
    sp_machine_run(&machine);
    if (machine.obstacle || machine.survives != ALWAYS)
        fail(evaluation, SP_NAME_UNCLEAR, machine.obstacle ?: "it calls a function that discards");
    else
        take_result(evaluation, machine.entities[result->result].final);
    sp_machine_free(&machine);
}

static void compile_and_run(Evaluation *evaluation)
{
    SpHlsl hlsl = {write_shader(evaluation, evaluation->result.type), ENTRY, SP_STAGE_PIXEL,
                   &evaluation->options, .is_for_prover = true};
    SpTranslation translation = {0};
    SpDiags messages = {0};
    if (sp_native_front_end(&hlsl, &translation, &messages)) {
        SpModule *module = sp_module_read(&translation.module);
        run(evaluation, module);
        sp_module_free(module);
    } else {
        fail_to_compile(evaluation, &messages, hlsl.text);
    }
    sp_translation_free(&translation);
    sp_diags_free(&messages);
}

static Meaning evaluate(const ExpressionScope *scope, const char *text, bool is_condition,
                        SpArena *arena)
{
    Evaluation evaluation = {scope, arena, .options = *scope->options};
    bool is_typed = bind_names(&evaluation, text) && find_type(&evaluation);
    if (is_typed && is_condition && hlsl_lanes(evaluation.result.type) > 1) {
        fail(&evaluation, SP_NAME_MISUSED, "it is a vector; put it in all() or any()");
    } else if (is_typed) {
        evaluation.result.type = is_condition ? hlsl_scalar(HLSL_BOOL) : evaluation.result.type;
        compile_and_run(&evaluation);
    }
    SP_VEC_FREE(evaluation.tokens);
    SP_VEC_FREE(evaluation.operands);
    SP_VEC_FREE(evaluation.misses);
    sp_buf_free(&evaluation.declarations);
    sp_buf_free(&evaluation.body);
    return evaluation.result;
}

Meaning sp_evaluate_expression(const ExpressionScope *scope, const char *text, SpArena *arena)
{
    return evaluate(scope, text, false, arena);
}

Meaning sp_evaluate_condition(const ExpressionScope *scope, const char *text, SpArena *arena)
{
    return evaluate(scope, text, true, arena);
}
