// A rollout: one game in which an actor-critic chooses for a squad of `playback` brains, and the
// samples that it leaves for training.
#pragma once

#include "analysis/design/neural/actor_critic.h"
#include "analysis/design/neural/shaping.h"
#include "game/loop/game.h"

// One agent's choice.
typedef struct {
    float *observation;
    uint8_t *mask;
    int action;
    float chance;            // of that action, when it was drawn
    float target, advantage; // the lambda-return, and that less the value
    size_t step;             // its row of `steps`
} Sample;

typedef struct {
    float value, reward; // the value is NaN if the agent made no choice
    float lead;          // the points that its squad gained on the rival
} AgentStep;

enum {
    MOST_SAMPLES = 512 // of one game; of more choices, a fair draw is kept
};

typedef struct {
    const ActorCritic *model;
    const SkExpr *reward;
    Sample samples[MOST_SAMPLES];
    size_t sample_count;

    SkSquad side;
    SkPcg rng;
    uint32_t choices;
    int ticks_per_step;
    AgentStep *steps; // by step, then agent of the squad
    size_t step_count, step_capacity;
    SkRewardFigures *totals; // by agent, as are the next two
    StepStart *starts;
    float *fights;
    float *units;
    Sample spare; // for a choice that is not kept
} Rollout;

Rollout *rollout_create(const ActorCritic *model, const SkExpr *reward, SkArena *arena);
// Readies it for another game.
void rollout_start(Rollout *rollout, SkSquad side, uint64_t seed, int ticks_per_step);
// An ObservePlayout, whose context is a Rollout.
void rollout_observe(void *context, SkGame *game);
// Releases what is not in the arena.
void rollout_end(Rollout *rollout);
