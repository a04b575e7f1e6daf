// Sets text from left to right, with kerning and no shaping, which serves Latin, Greek, Cyrillic and Chinese.
#include "features/overlay/text.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    BYTE_ORDER_MARK = 0xfeff,
    FIRST_IDEOGRAPH = 0x2e80, // From the radicals on, a line may break between any two characters.
    SPACES_IN_A_TAB = 4,
    MOST_COVERAGE_BYTES = 256 << 20,
};

typedef struct placed_character {
    uint32_t character, line;
    float x, advance;
} placed_character;

typedef struct text_layout {
    const font_face *face;
    line_metrics metrics;
    ARRAY(placed_character) characters; // Without the spaces.
    ARRAY(float) line_widths;

    float pen;
    uint32_t line_start, word_start; // Among the characters.
} text_layout;

static uint32_t next_character(const text_job *job, uint32_t *offset)
{
    FcChar32 character;
    int length = FcUtf8ToUcs4((const FcChar8 *)job->text + *offset, &character, (int)(job->length - *offset));
    *offset += (uint32_t)MAX(length, 1);
    return length > 0 ? character : REPLACEMENT_CHARACTER;
}

static bool is_among(uint32_t character, const uint32_t *set)
{
    while (*set && *set != character)
        set++;
    return *set != 0;
}

// Chinese typography keeps closing marks off the start of a line, and opening ones off its end.
static bool may_break_between(uint32_t before, uint32_t after)
{
    if (is_among(after, U"，。、！？；：）」』》】”…,.!?;:)") || is_among(before, U"（「『《【“("))
        return false;
    return before == ' ' || before == '\t' || before >= FIRST_IDEOGRAPH || after >= FIRST_IDEOGRAPH;
}

// The characters from `first` on go to the next line.
static bool break_line(text_layout *layout, uint32_t first)
{
    placed_character *characters = layout->characters.items;
    float width = first > layout->line_start ? characters[first - 1].x + characters[first - 1].advance : 0;
    float shift = first < layout->characters.count ? characters[first].x : layout->pen;
    for (uint32_t i = first; i < layout->characters.count; i++) {
        characters[i].x -= shift;
        characters[i].line++;
    }
    layout->pen -= shift;
    layout->line_start = layout->word_start = first;
    return ARRAY_PUSH(layout->line_widths, width);
}

// A word that is wider than a line breaks where it must.
static bool place_character(const text_job *job, text_layout *layout, uint32_t character, float advance)
{
    while (job->wrap_px > 0 && layout->pen + advance > job->wrap_px && layout->characters.count > layout->line_start)
        if (!break_line(layout,
                        layout->word_start > layout->line_start ? layout->word_start : layout->characters.count))
            return false;

    layout->pen += advance;
    return ARRAY_PUSH(layout->characters,
                      (placed_character){character, layout->line_widths.count, layout->pen - advance, advance});
}

static bool lay_out(const text_job *job, text_layout *layout, ql_error *error)
{
    glyph last = {0};
    uint32_t last_character = 0;
    for (uint32_t offset = 0; offset < job->length;) {
        uint32_t character = next_character(job, &offset);
        if (character == '\n' && !break_line(layout, layout->characters.count))
            return fail_memory(error);
        if ((character < ' ' && character != '\t') || character == BYTE_ORDER_MARK) {
            last = (glyph){0};
            continue;
        }

        glyph now;
        if (!fonts_glyph(job->fonts, layout->face, MAX(character, ' '), job->size_px, &now, error))
            return false;
        if (may_break_between(last_character, character))
            layout->word_start = layout->characters.count;

        float tab_px = MAX(SPACES_IN_A_TAB * now.advance, 1);
        layout->pen += fonts_kerning(job->fonts, &last, &now, job->size_px);
        if (character <= ' ')
            layout->pen = character == ' ' ? layout->pen + now.advance : (floorf(layout->pen / tab_px) + 1) * tab_px;
        else if (!place_character(job, layout, character, now.advance))
            return fail_memory(error);
        last = now;
        last_character = character;
    }

    // Spaces at the very end count, so that a caret can follow them.
    return ARRAY_PUSH(layout->line_widths, job->wrap_px > 0 ? MIN(layout->pen, job->wrap_px) : layout->pen) ||
           fail_memory(error);
}

