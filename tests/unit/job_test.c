/* Jobs as the driver hands them over. Sources are written with a space between tokens. */
#include "compile/job.h"
#include "spirv/passes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    SpBuf text;
    SpResult result;
    SpModule *module; /* NULL after an error */
} Compiled;

/* A '~' stands for a space within a token. */
static Compiled compile(SpStage stage, const char *source)
{
    Compiled compiled = {0};
    for (; *source; source++)
        sp_buf_putc(&compiled.text, *source == ' ' ? '\n' : *source == '~' ? ' ' : *source);
    sp_buf_putc(&compiled.text, '\n');
    SpJob job = {compiled.text.data,   compiled.text.size, "main",        stage,
                 sp_default_options(), SP_MODULE_TARGETS,  .question = ""};
    sp_job_run(&job, &compiled.result);
    compiled.module = sp_module_read(&compiled.result.artifacts[SP_ARTIFACT_SPIRV]);
    return compiled;
}

static void release(Compiled *compiled)
{
    sp_module_free(compiled->module);
    sp_result_free(&compiled->result);
    sp_buf_free(&compiled->text);
}

static void assert_token(const Compiled *compiled, SpPlace place, const char *token)
{
    const char *line = compiled->text.data;
    assert_true(place.line > 0);
    for (uint32_t i = 1; i < place.line; i++)
        line = strchr(line, '\n') + 1;
    assert_int_equal(strcspn(line, "\n"), strlen(token));
    assert_memory_equal(line, token, strlen(token));
}

static SpId find_variable(const SpModule *module, const char *name)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && !strcmp(sp_name_of(module, inst->result, SP_WHOLE), name))
            return inst->result;
    }
    fail_msg("no variable '%s'", name);
    return 0;
}

#define PIXEL(body) "float4 main ( ) : SV_Target { " body " }"

static void each_fault_is_one_message_at_its_token(void **state)
{
    static const struct {
        const char *source, *token, *message;
    } faults[] = {
        {PIXEL("float4 colour = 1 ; return color ;"), "color",
         "unknown variable 'color'; did you mean 'colour'?"},
        {PIXEL("float4 c = 7 return c ;"), "7", "expected ';' before 'return'"},
        {PIXEL("flaot4 c = 1 ; return c ;"), "flaot4",
         "unknown type 'flaot4'; did you mean 'float4'?"},
        {PIXEL("return Shade ( 1 , 2 ) ;"), "Shade", "no function 'Shade' takes these arguments"},
        {PIXEL("float2 a = 1 ; float3 b = a ; return 1 ;"), "b",
         "'=': cannot convert from 'float2' to 'float3'"},
        {"float F ( ) ; " PIXEL("return F ( ) ;"), "F", "'F' is called, but has no body"},
        {"float F ( int x ) { return F ( x ) ; } " PIXEL("return F ( 1 ) ;"), "F",
         "'F' is recursive, which a shader cannot be"},
        {"float4 main ( ) : SV_Targt1 { return 1 ; }", "SV_Targt1",
         "unknown semantic 'SV_Targt1' on the return value; did you mean 'SV_Target1'?"},
        {"void main ( out float4 o [ 3 ] : SV_Target7 ) { o [ 0 ] = 1 ; }", "SV_Target7",
         "output 'o' at 'SV_Target7' goes past SV_Target7, the last of 8 render targets"},
        {"Texture2D T : register ( t99999999999 ) ; " PIXEL("return 1 ;"), "t99999999999",
         "the number in 't99999999999' is over the limit of 1073741824 here"},
    };
    (void)state;
    for (size_t i = 0; i < SP_COUNT_OF(faults); i++) {
        Compiled compiled = compile(SP_STAGE_PIXEL, faults[i].source);
        assert_int_equal(compiled.result.messages.count, 1);
        assert_string_equal(compiled.result.messages.items[0].message, faults[i].message);
        assert_token(&compiled, compiled.result.messages.items[0].place, faults[i].token);
        assert_null(compiled.module);
        release(&compiled);
    }
}

static void a_missing_entry_point_is_an_error(void **state)
{
    (void)state;
    Compiled compiled = compile(SP_STAGE_PIXEL, "float4 mian ( ) : SV_Target { return 1 ; }");
    assert_int_equal(sp_diags_status(&compiled.result.messages), SP_SHADER_ERROR);
    assert_non_null(strstr(compiled.result.messages.items[0].message, "did you mean 'mian'?"));
    release(&compiled);
}

static void glslang_does_not_preprocess_again(void **state)
{
    (void)state;
    Compiled plain = compile(SP_STAGE_PIXEL, PIXEL("return 10 ;"));
    Compiled named = compile(
        SP_STAGE_PIXEL,
        "#pragma~message(it's~1e) #pragma~once " PIXEL(
            "float VULKAN = 1 , GL_FRAGMENT_SHADER = 2 , GL_core_profile = 3 , __VERSION__ = 4 ; "
            "return VULKAN + GL_FRAGMENT_SHADER + GL_core_profile + __VERSION__ ;"));
    assert_int_equal(named.result.messages.count, 0);
    assert_true(sp_hash_equal(plain.result.module_hash, named.result.module_hash));
    release(&plain);
    release(&named);
}

