// `bench paths`: every pathfinder, on random grids and on the `.scen` files that are given.
#include "analysis/bench/bench.h"
#include "analysis/bench/scen_file.h"
#include "lab/runner/thread_pool.h"
#include "sim/base/math/pcg.h"
#include "sim/map/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    REGION_SIZE_OPTION = 0,
    OBSTACLE_PERCENT = 30,
    FEWEST_CELLS = 500,
    MOST_CELLS = 9500,
    CELLS_STEP = 1000,
    QUICK_CELLS_STEP = 4500,
    MOST_GRIDS = 16, // of each size, so that no figure rests on one lucky draw
    QUICK_GRIDS = 4,
    PREPARED_GRIDS = 4, // preprocessing takes long, and varies little between draws
    PILOT_QUERIES = 8
};

typedef struct {
    SkGrid grid;
    ScenQuery *queries;
    size_t count;
} GridQueries;

typedef struct {
    const char *label;
    GridQueries grids[MOST_GRIDS];
    size_t count;
    int region_size; // 0 for the default
} Workload;

typedef struct {
    const Workload *workload;
    SkNavSearch *searches[MOST_GRIDS];
    size_t stride;
    // Counts of the last pass. Only queries with a path count in the lengths.
    size_t queries;
    double length, shortest_length;
} Trial;

typedef struct {
    Timing query, prepare; // seconds
    double bytes, excess;
    size_t queries;
} Result;

static SkNavDef nav_def_of(const Workload *workload, size_t grid_queries, int pathfinder,
                           int threads) {
    SkNavDef def = sk_nav_defaults(&workload->grids[grid_queries].grid);
    def.pathfinder = pathfinder;
    def.threads = threads;
    def.region_size = workload->region_size ? workload->region_size : def.region_size;
    // Repeats would otherwise be answered from the fields of the first pass.
    def.field_bytes = pathfinder == sk_pathfinder("flow") ? 0 : def.field_bytes;
    return def;
}

typedef struct {
    const Workload *workload;
    int pathfinder, threads;
} Preparation;

static size_t prepared_count(const Workload *workload) {
    return workload->count < PREPARED_GRIDS ? workload->count : PREPARED_GRIDS;
}

static void prepare_all(void *context) {
    const Preparation *job = context;
    for (size_t c = 0; c < prepared_count(job->workload); c++) {
        const SkNavDef def = nav_def_of(job->workload, c, job->pathfinder, job->threads);
        sk_nav_destroy(sk_nav_create(&def));
    }
}

static Timing time_preparing(const Bench *bench, double (*clock)(void), Preparation job) {
    return timing_scaled(bench_time_by(bench, clock, prepare_all, &job),
                         1 / (double)prepared_count(job.workload));
}

static void run_queries(void *context) {
    Trial *trial = context;
    trial->queries = 0;
    trial->length = trial->shortest_length = 0;
    for (size_t c = 0; c < trial->workload->count; c++) {
        const GridQueries *grid_queries = &trial->workload->grids[c];
        for (size_t i = trial->stride / 2; i < grid_queries->count; i += trial->stride) {
            const ScenQuery *query = &grid_queries->queries[i];
            const SkPath path = sk_nav_find(trial->searches[c], query->from, query->to, false);
            trial->queries++;
            trial->length += path.length;
            trial->shortest_length += isfinite(query->length) ? query->length : 0;
        }
    }
}

// A slow pathfinder gets an even sample of a long list, so that a pass takes a bounded time.
static void choose_stride(const Bench *bench, Trial *trial) {
    const size_t count = trial->workload->grids[0].count;
    trial->stride = count / PILOT_QUERIES + 1;
    if (trial->stride > 1) {
        run_queries(trial);
        const double start = cpu_seconds();
        run_queries(trial);
        const double share = (cpu_seconds() - start) / (bench->quick ? 0.02 : 0.25);
        trial->stride = (size_t)fmax(1, fmin(share, 1) * (double)trial->stride);
    }
}

static Result measure(const Bench *bench, const Workload *workload, int pathfinder) {
    Result result = {
        .prepare = time_preparing(bench, cpu_seconds, (Preparation){workload, pathfinder, 1})};
    Trial trial = {.workload = workload};
    SkNav *navs[MOST_GRIDS];
    const size_t count = workload->count;
    for (size_t c = 0; c < count; c++) {
        const SkNavDef def = nav_def_of(workload, c, pathfinder, 1);
        navs[c] = sk_nav_create(&def);
        trial.searches[c] = sk_nav_search_create(navs[c]);
        result.bytes += (double)sk_nav_bytes(navs[c]) / (double)count;
    }
    choose_stride(bench, &trial);
    const Timing pass = bench_time(bench, run_queries, &trial);
    result.query = timing_scaled(pass, 1 / (double)trial.queries);
    result.queries = trial.queries;
    result.excess = trial.length / trial.shortest_length - 1;
    for (size_t c = 0; c < count; c++) {
        sk_nav_search_destroy(trial.searches[c]);
        sk_nav_destroy(navs[c]);
    }
    return result;
}

