/* Names for temporaries that survive edits elsewhere.
 *
 * A number changes with every statement inserted before it, and a hash of all that a value depends
 * on changes with every edit upstream. So a temporary is named after the least that tells it from
 * the others: the opening of its definition, then all of that, then the definitions of its
 * first operand to a small depth, then those of all operands, then its first use. Those that are
 * still alike are counted, but only since the last distinctive statement. */
#include "base/text.h"
#include "diff/snapshot.h"
#include "diff/words.h"
#include "spirv/assembly.h"

#include <ctype.h>
#include <string.h>

enum {
    OPENING,
    DEFINITION,
    DEEPEST_FIRST_OPERAND = DEFINITION + 3,
    DEEPEST_OPERANDS = DEEPEST_FIRST_OPERAND + 2,
    FIRST_USE,
    NEIGHBOUR,
    LEVEL_COUNT
};
enum { OPENING_NAMES = 3, MAX_SPAN = 96 };

typedef struct {
    size_t first, end; /* words */
} Span;

typedef struct {
    size_t first_word, defining_word, next_word; /* each plus 1; 0 if there is none */
    Span definition, use;
    uint64_t signatures[LEVEL_COUNT];
    char name[SP_STABLE_NAME_LENGTH + 1];
} Temporary;

typedef struct {
    bool is_spirv;
    SpWords words;
    SP_VEC(Temporary) temporaries; /* a word's number for one is its index plus 1 */
} Namer;

static bool word_is(const Namer *namer, size_t at, const char *text)
{
    return at < namer->words.count && sp_word_is(&namer->words.items[at], text);
}

static bool is_assigned(const Namer *namer, size_t at)
{
    return word_is(namer, at + 1, "=") && !word_is(namer, at + 2, "=");
}

static bool is_id(const Namer *namer, size_t at)
{
    return at && word_is(namer, at - 1, "%");
}

static Span line_around(const Namer *namer, size_t at)
{
    Span span = {at, at};
    while (span.first && at - span.first < MAX_SPAN / 4 && !word_is(namer, span.first - 1, "\n"))
        span.first--;
    while (span.end < namer->words.count && span.end - at < MAX_SPAN &&
           !word_is(namer, span.end, "\n"))
        span.end++;
    return span;
}

/* The part of a word that is renamed: all of an id, or the "_12" of "_12" and "_12_copy". */
static size_t numbered_length(const Namer *namer, const SpWord *word)
{
    if (namer->is_spirv)
        return word->length;
    size_t length = word->start[0] == '_' ? 1 + strspn(word->start + 1, "0123456789") : 0;
    return length > 1 && (length == word->length || word->start[length] == '_') ? length : 0;
}

/* The disassembler also counts nameless variables (%_, %__0), and names a type after the number of
 * what it holds (%_ptr_UniformConstant_12). */
static bool is_numbered_id(const Namer *namer, size_t at, const SpMap *numbered)
{
    const SpWord *word = &namer->words.items[at];
    size_t underscores = strspn(word->start, "_");
    if (underscores != 1 || word->length == 1)
        return underscores + strspn(word->start + underscores, "0123456789") == word->length;
    if (sp_starts_with(word->start, "_struct_"))
        return true;
    if (at + 2 >= namer->words.count || !sp_starts_with(word[2].start, "OpType"))
        return false;
    for (size_t i = at + 2, end = line_around(namer, at).end; i < end; i++)
        if (is_id(namer, i) && sp_map_get(numbered, sp_word_hash(&namer->words.items[i])))
            return true;
    return false;
}

static void note_mention(Namer *namer, size_t at, size_t number)
{
    Temporary *temporary = &namer->temporaries.items[number - 1];
    namer->words.items[at].temporary = (uint32_t)number;
    if (!temporary->first_word)
        temporary->first_word = at + 1;
    else if (!temporary->next_word)
        temporary->next_word = at + 1;
    if (!temporary->defining_word && is_assigned(namer, at)) {
        temporary->defining_word = at + 1;
        temporary->next_word = 0;
    }
}

