/* The contact sheet: a row of tiles for each channel and a column for each target, or the other
 * way round where there are few targets. */
#include "render/canvas.h"

#include <math.h>
#include <string.h>

enum { TILE = 128, GAP = 18, MARGIN = 20, GUTTER = 40, HEADING = 54, CAPTION = 22, LINE = 18 };
enum { LARGE = 20, MEDIUM = 15, SMALL = 12, TINY = 10 };
enum { PAPER = 0x12161D, INK = 0xE8ECF2, FAINT = 0x94A0B4, ALERT = 0xFF7AC8 };
enum { FEW_TARGETS = 3, VIEW_COUNT = 5, MAX_TITLE_LINES = 8 };

static const struct {
    const char *name;
    SpView view;
    SpColour colour;
} views[VIEW_COUNT] = {{"rgb", SP_VIEW_RGB, INK},
                       {"r", SP_VIEW_R, 0xFF7B72},
                       {"g", SP_VIEW_G, 0x7EE787},
                       {"b", SP_VIEW_B, 0x79C0FF},
                       {"a", SP_VIEW_A, INK}};

/* In the largest size up to `size` that fits a tile's width, and cut short if none does. */
static void label(SpCanvas *canvas, SpArena *arena, int left, int baseline, int size,
                  SpColour colour, const char *text)
{
    int room = TILE + GAP - 6;
    while (size > TINY && (size_t)(room / sp_character_width(size)) < strlen(text))
        size--;
    int fitting = room / sp_character_width(size);
    if ((size_t)fitting < strlen(text))
        text = sp_arena_printf(arena, "%.*s..", fitting - 2, text);
    sp_canvas_text(canvas, left, baseline, size, colour, text);
}

static const char *spell(SpArena *arena, double value)
{
    return sp_arena_printf(arena, value == floor(value) ? "%.10g" : "%.3g", value);
}

static const char *describe(SpArena *arena, const SpRenderedChannel *channel)
{
    if (channel->state == SP_CHANNEL_ABSENT)
        return "not in the format";
    if (channel->state == SP_CHANNEL_UNWRITTEN)
        return "unwritten";
    if (channel->state == SP_CHANNEL_PARTIAL)
        return "partly unwritten";
    if (channel->not_finite)
        return "NaN or infinite";
    if (channel->least == channel->most)
        return sp_arena_printf(arena, "= %s", spell(arena, channel->least));
    return sp_arena_printf(arena, "%s to %s", spell(arena, channel->least),
                           spell(arena, channel->most));
}

static void draw_tile(SpCanvas *canvas, SpArena *arena, int left, int top,
                      const SpRenderedTarget *target, SpView view)
{
    sp_canvas_tile(canvas, left, top, TILE, target, view);
    const char *caption = target->is_written ? "" : "unwritten";
    bool alerts = !target->is_written;
    if (view != SP_VIEW_RGB) {
        const SpRenderedChannel *channel = &target->channels[view];
        caption = describe(arena, channel);
        alerts = channel->state != SP_CHANNEL_ABSENT &&
                 (channel->state != SP_CHANNEL_WRITTEN || channel->not_finite);
    }
    label(canvas, arena, left, top + TILE + 14, SMALL, alerts ? ALERT : FAINT, caption);
}

static void draw_heading(SpCanvas *canvas, SpArena *arena, int left, int top,
                         const SpRenderedTarget *target, bool has_slot)
{
    const char *format = target->format->name, *packing = strstr(format, "_PACK");
    label(canvas, arena, left, top + 14, MEDIUM, target->is_written ? INK : ALERT, target->name);
    if (!has_slot)
        return;
    label(canvas, arena, left, top + 30, SMALL, FAINT,
          sp_arena_printf(arena, "SV_Target%u", target->slot));
    label(canvas, arena, left, top + 45, SMALL, FAINT,
          sp_arena_copy(arena, format, packing ? (size_t)(packing - format) : strlen(format)));
}

/* The flags that pick this permutation, in lines of at most `room` characters. */
static SpStrings spell_permutation(const SpRendering *rendering, SpArena *arena, size_t room)
{
    SpStrings lines = {0};
    for (size_t i = 0; i < rendering->shader->axis_count; i++) {
        const SpAxis *axis = &rendering->shader->axes[i];
        SpDefine define = axis->values[rendering->point[i]];
        if (!rendering->point[i])
            continue;
        const char *word = define.macro
                               ? sp_arena_printf(arena, "-D%s=%s", define.macro, define.text)
                               : sp_arena_printf(arena, "-U%s", axis->values->macro);
        if (lines.count && strlen(SP_LAST(lines)) + 1 + strlen(word) <= room)
            SP_LAST(lines) = sp_arena_printf(arena, "%s %s", SP_LAST(lines), word);
        else if (lines.count < MAX_TITLE_LINES)
            SP_PUSH(lines, lines.count + 1 < MAX_TITLE_LINES ? word : "...");
    }
    return lines;
}

void sp_contact_sheet_png(const SpRendering *rendering, SpBuf *out)
{
    int count = (int)rendering->target_count + rendering->shows_depth;
    bool by_rows = count <= FEW_TARGETS;
    int columns = by_rows ? VIEW_COUNT : count, rows = by_rows ? count : VIEW_COUNT;
    int left = MARGIN + (by_rows ? TILE + GAP : GUTTER);
    int width = left + columns * (TILE + GAP) - GAP + MARGIN;
    SpArena *arena = sp_arena_new();
    SpStrings lines =
        spell_permutation(rendering, arena, (width - 2 * MARGIN) / sp_character_width(SMALL + 1));
    int headings = MARGIN + LARGE + LINE * (int)lines.count + 14;
    int top = headings + (by_rows ? CAPTION : HEADING);
    SpCanvas canvas = sp_canvas_new(width, top + rows * (TILE + CAPTION) + MARGIN / 2, PAPER);

    sp_canvas_text(&canvas, MARGIN, MARGIN + LARGE - 4, LARGE, INK, rendering->shader->name);
    for (size_t i = 0; i < lines.count; i++)
        sp_canvas_text(&canvas, MARGIN, MARGIN + LARGE + LINE * ((int)i + 1) - 2, SMALL + 1, FAINT,
                       lines.items[i]);
    for (int v = 0; v < VIEW_COUNT; v++)
        sp_canvas_text(&canvas, by_rows ? left + v * (TILE + GAP) : MARGIN,
                       by_rows ? headings + 14 : top + v * (TILE + CAPTION) + TILE / 2 + 5, MEDIUM,
                       views[v].colour, views[v].name);
    for (int t = 0; t < count; t++) {
        bool has_slot = (size_t)t < rendering->target_count;
        const SpRenderedTarget *target = has_slot ? &rendering->targets[t] : &rendering->depth;
        draw_heading(&canvas, arena, by_rows ? MARGIN : left + t * (TILE + GAP),
                     by_rows ? top + t * (TILE + CAPTION) : headings, target, has_slot);
        for (int v = 0; v < VIEW_COUNT; v++)
            draw_tile(&canvas, arena, left + (by_rows ? v : t) * (TILE + GAP),
                      top + (by_rows ? t : v) * (TILE + CAPTION), target, views[v].view);
    }
    sp_write_png(canvas.bytes, canvas.width, canvas.height, 3, out);
    free(canvas.bytes);
    SP_VEC_FREE(lines);
    sp_arena_free(arena);
}
