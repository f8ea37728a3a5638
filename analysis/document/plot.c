// Collects a plot's points, writes its data file, and runs gnuplot on it.
#include "analysis/document/plot.h"

#include "analysis/document/escape.h"
#include "lab/runner/subprocess.h"
#include "sim/base/build_info.h"

#include <math.h>
#include <stdlib.h>

typedef struct StoredPoint {
    size_t series, category;
    double x, value, low, high;
} StoredPoint;

static void store(Plot *plot, PlotPoint point) {
    plot->points = list_grow(plot->arena, plot->points, plot->point_count, &plot->point_capacity,
                             sizeof(StoredPoint));
    plot->points[plot->point_count++] = (StoredPoint){
        name_list_add(&plot->series, plot->arena, point.series ? point.series : ""),
        name_list_add(&plot->categories, plot->arena, point.category ? point.category : ""),
        point.x,
        point.value,
        point.low,
        point.high};
}

void plot_add(Plot *plot, PlotPoint point) {
    if (!(point.low < point.high)) {
        point.low = point.high = point.value;
    }
    if (isfinite(point.x) && isfinite(point.value) && isfinite(point.high - point.low)) {
        store(plot, point);
    }
}

void plot_add_square(Plot *plot, const char *series, const char *category, double x, double y,
                     double side, double value) {
    store(plot, (PlotPoint){series, category, x, value, y, side});
}

static void write_quoted(const char *text, FILE *out) {
    fputs(" \"", out);
    write_escaped(out, ESCAPE_GNUPLOT, text ? text : "");
    fputc('"', out);
}

void plot_write_data(const Plot *plot, const PlotStyle *style, FILE *out) {
    const PlotDef *def = &plot->def;
    fprintf(out, "# For %s.gp: log x, log y, marked, mark, title, x label, y label\n%d %d %d %g",
            def->script, def->log_x, def->log_y, def->marked, def->mark);
    write_quoted(style->untitled ? NULL : def->title, out);
    write_quoted(def->x_label, out);
    write_quoted(def->y_label, out);
    fputs("\n\n\n# Series: number, colour, name\n", out);
    for (size_t i = 0; i < plot->series.count; i++) {
        fprintf(out, "%zu %u", i + 1, palette_colour(&style->palette, &plot->series, i));
        write_quoted(plot->series.names[i], out);
        fputc('\n', out);
    }
    fputs("\n\n# Categories: number, name\n", out);
    for (size_t i = 0; i < plot->categories.count; i++) {
        fprintf(out, "%zu", i + 1);
        write_quoted(plot->categories.names[i], out);
        fputc('\n', out);
    }
    // A block for each series, so that drawing one doesn't sift through the others.
    for (size_t series = 0; series < plot->series.count; series++) {
        fprintf(out, "\n\n# Points of series %zu: category, x, value, low, high\n", series + 1);
        for (const StoredPoint *p = plot->points; p < plot->points + plot->point_count; p++) {
            if (p->series == series) {
                fprintf(out, "%zu %.6g %.17g %.6g %.6g\n", p->category + 1, p->x, p->value, p->low,
                        p->high);
            }
        }
    }
}

bool gnuplot_installed(void) {
    SkError ignored = {0};
    const Process probe = {.arguments = (const char *[]){"gnuplot", "--version", NULL}};
    return process_run(&probe, NULL, &ignored);
}

bool plot_draw(const Plot *plot, const char *folder, const char *format, SkError *error) {
    SkArena arena = {0};
    const char *scripts = sk_arena_format(&arena, "%s/analysis/document/plots", sk_home());
    // gnuplot runs file names that start with < or |, so it is given none that a user chose.
    const char *arguments[] = {
        "gnuplot",
        "-d",
        "-e",
        sk_arena_format(&arena, "name='%s'; format='%s'", plot->def.name, format),
        sk_arena_format(&arena, "%s/common.gp", scripts),
        sk_arena_format(&arena, "%s/%s.gp", scripts, plot->def.script),
        NULL};
    const bool drawn = process_run(&(Process){arguments, folder}, NULL, error);
    sk_arena_free(&arena);
    return drawn;
}
