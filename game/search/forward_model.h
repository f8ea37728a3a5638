// The forward model's fields and its calls within the engine. <skirmish/forward.h> has the rest.
#pragma once

#include "game/loop/game_internal.h"
#include "game/search/sightings.h"
#include "sim/base/name_table.h"

#include <skirmish/forward.h>

// An agent for which a portfolio search picks; see portfolio_search.h.
typedef struct {
    int32_t agent;
    int32_t group; // from 0 up; -1 for one whose pick stands
    struct SkPick *pick;
} SkSearchMember;

// It lies in the real game's arena, and holds nothing that a result depends on between samples.
struct SkForwardModel {
    SkGame *real, *playout;
    SkSquad squad;

    // The real match, but for its roles, and with the model's brains after its own.
    SkMatch match;
    SkRole *roles;
    int32_t idle;            // the brain of those whose own isn't known
    SkNames brains, actions; // the SkBrain that each text has given

    SkSighting *sightings; // scratch, as is the next, with room for every agent
    SkSearchMember *members;
    void *sampled_world; // the last sample's state
    SkAiState *sampled_ai_states;
};

// Made on first use.
SkForwardModel *sk_forward_model(SkGame *real, SkSquad squad);
// Makes a brain, compiled for the match's host, one that agents can be given.
void sk_forward_add_brain(SkForwardModel *model, const SkBrain *brain);
// An agent of a game, as the public calls describe it.
SkEnvAgent sk_describe_agent(const SkGame *game, int agent);