static void pack_matrix_still_counts(void **state)
{
#define USES_MATRIX "cbuffer C { float4x4 M ; } " PIXEL("return M [ 1 ] ;")
    (void)state;
    Compiled columns = compile(SP_STAGE_PIXEL, USES_MATRIX);
    Compiled rows = compile(SP_STAGE_PIXEL, "#pragma~pack_matrix(row_major) " USES_MATRIX);
    assert_non_null(rows.module);
    assert_false(sp_hash_equal(columns.result.module_hash, rows.result.module_hash));
    release(&columns);
    release(&rows);
}

static void dead_code_leaves_no_trace(void **state)
{
#define LIVE "StructuredBuffer < float4 > Live ; float Two ( ) { return 2 ; } "
#define ENTRY(local)                                                                               \
    "static float K = Two ( ) ; float4 main ( float2 uv : TEXCOORD0 ) : SV_Target { " local        \
    "return Live [ 3 ] * K + uv . x * 7.0 ; }"
    (void)state;
    Compiled lean = compile(SP_STAGE_PIXEL, LIVE ENTRY(""));
    Compiled padded = compile(
        SP_STAGE_PIXEL,
        "StructuredBuffer < float4 > Dead : register ( t0 ) ; RWTexture1D < float2 > Row ; "
        "Texture2D Many [ ] ; static double Wide = 7.0 ; static float Seven = 7.0 ; " LIVE
        "float Unused ( ) { static float q = Two ( ) ; return q ; } " ENTRY("int3 idle = 3 ; "));
    assert_non_null(lean.module);
    for (size_t i = 0; i < SP_ARTIFACT_COUNT; i++) {
        const SpBuf *a = &lean.result.artifacts[i], *b = &padded.result.artifacts[i];
        assert_int_equal(a->size, b->size);
        assert_memory_equal(sp_buf_text(a), sp_buf_text(b), a->size);
    }
    release(&lean);
    release(&padded);
}

static void a_clash_points_at_both_resources(void **state)
{
    (void)state;
    Compiled compiled =
        compile(SP_STAGE_PIXEL, "Buffer < float4 > A : register ( t1 ) ; "
                                "[ [ vk :: binding ( 100 + 1 ) ] ] Buffer < float4 > B ; " PIXEL(
                                    "return A [ 0 ] + B [ 0 ] ;"));
    assert_int_equal(compiled.result.messages.count, 1);
    assert_token(&compiled, compiled.result.messages.items[0].place, "B");
    assert_token(&compiled, compiled.result.messages.items[0].notes->place, "A");
    release(&compiled);
}

static void a_module_survives_reading_and_patching(void **state)
{
    (void)state;
    Compiled compiled =
        compile(SP_STAGE_PIXEL,
                "Buffer < float4 > T [ 3 ] : register ( t2 ) ; " PIXEL("return T [ 1 ] [ 0 ] ;"));
    const SpBuf *original = &compiled.result.artifacts[SP_ARTIFACT_SPIRV];
    SpBuf binary = {0};
    sp_write_canonical(compiled.module, &binary);
    assert_int_equal(binary.size, original->size);
    assert_memory_equal(binary.data, original->data, binary.size);

    SpId id = find_variable(compiled.module, "T");
    sp_set_name(compiled.module, id, SP_WHOLE, "a longer name");
    sp_set_decoration(compiled.module, id, SP_WHOLE, SpvDecorationAlignment, 8);
    sp_module_write(compiled.module, &binary);
    SpModule *again = sp_module_read(&binary);
    uint32_t count;
    const SpInst *variable = sp_definition(again, find_variable(again, "a longer name"));
    assert_int_equal(sp_element_type(again, sp_pointee(again, variable), &count)->op,
                     SpvOpTypeImage);
    assert_int_equal(count, 3);
    assert_int_equal(sp_decoration_or(again, id, SP_WHOLE, SpvDecorationBinding, 0), 102);
    assert_int_equal(sp_decoration_or(again, id, SP_WHOLE, SpvDecorationAlignment, 0), 8);
    assert_int_equal(sp_execution_model(again), SpvExecutionModelFragment);
    sp_module_free(again);

    sp_buf_truncate(&binary, 6 * sizeof(uint32_t)); /* half of the first instruction */
    assert_null(sp_module_read(&binary));
    sp_buf_free(&binary);
    release(&compiled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_one_message_at_its_token),
        cmocka_unit_test(a_missing_entry_point_is_an_error),
        cmocka_unit_test(glslang_does_not_preprocess_again),
        cmocka_unit_test(pack_matrix_still_counts),
        cmocka_unit_test(dead_code_leaves_no_trace),
        cmocka_unit_test(a_clash_points_at_both_resources),
        cmocka_unit_test(a_module_survives_reading_and_patching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
