#include "cond/fault.h"

#include "base/buf.h"

#include <string.h>

static SpHash key_of(SpSeverity severity, SpPlace place, const SpBuf *message)
{
    uint32_t numbers[] = {(uint32_t)severity, place.line, place.column};
    const char *file = place.file ? place.file : "";
    SpHash key = sp_hash_field(sp_hash(numbers, sizeof numbers), "file", file, strlen(file));
    return sp_hash_field(key, "message", sp_buf_text(message), message->size);
}

SpDiag *sp_fault(SpFaults *faults, SpSpace *space, SpSet when, SpSeverity severity, SpPlace place,
                 const char *format, ...)
{
    if (when == SP_NONE)
        return NULL;
    SpBuf message = {0};
    va_list arguments;
    va_start(arguments, format);
    sp_buf_vprintf(&message, format, arguments);
    va_end(arguments);

    SpDiag *added = NULL;
    SpHash key = key_of(severity, place, &message);
    uint64_t known = sp_map_get(&faults->by_place_and_message, key);
    if (known) {
        faults->when.items[known - 1] = sp_or(space, faults->when.items[known - 1], when);
    } else {
        added = sp_diag(&faults->diags, severity, place, "%s", sp_buf_text(&message));
        SP_PUSH(faults->when, when);
        sp_map_put(&faults->by_place_and_message, key, faults->when.count);
    }
    sp_buf_free(&message);
    return added;
}

SpSet sp_faults_failed(const SpFaults *faults, SpSpace *space)
{
    SpSet failed = SP_NONE;
    for (size_t i = 0; i < faults->when.count; i++)
        if (faults->diags.items[i].severity != SP_WARNING)
            failed = sp_or(space, failed, faults->when.items[i]);
    return failed;
}

void sp_faults_free(SpFaults *faults)
{
    sp_diags_free(&faults->diags);
    SP_VEC_FREE(faults->when);
    sp_map_free(&faults->by_place_and_message);
    *faults = (SpFaults){0};
}
