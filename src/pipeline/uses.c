/* GLSL has a unit for each texture with each of its samplers, and engines pass both through
 * helpers. Merging all the callers of a helper would pair every texture with every sampler. So a
 * function is summarised once, in terms of its parameters, and each call fills those in. */
#include "pipeline/uses.h"

#include "base/text.h"
#include "hlsl/ports.h"

enum { MAX_PASSES = 4, MAX_DEPTH = 256, MAX_HELD = 256, MAX_USES = 1 << 14 };

/* One thing that a value may hold: in its member of this declaration, or with NULL anywhere. */
typedef struct {
    const HlslVariable *member;
    SpHandleSource source;
} Held;
typedef SP_VEC(Held) Value;

typedef struct {
    SP_VEC(SpUse) uses;
    Value result;
} Summary;

typedef struct {
    SpArena *arena;
    SpMap values, summaries, seen; /* by variable; by function; a set of each summary's uses */
    Summary *summary;
    unsigned depth;
    bool has_grown, takes_from_heap;
} Tracer;

static Value evaluate(Tracer *tracer, const HlslExpr *expr);
static void walk(Tracer *tracer, const HlslStmt *stmt);

static bool add_held(Tracer *tracer, Value *value, Held held)
{
    SP_EACH (other, *value)
        if (!memcmp(other, &held, sizeof held))
            return false;
    if (value->count == MAX_HELD)
        return false;
    SP_ARENA_PUSH(tracer->arena, *value, held);
    return true;
}

static void add_all(Tracer *tracer, Value *to, Value from)
{
    SP_EACH (held, from)
        add_held(tracer, to, *held);
}

static Value *value_of(Tracer *tracer, const HlslVariable *variable)
{
    Value *value = sp_map_pointer(&tracer->values, sp_key((uintptr_t)variable, 0));
    if (value)
        return value;
    value = SP_NEW(tracer->arena, Value, 1);
    sp_map_put(&tracer->values, sp_key((uintptr_t)variable, 0), (uintptr_t)value);
    if (variable->storage == STORAGE_STATIC)
        add_all(tracer, value, evaluate(tracer, variable->initial));
    else if (variable->storage != STORAGE_LOCAL)
        add_held(tracer, value, (Held){.source.variable = variable});
    return value;
}

static bool is_object(const HlslType *type)
{
    return hlsl_innermost(type)->kind == TYPE_OBJECT;
}

static Value select_field(Tracer *tracer, Value whole, const HlslVariable *field)
{
    Value part = {0};
    if (!field || !is_object(field->type))
        return whole;
    SP_EACH (held, whole) {
        SpHandleSource source = held->source;
        if (!source.field && !is_object(source.variable->type))
            source.field = field;
        if (!held->member || held->member == field)
            add_held(tracer, &part, (Held){NULL, source});
    }
    return part;
}

static void assign(Tracer *tracer, const HlslExpr *target, Value value)
{
    const HlslVariable *member = NULL;
    while (target->kind == EXPR_FIELD || target->kind == EXPR_INDEX ||
           target->kind == EXPR_OUTPUT) {
        if (target->kind == EXPR_FIELD && is_object(target->type))
            member = target->variable;
        target = target->operands[0];
    }
    for (size_t i = 0; target->kind == EXPR_VARIABLE && i < value.count; i++)
        tracer->has_grown |=
            add_held(tracer, value_of(tracer, target->variable),
                     (Held){member ?: value.items[i].member, value.items[i].source});
}

static void add_uses(Tracer *tracer, SpUseKind kind, Value resources, Value samplers)
{
    SP_EACH (resource, resources) {
        for (size_t i = 0; i < (kind == SP_USE_SAMPLES ? samplers.count : 1); i++) {
            SpUse use = {kind, resource->source,
                         kind == SP_USE_SAMPLES ? samplers.items[i].source : (SpHandleSource){0}};
            SpHash key = sp_hash_field(sp_key((uintptr_t)tracer->summary, kind), "use",
                                       &use.resource, 2 * sizeof use.resource);
            if (sp_map_get(&tracer->seen, key) || tracer->summary->uses.count == MAX_USES)
                continue;
            sp_map_put(&tracer->seen, key, 1);
            SP_ARENA_PUSH(tracer->arena, tracer->summary->uses, use);
        }
    }
}

