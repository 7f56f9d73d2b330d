/* Debug information. A module serves every permutation with the same live tokens, wherever those
 * stand, and outlives edits that only move them. So lines of the sources would be wrong or stale.
 * The module carries its own source instead: the tokens, laid out a statement to a line. */
#include "spirv/passes.h"

#include <ctype.h>
#include <string.h>

/* What one instruction can hold, with room for its other words. */
enum { MAX_CHUNK = 4 * 65000, MAX_INDENT = 16 };

typedef struct {
    SpBuf text;
    SP_VEC(uint32_t) lines; /* by token position, less 1 */
    uint32_t line, braces, parentheses;
    bool at_line_start;
} Listing;

static bool is_one_of(const char *token, const char *marks)
{
    return token[0] && (token[1] == '\n' || !token[1]) && strchr(marks, token[0]);
}

/* Leaves out only spaces without which the tokens still stay apart. */
static bool needs_space(const char *previous, const char *token)
{
    bool after_value =
        isalpha((unsigned char)*previous) || *previous == '_' || is_one_of(previous, ")]");
    if (is_one_of(token, "([.") && after_value)
        return false;
    return !is_one_of(token, ",;)]") && !is_one_of(previous, "([.");
}

static void end_line(Listing *listing)
{
    if (listing->at_line_start)
        return;
    sp_buf_putc(&listing->text, '\n');
    listing->line++;
    listing->at_line_start = true;
}

static void add_token(Listing *listing, const char *previous, const char *token, size_t length)
{
    bool closes = is_one_of(token, "}"), is_directive = *token == '#';
    if (closes || is_directive || is_one_of(token, "{") ||
        (is_one_of(previous, "}") && !is_one_of(token, ",;)")))
        end_line(listing);
    listing->braces -= closes && listing->braces;
    if (listing->at_line_start)
        sp_buf_printf(&listing->text, "%*s",
                      4 * (int)(listing->braces < MAX_INDENT ? listing->braces : MAX_INDENT), "");
    else if (needs_space(previous, token))
        sp_buf_putc(&listing->text, ' ');
    sp_buf_add(&listing->text, token, length);
    SP_PUSH(listing->lines, listing->line);
    listing->at_line_start = false;

    listing->braces += is_one_of(token, "{");
    listing->parentheses += is_one_of(token, "(");
    listing->parentheses -= is_one_of(token, ")") && listing->parentheses;
    if (is_directive || is_one_of(token, "{") || (is_one_of(token, ";") && !listing->parentheses))
        end_line(listing);
}

static void lay_out(Listing *listing, const char *text)
{
    for (const char *previous = ""; *text;) {
        size_t length = strcspn(text, "\n");
        add_token(listing, previous, text, length);
        previous = text;
        text += length + (text[length] != '\0');
    }
    end_line(listing);
}

static void embed(SpModule *module, SpId file, const SpBuf *text)
{
    SpInst *place =
        sp_insert_text(module, module->entry_point, SpvOpString, "r", &file, "permutation.hlsl");
    for (size_t at = 0; at < text->size;) {
        size_t size = text->size - at < MAX_CHUNK ? text->size - at : MAX_CHUNK;
        while (size > 1 && (text->data[at + size] & 0xc0) == 0x80) /* inside a UTF-8 character */
            size--;
        const char *chunk = sp_arena_copy(module->arena, text->data + at, size);
        place = at ? sp_insert_text(module, place, SpvOpSourceContinued, "", NULL, chunk)
                   : sp_insert_text(module, place, SpvOpSource, "lli",
                                    (uint32_t[]){SpvSourceLanguageHLSL, 500, file}, chunk);
        at += size;
    }
}

void sp_attach_listing(SpModule *module, const char *text)
{
    Listing listing = {.line = 1, .at_line_start = true};
    lay_out(&listing, text);
    SpId file = sp_new_id(module);
    uint32_t current = 0; /* the line in force, which ends with each block */
    SP_EACH_INST(inst, module)
    {
        if (inst->op == SpvOpSource || inst->op == SpvOpSourceContinued)
            sp_remove(inst);
        if (inst->op == SpvOpLabel || inst->op == SpvOpNoLine)
            current = 0;
        if (inst->op != SpvOpLine)
            continue;
        uint32_t position = inst->words[2];
        uint32_t line = position && position <= listing.lines.count
                            ? listing.lines.items[position - 1]
                            : current;
        if (line == current)
            sp_remove(inst);
        inst->words[1] = file;
        inst->words[2] = current = line;
        inst->words[3] = 0;
    }
    embed(module, file, &listing.text);
    sp_buf_free(&listing.text);
    SP_VEC_FREE(listing.lines);
}
