// The evaluator: scores candidate lineups for sweeps and searches, over scenarios and opponents.
#pragma once

#include "analysis/experiments/compare/compare.h"
#include "analysis/experiments/search/tally.h"
#include "sim/load/files/files.h"

// A list of strings that it doesn't own.
typedef struct {
    const char *const *items;
    size_t count;
} Texts;

// An instance is one scenario with one opponent. A sample is a pair of games, or one game on
// `side`.
typedef struct {
    Texts scenarios, opponents; // on one side, a NULL lineup is the scenario's own
    bool one_sided;
    SkSquad side;
    const char *folder; // where names are also looked up; may be NULL
    const SkExtensions *extensions;
    bool opponents_checked; // they are brains, and a check has loaded each in every scenario
    LabEpoch pattern;       // its seed, shard and settings

    LabStore *store;
    PlayEpochs *play;
    void *context;
} Evaluator;

static inline size_t evaluator_instances(const Evaluator *evaluator) {
    return evaluator->scenarios.count * evaluator->opponents.count;
}

static inline int evaluator_seats(const Evaluator *evaluator) {
    return evaluator->one_sided ? 1 : 2;
}

// The samples that give each instance the same share of at least this many games.
int64_t evaluator_samples(const Evaluator *evaluator, int64_t games);
// With the evaluator's settings, folder and extensions. NULL on errors.
SkLoader *evaluator_loader(const Evaluator *evaluator, SkError *error);
// One of the scenarios, with `lineup` on `side`. NULL on errors.
SkMatch *evaluator_load(const Evaluator *evaluator, SkLoader *loader, size_t scenario,
                        const char *lineup, const char *opponent, SkSquad side, SkError *error);
// A scenario with this lineup on `side`, against the first opponent. NULL on errors.
SkMatch *evaluator_match(const Evaluator *evaluator, size_t scenario, const char *lineup,
                         SkError *error);
// The file of a brain, found as in the evaluator's first scenario. False on errors.
bool evaluator_find_brain(const Evaluator *evaluator, SkFiles *files, const char *name,
                          SkJson *brain, SkError *error);
// A copy of that file, with its notes; but one that uses others is flattened, so that it stands
// alone wherever it is put. `match` is evaluator_match()'s for it. Release with cJSON_Delete().
cJSON *evaluator_standalone_brain(const Evaluator *evaluator, const SkJson *source,
                                  const SkMatch *match);

// One lineup's part in a batch of games.
typedef struct {
    const char *lineup;
    const char *opponent;    // in place of the evaluator's; may be NULL
    Texts settings;          // if any, in place of the evaluator's
    size_t annotation_count; // the last settings, which are only recorded, not applied
    uint64_t seed;
    int64_t samples; // spread over the instances, each of which has its own seed
    size_t turn;     // with too few samples for all instances, successive turns take the next ones
    Tally *tally;
} Trial;

// Gives a search's trial the evaluator's settings and the annotation `search=NAME`, by which
// reports leave its games out: they chose the result, so they would bias its score upward.
void evaluator_mark_search(const Evaluator *evaluator, const char *name, Trial *trial,
                           SkArena *arena);
// Loads each lineup in every scenario, and rejects what is wrong or affects nothing.
bool evaluator_check(const Evaluator *evaluator, const Trial *trials, size_t count, SkError *error);
// Plays what the database lacks, and adds the results to the tallies: a stratum for each instance
// that has samples, scenario by scenario.
bool evaluator_play(const Evaluator *evaluator, const Trial *trials, size_t count, SkError *error);

// Seeds for a search. They never equal the held-out seeds that check its result.
typedef enum {
    SEED_OF_INSTANCE,
    SEED_OF_RNG,
    SEED_OF_GENERATION,
    SEED_OF_BLOCK
} SeedUse;

uint64_t derive_seed(uint64_t seed, SeedUse use, size_t index);
