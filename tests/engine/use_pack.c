/* Uses a pack as an engine would.
 *   use_pack PACK dump     prints every permutation, found by its names
 *   use_pack PACK damage   fails unless each damaged copy is refused, or is safe to use */
#include <shaderperm/pack.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_AXES = 16, MOST_BYTES = 1 << 20 };

#define CHECK(condition) check(condition, #condition)

static void check(int holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", condition);
        exit(1);
    }
}

static void print_hex(FILE *out, const void *bytes, size_t size)
{
    fputc('\t', out);
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", ((const unsigned char *)bytes)[i]);
}

static int advance(const SpPack *pack, uint32_t shader, uint16_t *choices, uint32_t count)
{
    while (count--) {
        if (++choices[count] < sp_pack_axis(pack, shader, count).value_count)
            return 1;
        choices[count] = 0;
    }
    return 0;
}

static void dump_shader(const SpPack *pack, uint32_t shader)
{
    SpPackShader about = sp_pack_shader(pack, shader);
    uint16_t choices[MOST_AXES] = {0};
    SpPackModule module;
    CHECK(sp_pack_shader_index(pack, about.name) == shader);
    CHECK(sp_pack_axis_index(pack, shader, "no such") == SP_PACK_NONE);
    CHECK(sp_pack_find(pack, shader, choices, about.axis_count + 1, &module) ==
          SP_PACK_BAD_ARGUMENT);
    do {
        printf("%s\t%s\t", about.name, about.stage);
        for (uint32_t axis = 0; axis < about.axis_count; axis++) {
            const char *name = sp_pack_axis(pack, shader, axis).name;
            const char *value = sp_pack_value(pack, shader, axis, choices[axis]);
            CHECK(sp_pack_axis_index(pack, shader, name) == axis);
            CHECK(sp_pack_value_index(pack, shader, axis, value) == choices[axis]);
            printf("%s=%s;", name, value ? value : "null");
        }
        SpPackStatus status = sp_pack_find(pack, shader, choices, about.axis_count, &module);
        printf("\t%s\t%s", sp_pack_status_text(status), status ? "" : module.entry);
        CHECK((uintptr_t)module.code % 4 == 0);
        print_hex(stdout, module.code, module.code_size);
        print_hex(stdout, module.reflection, module.reflection_size);
        putchar('\n');
    } while (advance(pack, shader, choices, about.axis_count));
    for (uint32_t axis = 0; axis < about.axis_count; axis++) {
        choices[axis] = (uint16_t)sp_pack_axis(pack, shader, axis).value_count;
        CHECK(sp_pack_find(pack, shader, choices, about.axis_count, &module) ==
              SP_PACK_BAD_ARGUMENT);
        choices[axis] = 0;
    }
}

/* Reads all that the pack points to, for the sanitizer to judge. */
static void touch_shader(const SpPack *pack, uint32_t shader)
{
    SpPackShader about = sp_pack_shader(pack, shader);
    uint16_t choices[MOST_AXES] = {0};
    SpPackModule module;
    volatile size_t sum = strlen(pack->target) + strlen(about.name) + strlen(about.stage);
    sum += sp_pack_axis_index(pack, shader, "no such");
    for (uint32_t axis = 0; axis < about.axis_count; axis++)
        sum += sp_pack_value_index(pack, shader, axis, "no such");
    for (int more = about.axis_count <= MOST_AXES, left = 64; more && left--;
         more = advance(pack, shader, choices, about.axis_count))
        if (sp_pack_find(pack, shader, choices, about.axis_count, &module) == SP_PACK_OK)
            sum += strlen(module.entry) + (size_t)module.reflection[module.reflection_size] +
                   ((const unsigned char *)module.code)[module.code_size];
    SpPackConstant constants[MOST_AXES];
    int32_t values[MOST_AXES];
    uint32_t count = 0;
    if (about.axis_count <= MOST_AXES)
        sp_pack_constants(pack, shader, choices, about.axis_count, constants, values, &count);
    sum += count + strlen(sp_pack_layout(pack, about.name) ? sp_pack_layout(pack, about.name) : "");
    (void)sum;
}

/* Opens a copy that has no byte to spare. */
static SpPackStatus try_copy(const unsigned char *bytes, size_t size, size_t shift)
{
    unsigned char *copy = (unsigned char *)malloc(size + shift ? size + shift : 1);
    SpPack pack;
    memcpy(copy + shift, bytes, size);
    SpPackStatus status = sp_pack_open(&pack, copy + shift, size);
    CHECK(status == SP_PACK_OK || sp_pack_shader_index(&pack, "S") == SP_PACK_NONE);
    for (uint32_t shader = 0; shader < pack.shader_count; shader++)
        touch_shader(&pack, shader);
    free(copy);
    return status;
}

static void reseal(unsigned char *bytes, size_t size)
{
    uint64_t sum = sp_pk_checksum(bytes, (uint32_t)size);
    for (int i = 0; i < 8; i++)
        bytes[SP_PK_CHECKSUM + i] = (unsigned char)(sum >> 8 * i);
}

static void damage(unsigned char *bytes, size_t size)
{
    CHECK(try_copy(bytes, size, 0) == SP_PACK_OK);
    CHECK(try_copy(bytes, size + 1, 0) == SP_PACK_OK);
    for (size_t shift = 1; shift < 4; shift++)
        CHECK(try_copy(bytes, size, shift) == SP_PACK_MISALIGNED);
    for (size_t at = 0; at < size; at++) {
        CHECK(try_copy(bytes, at, 0) == SP_PACK_TRUNCATED);
        for (int change = 1; change < 256; change++) {
            bytes[at] ^= change;
            CHECK(try_copy(bytes, size, 0) != SP_PACK_OK);
            bytes[at] ^= change;
        }
        /* A faulty writer's pack has the right checksum. */
        for (int bit = 1; bit < 256; bit *= 2) {
            bytes[at] ^= bit;
            reseal(bytes, size);
            try_copy(bytes, size, 0);
            bytes[at] ^= bit;
        }
        reseal(bytes, size);
    }
    bytes[SP_PK_VERSION] = SP_PACK_VERSION + 1;
    CHECK(try_copy(bytes, size, 0) == SP_PACK_TOO_NEW);
}

int main(int argc, char **argv)
{
    static uint32_t words[MOST_BYTES / 4];
    CHECK(argc == 3);
    FILE *file = fopen(argv[1], "rb");
    CHECK(file != NULL);
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);
    SpPack pack;
    CHECK(sp_pack_open(&pack, words, size) == SP_PACK_OK);
    if (strcmp(argv[2], "damage") == 0)
        damage((unsigned char *)words, size);
    else
        for (uint32_t shader = 0; shader < pack.shader_count; shader++)
            dump_shader(&pack, shader);
    return 0;
}
