// The draft: searches for the best brain for each role, then for a mid-game switch of brains, and
// checks the winner on held-out seeds.
#pragma once

#include "analysis/experiments/search/evaluator.h"
#include "analysis/stats/optimisers/successive_halving.h"
#include "lab/output/save_json.h"

// A switch of brains in mid-game, by indices into the draft's lists.
typedef struct {
    size_t who, condition, to; // `who` is a role, or their count for everyone
} DraftSwitch;

// A lineup of the final check on held-out seeds.
typedef struct {
    const char *lineup;
    Tally tally;
} DraftLineup;

// Start with the first six fields, and the rest zeroed.
typedef struct {
    Evaluator *evaluator;
    Texts brains;
    Texts roles;           // none means every type that plays
    Texts conditions;      // for switches; none means no switches
    int64_t budget, games; // for the races; and for each lineup afterwards

    const char **labels; // of the brains
    HalvingDef race, switch_race;
    size_t picks[MOST_HALVING_FACTORS]; // the winner's brain for each role
    DraftSwitch best_switch;

    // The winner, each brain alone, the winner with each role given each other brain, and the
    // winner with its best switch.
    DraftLineup *lineups;
    Gain *gains; // of each over the winner
    size_t lineup_count;
    SkArena arena;
} Draft;

// Checks all input. Returns how many games it asks for, or 0 on errors.
int64_t draft_plan(Draft *draft, SkError *error);
bool draft_play(Draft *draft, SkError *error);
void draft_free(Draft *draft);

// Indices in `lineups`. The second is 0 for the brain that the winner has.
size_t draft_pure_lineup(size_t brain);
size_t draft_swap_lineup(const Draft *draft, size_t role, size_t brain);
const char *draft_who(const Draft *draft, DraftSwitch change);
bool draft_switch_helps(const Draft *draft);
// Whether the best switch gives a role the brain that it has, to no effect.
bool draft_switch_is_idle(const Draft *draft);

// Writes the winner as a lineup, with its switch if that was shown to help.
bool draft_save(Draft *draft, LabOutput output, const char *path, SkError *error);

// On first contact, when wounded, and after half a minute.
Texts draft_usual_conditions(void);
