/* The names and expressions of a query, in the module that was run. */
#include "prove/prover.h"

typedef struct {
    Prover *prover;
    Machine *machine;
} Lookup;

static HlslScalar scalar_of(const SpInst *type)
{
    if (type->op == SpvOpTypeBool)
        return HLSL_BOOL;
    if (type->op == SpvOpTypeInt)
        return hlsl_integer_scalar(type->words[2], !type->words[3]);
    return type->words[2] == 16 ? HLSL_FLOAT16 : type->words[2] == 64 ? HLSL_DOUBLE : HLSL_FLOAT;
}

/* NULL for any other type. Each column of a matrix here is a row in HLSL. */
static const HlslType *numeric_type(const SpModule *module, const SpInst *type)
{
    if (type->op < SpvOpTypeBool || type->op > SpvOpTypeMatrix)
        return NULL;
    if (type->op < SpvOpTypeVector)
        return hlsl_scalar(scalar_of(type));
    const HlslType *part = numeric_type(module, sp_definition(module, type->words[2]));
    return type->op == SpvOpTypeVector ? hlsl_vector(part->scalar, type->words[3])
                                       : hlsl_matrix(part->scalar, type->words[3], part->columns);
}

/* Of an array or a struct. NULL for a resource. */
static const char *spell_type(Prover *prover, const SpInst *type)
{
    const SpModule *module = prover->compiled->unoptimised;
    const char *sizes = "";
    for (; type->op == SpvOpTypeArray; type = sp_definition(module, type->words[2]))
        sizes = sp_arena_printf(prover->arena, "%s[%u]", sizes,
                                sp_count_parts(&prover->unoptimised, type));
    const HlslType *numeric = numeric_type(module, type);
    const char *name = numeric                       ? hlsl_type_name(prover->arena, numeric)
                       : type->op == SpvOpTypeStruct ? sp_name_of(module, type->result, SP_WHOLE)
                                                     : "";
    return *name ? sp_arena_printf(prover->arena, "%s%s", name, sizes) : NULL;
}

Meaning sp_name_meaning(Prover *prover, Machine *machine, const Name *name, const char *text)
{
    const SpModule *module = prover->compiled->unoptimised;
    const SpInst *type = sp_definition(module, name->type);
    Meaning meaning = {.type = numeric_type(module, type), .exists_when = name->exists_when};
    if (!meaning.type)
        meaning.spelling = spell_type(prover, type);
    else if (name->swizzle_length)
        meaning.type = hlsl_row(meaning.type->scalar, name->swizzle_length);
    TermList lanes = {0};
    sp_name_terms(name, machine, &lanes);
    if (lanes.count && (meaning.type || meaning.spelling)) {
        meaning.lanes = sp_arena_copy(prover->arena, lanes.items, lanes.count * sizeof(Term));
        meaning.count = (uint32_t)lanes.count;
    } else {
        meaning.state = SP_NAME_AMBIGUOUS;
        meaning.problem =
            sp_arena_printf(prover->arena, "the local '%s' holds a resource, or nothing", text);
    }
    SP_VEC_FREE(lanes);
    return meaning;
}

static Meaning find_variable(void *context, const char *text)
{
    const Lookup *lookup = context;
    Name name = sp_resolve_variable(lookup->prover, text);
    return name.state == SP_NAME_FOUND
               ? sp_name_meaning(lookup->prover, lookup->machine, &name, text)
               : (Meaning){.state = name.state, .problem = name.problem};
}

/* A uniform that this shader lacks stays what it is: an input on which nothing else depends. */
static Term adopt_read(void *context, Term read)
{
    const Lookup *lookup = context;
    Terms *terms = &lookup->prover->terms;
    Name name = sp_resolve_read(lookup->prover, sp_node(terms, read));
    TermList lanes = {0};
    if (name.state == SP_NAME_FOUND && !name.is_local)
        sp_name_terms(&name, lookup->machine, &lanes);
    Scalar wanted = sp_node(terms, read)->scalar;
    Scalar found = sp_node(terms, lanes.count == 1 ? *lanes.items : NEVER)->scalar;
    if (lanes.count == 1 && found.sort == wanted.sort && found.width == wanted.width)
        read = *lanes.items;
    SP_VEC_FREE(lanes);
    return read;
}

static ExpressionScope scope_of(Lookup *lookup)
{
    Prover *prover = lookup->prover;
    return (ExpressionScope){&prover->terms,         prover->compiled->options,
                             prover->query->prelude, lookup,
                             find_variable,          adopt_read};
}

Meaning sp_expression_meaning(Prover *prover, Machine *machine, const char *text)
{
    Lookup lookup = {prover, machine};
    ExpressionScope scope = scope_of(&lookup);
    return sp_evaluate_expression(&scope, text, prover->arena);
}

Meaning sp_given_meaning(Prover *prover, Machine *machine)
{
    Terms *terms = &prover->terms;
    Lookup lookup = {prover, machine};
    ExpressionScope scope = scope_of(&lookup);
    Meaning given = sp_evaluate_condition(&scope, prover->query->given, prover->arena);
    if (given.state != SP_NAME_FOUND)
        return given;
    Term exists = sp_term_and(terms, machine->survives, given.exists_when);
    if (sp_term_and(terms, exists, sp_term_undefined_when(terms, *given.lanes)) != NEVER)
        return (Meaning){.state = SP_NAME_UNCLEAR, .problem = "it has no value on some path"};
    Term holds = sp_term_and(terms, exists, *given.lanes);
    given.lanes = sp_arena_copy(prover->arena, &holds, sizeof holds);
    return given;
}
