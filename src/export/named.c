/* An axis at its first value is left out of the name, as it may be from a command line. That keeps
 * names short, and an axis that is added later renames nothing. */
#include "export/named.h"

#include "driver/listing.h"
#include "export/pack.h"

#include <ctype.h>
#include <string.h>

/* File systems allow 255 bytes, which must also hold an extension and a temporary suffix. */
enum { MAX_NAME_LENGTH = 200, HASH_DIGITS = 16 };

static void add_plain(SpBuf *name, const char *text)
{
    for (; *text; text++)
        sp_buf_putc(name, isalnum((unsigned char)*text) || strchr("-.", *text) ? *text : '_');
}

static void spell_name(const SpIndexShader *shader, const SpChoice *point, SpBuf *name)
{
    const SpAxis *axes = shader->axes;
    sp_buf_truncate(name, 0);
    sp_buf_puts(name, shader->name);
    for (size_t i = 0; i < shader->axis_count; i++) {
        const char *value = sp_axis_value_name(&axes[i], point[i]);
        if (!point[i])
            continue;
        sp_buf_putc(name, '.');
        if (!axes[i].one_of || !value) {
            add_plain(name, axes[i].name);
            sp_buf_putc(name, '-');
        }
        add_plain(name, value ? value : "undefined");
    }
    if (name->size > MAX_NAME_LENGTH) {
        SpHashHex hash = sp_hash_hex(sp_hash(name->data, name->size));
        sp_buf_truncate(name, MAX_NAME_LENGTH - HASH_DIGITS - 1);
        sp_buf_printf(name, ".%.*s", HASH_DIGITS, hash.text);
    }
}

static void spell_listing(const SpIndexShader *shader, const SpChoice *point, SpBuf *line)
{
    sp_buf_truncate(line, 0);
    sp_buf_puts(line, shader->name);
    for (size_t i = 0; i < shader->axis_count; i++) {
        SpDefine value = shader->axes[i].values[point[i]];
        if (value.macro) {
            sp_buf_printf(line, " %s=", value.macro);
            sp_listing_add_word(line, value.text);
        }
    }
}

/* Windows takes these for devices, whatever follows the first dot. */
static bool is_device_name(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < SP_COUNT_OF(devices); i++)
        if (strncasecmp(name, devices[i], 3) == 0)
            return i < 4 ? length == 3 : length == 4 && isdigit((unsigned char)name[3]);
    return false;
}

typedef struct {
    const SpIndexShader *shader;
    const SpChoice *point;
} Claim;

typedef struct {
    SpArena *arena;
    SP_VEC(Claim) claims;
    SpMap claim_by_folded_name; /* 1 + an index in `claims` */
    SpPlace place;
    SpDiags *diags;
} Checker;

static void refuse_clash(Checker *checker, Claim earlier, Claim later)
{
    const Claim pair[] = {earlier, later};
    SpBuf name = {0}, line = {0};
    SpDiag *diag = sp_diag(checker->diags, SP_SETUP_ERROR, checker->place,
                           "with --per-permutation, two permutations would share a file, at least "
                           "where letter case is ignored; rename a shader, an axis or a value");
    for (size_t i = 0; i < SP_COUNT_OF(pair); i++) {
        spell_name(pair[i].shader, pair[i].point, &name);
        spell_listing(pair[i].shader, pair[i].point, &line);
        sp_diag_note(checker->diags, diag, checker->place, "%s is named %s", line.data, name.data);
    }
    sp_buf_free(&name);
    sp_buf_free(&line);
}

