// PPO's clipped loss, over minibatches whose shards are summed in a fixed order.
#include "analysis/design/neural/ppo.h"

#include "game/env/workers.h"

#include <stdlib.h>
#include <string.h>

enum {
    EPOCHS = 2,
    MINIBATCH = 1024,
    FEWEST_MINIBATCHES = 4, // so that short games give some steps too
    SHARDS = 4
};

static const float CLIP = 0.2f, LONGEST_GRADIENT = 1;

struct Ppo {
    ActorCritic *model;
    int threads;
    SkWorkers *workers;
    float *gradients[SHARDS], *units[SHARDS];
    Sample **samples;
    size_t sample_count, sample_capacity;

    // The minibatch in progress.
    size_t first, end;
    float entropy;
    SkArena arena;
};

void ppo_loss_slopes(const ActorCritic *model, const Sample *sample, float entropy,
                     float *outputs) {
    const int count = model->action_count;
    float chances[SK_MAX_LAYER_WIDTH], mean_logit = 0;
    SK_ISA_PICK(model->isa, sk_masked_softmax)(outputs, sample->mask, count, 1, chances);
    for (int action = 0; action < count; action++) {
        mean_logit += chances[action] * outputs[action];
    }
    const float ratio = chances[sample->action] / sample->chance;
    const bool is_clipped = sample->advantage > 0 ? ratio > 1 + CLIP : ratio < 1 - CLIP;
    const float push = is_clipped ? 0 : sample->advantage * ratio;
    for (int action = 0; action < count; action++) {
        const float slope = chances[action] * (push + entropy * (outputs[action] - mean_logit));
        outputs[action] = fabsf(slope) > 1e-12f ? slope : 0; // smaller ones lead to slow denormals
    }
    outputs[sample->action] -= push;
    outputs[count] -= sample->target;
}

static void sum_shards(void *context, int thread) {
    const Ppo *ppo = context;
    const size_t size = ppo->end - ppo->first;
    for (size_t shard = (size_t)thread; shard < SHARDS; shard += (size_t)ppo->threads) {
        float *gradient = ppo->gradients[shard], *units = ppo->units[shard];
        memset(gradient, 0, ppo->model->weight_count * sizeof *gradient);
        for (size_t at = size * shard / SHARDS; at < size * (shard + 1) / SHARDS; at++) {
            const Sample *sample = ppo->samples[ppo->first + at];
            float *outputs = actor_critic_forward(ppo->model, sample->observation, units);
            ppo_loss_slopes(ppo->model, sample, ppo->entropy, outputs);
            actor_critic_backward(ppo->model, sample->observation, units, gradient);
        }
    }
}

Ppo *ppo_create(ActorCritic *model, int threads, SkError *error) {
    Ppo *ppo = sk_alloc(1, sizeof *ppo);
    ppo->model = model;
    ppo->threads = threads < SHARDS ? threads : SHARDS;
    for (size_t shard = 0; shard < SHARDS; shard++) {
        ppo->gradients[shard] = sk_aligned_floats(model->weight_count, &ppo->arena);
        ppo->units[shard] = sk_aligned_floats((size_t)model->unit_count, &ppo->arena);
    }
    ppo->workers = sk_workers_create(ppo->threads, sum_shards, ppo, error);
    if (!ppo->workers) {
        ppo_destroy(ppo);
        return NULL;
    }
    return ppo;
}

void ppo_destroy(Ppo *ppo) {
    if (ppo) {
        sk_workers_destroy(ppo->workers);
        sk_arena_free(&ppo->arena);
        free(ppo->samples);
        free(ppo);
    }
}

static void gather(Ppo *ppo, Rollout *const *rollouts, size_t count) {
    ppo->samples =
        sk_reserve(ppo->samples, &ppo->sample_capacity, count * MOST_SAMPLES, sizeof(Sample *));
    ppo->sample_count = 0;
    for (size_t game = 0; game < count; game++) {
        for (size_t index = 0; index < rollouts[game]->sample_count; index++) {
            ppo->samples[ppo->sample_count++] = &rollouts[game]->samples[index];
        }
    }
}

static void standardise_advantages(const Ppo *ppo) {
    const double count = (double)ppo->sample_count;
    double mean = 0, variance = 0;
    for (size_t index = 0; index < ppo->sample_count; index++) {
        mean += (double)ppo->samples[index]->advantage / count;
    }
    for (size_t index = 0; index < ppo->sample_count; index++) {
        const double offset = (double)(ppo->samples[index]->advantage -= (float)mean);
        variance += offset * offset / count;
    }
    const float scale = 1 / (sqrtf((float)variance) + 1e-4f);
    for (size_t index = 0; index < ppo->sample_count; index++) {
        ppo->samples[index]->advantage *= scale;
    }
}

static void shuffle(const Ppo *ppo, SkPcg *rng) {
    for (size_t left = ppo->sample_count; left > 1; left--) {
        Sample **drawn = &ppo->samples[sk_pcg_below(rng, (uint32_t)left)],
               *last = ppo->samples[left - 1];
        ppo->samples[left - 1] = *drawn;
        *drawn = last;
    }
}

static void descend(Ppo *ppo, float rate) {
    actor_critic_transpose(ppo->model);
    sk_workers_run(ppo->workers);
    float *total = ppo->gradients[0];
    const float scale = 1 / (float)(ppo->end - ppo->first);
    SK_EACH(index, (int)ppo->model->weight_count) {
        float sum = 0;
        for (size_t shard = 0; shard < SHARDS; shard++) {
            sum += ppo->gradients[shard][index];
        }
        total[index] = sum * scale;
    }
    actor_critic_step(ppo->model, total, LONGEST_GRADIENT, rate);
}

void ppo_update(Ppo *ppo, Rollout *const *rollouts, size_t count, PpoUpdate update) {
    SkPcg rng = sk_pcg_seed(update.seed, 1);
    gather(ppo, rollouts, count);
    standardise_advantages(ppo);
    ppo->entropy = update.entropy;
    const size_t full = (ppo->sample_count + MINIBATCH - 1) / MINIBATCH;
    const size_t minibatches = full >= FEWEST_MINIBATCHES || ppo->sample_count < FEWEST_MINIBATCHES
                                   ? full
                                   : FEWEST_MINIBATCHES;
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        shuffle(ppo, &rng);
        for (size_t minibatch = 0; minibatch < minibatches; minibatch++) {
            ppo->first = ppo->sample_count * minibatch / minibatches;
            ppo->end = ppo->sample_count * (minibatch + 1) / minibatches;
            descend(ppo, update.rate);
        }
    }
}
