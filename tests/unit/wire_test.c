#include "jobs/wire.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static SpResult make_result(void)
{
    SpResult result = {.module_hash = {1, 2}};
    for (size_t i = 0; i < SP_ARTIFACT_COUNT; i++)
        sp_buf_add(&result.artifacts[i], "a\0b\0c\0d\0e\0f", i % 12);
    sp_diag(&result.messages, SP_WARNING, SP_NOWHERE, "first");
    SpDiag *error = sp_diag(&result.messages, SP_SHADER_ERROR, (SpPlace){.line = 7}, "100%%");
    sp_diag_note(&result.messages, error, (SpPlace){.line = 3}, "here");
    sp_diag_note(&result.messages, error, SP_NOWHERE, "and there");
    return result;
}

static void a_result_comes_back_whole(void **state)
{
    (void)state;
    SpResult sent = make_result(), got = {0};
    SpBuf bytes = {0};
    sp_result_encode(&sent, &bytes);
    assert_true(sp_result_decode(&bytes, &got));
    for (size_t i = 0; i < SP_ARTIFACT_COUNT; i++) {
        assert_int_equal(got.artifacts[i].size, sent.artifacts[i].size);
        assert_memory_equal(sp_buf_text(&got.artifacts[i]), sp_buf_text(&sent.artifacts[i]),
                            sent.artifacts[i].size);
    }
    assert_true(sp_hash_equal(got.module_hash, sent.module_hash));
    assert_int_equal(got.messages.count, 2);
    const SpDiag *error = &got.messages.items[1];
    assert_int_equal(error->severity, SP_SHADER_ERROR);
    assert_int_equal(error->place.line, 7);
    assert_string_equal(error->message, "100%");
    assert_int_equal(error->notes->place.line, 3);
    assert_string_equal(error->notes->next->text, "and there");
    sp_result_free(&sent);
    sp_result_free(&got);
    sp_buf_free(&bytes);
}

static void a_result_cut_anywhere_is_refused(void **state)
{
    (void)state;
    SpResult sent = make_result();
    SpBuf bytes = {0};
    sp_result_encode(&sent, &bytes);
    while (bytes.size) {
        sp_buf_truncate(&bytes, bytes.size - 1);
        SpResult got = {0};
        assert_false(sp_result_decode(&bytes, &got));
        sp_result_free(&got);
    }
    sp_result_free(&sent);
    sp_buf_free(&bytes);
}

static void a_job_comes_back_whole_or_not_at_all(void **state)
{
    (void)state;
    SpJob sent = {"void\nCS\n",
                  8,
                  "CS",
                  SP_STAGE_COMPUTE,
                  sp_default_options(),
                  5,
                  .question = "why?",
                  .plan = {"plan", 4}},
          got;
    SpBuf bytes = {0};
    sp_job_encode(&sent, &bytes);
    assert_true(sp_job_decode(&bytes, &got));
    assert_string_equal(got.text, sent.text);
    assert_int_equal(got.text_size, sent.text_size);
    assert_string_equal(got.entry, sent.entry);
    assert_string_equal(got.question, sent.question);
    assert_memory_equal(got.plan.data, "plan", 4);
    assert_int_equal(got.stage, sent.stage);
    assert_int_equal(got.artifacts, sent.artifacts);
    assert_memory_equal(&got.options, &sent.options, sizeof sent.options);
    while (bytes.size) {
        sp_buf_truncate(&bytes, bytes.size - 1);
        assert_false(sp_job_decode(&bytes, &got));
    }
    sp_buf_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_comes_back_whole),
        cmocka_unit_test(a_result_cut_anywhere_is_refused),
        cmocka_unit_test(a_job_comes_back_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
