#include "diff/text.h"

#include "base/map.h"
#include "diff/line_diff.h"
#include "diff/words.h"

#include <string.h>

enum { CONTEXT = 3, JOINING_GAP = 2 * CONTEXT };
enum { MAX_COMMON = 110, COMMON_END = 36 }; /* in bytes */

static void split_lines(const char *text, SpArena *arena, SpStrings *lines)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        SP_PUSH(*lines, sp_arena_copy(arena, text, length));
        text += length;
    }
}

static void split_again(const char *line, SpWords *words)
{
    words->count = 0;
    sp_split_words(line, words);
}

/* With all temporaries alike. */
static uint64_t hash_masked(const SpWord *word)
{
    size_t skipped = sp_word_has_stable_name(word) ? SP_STABLE_NAME_LENGTH : 0;
    return sp_hash(word->start + skipped, word->length - skipped).low;
}

static SpDiffSide hash_lines(const SpStrings *lines, bool masks, SpArena *arena)
{
    SpDiffSide side = {SP_NEW(arena, uint64_t, lines->count), SP_NEW(arena, bool, lines->count),
                       lines->count};
    SpWords words = {0};
    for (size_t i = 0; i < lines->count; i++) {
        if (!masks) {
            side.hashes[i] = sp_hash(lines->items[i], strlen(lines->items[i])).low;
            continue;
        }
        split_again(lines->items[i], &words);
        SP_EACH (word, words)
            side.hashes[i] = sp_mix(side.hashes[i], hash_masked(word));
    }
    SP_VEC_FREE(words);
    return side;
}

static void find_blocks(SpTextDiff *diff, bool masks)
{
    SpDiffSide before = hash_lines(&diff->old_lines, masks, diff->arena);
    SpDiffSide after = hash_lines(&diff->new_lines, masks, diff->arena);
    sp_diff_lines(&before, &after);
    diff->blocks.count = 0;
    for (size_t i = 0, j = 0; i < before.count || j < after.count; i++, j++) {
        SpBlock block = {.old_first = i, .new_first = j};
        while (i < before.count && !before.is_kept[i])
            i++;
        while (j < after.count && !after.is_kept[j])
            j++;
        block.old_end = i;
        block.new_end = j;
        if (i > block.old_first || j > block.new_first)
            SP_PUSH(diff->blocks, block);
    }
}

/* A one-to-one match of the new text's temporaries with the old one's. */
typedef struct {
    SpMap old_by_new; /* to an index into `old_names`, plus 1 */
    SpMap matched_old;
    SpStrings old_names;
    SpWords old_words, new_words;
} Matching;

static SpHash name_key(const char *name)
{
    return sp_hash(name, SP_STABLE_NAME_LENGTH);
}

static void match_names(Matching *matching, const char *old_line, const char *new_line)
{
    split_again(old_line, &matching->old_words);
    split_again(new_line, &matching->new_words);
    for (size_t i = 0; i < matching->old_words.count && i < matching->new_words.count; i++) {
        const SpWord *before = &matching->old_words.items[i];
        const SpWord *after = &matching->new_words.items[i];
        if (!sp_word_has_stable_name(before) || !sp_word_has_stable_name(after) ||
            sp_map_get(&matching->matched_old, name_key(before->start)) ||
            sp_map_get(&matching->old_by_new, name_key(after->start)))
            continue;
        SP_PUSH(matching->old_names, before->start);
        sp_map_put(&matching->matched_old, name_key(before->start), 1);
        sp_map_put(&matching->old_by_new, name_key(after->start), matching->old_names.count);
    }
}

