/* The preprocessor, conditions and the slicer. The input's first line is also read as a condition,
 * after its leading "//". Each permutation must come out of the family as it does alone. */
#include "base/file.h"
#include "cond/formula.h"
#include "slice/slice.h"
#include "targets.h"

#include <string.h>

static const SpDefine a_values[] = {{NULL, NULL}, {"A", "0"}, {"A", "2"}};
static const SpDefine member_values[] = {{"B", "1"}, {"C", "1"}};
static const SpAxis axes[] = {{"A", false, a_values, 3}, {"member", true, member_values, 2}};
static const SpUniformMember members[] = {{"Time", "float", "", {"m.json", 2, 1}}};
static const SpUniformBuffer view = {"View", "b0", members, 1, {"m.json", 1, 1}};

static bool fails(SpFamily *family, const SpChoice *point)
{
    return sp_set_contains(family->space, sp_faults_failed(&family->faults, family->space), point);
}

static void spell(const SpFamily *family, const SpChoice *point, SpBuf *out)
{
    SP_EACH (token, family->tokens) {
        if (sp_set_contains(family->space, token->when, point))
            sp_buf_printf(out, "%s\n", sp_atom_text(family->atoms, token->text));
    }
}

/* Limits are spent by all permutations together, so one alone may stay within them. */
static bool hit_a_limit(const SpFamily *family)
{
    SP_EACH (fault, family->faults.diags) {
        if (strstr(fault->message, "limit"))
            return true;
    }
    return false;
}

static void compare_alone(SpSources *sources, SpFamily *family, const SpChoice *point,
                          SpDiags *diags)
{
    SpFamily *alone =
        sp_family_open(sources, family->shader, &(SpFamilyOptions){.point = point}, diags);
    if (!alone)
        return;
    SpBuf texts[2] = {{0}};
    spell(family, point, &texts[0]);
    spell(alone, point, &texts[1]);
    fuzz_require(fails(family, point) == fails(alone, point),
                 "a permutation fails as it does alone");
    fuzz_require(fails(alone, point) || strcmp(sp_buf_text(&texts[0]), sp_buf_text(&texts[1])) == 0,
                 "a permutation reads as it does alone");
    sp_family_print(family, point, true, &texts[0]);
    sp_buf_free(&texts[0]);
    sp_buf_free(&texts[1]);
    sp_family_free(alone);
}

static void check_classes(SpFamily *family, SpDiags *diags)
{
    SpSlice *slice = sp_slice_new(family, &(SpSliceOptions){.max_classes = 5}, diags);
    if (!slice)
        return;
    SpSet covered = sp_faults_failed(&family->faults, family->space);
    SP_EACH (class_, slice->classes) {
        SpOrigins origins = {0};
        SpSet placed = SP_NONE;
        sp_class_origins(slice, class_, class_->token_count / 2, &origins);
        SP_EACH (origin, origins)
            placed = sp_or(family->space, placed, origin->when);
        SP_VEC_FREE(origins);
        fuzz_require(placed == class_->when, "a token has a place in each member of its class");
        fuzz_require(!sp_set_meets(family->space, covered, class_->when), "classes are disjoint");
        covered = sp_or(family->space, covered, class_->when);
    }
    fuzz_require(covered == SP_ALL, "classes and faults cover the family");
    sp_slice_free(slice);
}

static void read_first_line(SpFamily *family, const char *path, SpDiags *diags)
{
    SpBuf text = {0};
    SpSet holds;
    if (sp_read_file(path, 1 << 20, &text) && text.size > 2) {
        sp_buf_truncate(&text, 2 + strcspn(text.data + 2, "\n"));
        if (sp_family_condition(family, (SpCondition){text.data + 2, SP_NOWHERE}, &holds, diags))
            sp_set_formula(family->space, holds, SP_ALL, family->arena);
    }
    sp_buf_free(&text);
}

void fuzz_source(const char *path)
{
    SpShader shader = {.name = "S",
                       .source = path,
                       .entry = "main",
                       .axes = axes,
                       .axis_count = 2,
                       .uniform_buffers = &view,
                       .uniform_buffer_count = 1};
    SpManifest manifest = {.path = "m.json", .folder = ".", .shaders = &shader, .shader_count = 1};
    SpSources *sources = sp_sources_new(&manifest);
    SpDiags diags = {0};
    for (shader.paste = SP_PASTE_ISO; shader.paste <= SP_PASTE_FXC; shader.paste++) {
        SpFamily *family =
            sp_family_open(sources, &shader, &(SpFamilyOptions){.record_events = true}, &diags);
        if (!family)
            break;
        SpChoice point[2];
        for (bool more = sp_set_first(family->space, SP_ALL, point); more && !hit_a_limit(family);
             more = sp_set_next(family->space, SP_ALL, point))
            compare_alone(sources, family, point, &diags);
        read_first_line(family, path, &diags);
        check_classes(family, &diags);
        sp_family_report(family, &family->faults, &diags);
        sp_family_free(family);
    }
    sp_diags_free(&diags);
    sp_sources_free(sources);
}
