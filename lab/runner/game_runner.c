#include "lab/runner/game_runner.h"

#include "lab/store/rows.h"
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

void lab_game_runner_start(LabGameRunner *player, const SkMatch *match, bool logged) {
    SkGame *game = sk_game_create(match, logged);
    if (player->game) {
        sk_game_take_caches(game, player->game);
    }
    lab_game_runner_end(player);
    *player = (LabGameRunner){.match = match, .game = game};
    if (logged) {
        player->track = lab_track_writer_create(match->scenario.agent_count);
        player->poses =
            sk_alloc((size_t)lab_pose_row_count(match->scenario.agent_count), sizeof(SkPoseRows));
        const int size = sk_standing_size(match->scenario.rules.prop_count);
        player->standing = sk_alloc((size_t)size, sizeof *player->standing);
        lab_track_watch(player->track, player->standing, size);
        player->node_codes = lab_node_codes(match);
    }
}

void lab_game_runner_end(LabGameRunner *player) {
    sk_game_destroy(player->game);
    lab_track_writer_destroy(player->track);
    free(player->poses);
    free(player->standing);
    free(player->node_codes);
    *player = (LabGameRunner){0};
}

static void log_frame(LabGameRunner *player, LabRecord *record, int32_t tick, bool last) {
    sk_game_pose_rows(player->game, player->poses);
    sk_game_standing(player->game, player->standing);
    lab_track_add(player->track, tick, player->poses, sk_game_doors(player->game),
                  sk_game_hash(player->game));
    for (int i = 0; lab_marks_due(tick, last) && i < record->agent_count; i++) {
        const SkPoseRows *poses = &player->poses[i / SK_BLOCK];
        const int lane = i % SK_BLOCK;
        lab_record_mark(record, i, lab_steps(poses->x[lane]), lab_steps(poses->y[lane]),
                        poses->health[lane] > 0, last);
    }
    if (last || lab_track_full(player->track)) {
        lab_record_chunk(record, lab_track_cut(player->track));
    }
}

static void log_rows(const LabGameRunner *player, LabRecord *record) {
    const SkStepLog log = sk_game_log(player->game);
    for (int i = 0; i < log.span_count; i++) {
        const SkSpan *span = &log.spans[i];
        *(LabActionRow *)lab_spool_add(&record->spools[LAB_ACTIONS], sizeof(LabActionRow)) =
            lab_pack_action(span, player->node_codes[span->brain] + span->node);
    }
    for (int i = 0; i < log.event_count; i++) {
        *(LabEventRow *)lab_spool_add(&record->spools[LAB_EVENTS], sizeof(LabEventRow)) =
            lab_pack_event(&log.events[i]);
    }
}

bool lab_game_runner_play(LabGameRunner *player, uint64_t seed, LabRecord *record,
                          const atomic_bool *stop) {
    (player->track ? sk_game_reset : sk_game_reset_to_moment)(player->game, seed,
                                                              (uint64_t)record->number);
    if (player->track) {
        if (player->match->scenario.varied_maps) {
            record->map = sk_map_text(sk_game_map(player->game));
        }
        log_frame(player, record, 0, false);
    }
    const bool timed = is_timed(record->number);
    if (timed) {
        sk_start_phase_timer(&player->stopwatch, player->game);
    }
    bool going = true;
    for (int32_t tick = 0; going; tick++) {
        if (atomic_load_explicit(stop, memory_order_relaxed)) {
            return false;
        }
        going = sk_game_step(player->game);
        if (player->track) {
            log_rows(player, record);
            log_frame(player, record, tick + 1, !going);
        }
    }
    record->result = sk_game_result(player->game);
    if (timed) {
        lab_record_timing(record, sk_stopwatch_timing(&player->stopwatch));
    }
    sk_game_agent_results(player->game, record->agents);
    return true;
}