static bool claim_name(Checker *checker, const SpIndexShader *shader, const SpChoice *point)
{
    SpBuf name = {0};
    spell_name(shader, point, &name);
    for (size_t i = 0; i < name.size; i++)
        name.data[i] = (char)tolower((unsigned char)name.data[i]);
    SpHash key = sp_hash(name.data, name.size);
    sp_buf_free(&name);

    uint64_t earlier = sp_map_get(&checker->claim_by_folded_name, key);
    Claim own = {shader, sp_arena_copy(checker->arena, point, shader->axis_count * sizeof *point)};
    SP_PUSH(checker->claims, own);
    if (earlier)
        refuse_clash(checker, checker->claims.items[earlier - 1], own);
    sp_map_put(&checker->claim_by_folded_name, key, checker->claims.count);
    return !earlier;
}

static bool claim_names(Checker *checker, const SpIndexShader *shader, SpSpace *space, SpSet set)
{
    if (sp_set_count(space, set) > SP_MAX_NAMED_PERMUTATIONS - checker->claims.count) {
        SpBuf limit = {0};
        sp_buf_count(&limit, SP_MAX_NAMED_PERMUTATIONS);
        sp_diag(checker->diags, SP_SETUP_ERROR, checker->place,
                "'%s' takes --per-permutation over its limit of %s permutations; use --pack, or "
                "select fewer with --only, --used or --sample",
                shader->name, limit.data);
        sp_buf_free(&limit);
        return false;
    }
    if (set != SP_NONE && is_device_name(shader->name)) {
        sp_diag(checker->diags, SP_SETUP_ERROR, checker->place,
                "--per-permutation cannot name files after '%s', a device on Windows",
                shader->name);
        return false;
    }
    SpChoice point[SP_MAX_AXES];
    for (bool more = sp_set_first(space, set, point); more; more = sp_set_next(space, set, point))
        if (!claim_name(checker, shader, point))
            return false;
    return true;
}

static void free_checker(Checker *checker)
{
    sp_map_free(&checker->claim_by_folded_name);
    SP_VEC_FREE(checker->claims);
    sp_arena_free(checker->arena);
}

bool sp_named_check_family(SpFamily *family, SpDiags *diags)
{
    const SpShader *own = family->shader;
    SpIndexShader shader = {.name = own->name, .axes = own->axes, .axis_count = own->axis_count};
    Checker checker = {.arena = sp_arena_new(), .place = own->place, .diags = diags};
    bool is_fit = claim_names(&checker, &shader, family->space, family->selected);
    free_checker(&checker);
    return is_fit;
}

bool sp_named_check_index(const SpIndex *index, SpDiags *diags)
{
    Checker checker = {.arena = sp_arena_new(), .diags = diags};
    bool is_fit = true;
    for (size_t i = 0; is_fit && i < index->shader_count; i++) {
        const SpIndexShader *shader = &index->shaders[i];
        SpSpace *space = sp_space_new(shader->axes, shader->axis_count);
        is_fit = claim_names(&checker, shader, space, sp_index_built(shader, space));
        sp_space_free(space);
    }
    free_checker(&checker);
    return is_fit;
}

static bool visit_shader(const SpIndexShader *shader,
                         bool (*visit)(void *context, const SpNamed *named), void *context)
{
    SpSpace *space = sp_space_new(shader->axes, shader->axis_count);
    SpSet built = sp_index_built(shader, space);
    SpBuf name = {0}, line = {0};
    SpChoice point[SP_MAX_AXES];
    bool goes_on = true;
    for (bool more = sp_set_first(space, built, point); more && goes_on;
         more = sp_set_next(space, built, point)) {
        size_t module = sp_table_find(&shader->table, point) - SP_LEAF_FIRST_MODULE;
        spell_name(shader, point, &name);
        spell_listing(shader, point, &line);
        goes_on =
            visit(context, &(SpNamed){shader, &shader->modules[module], name.data, line.data});
    }
    sp_buf_free(&name);
    sp_buf_free(&line);
    sp_space_free(space);
    return goes_on;
}

bool sp_named_visit(const SpIndex *index, bool (*visit)(void *context, const SpNamed *named),
                    void *context)
{
    for (size_t i = 0; i < index->shader_count; i++)
        if (!visit_shader(&index->shaders[i], visit, context))
            return false;
    return true;
}
