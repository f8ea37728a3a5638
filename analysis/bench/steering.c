// `bench steering`: the time of one frame of each behaviour, by the size of the crowd.
#include "analysis/bench/bench.h"
#include "analysis/bench/steering_workload.h"

#include <string.h>

// Each list ends with 0.
static const int SINGLE_COUNTS[] = {10000, 25000, 50000, 75000, 100000, 0};
static const int FLOCK_COUNTS[] = {1000, 2500, 5000, 7500, 10000, 100000, 0};
static const int QUICK_COUNTS[] = {1000, 10000, 0};

typedef struct {
    const char *name, *title, *note;
    const TimedBehaviour *works;
    const int *counts;
    bool rewinds; // every frame starts from the same state, as bunching up would change its cost
} Section;

static const TimedBehaviour FLOCKING_BEHAVIOURS[] = {
    {"scattered", steering_workload_flock, 0}, {"after 10 s", steering_workload_flock, 10}, {0}};

static const Section SECTIONS[] = {
    {"steering-simple", "Steering by one target",
     "A frame is the behaviour and the move. Each agent has its own target, speed and "
     "acceleration.",
     SIMPLE_BEHAVIOURS, SINGLE_COUNTS, false},
    {"steering-surroundings", "Steering by the surroundings",
     "A wedge; a circuit of 12 corners; 16 circles; 16 walls; a grid with 2% of its cells blocked, "
     "probed 3.4 cells ahead.",
     SURROUNDINGS_BEHAVIOURS, SINGLE_COUNTS, false},
    {"steering-neighbours", "Steering by neighbours",
     "A frame includes finding the neighbours, about 18 for each agent.", NEIGHBOUR_BEHAVIOURS,
     SINGLE_COUNTS, true},
    {"steering-flocking", "Flocking",
     "10,000 boids to each 1200 x 900, separation 25, perception 50. Every neighbour counts, so "
     "formed flocks cost more than scattered boids.",
     FLOCKING_BEHAVIOURS, FLOCK_COUNTS, true},
};

typedef struct {
    SteeringWorkload workload;
    void (*frame)(SteeringWorkload *workload);
    SkVec2s position, velocity; // to rewind to
} Trial;

static void copy_vectors(SkVec2s to, SkVec2s from, int count) {
    memcpy(to.x, from.x, (size_t)count * sizeof *to.x);
    memcpy(to.y, from.y, (size_t)count * sizeof *to.y);
}

static void play_frame(void *context) {
    Trial *trial = context;
    trial->frame(&trial->workload);
}

static void rewind_and_play_frame(void *context) {
    Trial *trial = context;
    copy_vectors(trial->workload.crowd.position, trial->position, trial->workload.crowd.count);
    copy_vectors(trial->workload.crowd.velocity, trial->velocity, trial->workload.crowd.count);
    play_frame(trial);
}

// In long steps, to keep the wait for 100,000 boids short.
static void warm_up(SteeringWorkload *workload, const TimedBehaviour *work) {
    const int steps_per_second = 10;
    const float frame_seconds = workload->seconds;
    workload->seconds = 1 / (float)steps_per_second;
    for (int step = 0; step < work->warm_up_seconds * steps_per_second; step++) {
        work->frame(workload);
    }
    workload->seconds = frame_seconds;
}

static Timing time_frame(const Bench *bench, const TimedBehaviour *work, int count, bool rewinds) {
    Trial trial = {.workload = steering_workload_make(count), .frame = work->frame};
    warm_up(&trial.workload, work);
    trial.position = sk_vec2s_make(&trial.workload.arena, count);
    trial.velocity = sk_vec2s_make(&trial.workload.arena, count);
    copy_vectors(trial.position, trial.workload.crowd.position, count);
    copy_vectors(trial.velocity, trial.workload.crowd.velocity, count);
    const Timing seconds = bench_time(bench, rewinds ? rewind_and_play_frame : play_frame, &trial);
    sk_arena_free(&trial.workload.arena);
    return seconds;
}

static void run_section(Bench *bench, const Section *section) {
    static const Column COLUMNS[] = {{.title = "behaviour"},
                                     {"agents", COLUMN_FIXED, 0, false},
                                     TIMING_COLUMNS("frame (ms)"),
                                     {"an agent (ns)", COLUMN_SIGNIFICANT, 3, false},
                                     {"of a 60 Hz frame", COLUMN_PERCENT, 2, false}};
    Table *table =
        document_table(bench->document, section->name, section->title, COLUMNS, SK_COUNT(COLUMNS));
    table->note = section->note;
    Plot *plot =
        document_plot(bench->document, (PlotDef){.name = section->name,
                                                 .script = "lines",
                                                 .title = section->title,
                                                 .x_label = "agents",
                                                 .y_label = "time a frame (ms)",
                                                 .log_x = section->counts == FLOCK_COUNTS,
                                                 .log_y = section->counts == FLOCK_COUNTS});
    for (const TimedBehaviour *work = section->works; work->name; work++) {
        for (const int *count = bench->quick ? QUICK_COUNTS : section->counts; *count; count++) {
            const Timing seconds = time_frame(bench, work, *count, section->rewinds);
            const Timing milliseconds = timing_scaled(seconds, 1e3);
            table_text(table, "%s", work->name);
            table_number(table, *count);
            table_timing(bench, table, milliseconds);
            table_number(table, seconds.median * 1e9 / *count);
            table_number(table, seconds.median * WORKLOAD_FRAMES_PER_SECOND);
            plot_timing(plot, work->name, NULL, *count, milliseconds);
        }
    }
}

static bool run(Bench *bench) {
    for (size_t at = 0; at < SK_COUNT(SECTIONS); at++) {
        run_section(bench, &SECTIONS[at]);
    }
    return true;
}

const BenchSuite BENCH_STEERING = {
    .name = "steering",
    .meaning = "each steering behaviour and flocking, for up to 100,000 agents",
    .run = run};
