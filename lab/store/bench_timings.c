// Stores and finds the runs of `bench` and their timings.
#include "lab/store/bench_timings.h"

#include "lab/store/sql.h"

#include <inttypes.h>

// `taken` is NULL for now.
static int64_t add_run(LabStore *store, const char *taken, const LabBenchRun *facts) {
    return lab_run(
        store,
        "INSERT INTO bench_runs VALUES (NULL, coalesce(?, datetime()), ?, ?, ?, ?, ?, ?) "
        "RETURNING run",
        LAB_VALUES(lab_text(taken), lab_text(facts->build), lab_text(facts->engine),
                   lab_text(facts->compiler), lab_text(facts->flags), lab_text(facts->processor),
                   lab_int(facts->quick)));
}

int64_t lab_store_timings(LabStore *store, int64_t run, const LabBenchRun *facts,
                          const LabNamedTiming *timings, SkError *error) {
    lab_begin(store);
    run = run ? run : add_run(store, NULL, facts);
    for (const LabNamedTiming *row = timings; row; row = row->next) {
        const LabTiming *timing = &row->timing;
        lab_run(store, "INSERT INTO timing_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                LAB_VALUES(lab_int(run), lab_text(row->suite), lab_text(row->name),
                           lab_text(row->measure), lab_int(timing->is_rate),
                           lab_real(timing->median), lab_real(timing->low), lab_real(timing->high),
                           lab_int(timing->repeats)));
    }
    return lab_commit(store, error) ? run : 0;
}

bool lab_read_bench_run(LabStore *store, int64_t run, LabBenchRun *facts, SkError *error) {
    SkArena *arena = lab_arena(store);
    LabQuery *row = lab_query(store,
                              "SELECT build, engine, compiler, flags, processor, quick, (SELECT"
                              " json_group_array(DISTINCT suite) FROM timing_rows WHERE run = ?1) "
                              "FROM bench_runs WHERE run = ?1",
                              LAB_VALUES(lab_int(run)));
    const bool found = lab_next(row);
    if (found) {
        *facts = (LabBenchRun){lab_keep_text_at(row, 0, arena), lab_keep_text_at(row, 1, arena),
                               lab_keep_text_at(row, 2, arena), lab_keep_text_at(row, 3, arena),
                               lab_keep_text_at(row, 4, arena), lab_int_at(row, 5) != 0,
                               lab_keep_text_at(row, 6, arena)};
    }
    lab_end(row);
    return lab_check(store, error) && (found || sk_reject(error,
                                                          "%s: no benchmark run %" PRId64
                                                          "; `skirmish list benchmarks` shows all",
                                                          lab_path(store), run));
}

bool lab_shares_suite(LabStore *store, int64_t run, const LabBenchRun *facts) {
    return lab_run(store,
                   "SELECT 1 FROM timing_rows JOIN json_each(?) ON suite = value WHERE run = ?",
                   LAB_VALUES(lab_text(facts->suites), lab_int(run)));
}

int64_t lab_last_other_bench_run(LabStore *store, const LabBenchRun *facts) {
    return lab_run(store,
                   "SELECT run FROM timings JOIN json_each(?) ON suite = value "
                   "WHERE build <> ? AND processor = ? AND quick = ? "
                   "ORDER BY taken DESC, run DESC LIMIT 1",
                   LAB_VALUES(lab_text(facts->suites), lab_text(facts->build),
                              lab_text(facts->processor), lab_int(facts->quick)));
}

// A run's number is local to its file. Like machines can start one build in the same second, so it
// takes the first timing too to know a run again.
void lab_copy_bench_runs(LabStore *to, LabStore *from) {
    LabQuery *row = lab_query(from,
                              "SELECT run, taken, name, median, min(t.rowid) FROM bench_runs "
                              "JOIN timing_rows AS t USING (run) GROUP BY run ORDER BY run",
                              NULL);
    LabBenchRun facts = {0};
    while (lab_next(row) && lab_read_bench_run(from, lab_int_at(row, 0), &facts, &(SkError){0})) {
        const char *taken = lab_text_at(row, 1);
        const int64_t known = lab_run(
            to, "SELECT run FROM timings WHERE taken = ? AND build = ? AND name = ? AND median = ?",
            LAB_VALUES(lab_text(taken), lab_text(facts.build), lab_text(lab_text_at(row, 2)),
                       lab_real(lab_real_at(row, 3))));
        const int64_t copy = known ? known : add_run(to, taken, &facts);
        lab_copy(to,
                 "INSERT INTO timing_rows SELECT ?1, ?, ?, ?, ?, ?, ?, ?, ? "
                 "EXCEPT SELECT * FROM timing_rows WHERE run = ?1",
                 lab_query(from,
                           "SELECT ?, suite, name, measure, is_rate, median, low, high, repeats "
                           "FROM timing_rows WHERE run = ? ORDER BY rowid",
                           LAB_VALUES(lab_int(copy), lab_int(lab_int_at(row, 0)))));
    }
    lab_end(row);
}
