/* Three lines of text: the format, the toolchain, and the checksum of the rest. Then each item is
 * its key, its size and its bytes. */
#include "jobs/job_file.h"

#include "base/file.h"
#include "base/text.h"
#include "jobs/results.h"

#include <errno.h>
#include <string.h>

#define FORMAT_VERSION "1"
enum { MAX_FILE_SIZE = 1 << 30 };

typedef struct {
    SpHash key;
    uint64_t size;
} ItemHead;

static const char *const formats[] = {
    [SP_FILE_OF_JOBS] = "shaderperm-jobs ",
    [SP_FILE_OF_RESULTS] = "shaderperm-results ",
};

void sp_job_file_print(SpJobFileKind kind, const SpJobFile *file, SpBuf *out)
{
    SpBuf body = {0};
    SP_EACH (item, *file) {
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

static bool read_items(const char *at, const char *end, SpJobFile *file)
{
    for (ItemHead head; (size_t)(end - at) >= sizeof head; at += head.size) {
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.size > (size_t)(end - at))
            return false;
        SP_PUSH(*file, (SpJobFileItem){.key = head.key});
        sp_buf_add(&SP_LAST(*file).bytes, at, head.size);
    }
    return at == end;
}

static bool interpret(SpJobFileKind kind, SpBuf *content, SpPlace place, SpJobFile *file,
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
                kind == SP_FILE_OF_JOBS ? "jobs" : "run-job");
    } else if (rest && (strcmp(format + strlen(formats[kind]), FORMAT_VERSION) != 0 ||
                        strcmp(toolchain, own.data) != 0)) {
        SpDiag *error = sp_diag(diags, SP_SETUP_ERROR, place,
                                "this file is for other versions of shaderperm or its libraries; "
                                "use the same on every machine");
        sp_diag_note(diags, error, place, "it is %s, from %.300s", format, toolchain);
        sp_diag_note(diags, error, place, "this program is %s", own.data);
    } else if (!rest ||
               strcmp(checksum, sp_hash_hex(sp_hash(rest, (size_t)(end - rest))).text) != 0 ||
               !read_items(rest, end, file)) {
        sp_diag(diags, SP_SETUP_ERROR, place, "this file is damaged or cut short");
    }
    sp_buf_free(&own);
    return diags->count == earlier_count;
}

bool sp_job_file_read(SpJobFileKind kind, const char *path, SpJobFile *file, SpDiags *diags)
{
    SpBuf content = {0};
    SpPlace place = {.file = path};
    bool is_read = sp_read_file(path, MAX_FILE_SIZE, &content);
    if (is_read)
        is_read = interpret(kind, &content, place, file, diags);
    else
        sp_diag(diags, SP_SETUP_ERROR, place, "cannot read this file: %s", sp_file_error(errno));
    if (!is_read)
        sp_job_file_free(file);
    sp_buf_free(&content);
    return is_read;
}

void sp_job_file_free(SpJobFile *file)
{
    SP_EACH (item, *file)
        sp_buf_free(&item->bytes);
    SP_VEC_FREE(*file);
}
