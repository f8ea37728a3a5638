// Plays the games of one match on one thread, and fills in their records.
#pragma once

#include "game/loop/phase_timer.h"
#include "lab/store/record.h"

#include <stdatomic.h>

// A zeroed runner has no match.
typedef struct {
    const SkMatch *match;
    SkGame *game;
    SkPhaseTimer phase_timer;
    // The rest is NULL unless games are logged.
    LabTrackWriter *track;
    SkPoseRows *poses;
    float *standing;
    int64_t *node_codes;
} LabGameRunner;

// The runner is zeroed, or has played another match, which must then last until it ends.
void lab_game_runner_start(LabGameRunner *runner, const SkMatch *match, bool logged);
void lab_game_runner_end(LabGameRunner *runner);
// Plays game `record->number`. False if `stop` came first; the runner can then only be ended.
bool lab_game_runner_play(LabGameRunner *runner, uint64_t seed, LabRecord *record,
                          const atomic_bool *stop);