static Summary *summarise(Tracer *tracer, const HlslFunction *function)
{
    SpHash key = sp_key((uintptr_t)function, 0);
    Summary *summary = sp_map_pointer(&tracer->summaries, key), *outer = tracer->summary;
    bool had_grown = tracer->has_grown;
    if (summary)
        return summary;
    tracer->summary = summary = SP_NEW(tracer->arena, Summary, 1);
    sp_map_put(&tracer->summaries, key, (uintptr_t)summary);
    tracer->has_grown = ++tracer->depth < MAX_DEPTH;
    for (int pass = 0; pass < MAX_PASSES && tracer->has_grown; pass++) {
        tracer->has_grown = false;
        walk(tracer, function->body);
    }
    tracer->depth--;
    tracer->summary = outer;
    tracer->has_grown = had_grown;
    return summary;
}

typedef struct {
    const HlslFunction *callee;
    const Value *arguments;
    size_t count;
} Call;

static const HlslVariable *parameter_at(const HlslFunction *callee, size_t index)
{
    if (callee->self && !index)
        return callee->self;
    index -= callee->self != NULL;
    return index < callee->parameters.count ? callee->parameters.items[index] : NULL;
}

/* What the callee's source is to the caller. */
static Value fill_in(Tracer *tracer, const Call *call, Held held)
{
    Value value = {0};
    for (size_t i = 0; i < call->count; i++) {
        if (parameter_at(call->callee, i) != held.source.variable)
            continue;
        Value given = select_field(tracer, call->arguments[i], held.source.field);
        SP_EACH (other, given)
            add_held(tracer, &value, (Held){held.member ?: other->member, other->source});
        return value;
    }
    if (held.source.variable)
        add_held(tracer, &value, held);
    return value;
}

static void run_call(Tracer *tracer, const HlslExpr *expr, const Call *call, Value *result)
{
    const Summary *summary = summarise(tracer, call->callee);
    for (size_t i = 0; summary != tracer->summary && i < summary->uses.count; i++) {
        SpUse use = summary->uses.items[i];
        add_uses(tracer, use.kind, fill_in(tracer, call, (Held){NULL, use.resource}),
                 fill_in(tracer, call, (Held){NULL, use.sampler}));
    }
    SP_EACH (held, summary->result)
        add_all(tracer, result, fill_in(tracer, call, *held));
    for (size_t i = 0; i < call->count; i++) {
        const HlslVariable *parameter = parameter_at(call->callee, i);
        if (!parameter || !parameter->type->holds_object ||
            (parameter != call->callee->self && !(parameter->qualifiers & QUALIFIER_OUT)))
            continue;
        Value left = *value_of(tracer, parameter);
        SP_EACH (held, left)
            assign(tracer, expr->operands[i], fill_in(tracer, call, *held));
    }
}

static bool is_sampler(const HlslType *type)
{
    return hlsl_is_object(type, OBJECT_SAMPLER) || hlsl_is_object(type, OBJECT_COMPARISON_SAMPLER);
}

static void run_intrinsic(Tracer *tracer, const HlslExpr *expr, const Value *operands)
{
    const char *name = expr->intrinsic->name;
    const HlslExpr *first = expr->operands[0];
    if (hlsl_is_object(first->type, OBJECT_TEXTURE)) {
        bool samples = expr->count > 1 && is_sampler(expr->operands[1]->type);
        add_uses(tracer, samples ? SP_USE_SAMPLES : SP_USE_FETCHES, operands[0], operands[samples]);
    } else if (!strcmp(name, "Append") || !strcmp(name, "Consume") ||
               sp_ends_with(name, "crementCounter")) {
        add_uses(tracer, SP_USE_COUNTS, operands[0], (Value){0});
    } else if (sp_starts_with(name, "Interlocked")) {
        while (first->count && !hlsl_is_object(first->type, OBJECT_TEXTURE))
            first = first->operands[0];
        if (hlsl_is_object(first->type, OBJECT_TEXTURE))
            add_uses(tracer, SP_USE_ATOMIC, evaluate(tracer, first), (Value){0});
    }
}

