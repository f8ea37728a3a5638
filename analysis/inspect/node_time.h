// The share of time that a brain spent in each node, over a stored epoch.
#pragma once

#include "game/match/match.h"
#include "lab/store/store.h"

typedef struct {
    SkMatch *match;
    const SkMatchBrain *brain; // as it was in that epoch
    // By node: of the agent-ticks with this brain, those on which an action at or under the node
    // was running. It lives in the match's arena.
    double *shares;
    int64_t ticks;
} NodeTimeShares;

// `name` is the brain's in the log, or a file of that name. Both sides count if both have it.
// Release with sk_match_destroy(shares->match), also after errors.
bool node_time_read(NodeTimeShares *shares, LabStore *store, int64_t epoch, const char *name,
                    const SkExtensions *extensions, SkError *error);
