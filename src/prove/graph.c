#include "prove/graph.h"

#include "prove/rewrite.h"

#include <inttypes.h>

enum { MAX_ARGS = 1 << 16 };

static uint32_t count_kept_args(const Node *node)
{
    return node->kind > TERM_CHOICE ? 0 : node->count;
}

static void write_node(const Terms *terms, const Node *node, const uint32_t *numbers, SpBuf *out)
{
    bool is_opaque = node->kind > TERM_CHOICE;
    sp_buf_printf(out, "%x %x %x %x %x %" PRIx64 " %x", is_opaque ? TERM_OPAQUE : node->kind,
                  node->scalar.sort, node->scalar.width, node->is_tainted, node->op,
                  node->value.bits, count_kept_args(node));
    for (uint32_t i = 0; i < count_kept_args(node); i++)
        sp_buf_printf(out, " %x", numbers[sp_node(terms, node->args[i])->place]);
    sp_buf_printf(out, " %s\n",
                  node->label
                      ?: is_opaque ? "memory that the shader also writes"
                                   : "");
}

const char *sp_graph_write(Terms *terms, const TermList *roots, uint32_t *numbers, SpArena *arena)
{
    TermList cone = {0};
    sp_term_cone(terms, roots->items, roots->count, &cone);
    uint32_t *by_place = sp_calloc(cone.count + 1, sizeof *by_place), count = 0;
    SP_EACH (root, *roots)
        by_place[sp_node(terms, *root)->place] = 1;
    for (size_t place = cone.count; place--;) {
        const Node *node = sp_node(terms, cone.items[place]);
        for (uint32_t i = 0; by_place[place] && i < count_kept_args(node); i++)
            by_place[sp_node(terms, node->args[i])->place] = 1;
    }
    SpBuf out = {0};
    for (size_t place = 0; place < cone.count; place++) {
        if (by_place[place]) {
            by_place[place] = ++count;
            write_node(terms, sp_node(terms, cone.items[place]), by_place, &out);
        }
    }
    for (size_t i = 0; i < roots->count; i++)
        numbers[i] = by_place[sp_node(terms, roots->items[i])->place];
    free(by_place);
    SP_VEC_FREE(cone);
    return sp_buf_finish(&out, arena);
}

/* The text becomes NULL after a fault. */
static uint64_t read_number(const char **text, uint64_t limit)
{
    char *end = NULL;
    uint64_t number = *text ? strtoull(*text, &end, 16) : 0;
    *text = end && end != *text && *end == ' ' && number <= limit ? end + 1 : NULL;
    return *text ? number : 0;
}

static bool read_node(const char **text, SpArena *arena, Graph *graph)
{
    uint32_t number = ++graph->count;
    Node *node = &graph->nodes[number];
    node->kind = (uint8_t)read_number(text, TERM_OPAQUE);
    node->scalar.sort = (uint8_t)read_number(text, SORT_HANDLE);
    node->scalar.width = (uint8_t)read_number(text, 64);
    node->is_tainted = read_number(text, 1);
    node->op = (uint32_t)read_number(text, UINT32_MAX);
    node->value.bits = read_number(text, UINT64_MAX);
    node->count = (uint32_t)read_number(text, MAX_ARGS);
    bool is_unique = node->kind == TERM_UNDEFINED || node->kind == TERM_OPAQUE;
    uint64_t head[] = {node->kind, node->scalar.sort, node->scalar.width,    node->is_tainted,
                       node->op,   node->value.bits,  is_unique ? number : 0};
    SpHash hash = sp_hash(head, sizeof head);
    Term *args = SP_NEW(arena, Term, node->count + 1);
    for (uint32_t i = 0; i < node->count; i++) {
        args[i] = (Term)read_number(text, number - 1);
        hash = sp_hash((SpHash[]){hash, graph->hashes[args[i]]}, 2 * sizeof hash);
    }
    if (!*text)
        return false;
    size_t length = strcspn(*text, "\n");
    node->args = args;
    node->label = length ? sp_arena_copy(arena, *text, length) : NULL;
    graph->hashes[number] = hash;
    *text += length + ((*text)[length] != '\0');
    return true;
}

bool sp_graph_read(const char *text, SpArena *arena, Graph *graph)
{
    size_t room = 2;
    for (const char *end = text; (end = strchr(end, '\n')); end++)
        room++;
    *graph = (Graph){SP_NEW(arena, Node, room), SP_NEW(arena, SpHash, room), 0};
    while (*text)
        if (!read_node(&text, arena, graph))
            return false;
    return true;
}

void sp_graph_mark_parts(const Graph *graph, bool *is_marked)
{
    for (uint32_t number = graph->count; number; number--)
        for (uint32_t i = 0; is_marked[number] && i < graph->nodes[number].count; i++)
            is_marked[graph->nodes[number].args[i]] = true;
}

static Term import_node(const GraphImport *import, Node node)
{
    if (node.kind == TERM_UNDEFINED || node.kind == TERM_OPAQUE) {
        /* As a loop's result, so that a tainted one counts as undefined on every path. */
        node.op = SpvOpPhi;
        return sp_term_unique(import->terms, node);
    }
    TermList args = {0};
    for (uint32_t i = 0; i < node.count; i++)
        SP_PUSH(args, import->images[node.args[i]]);
    node.args = args.items;
    node.value.bits ^= node.kind == TERM_READ ? import->salt : 0;
    Term term = sp_term_rebuild(import->terms, node);
    SP_VEC_FREE(args);
    return term;
}

Term sp_graph_import(const GraphImport *import, uint32_t number)
{
    const Graph *graph = import->graph;
    bool *is_needed = sp_calloc(graph->count + 1, sizeof *is_needed);
    is_needed[number] = true;
    sp_graph_mark_parts(graph, is_needed);
    for (uint32_t at = 1; at <= number; at++)
        if (is_needed[at] && !import->images[at])
            import->images[at] = import_node(import, graph->nodes[at]);
    free(is_needed);
    return import->images[number];
}
