#include "driver/listing.h"

#include "base/file.h"
#include "cond/point.h"

#include <errno.h>
#include <string.h>

#define BLANKS " \t\r"
enum { MAX_FILE_SIZE = 1 << 30, MAX_ERRORS = 50 };

void sp_listing_add_word(SpBuf *out, const char *text)
{
    if (strpbrk(text, BLANKS "'") || text[0] == '#')
        sp_buf_shell_word(out, text);
    else
        sp_buf_puts(out, text);
}

/* Cuts the next word out of the line, in place and without its quotes. NULL if one is left open. */
static char *cut_word(char **line)
{
    char *word = *line, *in = word, *out = word;
    bool quoted = false;
    for (; *in && (quoted || !strchr(BLANKS, *in)); in++) {
        if (*in == '\'')
            quoted = !quoted;
        else if (!quoted && in[0] == '\\' && in[1] == '\'')
            *out++ = *++in;
        else
            *out++ = *in;
    }
    *line = in + strspn(in, BLANKS);
    *out = '\0';
    return quoted ? NULL : word;
}

static const SpShader *find_shader(const SpManifest *manifest, const char *name, SpPlace place,
                                   SpDiags *diags)
{
    SpDiags unplaced = {0};
    const SpShader *shader = sp_manifest_shader(manifest, name, &unplaced);
    SP_EACH (diag, unplaced) {
        diag->place = place;
        sp_diag_copy(diags, diag);
    }
    sp_diags_free(&unplaced);
    return shader;
}

/* What the manifest lacks goes to `misses`, and a line that cannot be read to `diags`. */
static bool parse_line(char *line, const SpManifest *manifest, SpArena *arena, SpListed *listed,
                       SpDiags *misses, SpDiags *diags)
{
    SpDefine defines[SP_MAX_AXES];
    size_t count = 0;
    const char *name = cut_word(&line);
    bool well_formed = name;
    while (well_formed && *line) {
        char *value = cut_word(&line);
        const char *macro = strsep(&value, "=");
        well_formed = macro && count < SP_MAX_AXES;
        if (well_formed)
            defines[count++] = (SpDefine){macro, value ? value : "1"};
    }
    if (!well_formed) {
        sp_diag(diags, SP_SETUP_ERROR, listed->place, "%s",
                count < SP_MAX_AXES ? "a quote is left open" : "more values than there are axes");
        return false;
    }
    const SpShader *shader = find_shader(manifest, name, listed->place, misses);
    if (!shader)
        return false;
    SpChoice *point = SP_NEW(arena, SpChoice, shader->axis_count);
    listed->shader = shader;
    listed->point = point;
    return sp_point_from_defines(shader->axes, shader->axis_count, defines, count,
                                 SP_OMITTED_IS_UNDEFINED, point, listed->place, misses);
}

/* One warning, however many there are. */
static void warn_of_stale(const SpDiags *stale, size_t line_count, SpDiags *diags)
{
    if (!line_count)
        return;
    SpDiag *warning = sp_diag(diags, SP_WARNING, stale->items->place, "this line is skipped: %s",
                              stale->items->message);
    if (line_count > 1)
        sp_diag_note(diags, warning, warning->place,
                     "%zu lines in all are skipped, which the manifest no longer has", line_count);
}

void sp_listing_read(const char *path, bool skips_stale, const SpManifest *manifest, SpArena *arena,
                     SpListing *listing, SpDiags *diags)
{
    SpBuf text = {0};
    SpListed listed = {.place.file = path};
    char *rest = NULL;
    if (!sp_read_text(path, MAX_FILE_SIZE, &text))
        sp_diag(diags, SP_SETUP_ERROR, listed.place, "cannot read the list of permutations: %s",
                sp_file_error(errno));
    else if (strlen(text.data) != text.size)
        sp_diag(diags, SP_SETUP_ERROR, listed.place, "the list of permutations holds a NUL byte");
    else
        rest = text.data;
    for (char *at = rest; at && (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? ' ' : '\n';
    size_t error_count = 0, stale_count = 0;
    SpDiags stale = {0};
    for (char *line; (line = strsep(&rest, "\n"));) {
        listed.place.line++;
        line += strspn(line, BLANKS);
        if (!*line || *line == '#')
            continue;
        size_t earlier_count = diags->count;
        if (parse_line(line, manifest, arena, &listed, skips_stale ? &stale : diags, diags)) {
            SP_PUSH(*listing, listed);
        } else if (diags->count == earlier_count) {
            stale_count++;
            stale.count = 1;
        } else if (++error_count == MAX_ERRORS) {
            sp_diag(diags, SP_SETUP_ERROR, listed.place, "too many bad lines; the rest is unread");
            break;
        }
    }
    warn_of_stale(&stale, stale_count, diags);
    sp_diags_free(&stale);
    sp_buf_free(&text);
}
