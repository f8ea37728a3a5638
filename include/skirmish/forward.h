// A fair forward model, for search. It builds a world from what one squad knows, guesses the rest,
// and plays on with random numbers of its own, so it tells nothing of hidden enemies or of the
// game's future luck. docs/api/forward.md is the guide.
//
//     sk_forward_sample(model, seed);
//     sk_forward_give(model, agent, sk_forward_action(model, "take_cover", &error));
//     sk_forward_play(model, 30);
//     const SkForwardScore score = sk_forward_score(model);
#pragma once

#include <skirmish/env.h>
#include <skirmish/method.h>

SK_BEGIN_API

// It belongs to its game, and lasts as long. Nothing that is done with it changes that game.
typedef struct SkForwardModel SkForwardModel;

// For embedders: the model of squad 0 (red) or 1 (blue); NULL for any other.
SkForwardModel *sk_env_forward_model(SkEnv *env, int squad);
// For a plug-in's sense or action: the model of the agent's squad. NULL inside a playout, since
// playouts don't nest.
SkForwardModel *sk_agent_forward_model(void *host);
// The same for a plug-in's method.
SkForwardModel *sk_run_forward_model(const SkRun *run);

// Brains for sk_forward_give(). Each is compiled once and kept, so ask as often as you like.

// The brain with this name or path, or a brain's JSON itself. NULL on errors.
const SkBrain *sk_forward_brain(SkForwardModel *model, const char *name, SkError *error);
// A brain of one action, such as "attack(nearest_enemy)". NULL on errors.
const SkBrain *sk_forward_action(SkForwardModel *model, const char *action, SkError *error);
// For a method: a node of the brain that is running, such as a child, as a brain of its own.
const SkBrain *sk_forward_subtree(SkForwardModel *model, const SkRun *run, const SkNode *node);

// Builds a world from what the squad knows now. The seed decides the guesses and all luck from then
// on. The squad and the neutrals start their own brains afresh; a rival's brain isn't known, so its
// agents stand idle until they are given one. Call this before any of those below.
void sk_forward_sample(SkForwardModel *model, uint64_t seed);
// Goes back to the last sample, more quickly than building it again.
void sk_forward_rewind(SkForwardModel *model);
// Starts an agent afresh on a brain from this model. False, with nothing changed, if there is no
// such agent or brain.
bool sk_forward_give(SkForwardModel *model, int agent, const SkBrain *brain);
// Plays that many ticks, or to the end of the game. Gives the number played.
int32_t sk_forward_play(SkForwardModel *model, int32_t ticks);

// How the model's world stands. Each pair is the squad's own figure, then that of its rival.
typedef struct {
    bool over;
    float result; // 1 for its win, 0 for its loss; 0.5 for a draw, and until the end
    float points[2];
    float health[2]; // the sum over the living
    int32_t alive[2];
} SkForwardScore;

// The score so far.
SkForwardScore sk_forward_score(const SkForwardModel *model);
// The squad whose model it is, as in SkEnvAgent.
int sk_forward_squad(const SkForwardModel *model);
// Agents have the same numbers as in the game, from 0 to below this.
int sk_forward_agent_count(const SkForwardModel *model);
// An agent as it is in the model's world; all zero for no such agent.
SkEnvAgent sk_forward_agent(const SkForwardModel *model, int agent);

SK_END_API
