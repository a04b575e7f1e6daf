// Fonts, through FreeType's caches.
#include "features/overlay/fonts.h"

#include <fontconfig/fontconfig.h>
#include <freetype/ftcache.h>
#include <freetype/ftmodapi.h>

enum {
    MOST_OPEN_FACES = 8,
    MOST_OPEN_SIZES = 32,
    CACHE_BYTES = 8 << 20,
};

struct font_face {
    uint32_t number;   // Never used twice.
    byte_buffer file;  // A host's font,
    const char *path;  // or the system's,
    int index_in_file; // with these.
    FcCharSet *characters;
};

typedef struct font_libraries {
    struct FT_MemoryRec_ memory;
    FT_Library freetype;
    FTC_Manager manager;
    FTC_CMapCache maps;
    FTC_ImageCache images;
    uint32_t faces_made;

    FcConfig *configuration;
    FcFontSet *found;
    ARRAY(font_face) system; // Best first. It is filled once, so faces stay where they are.
} font_libraries;

static FT_Error open_face(FTC_FaceID id, FT_Library freetype, FT_Pointer unused, FT_Face *opened)
{
    (void)unused;
    const font_face *face = id;
    return face->path ? FT_New_Face(freetype, face->path, face->index_in_file, opened)
                      : FT_New_Memory_Face(freetype, face->file.data, (FT_Long)face->file.size, 0, opened);
}

// FreeType 2.12 leaves its cache's weight unset. Where that reads as large, every glyph is drawn again each time.
static void *allocate_zeroed(FT_Memory unused, long size)
{
    (void)unused;
    return memory_zeroed(1, (size_t)size);
}

static void release(FT_Memory unused, void *block)
{
    (void)unused;
    memory_free(block);
}

static void *resize(FT_Memory unused, long old_size, long size, void *block)
{
    (void)unused;
    (void)old_size;
    return memory_resize(block, (size_t)size);
}

static bool start_freetype(font_libraries *own)
{
    own->memory = (struct FT_MemoryRec_){NULL, allocate_zeroed, release, resize};
    if (FT_New_Library(&own->memory, &own->freetype))
        return false;

    FT_Add_Default_Modules(own->freetype);
    FT_Set_Default_Properties(own->freetype);
    return true;
}

static bool start_libraries(font_shelf *shelf, ql_error *error)
{
    if (shelf->libraries)
        return true;

    shelf->fonts.item_size = sizeof(font_face *);
    font_libraries *own = shelf->libraries = memory_zeroed(1, sizeof *own);
    if (own && start_freetype(own) &&
        !FTC_Manager_New(own->freetype, MOST_OPEN_FACES, MOST_OPEN_SIZES, CACHE_BYTES, open_face, NULL,
                         &own->manager) &&
        !FTC_CMapCache_New(own->manager, &own->maps) && !FTC_ImageCache_New(own->manager, &own->images))
        return true;

    fonts_free(shelf);
    return fail_memory(error);
}

uint32_t fonts_add(font_shelf *shelf, byte_buffer file, ql_error *error)
{
    font_face *face = memory_allocate(sizeof *face);
    uint32_t index = face && start_libraries(shelf, error) ? pool_add(&shelf->fonts) : NO_INDEX;
    if (index == NO_INDEX) {
        memory_free(face);
        memory_free(file.data);
        fail_memory(error);
        return NO_INDEX;
    }

    *face = (font_face){++shelf->libraries->faces_made, .file = file};
    *(font_face **)pool_at(&shelf->fonts, index) = face;
    FT_Face opened;
    FT_Error fault = FTC_Manager_LookupFace(shelf->libraries->manager, face, &opened);
    if (!fault && FT_IS_SCALABLE(opened))
        return index;

    fonts_remove(shelf, index);
    if (fault == FT_Err_Out_Of_Memory)
        fail_memory(error);
    else
        fail(error, QL_ERROR_FORMAT, "not a TrueType or OpenType font with outlines");
    return NO_INDEX;
}

void fonts_remove(font_shelf *shelf, uint32_t index)
{
    font_face *face = *(font_face **)pool_at(&shelf->fonts, index);
    FTC_Manager_RemoveFaceID(shelf->libraries->manager, face);
    pool_release(&shelf->fonts, index);
    memory_free(face->file.data);
    memory_free(face);
}

void fonts_free(font_shelf *shelf)
{
    font_libraries *own = shelf->libraries;
    if (!own)
        return;

    for (uint32_t index = 0; index < shelf->fonts.slots.count; index++)
        if (pool_is_live(&shelf->fonts, index))
            fonts_remove(shelf, index);
    pool_free(&shelf->fonts);
    FTC_Manager_Done(own->manager);
    FT_Done_Library(own->freetype);
    if (own->found)
        FcFontSetDestroy(own->found);
    if (own->configuration)
        FcConfigDestroy(own->configuration);
    ARRAY_FREE(own->system);
    memory_free(own);
    shelf->libraries = NULL;
}

