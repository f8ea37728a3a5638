// An actor-critic: a dense network whose outputs are the actions' logits and then the value. It has
// what training needs, backpropagation and Adam, in sums of a fixed order.
#pragma once

#include "ai/neural/network.h"

typedef struct {
    SkAffine layers[SK_MAX_LAYERS];     // their rows lie in `weights`
    SkAffine transposed[SK_MAX_LAYERS]; // of all but the first, without biases
    int layer_count, action_count;
    int unit_count; // the sum of the layers' strides
    SkActivation activation;
    SkIsa isa;

    // All that training changes lies in a row: the weights, and Adam's two moments of each.
    float *weights;
    size_t weight_count;
} ActorCritic;

static inline size_t actor_critic_state_size(const ActorCritic *model) {
    return 3 * model->weight_count * sizeof(float);
}

// With random weights, under which all actions are about as likely.
ActorCritic actor_critic_create(int inputs, int actions, SkPcg *rng, SkArena *arena);
// With the policy of a dense network at this temperature, and a value of 0.
ActorCritic actor_critic_from(const SkNetwork *network, float temperature, SkArena *arena);
// Of an action's logit.
float *actor_critic_bias(const ActorCritic *model, int action);
// A safetensors file of the policy alone.
const uint8_t *actor_critic_export(const ActorCritic *model, SkArena *arena, size_t *size);

// Fills `units` with each layer's outputs in turn, and returns the last layer's.
float *actor_critic_forward(const ActorCritic *model, const float *input, float *units);
// After that, with the outputs replaced by the loss's derivatives: adds to `gradient`, which is
// laid out as the weights are. Call actor_critic_transpose() first, whenever they have changed.
void actor_critic_backward(const ActorCritic *model, const float *input, float *units,
                           float *gradient);
void actor_critic_transpose(ActorCritic *model);
// A step of Adam down the gradient, which is first shortened to `longest` if it is longer.
void actor_critic_step(ActorCritic *model, const float *gradient, float longest, float rate);
