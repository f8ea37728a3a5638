// Where a brain spent its time in a stored epoch.
#pragma once

#include "game/match/match.h"
#include "lab/store/store.h"

typedef struct {
    SkMatch *match;
    const SkMatchBrain *brain; // as it was in that epoch
    // By node: of the agent-ticks with this brain, those on which an action at or under the node
    // had the body. It lives in the match's arena.
    double *shares;
    int64_t ticks;
} Shares;

// `name` is the brain's in the log, or a file of that name. Both sides count if both have it.
// Release with sk_match_destroy(shares->match), also after errors.
bool shares_read(Shares *shares, LabStore *store, int64_t epoch, const char *name,
                 const SkExtensions *extensions, SkError *error);