// A configuration of our own leaves the host's alone.
static void find_system_fonts(font_libraries *own)
{
    if (own->configuration)
        return;

    own->configuration = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:outline=true:color=false");
    if (wanted && own->configuration && FcConfigSubstitute(own->configuration, wanted, FcMatchPattern)) {
        FcDefaultSubstitute(wanted);
        own->found = FcFontSort(own->configuration, wanted, FcTrue, NULL, &(FcResult){FcResultMatch});
    }
    FcPatternDestroy(wanted);

    for (int i = 0; own->found && i < own->found->nfont; i++) {
        const FcPattern *font = own->found->fonts[i];
        font_face face = {.number = ++own->faces_made};
        FcBool has_outlines = FcFalse;
        FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
        FcPatternGetInteger(font, FC_INDEX, 0, &face.index_in_file);
        FcPatternGetString(font, FC_FILE, 0, (FcChar8 **)&face.path);
        FcPatternGetCharSet(font, FC_CHARSET, 0, &face.characters);
        if (has_outlines && face.path && face.characters && !ARRAY_PUSH(own->system, face))
            return;
    }
}

const font_face *fonts_face(font_shelf *shelf, uint32_t index, ql_error *error)
{
    if (index != NO_INDEX)
        return *(font_face **)pool_at(&shelf->fonts, index);
    if (!start_libraries(shelf, error))
        return NULL;

    find_system_fonts(shelf->libraries);
    if (shelf->libraries->system.count > 0)
        return shelf->libraries->system.items;
    fail(error, QL_ERROR_FILE,
         "the system has no font: give one from ql_font_load, or install one (on Debian, fonts-dejavu-core)");
    return NULL;
}

static FTC_ScalerRec scaler_of(const font_face *face, uint32_t size_px)
{
    return (FTC_ScalerRec){(FTC_FaceID)face, size_px, size_px, .pixel = 1};
}

static bool fail_font(const font_face *face, FT_Error fault, ql_error *error)
{
    if (fault == FT_Err_Out_Of_Memory)
        return fail_memory(error);
    return fail(error, QL_ERROR_FORMAT, "%s is damaged", face->path ? face->path : "the font");
}

bool fonts_measure(font_shelf *shelf, const font_face *face, uint32_t size_px, line_metrics *metrics, ql_error *error)
{
    FTC_ScalerRec scaler = scaler_of(face, size_px);
    FT_Size size;
    FT_Error fault = FTC_Manager_LookupSize(shelf->libraries->manager, &scaler, &size);
    if (fault)
        return fail_font(face, fault, error);

    *metrics = (line_metrics){(float)size->metrics.ascender / 64, (float)size->metrics.height / 64};
    return true;
}

bool fonts_glyph(font_shelf *shelf, const font_face *face, uint32_t character, uint32_t size_px, glyph *found,
                 ql_error *error)
{
    font_libraries *own = shelf->libraries;
    const int unicode_map = -1;
    uint32_t index = FTC_CMapCache_Lookup(own->maps, (FTC_FaceID)face, unicode_map, character);
    if (index == 0)
        find_system_fonts(own);
    for (uint32_t i = 0; index == 0 && i < own->system.count; i++) {
        if (FcCharSetHasChar(own->system.items[i].characters, character)) {
            face = &own->system.items[i];
            index = FTC_CMapCache_Lookup(own->maps, (FTC_FaceID)face, unicode_map, character);
        }
    }

    // Light hinting sharpens a glyph's top and foot, and keeps its shape.
    FTC_ScalerRec scaler = scaler_of(face, size_px);
    FT_Glyph drawn;
    FT_Error fault = FTC_ImageCache_LookupScaler(
        own->images, &scaler, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT, index, &drawn, NULL);
    if (fault || drawn->format != FT_GLYPH_FORMAT_BITMAP)
        return fail_font(face, fault, error);

    // Grey rows have no padding but what `pitch` counts, and that is blank.
    const FT_BitmapGlyphRec *picture = (const FT_BitmapGlyphRec *)drawn;
    *found = (glyph){face,
                     index,
                     (uint64_t)face->number << 32U | size_px << 16U | (index & 0xffffU),
                     (float)drawn->advance.x / 65536,
                     picture->left,
                     picture->top,
                     (uint32_t)picture->bitmap.pitch,
                     picture->bitmap.rows,
                     picture->bitmap.buffer};
    return true;
}

float fonts_kerning(font_shelf *shelf, const glyph *before, const glyph *after, uint32_t size_px)
{
    FTC_ScalerRec scaler = scaler_of(after->face, size_px);
    FT_Size size;
    FT_Vector kerning = {0};
    if (before->face == after->face && !FTC_Manager_LookupSize(shelf->libraries->manager, &scaler, &size))
        FT_Get_Kerning(size->face, before->index, after->index, FT_KERNING_DEFAULT, &kerning);
    return (float)kerning.x / 64;
}
