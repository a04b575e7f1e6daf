#include "viewer/panel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PANEL_WIDTH = 330,
    VALUE_WIDTH = 140,
    HELP_HEIGHT = 104,
    MOST_CHOICES = 16,
};

// The panel in one frame.
typedef struct panel_pass {
    settings_panel *panel;
    const screen_sheet *sheet;
    const user_input *input;
    ql_world *world;
    screen_notice *notice;
    ql_rect list; // Where rows show.
    float next_y;
    ql_setting_info pointed; // Its key is empty if the mouse is on none.
} panel_pass;

static ql_rect panel_rect(const screen_sheet *sheet)
{
    return (ql_rect){sheet->width - PANEL_WIDTH - MARGIN, MARGIN, PANEL_WIDTH, sheet->height - 2 * MARGIN};
}

bool panel_has_mouse(const settings_panel *panel, const screen_sheet *sheet, const user_input *input)
{
    ql_vec2 place = input->cursor;
    for (const mouse_button *button = input->buttons; button < input->buttons + BUTTON_COUNT; button++)
        place = button->is_down || button->was_released ? button->pressed_at : place;
    return panel->is_shown && sheet_holds(sheet, panel_rect(sheet), place);
}

bool panel_has_keys(const settings_panel *panel)
{
    return panel->is_shown && panel->edited_key[0];
}

bool setting_is_changed(const ql_world *world, const ql_setting_info *setting, char value[VALUE_BYTES])
{
    ql_world_get(world, setting->key, value, VALUE_BYTES, NULL);
    return setting->kind == QL_SETTING_FLOAT ? strtof(value, NULL) != strtof(setting->default_value, NULL)
                                             : strcmp(value, setting->default_value) != 0;
}

void setting_step(ql_world *world, const ql_setting_info *setting, bool backward)
{
    char value[VALUE_BYTES];
    char range[sizeof setting->range];
    setting_is_changed(world, setting, value);
    memcpy(range, setting->range, sizeof range);

    const char *choices[MOST_CHOICES];
    int count = 0;
    int now = 0;
    for (char *rest = range; rest && count < MOST_CHOICES; count++) {
        choices[count] = strsep(&rest, "|");
        now = strcmp(choices[count], value) == 0 ? count : now;
    }
    ql_world_set(world, setting->key, choices[(now + (backward ? count - 1 : 1)) % count], NULL);
}

static void apply(const panel_pass *pass, const char *key, const char *value)
{
    ql_error error;
    if (!ql_world_set(pass->world, key, value, &error))
        notice_alarm(pass->notice, error.message);
}

static void erase_character(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && ((unsigned char)text[--length] & 0xc0U) == 0x80)
        continue;
    text[length] = '\0';
}

static void add_to_draft(settings_panel *panel, const char *text)
{
    if (!text || !text[0])
        return;

    size_t length = panel->draft_is_untouched ? 0 : strlen(panel->draft);
    snprintf(panel->draft + length, sizeof panel->draft - length, "%s", text);
    panel->draft_is_untouched = false;
}

static void take_typing(const panel_pass *pass)
{
    settings_panel *panel = pass->panel;
    const user_input *input = pass->input;
    add_to_draft(panel, input->typed);
    for (int i = 0; i < input->key_count && panel->edited_key[0]; i++) {
        int key = input->keys[i];
        if (key == GLFW_KEY_V &&
            (input_holds(input, GLFW_KEY_LEFT_CONTROL) || input_holds(input, GLFW_KEY_RIGHT_CONTROL)))
            add_to_draft(panel, glfwGetClipboardString(input->window));
        if (key == GLFW_KEY_BACKSPACE) {
            erase_character(panel->draft);
            panel->draft_is_untouched = false;
        }

        bool is_entered = key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER;
        if (is_entered)
            apply(pass, panel->edited_key, panel->draft);
        if (is_entered || key == GLFW_KEY_ESCAPE)
            panel->edited_key[0] = '\0';
    }
}

// A wide range is laid out by its logarithm, and evenly near zero, where the knee is.
static double knee_of(const ql_setting_info *setting)
{
    const double widest_even_ratio = 40;
    double usual = setting->lowest > 0 ? setting->lowest : fmax(strtod(setting->default_value, NULL) / 4, 0.25);
    return setting->lowest >= 0 && setting->highest > widest_even_ratio * usual ? usual : 1e6 * setting->highest;
}

