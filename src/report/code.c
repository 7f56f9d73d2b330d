/* The code in the page. Which sources get theirs is settled from sizes alone, before any text is
 * kept, so neither memory nor the page depends on the order in which the compiles ended. */
#include "report/state.h"

#include "cond/formula.h"

#include <inttypes.h>
#include <string.h>

static const SpTarget text_targets[] = {SP_TARGET_GLSL, SP_TARGET_MSL};

typedef struct {
    SpReportedShader *shader;
    size_t class_index;
    size_t rank; /* within its shader, from 0 */
} Candidate;

typedef SP_VEC(Candidate) Candidates;

typedef struct {
    SpReport *report;
    size_t room;     /* bytes left of the budget */
    SpMap index_of;  /* by a text's hash: 1 + its index in `texts` */
    SpStrings texts; /* NULL until it is fetched */
    SpArena *arena;
} Library;

typedef struct {
    Library *library;
    const SpReportedShader *shader;
} Fetch;

/* The first class holds the permutation that the picker opens with. */
static int most_wanted_first(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    uint64_t a_count = a->shader->classes[a->class_index].permutations;
    uint64_t b_count = b->shader->classes[b->class_index].permutations;
    if (a->class_index && b->class_index && a_count != b_count)
        return a_count > b_count ? -1 : 1;
    return (a->class_index > b->class_index) - (a->class_index < b->class_index);
}

static int in_turns(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->shader->index > b->shader->index) - (a->shader->index < b->shader->index);
}

static Candidates rank_classes(const SpReport *report)
{
    Candidates all = {0}, own = {0};
    SP_EACH (shader, report->shaders) {
        own.count = 0;
        for (size_t i = 0; i < (*shader)->slice->classes.count; i++)
            SP_PUSH(own, (Candidate){*shader, i, 0});
        SP_SORT(own, most_wanted_first);
        for (size_t i = 0; i < own.count; i++)
            SP_PUSH(all, (Candidate){*shader, own.items[i].class_index, i});
    }
    SP_VEC_FREE(own);
    SP_SORT(all, in_turns);
    return all;
}

/* The live tokens, laid out as they stand in their sources. Those that only some members of a
 * merged class have stand under an #if. */
static void print_source(const SpSlice *slice, const SpClass *class_, SpBuf *out)
{
    SpFamily live = *slice->family;
    SpTokens tokens = {0};
    SpArena *arena = sp_arena_new();
    SpChoice any[SP_MAX_AXES] = {0};
    sp_class_tokens(slice, class_, &tokens);
    SP_EACH (token, tokens)
        token->when = class_->merged ? sp_and(live.space, token->when, class_->when) : class_->when;
    for (size_t first = 0, end = 0; first < tokens.count; first = end) {
        SpSet when = tokens.items[first].when;
        while (end < tokens.count && tokens.items[end].when == when)
            tokens.items[end++].when = SP_ALL;
        live.tokens = (SpTokens){tokens.items + first, end - first, end - first};
        if (when && when != class_->when)
            sp_buf_printf(out, "#if %s\n", sp_set_formula(live.space, when, class_->when, arena));
        if (when)
            sp_family_print(&live, any, false, out);
        if (when && when != class_->when)
            sp_buf_puts(out, "#endif\n");
    }
    sp_arena_free(arena);
    SP_VEC_FREE(tokens);
}

static size_t cost_of(const Library *library, SpHash hash, size_t size)
{
    return sp_map_get(&library->index_of, hash) ? 0 : size;
}

static size_t reserve(Library *library, SpHash hash, size_t size)
{
    if (!sp_map_get(&library->index_of, hash)) {
        library->room -= size;
        SP_PUSH(library->texts, NULL);
        sp_map_put(&library->index_of, hash, library->texts.count);
    }
    return sp_map_get(&library->index_of, hash) - 1;
}

static void keep(Library *library, SpHash hash, const SpBuf *text)
{
    uint64_t known = sp_map_get(&library->index_of, hash);
    if (known && !library->texts.items[known - 1])
        library->texts.items[known - 1] = sp_arena_strdup(library->arena, sp_buf_text(text));
}

/* A source gets all its languages or none. */
static bool admit(Library *library, Candidate candidate)
{
    const SpSlice *slice = candidate.shader->slice;
    const SpClass *sliced = &slice->classes.items[candidate.class_index];
    SpReportedClass *class_ = &candidate.shader->classes[candidate.class_index];
    size_t cost = 0;
    for (size_t i = 0; i < SP_COUNT_OF(text_targets); i++)
        cost += cost_of(library, class_->hashes[text_targets[i]], class_->sizes[text_targets[i]]);
    if (cost + sliced->token_count > library->room)
        return false;
    SpBuf source = {0};
    print_source(slice, sliced, &source);
    SpHash hash = sp_hash(sp_buf_text(&source), source.size);
    class_->has_code = cost + cost_of(library, hash, source.size) <= library->room;
    if (class_->has_code) {
        class_->source_text = reserve(library, hash, source.size);
        keep(library, hash, &source);
        for (size_t i = 0; i < SP_COUNT_OF(text_targets); i++)
            if (class_->sizes[text_targets[i]])
                reserve(library, class_->hashes[text_targets[i]], class_->sizes[text_targets[i]]);
    }
    sp_buf_free(&source);
    return class_->has_code;
}

