/* Three lines of text: the format, the toolchain, and the checksum of the rest. Then each item is
 * its key, its size and its bytes. */
#include "jobs/batch.h"

#include "base/file.h"
#include "base/text.h"
#include "jobs/results.h"

#include <errno.h>
#include <string.h>

#define FORMAT_VERSION "1"
enum { MAX_BATCH_SIZE = 1 << 30 };

typedef struct {
    SpHash key;
    uint64_t size;
} ItemHead;

static const char *const formats[] = {
    [SP_BATCH_JOBS] = "shaderperm-jobs ",
    [SP_BATCH_RESULTS] = "shaderperm-results ",
};

void sp_batch_print(SpBatchKind kind, const SpBatch *batch, SpBuf *out)
{
    SpBuf body = {0};
    SP_EACH (item, *batch) {
        ItemHead head = {item->key, item->bytes.size};
        sp_buf_add(&body, &head, sizeof head);
        sp_buf_add(&body, sp_buf_text(&item->bytes), item->bytes.size);
    }
    sp_buf_printf(out, "%s" FORMAT_VERSION "\n", formats[kind]);
    sp_add_toolchain(out);
    sp_buf_printf(out, "\n%s\n", sp_hash_hex(sp_hash(sp_buf_text(&body), body.size)).text);
    sp_buf_add(out, sp_buf_text(&body), body.size);
    sp_buf_free(&body);
}

static bool read_items(const char *at, const char *end, SpBatch *batch)
{
    for (ItemHead head; (size_t)(end - at) >= sizeof head; at += head.size) {
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.size > (size_t)(end - at))
            return false;
        SP_PUSH(*batch, (SpBatchItem){.key = head.key});
        sp_buf_add(&SP_LAST(*batch).bytes, at, head.size);
    }
    return at == end;
}

static bool interpret(SpBatchKind kind, SpBuf *content, SpPlace place, SpBatch *batch,
                      SpDiags *diags)
{
    char *rest = content->data, *end = content->data + content->size;
    const char *format = strsep(&rest, "\n"), *toolchain = strsep(&rest, "\n");
    const char *checksum = strsep(&rest, "\n");
    SpBuf own = {0};
    sp_add_toolchain(&own);
    size_t earlier_count = diags->count;
    if (!sp_starts_with(format, formats[kind])) {
        sp_diag(diags, SP_SETUP_ERROR, place, "this is not a file that 'shaderperm %s' wrote",
                kind == SP_BATCH_JOBS ? "jobs" : "run-job");
    } else if (rest && (strcmp(format + strlen(formats[kind]), FORMAT_VERSION) != 0 ||
                        strcmp(toolchain, own.data) != 0)) {
        SpDiag *error = sp_diag(diags, SP_SETUP_ERROR, place,
                                "this file is for other versions of shaderperm or its libraries; "
                                "use the same on every machine");
        sp_diag_note(diags, error, place, "it is %s, from %.300s", format, toolchain);
        sp_diag_note(diags, error, place, "this program is %s", own.data);
    } else if (!rest ||
               strcmp(checksum, sp_hash_hex(sp_hash(rest, (size_t)(end - rest))).text) != 0 ||
               !read_items(rest, end, batch)) {
        sp_diag(diags, SP_SETUP_ERROR, place, "this file is damaged or cut short");
    }
    sp_buf_free(&own);
    return diags->count == earlier_count;
}

bool sp_batch_read(SpBatchKind kind, const char *path, SpBatch *batch, SpDiags *diags)
{
    SpBuf content = {0};
    SpPlace place = {.file = path};
    bool is_read = sp_read_file(path, MAX_BATCH_SIZE, &content);
    if (is_read)
        is_read = interpret(kind, &content, place, batch, diags);
    else
        sp_diag(diags, SP_SETUP_ERROR, place, "cannot read this file: %s", sp_file_error(errno));
    if (!is_read)
        sp_batch_free(batch);
    sp_buf_free(&content);
    return is_read;
}

void sp_batch_free(SpBatch *batch)
{
    SP_EACH (item, *batch)
        sp_buf_free(&item->bytes);
    SP_VEC_FREE(*batch);
}
