// Steps one game to its end, with its log and timing.
#include "lab/runner/game_runner.h"

#include "lab/store/packed_rows.h"
#include "lab/store/write/legend.h"

#include <stdlib.h>

// A sample of games is timed, each in full, so that no heavy tick of theirs is missed. The first
// games are sampled more often, since they may be the only ones. Both steps are prime, so that
// the usual numbers of shards share the timed games.
enum {
    EARLY_GAMES = 500,
    EARLY_TIMING_STEP = 5,
    LATER_TIMING_STEP = 61
};

static bool is_timed(int64_t number) {
    return number % (number <= EARLY_GAMES ? EARLY_TIMING_STEP : LATER_TIMING_STEP) == 1;
}

void lab_game_runner_start(LabGameRunner *runner, const SkMatch *match, bool logged) {
    SkGame *game = sk_game_create(match, logged);
    if (runner->game) {
        sk_game_take_caches(game, runner->game);
    }
    lab_game_runner_end(runner);
    *runner = (LabGameRunner){.match = match, .game = game};
    if (logged) {
        runner->track = lab_track_writer_create(match->scenario.agent_count);
        runner->poses =
            sk_alloc((size_t)lab_pose_row_count(match->scenario.agent_count), sizeof(SkPoseRows));
        const int size = sk_standing_size(match->scenario.rules.prop_count);
        runner->standing = sk_alloc((size_t)size, sizeof *runner->standing);
        lab_track_watch(runner->track, runner->standing, size);
        runner->node_codes = lab_node_codes(match);
    }
}

void lab_game_runner_end(LabGameRunner *runner) {
    sk_game_destroy(runner->game);
    lab_track_writer_destroy(runner->track);
    free(runner->poses);
    free(runner->standing);
    free(runner->node_codes);
    *runner = (LabGameRunner){0};
}

static void log_frame(LabGameRunner *runner, LabRecord *record, int32_t tick, bool last) {
    sk_game_pose_rows(runner->game, runner->poses);
    sk_game_standing(runner->game, runner->standing);
    lab_track_add(runner->track, tick, runner->poses, sk_game_doors(runner->game),
                  sk_game_hash(runner->game));
    for (int i = 0; lab_heat_sample_due(tick, last) && i < record->agent_count; i++) {
        const SkPoseRows *poses = &runner->poses[i / SK_BLOCK];
        const int lane = i % SK_BLOCK;
        lab_record_heat_sample(record, i, lab_steps(poses->x[lane]), lab_steps(poses->y[lane]),
                               poses->health[lane] > 0, last);
    }
    if (last || lab_track_full(runner->track)) {
        lab_record_chunk(record, lab_track_end_chunk(runner->track));
    }
}

static void log_rows(const LabGameRunner *runner, LabRecord *record) {
    const SkStepLog log = sk_game_log(runner->game);
    for (int i = 0; i < log.span_count; i++) {
        const SkSpan *span = &log.spans[i];
        *(LabActionRow *)lab_spool_add(&record->spools[LAB_ACTIONS], sizeof(LabActionRow)) =
            lab_pack_action(span, runner->node_codes[span->brain] + span->node);
    }
    for (int i = 0; i < log.event_count; i++) {
        *(LabEventRow *)lab_spool_add(&record->spools[LAB_EVENTS], sizeof(LabEventRow)) =
            lab_pack_event(&log.events[i]);
    }
}

bool lab_game_runner_play(LabGameRunner *runner, uint64_t seed, LabRecord *record,
                          const atomic_bool *stop) {
    (runner->track ? sk_game_reset : sk_game_reset_to_moment)(runner->game, seed,
                                                              (uint64_t)record->number);
    if (runner->track) {
        if (runner->match->scenario.varied_maps) {
            record->map = sk_map_text(sk_game_map(runner->game));
        }
        log_frame(runner, record, 0, false);
    }
    const bool timed = is_timed(record->number);
    if (timed) {
        sk_start_phase_timer(&runner->phase_timer, runner->game);
    }
    bool going = true;
    for (int32_t tick = 0; going; tick++) {
        if (atomic_load_explicit(stop, memory_order_relaxed)) {
            return false;
        }
        going = sk_game_step(runner->game);
        if (runner->track) {
            log_rows(runner, record);
            log_frame(runner, record, tick + 1, !going);
        }
    }
    record->result = sk_game_result(runner->game);
    if (timed) {
        lab_record_timing(record, sk_phase_timer_totals(&runner->phase_timer));
    }
    sk_game_agent_results(runner->game, record->agents);
    return true;
}
