/* Finds the classes of equal text. Splitting on each condition alone would give 2^40 classes for
 * forty #ifs that each add the same line, so classes whose text so far is equal are merged after
 * every run. What is left are prefixes of the distinct texts. */
#include "slice/live_text.h"

#include <string.h>

/* Prefixes can outnumber whole texts for a while. */
enum { SPARE_PREFIXES = 4096 };
enum { BLAME_SAMPLES = 16, BLAME_VALUES = 64, MOST_AXES_BLAMED = 64 };

typedef struct {
    SpSet when;
    SpRollingHash hash;
    size_t token_count;
} Prefix;
typedef SP_VEC(Prefix) Prefixes;

static SpHash key_of(SpRollingHash hash)
{
    return sp_key(hash.lanes[0], hash.lanes[1]);
}

/* The prefixes are disjoint, so one that holds the whole run is the only one to take it. Finding
 * its twin directly keeps a long #elif ladder from costing a table of all prefixes at each branch.
 */
static void merge_one(SpSpace *space, Prefixes *prefixes, size_t index)
{
    Prefix grown = prefixes->items[index];
    SP_EACH (twin, *prefixes) {
        if (twin != &prefixes->items[index] &&
            sp_hash_equal(key_of(twin->hash), key_of(grown.hash))) {
            twin->when = sp_or(space, twin->when, grown.when);
            prefixes->items[index] = prefixes->items[--prefixes->count];
            return;
        }
    }
}

/* Gives the run to those of the prefix's permutations that take it. Returns their prefix. */
static size_t extend(SpSpace *space, Prefixes *prefixes, size_t index, const SpRun *run,
                     SpSet taking)
{
    Prefix *prefix = &prefixes->items[index];
    Prefix longer = {taking, sp_rolling_extend(prefix->hash, run),
                     prefix->token_count + run->count};
    if (taking == prefix->when) {
        *prefix = longer;
        return index;
    }
    prefix->when = sp_minus(space, prefix->when, run->when);
    SP_PUSH(*prefixes, longer);
    return prefixes->count - 1;
}

/* True if some prefixes may have become equal. None has if they all took the run. */
static bool take_run(SpSpace *space, Prefixes *prefixes, const SpRun *run, SpSet within)
{
    SpSet takers = sp_and(space, within, run->when);
    for (size_t i = 0, count = prefixes->count; i < count; i++) {
        SpSet when = prefixes->items[i].when;
        SpSet taking = takers == within ? when : sp_and(space, when, run->when);
        if (!taking)
            continue;
        size_t longer = extend(space, prefixes, i, run, taking);
        if (taking == takers) {
            merge_one(space, prefixes, longer);
            return false;
        }
    }
    return takers && takers != within;
}

static void merge_equal(SpSpace *space, Prefixes *prefixes, SpMap *seen)
{
    size_t kept = 0;
    sp_map_clear(seen);
    SP_EACH (prefix, *prefixes) {
        uint64_t earlier = sp_map_get(seen, key_of(prefix->hash));
        if (earlier) {
            prefixes->items[earlier - 1].when =
                sp_or(space, prefixes->items[earlier - 1].when, prefix->when);
        } else {
            prefixes->items[kept++] = *prefix;
            sp_map_put(seen, key_of(prefix->hash), kept);
        }
    }
    prefixes->count = kept;
}

typedef struct {
    SpClass class_;
    const SpChoice *first_member;
    size_t axis_count;
} Ranked;

static int by_first_member(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    for (size_t axis = 0; axis < a->axis_count; axis++) {
        if (a->first_member[axis] != b->first_member[axis])
            return a->first_member[axis] - b->first_member[axis];
    }
    return 0;
}

static SpClass class_of(const Prefix *prefix)
{
    return (SpClass){prefix->when,
                     sp_hash_field(key_of(prefix->hash), "tokens", &prefix->token_count,
                                   sizeof prefix->token_count),
                     prefix->token_count, false, NULL};
}

void sp_slice_add_stand_in(SpSlice *slice, SpSet when)
{
    SpChoice point[SP_MAX_AXES];
    Prefix whole = {.when = when};
    sp_set_first(slice->family->space, when, point);
    SP_EACH (run, slice->text->runs) {
        if (!sp_set_contains(slice->family->space, run->when, point))
            continue;
        whole.hash = sp_rolling_extend(whole.hash, run);
        whole.token_count += run->count;
    }
    SP_PUSH(slice->classes, class_of(&whole));
    SP_LAST(slice->classes).is_stand_in = true;
}

SpClass sp_class_stand_in(const SpSlice *slice, const SpClass *class_)
{
    SpChoice point[SP_MAX_AXES];
    sp_set_first(slice->family->space, class_->when, point);
    return (SpClass){sp_set_point(slice->family->space, point), class_->hash, class_->token_count,
                     false, NULL};
}

