// What the types of fields that hold numbers share.
#pragma once

#include "records/reader.h"
#include "records/writer.h"

// Reads a list of up to `most` numbers in the field's range, or a lone one. Returns how many; 0 for anything else.
size_t numbers_from(const field *row, const json_t *value, double *numbers, size_t most);

// A lone one has no brackets.
void write_floats(record_writer *writer, const float *numbers, size_t count);

// From one angle about Y, three angles, or a quaternion.
ql_quat rotation_from(const double *numbers, size_t count);

// The fewest numbers that give exactly this rotation again. 0 is none.
size_t rotation_to_numbers(ql_quat rotation, float numbers[4]);

// Whether it is 1, 1, 1, or the zeros that stand for that.
bool scale_is_plain(ql_vec3 scale);
