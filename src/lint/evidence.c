/* A first pass over every shader. Preprocessing twice costs less than holding all the families. */
#include "lint/linter.h"

#include "base/text.h"

static void note_defined(SpEvidence *evidence, const SpAtoms *atoms, SpAtom name)
{
    if (!sp_map_add(&evidence->defined, sp_key(name, 0)))
        return;
    SP_PUSH(evidence->names.names, sp_atom_text(atoms, name));
}

static void note_line(SpEvidence *evidence, const SpAtoms *atoms, const SpWrittenLine *line)
{
    if (!line->operand_count || !*line->directive ||
        !sp_map_add(&evidence->lines_seen, sp_line_key(line->head)))
        return;
    if (strcmp(line->directive, "define") == 0)
        note_defined(evidence, atoms, line->operands->text);
    if (!sp_starts_with(line->directive, "if") && !sp_starts_with(line->directive, "elif"))
        return;
    for (uint32_t i = 0; i < line->operand_count; i++) {
        SpHash key = sp_key(line->operands[i].text, 0);
        if (!sp_find_token(line->operands, i, line->operands[i].text))
            sp_map_put(&evidence->test_counts, key, sp_map_get(&evidence->test_counts, key) + 1);
    }
}

static void note_event(SpEvidence *evidence, const SpFamily *family, const SpEvent *event)
{
    if (event->kind == SP_EVENT_BRANCH && sp_set_meets(family->space, event->subset, family->valid))
        sp_map_put(&evidence->taken, sp_line_key(&event->token), 1);
    if (event->kind == SP_EVENT_DEFINED &&
        strcmp(sp_atom_text(family->atoms, event->token.file), family->files.items[0].path) != 0)
        sp_map_put(&evidence->optional, sp_key(event->token.text, 0), 1);
    if (event->kind == SP_EVENT_DEFINE)
        note_defined(evidence, family->atoms, event->token.text);
}

void sp_find_read_axes(const SpHistory *history, bool *is_read)
{
    const SpFamily *family = history->family;
    for (const SpEvent *event = history->events; event < history->end; event++) {
        const SpAxis *axis = sp_name_facts(history, event->token.text).axis;
        bool reads = event->kind == SP_EVENT_VALUE || event->kind == SP_EVENT_EXPAND ||
                     event->kind == SP_EVENT_DEFINED;
        if (!axis || !reads || !sp_set_meets(family->space, event->token.when, family->valid))
            continue;
        const SpEvent *test = sp_ties(history, event)->test;
        if (event->kind != SP_EVENT_DEFINED || !test ||
            !sp_branch_only_defines(history, test, event->token.text))
            is_read[axis - family->shader->axes] = true;
    }
}

static void note_axes(SpEvidence *evidence, const SpHistory *history)
{
    const SpShader *shader = history->family->shader;
    bool is_read[SP_MAX_AXES] = {false};
    sp_find_read_axes(history, is_read);
    for (size_t i = 0; i < shader->axis_count; i++) {
        SpHash key = sp_hash_text(shader->axes[i].name);
        if (is_read[i])
            sp_map_put(&evidence->axis_stages, key,
                       sp_map_get(&evidence->axis_stages, key) | 1U << shader->stage);
    }
}

static void note_family(SpEvidence *evidence, SpFamily *family)
{
    SpHistory history;
    sp_history_init(&history, family);
    SP_EACH (line, history.lines)
        note_line(evidence, family->atoms, line);
    for (const SpEvent *event = history.events; event < history.end; event++)
        note_event(evidence, family, event);
    note_axes(evidence, &history);
    sp_map_put(&evidence->source_files, sp_hash_text(family->files.items[0].path), 1);
    SP_EACH (file, family->files)
        sp_comments_read(&evidence->comments, file->path);
    sp_history_free(&history);
}

void sp_evidence_gather(SpEvidence *evidence, const SpManifest *manifest, SpSources *sources)
{
    for (size_t i = 0; i < manifest->shader_count; i++) {
        SpDiags ignored = {0};
        SpFamily *family = sp_family_open(sources, &manifest->shaders[i],
                                          &(SpFamilyOptions){.record_events = true}, &ignored);
        if (family)
            note_family(evidence, family);
        sp_family_free(family);
        sp_diags_free(&ignored);
    }
}

void sp_evidence_free(SpEvidence *evidence)
{
    sp_map_free(&evidence->defined);
    SP_VEC_FREE(evidence->names.names);
    sp_map_free(&evidence->optional);
    sp_map_free(&evidence->test_counts);
    sp_map_free(&evidence->taken);
    sp_map_free(&evidence->axis_stages);
    sp_map_free(&evidence->source_files);
    sp_map_free(&evidence->lines_seen);
    sp_comments_free(&evidence->comments);
}
