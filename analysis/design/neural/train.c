// Trains a network in rounds of PPO updates. The journal keeps the state after each round.
#include "analysis/design/neural/train.h"

#include "ai/brain/compile/data_files.h"
#include "analysis/design/grammars/mutation.h"
#include "analysis/design/neural/first_spaces.h"
#include "analysis/design/neural/ppo.h"
#include "game/policy/neural.h"
#include "game/policy/playback.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    GAMES_PER_UPDATE = 32,
    ROUNDS = 40
};

// Both fall in a straight line to 0 at the end of the budget.
static const float FIRST_RATE = 2e-3f, FIRST_ENTROPY = 0.02f;
// A given network is changed more gently, so that it keeps what it can do.
static const float GIVEN_SHARE = 0.6f;

typedef struct {
    Search *search;
    ActorCritic model;
    cJSON *brain;  // without `weights`
    char *learner; // the lineup that takes the model's choices
    float first_logits[MOST_FIRST_ACTIONS];
    double health_unit;
    int ticks_per_step;
    Ppo *ppo;
    Rollout *rollouts[GAMES_PER_UPDATE];
    SkArena arena;
} Trainer;

// The power of ten nearest to the mean max_health of red and blue. Observations and rewards count
// health in it, so that a game is learned alike whether its agents have 5 health or 5,000.
static double find_health_unit(const Search *search) {
    double total = 0, agents = 0;
    for (size_t index = 0; index < search->evaluator->scenarios.count; index++) {
        const SkScenario *scenario = &search->matches[index]->scenario;
        for (int agent = 0; agent < scenario->agent_count; agent++) {
            if (scenario->agents[agent].squad != SK_NEUTRAL) {
                total += (double)scenario->agents[agent].stats.max_health;
                agents++;
            }
        }
    }
    int64_t thousandths = 1;
    while ((double)thousandths * sqrt(10) < 1000 * total / agents) {
        thousandths *= 10;
    }
    return (double)thousandths / 1000;
}

// The user's brain keeps its spaces, and whatever they use.
static void write_brains(Trainer *trainer) {
    static const char *const REPLACED[] = {"note", "weights",     "layers", "activation",
                                           "pick", "temperature", "think"};
    const cJSON *start = trainer->search->start;
    cJSON *brain = trainer->brain =
        sk_allocated(start ? cJSON_Duplicate(start, true) : cJSON_CreateObject());
    for (size_t key = 0; key < SK_COUNT(REPLACED); key++) {
        cJSON_DeleteItemFromObject(brain, REPLACED[key]);
    }
    drop_unused(brain);
    set_text(brain, "method", SK_PLAYBACK.name);
    if (!start) {
        cJSON_AddItemToObject(
            brain, "spaces",
            first_spaces(trainer->search, trainer->health_unit, trainer->first_logits));
    }
    trainer->learner = lineup_of_brain("learner", brain);
    set_text(brain, "method", SK_NEURAL.name);
}

static bool make_model(Trainer *trainer, SkError *error) {
    const Search *search = trainer->search;
    cJSON *learner = sk_allocated(cJSON_Parse(sk_inline_document(trainer->learner)));
    const SkBrainDef def = {.source =
                                sk_json_root(search->start ? search->start : learner, "--from"),
                            .host = &search->matches[0]->host};
    const SkBrain *brain = sk_brain_compile(&def, &trainer->arena, error);
    cJSON_Delete(learner);
    if (!brain) {
        return false;
    }
    if (!search->start) {
        const SkSpaces *spaces = sk_playback_of(brain)->spaces;
        SkPcg rng = sk_pcg_seed(derive_seed(search->evaluator->pattern.seed, SEED_OF_RNG, 0), 0);
        trainer->model = actor_critic_create(spaces->observation_size, spaces->action_count, &rng,
                                             &trainer->arena);
        for (int action = 0; action < spaces->action_count; action++) {
            *actor_critic_bias(&trainer->model, action) = trainer->first_logits[action];
        }
        trainer->ticks_per_step = spaces->ticks_per_step;
        return true;
    }
    if (brain->nodes[0]->method != &SK_NEURAL) {
        return sk_reject(error,
                         "--from: training starts from a brain whose own \"method\" is \"neural\"");
    }
    const SkNeural *neural = brain->nodes[0]->settings;
    if (neural->network.state_size > 0) {
        return sk_reject(
            error, "--from: it has a GRU, and evolve trains only dense layers; train it in Python");
    }
    trainer->model = actor_critic_from(&neural->network, neural->draws ? neural->temperature : 1,
                                       &trainer->arena);
    trainer->ticks_per_step = neural->spaces->ticks_per_step;
    return true;
}

