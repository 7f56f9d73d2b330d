/* Whether matrices are stored by rows or by columns. */
#include "front/glslang/rewrite/rewrites.h"

#include <stdio.h>
#include <strings.h>

void sp_set_default_packing(Text *text)
{
    if (text->options.row_major && text->count)
        sp_insert(text, 0, 0, "#pragma pack_matrix(row_major)");
}

static const char *read_packing(const char *token)
{
    char packing[16];
    if (*token != '#' || sscanf(token, "# pragma pack_matrix ( %15[A-Za-z_]", packing) != 1)
        return NULL;
    return !strcasecmp(packing, "row_major") ? "row_major" : "column_major";
}

static bool is_packed_matrix(Text *text, const Declaration *declaration)
{
    int open = parent(text, declaration->name);
    return declaration->kind == VARIABLE &&
           (declaration->type.traits & (MATRIX | RESOURCE)) == MATRIX &&
           sp_type_end(text, declaration->type_start) == declaration->name &&
           (open == NONE || sp_block_keyword(text, open) != NONE) &&
           sp_find_qualifier(text, declaration, "row_major column_major static groupshared") ==
               NONE;
}

/* glslang obeys the pragma a token early, and takes for a whole buffer, with the structs in it, the
 * packing that holds at its end. So each matrix is told its own. */
void sp_spell_out_packing(Text *text)
{
    bool has_pragma = false;
    for (int at = 0; at < text->count; at++) {
        if (!read_packing(word(text, at)))
            continue;
        has_pragma = true;
        if (is(text, at - 1, "}") && parent(text, at) == NONE)
            sp_insert(text, at, at, ";");
    }
    if (!has_pragma)
        return;
    const char *packing = "column_major";
    int at = 0;
    SP_EACH (declaration, sp_names(text)->all) {
        for (; at < declaration->type_start; at++)
            packing = read_packing(word(text, at)) ?: packing;
        if (is_packed_matrix(text, declaration))
            sp_insert(text, declaration->type_start, declaration->type_start, "%s", packing);
    }
}
