/* What the parts of lifting share. Each part of the tree is copied for the permutations that can
 * reach it. */
#ifndef SHADERPERM_LIFT_LIFTER_H
#define SHADERPERM_LIFT_LIFTER_H

#include "lift/lift.h"

typedef struct {
    SpLifted *lifted;
    SpArena *arena;
    SpSpace *space;
    SpMap tests, functions; /* by set; by definition and set */
    HlslVariable **copies;  /* by number: what stands for a variable, if anything does */
    uint32_t source_variable_count;
    bool *is_open; /* by a function's number */
    SpSet split;   /* a part of the set, for which the present statement must be lifted alone */
    size_t size;
    unsigned depth;

    /* For a module that ships. */
    const SpModulePlan *plan;
    SpSet members;
    HlslVariable **constants; /* by axis, once it is used */
    HlslVariables formulas;   /* statics, each after those that it uses */
} Lifter;

#define LIFT_PUSH(l, vec, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(vec).items) lift_pushed = (__VA_ARGS__);                                      \
        SP_ARENA_PUSH((l)->arena, vec, lift_pushed);                                               \
    } while (0)

/* lift.c */

void lift_lose(Lifter *l, SpSet set, uint32_t position, const char *reason);
/* False, with the set lost, past the limits on size and depth. True is followed by `depth--`. */
bool lift_enter(Lifter *l, SpSet set, uint32_t position);
HlslVariable *lift_new_variable(Lifter *l, const HlslType *type, HlslStorage storage);
/* From now on the copy stands for the variable. */
HlslVariable *lift_copy_variable(Lifter *l, const HlslVariable *variable, SpSet set);
/* For the permutations of `within`: whether they are in the set. */
HlslExpr *lift_test(Lifter *l, SpSet set, SpSet within);
Lifter lift_begin(const HlslProgram *program, SpSpace *space, SpArena *arena);
void lift_end(Lifter *l);
/* Copies the statics for the set, and adds those to the lifted globals; the others if asked. */
void lift_globals(Lifter *l, const HlslProgram *program, SpSet set, bool adds_all);
HlslVariable *lift_new_constant(Lifter *l, HlslScalar scalar, uint32_t id, int64_t usual);

/* functions.c */

/* A function that chooses among bodies by tests. */
typedef struct {
    HlslFunction *copy;
    HlslStmt *open; /* the block for the permutations that have no body yet */
    SpSet rest;
} LiftedBodies;
/* It has the definition's own parameters. */
LiftedBodies lift_begin_bodies(Lifter *l, const HlslFunction *first, SpSet set);
/* Of a definition that is declared like the first. */
void lift_add_body(Lifter *l, LiftedBodies *bodies, const HlslFunction *definition, SpSet set);
HlslFunction *lift_function(Lifter *l, const HlslFunction *definition, SpSet set);
/* NULL if the set is lost, or must be split. */
HlslFunction *lift_callee(Lifter *l, const HlslExpr *call, SpSet set);

/* formulas.c */

/* True for the one set and false for the other, by the axes that have constants. */
HlslExpr *lift_formula(Lifter *l, SpSet yes, SpSet no);
/* The constant of an axis, if that is what the pick gives in the set; or NULL. */
HlslExpr *lift_as_axis(Lifter *l, const HlslExpr *pick, SpSet set);

/* expressions.c */

HlslExpr *lift_node(Lifter *l, HlslExprKind kind, const HlslType *type, uint32_t count,
                    HlslExpr *const *operands);
#define LIFT_NODE(kind, type, ...)                                                                 \
    lift_node(l, kind, type, SP_COUNT_OF(((HlslExpr *[]){__VA_ARGS__})),                           \
              (HlslExpr *[]){__VA_ARGS__})
HlslExpr *lift_integer(Lifter *l, const HlslType *type, int64_t value);
HlslExpr *lift_use(Lifter *l, HlslVariable *variable);
HlslExpr *lift_zero(Lifter *l, const HlslType *type);
/* Unlike a zero, it lets a constant that it is chosen against stay one. */
HlslExpr *lift_undefined(Lifter *l, const HlslType *type);
/* Takes NULL. */
HlslExpr *lift_expression(Lifter *l, const HlslExpr *expr, SpSet set);
bool lift_has_effects(const HlslExpr *expr);

/* statements.c */

HlslStmt *lift_new_statement(Lifter *l, HlslStmtKind kind, uint32_t position, HlslExpr *expr);
/* An `if` on the test, with two empty blocks. */
HlslStmt *lift_new_branch(Lifter *l, SpSet set, SpSet within, uint32_t position);
HlslStmt *lift_block(Lifter *l, const HlslStmt *block, SpSet set);

#endif
