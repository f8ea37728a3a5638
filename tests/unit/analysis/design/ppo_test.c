// Backpropagation of PPO's loss, against finite differences of that loss as the paper writes it.
#include "analysis/design/neural/ppo.h"
#include "tests/unit/support/each_isa.h"

enum {
    INPUTS = 5,
    ACTIONS = 4
};

static const float ENTROPY = 0.3f;

static double loss_of(const ActorCritic *model, const Sample *sample, float *units) {
    const float *outputs = actor_critic_forward(model, sample->observation, units);
    double total = 0, entropy = 0;
    for (int action = 0; action < ACTIONS; action++) {
        total += sample->mask[action] * exp((double)outputs[action]);
    }
    for (int action = 0; action < ACTIONS; action++) {
        const double chance = exp((double)outputs[action]) / total;
        entropy -= sample->mask[action] * chance * log(chance);
    }
    const double ratio = exp((double)outputs[sample->action]) / total / (double)sample->chance;
    const double advantage = (double)sample->advantage;
    const double miss = (double)(outputs[ACTIONS] - sample->target);
    return miss * miss / 2 - (double)ENTROPY * entropy -
           fmin(ratio * advantage, fmin(fmax(ratio, 0.8), 1.2) * advantage);
}

static void check_gradient(SkActivation activation, float old_chance, float advantage) {
    SkArena arena = {0};
    SkPcg rng = sk_pcg_seed(3, 0);
    ActorCritic model = actor_critic_create(INPUTS, ACTIONS, &rng, &arena);
    model.activation = activation;
    const SkAffine *last = &model.layers[model.layer_count - 1];
    for (int index = 0; index < last->inputs * last->stride; index++) {
        last->rows[index] *= 30;
    }
    const Sample sample = {(float[]){0.5f, 0, -1, 0.3f, 0.8f},
                           (uint8_t[]){1, 0, 1, 1},
                           2,
                           old_chance,
                           2,
                           .advantage = advantage};
    float *units = sk_aligned_floats((size_t)model.unit_count, &arena);
    float *gradient = sk_aligned_floats(model.weight_count, &arena);
    actor_critic_transpose(&model);
    ppo_loss_slopes(&model, &sample, ENTROPY,
                    actor_critic_forward(&model, sample.observation, units));
    actor_critic_backward(&model, sample.observation, units, gradient);
    int steep = 0;
    for (size_t index = 0; index < model.weight_count; index += 7) {
        const float weight = model.weights[index], nudge = 0.0005f;
        model.weights[index] = weight + nudge;
        const double above = loss_of(&model, &sample, units);
        model.weights[index] = weight - nudge;
        const double slope = (above - loss_of(&model, &sample, units)) / (double)(2 * nudge);
        model.weights[index] = weight;
        assert_true(fabs(slope - (double)gradient[index]) < 0.002);
        steep += fabs(slope) > 0.02;
    }
    assert_true(steep > 20);
    sk_arena_free(&arena);
}

static void gradients_match_differences(__attribute__((unused)) void **state) {
    for (SkActivation activation = SK_RELU; activation <= SK_TANH; activation++) {
        check_gradient(activation, 0.9f, 1);
        check_gradient(activation, 0.9f, -1); // clipped
        check_gradient(activation, 0.1f, 1);  // clipped
        check_gradient(activation, 0.1f, -1);
    }
}
FOR_EACH_ISA(gradients_match_differences)

int main(void) {
    const struct CMUnitTest tests[] = {ISA_TESTS(gradients_match_differences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
