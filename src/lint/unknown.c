/* unknown-macro. `defined(X)` is also how a header offers a switch that this manifest happens not
 * to use, so most of this file tells those from mistakes. */
#include "lint/linter.h"

#include "base/text.h"

#include <ctype.h>

enum {
    MOST_COPIES_OF_A_SLIP = 2, /* a name that more tests spell alike is meant */
    LETTERS_PER_EDIT = 3,
};

static bool is_unknown(const SpLintJob *job, const SpEvent *event)
{
    return (event->kind == SP_EVENT_DEFINED || event->kind == SP_EVENT_VALUE) && !event->subset &&
           !sp_map_get(&job->linter->evidence.defined, sp_key(event->token.text, 0));
}

static SpSuggestion find_nearest(SpLintJob *job, SpAtom name)
{
    SpLinter *linter = job->linter;
    SpSuggestion near = {.wanted = sp_lint_text(job, name)};
    uint64_t known = sp_map_get(&linter->nearest, sp_key(name, 0));
    if (known) {
        sp_suggest(&near, sp_lint_text(job, (SpAtom)(known - 1)));
        return near;
    }
    sp_suggest_nearest(&linter->evidence.names, &near);
    sp_map_put(&linter->nearest, sp_key(name, 0),
               1 + (uint64_t)(near.best ? sp_atom(job->family->atoms, near.best) : 0));
    return near;
}

static bool differ_in_digits_alone(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (isdigit((unsigned char)*a))
            a++;
        while (isdigit((unsigned char)*b))
            b++;
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* The length of the words, between underscores, in which `a` differs from `b`. */
static size_t differing_length(const char *a, const char *b)
{
    size_t start = 0, end = strlen(a), b_end = strlen(b);
    while (a[start] && a[start] == b[start])
        start++;
    while (end > start && b_end > start && a[end - 1] == b[b_end - 1])
        end--, b_end--;
    while (start && a[start - 1] != '_')
        start--;
    return end + strcspn(a + end, "_") - start;
}

/* BIND_SRV_X is as near to BIND_UAV_X as a slip would be, but has another word. */
static bool is_slip(const SpLintJob *job, SpAtom name, const SpSuggestion *near)
{
    return near->best && near->distance <= SP_SURE_EDITS &&
           near->distance * LETTERS_PER_EDIT <= differing_length(near->best, near->wanted) &&
           !differ_in_digits_alone(near->wanted, near->best) &&
           sp_map_get(&job->linter->evidence.test_counts, sp_key(name, 0)) <= MOST_COPIES_OF_A_SLIP;
}

/* The first two words of a name that has more. One word in common, such as USE_, says nothing. */
static bool find_stem(const char *name, SpHash *stem)
{
    const char *first = strchr(name + strspn(name, "_"), '_');
    const char *second = first ? strchr(first + 1, '_') : NULL;
    if (second)
        *stem = sp_hash(name, (size_t)(second - name));
    return second;
}

static void list_setting_stems(SpLintJob *job)
{
    const SpShader *shader = job->family->shader;
    SpHash stem;
    for (size_t i = 0; i < shader->define_count; i++)
        if (find_stem(shader->defines[i].macro, &stem))
            sp_map_put(&job->setting_stems, stem, 1);
}

/* As TARGET_API_METAL is where the manifest defines TARGET_API_VULKAN. */
static bool is_alternative_to_setting(const SpLintJob *job, const char *name)
{
    SpHash stem;
    return find_stem(name, &stem) && sp_map_get(&job->setting_stems, stem);
}

/* `follows_switch` is true of VERSION in `defined(UNKNOWN) && VERSION > 3`. */
static bool looks_deliberate(SpLintJob *job, const SpEvent *event, const SpToken *written,
                             bool follows_switch)
{
    const SpEvidence *evidence = &job->linter->evidence;
    const SpEvent *test = sp_ties(&job->history, event)->test;
    const char *name = sp_lint_text(job, event->token.text);
    bool is_compilers = sp_starts_with(name, "__") || sp_starts_with(name, "GL_");
    bool is_refused = event->kind == SP_EVENT_DEFINED && test && !test->subset &&
                      sp_branch_is_assertion(&job->history, test);
    if (is_compilers || is_refused ||
        sp_map_get(&evidence->comments.switched_off, sp_hash_text(name)))
        return true;
    SpSuggestion near = find_nearest(job, event->token.text);
    if (is_slip(job, event->token.text, &near))
        return false;
    bool is_in_header =
        !sp_map_get(&evidence->source_files, sp_hash_text(sp_lint_text(job, written->file)));
    return sp_map_get(&evidence->optional, sp_key(event->token.text, 0)) ||
           (is_in_header && follows_switch) || is_alternative_to_setting(job, name);
}

void sp_lint_unknown_macros(SpLintJob *job)
{
    const SpHistory *history = &job->history;
    bool follows_switch = false;
    list_setting_stems(job);
    for (const SpEvent *event = history->events; event < history->end; event++) {
        if (event->kind == SP_EVENT_BRANCH)
            follows_switch = false;
        else if (event->kind == SP_EVENT_DEFINED && is_unknown(job, event))
            follows_switch = true;
        if (!is_unknown(job, event) || !sp_set_meets(job->space, event->token.when, job->judged) ||
            (event->kind == SP_EVENT_VALUE && sp_test_also_has(history, event, SP_EVENT_DEFINED)))
            continue;
        const SpToken *written = sp_written_name(history, event);
        SpFinding finding = {SP_LINT_UNKNOWN_MACRO,
                             sp_lint_place(job, written),
                             event->token.text,
                             event->token.when,
                             looks_deliberate(job, event, written, follows_switch),
                             .is_shared = true};
        SpSuggestion near = find_nearest(job, event->token.text);
        SpDiag *diag = sp_lint_report(job, finding, "'%s' is tested, but defined nowhere%s",
                                      near.wanted, sp_suggestion_text(job->family->arena, &near));
        if (diag && written != &event->token)
            sp_diag_note(&job->findings.diags, diag, sp_lint_place(job, &event->token),
                         "this test expands to it");
    }
    sp_map_free(&job->setting_stems);
}
