#include "specialise/barriers.h"

#include "front/declared.h"

#include <string.h>

/* What Vulkan promises to a thread group. */
enum { PROMISED_SHARED_BYTES = 16384 };

typedef struct {
    SpSpace *space;
    SpArena *arena;
    SpBarriers barriers;
    SpMap seen; /* a set of barriers, and one of structs with the permutations that matter */
} Finder;

static void add(Finder *finder, SpSet one, SpSet other, uint32_t position, const char *format,
                const char *name)
{
    if (!one || !other || !sp_map_add(&finder->seen, sp_key(one, other)))
        return;
    const char *hole = strstr(format, "%s");
    SP_ARENA_PUSH(finder->arena, finder->barriers,
                  (SpBarrier){one, other, position,
                              sp_arena_printf(finder->arena, "%.*s%s%s", (int)(hole - format),
                                              format, name, hole + 2)});
}

/* Gives those of the set that have the variable. */
static SpSet add_presence(Finder *finder, const HlslVariable *variable, SpSet set,
                          const char *format)
{
    SpSet having = sp_and(finder->space, set, variable->when);
    add(finder, having, sp_minus(finder->space, set, having), variable->position, format,
        variable->name);
    return having;
}

static void add_members(Finder *finder, const HlslType *type, SpSet set, const char *format)
{
    while (type->element)
        type = type->element;
    SpHash key = sp_hash_field(sp_key((uintptr_t)type, set), "members", "", 0);
    if (type->kind != TYPE_STRUCT || !set || !sp_map_add(&finder->seen, key))
        return;
    SP_EACH (field, type->record->fields) {
        SpSet having = add_presence(finder, *field, set, format);
        /* A struct is one type in a module, so its members matter wherever it is declared. */
        const HlslType *inner = hlsl_innermost((*field)->type);
        add_members(finder, (*field)->type,
                    inner->kind == TYPE_STRUCT ? inner->record->complete : having, format);
    }
}

static void add_layout(Finder *finder, const HlslType *type)
{
    while (type->element)
        type = type->element;
    SpSet declared = SP_NONE;
    if (type->kind == TYPE_STRUCT)
        SP_EACH (field, type->record->fields)
            declared = sp_or(finder->space, declared, (*field)->when);
    add_members(finder, type, declared, "the member '%s' changes the layout of a buffer");
}

static void add_root(Finder *finder, const SpRoot *root, SpSet set)
{
    static const char port[] = "'%s' is an input or output that only some permutations have";
    const HlslFunction *first = root->definitions.items[0];
    add(finder, root->when, sp_minus(finder->space, set, root->when), first->position,
        "the attributes, parameters or result of '%s' vary", first->name);
    add_members(finder, first->result.type, root->when, port);
    SP_EACH (parameter, first->parameters) {
        add_presence(finder, *parameter, first->when, port);
        add_members(finder, (*parameter)->type, root->when, port);
    }
}

/* Heaps, byte buffers and payloads show their structs only where they are used. */
static void add_expression(Finder *finder, const HlslExpr *expr)
{
    if (!expr)
        return;
    bool reaches_memory = expr->kind == EXPR_INTRINSIC;
    if (reaches_memory || (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_OBJECT))
        add_layout(finder, expr->type);
    for (uint32_t i = 0; i < expr->count; i++) {
        if (reaches_memory && expr->operands[i])
            add_layout(finder, expr->operands[i]->type);
        add_expression(finder, expr->operands[i]);
    }
}

static void add_statement(Finder *finder, const HlslStmt *stmt)
{
    if (!stmt)
        return;
    add_expression(finder, stmt->kind == STMT_DECLARE ? stmt->variable->initial : stmt->expr);
    add_expression(finder, stmt->step);
    add_statement(finder, stmt->body);
    add_statement(finder, stmt->otherwise);
    SP_EACH (inner, stmt->statements)
        add_statement(finder, *inner);
}

static void keep_apart(Finder *finder, const HlslVariable *a, const HlslVariable *b,
                       const char *format)
{
    add(finder, sp_minus(finder->space, a->when, b->when),
        sp_minus(finder->space, b->when, a->when), b->position, format, b->name);
}