static cJSON *champion(const Trainer *trainer) {
    SkArena arena = {0};
    size_t size;
    const uint8_t *bytes = actor_critic_export(&trainer->model, &arena, &size);
    cJSON *brain = sk_allocated(cJSON_Duplicate(trainer->brain, true));
    set_text(brain, "activation", trainer->model.activation == SK_TANH ? "tanh" : "relu");
    set_text(brain, "pick", "draw");
    set_text(brain, "weights", sk_data_url(bytes, size, &arena));
    sk_arena_free(&arena);
    return brain;
}

// With `recalled`, the outcomes are given, and only the schedule and the count move on.
static bool update(Trainer *trainer, Outcome *outcomes, size_t count, bool recalled,
                   SkError *error) {
    Search *search = trainer->search;
    const float left = (float)search_games_left(search) / (float)search->budget *
                       (search->start ? GIVEN_SHARE : 1);
    Playout games[GAMES_PER_UPDATE] = {0};
    void *contexts[GAMES_PER_UPDATE] = {0};
    for (size_t index = 0; index < count; index++) {
        const Fixture fixture = schedule_next(&search->schedule);
        games[index] = (Playout){trainer->learner, fixture, &outcomes[index]};
        contexts[index] = trainer->rollouts[index];
        rollout_start(trainer->rollouts[index], fixture.side, fixture.seed,
                      trainer->ticks_per_step);
    }
    if (!recalled) {
        if (!playouts_observe(search->playouts, games, count, rollout_observe, contexts, error)) {
            return false;
        }
        ppo_update(trainer->ppo, trainer->rollouts, count,
                   (PpoUpdate){FIRST_RATE * left, FIRST_ENTROPY * left, games[0].fixture.seed});
    }
    search_count_games(search, count, recalled);
    for (size_t index = 0; index < count; index++) {
        schedule_record(&search->schedule, &games[index].fixture, &outcomes[index]);
    }
    return true;
}

// The journal's answer is the outcomes, and then the model's state.
static bool play_round(Trainer *trainer, size_t games, SkError *error) {
    Journal *journal = playouts_journal(trainer->search->playouts);
    const size_t state_size = actor_critic_state_size(&trainer->model);
    const size_t size = games * sizeof(Outcome) + state_size;
    const uint64_t key = XXH3_64bits_withSeed(
        trainer->model.weights, state_size,
        XXH3_64bits_withSeed(trainer->learner, strlen(trainer->learner), games));
    Outcome *outcomes = sk_alloc(size, 1);
    const bool recalled = journal_recall(journal, key, outcomes, size);
    bool ok = true;
    for (size_t first = 0; ok && first < games; first += GAMES_PER_UPDATE) {
        const size_t count = games - first < GAMES_PER_UPDATE ? games - first : GAMES_PER_UPDATE;
        ok = update(trainer, outcomes + first, count, recalled, error);
    }
    if (recalled) {
        memcpy(trainer->model.weights, outcomes + games, state_size);
    } else if (ok) {
        memcpy(outcomes + games, trainer->model.weights, state_size);
        ok = journal_append(journal, key, outcomes, size, error);
    }
    free(outcomes);
    return ok;
}

static bool play_rounds(Trainer *trainer, SkError *error) {
    Search *search = trainer->search;
    const int64_t round = (search->budget / ROUNDS / GAMES_PER_UPDATE + 1) * GAMES_PER_UPDATE;
    bool ok = true;
    for (int64_t left; ok && (left = search_games_left(search)) > 0;) {
        ok = play_round(trainer, (size_t)(left < round ? left : round), error);
        cJSON *brain = champion(trainer);
        ok = ok && search_offer(search, brain, error);
        cJSON_Delete(brain);
    }
    return ok;
}

cJSON *train_network(__attribute__((unused)) const DesignMethod *method, Search *search,
                     SkError *error) {
    Trainer trainer = {.search = search, .health_unit = find_health_unit(search)};
    cJSON *brain = NULL;
    write_brains(&trainer);
    const SkExpr *reward = compile_fight_reward(trainer.health_unit, &trainer.arena, error);
    if (make_model(&trainer, error) &&
        (trainer.ppo = ppo_create(&trainer.model, playouts_jobs(search->playouts), error))) {
        for (size_t index = 0; index < GAMES_PER_UPDATE; index++) {
            trainer.rollouts[index] = rollout_create(&trainer.model, reward, &trainer.arena);
        }
        brain = play_rounds(&trainer, error) ? champion(&trainer) : NULL;
        for (size_t index = 0; index < GAMES_PER_UPDATE; index++) {
            rollout_end(trainer.rollouts[index]);
        }
    }
    ppo_destroy(trainer.ppo);
    cJSON_Delete(trainer.brain);
    free(trainer.learner);
    sk_arena_free(&trainer.arena);
    return brain;
}
