/* Choosing among the functions of one name, and passing the arguments. */
#include "hlsl/checker.h"

#include "base/buf.h"

enum { MAX_CANDIDATE_NOTES = 12 };

typedef struct {
    const HlslSymbol *symbol;
    HlslFunction *function; /* NULL for an intrinsic, and for a template that does not fit */
    HlslForm form;
    bool is_viable;
    uint64_t cost;
    size_t misfit; /* the argument that rules it out, from 1; or 0 */
} Candidate;

typedef struct {
    HlslName name;
    HlslExpr *object;
    HlslExprs values;
    bool only_lists; /* the candidates are not weighed */
    SP_VEC(Candidate) candidates;
} Call;

bool hlsl_weigh_argument(HlslChecker *c, const HlslExpr *value, HlslPassing passing, uint64_t *cost)
{
    if (passing.is_in_place)
        return value->type == passing.type ||
               (hlsl_is_numeric(value->type) && hlsl_lanes(value->type) == 1 &&
                hlsl_scalar(value->type->scalar) == passing.type);
    if ((passing.is_in && !hlsl_converts(c, value->type, passing.type)) ||
        (passing.is_out && !hlsl_converts(c, passing.type, value->type)))
        return false;
    *cost += hlsl_conversion_cost(value->type, passing.type);
    *cost += passing.is_out ? hlsl_conversion_cost(passing.type, value->type) : 0;
    return true;
}

HlslExpr *hlsl_pass_argument(HlslChecker *c, HlslExpr *value, HlslPassing passing)
{
    uint32_t position = value->position;
    if (!passing.is_out && !passing.is_in_place)
        return hlsl_convert(c, value, passing.type);
    const char *reason = hlsl_why_read_only(c, value);
    if (reason && passing.is_in && passing.type->holds_object)
        return hlsl_convert(c, value, passing.type);
    if (reason)
        return hlsl_error(c, position, "the call writes to this argument, but %s", reason);
    if (passing.is_in_place)
        return HLSL_NODE(EXPR_OUTPUT, passing.type, position, value, NULL, NULL);
    HlslExpr *in = passing.is_in
                       ? hlsl_convert(c, hlsl_held(c, value->type, 0, position), passing.type)
                       : NULL;
    return HLSL_NODE(EXPR_OUTPUT, passing.type, position, value, in,
                     hlsl_convert(c, hlsl_held(c, passing.type, 0, position), value->type));
}

static HlslPassing passing_of(const HlslVariable *parameter)
{
    return (HlslPassing){.type = parameter->type,
                         .is_in = parameter->qualifiers & QUALIFIER_IN,
                         .is_out = parameter->qualifiers & QUALIFIER_OUT};
}

/* A derived struct is passed as its base, also where it is written. */
static HlslExpr *as_base(HlslChecker *c, HlslExpr *value, const HlslType *type)
{
    return type->kind == TYPE_STRUCT && hlsl_derives_from(value->type, type)
               ? hlsl_convert(c, value, type)
               : value;
}

bool hlsl_weigh_for(HlslChecker *c, const HlslExpr *value, const HlslVariable *parameter,
                    uint64_t *cost)
{
    HlslPassing passing = passing_of(parameter);
    passing.is_out &= !hlsl_derives_from(value->type, passing.type) || value->type == passing.type;
    passing.is_in |= !passing.is_out;
    return hlsl_weigh_argument(c, value, passing, cost);
}

HlslExpr *hlsl_pass_to(HlslChecker *c, HlslExpr *value, const HlslVariable *parameter)
{
    return hlsl_pass_argument(c, as_base(c, value, parameter->type), passing_of(parameter));
}

static void weigh_function(HlslChecker *c, const Call *call, Candidate *candidate)
{
    size_t used = 0;
    SP_EACH (item, candidate->function->parameters) {
        if (!hlsl_holds(c, (*item)->when))
            continue;
        if (used == call->values.count && !(*item)->initial)
            return;
        if (used == call->values.count)
            continue;
        if (!hlsl_weigh_for(c, call->values.items[used++], *item, &candidate->cost)) {
            candidate->misfit = used;
            return;
        }
    }
    candidate->is_viable = used == call->values.count;
}