static void find_temporaries(Namer *namer)
{
    SpMap numbers = {0};
    for (size_t at = 0; namer->is_spirv && at < namer->words.count; at++) {
        if (is_id(namer, at) && is_assigned(namer, at) && is_numbered_id(namer, at, &numbers)) {
            SP_PUSH(namer->temporaries, (Temporary){0});
            sp_map_put(&numbers, sp_word_hash(&namer->words.items[at]), namer->temporaries.count);
        }
    }
    for (size_t at = 0; at < namer->words.count; at++) {
        const SpWord *word = &namer->words.items[at];
        size_t length = numbered_length(namer, word);
        if (!length || (namer->is_spirv && !is_id(namer, at)))
            continue;
        SpHash key = sp_hash(word->start, length);
        if (!namer->is_spirv && !sp_map_get(&numbers, key)) {
            SP_PUSH(namer->temporaries, (Temporary){0});
            sp_map_put(&numbers, key, namer->temporaries.count);
        }
        if (sp_map_get(&numbers, key))
            note_mention(namer, at, sp_map_get(&numbers, key));
    }
    sp_map_free(&numbers);
}

/* What is declared but never assigned is known by its type: `Params& _12`, `Params { ... } _12`. */
static Span find_type(const Namer *namer, size_t at)
{
    if (at && word_is(namer, at - 1, "}"))
        while (at && !word_is(namer, at, "{"))
            at--;
    size_t first = at ? at - 1 : 0;
    while (first && at - first < MAX_SPAN && strchr("&*\n", *namer->words.items[first].start))
        first--;
    return (Span){first, at};
}

static void find_spans(const Namer *namer, Temporary *temporary)
{
    size_t defining = temporary->defining_word, first = temporary->first_word;
    if (temporary->next_word)
        temporary->use = line_around(namer, temporary->next_word - 1);
    if (!defining) {
        temporary->definition = find_type(namer, first - 1);
    } else if (word_is(namer, defining + 1, "OpLabel")) {
        /* A block is known by the branch that leads to it, and then by how it starts. */
        Span *branch = &temporary->definition;
        *branch = line_around(namer, first - 1);
        if (word_is(namer, branch->first, "OpSelectionMerge") ||
            word_is(namer, branch->first, "OpLoopMerge"))
            branch->end = line_around(namer, branch->end + 1).end;
        temporary->use = line_around(namer, defining + 3);
    } else {
        temporary->definition = line_around(namer, defining - 1);
    }
}

/* Other temporaries count by their signature at `level`; at OPENING they are all alike. */
static uint64_t hash_span(const Namer *namer, const Temporary *own, Span span, size_t level,
                          bool only_first)
{
    uint64_t hash = 0;
    for (size_t at = span.first; at < span.end && at < namer->words.count; at++) {
        const SpWord *word = &namer->words.items[at];
        if (!word->temporary) {
            hash = sp_mix(hash, sp_word_hash(word).low);
            continue;
        }
        const Temporary *other = &namer->temporaries.items[word->temporary - 1];
        hash = sp_mix(hash, other == own ? 1 : level == OPENING ? 2 : other->signatures[level]);
        if (only_first && other != own)
            level = OPENING;
    }
    return hash;
}

static uint64_t hash_opening(const Namer *namer, Span span)
{
    uint64_t hash = 0;
    for (size_t at = span.first, names = 0; at < span.end && names < OPENING_NAMES; at++) {
        const SpWord *word = &namer->words.items[at];
        if (!word->temporary && (isalpha((unsigned char)*word->start) || *word->start == '_')) {
            hash = sp_mix(hash, sp_word_hash(word).low);
            names++;
        }
    }
    return hash;
}

static uint64_t sign(const Namer *namer, const Temporary *own, size_t level)
{
    if (level == OPENING)
        return hash_opening(namer, own->definition);
    if (level < FIRST_USE)
        return hash_span(namer, own, own->definition, level - 1, level <= DEEPEST_FIRST_OPERAND);
    return sp_mix(own->signatures[DEFINITION + 1],
                  hash_span(namer, own, own->use, DEFINITION, false));
}

