/* Side effects, which tell whether an expression may be repeated or read late. */
#include "front/glslang/rewrite/tree.h"

#include "base/text.h"

enum { IS_KNOWN = 1, WRITES_THIS = 2, WRITES_ELSEWHERE = 4 };
enum { MAX_CALL_DEPTH = 32 };

typedef struct {
    SpTree *tree;
    int depth; /* of the calls that are being followed */
    unsigned effects;
    const HlslVariable *watched;
    bool writes_watched;
} Writes;

static unsigned effects_of(SpTree *tree, const HlslFunction *function, int depth);

static bool is_own(const HlslVariable *variable)
{
    return variable && variable->storage <= STORAGE_THIS;
}

static void note_target(Writes *writes, const HlslExpr *target)
{
    const HlslVariable *root = hlsl_root(target);
    writes->writes_watched |= root && root == writes->watched;
    writes->effects |= !root || !is_own(root)          ? WRITES_ELSEWHERE
                       : root->storage == STORAGE_THIS ? WRITES_THIS
                                                       : 0;
}

static bool intrinsic_writes(const HlslIntrinsic *intrinsic)
{
    return sp_starts_with(intrinsic->name, "Interlocked") || intrinsic->id == FN_clip ||
           intrinsic->receiver == ON_RW_BYTES || intrinsic->receiver == ON_COUNTED ||
           intrinsic->receiver == ON_APPEND || intrinsic->receiver == ON_CONSUME ||
           intrinsic->receiver == ON_STREAM;
}

/* Tells whether the call has any. A method's object is always passed as an output. */
static bool note_call(Writes *writes, const HlslExpr *call)
{
    bool is_method = call->kind == EXPR_CALL && call->function->self;
    unsigned effects = call->kind == EXPR_CALL
                           ? effects_of(writes->tree, call->function, writes->depth)
                       : intrinsic_writes(call->intrinsic) ? WRITES_ELSEWHERE
                                                           : 0;
    bool has_any = effects & WRITES_ELSEWHERE;
    writes->effects |= effects & WRITES_ELSEWHERE;
    for (uint32_t i = is_method && !(effects & WRITES_THIS); i < call->count; i++) {
        if (call->operands[i] && call->operands[i]->kind == EXPR_OUTPUT) {
            note_target(writes, call->operands[i]);
            has_any = true;
        }
    }
    return has_any;
}

static bool note_writes(const HlslExpr *expr, void *context)
{
    Writes *writes = context;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE)
        note_target(writes, expr->operands[0]);
    else if (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC)
        note_call(writes, expr);
    return false;
}

static bool discards(const HlslStmt *stmt)
{
    if (!stmt)
        return false;
    bool found = stmt->kind == STMT_DISCARD || discards(stmt->body) || discards(stmt->otherwise);
    SP_EACH (inner, stmt->statements)
        found = found || discards(*inner);
    return found;
}

static unsigned effects_of(SpTree *tree, const HlslFunction *function, int depth)
{
    function = function->definition;
    if (!function || depth > MAX_CALL_DEPTH)
        return WRITES_THIS | WRITES_ELSEWHERE;
    uint8_t *known = &tree->effects[function->number];
    if (!*known) {
        Writes writes = {.tree = tree, .depth = depth + 1};
        *known = IS_KNOWN;
        sp_find_in_statement(function->body, note_writes, &writes);
        *known |= writes.effects | (discards(function->body) ? WRITES_ELSEWHERE : 0);
    }
    return *known;
}

/* In the order of the text, callees mostly come first, so that few calls are followed. */
static Writes start_noting(SpTree *tree)
{
    const HlslFunctions *functions = &tree->program->functions;
    if (functions->count && !tree->effects[SP_LAST(*functions)->number])
        SP_EACH (function, *functions)
            effects_of(tree, *function, 0);
    return (Writes){.tree = tree};
}

bool sp_call_has_effects(SpTree *tree, const HlslExpr *call)
{
    Writes writes = start_noting(tree);
    return note_call(&writes, call);
}

bool sp_may_change(SpTree *tree, const HlslExpr *expr, const HlslExpr *place)
{
    Writes writes = start_noting(tree);
    writes.watched = hlsl_root(place);
    sp_find_expr(expr, note_writes, &writes);
    if (is_own(writes.watched) || writes.writes_watched)
        return writes.writes_watched;
    while (place->kind == EXPR_FIELD || place->kind == EXPR_SWIZZLE ||
           (place->kind == EXPR_INDEX && place->operands[0]->type->kind != TYPE_OBJECT))
        place = place->operands[0];
    bool is_writable =
        place->kind == EXPR_VARIABLE
            ? !(place->variable->qualifiers & QUALIFIER_CONST)
            : place->kind == EXPR_INDEX && place->operands[0]->type->object->is_writable;
    return is_writable && (writes.effects & WRITES_ELSEWHERE);
}