static double slider_share(const ql_setting_info *setting, double value)
{
    double knee = knee_of(setting);
    return log1p((value - setting->lowest) / knee) / log1p((setting->highest - setting->lowest) / knee);
}

static void slide(const panel_pass *pass, const ql_setting_info *setting, double share)
{
    double knee = knee_of(setting);
    double value =
        setting->lowest + knee * expm1(fmin(fmax(share, 0), 1) * log1p((setting->highest - setting->lowest) / knee));
    char text[32];
    snprintf(text, sizeof text, setting->kind == QL_SETTING_WHOLE || value >= 1000 ? "%.0f" : "%.3g", value);
    ql_world_set(pass->world, setting->key, text, NULL); // A value that rounded out of range is passed over.
}

static bool was_pressed_in(const panel_pass *pass, ql_rect rect, int number)
{
    ql_vec2 place = pass->input->buttons[number].pressed_at;
    return sheet_holds(pass->sheet, rect, place) && sheet_holds(pass->sheet, pass->list, place);
}

static bool was_clicked_in(const panel_pass *pass, ql_rect rect, int number)
{
    return button_was_clicked(&pass->input->buttons[number]) && was_pressed_in(pass, rect, number);
}

static bool is_number(const ql_setting_info *setting)
{
    return setting->kind == QL_SETTING_FLOAT || setting->kind == QL_SETTING_WHOLE;
}

static void operate_row(const panel_pass *pass, const ql_setting_info *setting, ql_rect row, ql_rect well)
{
    settings_panel *panel = pass->panel;
    const mouse_button *left = &pass->input->buttons[GLFW_MOUSE_BUTTON_LEFT];
    bool is_listed = setting->kind == QL_SETTING_CHOICE || setting->kind == QL_SETTING_SWITCH;
    if (was_clicked_in(pass, row, GLFW_MOUSE_BUTTON_RIGHT)) {
        apply(pass, setting->key, setting->default_value);
    } else if (was_clicked_in(pass, row, GLFW_MOUSE_BUTTON_LEFT) && is_listed) {
        setting_step(pass->world, setting, input_holds_shift(pass->input));
    } else if (was_clicked_in(pass, row, GLFW_MOUSE_BUTTON_LEFT)) {
        memcpy(panel->edited_key, setting->key, sizeof panel->edited_key);
        setting_is_changed(pass->world, setting, panel->draft);
        panel->draft_is_untouched = true;
    } else if (is_number(setting) && left->drag.x != 0 && button_is_dragged(left) &&
               was_pressed_in(pass, well, GLFW_MOUSE_BUTTON_LEFT)) {
        slide(pass, setting, (pass->input->cursor.x / pass->sheet->scale - well.x) / well.width);
    }
}

// The end of a long text, from the start of a character.
static const char *tail_of(const char *text)
{
    const size_t most_bytes = 18;
    size_t length = strlen(text);
    text += length > most_bytes ? length - most_bytes : 0;
    while (((unsigned char)*text & 0xc0U) == 0x80)
        text++;
    return text;
}

static void show_value(const panel_pass *pass, const ql_setting_info *setting, ql_rect well)
{
    char value[VALUE_BYTES];
    char shown[64];
    bool is_changed = setting_is_changed(pass->world, setting, value);
    bool is_edited = strcmp(pass->panel->edited_key, setting->key) == 0;
    snprintf(shown, sizeof shown, "%.30s%s%.20s", tail_of(is_edited ? pass->panel->draft : value),
             is_edited                                ? "|"
             : setting->unit[0] && is_number(setting) ? " "
                                                      : "",
             is_edited || !is_number(setting) ? "" : setting->unit);

    sheet_fill(pass->sheet, well, is_edited ? (ql_rgba){0, 0, 0, 1} : well_color);
    if (is_number(setting) && !is_edited) {
        ql_rect bar = well;
        bar.width *= (float)slider_share(setting, strtod(value, NULL));
        sheet_fill(pass->sheet, bar, (ql_rgba){0.45f, 0.6f, 0.85f, 0.35f});
    }
    sheet_label(pass->sheet, well, 0.5f, shown, is_changed || is_edited ? accent_ink : bright_ink);
}

static ql_rect next_row(panel_pass *pass)
{
    pass->next_y += ROW_HEIGHT;
    return (ql_rect){pass->list.x, pass->next_y - ROW_HEIGHT, pass->list.width, ROW_HEIGHT};
}

