#include "pp/lines.h"

#include "pp/preprocessor.h"

#include <string.h>

void sp_family_written_lines(const SpFamily *family, const char *path, SpWrittenLines *out)
{
    const SpFile *file = sp_sources_file(family->state->sources, path);
    if (!file)
        return;
    SP_EACH (line, file->lines) {
        const char *name =
            line->kind == SP_LINE_TEXT ? "" : sp_atom_text(family->atoms, line->head->text);
        SP_PUSH(*out, (SpWrittenLine){name, line->head, line->tokens, line->count});
    }
}
