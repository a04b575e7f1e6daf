// Writes pictures to files.
#pragma once

#include <qianli/picture.h>

// The contract is that of ql_picture_save. The picture's fields are trusted.
bool picture_file_write(const ql_picture *picture, const char *path, ql_error *error);

// The same for ql_picture_save_layers.
bool picture_file_write_layers(const ql_picture *pictures, uint32_t count, const char *path, ql_error *error);
