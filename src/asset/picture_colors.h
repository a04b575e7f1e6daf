// Shows a picture of data as colours for the eye.
#pragma once

#include <qianli/picture.h>

// Three sRGB bytes a pixel, from memory_allocate; NULL when memory runs out. Takes every AOV but QL_AOV_RADIANCE.
uint8_t *picture_colors(const ql_picture *picture);