static Value evaluate(Tracer *tracer, const HlslExpr *expr)
{
    enum { FEW = 8 };
    Value few[FEW] = {0}, result = {0};
    if (!expr || expr->kind == EXPR_VARIABLE)
        return expr && expr->type->holds_object ? *value_of(tracer, expr->variable) : result;
    Value *operands = expr->count > FEW ? SP_NEW(tracer->arena, Value, expr->count) : few;
    for (uint32_t i = 0; i < expr->count; i++)
        operands[i] = evaluate(tracer, expr->operands[i]);
    tracer->takes_from_heap |= hlsl_is_object(expr->type, OBJECT_HEAP_ENTRY);
    if (expr->kind == EXPR_CALL) {
        for (const HlslFunction *callee = expr->function->definition; callee;
             callee = callee->other_definition)
            run_call(tracer, expr, &(Call){callee, operands, expr->count}, &result);
        return result;
    }
    if (expr->kind == EXPR_INTRINSIC && expr->count)
        run_intrinsic(tracer, expr, operands);
    else if (expr->kind == EXPR_INDEX && hlsl_is_object(expr->operands[0]->type, OBJECT_TEXTURE))
        add_uses(tracer, SP_USE_FETCHES, operands[0], result);
    else if (expr->kind == EXPR_ASSIGN)
        assign(tracer, expr->operands[0], operands[1]);
    for (uint32_t i = 0; expr->type->holds_object && i < expr->count; i++)
        add_all(tracer, &result, operands[i]);
    return expr->kind == EXPR_FIELD ? select_field(tracer, result, expr->variable) : result;
}

static void walk(Tracer *tracer, const HlslStmt *stmt)
{
    if (!stmt)
        return;
    Value value =
        evaluate(tracer, stmt->kind == STMT_DECLARE ? stmt->variable->initial : stmt->expr);
    if (stmt->kind == STMT_DECLARE && value.count)
        add_all(tracer, value_of(tracer, stmt->variable), value);
    if (stmt->kind == STMT_RETURN)
        add_all(tracer, &tracer->summary->result, value);
    evaluate(tracer, stmt->step);
    walk(tracer, stmt->body);
    walk(tracer, stmt->otherwise);
    SP_EACH (inner, stmt->statements)
        walk(tracer, *inner);
}

static void add_root(Tracer *tracer, const HlslFunction *function)
{
    const Summary *summary = summarise(tracer, function);
    SP_EACH (use, summary->uses)
        SP_ARENA_PUSH(tracer->arena, tracer->summary->uses, *use);
}

SpUses sp_find_uses(const HlslProgram *program, const char *entry)
{
    Summary whole = {0};
    Tracer tracer = {program->arena, .summary = &whole};
    SP_EACH (global, program->globals)
        if ((*global)->storage == STORAGE_STATIC)
            evaluate(&tracer, (*global)->initial);
    HlslFunctions entries = hlsl_entry_points(program, entry);
    SP_EACH (function, entries) {
        add_root(&tracer, *function);
        HlslFunctions patch_functions = hlsl_patch_functions(program, *function);
        SP_EACH (other, patch_functions)
            add_root(&tracer, *other);
    }
    sp_map_free(&tracer.values);
    sp_map_free(&tracer.summaries);
    sp_map_free(&tracer.seen);
    return (SpUses){{whole.uses.items, whole.uses.count, whole.uses.count}, tracer.takes_from_heap};
}
