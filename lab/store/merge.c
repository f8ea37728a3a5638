// Merges databases: reads each game back into a record, and writes it like one just played.
#include "lab/store/merge.h"

#include "lab/runner/interrupt.h"
#include "lab/store/bench_timings.h"
#include "lab/store/checkpoints.h"
#include "lab/store/delete.h"
#include "lab/store/engines.h"
#include "lab/store/read/playback.h"
#include "lab/store/read/results.h"
#include "lab/store/write/epochs.h"
#include "lab/store/write/legend.h"
#include "lab/store/write/writer.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    GAMES_BETWEEN_LOOKS_FOR_SIGNALS = 16
};

typedef struct {
    LabWriter writer;
    LabMergeCounts *counts;
    LabStore *from;
    int64_t last_legend, last_legend_copy;
} Merger;

static void read_rows(LabStore *from, const LabQuery *log, LabRecord *record) {
    LabQuery *row = lab_query(from,
                              "SELECT head, span, deed FROM action_rows "
                              "WHERE id BETWEEN ? AND ? ORDER BY id",
                              LAB_VALUES(lab_int(lab_int_at(log, 1)), lab_int(lab_int_at(log, 2))));
    while (lab_next(row)) {
        *(LabActionRow *)lab_spool_add(&record->spools[LAB_ACTIONS], sizeof(LabActionRow)) =
            (LabActionRow){lab_int_at(row, 0), lab_int_at(row, 1), lab_int_at(row, 2)};
    }
    lab_end(row);
    row = lab_query(
        from, "SELECT head, amount, subject FROM event_rows WHERE id BETWEEN ? AND ? ORDER BY id",
        LAB_VALUES(lab_int(lab_int_at(log, 3)), lab_int(lab_int_at(log, 4))));
    while (lab_next(row)) {
        *(LabEventRow *)lab_spool_add(&record->spools[LAB_EVENTS], sizeof(LabEventRow)) =
            (LabEventRow){lab_int_at(row, 0), lab_real_at(row, 1), lab_int_at(row, 2)};
    }
    lab_end(row);
}

// Decodes it too, for the heat maps, which also proves it sound.
static void read_track(LabStore *from, int64_t game, LabTrackReader *reader, LabRecord *record) {
    int32_t tick = 0;
    LabQuery *row = lab_chunks(from, game);
    while (lab_next(row) && lab_track_load(reader, lab_chunk_at(row))) {
        lab_record_chunk(record, lab_chunk_at(row));
        for (const LabFrame *frame; (frame = lab_track_seek(reader, tick)); tick++) {
            const bool last = tick == record->result.ticks;
            for (int i = 0; lab_heat_sample_due(tick, last) && i < frame->agent_count; i++) {
                const LabPose *pose = &frame->poses[i];
                lab_record_heat_sample(record, i, pose->x, pose->y, pose->vitals.health > 0, last);
            }
        }
    }
    lab_end(row);
    if (tick - 1 != record->result.ticks) {
        lab_damaged(from, "the track of game", game);
    }
}

static int64_t copy_legend(Merger *merger, int64_t legend) {
    if (legend != merger->last_legend) {
        merger->last_legend = legend;
        merger->last_legend_copy = lab_copy_legend(merger->writer.store, merger->from, legend);
    }
    return merger->last_legend_copy;
}

