// Where sweeps and searches try lineups out: scenarios, opponents, and a database.
#pragma once

#include "analysis/experiments/compare/compare.h"
#include "analysis/experiments/search/tally.h"
#include "sim/load/files/files.h"

typedef struct {
    const char *const *items;
    size_t count;
} Texts;

// A fixture is one scenario with one opponent. A sample is a pair of games, or one game on `side`.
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
} Field;

static inline size_t field_fixtures(const Field *field) {
    return field->scenarios.count * field->opponents.count;
}

static inline int field_seats(const Field *field) {
    return field->one_sided ? 1 : 2;
}

// The samples that give each fixture the same share of at least this many games.
int64_t field_samples(const Field *field, int64_t games);
// With the field's settings, folder and extensions. NULL on errors.
SkLoader *field_loader(const Field *field, SkError *error);
// A scenario with this lineup on `side`, against the first opponent. NULL on errors.
SkMatch *field_match(const Field *field, size_t scenario, const char *lineup, SkError *error);
// The file of a brain, found as in the field's first scenario. False on errors.
bool field_find_brain(const Field *field, SkFiles *files, const char *name, SkJson *brain,
                      SkError *error);

// One lineup's part in a batch of games.
typedef struct {
    const char *lineup;
    const char *opponent; // in place of the field's; may be NULL
    Texts settings;       // if any, in place of the field's
    size_t remarks;       // how many of their last are only recorded, not applied
    uint64_t seed;
    int64_t samples; // spread over the fixtures, each of which has luck of its own
    size_t turn;     // with too few samples for all fixtures, successive turns take the next ones
    Tally *tally;
} Trial;

// Gives a search's trial the field's settings and the remark `search=NAME`, by which reports leave
// its games out: they chose the result, so they would flatter it.
void field_mark_search(const Field *field, const char *name, Trial *trial, SkArena *arena);
// Loads each lineup in every scenario, and rejects what is wrong or affects nothing.
bool field_check(const Field *field, const Trial *trials, size_t count, SkError *error);
// Plays what the database lacks, and adds the results to the tallies.
bool field_play(const Field *field, const Trial *trials, size_t count, SkError *error);

// Seeds for a search, which games that judge its result never have.
typedef enum {
    SEED_OF_FIXTURE,
    SEED_OF_DICE,
    SEED_OF_GENERATION,
    SEED_OF_HEAT
} SeedUse;

uint64_t derive_seed(uint64_t seed, SeedUse use, size_t index);
