/* Every identifier is PREFIX_KIND_words, so that no word of a user's can make it a keyword or a
 * name of the C library's. Words that come out the same are told apart by a hash of what the user
 * wrote, on each of them: a name may vanish when a manifest grows, but never changes its meaning.
 * So the header is written twice, first only to count the uses of each name. */
#include "export/pack.h"

#include "base/map.h"
#include "shaderperm/pack.h"

#include <ctype.h>

enum { MAX_WORD_LENGTH = 128, WORDS_PER_LINE = 8 };

typedef struct {
    SpBuf *out;
    SpBuf prefix, name;
    SpMap uses;
    bool is_counting;
} Header;

/* What an identifier stands for: a shader, perhaps an axis of it, and perhaps a value of that. */
typedef struct {
    const char *words[3]; /* NULL: a null value */
    size_t count;
} Subject;

/* Letters and digits, with one '_' for each run of anything else. */
static void add_word(SpBuf *name, const char *text, size_t length)
{
    size_t start = name->size;
    bool is_apart = start > 0;
    for (size_t i = 0; i < length && name->size - start < MAX_WORD_LENGTH; i++) {
        if (!isalnum((unsigned char)text[i])) {
            is_apart = true;
            continue;
        }
        if (is_apart)
            sp_buf_putc(name, '_');
        if (i == 1 && text[0] == '-')
            sp_buf_puts(name, "minus_");
        sp_buf_putc(name, text[i]);
        is_apart = false;
    }
    if (name->size == start)
        sp_buf_puts(name, "_empty");
}

/* Valid until the next call. */
static const char *identifier(Header *header, const char *kind, Subject subject)
{
    SpBuf *name = &header->name;
    SpHash meaning = {0};
    sp_buf_truncate(name, 0);
    sp_buf_printf(name, "%s_%s", header->prefix.data, kind);
    for (size_t i = 0; i < subject.count; i++) {
        const char *word = subject.words[i] ? subject.words[i] : "undefined";
        add_word(name, word, strlen(word));
        meaning = sp_hash_field(meaning, subject.words[i] ? "word" : "null", word, strlen(word));
    }
    SpHash key = sp_hash(name->data, name->size);
    uint64_t uses = sp_map_get(&header->uses, key);
    if (header->is_counting)
        sp_map_put(&header->uses, key, uses + 1);
    else if (uses > 1) /* No other name ends in '_'. */
        sp_buf_printf(name, "_%.12s_", sp_hash_hex(meaning).text);
    return name->data;
}

/* Escapes whatever could end the comment, splice lines or draw a compiler's warning. */
static void add_comment(SpBuf *out, const char *text)
{
    sp_buf_puts(out, " /* ");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("/\\?", *at))
            sp_buf_printf(out, "\\x%02x", *at);
        else
            sp_buf_putc(out, (char)*at);
    }
    sp_buf_puts(out, " */");
}

static void add_constant(Header *header, const char *kind, Subject subject, size_t number)
{
    const char *name = identifier(header, kind, subject), *word = subject.words[subject.count - 1];
    sp_buf_printf(header->out, "    %s = %zu,", name, number);
    if (word && *word && !strstr(name + header->prefix.size + 1 + strlen(kind), word))
        add_comment(header->out, word);
    sp_buf_putc(header->out, '\n');
}

static void add_shader(Header *header, const SpIndexShader *shader)
{
    SpBuf *out = header->out;
    sp_buf_puts(out, "\nenum {\n");
    for (size_t i = 0; i < shader->axis_count; i++)
        add_constant(header, "AXIS", (Subject){{shader->name, shader->axes[i].name}, 2}, i);
    for (size_t i = 0; i < shader->axis_count; i++)
        if (sp_index_constant(shader, i) != SP_NO_CONSTANT)
            add_constant(header, "CONSTANT", (Subject){{shader->name, shader->axes[i].name}, 2},
                         shader->constant_ids[i]);
    add_constant(header, "AXES", (Subject){{shader->name}, 1}, shader->axis_count);
    sp_buf_puts(out, "};\n");
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        sp_buf_printf(out, "enum %s {\n",
                      identifier(header, "ENUM", (Subject){{shader->name, axis->name}, 2}));
        for (size_t value = 0; value < axis->value_count; value++)
            add_constant(header, "VALUE",
                         (Subject){{shader->name, axis->name, sp_axis_value_name(axis, value)}, 3},
                         value);
        sp_buf_puts(out, "};\n");
    }
}

static void add_enums(Header *header, const SpIndex *index)
{
    sp_buf_puts(header->out, "\nenum {\n");
    for (size_t i = 0; i < index->shader_count; i++)
        add_constant(header, "SHADER", (Subject){{index->shaders[i].name}, 1}, i);
    sp_buf_printf(header->out, "    %s_SHADERS = %zu\n};\n", header->prefix.data,
                  index->shader_count);
    for (size_t i = 0; i < index->shader_count; i++)
        add_shader(header, &index->shaders[i]);
}

static void add_pack(SpBuf *out, const char *prefix, const char *target, const SpBuf *pack)
{
    sp_buf_printf(out, "\nextern const uint32_t %s_PACK_%s[%zu];\n", prefix, target,
                  pack->size / 4);
    sp_buf_printf(out, "#ifdef %s_IMPLEMENTATION\nconst uint32_t %s_PACK_%s[%zu] = {", prefix,
                  prefix, target, pack->size / 4);
    for (size_t i = 0; i < pack->size / 4; i++)
        sp_buf_printf(out, "%s0x%x,", i % WORDS_PER_LINE ? "" : "\n",
                      sp_pk_word((const unsigned char *)pack->data + 4 * i));
    sp_buf_puts(out, "\n};\n#endif\n");
}

static void add_packs(SpBuf *out, const char *prefix, const SpBuf *packs)
{
    sp_buf_printf(out,
                  "\n/* The packs. One source file defines %s_IMPLEMENTATION before it includes\n"
                  " * this. The words are for a little-endian machine. */\n"
                  "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
                  prefix);
    for (SpTarget target = 0; target < SP_TARGET_COUNT; target++)
        if (packs[target].size)
            add_pack(out, prefix, sp_target_names[target], &packs[target]);
    sp_buf_puts(out, "\n#ifdef __cplusplus\n}\n#endif\n");
}

void sp_header_write(const SpIndex *index, const char *name, const SpBuf *packs, SpBuf *out)
{
    SpBuf draft = {0};
    Header header = {.out = &draft, .is_counting = true};
    const char *dot = strrchr(name, '.');
    add_word(&header.prefix, name, dot ? (size_t)(dot - name) : strlen(name));
    char *prefix = header.prefix.data;
    for (char *letter = prefix; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    add_enums(&header, index);

    header.out = out;
    header.is_counting = false;
    sp_buf_printf(out,
                  "/* Written by shaderperm; edits will be lost. The numbers are those that\n"
                  " * sp_pack_find, of shaderperm/pack.h, takes. */\n"
                  "#ifndef %s_GENERATED_H\n#define %s_GENERATED_H\n\n#include <stdint.h>\n\n"
                  "/* The axes_id of the packs that these numbers fit. */\n"
                  "#define %s_ID 0x%08xu\n",
                  prefix, prefix, prefix, sp_axes_id(index));
    add_enums(&header, index);
    if (packs)
        add_packs(out, prefix, packs);
    sp_buf_puts(out, "\n#endif\n");
    sp_buf_free(&draft);
    sp_buf_free(&header.prefix);
    sp_buf_free(&header.name);
    sp_map_free(&header.uses);
}
