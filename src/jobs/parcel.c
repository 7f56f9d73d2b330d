/* Three lines of text: the format, the toolchain, and the checksum of the rest. Then each item is
 * its key, its size and its bytes. */
#include "jobs/parcel.h"

#include "base/file.h"
#include "base/text.h"
#include "jobs/results.h"

#include <errno.h>
#include <string.h>

#define FORMAT_VERSION "1"
enum { MAX_PARCEL_SIZE = 1 << 30 };

typedef struct {
    SpHash key;
    uint64_t size;
} ItemHead;

static const char *const formats[] = {
    [SP_PARCEL_JOBS] = "shaderperm-jobs ",
    [SP_PARCEL_RESULTS] = "shaderperm-results ",
};

void sp_parcel_print(SpParcelKind kind, const SpParcel *parcel, SpBuf *out)
{
    SpBuf body = {0};
    SP_EACH (item, *parcel) {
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

static bool read_items(const char *at, const char *end, SpParcel *parcel)
{
    for (ItemHead head; (size_t)(end - at) >= sizeof head; at += head.size) {
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.size > (size_t)(end - at))
            return false;
        SP_PUSH(*parcel, (SpParcelItem){.key = head.key});
        sp_buf_add(&SP_LAST(*parcel).bytes, at, head.size);
    }
    return at == end;
}

static bool interpret(SpParcelKind kind, SpBuf *content, SpPlace place, SpParcel *parcel,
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
                kind == SP_PARCEL_JOBS ? "jobs" : "run-job");
    } else if (rest && (strcmp(format + strlen(formats[kind]), FORMAT_VERSION) != 0 ||
                        strcmp(toolchain, own.data) != 0)) {
        SpDiag *error = sp_diag(diags, SP_SETUP_ERROR, place,
                                "this file is for other versions of shaderperm or its libraries; "
                                "use the same on every machine");
        sp_diag_note(diags, error, place, "it is %s, from %.300s", format, toolchain);
        sp_diag_note(diags, error, place, "this program is %s", own.data);
    } else if (!rest ||
               strcmp(checksum, sp_hash_hex(sp_hash(rest, (size_t)(end - rest))).text) != 0 ||
               !read_items(rest, end, parcel)) {
        sp_diag(diags, SP_SETUP_ERROR, place, "this file is damaged or cut short");
    }
    sp_buf_free(&own);
    return diags->count == earlier_count;
}

bool sp_parcel_read(SpParcelKind kind, const char *path, SpParcel *parcel, SpDiags *diags)
{
    SpBuf content = {0};
    SpPlace place = {.file = path};
    bool is_read = sp_read_file(path, MAX_PARCEL_SIZE, &content);
    if (is_read)
        is_read = interpret(kind, &content, place, parcel, diags);
    else
        sp_diag(diags, SP_SETUP_ERROR, place, "cannot read this file: %s", sp_file_error(errno));
    if (!is_read)
        sp_parcel_free(parcel);
    sp_buf_free(&content);
    return is_read;
}

void sp_parcel_free(SpParcel *parcel)
{
    SP_EACH (item, *parcel)
        sp_buf_free(&item->bytes);
    SP_VEC_FREE(*parcel);
}
