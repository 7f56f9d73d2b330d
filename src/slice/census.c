/* Sampling permutations would find the large classes again and again, and miss the many small ones.
 * So this samples the classes themselves while they form: whenever there are too many prefixes,
 * half are dropped and the rest count double.
 *
 * A prefix that has lost the twin which it was to merge with would count twice. So while text is
 * about to repeat, the prefixes that come from one ancestor are a brood, and stay or go together.
 */
#include "slice/census.h"

#include "slice/declarations.h"
#include "slice/live_text.h"

/* Fewer broods would say little of the axes that tell them apart, so the sample grows instead. */
enum { FEWEST_BROODS = 128, MOST_GROWTH = 8 };

struct SpCensus {
    SpSpace *space;
    SpLiveText text;
    bool *continues; /* by run: an earlier one has a later twin, with nothing common between */
};

typedef struct {
    SpSampledClass class_;
    SpRollingHash hash;
    size_t brood; /* equal ones are neighbours */
} Sample;
typedef SP_VEC(Sample) Samples;

typedef struct {
    Samples samples, next;
    SpMap by_text;
    size_t brood_count;
    uint64_t halvings;
} Sampler;

SpSet *sp_census_liveness(SpFamily *family, SpSet within)
{
    SpSet *live = sp_calloc(family->tokens.count, sizeof *live);
    SpOutline outline = {0};
    sp_outline_scan(&outline, family, within);
    if (!sp_space_overflowed(family->space)) {
        sp_outline_mark_live(&outline, within);
        for (size_t i = 0; i < family->tokens.count; i++) {
            uint32_t owner = outline.declaration[i];
            SpSet needed =
                owner == SP_NO_DECLARATION ? SP_ALL : outline.declarations.items[owner].live;
            live[i] = sp_and(family->space, outline.when[i], needed);
        }
    }
    sp_outline_free(&outline);
    return live;
}

static SpHash key_of(SpRollingHash hash)
{
    return sp_key(hash.lanes[0], hash.lanes[1]);
}

static void find_repeats(SpCensus *census, SpSet within)
{
    const SpRun *runs = census->text.runs.items;
    SpMap last_by_text = {0};
    size_t *last_twin = sp_calloc(census->text.runs.count, sizeof *last_twin);
    for (size_t i = census->text.runs.count, stretch = 0; i--;) {
        stretch += runs[i].when == within;
        SpHash key = sp_key(runs[i].hash.lanes[0], runs[i].hash.lanes[1] + stretch);
        if (runs[i].when != within && !sp_map_get(&last_by_text, key))
            sp_map_put(&last_by_text, key, i);
        last_twin[i] = runs[i].when != within ? sp_map_get(&last_by_text, key) : 0;
    }
    for (size_t i = 0, reach = 0; i < census->text.runs.count; i++) {
        census->continues[i] = i && i <= reach;
        reach = last_twin[i] > reach ? last_twin[i] : reach;
    }
    free(last_twin);
    sp_map_free(&last_by_text);
}

SpCensus *sp_census_new(SpFamily *family, SpSet within)
{
    SpCensus *census = sp_calloc(1, sizeof *census);
    census->space = family->space;
    SpSet *live = sp_census_liveness(family, within);
    for (uint32_t i = 0; i < family->tokens.count; i++)
        if (live[i])
            sp_live_text_add(&census->text, family, i, live[i]);
    free(live);
    census->continues = sp_calloc(census->text.runs.count, sizeof *census->continues);
    find_repeats(census, within);
    return census;
}

void sp_census_free(SpCensus *census)
{
    SP_VEC_FREE(census->text.runs);
    SP_VEC_FREE(census->text.tokens);
    sp_buf_free(&census->text.text);
    free(census->continues);
    free(census);
}

static void part_broods(Sampler *sampler)
{
    sampler->brood_count = 0;
    SP_EACH (sample, sampler->samples)
        sample->brood = sampler->brood_count++;
}

/* Keeps one of each two neighbouring broods, which are alike, so the sample stays spread out. Each
 * toss is fresh: one drawn from the text would favour again what it favoured before. */
static void halve(Sampler *sampler)
{
    uint64_t round = sampler->halvings++;
    size_t kept = 0;
    SP_EACH (sample, sampler->samples) {
        const uint64_t toss[] = {round, sample->brood / 2};
        if ((sp_hash(toss, sizeof toss).low ^ sample->brood) & 1)
            continue;
        sample->brood /= 2;
        sample->class_.weight *= 2;
        sampler->samples.items[kept++] = *sample;
    }
    sampler->samples.count = kept;
    sampler->brood_count = (sampler->brood_count + 1) / 2;
}

static void thin_out(Sampler *sampler, size_t limit)
{
    while (sampler->samples.count > limit) {
        if (sampler->brood_count < sampler->samples.count &&
            sampler->brood_count < 2 * FEWEST_BROODS) {
            if (sampler->samples.count <= MOST_GROWTH * limit)
                return;
            if (sampler->brood_count < FEWEST_BROODS / MOST_GROWTH)
                part_broods(sampler);
        }
        halve(sampler);
    }
}

static void keep_sample(SpSpace *space, Sampler *sampler, Sample sample)
{
    if (!sample.class_.when)
        return;
    uint64_t twin = sp_map_get(&sampler->by_text, key_of(sample.hash));
    if (twin) {
        SpSet *when = &sampler->next.items[twin - 1].class_.when;
        *when = sp_or(space, *when, sample.class_.when);
    } else {
        SP_PUSH(sampler->next, sample);
        sp_map_put(&sampler->by_text, key_of(sample.hash), sampler->next.count);
    }
}

static void take_run(SpSpace *space, Sampler *sampler, const SpRun *run, bool is_common)
{
    sampler->next.count = 0;
    sp_map_clear(&sampler->by_text);
    SP_EACH (sample, sampler->samples) {
        Sample taking = {sample->class_, sp_rolling_extend(sample->hash, run), sample->brood};
        if (!is_common)
            taking.class_.when = sp_and(space, sample->class_.when, run->when);
        sample->class_.when = sp_minus(space, sample->class_.when, taking.class_.when);
        keep_sample(space, sampler, taking);
        keep_sample(space, sampler, *sample);
    }
    Samples spare = sampler->samples;
    sampler->samples = sampler->next;
    sampler->next = spare;
}

bool sp_census_sample(const SpCensus *census, SpSet part, size_t limit, SpSampledClasses *out)
{
    Sampler sampler = {0};
    if (part)
        SP_PUSH(sampler.samples, (Sample){.class_ = {part, 1}});
    part_broods(&sampler);
    for (size_t i = 0; i < census->text.runs.count; i++) {
        const SpRun *run = &census->text.runs.items[i];
        SpSet takers = sp_and(census->space, part, run->when);
        if (!census->continues[i])
            part_broods(&sampler);
        if (!takers)
            continue;
        /* Halving in the midst of alternatives would part prefixes that are about to merge. */
        thin_out(&sampler, takers == part ? limit / 4 : limit / 2);
        take_run(census->space, &sampler, run, takers == part);
    }
    SP_EACH (sample, sampler.samples)
        SP_PUSH(*out, sample->class_);
    SP_VEC_FREE(sampler.samples);
    SP_VEC_FREE(sampler.next);
    sp_map_free(&sampler.by_text);
    return !sampler.halvings;
}
