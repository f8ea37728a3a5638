// A match's `definition`, the one document that it is played from:
//
//     {"scenario": a plan in one layer,
//      "lineups":  {"red": a lineup that names brains by id, "blue": ...},
//      "brains":   {id: a flattened brain},
//      "labels":   {"scenario": text, "red": {"lineup": text, "brains": {id: text}}, "blue": ...}}
//
// A fork adds "past"; see moment.h.
// An id is the hash of its brain, so a lineup's hash covers its brains. No hash covers `labels`.
// A match that uses plug-ins or outside programs also has `needs`; see extensions.h.
#pragma once

#include "game/match/brain_cache.h"
#include "game/match/lineup/lineup.h"

// A match as it has been read, from users' files or from its definition, before it is compiled.
typedef struct {
    SkReader reader;
    const SkExtensions *extensions;
    SkScenarioSpec plan;
    SkLineup lineups[SK_TEAM_COUNT];
    bool forked; // what it has from a moment may rightly affect nothing
    const char *notice;
    int brain_ends[SK_TEAM_COUNT]; // where each lineup's brains end among the match's
} SkMatchSpec;

// Fills in the match's scenario and host. False if errors left agents out.
bool sk_match_spec_resolve(SkMatchSpec *spec, SkMatch *match);
// Fills in its roles. False likewise.
bool sk_match_spec_assign_roles(SkMatchSpec *spec, SkMatch *match);

// `file` is what messages call the scenario. `brain_cache` may be NULL; if not, the brains of the
// definition may be references to its parts.
SkMatch *sk_match_build(const SkExtensions *extensions, SkBrainCache *brain_cache,
                        const char *definition, const char *file, SkError *error);

// The same for the "past" of a fork, which is a definition too.
SkMatch *sk_match_build_past(const SkExtensions *extensions, SkBrainCache *brain_cache,
                             const SkJson *past, SkError *error);
