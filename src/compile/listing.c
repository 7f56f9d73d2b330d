/* The target hlsl: the tokens, laid out a statement to a line. */
#include "compile/run.h"

#include <ctype.h>
#include <string.h>

enum { MAX_INDENT = 16 };

typedef struct {
    SpBuf text;
    uint32_t braces, parentheses;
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
    listing->at_line_start = false;

    listing->braces += is_one_of(token, "{");
    listing->parentheses += is_one_of(token, "(");
    listing->parentheses -= is_one_of(token, ")") && listing->parentheses;
    if (is_directive || is_one_of(token, "{") || (is_one_of(token, ";") && !listing->parentheses))
        end_line(listing);
}

void sp_run_listing(Run *run)
{
    Listing listing = {.at_line_start = true};
    const char *text = run->job->text;
    if (run->job->options.row_major)
        sp_buf_puts(&listing.text, "#pragma pack_matrix(row_major)\n");
    for (const char *previous = ""; *text;) {
        size_t length = strcspn(text, "\n");
        add_token(&listing, previous, text, length);
        previous = text;
        text += length + (text[length] != '\0');
    }
    end_line(&listing);
    run->result->artifacts[SP_ARTIFACT_HLSL] = listing.text;
}