static bool has_record_argument(const Call *call)
{
    SP_EACH (value, call->values)
        if ((*value)->type->record)
            return true;
    return false;
}

static void add_candidate(HlslChecker *c, Call *call, const HlslSymbol *symbol)
{
    Candidate candidate = {.symbol = symbol};
    SP_EACH (known, call->candidates)
        if (known->symbol->function == symbol->function &&
            known->symbol->template_ == symbol->template_ &&
            known->symbol->intrinsic == symbol->intrinsic)
            return;
    if (call->only_lists) {
        HLSL_PUSH(c, call->candidates, candidate);
        return;
    }
    if (symbol->kind == SYMBOL_INTRINSIC)
        candidate.is_viable = hlsl_match_intrinsic(c, symbol->intrinsic, NULL, NULL, call->values,
                                                   &candidate.form, &candidate.cost);
    else if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE)
        candidate.function =
            hlsl_instantiate_function(c, symbol->template_, call->name.arguments, &call->values);
    else if (!call->name.has_arguments)
        candidate.function = symbol->function;
    if (candidate.function)
        weigh_function(c, call, &candidate);
    HLSL_PUSH(c, call->candidates, candidate);
}

/* In a body that is read late, a function declared after it counts only for a struct argument. */
static void add_overloads(HlslChecker *c, Call *call, const HlslSymbol *symbol)
{
    for (; symbol; symbol = symbol->previous) {
        bool is_later = symbol->kind == SYMBOL_FUNCTION && !symbol->function->owner &&
                        symbol->position > call->name.position;
        if (hlsl_is_callable(symbol) && (!is_later || has_record_argument(call)) &&
            hlsl_holds(c, symbol->when))
            add_candidate(c, call, symbol);
    }
}

/* The functions of namespaces in use, of the arguments' namespaces, and the intrinsic. */
static void add_distant_overloads(HlslChecker *c, Call *call)
{
    SpAtom name = call->name.name;
    for (const HlslScope *scope = c->now.scope; scope; scope = scope->parent)
        SP_EACH (used, scope->usings)
            if (hlsl_symbols_in(c, used->scope, name) && hlsl_holds(c, used->when))
                add_overloads(c, call, hlsl_symbols_in(c, used->scope, name));
    SP_EACH (value, call->values) {
        const HlslScope *home =
            (*value)->type->record ? hlsl_namespace_of((*value)->type->record->scope) : NULL;
        if (home)
            add_overloads(c, call, hlsl_symbols_in(c, home, name));
    }
    add_overloads(c, call, hlsl_symbols_in(c, c->built_in, name));
}

/* Between equal costs: a plain function, then the more special template, then an intrinsic. */
static int rank_of(HlslChecker *c, const Candidate *candidate)
{
    const HlslSymbol *symbol = candidate->symbol;
    if (symbol->kind == SYMBOL_INTRINSIC)
        return INT32_MIN;
    if (symbol->kind == SYMBOL_FUNCTION)
        return INT32_MAX - candidate->function->is_const;
    return 2 * hlsl_specificity(c, symbol->template_) + symbol->template_->has_body;
}

static int compare(HlslChecker *c, const Candidate *a, const Candidate *b)
{
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    /* A method hides its like that `using` brought from a base. */
    const HlslType *first = a->function ? a->function->owner : NULL,
                   *second = b->function ? b->function->owner : NULL;
    if (first && second && first != second)
        return hlsl_derives_from(first, second) ? -1 : 1;
    return (rank_of(c, a) < rank_of(c, b)) - (rank_of(c, a) > rank_of(c, b));
}

