#include "viewer/meter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CARD_WIDTH = 270,
    LINE_HEIGHT = 17,
    TOTAL_LINES = 6,
};

static void follow(double *mean, double value, double share)
{
    *mean += (value - *mean) * (*mean > 0 ? share : 1);
}

static void follow_passes(frame_meter *meter, const ql_stats *stats, double share)
{
    for (uint32_t i = 0; i < meter->pass_count; i++)
        meter->passes[i].gpu_ms *= 1 - share;

    for (const ql_pass_stats *pass = stats->passes; pass != stats->passes + stats->pass_count; pass++) {
        uint32_t index = 0;
        while (index < meter->pass_count && strcmp(meter->passes[index].name, pass->name) != 0)
            index++;
        if (index < meter->pass_count)
            meter->passes[index].gpu_ms += share * pass->gpu_ms;
        else if (index < MOST_METERED_PASSES)
            meter->passes[meter->pass_count++] = *pass;
    }
}

static int slowest_first(const void *first, const void *second)
{
    double difference = ((const ql_pass_stats *)second)->gpu_ms - ((const ql_pass_stats *)first)->gpu_ms;
    return (difference > 0) - (difference < 0);
}

static void add_line(const screen_sheet *sheet, ql_rect *line, const char *name, double value, const char *unit,
                     ql_rgba color)
{
    char text[32];
    snprintf(text, sizeof text, "%.*f%s", strcmp(unit, " ms") == 0 ? 2 : 0, value, unit);
    sheet_label(sheet, *line, 0, name, color);
    sheet_label(sheet, *line, 1, text, color);
    line->y += LINE_HEIGHT;
}

void meter_update(frame_meter *meter, const screen_sheet *sheet, const ql_stats *stats, double wall_s)
{
    const double settling_s = 0.5;
    double share = 1 - exp(-wall_s / settling_s);
    follow(&meter->wall_ms, 1000 * wall_s, share);
    follow(&meter->cpu_ms, stats->cpu_ms, share);
    follow(&meter->gpu_ms, stats->gpu_ms, share);
    follow_passes(meter, stats, share);
    if (!meter->is_shown)
        return;

    // As many passes as fit above the notice.
    const double room = (sheet->height - 9 * MARGIN) / LINE_HEIGHT - TOTAL_LINES;
    uint32_t count = (uint32_t)fmax(fmin(fmin(room, 20), meter->pass_count), 0);
    qsort(meter->passes, meter->pass_count, sizeof meter->passes[0], slowest_first);
    sheet_card(sheet, (ql_rect){MARGIN, MARGIN, CARD_WIDTH, (float)(TOTAL_LINES + count) * LINE_HEIGHT + 3 * MARGIN});

    ql_rect line = {2 * MARGIN, 2 * MARGIN, CARD_WIDTH - 2 * MARGIN, LINE_HEIGHT};
    add_line(sheet, &line, "Frame", meter->wall_ms, " ms", bright_ink);
    add_line(sheet, &line, "GPU", meter->gpu_ms, " ms", bright_ink);
    add_line(sheet, &line, "CPU", meter->cpu_ms, " ms", bright_ink);
    add_line(sheet, &line, "Triangles", (double)stats->triangles_drawn, "", bright_ink);
    add_line(sheet, &line, "Commands", stats->commands, "", bright_ink);
    add_line(sheet, &line, "GPU memory", stats->gpu_memory_mb, " MB", bright_ink);

    line.y += MARGIN;
    for (const ql_pass_stats *pass = meter->passes; pass < meter->passes + count; pass++) {
        float length = line.width * (float)(pass->gpu_ms / fmax(meter->passes[0].gpu_ms, 1e-9));
        sheet_fill(sheet, (ql_rect){line.x - 4, line.y + 1, length + 8, LINE_HEIGHT - 2}, well_color);
        add_line(sheet, &line, pass->name, pass->gpu_ms, " ms", dim_ink);
    }
}
