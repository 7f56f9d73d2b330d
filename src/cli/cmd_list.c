#include "base/json.h"
#include "cli/document.h"
#include "cli/print.h"
#include "driver/listing.h"

enum { CHUNK_SIZE = 1 << 16 };

/* A line is put together from pieces that are spelt once, one for each value of each axis. */
typedef struct {
    const char *start, *end;
    const char **values[SP_MAX_AXES];
} Pieces;

typedef struct {
    SpBuf out;
    uint64_t count;
    cJSON *shaders;
} Listing;

static void add_json(SpBuf *out, const char *before, cJSON *item)
{
    sp_buf_puts(out, before);
    char *text = cJSON_PrintUnformatted(item);
    sp_buf_puts(out, text);
    cJSON_free(text);
    cJSON_Delete(item);
}

static void spell_pieces(Pieces *pieces, const SpShader *shader, bool as_json, SpArena *arena)
{
    SpBuf piece = {0};
    if (as_json) {
        add_json(&piece, "\n{\"shader\":", cJSON_CreateString(shader->name));
        sp_buf_puts(&piece, ",\"defines\":{");
    } else {
        sp_listing_add_word(&piece, shader->name);
    }
    pieces->start = sp_buf_finish(&piece, arena);
    pieces->end = as_json ? "}}" : "\n";
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        pieces->values[i] = SP_NEW(arena, const char *, axis->value_count);
        for (size_t value = 0; value < axis->value_count; value++) {
            const SpDefine *define = &axis->values[value];
            if (define->macro && as_json) {
                add_json(&piece, "", cJSON_CreateString(define->macro));
                add_json(&piece, ":", sp_document_value(define->text));
                sp_buf_putc(&piece, ',');
            } else if (define->macro) {
                sp_buf_printf(&piece, " %s=", define->macro);
                sp_listing_add_word(&piece, define->text);
            }
            pieces->values[i][value] = sp_buf_finish(&piece, arena);
        }
    }
}

static void drop_last_comma(SpBuf *out)
{
    if (out->size && out->data[out->size - 1] == ',')
        sp_buf_truncate(out, out->size - 1);
}

static void print_lines(SpCall *call, SpFamily *family, Listing *listing)
{
    Pieces pieces;
    spell_pieces(&pieces, family->shader, call->wants_json, family->arena);
    SpBuf *out = &listing->out;
    SpChoice point[SP_MAX_AXES];
    bool more = sp_set_first(family->space, family->selected, point);
    for (; more && !call->output_is_lost;
         more = sp_set_next(family->space, family->selected, point)) {
        if (call->wants_json)
            sp_buf_puts(out, call->json_is_open ? "," : "{\"list\":[");
        call->json_is_open = call->wants_json;
        sp_buf_puts(out, pieces.start);
        for (size_t i = 0; i < family->shader->axis_count; i++)
            sp_buf_puts(out, pieces.values[i][point[i]]);
        if (call->wants_json)
            drop_last_comma(out);
        sp_buf_puts(out, pieces.end);
        if (out->size >= CHUNK_SIZE) {
            sp_print(call, out);
            sp_buf_truncate(out, 0);
        }
    }
}

/* After an error, such as a missing include, a constraint may have seen other macros than meant. */
static void warn_of_faults(SpCall *call, SpFamily *family)
{
    SpSet failed = sp_faults_failed(&family->faults, family->space);
    if (!sp_set_meets(family->space, failed, family->selected))
        return;
    SpDiag *warning =
        sp_diag(&call->diags, SP_WARNING, family->shader->place,
                "some of these permutations of '%s' do not preprocess; 'build' says why",
                family->shader->name);
    sp_family_describe(family, failed, &call->diags, warning);
}

static void list_family(SpCall *call, SpFamily *family, void *context)
{
    Listing *listing = context;
    uint64_t count = sp_set_count(family->space, family->selected);
    listing->count += count;
    cJSON *shader = cJSON_CreateObject();
    sp_json_add_string(shader, "name", family->shader->name);
    sp_json_add_count(shader, "permutations", count);
    cJSON_AddItemToArray(listing->shaders, shader);
    warn_of_faults(call, family);
    if (!sp_flag(call, "--count"))
        print_lines(call, family, listing);
}

static void run(SpCall *call)
{
    SpSelection selection = sp_call_selection(call);
    Listing listing = {.shaders = cJSON_AddArrayToObject(call->json, "shaders")};
    sp_call_each_family(call, &selection, list_family, &listing);
    sp_json_add_count(call->json, "permutations", listing.count);
    if (call->json_is_open)
        sp_buf_puts(&listing.out, "\n],");
    else if (sp_flag(call, "--count") && !call->wants_json && !sp_call_failed(call))
        sp_buf_printf(&listing.out, "%llu\n", (unsigned long long)listing.count);
    sp_print(call, &listing.out);
    sp_buf_free(&listing.out);
}

static const SpFlag flags[] = {
    {"--count", .help = "print only their number, which is quick for a space of any size"},
    {0},
};

const SpCommand sp_command_list = {
    .name = "list",
    .summary = "list or count the valid permutations",
    .usage = "MANIFEST [FLAGS]",
    .description = "Prints one valid permutation a line: the shader's name, then NAME=VALUE for "
                   "each axis macro that it defines. 'build --used' reads such lines back.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_part_flags, sp_json_flags},
    .examples = {{"Count the valid permutations", "shaders.json --count"},
                 {"List some of one shader's",
                  "shaders.json --shader BasePass --only 'FOG && !SHADOWS'"}},
    .run = run,
};
