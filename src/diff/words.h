/* Generated GLSL, MSL and SPIR-V text, cut into words. */
#ifndef SHADERPERM_DIFF_WORDS_H
#define SHADERPERM_DIFF_WORDS_H

#include "base/hash.h"
#include "base/vec.h"

/* A name, a number, a string, a newline or one other character. Spaces are no words. */
typedef struct {
    const char *start; /* in the text */
    uint32_t length;
    uint32_t temporary; /* the user's own number for it, or 0 */
} SpWord;
typedef SP_VEC(SpWord) SpWords;

/* A stable name is an underscore, a digit and four digits or small letters. */
enum { SP_STABLE_NAME_LENGTH = 6 };

/* Appends the words of the text. */
void sp_split_words(const char *text, SpWords *words);
bool sp_word_is(const SpWord *word, const char *text);
/* Whether it is a stable name, perhaps with a suffix such as "_copy". */
bool sp_word_has_stable_name(const SpWord *word);

static inline SpHash sp_word_hash(const SpWord *word)
{
    return sp_hash(word->start, word->length);
}

/* Extends a hash of a sequence. */
static inline uint64_t sp_mix(uint64_t so_far, uint64_t next)
{
    const uint64_t pair[] = {so_far, next};
    return sp_hash(pair, sizeof pair).low;
}

#endif
