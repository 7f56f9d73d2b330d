/* Requests that only a typed front end makes: aliases and descriptor heaps. */
#include "compile/job.h"
#include "spirv/bindings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { BUFFER_COUNT = 4 };

typedef struct {
    uint32_t bindings[BUFFER_COUNT];
    size_t warnings, errors;
} Outcome;

static SpModule *compile_four_buffers(void)
{
    char text[] = "Buffer A , B , C , D ; float4 main ( ) : SV_Target { "
                  "return A [ 0 ] + B [ 0 ] + C [ 0 ] + D [ 0 ] ; } ";
    for (char *space = text; (space = strchr(space, ' '));)
        *space = '\n';
    SpJob job = {text, strlen(text), "main",     SP_STAGE_PIXEL, sp_default_options(),
                 1,    "",           .plan = {0}};
    SpResult result = {0};
    sp_job_run(&job, &result);
    SpModule *module = sp_module_read(&result.artifacts[SP_ARTIFACT_SPIRV]);
    sp_result_free(&result);
    assert_non_null(module);
    return module;
}

/* `asked` has the requests of A to D, without their ids. */
static Outcome bind_buffers(SpBindingRequest *asked)
{
    SpModule *module = compile_four_buffers();
    SP_EACH_GLOBAL(inst, module)
    {
        if (sp_is_bound_resource(inst))
            asked[*sp_resource_name(module, inst) - 'A'].id = inst->result;
    }
    SpBindingRequests requests = {.items = asked, .count = BUFFER_COUNT};
    SpCompileOptions unshifted = {0};
    SpDiags messages = {0};
    Outcome outcome = {0};
    sp_assign_bindings(module, &requests, &unshifted, &(SpPlan){0}, &messages);
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        outcome.bindings[i] =
            sp_decoration_or(module, asked[i].id, SP_WHOLE, SpvDecorationBinding, 99);
    SP_EACH (message, messages)
        *(message->severity == SP_WARNING ? &outcome.warnings : &outcome.errors) += 1;
    sp_diags_free(&messages);
    sp_module_free(module);
    return outcome;
}

static void assert_outcome(SpBindingRequest *asked, Outcome expected)
{
    Outcome outcome = bind_buffers(asked);
    assert_memory_equal(outcome.bindings, expected.bindings, sizeof expected.bindings);
    assert_int_equal(outcome.warnings, expected.warnings);
    assert_int_equal(outcome.errors, expected.errors);
}

static void two_may_share_a_binding_if_both_say_so(void **state)
{
    (void)state;
    SpBindingRequest fixed = {.has_binding = true, .number = 1}, alias = fixed;
    SpBindingRequest in_register = {
        .has_register_number = true, .class_ = SP_REGISTER_T, .number = 1, .may_alias = true};
    SpBindingRequest in_other_class = in_register;
    alias.may_alias = true;
    in_other_class.class_ = SP_REGISTER_U;
    assert_outcome((SpBindingRequest[BUFFER_COUNT]){alias, alias}, (Outcome){{1, 1, 0, 2}, 0, 0});
    assert_outcome((SpBindingRequest[BUFFER_COUNT]){alias, fixed}, (Outcome){{1, 1, 0, 2}, 0, 1});
    assert_outcome((SpBindingRequest[BUFFER_COUNT]){in_register, in_register},
                   (Outcome){{1, 1, 0, 2}, 1, 0});
    assert_outcome((SpBindingRequest[BUFFER_COUNT]){in_register, in_other_class},
                   (Outcome){{1, 1, 0, 2}, 0, 1});
}

static void heaps_take_what_the_others_leave(void **state)
{
    (void)state;
    SpBindingRequest first = {.is_last = true, .heap = 1}, second = {.is_last = true, .heap = 2};
    SpBindingRequest alone = {.is_last = true}, fixed = {.has_binding = true, .number = 1};
    assert_outcome((SpBindingRequest[]){second, first, {0}, first}, (Outcome){{2, 1, 0, 1}, 0, 0});
    assert_outcome((SpBindingRequest[]){alone, alone, fixed, first}, (Outcome){{0, 2, 1, 3}, 0, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_may_share_a_binding_if_both_say_so),
        cmocka_unit_test(heaps_take_what_the_others_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
