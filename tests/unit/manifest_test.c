/* What a good manifest turns into, and where broken JSON is placed. The other errors are tested
 * through the program, in tests/e2e/test_manifest.py. */
#include "base/file.h"
#include "base/json.h"
#include "manifest/manifest.h"

#include <setjmp.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* With ' for ", to keep it readable. */
static const char *const sample =
    "{'version': 1, '$schema': 'x', 'comment': ['any', 'value'],\n"
    " 'include_dirs': ['a\\\\b', '/abs'], 'mounts': {'/Engine/': 'lib'},\n"
    " 'defines': {'KEEP': true, 'DROP': 1, 'AXIS': 2, 'F(x)': ' x ', 'BIG': 9007199254740993},\n"
    " 'paste': 'fxc', 'bindings': {'t': 16}, 'targets': ['spirv', 'msl'],\n"
    " 'uniform_buffers': {'View': {'register': 'b0, space1', 'members':\n"
    "   {'Planes': 'float4[6]', 'Noise': 'Texture2D : register(t3)'}}, 'Pass': {'members': {}}},\n"
    " 'layouts': {'g': {'targets': [{'name': 'D', 'format': 'VK_FORMAT_R8_UNORM', 'when': "
    "'V'}]}},\n"
    " 'shaders': [\n"
    "  {'name': 'Reader', 'source': 'r.usf', 'stage': 'compute', 'require': 'KEEP',\n"
    "   'reads': [{'name': 'r', 'texture': 'T', 'target': 'D', 'writer': 'Writer'}]},\n"
    "  {'name': 'Writer', 'source': 'w.usf', 'entry': 'PS', 'stage': 'pixel', 'layout': 'g',\n"
    "   'axes': {'AXIS': [null, -1, 'half'], 'model': {'one_of': ['LIT', null]}},\n"
    "   'defines': {'DROP': null, 'F(y)': 'y'}, 'bindings': {'u': 7}, 'targets': ['glsl'],\n"
    "   'uniform_buffers': {'Own': {'members': {}}, 'Pass': {'members': {'Time': 'float'}}},\n"
    "   'contracts': [{'name': 'c', 'target': 'D.zx', 'equals': [0.5, 1]},\n"
    "                 {'name': 'd', 'target': 'D', 'not_from': 'Tint.rgb'}]}]}\n";

