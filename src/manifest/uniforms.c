/* Uniform buffers that the manifest declares on behalf of an engine. */
#include "manifest/sections.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

const char *const sp_uniform_keys[] = {"uniform_buffers", NULL};

static const char *const buffer_keys[] = {"register", "members", NULL};

/* Skips `word` and a number after it; NULL if they are not there. */
static const char *skip_numbered(const char *text, const char *word)
{
    size_t length = strlen(word);
    text += strspn(text, " ");
    if (strncmp(text, word, length) != 0 || !isdigit((unsigned char)text[length]))
        return NULL;
    text += length + strspn(text + length, DIGITS);
    return text + strspn(text, " ");
}

static const char *read_register(SpField field)
{
    const char *text = sp_field_text(field);
    if (!text)
        return NULL;
    const char *rest = skip_numbered(text, "b");
    if (rest && *rest == ',')
        rest = skip_numbered(rest + 1, "space");
    if (!rest || *rest)
        sp_field_error(field, "'%s' is not a buffer's register, such as b0 or b0, space1", text);
    return text;
}

/* "float4[6]" is a type and a suffix, between which a declaration puts the name. */
static SpUniformMember read_member(SpField field)
{
    SpUniformMember member = {.name = sp_field_key_identifier(field),
                              .place = sp_field_key_place(field)};
    const char *text = sp_field_text(field);
    if (!text)
        return member;
    text += strspn(text, " \t");
    size_t length = strcspn(text, "[:");
    member.suffix =
        sp_arena_printf(field.reader->arena, "%s%s", text[length] == ':' ? " " : "", text + length);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    member.type = sp_arena_copy(field.reader->arena, text, length);
    if (!(isalpha((unsigned char)*text) || *text == '_') || strpbrk(text, ";{}#=/\\\"'"))
        sp_field_error(field,
                       "'%s' is not a type, such as float4, float4[6] or Texture2D : register(t3)",
                       text);
    return member;
}

static SpUniformBuffer read_buffer(SpField field)
{
    SpUniformBuffer buffer = {.name = sp_field_key_identifier(field),
                              .place = sp_field_key_place(field)};
    if (!SP_FIELD_RECORD(field, buffer_keys))
        return buffer;
    buffer.binding = read_register(sp_field(field, "register"));
    SpFields table = sp_field_members(sp_field_required(field, "members"), SP_MAX_ENTRIES);
    SpUniformMember *members = SP_NEW(field.reader->arena, SpUniformMember, table.count);
    for (size_t i = 0; i < table.count; i++)
        members[i] = read_member(table.items[i]);
    buffer.members = members;
    buffer.member_count = table.count;
    return buffer;
}

void sp_read_uniform_buffers(SpField object, SpShader *shader)
{
    SpFields table = sp_field_members(sp_field(object, "uniform_buffers"), SP_MAX_ENTRIES);
    if (!table.count)
        return;
    size_t inherited = shader->uniform_buffer_count, count = inherited;
    SpUniformBuffer *buffers = SP_NEW(object.reader->arena, SpUniformBuffer, count + table.count);
    for (size_t i = 0; i < inherited; i++)
        buffers[i] = shader->uniform_buffers[i];
    for (size_t i = 0; i < table.count; i++) {
        SpUniformBuffer buffer = read_buffer(table.items[i]);
        if (!buffer.name)
            continue;
        size_t slot = 0;
        while (slot < inherited && strcmp(buffers[slot].name, buffer.name) != 0)
            slot++;
        buffers[slot < inherited ? slot : count++] = buffer;
    }
    shader->uniform_buffers = buffers;
    shader->uniform_buffer_count = count;
}
