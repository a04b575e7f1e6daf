// pixel FILE X Y: prints one pixel of a picture, counted from the top left, with readers other than the library's.
#include <OpenEXR/ImfCRgbaFile.h>
#include <stb/stb_image.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool print_display_pixel(const char *path, long x, long y)
{
    int width = 0;
    int height = 0;
    unsigned char *bytes = stbi_load(path, &width, &height, NULL, 3);
    bool found = bytes && x < width && y < height;
    if (found) {
        const unsigned char *pixel = bytes + 3 * (y * width + x);
        printf("%d %d %d\n", pixel[0], pixel[1], pixel[2]);
    }

    stbi_image_free(bytes);
    return found;
}

static bool print_exr_pixel(const char *path, long x, long y)
{
    ImfInputFile *file = ImfOpenInputFile(path);
    if (!file)
        return false;

    int left, top, right, bottom;
    ImfHeaderDataWindow(ImfInputHeader(file), &left, &top, &right, &bottom);
    ImfRgba *row = calloc((size_t)right + 1, sizeof *row);
    bool found = row && left == 0 && x <= right && ImfInputSetFrameBuffer(file, row, 1, 0) &&
                 ImfInputReadPixels(file, (int)y, (int)y);
    if (found)
        printf("%g %g %g\n", ImfHalfToFloat(row[x].r), ImfHalfToFloat(row[x].g), ImfHalfToFloat(row[x].b));

    free(row);
    ImfCloseInputFile(file);
    return found;
}

// Three lines of header, then little-endian floats from the bottom row up.
static bool print_pfm_pixel(FILE *file, long x, long y)
{
    char kind[8], size[32], scale[32];
    if (!fgets(kind, sizeof kind, file) || !fgets(size, sizeof size, file) || !fgets(scale, sizeof scale, file))
        return false;

    char *rest = NULL;
    long width = strtol(size, &rest, 10);
    long height = strtol(rest, NULL, 10);
    long channels = kind[1] == 'F' ? 3 : 1;
    long offset = ((height - 1 - y) * width + x) * channels * (long)sizeof(float);

    float values[3];
    if (scale[0] != '-' || x >= width || y >= height || fseek(file, offset, SEEK_CUR) != 0 ||
        fread(values, sizeof(float), (size_t)channels, file) != (size_t)channels)
        return false;

    for (long i = 0; i < channels; i++)
        printf("%.7g%c", values[i], i + 1 < channels ? ' ' : '\n');
    return true;
}

int main(int count, char **arguments)
{
    if (count != 4)
        return 2;

    const char *path = arguments[1];
    long x = strtol(arguments[2], NULL, 10);
    long y = strtol(arguments[3], NULL, 10);
    if (strstr(path, ".exr"))
        return !print_exr_pixel(path, x, y);
    if (!strstr(path, ".pfm"))
        return !print_display_pixel(path, x, y);

    FILE *file = fopen(path, "rb");
    if (!file)
        return 1;

    bool found = print_pfm_pixel(file, x, y);
    fclose(file);
    return !found;
}
