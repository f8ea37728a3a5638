// An epoch: the games of one match and one seed, numbered from 1.
#pragma once

#include "game/match/match.h"

enum {
    LAB_MAX_GAMES = 2000000000 // in one epoch
};

typedef enum {
    LAB_LOG_ALL,
    LAB_LOG_RESULTS
} LabDetail;

// Share `index` of `count`: games index, index + count, and so on. Zeroed, it means every game.
typedef struct {
    int32_t index, count;
} LabShard;

typedef struct {
    const SkMatch *match;
    uint64_t seed;
    int64_t games; // numbers 1 to this are asked for
    LabShard shard;
    const char *const *settings; // the PATH=VALUE texts that the match was loaded with
    int setting_count;

    // Set by lab_play(). The labels are the match's, with a suffix ("bt#2") where the database
    // already knows other content by that label; they last as long as the store.
    int64_t id;
    const char *scenario_label, *labels[SK_SQUAD_COUNT];
} LabEpoch;

static inline bool lab_shard_holds(LabShard shard, int64_t number) {
    return shard.count == 0 || (number - 1) % shard.count == shard.index - 1;
}