const char *hlsl_describe_values(HlslChecker *c, HlslExprs values)
{
    SpBuf text = {0};
    SP_EACH (value, values)
        sp_buf_printf(&text, "%s%s", value == values.items ? "" : ", ", HLSL_NAME((*value)->type));
    return sp_buf_finish(&text, c->arena);
}

static void note_candidate(HlslChecker *c, const Call *call, const Candidate *candidate)
{
    const HlslSymbol *symbol = candidate->symbol;
    if (symbol->kind == SYMBOL_INTRINSIC)
        hlsl_note_forms(c, symbol->intrinsic, NULL, call->name.position);
    else if (!candidate->function)
        hlsl_note(c, symbol->position, "candidate: %s",
                  symbol->template_ ? "this template, whose arguments do not follow from the call"
                                    : "this function, which is no template");
    else if (candidate->misfit)
        hlsl_note(c, symbol->position, "candidate: %s, whose parameter %zu does not take a '%s'",
                  hlsl_describe_function(c, candidate->function), candidate->misfit,
                  HLSL_NAME(call->values.items[candidate->misfit - 1]->type));
    else
        hlsl_note(c, symbol->position, "candidate: %s",
                  hlsl_describe_function(c, candidate->function));
}

/* `best` is one of several that fit equally, or NULL. */
static HlslExpr *report_failure(HlslChecker *c, const Call *call, const Candidate *best)
{
    const char *name = hlsl_text(c, call->name.name),
               *values = hlsl_describe_values(c, call->values);
    size_t notes = 0;
    if (!call->candidates.count)
        return hlsl_error(c, call->name.position, "'%s' is used before it is declared", name);
    HlslExpr *poison =
        best ? hlsl_error(c, call->name.position, "several forms of '%s' fit (%s) equally well",
                          name, values)
             : hlsl_error(c, call->name.position, "no form of '%s' takes (%s)", name, values);
    for (size_t i = call->candidates.count; i-- && notes < MAX_CANDIDATE_NOTES;) {
        const Candidate *candidate = &call->candidates.items[i];
        if (best && (!candidate->is_viable || candidate->cost != best->cost))
            continue;
        note_candidate(c, call, candidate);
        notes++;
    }
    return poison;
}

/* A method of something that cannot be written works on a copy. */
static HlslExpr *pass_object(HlslChecker *c, HlslExpr *object, const HlslFunction *method,
                             uint32_t position)
{
    if (!object && c->now.function && c->now.function->self)
        object = hlsl_variable(c, c->now.function->self, position);
    if (!object || !hlsl_derives_from(object->type, method->owner))
        return hlsl_error(c, position, "the method '%s' needs an object of '%s'", method->name,
                          HLSL_NAME(method->owner));
    object = hlsl_convert(c, object, method->owner);
    return hlsl_why_read_only(c, object)
               ? object
               : HLSL_NODE(EXPR_OUTPUT, object->type, position, object, NULL, NULL);
}

HlslExpr *hlsl_new_call(HlslChecker *c, HlslExprKind kind, HlslName name, HlslExpr *object,
                        HlslFunction *function, HlslExprs arguments)
{
    HlslExprs operands = {0};
    if (function->result.type->kind == TYPE_STRUCT &&
        !hlsl_check_complete(c, function->result.type, name.position))
        return hlsl_poison(c, name.position);
    if ((function->definition ?: function)->is_instance)
        hlsl_ask_for_body(c, function, name.position);
    if (function->self)
        HLSL_PUSH(c, operands, pass_object(c, object, function, name.position));
    SP_EACH (argument, arguments)
        HLSL_PUSH(c, operands, *argument);
    HlslExpr *expr = hlsl_new_expr(c, kind, function->result.type, name.position,
                                   (uint32_t)operands.count, operands.items);
    expr->function = function;
    if (object && !function->self)
        return HLSL_NODE(EXPR_SEQUENCE, expr->type, expr->position, object, expr);
    return expr;
}

