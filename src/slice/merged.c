/* The conditions are words: the axes, the table of the members, the tables that tokens have, and
 * then for each run its length and its table's number from 1, or 0 if every member has it. */
#include "slice/merged.h"

#include "slice/live_text.h"

#include <string.h>

static SpTable table_of(SpFamily *family, SpSet set)
{
    return sp_table_build(family->space, &set, &(uint32_t){1}, 1, family->arena);
}

static void list_sets(SpSlice *slice)
{
    SpFamily *family = slice->family;
    SpLiveText *text = slice->text;
    SpMap numbers = {0};
    SP_EACH (run, text->runs) {
        if (!sp_map_get(&numbers, sp_key(run->when, 0))) {
            SP_ARENA_PUSH(family->arena, text->sets,
                          (SpRunSet){run->when, sp_minus(family->space, SP_ALL, run->when),
                                     table_of(family, run->when)});
            sp_map_put(&numbers, sp_key(run->when, 0), text->sets.count);
        }
        run->set_number = (uint32_t)sp_map_get(&numbers, sp_key(run->when, 0)) - 1;
    }
    sp_map_free(&numbers);
}

void sp_slice_add_merged(SpSlice *slice, SpSet members)
{
    SpFamily *family = slice->family;
    SpLiveText *text = slice->text;
    SpClass class_ = {.when = sp_and(family->space, members, family->selected)};
    if (!class_.when)
        return;
    if (!text->sets.count)
        list_sets(slice);
    SpMerged *merged = SP_NEW(family->arena, SpMerged, 1);
    *merged =
        (SpMerged){table_of(family, members), SP_NEW(family->arena, uint8_t, text->sets.count)};
    for (size_t i = 0; i < text->sets.count; i++)
        if (sp_set_meets(family->space, members, text->sets.items[i].when))
            merged->presence[i] =
                sp_set_meets(family->space, members, text->sets.items[i].otherwise)
                    ? SP_IN_SOME_MEMBERS
                    : SP_IN_ALL_MEMBERS;
    if (!memchr(merged->presence, SP_IN_SOME_MEMBERS, text->sets.count)) {
        sp_slice_add_stand_in(slice, class_.when);
        SP_LAST(slice->classes).is_stand_in = false;
        return;
    }
    SpRollingHash tokens = {0};
    SP_EACH (run, text->runs) {
        if (!merged->presence[run->set_number])
            continue;
        tokens = sp_rolling_extend(tokens, run);
        class_.token_count += run->count;
    }
    SpBuf bytes = {0};
    class_.merged = merged;
    sp_class_conditions(slice, &class_, &bytes);
    class_.hash = sp_hash_field(sp_key(tokens.lanes[0], tokens.lanes[1]), "conditions", bytes.data,
                                bytes.size);
    SP_PUSH(slice->classes, class_);
    sp_buf_free(&bytes);
}

static void put_word(SpBuf *out, size_t word)
{
    sp_buf_add(out, &(uint32_t){(uint32_t)word}, sizeof(uint32_t));
}

/* Its length in words comes first, which is 0 for NULL. */
static void put_text(SpBuf *out, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    put_word(out, text ? length / 4 + 1 : 0);
    if (text) {
        sp_buf_puts(out, text);
        sp_buf_add(out, "\0\0\0", 4 - length % 4);
    }
}

static void put_table(SpBuf *out, const SpTable *table)
{
    put_word(out, table->root);
    put_word(out, table->word_count);
    if (table->word_count)
        sp_buf_add(out, table->words, table->word_count * sizeof *table->words);
}

static void put_axes(SpBuf *out, const SpSlice *slice)
{
    const SpShader *shader = slice->family->shader;
    put_word(out, shader->axis_count);
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        put_text(out, axis->name);
        put_word(out, axis->one_of);
        put_word(out, slice->constant_ids[i]);
        put_word(out, axis->value_count);
        for (size_t value = 0; value < axis->value_count; value++) {
            put_text(out, axis->values[value].macro);
            put_text(out, axis->values[value].text);
        }
    }
}

