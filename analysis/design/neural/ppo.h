// Proximal policy optimisation (Schulman et al., 2017): improves an actor-critic from its rollouts.
// The result does not depend on the number of threads.
#pragma once

#include "analysis/design/neural/rollout.h"

typedef struct Ppo Ppo;

typedef struct {
    float rate;    // Adam's
    float entropy; // the weight of the bonus for keeping its options open
    uint64_t seed;
} PpoUpdate;

// NULL on errors.
Ppo *ppo_create(ActorCritic *model, int threads, SkError *error);
void ppo_update(Ppo *ppo, Rollout *const *rollouts, size_t count, PpoUpdate update);
void ppo_destroy(Ppo *ppo);

// Replaces the outputs for a sample by the derivatives of its loss.
void ppo_loss_slopes(const ActorCritic *model, const Sample *sample, float entropy, float *outputs);
