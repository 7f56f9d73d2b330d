/* The text of #if expressions. Each is made together with its negation, so that is free. */
#ifndef SHADERPERM_COND_EXPRESSION_H
#define SHADERPERM_COND_EXPRESSION_H

#include "cond/space.h"

typedef enum { SP_OP_NONE, SP_OP_COMPARE, SP_OP_XOR, SP_OP_AND, SP_OP_OR } SpOperator;

typedef struct SpExpr {
    const char *text;
    size_t length;
    SpOperator outermost; /* in the text; SP_OP_NONE also for !(...) */
    bool is_number;       /* may be true without being 1 */
    uint32_t first_axis;  /* operands are sorted by it */
    const struct SpExpr *negation;
    const struct SpExpr *const *factors; /* if it means a conjunction */
    size_t factor_count;
} SpExpr;

extern const SpExpr sp_expr_true, sp_expr_false;

/* Results live in the arena, and borrow their texts and operands. */
SpExpr *sp_expr_atom(SpArena *arena, uint32_t axis, SpOperator outermost, const char *text,
                     const char *negated_text);
const SpExpr *sp_expr_all(SpArena *arena, const SpExpr *const *operands, size_t count);
const SpExpr *sp_expr_and(SpArena *arena, const SpExpr *a, const SpExpr *b);
const SpExpr *sp_expr_xor(SpArena *arena, const SpExpr *a, const SpExpr *b);
/* As an operand of arithmetic: worth 0 or 1, and in parentheses if it needs them. */
const char *sp_expr_as_bit(SpArena *arena, const SpExpr *expr);

/* What a test must say about one value. */
typedef enum { SP_MARK_FREE, SP_MARK_YES, SP_MARK_NO } SpMark;

/* Each takes a mark for each value, and replaces the free ones with what its result says. */
const SpExpr *sp_test_axis(SpArena *arena, const SpAxis *axes, uint32_t axis, SpMark *marks);

typedef struct {
    const char *subject; /* a macro, or a sum in parentheses */
    uint32_t axis;
    const int64_t *numbers; /* all that it can be, rising */
    size_t count;
    bool equality_only;
} SpScale;

const SpExpr *sp_test_scale(SpArena *arena, const SpScale *scale, SpMark *marks);

/* Formulas for sets that have no short one. Both are NULL if they would be longer than `limit`,
 * and neither makes nodes. The first spells the diagram out as a tree. */
const char *sp_spell_tree(const SpSpace *space, SpSet set, size_t limit, SpArena *arena);
/* The second runs it as a state machine, in linear size, if it is at most 16 nodes wide. */
const char *sp_spell_machine(const SpSpace *space, SpSet set, size_t limit, SpArena *arena);

#endif
