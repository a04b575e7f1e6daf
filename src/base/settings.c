// Finding, parsing and describing settings.
#include "base/settings.h"

#include "base/maths.h"
#include "base/spelling.h"
#include "base/system.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    NUMBER_BYTES = 24
};

const setting *settings_find(setting_table table, const char *key, ql_error *error)
{
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (const setting *row = table.rows; row < table.rows + table.count; row++)
        if (strcmp(row->key, key) == 0)
            return row;

    for (const setting *row = table.rows; row < table.rows + table.count; row++) {
        const char *dot = strchr(row->key, '.');
        size_t distance = MIN(edit_distance(key, row->key), edit_distance(key, dot ? dot + 1 : row->key) + 1);
        if (distance < least) {
            least = distance;
            nearest = row->key;
        }
    }
    fail(error, QL_ERROR_ARGUMENT, "there is no setting \"%.200s\"; the nearest is \"%s\"", key, nearest);
    return NULL;
}

static bool read_numbers(const setting *row, const char *text, float *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        double number = system_read_number(text, &end);
        if (end == text || !(number >= row->lowest && number <= row->highest))
            return false;

        end += strspn(end, " \t\r\n");
        if (*end != (i + 1 < count ? ',' : '\0'))
            return false;
        numbers[i] = (float)number;
        text = end + 1;
    }
    return true;
}

static bool read_choice(const char *choices, const char *text, uint32_t *place)
{
    text += strspn(text, " \t");
    size_t typed = strlen(text);
    while (typed > 0 && isspace((unsigned char)text[typed - 1]))
        typed--;

    for (*place = 0; *choices; ++*place) {
        size_t length = strcspn(choices, "|");
        if (length == typed && strncasecmp(choices, text, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool read_value(const setting *row, const char *text, void *field)
{
    union {
        float numbers[3];
        uint32_t whole;
        bool on;
    } value = {0};

    switch (row->kind) {
    case QL_SETTING_FLOAT:
    case QL_SETTING_COLOR:
        if (!read_numbers(row, text, value.numbers, row->kind == QL_SETTING_COLOR ? 3 : 1))
            return false;
        break;
    case QL_SETTING_WHOLE:
        if (!read_numbers(row, text, value.numbers, 1) || value.numbers[0] != floorf(value.numbers[0]))
            return false;
        value.whole = (uint32_t)value.numbers[0];
        break;
    case QL_SETTING_SWITCH:
        if (!read_choice("false|true|0|1|off|on|no|yes", text, &value.whole))
            return false;
        value.on = value.whole % 2 == 1;
        break;
    case QL_SETTING_CHOICE:
        if (!read_choice(row->range, text, &value.whole))
            return false;
        break;
    case QL_SETTING_TEXT:
        return strlen(text) < row->size && strncpy(field, text, row->size);
    }
    memcpy(field, &value, row->size);
    return true;
}

bool setting_parse(const setting *row, const char *text, void *values, ql_error *error)
{
    static const char *const wanted[] = {[QL_SETTING_FLOAT] = "a number from ",
                                         [QL_SETTING_WHOLE] = "a whole number from ",
                                         [QL_SETTING_SWITCH] = "one of ",
                                         [QL_SETTING_CHOICE] = "one of ",
                                         [QL_SETTING_COLOR] = "three numbers from 0 to 1e12, as ",
                                         [QL_SETTING_TEXT] = "a shorter "};
    return read_value(row, text, (char *)values + row->offset) ||
           fail(error, QL_ERROR_ARGUMENT, "%s cannot be \"%.200s\": it takes %s%s", row->key, text, wanted[row->kind],
                row->range);
}

// With as few digits as give the same float again, and a point whatever the host's locale.
static void print_number(float number, char text[NUMBER_BYTES])
{
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, NUMBER_BYTES, "%.*g", digits, number);
        if (strtof(text, NULL) == number)
            break;
    }
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
}

static int print_value(const setting *row, const void *field, char *text, size_t size)
{
    char numbers[3][NUMBER_BYTES];
    const char *choice = row->range;
    switch (row->kind) {
    case QL_SETTING_FLOAT:
        print_number(*(const float *)field, numbers[0]);
        return snprintf(text, size, "%s", numbers[0]);
    case QL_SETTING_COLOR:
        for (int i = 0; i < 3; i++)
            print_number(((const float *)field)[i], numbers[i]);
        return snprintf(text, size, "%s,%s,%s", numbers[0], numbers[1], numbers[2]);
    case QL_SETTING_WHOLE:
        return snprintf(text, size, "%u", *(const uint32_t *)field);
    case QL_SETTING_SWITCH:
        return snprintf(text, size, "%s", *(const bool *)field ? "true" : "false");
    case QL_SETTING_CHOICE:
        for (uint32_t i = 0; i < *(const uint32_t *)field; i++)
            choice = strchr(choice, '|') + 1;
        return snprintf(text, size, "%.*s", (int)strcspn(choice, "|"), choice);
    default:
        return snprintf(text, size, "%s", (const char *)field);
    }
}

bool setting_print(const setting *row, const void *values, char *text, size_t size, ql_error *error)
{
    int length = print_value(row, (const char *)values + row->offset, text, size);
    return (size_t)length < size ||
           fail(error, QL_ERROR_ARGUMENT, "the value of %s needs %d bytes", row->key, length + 1);
}

void setting_describe(const setting *row, ql_setting_info *info)
{
    *info = (ql_setting_info){
        .unit = row->unit, .help = row->help, .kind = row->kind, .lowest = row->lowest, .highest = row->highest};
    snprintf(info->key, sizeof info->key, "%s", row->key);
    snprintf(info->range, sizeof info->range, "%s", row->range);
    snprintf(info->default_value, sizeof info->default_value, "%.*s", (int)strcspn(row->default_value, "|"),
             row->default_value);
}

void settings_reset(setting_table table, void *values, size_t size)
{
    memset(values, 0, size);
    for (const setting *row = table.rows; row < table.rows + table.count; row++) {
        ql_setting_info info;
        setting_describe(row, &info);
        setting_parse(row, info.default_value, values, NULL);
    }
}