static void keep_result(void *context, size_t class_index, const SpResult *result)
{
    const Fetch *fetch = context;
    for (size_t i = 0; i < SP_COUNT_OF(text_targets); i++)
        keep(fetch->library, fetch->shader->classes[class_index].hashes[text_targets[i]],
             &result->artifacts[text_targets[i]]);
}

/* The driver has seen each of these jobs, so it runs none again. */
static void fetch_texts(Library *library, SpDriver *driver)
{
    SP_EACH (each, library->report->shaders) {
        const SpReportedShader *shader = *each;
        SpSet wanted = SP_NONE;
        for (size_t i = 0; i < shader->slice->classes.count; i++)
            if (shader->classes[i].has_code && shader->classes[i].is_built)
                wanted = sp_or(shader->family->space, wanted, shader->slice->classes.items[i].when);
        Fetch fetch = {library, shader};
        sp_driver_fetch(driver, &(SpBatch){.slice = shader->slice,
                                           .within = wanted,
                                           .artifacts = shader->targets,
                                           .on_result = keep_result,
                                           .context = &fetch});
    }
}

/* Variants share most of their lines, farther apart than deflate can see. So each distinct line is
 * stored once, and a text is the steps from one line's index to the next. */
static void add_texts(const Library *library, cJSON *packed)
{
    cJSON *lines = sp_report_array(packed, "lines"), *texts = sp_report_array(packed, "texts");
    SpMap number_of = {0};
    SpBuf steps = {0};
    SP_EACH (text, library->texts) {
        sp_buf_truncate(&steps, 0);
        sp_buf_putc(&steps, '[');
        int64_t previous = 0;
        for (const char *at = *text ? *text : "", *end; at; at = *end ? end + 1 : NULL) {
            end = strchrnul(at, '\n');
            SpHash key = sp_hash(at, (size_t)(end - at));
            if (!sp_map_get(&number_of, key)) {
                sp_json_add_string(lines, NULL,
                                   sp_arena_copy(library->arena, at, (size_t)(end - at)));
                sp_map_put(&number_of, key, number_of.count + 1);
            }
            int64_t index = (int64_t)sp_map_get(&number_of, key) - 1;
            sp_buf_printf(&steps, "%" PRId64 "%c", index - previous, *end ? ',' : ']');
            previous = index;
        }
        sp_json_add(texts, NULL, cJSON_CreateRaw(steps.data));
    }
    sp_buf_free(&steps);
    sp_map_free(&number_of);
}

static void add_classes(const Library *library, const SpReportedShader *shader)
{
    cJSON *classes = sp_report_array(shader->picker, "classes");
    for (size_t i = 0; i < shader->slice->classes.count; i++) {
        const SpReportedClass *class_ = &shader->classes[i];
        cJSON *entry = sp_json_add_object(classes, NULL);
        sp_json_add_count(entry, "count", class_->permutations);
        cJSON_AddBoolToObject(entry, "built", class_->is_built);
        sp_json_add_count(entry, "size", class_->sizes[SP_TARGET_SPIRV]);
        if (!class_->has_code)
            continue;
        cJSON *code = sp_json_add_object(entry, "code");
        sp_json_add_count(code, "hlsl", class_->source_text);
        for (size_t j = 0; j < SP_COUNT_OF(text_targets); j++)
            if (class_->sizes[text_targets[j]])
                sp_json_add_count(code, sp_target_names[text_targets[j]],
                                  sp_map_get(&library->index_of, class_->hashes[text_targets[j]]) -
                                      1);
    }
}

void sp_report_embed_code(SpReport *report, SpDriver *driver)
{
    Library library = {
        .report = report, .room = report->options->code_budget, .arena = sp_arena_new()};
    Candidates candidates = rank_classes(report);
    SP_EACH (candidate, candidates)
        report->summary->sources_without_code += !admit(&library, *candidate);
    fetch_texts(&library, driver);
    add_texts(&library, report->packed);
    SP_EACH (shader, report->shaders)
        add_classes(&library, *shader);
    SP_VEC_FREE(candidates);
    SP_VEC_FREE(library.texts);
    sp_map_free(&library.index_of);
    sp_arena_free(library.arena);
}