static const char *rename_line(Matching *matching, const char *line, SpArena *arena)
{
    SpBuf out = {0};
    split_again(line, &matching->new_words);
    SP_EACH (word, matching->new_words) {
        if (!sp_word_has_stable_name(word))
            continue;
        size_t match = sp_map_get(&matching->old_by_new, name_key(word->start));
        sp_buf_add(&out, line, (size_t)(word->start - line));
        sp_buf_add(&out, match ? matching->old_names.items[match - 1] : word->start,
                   SP_STABLE_NAME_LENGTH);
        if (!match && sp_map_get(&matching->matched_old, name_key(word->start)))
            sp_buf_puts(&out, "_new");
        line = word->start + SP_STABLE_NAME_LENGTH;
    }
    sp_buf_puts(&out, line);
    return sp_buf_finish(&out, arena);
}

/* An edited definition can rename its temporary, and with it every use. Lines that are equal but
 * for such names tell which temporary is which. */
static void align_names(SpTextDiff *diff)
{
    find_blocks(diff, true);
    Matching matching = {0};
    size_t old_line = 0, new_line = 0;
    for (size_t i = 0; i <= diff->blocks.count; i++) {
        const SpBlock *block = i < diff->blocks.count ? &diff->blocks.items[i] : NULL;
        for (; old_line < (block ? block->old_first : diff->old_lines.count); old_line++)
            match_names(&matching, diff->old_lines.items[old_line],
                        diff->new_lines.items[new_line++]);
        old_line = block ? block->old_end : old_line;
        new_line = block ? block->new_end : new_line;
    }
    SP_EACH (line, diff->new_lines)
        *line = rename_line(&matching, *line, diff->arena);
    sp_map_free(&matching.old_by_new);
    sp_map_free(&matching.matched_old);
    SP_VEC_FREE(matching.old_names);
    SP_VEC_FREE(matching.old_words);
    SP_VEC_FREE(matching.new_words);
}

/* Gives the sum of the words' hashes, and extends `in_order` by them. */
static uint64_t sum_words(const SpStrings *lines, size_t first, size_t end, uint64_t *in_order)
{
    uint64_t sum = 0;
    SpWords words = {0};
    for (size_t i = first; i < end; i++)
        sp_split_words(lines->items[i], &words);
    SP_EACH (word, words) {
        sum += strchr("()", *word->start) ? 0 : hash_masked(word);
        *in_order = sp_mix(*in_order, hash_masked(word));
    }
    SP_VEC_FREE(words);
    return sum;
}

/* One edit is inlined into a different expression in each variant, so the key leaves out the words
 * that stay. */
static uint64_t find_key(const SpTextDiff *diff, const SpBlock *block)
{
    uint64_t in_order = 0;
    uint64_t taken_out = sum_words(&diff->old_lines, block->old_first, block->old_end, &in_order);
    in_order++;
    uint64_t put_in = sum_words(&diff->new_lines, block->new_first, block->new_end, &in_order);
    return put_in == taken_out ? in_order : put_in - taken_out;
}

void sp_text_diff(SpTextDiff *diff, const char *before, const char *after, bool aligns_names)
{
    diff->arena = sp_arena_new();
    split_lines(before, diff->arena, &diff->old_lines);
    split_lines(after, diff->arena, &diff->new_lines);
    if (aligns_names) {
        align_names(diff);
        find_blocks(diff, false);
    }
    if (!diff->blocks.count) {
        diff->new_lines.count = 0;
        split_lines(after, diff->arena, &diff->new_lines);
        find_blocks(diff, false);
    }
    SP_EACH (block, diff->blocks)
        block->key = find_key(diff, block);
}

void sp_text_diff_free(SpTextDiff *diff)
{
    SP_VEC_FREE(diff->old_lines);
    SP_VEC_FREE(diff->new_lines);
    SP_VEC_FREE(diff->blocks);
    sp_arena_free(diff->arena);
}

typedef struct {
    const SpTextDiff *diff;
    bool abridges;
    SpBuf *out;
} Printer;

