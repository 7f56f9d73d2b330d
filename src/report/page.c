/* Fills share/report/page.html. Users' text reaches the page only inside JSON, never as markup. */
#include "report/state.h"

#include "os/compiler.h"

#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <string.h>
#include <zlib.h>

#define FILE_OF(name) ".incbin \"share/report/" name "\"\n"
// clang-format off
__asm__(SP_OS_BEGIN_DATA
        "sp_report_html: " FILE_OF("page.html") ".byte 0\n"
        "sp_report_style: " FILE_OF("page.css") ".byte 0\n"
        "sp_report_script: " FILE_OF("model.js") FILE_OF("address.js") FILE_OF("elements.js")
            FILE_OF("source.js") FILE_OF("verdicts.js") FILE_OF("channels.js")
            FILE_OF("family.js") FILE_OF("permutation.js") FILE_OF("picker.js")
            FILE_OF("main.js") ".byte 0\n"
        SP_OS_END_DATA);
// clang-format on
extern const char sp_report_html[] SP_OS_LOCAL_DATA, sp_report_style[] SP_OS_LOCAL_DATA,
    sp_report_script[] SP_OS_LOCAL_DATA;

void sp_report_add_base64(SpBuf *out, const void *bytes, size_t size)
{
    size_t length = BASE64_ENCODE_RAW_LENGTH(size);
    char *text = sp_calloc(length + 1, 1);
    base64_encode_raw(text, size, bytes);
    sp_buf_add(out, text, length);
    free(text);
}

/* The page's policy lets exactly this text run. */
static void add_digest(SpBuf *out, const char *text)
{
    struct sha256_ctx state;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, strlen(text), (const uint8_t *)text);
    sha256_digest(&state, sizeof digest, digest);
    sp_report_add_base64(out, digest, sizeof digest);
}

/* Only a '<' can begin what ends a script element, or hides its end. */
static void add_json(SpBuf *out, const cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    for (const char *at = text; *at;) {
        size_t plain = strcspn(at, "<");
        sp_buf_add(out, at, plain);
        at += plain;
        if (*at) {
            sp_buf_puts(out, "\\u003c");
            at++;
        }
    }
    cJSON_free(text);
}

static void add_deflated_json(SpBuf *out, const cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    uLong size = strlen(text), packed_size = compressBound(size);
    Bytef *packed = sp_calloc(packed_size, 1);
    compress(packed, &packed_size, (const Bytef *)text, size);
    sp_report_add_base64(out, packed, packed_size);
    free(packed);
    cJSON_free(text);
}

/* The fields that hold a figure are for viewers that run no script. */
static void fill(const SpReport *report, const char *field, SpBuf *page)
{
    const cJSON *total = sp_json_get(sp_json_get(report->model, "totals"), field);
    if (total)
        sp_buf_puts(page, total->valuestring);
    else if (strcmp(field, "style") == 0)
        sp_buf_puts(page, sp_report_style);
    else if (strcmp(field, "script") == 0)
        sp_buf_puts(page, sp_report_script);
    else if (strcmp(field, "style-digest") == 0)
        add_digest(page, sp_report_style);
    else if (strcmp(field, "script-digest") == 0)
        add_digest(page, sp_report_script);
    else if (strcmp(field, "model") == 0)
        add_json(page, report->model);
    else if (strcmp(field, "packed") == 0)
        add_deflated_json(page, report->packed);
}

void sp_report_write_page(const SpReport *report, SpBuf *page)
{
    const char *at = sp_report_html;
    for (const char *open; (open = strstr(at, "{{"));) {
        size_t length = strcspn(open + 2, "}");
        sp_buf_add(page, at, (size_t)(open - at));
        fill(report, sp_arena_copy(report->arena, open + 2, length), page);
        at = open + length + strlen("{{}}");
    }
    sp_buf_puts(page, at);
}