// Replaces the queries' lengths with exact ones. False if the first has no path.
static bool find_exact_lengths(GridQueries *grid_queries) {
    SkNavDef def = sk_nav_defaults(&grid_queries->grid);
    def.pathfinder = sk_pathfinder("jps");
    SkNav *nav = sk_nav_create(&def);
    SkNavSearch *search = sk_nav_search_create(nav);
    for (ScenQuery *query = grid_queries->queries;
         query < grid_queries->queries + grid_queries->count; query++) {
        query->length = length_to_goal(sk_nav_find(search, query->from, query->to, false));
    }
    sk_nav_search_destroy(search);
    sk_nav_destroy(nav);
    return isfinite(grid_queries->queries[0].length);
}

// As near to a square as the number of cells allows. It is crossed both ways.
static GridQueries random_grid(int cells, SkPcg *random, SkArena *arena) {
    int height = (int)sqrt(cells);
    while (cells % height) {
        height--;
    }
    GridQueries grid_queries = {
        {cells / height, height, SK_NEW(arena, uint8_t, cells)}, SK_NEW(arena, ScenQuery, 2), 2};
    grid_queries.queries[0].to = grid_queries.queries[1].from =
        sk_cell(grid_queries.grid.width - 1, height - 1);
    do {
        for (int i = 0; i < cells; i++) {
            grid_queries.grid.open[i] = sk_pcg_below(random, 100) >= OBSTACLE_PERCENT;
        }
    } while (!find_exact_lengths(&grid_queries));
    return grid_queries;
}

typedef struct {
    Table *table;
    Plot *query, *prepare;
} Section;

static Table *add_table(Bench *bench, const char *name, const char *title, const char *first) {
    const Column columns[] = {{.title = first},
                              {.title = "pathfinder"},
                              TIMING_COLUMNS("query (µs)"),
                              {"queries", COLUMN_FIXED, 0, false},
                              {"speed-up on A*", COLUMN_SIGNIFICANT, 3, false},
                              TIMING_COLUMNS("preprocessing (ms)"),
                              {"memory (MB)", COLUMN_FIXED, 3, false},
                              {"excess length", COLUMN_PERCENT, 2, false}};
    return document_table(bench->document, name, title, columns, SK_COUNT(columns));
}

static void compare_pathfinders(Bench *bench, const Section *section, const Workload *workload) {
    Result *results = sk_alloc(SK_PATHFINDER_COUNT, sizeof *results);
    for (size_t row = 0; row < SK_PATHFINDER_COUNT; row++) {
        results[row] = measure(bench, workload, (int)row);
    }
    const double cells = (double)sk_grid_cells(&workload->grids[0].grid);
    for (size_t row = 0; row < SK_PATHFINDER_COUNT; row++) {
        const Result *result = &results[row];
        const char *name = SK_PATHFINDERS[row].name;
        const Timing query = timing_scaled(result->query, 1e6);
        const Timing prepare = timing_scaled(result->prepare, 1e3);
        table_text(section->table, "%s", workload->label);
        table_text(section->table, "%s", name);
        table_timing(bench, section->table, query);
        table_number(section->table, (double)result->queries);
        table_number(section->table,
                     results[sk_pathfinder("astar")].query.median / result->query.median);
        table_timing(bench, section->table, prepare);
        table_number(section->table, result->bytes / 1e6);
        table_number(section->table, result->excess);
        plot_timing(section->query, name, workload->label, cells, query);
        plot_timing(section->prepare, name, workload->label, cells, prepare);
    }
    free(results);
}

static void compare_threads(Bench *bench, Table *table, Plot *plot, const Workload *workload) {
    static const struct {
        int threads;
        const char *name;
    } COUNTS[] = {{1, "1 thread"}, {2, "2 threads"}, {4, "4 threads"}};
    double alone = 0;
    for (size_t i = 0; i < SK_COUNT(COUNTS); i++) {
        const Timing time = timing_scaled(
            time_preparing(bench, lab_clock,
                           (Preparation){workload, sk_pathfinder("regions"), COUNTS[i].threads}),
            1e3);
        alone = i ? alone : time.median;
        table_text(table, "%s", workload->label);
        table_number(table, COUNTS[i].threads);
        table_timing(bench, table, time);
        table_number(table, alone / time.median);
        if (plot) {
            plot_timing(plot, COUNTS[i].name, NULL, (double)sk_grid_cells(&workload->grids[0].grid),
                        time);
        }
    }
}

static Table *add_threads_table(Bench *bench, const char *name, const char *first) {
    const Column columns[] = {{.title = first},
                              {"threads", COLUMN_FIXED, 0, false},
                              TIMING_COLUMNS("preprocessing (ms)"),
                              {"speed-up", COLUMN_SIGNIFICANT, 3, false}};
    return document_table(bench->document, name, "Preprocessing of regions, by thread count",
                          columns, SK_COUNT(columns));
}

static Plot *add_lines(Bench *bench, const char *name, const char *title, const char *unit,
                       bool log) {
    return document_plot(bench->document, (PlotDef){.name = name,
                                                    .script = "lines",
                                                    .title = title,
                                                    .x_label = "cells",
                                                    .y_label = unit,
                                                    .log_y = log});
}

