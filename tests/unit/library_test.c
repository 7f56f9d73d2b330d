/* A module with several entry points, through the passes that all front ends share. */
#include "base/json.h"
#include "spirv/assembly.h"
#include "spirv/passes.h"
#include "spirv/tools.h"
#include "targets/targets.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Each entry point has a payload of its own, and the second reaches it through a call. */
static const char library[] =
    "; SPIR-V\n; Version: 1.3\n"
    "OpCapability RayTracingKHR\n OpExtension \"SPV_KHR_ray_tracing\"\n OpMemoryModel Logical "
    "GLSL450\n"
    "OpEntryPoint MissKHR %miss \"Miss\"\n OpEntryPoint ClosestHitKHR %hit \"Hit\"\n"
    "%void = OpTypeVoid\n %action = OpTypeFunction %void\n %float = OpTypeFloat 32\n"
    "%one = OpConstant %float 1\n %pointer = OpTypePointer IncomingRayPayloadKHR %float\n"
    "%a = OpVariable %pointer IncomingRayPayloadKHR\n %b = OpVariable %pointer "
    "IncomingRayPayloadKHR\n"
    "%miss = OpFunction %void None %action\n %1 = OpLabel\n OpStore %a %one\n OpReturn\n "
    "OpFunctionEnd\n"
    "%hit = OpFunction %void None %action\n %2 = OpLabel\n %3 = OpFunctionCall %void %store\n "
    "OpReturn\n OpFunctionEnd\n"
    "%store = OpFunction %void None %action\n %4 = OpLabel\n OpStore %b %one\n OpReturn\n "
    "OpFunctionEnd\n";

static SpModule *read_library(void)
{
    SpBuf binary = {0};
    assert_true(sp_assemble(library, &binary));
    SpModule *module = sp_module_read(&binary);
    sp_buf_free(&binary);
    assert_non_null(module);
    return module;
}

static void each_entry_point_lists_its_own_globals(void **state)
{
    (void)state;
    SpModule *module = read_library();
    SpBuf binary = {0}, reason = {0};
    sp_write_for_vulkan(module, 12, &binary);
    sp_validate(&binary, false, &reason);
    assert_string_equal(sp_buf_text(&reason), "");
    SpModule *written = sp_module_read(&binary);
    const SpInst *miss = written->entry_point, *hit = miss->next;
    assert_int_equal(miss->count, 3 + 2 + 1); /* the head, the name and one variable */
    assert_int_equal(hit->count, 3 + 1 + 1);
    assert_int_not_equal(miss->words[5], hit->words[4]);
    sp_module_free(written);
    sp_module_free(module);
    sp_buf_free(&binary);
    sp_buf_free(&reason);
}

static void it_is_reflected_but_has_no_other_target(void **state)
{
    (void)state;
    SpModule *module = read_library();
    SpCompileOptions options = sp_default_options();
    SpPlan plan = {0};
    SpCross *cross = sp_cross_new(module, SP_STAGE_LIBRARY, &options, &plan);
    SpBuf text = {0}, reason = {0};
    assert_false(sp_cross_to_glsl(cross, &text, &reason));
    assert_false(sp_cross_to_msl(cross, &text, &reason));
    sp_cross_reflect(cross, &(SpLiftedFacts){0}, &text);
    cJSON_Minify(text.data);
    assert_non_null(strstr(text.data, "\"entry_points\":[{\"name\":\"Miss\",\"stage\":\"miss\"},"
                                      "{\"name\":\"Hit\",\"stage\":\"closesthit\"}]"));
    sp_cross_free(cross);
    sp_module_free(module);
    sp_buf_free(&text);
    sp_buf_free(&reason);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entry_point_lists_its_own_globals),
        cmocka_unit_test(it_is_reflected_but_has_no_other_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
