/* The tokens under rewriting. A rewrite reads them and records edits, which take effect together
 * when it commits, so that indices hold while it runs. */
#ifndef SHADERPERM_FRONT_GLSLANG_REWRITE_TEXT_H
#define SHADERPERM_FRONT_GLSLANG_REWRITE_TEXT_H

#include "base/map.h"
#include "front/glslang/rewrite/dialect.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *text;
    uint32_t position;
    int partner; /* the matching bracket, or the token itself */
    int parent;  /* the bracket that encloses it, or NONE */
    bool removed;
} Token;

typedef struct {
    int before, order;
    Token token;
} Insertion;

typedef struct Names Names;

typedef struct {
    SP_VEC(Token) tokens;
    int count;
    SP_VEC(Insertion) insertions;
    bool edited, ever_edited;
    int depth;    /* the deepest nesting of brackets */
    int deepest;  /* where that is */
    bool damaged; /* the brackets do not match */
    SpMap provided;
    Names *names; /* made on demand, and dropped at each commit */
    SpTree *tree; /* the result's, once it is read */
    SpDialectOptions options;
    SpRewritten *result;
    SpDiags *messages;
    SpArena *arena;
} Text;

enum { NONE = -1 };

/* "" past either end. */
static inline const char *word(const Text *text, int at)
{
    return at >= 0 && at < text->count ? text->tokens.items[at].text : "";
}

static inline bool is(const Text *text, int at, const char *wanted)
{
    const char *found = word(text, at);
    return *found == *wanted && !strcmp(found, wanted);
}

/* Whether the token is a single one of these characters. */
static inline bool is_mark(const Text *text, int at, const char *marks)
{
    const char *found = word(text, at);
    return *found && !found[1] && strchr(marks, *found);
}

static inline bool is_name(const Text *text, int at)
{
    char first = *word(text, at);
    return isalpha((unsigned char)first) || first == '_';
}

static inline bool is_number(const Text *text, int at)
{
    const char *found = word(text, at);
    return isdigit((unsigned char)found[*found == '.']);
}

static inline int partner(const Text *text, int at)
{
    return at >= 0 && at < text->count ? text->tokens.items[at].partner : at;
}

static inline int parent(const Text *text, int at)
{
    return at >= 0 && at < text->count ? text->tokens.items[at].parent : NONE;
}

/* 0 past either end. */
static inline uint32_t position_of(const Text *text, int at)
{
    return at >= 0 && at < text->count ? text->tokens.items[at].position : 0;
}

void sp_text_read(Text *text, const char *lines);
void sp_text_commit(Text *text);
void sp_text_free(Text *text);

/* `list` has a space between words. */
bool sp_word_in(const char *wanted, const char *list);
/* The first of the marks from `at` on, outside brackets; or the bracket that closes around `at`. */
int sp_find_mark(const Text *text, int at, const char *marks);
/* The first token of the statement, member or parameter that holds `at`. */
int sp_statement_start(const Text *text, int at);
/* Whether a token from `start` up to `end` is in the list. */
bool sp_range_has(const Text *text, int start, int end, const char *list);
/* The first token of argument `index` in the brackets that open at `open`, or NONE. */
int sp_argument(const Text *text, int open, int index);
int sp_argument_count(const Text *text, int open);
/* The comma or bracket that ends the argument which starts at `at`. */
int sp_argument_end(const Text *text, int at);

/* New tokens have a space between them, and take the position of the token `like`. */
void sp_insert(Text *text, int before, int like, const char *format, ...) SP_PRINTF(4, 5);
void sp_replace(Text *text, int at, const char *format, ...) SP_PRINTF(3, 4);
/* Puts a function of our own at the top, unless it is there already. */
void sp_provide(Text *text, int like, const char *format, ...) SP_PRINTF(3, 4);
/* Puts tokens before and after a range. */
void sp_wrap(Text *text, int start, int end, const char *before, const char *after);
/* Copies keep their positions. */
void sp_copy(Text *text, int before, int start, int end);
void sp_erase(Text *text, int start, int end);
/* Unlike the other edits, this one shows at once. `spelling` must outlive the text. */
void sp_respell(Text *text, int at, const char *spelling);

void sp_refuse(Text *text, int at, const char *format, ...) SP_PRINTF(3, 4);
void sp_caution(Text *text, int at, const char *message);

#endif
