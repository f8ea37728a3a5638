// The framework of `bench`. A suite is one file that defines a BenchSuite, and one row in suites.h:
//
//     static bool run(Bench *bench) {
//         static const Column columns[] = {{.title = "work"}, TIMING_COLUMNS("time (ms)")};
//         Table *table = document_table(bench->document, "sort", "Sorting", columns, 3);
//         const Timing ms = timing_scaled(bench_time(bench, sort_once, &list), 1e3);
//         table_text(table, "%d items", list.count);
//         table_timing(bench, table, ms);
//         plot_timing(plot, "quicksort", "1,000 items", 0, ms);
//         return true;
//     }
//     const BenchSuite BENCH_SORT = {.name = "sort", .meaning = "sorting", .run = run};
#pragma once

#include "analysis/document/document.h"
#include "lab/store/bench_timings.h"

enum {
    BENCH_MAX_OPTIONS = 4
};

// `--name N`, a whole number.
typedef struct {
    const char *name, *meaning;
    int fallback, lowest, highest;
} BenchOption;

// What a running suite is given, and what it adds to.
typedef struct {
    bool quick;                     // smaller inputs: a suite should then take about 10 s at most
    int options[BENCH_MAX_OPTIONS]; // the values of the suite's options, in their order
    const char *const *files;       // the arguments that end in the suite's `file_suffix`
    size_t file_count;
    Document *document; // takes the suite's tables and plots; start their names with the suite's
    SkError *error;
    const char *suite;
    LabNamedTiming *timings, *last_timing; // all that went into its tables
} Bench;

typedef struct {
    const char *name, *meaning;
    bool (*run)(Bench *bench);
    const char *file_suffix; // ".scen"; NULL if it takes no files
    BenchOption options[BENCH_MAX_OPTIONS];
} BenchSuite;

typedef LabTiming Timing;

enum {
    LEAST_REPEATS = 3 // fewer show no spread
};

// CPU seconds of this process, all threads together.
double cpu_seconds(void);
// Reorders the samples.
Timing timing_of(double *samples, size_t count);
// Seconds on that clock for one call of `work`. It warms up, batches short calls, and repeats for
// about 0.1 s, or with --quick 0.02 s.
Timing bench_time_by(const Bench *bench, double (*clock)(void), void (*work)(void *context),
                     void *context);
// The same in CPU seconds.
Timing bench_time(const Bench *bench, void (*work)(void *context), void *context);
Timing timing_scaled(Timing timing, double factor);
// `amount` for each unit of time.
Timing timing_rate(Timing timing, double amount);

// The two columns that table_timing() fills: the median, and half the interquartile range over it.
#define SPREAD_TITLE "±"
// clang-format off
#define TIMING_COLUMNS(title) {title, COLUMN_SIGNIFICANT, 3, false}, {SPREAD_TITLE, COLUMN_PERCENT, 0, false}
// clang-format on
// Also records it, under the table's name and the cells before the row's first timing. Those must
// tell the rows apart, and be the same in every run.
void table_timing(Bench *bench, Table *table, Timing timing);
void plot_timing(Plot *plot, const char *series, const char *category, double x, Timing timing);
