// Timing for benchmark suites: warm-up, repeats and quartiles, and their cells and plot points.
#include "analysis/bench/bench.h"

#include "analysis/stats/quartiles.h"

#include <string.h>
#include <time.h>

enum {
    MOST_SAMPLES = 15
};

typedef struct {
    double sample_seconds, total_seconds;
} TimingEffort;

static const TimingEffort FULL = {0.01, 0.1}, QUICK = {0.002, 0.02};

double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Timing timing_of(double *samples, size_t count) {
    const Quartiles quartiles = quartiles_of(samples, count);
    return (Timing){quartiles.median, quartiles.low, quartiles.high, (int)count, false};
}

static double time_calls(double (*clock)(void), void (*work)(void *), void *context, long calls) {
    const double start = clock();
    for (long call = 0; call < calls; call++) {
        work(context);
    }
    return clock() - start;
}

Timing bench_time_by(const Bench *bench, double (*clock)(void), void (*work)(void *context),
                     void *context) {
    const TimingEffort effort = bench->quick ? QUICK : FULL;
    // The search for a batch size that is long beside the clock's overhead also serves as the
    // warm-up.
    long calls = 1;
    while (time_calls(clock, work, context, calls) < effort.sample_seconds) {
        calls *= 2;
    }
    double samples[MOST_SAMPLES], spent = 0;
    size_t count = 0;
    while (count < LEAST_REPEATS || (count < MOST_SAMPLES && spent < effort.total_seconds)) {
        const double seconds = time_calls(clock, work, context, calls);
        samples[count++] = seconds / (double)calls;
        spent += seconds;
    }
    return timing_of(samples, count);
}

Timing bench_time(const Bench *bench, void (*work)(void *context), void *context) {
    return bench_time_by(bench, cpu_seconds, work, context);
}

Timing timing_scaled(Timing timing, double factor) {
    return (Timing){timing.median * factor, timing.low * factor, timing.high * factor,
                    timing.repeats, timing.is_rate};
}

Timing timing_rate(Timing timing, double amount) {
    return (Timing){amount / timing.median, amount / timing.high, amount / timing.low,
                    timing.repeats, !timing.is_rate};
}

static const char *name_of_row(const Table *table) {
    const Cell *row = &table->cells[table->cell_count - table->cell_count % table->column_count];
    const char *name = table->name;
    for (size_t i = 0; strcmp(table->columns[i + 1].title, SPREAD_TITLE) != 0; i++) {
        name = sk_arena_format(table->arena, "%s / %s", name, row[i].text);
    }
    return name;
}

void table_timing(Bench *bench, Table *table, Timing timing) {
    LabNamedTiming *kept = SK_NEW(table->arena, LabNamedTiming, 1);
    *kept = (LabNamedTiming){bench->suite, name_of_row(table),
                             table->columns[table->cell_count % table->column_count].title, timing,
                             NULL};
    if (bench->last_timing) {
        bench->last_timing->next = kept;
    } else {
        bench->timings = kept;
    }
    bench->last_timing = kept;
    table_number(table, timing.median);
    table_number(table, (timing.high - timing.low) / 2 / timing.median);
}

void plot_timing(Plot *plot, const char *series, const char *category, double x, Timing timing) {
    plot_add(plot, (PlotPoint){series, category, x, timing.median, timing.low, timing.high});
}
