// qianli/overlay.h: fonts and text.
#include "api/overlay.h"
#include "features/overlay/text.h"

enum {
    MOST_FONT_BYTES = 256 << 20
};

static ql_font add_font(ql_renderer *renderer, byte_buffer file, const char *name, ql_error *error)
{
    uint32_t index = fonts_add(&renderer->fonts, file, error);
    if (index == NO_INDEX)
        fail_within(error, "%s", name);
    return (ql_font){pool_id(&renderer->fonts.fonts, index)};
}

ql_font ql_font_load(ql_renderer *renderer, const char *path, ql_error *error)
{
    byte_buffer file;
    if (!NEED(renderer, error) || !NEED(path, error) ||
        !file_fetch(&renderer->imports.files, path, MOST_FONT_BYTES, &file, error))
        return (ql_font){0};
    return add_font(renderer, file, path, error);
}

ql_font ql_font_create(ql_renderer *renderer, const void *bytes, size_t size, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(bytes, error))
        return (ql_font){0};
    if (size > MOST_FONT_BYTES)
        return (ql_font){
            fail(error, QL_ERROR_LIMIT, "ql_font_create: a font has at most %d MB", MOST_FONT_BYTES >> 20)};

    byte_buffer file = {memory_allocate(size + 1), size};
    if (!file.data)
        return (ql_font){fail_memory(error)};
    memcpy(file.data, bytes, size);
    return add_font(renderer, file, __func__, error);
}

void ql_font_destroy(ql_renderer *renderer, ql_font font)
{
    uint32_t index = renderer && font.id ? FIND(renderer, &renderer->fonts.fonts, font, "font") : NO_INDEX;
    if (index != NO_INDEX)
        fonts_remove(&renderer->fonts, index);
}

static const char *fault_in(const char *text, const ql_text_desc *desc, float size_px)
{
    if (!text)
        return "`text` is NULL";
    if (strnlen(text, MOST_TEXT_BYTES + 1) > MOST_TEXT_BYTES)
        return "the text is longer than a megabyte";
    if (!IS_FINITE(desc->at) || !IS_FINITE(desc->anchor) || !IS_FINITE(desc->color) || !isfinite(desc->size) ||
        !isfinite(desc->wrap_width))
        return "a number is NaN or infinite";
    return size_px > LARGEST_TEXT_PX ? "the size is more than 1,024 pixels" : NULL;
}

static ql_vec2 set_text(ql_overlay *overlay, const char *text, const ql_text_desc *desc, bool draws,
                        const char *function)
{
    const float usual_size = 16;
    const ql_text_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!overlay)
        return (ql_vec2){0};

    ql_renderer *renderer = overlay->renderer;
    ql_screen_size screen = overlay_screen(overlay);
    float density = screen.pixels_per_point;
    float size_px = or_default(desc->size, usual_size * screen.ui_scale) * density;
    const char *fault = fault_in(text, desc, size_px);
    if (fault) {
        report(renderer, function, fault);
        return (ql_vec2){0};
    }

    uint32_t font =
        desc->font.id ? find_or_report(renderer, &renderer->fonts.fonts, desc->font.id, function, "font") : NO_INDEX;
    if (desc->font.id && font == NO_INDEX)
        return (ql_vec2){0};

    const text_job job = {&renderer->fonts,
                          font,
                          text,
                          (uint32_t)strlen(text),
                          (uint32_t)MAX(lroundf(size_px), 1),
                          desc->wrap_width * density,
                          {{desc->at.x * density, desc->at.y * density}},
                          {{desc->anchor.x, desc->anchor.y}},
                          color_or_white(desc->color),
                          desc->shadow};
    float2 size;
    ql_error error;
    if (!text_set(&job, draws ? &overlay->list : NULL, &size, &error))
        keep_fault_within(renderer, &error, function);
    return (ql_vec2){size.x / density, size.y / density};
}

ql_vec2 ql_overlay_text(ql_overlay *overlay, const char *text, const ql_text_desc *desc)
{
    return set_text(overlay, text, desc, true, __func__);
}

ql_vec2 ql_overlay_measure(ql_overlay *overlay, const char *text, const ql_text_desc *desc)
{
    return set_text(overlay, text, desc, false, __func__);
}