typedef struct {
    const SpDeclared *declared;
    uint64_t first, end; /* its set and bindings, if the source gives those */
} Claim;

static Claim claim_of(const SpDeclared *declared, const SpCompileOptions *options)
{
    const SpBindingRequest *request = &declared->request;
    if (declared->kind == SP_PUSH_CONSTANT)
        return (Claim){declared, UINT64_MAX - 1, UINT64_MAX};
    if (!sp_is_numbered(request))
        return (Claim){declared, 0, 0};
    uint64_t first =
        ((uint64_t)request->set << 32) + request->number +
        (request->has_binding ? 0 : sp_binding_shift(options, request->class_, request->set));
    return (Claim){declared, first, first + (request->has_binding ? 1 : declared->count ?: 1)};
}

static void add_resources(Finder *finder, const HlslProgram *program, SpSet set,
                          const SpCompileOptions *options)
{
    SpDeclareds all = sp_list_declared(program, "");
    SP_VEC(Claim) varying = {0};
    SP_EACH (declared, all) {
        add_layout(finder, declared->variable->type);
        if (!sp_minus(finder->space, set, declared->variable->when))
            continue;
        Claim claim = claim_of(declared, options);
        SP_EACH (earlier, varying) {
            if (!strcmp(earlier->declared->name, declared->name))
                keep_apart(finder, earlier->declared->variable, declared->variable,
                           "'%s' is declared in more than one way");
            else if (earlier->first < claim.end && claim.first < earlier->end)
                keep_apart(finder, earlier->declared->variable, declared->variable,
                           "'%s' has the binding of a resource of other permutations");
        }
        SP_PUSH(varying, claim);
    }
    SP_VEC_FREE(varying);
}

static uint64_t count_bytes(const HlslType *type)
{
    uint64_t size =
        hlsl_is_numeric(type) ? hlsl_lanes(type) * (hlsl_scalars[type->scalar].width / 8U) : 0;
    if (type->kind == TYPE_STRUCT)
        SP_EACH (slot, type->record->slots)
            size += count_bytes((*slot)->type);
    return type->kind == TYPE_ARRAY ? type->length * count_bytes(type->element) : size;
}

/* A module has the memory of all its permutations, which may be more than any device offers. */
static void add_shared_memory(Finder *finder, const HlslProgram *program, SpSet set)
{
    static const char format[] = "'%s' makes the groupshared memory of all permutations too large";
    uint64_t total = 0;
    SP_EACH (global, program->globals)
        total += (*global)->storage == STORAGE_GROUPSHARED ? count_bytes((*global)->type) : 0;
    SP_EACH (global, program->globals)
        if ((*global)->storage == STORAGE_GROUPSHARED && total > PROMISED_SHARED_BYTES)
            add_members(finder, (*global)->type, add_presence(finder, *global, set, format),
                        format);
}

static void add_own_constants(Finder *finder, const HlslProgram *program)
{
    HlslVariables constants = {0};
    SP_EACH (global, program->globals) {
        const HlslAttribute *id = hlsl_attribute((*global)->attributes, "vk::constant_id");
        for (size_t i = 0; id && i < constants.count; i++)
            if (hlsl_attribute(constants.items[i]->attributes, id->name)->numbers[0] ==
                id->numbers[0])
                keep_apart(finder, constants.items[i], *global,
                           "the constant '%s' is declared in more than one way");
        if (id)
            SP_PUSH(constants, *global);
    }
    SP_VEC_FREE(constants);
}

SpBarriers sp_find_barriers(const HlslProgram *program, SpSpace *space, SpSet set,
                            const SpRoots *roots, const SpCompileOptions *options)
{
    Finder finder = {space, .arena = program->arena};
    SP_EACH (root, *roots)
        add_root(&finder, root, set);
    add_resources(&finder, program, set, options);
    add_shared_memory(&finder, program, set);
    add_own_constants(&finder, program);
    SP_EACH (global, program->globals)
        add_expression(&finder, (*global)->initial);
    SP_EACH (function, program->functions)
        add_statement(&finder, (*function)->body);
    sp_map_free(&finder.seen);
    return finder.barriers;
}