static void merge_game(Merger *merger, int64_t epoch, const LabResult *game,
                       LabTrackReader *reader) {
    LabStore *from = merger->from, *to = merger->writer.store;
    LabRecord record = lab_record(epoch, game->number, game->agent_count, lab_path(to));
    record.result = game->result;
    int64_t known = 0;
    LabQuery *log = lab_query(from,
                              "SELECT legend, first_action, last_action, first_event, last_event,"
                              " cells FROM logs LEFT JOIN maps USING (map) WHERE game = ?",
                              LAB_VALUES(lab_int(game->game)));
    if (lab_next(log) && lab_writer_find(&merger->writer, &record, &known) != LAB_LOGGED) {
        record.legend = copy_legend(merger, lab_int_at(log, 0));
        record.map = *lab_text_at(log, 5) ? sk_format("%s", lab_text_at(log, 5)) : NULL;
        read_rows(from, log, &record);
        read_track(from, game->game, reader, &record);
    }
    lab_end(log);
    memcpy(record.agents, game->agents, (size_t)game->agent_count * sizeof *game->agents);
    const LabPresence before = lab_writer_put(&merger->writer, &record);
    if (before == LAB_CONFLICTING) {
        sk_reject(lab_failure(to),
                  "%s: game %" PRId64 " has another hash than the same game in %s or an earlier "
                  "file, so nothing was merged; `skirmish verify` tells which file is right",
                  lab_path(from), game->game, lab_path(to));
    }
    const bool filled_in = before == LAB_UNLOGGED && record.legend;
    merger->counts->added += before == LAB_ABSENT;
    merger->counts->filled_in += filled_in;
    merger->counts->present += before != LAB_ABSENT && !filled_in;
    lab_record_free(&record);
}

static void merge_epoch(Merger *merger, int64_t id) {
    LabStore *to = merger->writer.store;
    const int64_t copy = lab_copy_epoch(to, merger->from, id);
    lab_writer_flush(&merger->writer);
    lab_refuse_half_removed(to, copy);
    lab_copy_last_played(to, copy, merger->from, id);
    if (!lab_keep_first_hash(to, copy, lab_first_hash(merger->from, id))) {
        sk_reject(lab_failure(to),
                  "%s: the first game of epoch %" PRId64
                  " has another hash than in %s or an earlier "
                  "file, so nothing was merged; `skirmish verify` tells which file is right",
                  lab_path(merger->from), id, lab_path(to));
    }
    const LabEpoch epoch = {.id = id, .games = LAB_MAX_GAMES};
    LabResults *results = lab_results_open(merger->from, &epoch, 1, LAB_WITH_AGENTS);
    LabTrackReader *reader = NULL;
    int64_t seen = 0;
    for (const LabResult *game; !lab_failed(to) && (game = lab_results_next(results));) {
        reader = reader ? reader : lab_track_reader_create(game->agent_count);
        merge_game(merger, copy, game, reader);
        if (seen++ % GAMES_BETWEEN_LOOKS_FOR_SIGNALS == 0 && lab_interrupted()) {
            sk_fail(lab_failure(to), "Interrupted; nothing was merged.");
        }
    }
    lab_track_reader_destroy(reader);
    lab_results_close(results, &(SkError){0});
}

// `merge *.db --db all.db` names the output too, the second time.
static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void merge_file(Merger *merger, const char *path) {
    SkError *failure = lab_failure(merger->writer.store);
    merger->from = lab_open(path, LAB_READ, failure);
    merger->last_legend = 0;
    if (!merger->from) {
        return;
    }
    // While this query is open, all reading is from one moment, even if a run is still writing.
    LabQuery *epochs = lab_query(merger->from, "SELECT epoch FROM epoch_rows ORDER BY epoch", NULL);
    while (lab_next(epochs)) {
        merge_epoch(merger, lab_int_at(epochs, 0));
    }
    lab_copy_checkpoints(merger->writer.store, merger->from);
    lab_copy_bench_runs(merger->writer.store, merger->from);
    lab_end(epochs);
    if (lab_failed(merger->from)) {
        *failure = *lab_failure(merger->from); // the cause of any other
    }
    lab_close(merger->from);
}

bool lab_merge(LabStore *to, const char *const *paths, int path_count, LabMergeCounts *counts,
               SkError *error) {
    *counts = (LabMergeCounts){0};
    Merger merger = {.writer = lab_writer(to), .counts = counts};
    lab_writer_begin(&merger.writer);
    for (int i = 0; i < path_count && !lab_failed(to); i++) {
        if (!same_file(paths[i], lab_path(to))) {
            merge_file(&merger, paths[i]);
        }
    }
    return lab_writer_commit(&merger.writer, error);
}