/* Appends a part of a line that both sides have, without its middle if it is long. */
static void add_common(const Printer *printer, const char *text, size_t length)
{
    if (!printer->abridges || length <= MAX_COMMON) {
        sp_buf_add(printer->out, text, length);
        return;
    }
    size_t head = COMMON_END, tail = length - COMMON_END;
    while (head < tail && text[head] != ' ')
        head++;
    while (tail > head && text[tail] != ' ')
        tail--;
    sp_buf_printf(printer->out, "%.*s%s%.*s", (int)head, text, head < tail ? " ..." : "",
                  (int)(length - tail), text + tail);
}

/* `other` is the line's counterpart on the other side, or "". */
static void add_line(const Printer *printer, char mark, const char *line, const char *other)
{
    size_t length = strlen(line), other_length = strlen(other), start = 0, end = 0;
    while (line[start] && line[start] == other[start])
        start++;
    while (start + end < length && start + end < other_length &&
           line[length - end - 1] == other[other_length - end - 1])
        end++;
    sp_buf_putc(printer->out, mark);
    add_common(printer, line, start);
    sp_buf_add(printer->out, line + start, length - start - end);
    add_common(printer, line + length - end, end);
    if (line[length - 1] != '\n')
        sp_buf_puts(printer->out, "\n\\ No newline at end of file\n");
}

static void add_context(const Printer *printer, size_t first, size_t end)
{
    const char *const *lines = printer->diff->old_lines.items;
    for (size_t i = first; i < end; i++)
        add_line(printer, ' ', lines[i], lines[i]);
}

static void add_block(const Printer *printer, const SpBlock *block)
{
    const SpStrings *before = &printer->diff->old_lines, *after = &printer->diff->new_lines;
    bool is_paired = block->old_end - block->old_first == block->new_end - block->new_first;
    for (size_t i = block->old_first, j = block->new_first; i < block->old_end; i++, j++)
        add_line(printer, '-', before->items[i], is_paired ? after->items[j] : "");
    for (size_t i = block->old_first, j = block->new_first; j < block->new_end; i++, j++)
        add_line(printer, '+', after->items[j], is_paired ? before->items[i] : "");
}

/* The kept lines before a block; the index after the last block stands for the end. */
static size_t gap_before(const SpTextDiff *diff, size_t index)
{
    const SpBlock *blocks = diff->blocks.items;
    return (index < diff->blocks.count ? blocks[index].old_first : diff->old_lines.count) -
           (index ? blocks[index - 1].old_end : 0);
}

static void add_hunk(const Printer *printer, size_t first, size_t end)
{
    const SpTextDiff *diff = printer->diff;
    const SpBlock *head = &diff->blocks.items[first], *tail = &diff->blocks.items[end - 1];
    size_t lead = gap_before(diff, first) < CONTEXT ? gap_before(diff, first) : CONTEXT;
    size_t trail = gap_before(diff, end) < CONTEXT ? gap_before(diff, end) : CONTEXT;
    size_t old_first = head->old_first - lead, old_count = tail->old_end + trail - old_first;
    size_t new_first = head->new_first - lead, new_count = tail->new_end + trail - new_first;
    sp_buf_printf(printer->out, "@@ -%zu,%zu +%zu,%zu @@\n", old_first + (old_count > 0), old_count,
                  new_first + (new_count > 0), new_count);
    size_t kept = old_first;
    for (const SpBlock *block = head; block <= tail; block++) {
        add_context(printer, kept, block->old_first);
        add_block(printer, block);
        kept = block->old_end;
    }
    add_context(printer, kept, kept + trail);
}

void sp_text_diff_hunks(const SpTextDiff *diff, const bool *is_shown, bool abridges, SpBuf *out)
{
    for (size_t first = 0, end; first < diff->blocks.count; first = end) {
        end = first + 1;
        if (!is_shown[first])
            continue;
        while (end < diff->blocks.count && is_shown[end] && gap_before(diff, end) <= JOINING_GAP)
            end++;
        add_hunk(&(Printer){diff, abridges, out}, first, end);
    }
}