void sp_class_conditions(const SpSlice *slice, const SpClass *class_, SpBuf *bytes)
{
    const SpLiveText *text = slice->text;
    sp_buf_truncate(bytes, 0);
    if (!class_->merged)
        return;
    const uint8_t *presence = class_->merged->presence;
    uint32_t *numbers = sp_calloc(text->sets.count, sizeof *numbers), count = 0;
    for (size_t i = 0; i < text->sets.count; i++)
        numbers[i] = presence[i] == SP_IN_SOME_MEMBERS ? ++count : 0;
    put_axes(bytes, slice);
    put_table(bytes, &class_->merged->members);
    put_word(bytes, count);
    for (size_t i = 0; i < text->sets.count; i++)
        if (numbers[i])
            put_table(bytes, &text->sets.items[i].table);
    uint32_t length = 0, number = 0;
    SP_EACH (run, text->runs) {
        if (!presence[run->set_number])
            continue;
        if (numbers[run->set_number] != number) {
            put_word(bytes, length);
            put_word(bytes, number);
            length = 0;
        }
        number = numbers[run->set_number];
        length += run->count;
    }
    put_word(bytes, length);
    put_word(bytes, number);
    free(numbers);
}

typedef struct {
    const uint32_t *at;
    size_t left;
    bool is_damaged; /* from then on, everything reads as zero */
} Reader;

static uint32_t get_word(Reader *reader, size_t most)
{
    reader->is_damaged |= !reader->left || *reader->at > most;
    if (reader->is_damaged)
        return 0;
    reader->left--;
    return *reader->at++;
}

static const uint32_t *get_words(Reader *reader, size_t *count)
{
    *count = get_word(reader, reader->left - 1);
    reader->left -= *count;
    return (reader->at += *count) - *count;
}

static const char *get_text(Reader *reader)
{
    size_t count;
    const char *text = (const char *)get_words(reader, &count);
    reader->is_damaged |= count && text[4 * count - 1];
    return count ? text : NULL;
}

static SpSet get_set(Reader *reader, SpSpace *space)
{
    size_t axis_count;
    const SpAxis *axes = sp_space_axes(space, &axis_count);
    SpTable table = {.root = get_word(reader, UINT32_MAX)};
    SpSet sets[2] = {0};
    table.words = get_words(reader, &table.word_count);
    reader->is_damaged |= !sp_table_is_sound(&table, axes, axis_count, 2);
    if (!reader->is_damaged)
        sp_table_sets(&table, space, sets, 2);
    return sets[1];
}

static void get_axes(Reader *reader, SpConditions *conditions)
{
    size_t count = get_word(reader, SP_MAX_AXES);
    SpAxis *axes = SP_NEW(conditions->arena, SpAxis, count + 1);
    uint32_t *ids = SP_NEW(conditions->arena, uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        axes[i].name = get_text(reader);
        axes[i].one_of = get_word(reader, 1);
        ids[i] = get_word(reader, UINT32_MAX);
        axes[i].value_count = get_word(reader, SP_MAX_AXIS_VALUES);
        reader->is_damaged |= !axes[i].name || !axes[i].value_count;
        SpDefine *values = SP_NEW(conditions->arena, SpDefine, axes[i].value_count + 1);
        for (size_t value = 0; value < axes[i].value_count; value++) {
            values[value].macro = get_text(reader);
            values[value].text = get_text(reader);
        }
        axes[i].values = values;
    }
    conditions->constant_ids = ids;
    conditions->space = sp_space_new(axes, reader->is_damaged ? 0 : count);
}

bool sp_conditions_read(SpBytes bytes, size_t token_count, SpConditions *conditions)
{
    *conditions = (SpConditions){.arena = sp_arena_new()};
    Reader reader = {sp_arena_copy(conditions->arena, bytes.data, bytes.size), bytes.size / 4,
                     false};
    get_axes(&reader, conditions);
    SpSpace *space = conditions->space;
    conditions->members = get_set(&reader, space);
    size_t count = get_word(&reader, reader.left);
    SpSet *sets = SP_NEW(conditions->arena, SpSet, count + 1);
    sets[0] = SP_ALL;
    for (size_t i = 1; i <= count; i++)
        sets[i] = sp_and(space, conditions->members, get_set(&reader, space));
    while (reader.left && !reader.is_damaged) {
        size_t length = get_word(&reader, token_count - conditions->by_token.count);
        SpSet set = sets[get_word(&reader, count)];
        while (length--)
            SP_PUSH(conditions->by_token, set);
    }
    return !reader.is_damaged && conditions->members && conditions->by_token.count == token_count &&
           !sp_space_overflowed(space);
}

void sp_conditions_free(SpConditions *conditions)
{
    if (conditions->space)
        sp_space_free(conditions->space);
    SP_VEC_FREE(conditions->by_token);
    sp_arena_free(conditions->arena);
}
