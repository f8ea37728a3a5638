// The model: tables precomputed from a scenario for all its games. Immutable, so threads share it.
#pragma once

#include "sim/base/interner.h"
#include "sim/spawn/spawn.h"
#include "sim/world/block.h"

// An agent lives in a slot: a lane of a block. Each squad starts a new block. Slots are shuffled
// for each game, so ties that slot order breaks are broken at random.
typedef struct {
    int first_block, end_block, first_slot, count;
    int first_group, end_group; // of SkSlotGroup; each squad starts a new one
    float longest_view, longest_hearing, longest_comm;
} SkSquadLayout;

typedef struct {
    const SkScenario *scenario;
    const struct SkObjective *objective;
    SkSquadLayout squads[SK_TEAM_COUNT];
    uint32_t enemies[SK_TEAM_COUNT],
        allies[SK_TEAM_COUNT];     // a bit for each of a small game's slots
    bool *is_enemy[SK_TEAM_COUNT]; // for each squad, by agent
    unsigned team_count;           // the neutrals count only if there are any
    int block_count, group_count;
    float longest_contact_range;
    bool anyone_hears;
    SkBlock *prototypes; // each agent as it starts, in the lane of its number
    SkSpawnPlan spawn;
    SkArena arena;
} SkModel;

// `alert` may be NULL, or tells for each agent whether it has the longer contact range. Large
// tables are kept in `interner`. Rejects an agent in a wall, and more agents than room.
SkModel *sk_model_create(const SkScenario *scenario, const bool *alert, SkInterner *interner,
                         SkError *error);
void sk_model_destroy(SkModel *model);