static uint64_t count_one_more(SpMap *counts, SpHash key)
{
    uint64_t count = sp_map_get(counts, key) + 1;
    sp_map_put(counts, key, count);
    return count;
}

/* `alike` counts the temporaries of each signature and level. */
static size_t find_telling_level(const Temporary *temporary, const SpMap *alike)
{
    size_t level = 0;
    while (level < NEIGHBOUR && sp_map_get(alike, sp_key(temporary->signatures[level], level)) > 1)
        level++;
    return level;
}

/* By the place of the first use, since variables are all defined at the top. */
static void sign_by_neighbours(Namer *namer, const SpMap *alike)
{
    uint64_t neighbour = 0;
    for (size_t at = 0; at < namer->words.count; at++) {
        uint32_t number = namer->words.items[at].temporary;
        if (!number)
            continue;
        Temporary *own = &namer->temporaries.items[number - 1];
        if (at + 1 == own->first_word || at + 1 == own->next_word)
            own->signatures[NEIGHBOUR] = sp_mix(own->signatures[DEFINITION], neighbour);
        if (at + 1 == own->defining_word && find_telling_level(own, alike) <= DEFINITION + 1)
            neighbour = own->signatures[DEFINITION + 1];
    }
}

static void spell_name(uint64_t hash, char *name)
{
    name[0] = '_';
    for (size_t i = 1; i < SP_STABLE_NAME_LENGTH; i++) {
        unsigned base = i == 1 ? 10 : 36;
        name[i] = "0123456789abcdefghijklmnopqrstuvwxyz"[hash % base];
        hash /= base;
    }
}

static void choose_names(Namer *namer)
{
    SpMap alike = {0}, turns = {0}, taken = {0};
    SP_EACH (word, namer->words)
        if (!word->temporary && sp_word_has_stable_name(word))
            sp_map_put(&taken, sp_hash(word->start, SP_STABLE_NAME_LENGTH), 1);
    for (size_t level = 0; level < NEIGHBOUR; level++) {
        SP_EACH (temporary, namer->temporaries) {
            temporary->signatures[level] = sign(namer, temporary, level);
            count_one_more(&alike, sp_key(temporary->signatures[level], level));
        }
    }
    sign_by_neighbours(namer, &alike);
    SP_EACH (temporary, namer->temporaries) {
        uint64_t signature = temporary->signatures[find_telling_level(temporary, &alike)];
        do {
            uint64_t turn = count_one_more(&turns, sp_key(signature, 0));
            spell_name(sp_mix(signature, turn), temporary->name);
        } while (count_one_more(&taken, sp_hash(temporary->name, SP_STABLE_NAME_LENGTH)) > 1);
    }
    sp_map_free(&alike);
    sp_map_free(&turns);
    sp_map_free(&taken);
}

static void rename_temporaries(const char *text, bool is_spirv, SpBuf *out)
{
    Namer namer = {.is_spirv = is_spirv};
    sp_split_words(text, &namer.words);
    find_temporaries(&namer);
    SP_EACH (temporary, namer.temporaries)
        find_spans(&namer, temporary);
    choose_names(&namer);
    SP_EACH (word, namer.words) {
        if (!word->temporary)
            continue;
        sp_buf_add(out, text, (size_t)(word->start - text));
        sp_buf_puts(out, namer.temporaries.items[word->temporary - 1].name);
        text = word->start + numbered_length(&namer, word);
    }
    sp_buf_puts(out, text);
    SP_VEC_FREE(namer.words);
    SP_VEC_FREE(namer.temporaries);
}

bool sp_stable_text(SpTarget target, const SpBuf *artifact, SpBuf *text)
{
    bool is_spirv = target == SP_TARGET_SPIRV;
    SpBuf listing = {0};
    bool is_sound = !is_spirv || sp_disassemble(artifact, &listing);
    if (is_sound)
        rename_temporaries(sp_buf_text(is_spirv ? &listing : artifact), is_spirv, text);
    sp_buf_free(&listing);
    return is_sound;
}