static HlslExpr *call_function(HlslChecker *c, const Call *call, HlslFunction *function)
{
    HlslExprs arguments = {0};
    SP_EACH (item, function->parameters)
        if (hlsl_holds(c, (*item)->when))
            HLSL_PUSH(c, arguments,
                      arguments.count < call->values.count
                          ? hlsl_pass_to(c, call->values.items[arguments.count], *item)
                          : (*item)->initial);
    return hlsl_new_call(c, EXPR_CALL, call->name, call->object, function, arguments);
}

static HlslExpr *resolve(HlslChecker *c, const Call *call)
{
    const Candidate *best = NULL;
    bool is_tied = false;
    SP_EACH (candidate, call->candidates) {
        int order = !candidate->is_viable ? 1 : best ? compare(c, candidate, best) : -1;
        is_tied = order < 0 ? false : is_tied || !order;
        best = order < 0 ? candidate : best;
    }
    if (!best || is_tied)
        return report_failure(c, call, best);
    if (best->function)
        return call_function(c, call, best->function);
    return hlsl_call_intrinsic(c, best->form, NULL, call->values, call->name.position);
}

static bool has_poison(const Call *call)
{
    bool found = false;
    SP_EACH (value, call->values)
        found |= hlsl_is_poison(*value);
    SP_EACH (argument, call->name.arguments)
        found |= argument->type->kind == TYPE_ERROR;
    return found;
}

static bool names_method(const HlslSymbol *symbol)
{
    return symbol && (symbol->function ? symbol->function->owner != NULL
                                       : symbol->template_ && symbol->template_->scope->record);
}

static void add_candidates(HlslChecker *c, Call *call)
{
    if (has_poison(call))
        return;
    add_overloads(c, call, call->name.symbol);
    if ((!call->name.scope || call->name.scope == c->global) && !names_method(call->name.symbol))
        add_distant_overloads(c, call);
}

HlslFunctions hlsl_plain_candidates(HlslChecker *c, HlslName name, HlslExprs values)
{
    Call call = {.name = name, .values = values, .only_lists = true};
    HlslFunctions functions = {0};
    add_candidates(c, &call);
    SP_EACH (candidate, call.candidates) {
        if (candidate->symbol->kind != SYMBOL_FUNCTION || name.has_arguments)
            return (HlslFunctions){0};
        HLSL_PUSH(c, functions, candidate->symbol->function);
    }
    return functions;
}

HlslExpr *hlsl_call(HlslChecker *c, HlslName name, HlslExpr *object, HlslExprs values)
{
    Call call = {.name = name, .object = object, .values = values};
    if (name.symbol && has_poison(&call))
        return hlsl_poison(c, name.position);
    add_candidates(c, &call);
    if (!name.symbol && !call.candidates.count)
        return hlsl_report_unknown(c, name.scope, name.name, name.position, "function");
    return resolve(c, &call);
}

HlslExpr *hlsl_call_operator(HlslChecker *c, const char *spelling, HlslExpr *first, HlslExprs rest,
                             uint32_t position)
{
    HlslName name = {.name = sp_atom(c->atoms, sp_arena_printf(c->arena, "operator%s", spelling)),
                     .position = position};
    first = hlsl_content(c, first);
    name.scope = first->type->kind == TYPE_STRUCT ? first->type->record->scope : NULL;
    name.symbol = name.scope ? hlsl_find_in(c, name.scope, name.name) : NULL;
    if (name.symbol)
        return hlsl_call(c, name, first, rest);
    Call call = {.name = name};
    HLSL_PUSH(c, call.values, first);
    SP_EACH (value, rest)
        HLSL_PUSH(c, call.values, *value);
    if (has_poison(&call) || !has_record_argument(&call))
        return NULL;
    add_overloads(c, &call, hlsl_find(c, name.name));
    add_distant_overloads(c, &call);
    SP_EACH (candidate, call.candidates)
        if (candidate->is_viable)
            return resolve(c, &call);
    return NULL;
}
