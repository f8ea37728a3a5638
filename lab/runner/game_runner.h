// Plays the games of one match on one thread, and fills in their records.
#pragma once

#include "game/loop/phase_timer.h"
#include "lab/store/record.h"

#include <stdatomic.h>

// A zeroed player has no match.
typedef struct {
    const SkMatch *match;
    SkGame *game;
    SkPhaseTimer stopwatch;
    // The rest is NULL unless games are logged.
    LabTrackWriter *track;
    SkPoseRows *poses;
    float *standing;
    int64_t *node_codes;
} LabGameRunner;

// The player is zeroed, or has played another match, which must then last until it ends.
void lab_game_runner_start(LabGameRunner *player, const SkMatch *match, bool logged);
void lab_game_runner_end(LabGameRunner *player);
// Plays game `record->number`. False if `stop` came first; the player is then only fit to end.
bool lab_game_runner_play(LabGameRunner *player, uint64_t seed, LabRecord *record,
                          const atomic_bool *stop);