static char *with_quotes(SpArena *arena, const char *text)
{
    char *copy = sp_arena_strdup(arena, text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

static int load_sample(void **state)
{
    SpArena *arena = sp_arena_new();
    char path[] = "/tmp/shaderperm-test-XXXXXX";
    int descriptor = mkstemp(path);
    SpDiags diags = {0};
    if (descriptor >= 0 && sp_os_write(descriptor, with_quotes(arena, sample), strlen(sample)))
        *state = sp_manifest_load(path, &diags);
    close(descriptor);
    unlink(path);
    sp_diags_free(&diags);
    sp_arena_free(arena);
    return !*state;
}

static int free_sample(void **state)
{
    sp_manifest_free(*state);
    return 0;
}

static void assert_defines(const SpShader *shader, const char *wanted)
{
    SpBuf text = {0};
    for (size_t i = 0; i < shader->define_count; i++)
        sp_buf_printf(&text, "%s=%s;", shader->defines[i].macro, shader->defines[i].text);
    assert_string_equal(sp_buf_text(&text), wanted);
    sp_buf_free(&text);
}

static void a_shader_inherits_the_top(void **state)
{
    const SpManifest *manifest = *state;
    assert_string_equal(manifest->include_dirs[0], "/tmp/a/b");
    assert_string_equal(manifest->include_dirs[1], "/abs");
    assert_string_equal(manifest->mounts[0].prefix, "/Engine");
    assert_string_equal(manifest->mounts[0].folder, "/tmp/lib");
    const SpShader *shader = &manifest->shaders[0];
    assert_string_equal(shader->entry, "main");
    assert_int_equal(shader->stage, SP_STAGE_COMPUTE);
    assert_int_equal(shader->paste, SP_PASTE_FXC);
    assert_int_equal(shader->targets, 1 << SP_TARGET_SPIRV | 1 << SP_TARGET_MSL);
    assert_defines(shader, "KEEP=1;DROP=1;AXIS=2;F(x)=x;BIG=9007199254740993;");
    assert_string_equal(shader->requirements[0].text, "KEEP");
    assert_int_equal(shader->requirements[0].place.line, 9);
    assert_int_equal(shader->requirements[0].place.column, 72);
    const SpUniformBuffer *view = &shader->uniform_buffers[0];
    assert_string_equal(view->binding, "b0, space1");
    assert_string_equal(view->members[0].type, "float4");
    assert_string_equal(view->members[0].suffix, "[6]");
    assert_string_equal(view->members[1].type, "Texture2D");
    assert_string_equal(view->members[1].suffix, " : register(t3)");
    assert_int_equal(shader->uniform_buffers[1].member_count, 0);
}

static void a_shader_overrides_the_top(void **state)
{
    const SpShader *shader = &((const SpManifest *)*state)->shaders[1];
    assert_defines(shader, "KEEP=1;BIG=9007199254740993;F(y)=y;");
    const uint32_t shifts[] = {0, 16, 200, 7};
    assert_memory_equal(shader->options.binding_shift, shifts, sizeof shifts);
    assert_int_equal(shader->targets, 1 << SP_TARGET_GLSL);
    assert_int_equal(shader->uniform_buffer_count, 3);
    assert_string_equal(shader->uniform_buffers[1].members[0].name, "Time");
    assert_string_equal(shader->uniform_buffers[2].name, "Own");
    assert_null(shader->axes[0].values[0].macro);
    assert_string_equal(shader->axes[0].values[1].text, "-1");
    assert_true(shader->axes[1].one_of);
    assert_string_equal(shader->axes[1].values[0].macro, "LIT");
    assert_null(shader->axes[1].values[1].text);
}

static void claims_point_into_layouts(void **state)
{
    const SpManifest *manifest = *state;
    const SpRenderTarget *target = &manifest->layouts[0].targets[0];
    const SpContract *contracts = manifest->shaders[1].contracts;
    assert_string_equal(target->formats.items[0].format->name, "R8_UNORM");
    assert_ptr_equal(manifest->shaders[0].reads[0].target, target);
    assert_ptr_equal(contracts[0].target, target);
    assert_string_equal(contracts[0].swizzle, "br");
    assert_int_equal(contracts[0].number_count, 2);
    assert_true(contracts[0].numbers[0] == 0.5);
    assert_int_equal(contracts[1].claim, SP_CLAIM_NOT_FROM);
    assert_string_equal(contracts[1].value_name, "Tint.rgb");
}

static void broken_json_names_place_and_cause(void **state)
{
    static const struct {
        const char *text, *wanted;
    } cases[] = {
        {"", "1:1 it is empty"},
        {"{'a': [1,\n]}", "1:9 a trailing comma"},
        {"{'a': 1,\r\n}", "1:8 a trailing comma"},
        {"{'a': {'b': 1,}, 'c': 2}", "1:14 a trailing comma"},
        {"{\n // note\n}", "2:2 JSON has no comments"},
        {"{'a': 1 /* x */}", "1:9 JSON has no comments"},
        {"{'a': 'x\\users'}", "1:9 a lone backslash"},
        {"{'a': 'C:\\Shaders'}", "1:10 a lone backslash"},
        {"{'a': 'x\\u0000'}", "1:9 a string cannot hold"},
        {"{'a': 1\n 'b': 2}", "2:2 a comma or a colon is missing"},
        {"{'a': 'x,\n'b': 2}", "1:7 this string has no closing quote"},
        {"{a: 1}", "1:2 a word without double quotes"},
        {"{'\xC3\xA9': True}", "1:7 a word without double quotes"},
        {"{'a': '\xE9'}", "1:7 this string is not UTF-8"},
        {"{'a': 010}", "1:7 a number cannot start with 0"},
        {"{'a': 0x10}", "1:7 a key, or a number"},
        {"{'a': }", "1:7 a value is missing"},
        {"{'a': [1}", "1:9 this bracket does not match"},
        {"{'a': [1]", "1:9 the text ends early"},
        {"{'a': [1]\n", "1:9 the text ends early"},
        {"{'a': [", "1:7 the text ends early"},
        {"{} {}", "1:4 text after the end"},
    };
    SpArena *arena = ((const SpManifest *)*state)->arena;
    int wrong = 0;
    for (size_t i = 0; i < SP_COUNT_OF(cases); i++) {
        SpJson json;
        SpDiags diags = {0};
        assert_false(sp_json_parse(&json, "m.json", with_quotes(arena, cases[i].text),
                                   strlen(cases[i].text), &diags));
        const char *found =
            sp_arena_printf(arena, "%u:%u %s", diags.items->place.line, diags.items->place.column,
                            diags.items->message + strlen("invalid JSON: "));
        if (strstr(found, cases[i].wanted) != found) {
            print_error("%s gives %s\n", cases[i].text, found);
            wrong++;
        }
        sp_json_free(&json);
        sp_diags_free(&diags);
    }
    assert_int_equal(wrong, 0);
}

static void written_json_is_exact(void **state)
{
    (void)state;
    cJSON *list = cJSON_CreateArray();
    sp_json_add_count(list, NULL, SP_MAX_PERMUTATIONS - 1);
    sp_json_add_integer(list, NULL, INT64_MIN);
    sp_json_add_string(list, NULL, "caf\xE9");
    sp_json_add_string(list, NULL, NULL);
    char *text = cJSON_PrintUnformatted(list);
    assert_string_equal(text, "[9007199254740991,-9223372036854775808,\"caf?\",null]");
    free(text);
    cJSON_Delete(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_inherits_the_top),
        cmocka_unit_test(a_shader_overrides_the_top),
        cmocka_unit_test(claims_point_into_layouts),
        cmocka_unit_test(broken_json_names_place_and_cause),
        cmocka_unit_test(written_json_is_exact),
    };
    return cmocka_run_group_tests_name("manifest", tests, load_sample, free_sample);
}