// A glyph that the list holds already is not copied again.
static bool add_glyph_brush(overlay_list *list, const glyph *shape, uint32_t *brush, ql_error *error)
{
    if (!list->glyphs)
        list->glyphs = memory_zeroed(REMEMBERED_GLYPHS, sizeof *list->glyphs);
    if (!list->glyphs)
        return fail_memory(error);

    const uint64_t golden = 0x9e3779b97f4a7c15U;
    held_glyph *held = &list->glyphs[(shape->key * golden >> 32U) % REMEMBERED_GLYPHS];
    if (held->key != shape->key) {
        uint64_t bytes = (uint64_t)shape->width * shape->height;
        if (list->coverage.count + bytes > MOST_COVERAGE_BYTES)
            return fail(error, QL_ERROR_LIMIT, "an overlay holds at most %d MB of glyphs", MOST_COVERAGE_BYTES >> 20);
        if (!ARRAY_RESERVE(list->coverage, list->coverage.count + bytes))
            return fail_memory(error);

        memcpy(list->coverage.items + list->coverage.count, shape->coverage, bytes);
        *held = (held_glyph){shape->key, list->coverage.count};
        list->coverage.count += (uint32_t)bytes;
    }
    *brush = overlay_add_brush(
        list, (overlay_brush){.shape.x = (float)shape->width, .kind = BRUSH_GLYPH, .source = held->first_byte});
    return true;
}

// Glyphs lie on whole pixels, so they are as sharp as FreeType drew them.
static bool add_glyphs(const text_job *job, const text_layout *layout, overlay_list *list, float2 origin, float4 color,
                       ql_error *error)
{
    for (uint32_t i = 0; i < layout->characters.count; i++) {
        const placed_character *placed = &layout->characters.items[i];
        glyph shape;
        uint32_t brush = 0;
        if (!fonts_glyph(job->fonts, layout->face, placed->character, job->size_px, &shape, error))
            return false;
        if (shape.width == 0 || shape.height == 0)
            continue;
        if (!overlay_reserve(list, 2, error) || !add_glyph_brush(list, &shape, &brush, error))
            return false;

        float line_x = roundf(origin.x - job->anchor.x * layout->line_widths.items[placed->line]);
        float baseline = roundf(origin.y + layout->metrics.ascent + layout->metrics.height * (float)placed->line);
        float2 half = {{(float)shape.width / 2, (float)shape.height / 2}};
        float2 centre = {
            {line_x + roundf(placed->x) + (float)shape.left + half.x, baseline - (float)shape.top + half.y}};
        overlay_add_quad(
            list, (overlay_quad){centre, half, {{1, 0}}, {{0, 0, 2 * half.x, 2 * half.y}}, pack_color(color)}, brush);
    }
    return true;
}

bool text_set(const text_job *job, overlay_list *list, float2 *size, ql_error *error)
{
    text_layout layout = {.face = fonts_face(job->fonts, job->font, error)};
    bool done = layout.face && fonts_measure(job->fonts, layout.face, job->size_px, &layout.metrics, error) &&
                lay_out(job, &layout, error);

    *size = (float2){{0, layout.metrics.height * (float)layout.line_widths.count}};
    for (uint32_t i = 0; i < layout.line_widths.count; i++)
        size->x = MAX(size->x, layout.line_widths.items[i]);

    float2 origin = {{job->at.x, job->at.y - job->anchor.y * size->y}};
    float2 shadow_origin = glms_vec2_adds(origin, ceilf((float)job->size_px / 24));
    if (done && list && job->has_shadow)
        done = add_glyphs(job, &layout, list, shadow_origin, (float4){{0, 0, 0, 0.75f * job->color.w}}, error);
    if (done && list)
        done = add_glyphs(job, &layout, list, origin, job->color, error);

    ARRAY_FREE(layout.characters);
    ARRAY_FREE(layout.line_widths);
    return done;
}
