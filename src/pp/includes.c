/* #include and __has_include. A computed name takes each file under its own condition. */
#include "pp/preprocessor.h"

#include "base/file.h"

#include <string.h>

enum { DEEPEST_INCLUDE = 200, COST_OF_INCLUDE = 64 /* in tokens, so that empty files count too */ };

typedef struct {
    SpToken name; /* without its quotes or brackets */
    const char *beside;
    SpFound found;
} Header;
typedef SP_VEC(Header) Headers;

static void find_headers(SpPreprocessor *pp, SpToken at, const SpTokens *operands, Headers *headers)
{
    SpTokens expanded = {0};
    SpSpellings spellings = {0};
    sp_expand(pp, operands, false, &expanded);
    sp_spell(pp, at, &expanded, false, &spellings);
    SP_EACH (spelling, spellings) {
        const char *text = sp_atom_text(pp->atoms, spelling->text);
        const char *close =
            *text == '"' || *text == '<' ? strchr(text + 1, *text == '<' ? '>' : '"') : NULL;
        Header header = {.name = sp_token_in(&at, spelling->when)};
        if (!close || close == text + 1) {
            sp_pp_error(pp, header.name,
                        "expected a file's name as \"FILE\" or <FILE>, but found '%s'", text);
            continue;
        }
        header.name.text = sp_atom_n(pp->atoms, text + 1, (size_t)(close - text - 1));
        if (*text == '"')
            header.beside = pp->frame ? pp->frame->file->folder : pp->family->manifest->folder;
        header.found = sp_sources_find(pp->sources, header.beside, sp_pp_text(pp, &header.name));
        SP_PUSH(*headers, header);
    }
    SP_VEC_FREE(spellings);
    SP_VEC_FREE(expanded);
}

void sp_pp_use_file(SpPreprocessor *pp, const SpFile *file, SpSet when)
{
    SpHash key = sp_key((uintptr_t)file, 0);
    uint64_t known = sp_map_get(&pp->file_uses, key);
    if (known) {
        SpFileUse *use = &pp->family->files.items[known - 1];
        use->when = sp_or(pp->space, use->when, when);
    } else {
        SP_PUSH(pp->family->files, (SpFileUse){file->path, when});
        sp_map_put(&pp->file_uses, key, pp->family->files.count);
    }
}

SpSet sp_pp_has_include(SpPreprocessor *pp, SpToken at, const SpTokens *operands)
{
    Headers headers = {0};
    SpSet found = SP_NONE;
    find_headers(pp, at, operands, &headers);
    SP_EACH (header, headers) {
        if (header->found.file) {
            sp_pp_use_file(pp, header->found.file, header->name.when);
            found = sp_or(pp->space, found, header->name.when);
        }
    }
    SP_VEC_FREE(headers);
    return found;
}

/* Whether the file of `frame` was already open further out. */
static bool reenters(const SpFrame *frame)
{
    for (const SpFrame *outer = frame->includer; outer; outer = outer->includer) {
        if (sp_hash_equal(outer->file->identity, frame->file->identity))
            return true;
    }
    return false;
}

static void write_chain(const SpFrame *frame, SpBuf *out)
{
    if (frame->includer) {
        write_chain(frame->includer, out);
        sp_buf_puts(out, " -> ");
    }
    sp_buf_puts(out, frame->file->path);
}

/* A file may include itself to good purpose, so only depth proves a cycle. It is reported where
 * it first closes. */
static void report_too_deep(SpPreprocessor *pp, SpToken at)
{
    const SpFrame *closing = NULL;
    for (const SpFrame *frame = pp->frame; frame; frame = frame->includer)
        closing = reenters(frame) ? frame : closing;
    if (!closing) {
        sp_pp_fault(pp, pp->frame, SP_SHADER_ERROR, at, "includes nest deeper than the limit of %d",
                    DEEPEST_INCLUDE);
        return;
    }
    SpBuf chain = {0};
    write_chain(closing, &chain);
    sp_pp_fault(pp, closing->includer, SP_SHADER_ERROR, sp_token_in(&closing->included_at, at.when),
                "include cycle: %s; #pragma once or an include guard would end it", chain.data);
    sp_buf_free(&chain);
}

static void include_header(SpPreprocessor *pp, const Header *header, SpAtom directive)
{
    SpToken name = header->name;
    const SpFile *file = header->found.file;
    if (!file) {
        const char *spelt = sp_pp_text(pp, &name);
        sp_pp_fault(pp, pp->frame, SP_SHADER_ERROR, name, "cannot find include file '%s'; %s",
                    spelt,
                    sp_sources_explain_miss(pp->sources, header->beside, spelt, pp->family->arena));
        pp->broken = sp_or(pp->space, pp->broken, name.when);
        return;
    }
    sp_pp_use_file(pp, file, name.when);
    if (header->found.rival)
        sp_pp_fault(pp, pp->frame, SP_WARNING, name, SP_RIVAL_WARNING, sp_pp_text(pp, &name),
                    file->path, header->found.rival);
    if (header->found.wrong_case)
        sp_pp_event(pp, (SpEvent){SP_EVENT_WRONG_CASE, name, .path = file->path});
    sp_pp_event(pp, (SpEvent){SP_EVENT_INCLUDE, name, .path = file->path, .directive = directive});

    name.when = sp_minus(pp->space, name.when, (SpSet)sp_map_get(&pp->once, file->identity));
    if (!name.when || !sp_pp_spend(pp, COST_OF_INCLUDE + file->lines.count, name.when))
        return;
    if (!file->error && pp->frame->depth < DEEPEST_INCLUDE) {
        uint32_t outer_branch = pp->branch;
        pp->branch = (uint32_t)pp->events.count;
        sp_pp_read_file(pp, file, name);
        pp->branch = outer_branch;
        return;
    }
    if (file->error) {
        sp_pp_fault(pp, pp->frame, SP_SHADER_ERROR, name, "cannot read %s: %s", file->path,
                    file->error);
    } else {
        report_too_deep(pp, name);
        pp->unwinding = sp_or(pp->space, pp->unwinding, name.when);
    }
    pp->broken = sp_or(pp->space, pp->broken, name.when);
}

void sp_pp_include(SpPreprocessor *pp, SpToken at, const SpTokens *operands)
{
    if (!pp->frame->includer)
        pp->unwinding = SP_NONE;
    at.when = sp_minus(pp->space, at.when, pp->unwinding);
    if (!at.when)
        return;
    Headers headers = {0};
    find_headers(pp, at, operands, &headers);
    SP_EACH (header, headers)
        include_header(pp, header, at.text);
    SP_VEC_FREE(headers);
}
