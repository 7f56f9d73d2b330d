/* A number is eight bytes, in this machine's order. A field is its size, its bytes and a NUL. */
#include "jobs/wire.h"

#include <string.h>

typedef struct {
    const char *at;
    size_t left;
    bool is_damaged; /* from then on, everything reads as zero or empty */
} Reader;

static void put_number(SpBuf *out, uint64_t number)
{
    sp_buf_add(out, &number, sizeof number);
}

static void put_field(SpBuf *out, const void *bytes, size_t size)
{
    put_number(out, size);
    sp_buf_add(out, bytes, size);
    sp_buf_putc(out, '\0');
}

static void put_text(SpBuf *out, const char *text)
{
    put_field(out, text, strlen(text));
}

static void get_bytes(Reader *reader, void *bytes, size_t size)
{
    reader->is_damaged |= reader->left < size;
    if (reader->is_damaged) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, reader->at, size);
    reader->at += size;
    reader->left -= size;
}

static uint64_t get_number(Reader *reader)
{
    uint64_t number;
    get_bytes(reader, &number, sizeof number);
    return number;
}

static const char *get_field(Reader *reader, size_t *size)
{
    uint64_t claimed = get_number(reader);
    reader->is_damaged |= claimed >= reader->left || reader->at[claimed];
    *size = reader->is_damaged ? 0 : claimed;
    if (reader->is_damaged)
        return "";
    reader->at += claimed + 1;
    reader->left -= claimed + 1;
    return reader->at - claimed - 1;
}

static const char *get_text(Reader *reader)
{
    size_t size;
    return get_field(reader, &size);
}

void sp_job_encode(const SpJob *job, SpBuf *out)
{
    put_field(out, job->text, job->text_size);
    put_text(out, job->entry);
    put_text(out, job->question ? job->question : "");
    put_field(out, job->plan.data, job->plan.size);
    put_field(out, job->source_map.data, job->source_map.size);
    put_field(out, job->conditions.data, job->conditions.size);
    put_number(out, job->stage);
    put_number(out, job->artifacts);
    sp_buf_add(out, &job->options, sizeof job->options);
}

bool sp_job_decode(const SpBuf *bytes, SpJob *job)
{
    Reader reader = {bytes->data, bytes->size, false};
    *job = (SpJob){0};
    job->text = get_field(&reader, &job->text_size);
    job->entry = get_text(&reader);
    job->question = get_text(&reader);
    job->plan.data = get_field(&reader, &job->plan.size);
    job->source_map.data = get_field(&reader, &job->source_map.size);
    job->conditions.data = get_field(&reader, &job->conditions.size);
    uint64_t stage = get_number(&reader);
    job->stage = (SpStage)stage;
    job->artifacts = (unsigned)get_number(&reader);
    get_bytes(&reader, &job->options, sizeof job->options);
    return !reader.is_damaged && !reader.left &&
           stage < (sp_has_dxc_language(&job->options) ? SP_STAGE_COUNT : SP_FIRST_NATIVE_STAGE) &&
           job->artifacts < 1U << SP_ARTIFACT_COUNT && sp_options_are_valid(job->options);
}

/* Each list is a 1 before each item, and a 0 at the end. */
void sp_result_encode(const SpResult *result, SpBuf *out)
{
    for (size_t i = 0; i < SP_ARTIFACT_COUNT; i++)
        put_field(out, result->artifacts[i].data, result->artifacts[i].size);
    sp_buf_add(out, &result->module_hash, sizeof result->module_hash);
    SP_EACH (message, result->messages) {
        put_number(out, 1);
        put_number(out, message->severity);
        put_number(out, message->place.line);
        put_text(out, message->message);
        for (const SpNote *note = message->notes; note; note = note->next) {
            put_number(out, 1);
            put_number(out, note->place.line);
            put_text(out, note->text);
        }
        put_number(out, 0);
    }
    put_number(out, 0);
}

static void get_message(Reader *reader, SpDiags *messages)
{
    uint64_t severity = get_number(reader);
    reader->is_damaged |= severity > SP_SETUP_ERROR;
    SpPlace place = {.line = (uint32_t)get_number(reader)};
    SpDiag *message = sp_diag(messages, (SpSeverity)severity, place, "%s", get_text(reader));
    while (get_number(reader)) {
        place.line = (uint32_t)get_number(reader);
        sp_diag_note(messages, message, place, "%s", get_text(reader));
    }
}

bool sp_result_decode(const SpBuf *bytes, SpResult *result)
{
    Reader reader = {bytes->data, bytes->size, false};
    for (size_t i = 0; i < SP_ARTIFACT_COUNT; i++) {
        size_t size;
        const char *artifact = get_field(&reader, &size);
        if (size)
            sp_buf_add(&result->artifacts[i], artifact, size);
    }
    get_bytes(&reader, &result->module_hash, sizeof result->module_hash);
    while (get_number(&reader))
        get_message(&reader, &result->messages);
    return !reader.is_damaged && !reader.left;
}
