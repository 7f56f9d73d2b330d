/* Preprocesses a manifest's first shader once, as a whole family, and prints what each valid
 * permutation gets. `shaderperm preprocess` narrows the family to one point first, so it cannot
 * show a mistake in the conditions of tokens.
 *
 *     @@fault <tab> COUNT <tab> CONDITION <tab> MESSAGE
 *     @@ok CHOICE...        followed by the text
 *     @@failed CHOICE...
 */
#include "pp/family.h"

#include <stdio.h>

static void print_faults(SpFamily *family)
{
    SpDiags diags = {0};
    sp_family_report(family, &family->faults, &diags);
    for (size_t i = 0; i < diags.count; i++) {
        const SpDiag *diag = &diags.items[i];
        if (diag->severity != SP_WARNING)
            printf("@@fault\t%llu\t%s\t%s\n", (unsigned long long)diag->count, diag->condition,
                   diag->message);
    }
    sp_diags_free(&diags);
}

static void print_permutation(const SpFamily *family, const SpChoice *point, bool failed)
{
    SpBuf text = {0};
    sp_buf_puts(&text, failed ? "@@failed" : "@@ok");
    for (size_t axis = 0; axis < family->shader->axis_count; axis++)
        sp_buf_printf(&text, " %u", (unsigned)point[axis]);
    sp_buf_putc(&text, '\n');
    if (!failed)
        sp_family_print(family, point, false, &text);
    puts(sp_buf_text(&text));
    sp_buf_free(&text);
}

static void print_family(const SpManifest *manifest, SpDiags *diags)
{
    SpSources *sources = sp_sources_new(manifest);
    SpFamily *family = sp_family_open(sources, &manifest->shaders[0], NULL, diags);
    if (family) {
        print_faults(family);
        SpSet failed = sp_faults_failed(&family->faults, family->space);
        SpChoice point[SP_MAX_AXES];
        for (bool more = sp_set_first(family->space, family->valid, point); more;
             more = sp_set_next(family->space, family->valid, point))
            print_permutation(family, point, sp_set_contains(family->space, failed, point));
        sp_family_free(family);
    }
    sp_sources_free(sources);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: print_family MANIFEST\n", stderr);
        return 2;
    }
    SpDiags diags = {0};
    SpManifest *manifest = sp_manifest_load(argv[1], &diags);
    if (manifest) {
        print_family(manifest, &diags);
        sp_manifest_free(manifest);
    }
    for (size_t i = 0; i < diags.count; i++)
        fprintf(stderr, "%s\n", diags.items[i].message);
    int status = sp_diags_status(&diags);
    sp_diags_free(&diags);
    return status;
}
