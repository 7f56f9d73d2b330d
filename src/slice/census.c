/* Sampling permutations would find the large classes again and again, and miss the many small ones.
 * So this samples the classes themselves while they form: whenever there are too many prefixes,
 * half are dropped and the rest count double. */
#include "slice/census.h"

#include "slice/declarations.h"
#include "slice/live_text.h"

typedef struct {
    SpSampledClass class_;
    SpRollingHash hash;
} Sample;
typedef SP_VEC(Sample) Samples;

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

static void keep_sample(SpSpace *space, Samples *kept, SpMap *by_text, Sample sample)
{
    if (!sample.class_.when)
        return;
    SpHash key = sp_key(sample.hash.lanes[0], sample.hash.lanes[1]);
    uint64_t twin = sp_map_get(by_text, key);
    if (twin) {
        SpSet *when = &kept->items[twin - 1].class_.when;
        *when = sp_or(space, *when, sample.class_.when);
    } else {
        SP_PUSH(*kept, sample);
        sp_map_put(by_text, key, kept->count);
    }
}

/* Keeps one of each two neighbours, which are alike, so the sample stays spread out. */
static void halve(Samples *samples)
{
    size_t kept = 0;
    for (size_t i = 0; i < samples->count; i += 2) {
        const SpRollingHash *hash = &samples->items[i].hash;
        size_t chosen = i + (sp_hash(hash, sizeof *hash).low & 1);
        if (chosen == samples->count)
            continue;
        samples->items[kept] = samples->items[chosen];
        samples->items[kept++].class_.weight *= 2;
    }
    samples->count = kept;
}

static bool sample_runs(SpSpace *space, const SpLiveText *text, SpSet within, size_t limit,
                        Samples *samples)
{
    Samples next = {0};
    SpMap by_text = {0};
    bool is_whole = true;
    SP_EACH (run, text->runs) {
        /* Halving in the midst of alternatives would part prefixes that are about to merge. */
        bool is_common = run->when == within;
        while (samples->count > (is_common ? limit / 2 : limit)) {
            halve(samples);
            is_whole = false;
        }
        next.count = 0;
        sp_map_clear(&by_text);
        SP_EACH (sample, *samples) {
            Sample taking = {sample->class_, sp_rolling_extend(sample->hash, run)};
            if (!is_common)
                taking.class_.when = sp_and(space, sample->class_.when, run->when);
            sample->class_.when = sp_minus(space, sample->class_.when, taking.class_.when);
            keep_sample(space, &next, &by_text, taking);
            keep_sample(space, &next, &by_text, *sample);
        }
        Samples spare = *samples;
        *samples = next;
        next = spare;
    }
    SP_VEC_FREE(next);
    sp_map_free(&by_text);
    return is_whole;
}

bool sp_census_classes(SpFamily *family, SpSet within, size_t limit, SpSampledClasses *out)
{
    SpSet *live = sp_census_liveness(family, within);
    SpLiveText text = {0};
    for (uint32_t i = 0; i < family->tokens.count; i++)
        if (live[i])
            sp_live_text_add(&text, family, i, live[i]);
    free(live);

    Samples samples = {0};
    if (within)
        SP_PUSH(samples, (Sample){.class_ = {within, 1}});
    bool is_whole = sample_runs(family->space, &text, within, limit / 2, &samples);
    SP_EACH (sample, samples)
        SP_PUSH(*out, sample->class_);
    SP_VEC_FREE(samples);
    SP_VEC_FREE(text.runs);
    SP_VEC_FREE(text.tokens);
    sp_buf_free(&text.text);
    return is_whole;
}
