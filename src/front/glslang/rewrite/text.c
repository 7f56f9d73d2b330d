#include "front/glslang/rewrite/text.h"

#include "front/glslang/rewrite/names.h"

static void match_brackets(Text *text)
{
    Token *tokens = text->tokens.items;
    int open = NONE, depth = 0;
    text->count = (int)text->tokens.count;
    for (int at = 0; at < text->count; at++) {
        char mark = tokens[at].text[0];
        tokens[at].partner = at;
        tokens[at].parent = open;
        if (mark == '(' || mark == '[' || mark == '{') {
            open = at;
            if (++depth > text->depth) {
                text->depth = depth;
                text->deepest = at;
            }
        } else if (mark == ')' || mark == ']' || mark == '}') {
            if (open == NONE || tokens[open].text[0] != mark - (mark == ')' ? 1 : 2)) {
                text->damaged = true;
                continue;
            }
            tokens[at].partner = open;
            tokens[open].partner = at;
            open = tokens[at].parent = tokens[open].parent;
            depth--;
        }
    }
    text->damaged |= open != NONE;
}

void sp_text_read(Text *text, const char *lines)
{
    text->arena = sp_arena_new();
    for (char *rest = sp_arena_strdup(text->arena, lines); rest && *rest;) {
        uint32_t position = (uint32_t)text->tokens.count + 1;
        SP_PUSH(text->tokens, (Token){.text = strsep(&rest, "\n"), .position = position});
    }
    match_brackets(text);
}

static int compare_insertions(const void *a, const void *b)
{
    const Insertion *left = a, *right = b;
    return left->before != right->before ? left->before - right->before
                                         : left->order - right->order;
}

void sp_text_commit(Text *text)
{
    if (!text->edited)
        return;
    SP_SORT(text->insertions, compare_insertions);
    Token *old = text->tokens.items;
    memset(&text->tokens, 0, sizeof text->tokens);
    SP_RESERVE(text->tokens, (size_t)text->count + text->insertions.count);
    size_t next = 0;
    for (int at = 0; at <= text->count; at++) {
        for (; next < text->insertions.count && text->insertions.items[next].before == at; next++)
            SP_PUSH(text->tokens, text->insertions.items[next].token);
        if (at < text->count && !old[at].removed)
            SP_PUSH(text->tokens, old[at]);
    }
    free(old);
    text->insertions.count = 0;
    text->edited = false;
    text->ever_edited = true;
    sp_forget_names(text);
    match_brackets(text);
}

void sp_text_free(Text *text)
{
    sp_forget_names(text);
    sp_map_free(&text->provided);
    SP_VEC_FREE(text->tokens);
    SP_VEC_FREE(text->insertions);
    sp_arena_free(text->arena);
}

bool sp_word_in(const char *wanted, const char *list)
{
    size_t length = strlen(wanted);
    for (const char *at = list; length && (at = strstr(at, wanted)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

int sp_find_mark(const Text *text, int at, const char *marks)
{
    while (at < text->count && !is_mark(text, at, marks) && partner(text, at) >= at)
        at = partner(text, at) + 1;
    return at;
}

int sp_statement_start(const Text *text, int at)
{
    int open = parent(text, at);
    const char *ends = is(text, open, "(") ? ",;" : ";}";
    while (at - 1 > open && !is_mark(text, at - 1, ends) && *word(text, at - 1) != '#')
        at = partner(text, at - 1);
    return at;
}

bool sp_range_has(const Text *text, int start, int end, const char *list)
{
    for (int at = start; at < end; at++)
        if (sp_word_in(word(text, at), list))
            return true;
    return false;
}

/* The comma of vector<float, 2> parts no arguments. */
int sp_argument_end(const Text *text, int at)
{
    while (!is(text, at, ",") && at < text->count && partner(text, at) >= at)
        at = is(text, at + 1, "<") && sp_is_template(text, at) ? sp_type_end(text, at)
                                                               : partner(text, at) + 1;
    return at;
}

static int next_argument(const Text *text, int at)
{
    at = sp_argument_end(text, at);
    return is(text, at, ",") ? at + 1 : NONE;
}

int sp_argument(const Text *text, int open, int index)
{
    int at = partner(text, open) > open + 1 ? open + 1 : NONE;
    for (; index > 0 && at != NONE; index--)
        at = next_argument(text, at);
    return at;
}

int sp_argument_count(const Text *text, int open)
{
    int count = 0;
    for (int at = sp_argument(text, open, 0); at != NONE; at = next_argument(text, at))
        count++;
    return count;
}

static void add_insertion(Text *text, int before, const char *spelling, int like)
{
    like = like < text->count ? like : text->count - 1;
    Token token = {.text = spelling, .position = text->tokens.items[like].position};
    before = before < text->count ? before : text->count;
    SP_PUSH(text->insertions, (Insertion){before, (int)text->insertions.count, token});
    text->edited = true;
}

static void insert_words(Text *text, int before, int like, char *words)
{
    while (words)
        add_insertion(text, before, strsep(&words, *words == '#' ? "\n" : " "), like);
}

void sp_insert(Text *text, int before, int like, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    insert_words(text, before, like, sp_arena_vprintf(text->arena, format, arguments));
    va_end(arguments);
}

void sp_replace(Text *text, int at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    insert_words(text, at, at, sp_arena_vprintf(text->arena, format, arguments));
    va_end(arguments);
    sp_erase(text, at, at + 1);
}

void sp_provide(Text *text, int like, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *function = sp_arena_vprintf(text->arena, format, arguments);
    va_end(arguments);
    SpHash key = sp_hash_text(function);
    if (!sp_map_add(&text->provided, key))
        return;
    insert_words(text, 0, like, function);
}

void sp_wrap(Text *text, int start, int end, const char *before, const char *after)
{
    sp_insert(text, start, start, "%s", before);
    sp_insert(text, end, end - 1, "%s", after);
}

void sp_copy(Text *text, int before, int start, int end)
{
    for (int at = start; at < end && at < text->count; at++)
        add_insertion(text, before, word(text, at), at);
}

void sp_erase(Text *text, int start, int end)
{
    for (int at = start; at < end && at < text->count; at++)
        text->tokens.items[at].removed = text->edited = true;
}

void sp_respell(Text *text, int at, const char *spelling)
{
    text->tokens.items[at].text = spelling;
    text->edited = true;
}

static SpPlace place_of(const Text *text, int at)
{
    return (SpPlace){NULL, text->tokens.items[at].position, 0};
}

void sp_refuse(Text *text, int at, const char *format, ...)
{
    if (sp_diags_status(text->messages))
        return;
    va_list arguments;
    va_start(arguments, format);
    sp_diag(text->messages, SP_SHADER_ERROR, place_of(text, at), "%s",
            sp_arena_vprintf(text->arena, format, arguments));
    va_end(arguments);
}

void sp_caution(Text *text, int at, const char *message)
{
    sp_diag(text->messages, SP_WARNING, place_of(text, at), "%s", message);
}
