#include "diff/words.h"

#include <ctype.h>
#include <string.h>

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static size_t measure_word(const char *start)
{
    size_t length = 1;
    if (*start == '"') {
        length += strcspn(start + 1, "\"\n");
        return length + (start[length] == '"');
    }
    bool is_number = isdigit((unsigned char)*start);
    while (is_in_name(*start) && (is_in_name(start[length]) || (is_number && start[length] == '.')))
        length++;
    return length;
}

void sp_split_words(const char *text, SpWords *words)
{
    while (*(text += strspn(text, " \t"))) {
        SP_PUSH(*words, (SpWord){text, (uint32_t)measure_word(text), 0});
        text += SP_LAST(*words).length;
    }
}

bool sp_word_is(const SpWord *word, const char *text)
{
    return word->length == strlen(text) && memcmp(word->start, text, word->length) == 0;
}

bool sp_word_has_stable_name(const SpWord *word)
{
    const char *name = word->start;
    return name[0] == '_' && isdigit((unsigned char)name[1]) &&
           strspn(name + 1, "0123456789abcdefghijklmnopqrstuvwxyz") == SP_STABLE_NAME_LENGTH - 1;
}
