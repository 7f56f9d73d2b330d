/* The pragmas that steer preprocessing are obeyed. The others go to the compiler as they are. */
#include "pp/preprocessor.h"

#include "pp/lexer.h"

#include <string.h>

/* Reads the ("NAME") of push_macro and pop_macro into at->text. */
static bool read_macro_name(SpPreprocessor *pp, SpToken *at, const SpToken *operands, size_t count)
{
    if (count != 4 || operands[1].text != SP_ATOM_OPEN_PAREN ||
        operands[2].kind != SP_TOKEN_STRING) {
        sp_pp_error(pp, *at, "#pragma %s takes a macro's name, as in (\"NAME\")",
                    sp_pp_text(pp, operands));
        return false;
    }
    at->text = sp_unquote(pp->atoms, operands[2].text);
    return true;
}

void sp_pp_pragma(SpExpander *expander, SpToken at, const SpToken *operands, size_t count)
{
    SpPreprocessor *pp = expander->pp;
    const char *name = count ? sp_pp_text(pp, operands) : "";
    if (strcmp(name, "once") == 0) {
        if (pp->frame) {
            SpHash identity = pp->frame->file->identity;
            sp_map_put(&pp->once, identity,
                       sp_or(pp->space, (SpSet)sp_map_get(&pp->once, identity), at.when));
        }
    } else if (strcmp(name, "push_macro") == 0) {
        if (read_macro_name(pp, &at, operands, count))
            sp_macro_push(pp, at);
    } else if (strcmp(name, "pop_macro") == 0) {
        if (read_macro_name(pp, &at, operands, count))
            sp_macro_pop(pp, at);
    } else {
        SpBuf line = {0};
        sp_buf_puts(&line, "#pragma");
        sp_pp_write(pp, operands, count, &line);
        at.text = sp_atom(pp->atoms, line.data);
        at.kind = SP_TOKEN_PRAGMA;
        sp_buf_free(&line);
        sp_pp_event(pp, (SpEvent){.kind = SP_EVENT_PRAGMA, .token = at});
        sp_expander_emit(expander, at);
    }
}