static Plot *add_dots(Bench *bench, const char *name, const char *title, const char *unit) {
    return document_plot(
        bench->document,
        (PlotDef){.name = name, .script = "dots", .title = title, .x_label = unit, .log_x = true});
}

static void run_random_grids(Bench *bench) {
    SkArena *arena = &bench->document->arena;
    Section section = {
        .table = add_table(bench, "paths-grids", "Corner to corner on random grids", "cells")};
    section.table->note = sk_arena_format(
        arena,
        "%d%% obstacles, drawn again until the corners connect; regions of %dx%d. A query includes "
        "its waypoints, and for flow its field.",
        OBSTACLE_PERCENT, bench->options[REGION_SIZE_OPTION], bench->options[REGION_SIZE_OPTION]);
    section.query = add_lines(bench, "paths-grids-query", "Corner to corner on random grids",
                              "time a query (µs)", true);
    section.prepare = add_lines(bench, "paths-grids-preprocessing", "Preprocessing of random grids",
                                "time (ms)", true);
    Table *threads = add_threads_table(bench, "paths-grids-threads", "cells");
    Plot *threads_plot = add_lines(bench, threads->name, threads->title, "time (ms)", false);
    for (int cells = FEWEST_CELLS; cells <= MOST_CELLS;
         cells += bench->quick ? QUICK_CELLS_STEP : CELLS_STEP) {
        SkPcg random = sk_pcg_seed(1, (uint64_t)cells);
        Workload workload = {.label = sk_arena_format(arena, "%d", cells),
                             .count = bench->quick ? QUICK_GRIDS : MOST_GRIDS,
                             .region_size = bench->options[REGION_SIZE_OPTION]};
        for (size_t i = 0; i < workload.count; i++) {
            workload.grids[i] = random_grid(cells, &random, arena);
        }
        compare_pathfinders(bench, &section, &workload);
        compare_threads(bench, threads, threads_plot, &workload);
    }
}

// Appends a workload for each ground that the file has queries on. The path in a row seldom leads
// anywhere, so the map is looked for beside the file.
static bool load_workloads(Bench *bench, const char *path, Workload *workloads, size_t *count) {
    SkArena *arena = &bench->document->arena;
    Scen scen;
    if (!scen_load(&scen, path, arena, bench->error)) {
        return false;
    }
    const char *map_path =
        sk_arena_format(arena, "%.*s%s", (int)(basename(path) - path), path, scen.map);
    if (access(map_path, F_OK) != 0) {
        return sk_reject(bench->error, "%s: line %d: no map %s; put it beside this file", path,
                         scen.queries[0].line, map_path);
    }
    SkMap map;
    if (!sk_map_load(&map, map_path, arena, bench->error) ||
        !scen_fits(&scen, &map, map_path, bench->error)) {
        return false;
    }
    for (size_t i = 0; i < SK_COUNT(SCEN_GROUNDS); i++) {
        const SkGround ground = SCEN_GROUNDS[i];
        const Scen part = scen_on_ground(&scen, &map, ground, arena);
        if (part.count > 0) {
            workloads[(*count)++] = (Workload){
                .label = sk_arena_format(arena, "%s%s", basename(path),
                                         ground == SK_WATER ? ", in water" : ""),
                .grids = {{sk_map_ground(&map, ground, arena), part.queries, part.count}},
                .count = 1};
        }
    }
    return true;
}

static bool run_files(Bench *bench) {
    Workload *workloads =
        SK_NEW(&bench->document->arena, Workload, SK_COUNT(SCEN_GROUNDS) * bench->file_count);
    size_t count = 0;
    for (size_t i = 0; i < bench->file_count; i++) {
        if (!load_workloads(bench, bench->files[i], workloads, &count)) {
            return false;
        }
    }
    Section section = {.table = add_table(bench, "paths-maps", "Queries on maps", "file")};
    section.table->note = "Slow pathfinders answer an even sample of the rows. A query includes "
                          "its waypoints, and for flow its field.";
    section.query = add_dots(bench, "paths-maps-query", "Queries on maps", "time a query (µs)");
    section.prepare =
        add_dots(bench, "paths-maps-preprocessing", "Preprocessing of maps", "time (ms)");
    Table *threads = add_threads_table(bench, "paths-maps-threads", "file");
    for (size_t i = 0; i < count; i++) {
        find_exact_lengths(&workloads[i].grids[0]);
        compare_pathfinders(bench, &section, &workloads[i]);
        compare_threads(bench, threads, NULL, &workloads[i]);
    }
    return true;
}

static bool run(Bench *bench) {
    // The files come first, so that a bad one is reported at once.
    if (bench->file_count && !run_files(bench)) {
        return false;
    }
    run_random_grids(bench);
    return true;
}

const BenchSuite BENCH_PATHS = {
    .name = "paths",
    .meaning = "every pathfinder, on random grids and on Moving AI .scen files",
    .run = run,
    .file_suffix = ".scen",
    .options = {[REGION_SIZE_OPTION] = {"region-size",
                                        "paths: the side of a region on the random grids", 10, 1,
                                        SK_MAX_GRID_SIDE}}};
