/* Reasons about terms under a condition, where their form alone says too little.
 *
 * An integer is taken apart into bits, each a condition on the bits of what it is made from. A
 * float that depends on few such bits is a table with an entry for each of their combinations. So
 * an id that is shifted, divided by 255, stored, multiplied, rounded and masked comes out as the
 * very bits that went in. What is too large for this becomes a new unknown, which loses no truth.
 */
#ifndef SHADERPERM_PROVE_SOLVER_H
#define SHADERPERM_PROVE_SOLVER_H

#include "prove/rewrite.h"

enum { MAX_SELECTORS = 16 };

typedef struct {
    Number value;
    bool is_known;
} TableEntry;

/* Bit i of an entry's index is the truth of selector i. */
typedef struct {
    uint32_t count;
    Term selectors[MAX_SELECTORS];
    TableEntry *entries;
} ValueTable;

/* Must not move. A "fact" below is a condition that sp_solver_truth gave, or is made of such. */
typedef struct {
    Terms *terms;
    Term given; /* a fact: what is given, and how its atoms bear on each other */
    SpMap truths, bits, tables;
    TermList comparisons; /* of floats with constants */
    Rewriter simplifier;
    size_t first_work, entries;
    uint32_t first_term, depth;
    SpArena *arena;
} Solver;

/* solver.c */
void sp_solver_begin(Solver *solver, Terms *terms, Term given);
void sp_solver_end(Solver *solver);
/* False only if the condition never holds together with what is given. */
bool sp_solver_allows(Solver *solver, Term condition);
bool sp_solver_allows_fact(Solver *solver, Term fact);
/* A term that is equal wherever the given condition holds, without the parts which that decides. */
Term sp_solver_simplify(Solver *solver, Term term);
/* True only if bits or tables show the two to be equal wherever the fact holds. */
bool sp_solver_equates(Solver *solver, Term a, Term b, Term fact, double tolerance);
/* Whether there is effort left to look inside one more term. */
bool sp_solver_can_descend(const Solver *solver);
/* Adds to what is given how a comparison of a float with a constant bears on the others. */
void sp_solver_relate(Solver *solver, Term comparison);

/* blast.c */
Term sp_solver_truth(Solver *solver, Term condition);
/* A fact for each bit of an integer, the lowest first. */
const Term *sp_solver_bits(Solver *solver, Term integer);

/* tables.c. Each is NULL if it would be too large. */
const ValueTable *sp_solver_table(Solver *solver, Term term);
/* That of an operation or a choice, from those of its arguments. */
const ValueTable *sp_solver_tabulate(Solver *solver, Term term);
/* A boolean one: whether the two are within a share of each other. */
const ValueTable *sp_table_compare(Solver *solver, const ValueTable *a, const ValueTable *b,
                                   double tolerance);
/* The fact that a bit of the value is set. It is `unknown` for an entry that is not known. */
Term sp_table_bit(Solver *solver, const ValueTable *table, unsigned bit, Term unknown);

/* equality.c: as sp_terms_are_equal, for what the solver is given. Rounding that is ignored is that
 * of sums and of products with constants. */
bool sp_solver_proves_equal(Solver *solver, Term a, Term b, bool ignores_rounding);

/* bounds.c */
typedef struct {
    uint64_t ones, limit; /* the bits that an integer may set, and its greatest value */
} Bounds;

Bounds sp_term_bounds(Terms *terms, Term integer);

#endif
