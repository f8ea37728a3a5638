// What the matches of one loader share, so that memory grows with what is distinct among them:
// compiled brains, maps, the parts of definitions, and pathfinders. A brain lies in the arena of
// the match that compiled it, so such a match's memory lasts until all of them and the loader are
// gone.
#pragma once

#include "game/match/match.h"
#include "game/movement/nav_cache.h"
#include "sim/base/interner.h"

typedef struct SkLending SkLending;

// The caller holds it, as does each match that joins.
SkLending *sk_lending_create(void);
void sk_lending_release(SkLending *lending);

SkInterner *sk_lending_interner(const SkLending *lending);
SkNavCache *sk_lending_navs(const SkLending *lending);

// `match` has its scenario, hash and host. `source` may be a part's reference. NULL on errors.
const SkBrain *sk_lend_brain(SkMatch *match, const SkJson *source, bool compact, SkError *error);
// `lending` may be NULL, for a match that compiles all its brains itself.
SkMatch *sk_match_allocate(SkLending *lending);
void sk_match_deallocate(SkMatch *match);
