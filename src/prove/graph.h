/* Terms outside their table, so that those of two shaders can meet in a third. */
#ifndef SHADERPERM_PROVE_GRAPH_H
#define SHADERPERM_PROVE_GRAPH_H

#include "prove/terms.h"

/* A node's number is 1 + its place, and its arguments are such numbers, lower than its own. */
typedef struct {
    Node *nodes;    /* by number */
    SpHash *hashes; /* by number: equal for nodes that are alike all the way down */
    uint32_t count;
} Graph;

/* Text, in the arena, for the roots and their parts. `numbers` gets each root's. What an opaque
 * term depends on is left out. */
const char *sp_graph_write(Terms *terms, const TermList *roots, uint32_t *numbers, SpArena *arena);
/* What it fills lives in the arena. False for text that the writer did not make. */
bool sp_graph_read(const char *text, SpArena *arena, Graph *graph);

/* Sets the flags, by number, of all that the flagged nodes are made from. */
void sp_graph_mark_parts(const Graph *graph, bool *is_marked);

typedef struct {
    const Graph *graph;
    Terms *terms;
    uint64_t salt; /* sets its inputs apart from another graph's of the same names */
    Term *images;  /* by number; the caller zeroes them, and may fill some in */
} GraphImport;

/* NO_TERM for the number 0. */
Term sp_graph_import(const GraphImport *import, uint32_t number);

#endif