void sp_slice_sort(SpSlice *slice)
{
    size_t axis_count = slice->family->shader->axis_count;
    SpArena *arena = sp_arena_new();
    SP_VEC(Ranked) ranked = {0};
    SP_EACH (class_, slice->classes) {
        SpChoice *member = SP_NEW(arena, SpChoice, axis_count);
        sp_set_first(slice->family->space, class_->when, member);
        SP_PUSH(ranked, (Ranked){*class_, member, axis_count});
    }
    SP_SORT(ranked, by_first_member);
    for (size_t i = 0; i < ranked.count; i++)
        slice->classes.items[i] = ranked.items[i].class_;
    SP_VEC_FREE(ranked);
    sp_arena_free(arena);
}

bool sp_classes_find(SpSlice *slice, SpSet within, size_t limit)
{
    SpSpace *space = slice->family->space;
    Prefixes prefixes = {0};
    SpMap seen = {0};
    /* Equal text under other options is another class. */
    for (size_t i = 0; i < slice->family->option_parts.count; i++) {
        SpSet part = sp_and(space, within, slice->family->option_parts.items[i]);
        if (part)
            SP_PUSH(prefixes, (Prefix){.when = part, .hash = {{i, i}}});
    }
    SP_EACH (run, slice->text->runs) {
        if (take_run(space, &prefixes, run, within))
            merge_equal(space, &prefixes, &seen);
        if (sp_space_overflowed(space) ||
            (prefixes.count > limit && prefixes.count - limit > SPARE_PREFIXES))
            break;
    }
    bool fits = prefixes.count <= limit;
    for (size_t i = 0; fits && i < prefixes.count; i++)
        SP_PUSH(slice->classes, class_of(&prefixes.items[i]));
    sp_slice_sort(slice);
    SP_VEC_FREE(prefixes);
    sp_map_free(&seen);
    return fits;
}

/* How many texts the axis alone makes of this permutation. */
static size_t count_neighbours(const SpSlice *slice, SpSet within, SpChoice *point, size_t axis)
{
    const SpFamily *family = slice->family;
    SpChoice own = point[axis];
    SpMap texts = {0};
    for (size_t value = 0; value < family->shader->axes[axis].value_count && value < BLAME_VALUES;
         value++) {
        point[axis] = (SpChoice)value;
        if (!sp_set_contains(family->space, within, point))
            continue;
        SpRollingHash hash = {0};
        SP_EACH (run, slice->text->runs) {
            if (sp_set_contains(family->space, run->when, point))
                hash = sp_rolling_extend(hash, run);
        }
        sp_map_put(&texts, key_of(hash), 1);
    }
    point[axis] = own;
    size_t count = texts.count ? texts.count : 1;
    sp_map_free(&texts);
    return count;
}

typedef struct {
    size_t axis;
    double factor;
} Blame;

static int by_factor(const void *first, const void *second)
{
    const Blame *a = first, *b = second;
    if (a->factor != b->factor)
        return a->factor < b->factor ? 1 : -1;
    return a->axis < b->axis ? -1 : 1;
}

/* The classes are too many to count, so the factors come from a sample. */
void sp_classes_blame(const SpSlice *slice, SpSet within, SpBuf *out)
{
    SpSpace *space = slice->family->space;
    const SpShader *shader = slice->family->shader;
    SpSet sample = sp_set_sample(space, within, BLAME_SAMPLES, 1);
    SpChoice *point = sp_calloc(shader->axis_count, sizeof *point);
    bool *tested = sp_calloc(shader->axis_count, sizeof *tested);
    SP_EACH (run, slice->text->runs)
        sp_set_support(space, run->when, tested);

    SP_VEC(Blame) blames = {0};
    for (size_t axis = 0; axis < shader->axis_count; axis++) {
        size_t texts = 0;
        for (bool more = tested[axis] && sp_set_first(space, sample, point); more;
             more = sp_set_next(space, sample, point))
            texts += count_neighbours(slice, within, point, axis);
        if (texts)
            SP_PUSH(blames, (Blame){axis, (double)texts / (double)sp_set_count(space, sample)});
    }
    SP_SORT(blames, by_factor);
    /* Axes that a constraint ties together cannot be varied alone, and all come out as 1. */
    while (blames.count && blames.items[0].factor > 1 && SP_LAST(blames).factor <= 1)
        blames.count--;
    for (size_t i = 0; i < blames.count && i < MOST_AXES_BLAMED; i++) {
        sp_buf_printf(out, "%s%s", i ? ", " : "", shader->axes[blames.items[i].axis].name);
        if (blames.items[i].factor > 1)
            sp_buf_printf(out, " (x%.2g)", blames.items[i].factor);
    }
    if (blames.count > MOST_AXES_BLAMED)
        sp_buf_printf(out, " and %zu more", blames.count - MOST_AXES_BLAMED);
    SP_VEC_FREE(blames);
    free(tested);
    free(point);
}