static void add_setting(panel_pass *pass, const ql_setting_info *setting)
{
    const char *dot = strchr(setting->key, '.');
    ql_rect row = next_row(pass);
    ql_rect well = {row.x + row.width - VALUE_WIDTH, row.y + 2, VALUE_WIDTH, row.height - 4};
    if (sheet_holds(pass->sheet, row, pass->input->cursor) && sheet_holds(pass->sheet, pass->list, pass->input->cursor))
        pass->pointed = *setting;

    operate_row(pass, setting, row, well);
    row.x += dot ? 14 : 0;
    sheet_label(pass->sheet, row, 0, dot ? dot + 1 : setting->key, dot ? dim_ink : bright_ink);
    show_value(pass, setting, well);
}

static void add_heading(panel_pass *pass, const char *group)
{
    settings_panel *panel = pass->panel;
    ql_rect row = next_row(pass);
    bool is_open = strcmp(panel->open_group, group) == 0;
    sheet_label(pass->sheet, row, 0, group, bright_ink);
    sheet_label(pass->sheet, row, 1, is_open ? "−" : "+", dim_ink);
    if (was_clicked_in(pass, row, GLFW_MOUSE_BUTTON_LEFT))
        snprintf(panel->open_group, sizeof panel->open_group, "%s", is_open ? "" : group);
}

// Keys with no group come first. Rows stay where they were when the frame began, whatever a click opens.
static void add_rows(panel_pass *pass)
{
    ql_setting_info setting;
    for (uint32_t i = 0; ql_setting_describe(i, &setting); i++)
        if (!strchr(setting.key, '.'))
            add_setting(pass, &setting);

    char open_group[sizeof setting.key];
    char last_group[sizeof setting.key] = "";
    memcpy(open_group, pass->panel->open_group, sizeof open_group);
    for (uint32_t i = 0; ql_setting_describe(i, &setting); i++) {
        char group[sizeof setting.key];
        snprintf(group, sizeof group, "%.*s", (int)strcspn(setting.key, "."), setting.key);
        if (strcmp(group, setting.key) == 0)
            continue;

        if (strcmp(group, last_group) != 0)
            add_heading(pass, group);
        if (strcmp(group, open_group) == 0)
            add_setting(pass, &setting);
        memcpy(last_group, group, sizeof last_group);
    }
}

void panel_update(settings_panel *panel, const screen_sheet *sheet, const user_input *input, ql_world *world,
                  screen_notice *notice)
{
    if (!panel->is_shown)
        return;

    ql_rect card = panel_rect(sheet);
    panel_pass pass = {panel,
                       sheet,
                       input,
                       world,
                       notice,
                       .list = {card.x + MARGIN, card.y + MARGIN, card.width - 2 * MARGIN,
                                fmaxf(card.height - HELP_HEIGHT - 2 * MARGIN, ROW_HEIGHT)}};
    pass.next_y = pass.list.y - panel->scroll;
    if (input->buttons[GLFW_MOUSE_BUTTON_LEFT].was_pressed)
        panel->edited_key[0] = '\0';

    sheet_card(sheet, card);
    sheet_clip(sheet, &pass.list);
    add_rows(&pass);
    if (panel->edited_key[0])
        take_typing(&pass);

    float overhang = pass.next_y + panel->scroll - pass.list.y - pass.list.height;
    float wheel = panel_has_mouse(panel, sheet, input) ? input->wheel : 0;
    panel->scroll = fmaxf(fminf(panel->scroll - 2 * ROW_HEIGHT * wheel, overhang), 0);

    if (overhang > 0) {
        float shown = pass.list.height / (pass.list.height + overhang);
        sheet_clip(sheet, NULL);
        sheet_fill(sheet,
                   (ql_rect){card.x + card.width - 6, pass.list.y + panel->scroll * shown, 3, pass.list.height * shown},
                   (ql_rgba){1, 1, 1, 0.3f});
    }

    ql_rect help = {pass.list.x, pass.list.y + pass.list.height + MARGIN, pass.list.width, HELP_HEIGHT - MARGIN};
    sheet_clip(sheet, &help);
    sheet_fill(sheet, (ql_rect){help.x, help.y, help.width, 1}, well_color);
    help.y += MARGIN / 2.0f;
    sheet_paragraph(
        sheet, help,
        pass.pointed.key[0]
            ? pass.pointed.help
            : "Drag a number, or click it and type. Click a choice for the next. A right click restores the default.",
        &dim_ink);
    sheet_clip(sheet, NULL);
}
