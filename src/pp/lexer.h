/* Text into preprocessing tokens. */
#ifndef SHADERPERM_PP_LEXER_H
#define SHADERPERM_PP_LEXER_H

#include "base/buf.h"
#include "pp/token.h"

/* Appends the tokens of a file. Its faults go to `problems`, which may be NULL. */
void sp_lex(SpAtoms *atoms, SpAtom file, const char *text, size_t size, SpTokens *out,
            SpDiags *problems);
/* Appends the tokens of made-up text, all with the place and condition of `at`. */
void sp_lex_at(SpAtoms *atoms, const SpToken *at, const char *text, SpTokens *out);
/* The same for a whole line, which may be a directive. */
void sp_lex_line(SpAtoms *atoms, const SpToken *at, const char *text, SpTokens *out);
/* The text of a string token, without its quotes and the backslashes before \\ and \". */
SpAtom sp_unquote(SpAtoms *atoms, SpAtom string);
/* The reverse. A line end, which no literal can hold, becomes '?'. */
void sp_write_string_literal(SpBuf *out, const char *text);

#endif
