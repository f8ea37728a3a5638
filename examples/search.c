// Searches with the forward model. Every second, red tries each action for its whole squad in a few
// worlds built from what it knows, and takes the best. It sees no hidden enemy and no future luck.
//
//     cc search.c $(pkg-config --cflags --libs skirmish) -o search && ./search
#include <skirmish.h>

#include <stdio.h>

enum {
    GAMES = 20,
    TICKS_PER_CHOICE = 10,
    TICKS_AHEAD = 40,
    SAMPLES = 4,
    RED = 0
};

static const char *const ACTIONS[] = {"attack(nearest_enemy)", "flee(nearest_enemy)", "take_cover",
                                      NULL};
static const char *const OBSERVATIONS[] = {"enemies", NULL};

static bool is_fighting(const SkEnv *env, int agent) {
    float enemies = 0;
    return sk_env_agent(env, agent).squad == RED && sk_env_observe(env, agent, &enemies) &&
           enemies > 0;
}

// Red's fighters take the action for a second, and then all play `bt`, as blue is taken to do.
static float play_out(const SkEnv *env, SkForwardModel *model, const SkBrain *bt, int action) {
    SkError error = {SK_OK, 0, ""};
    const SkBrain *first =
        action == SK_OWN_BRAIN ? bt : sk_forward_action(model, ACTIONS[action], &error);
    for (int agent = 0; agent < sk_forward_agent_count(model); agent++) {
        sk_forward_give(model, agent, is_fighting(env, agent) ? first : bt);
    }
    sk_forward_play(model, TICKS_PER_CHOICE);
    for (int agent = 0; agent < sk_forward_agent_count(model); agent++) {
        sk_forward_give(model, agent, bt);
    }
    sk_forward_play(model, TICKS_AHEAD - TICKS_PER_CHOICE);
    const SkForwardScore score = sk_forward_score(model);
    return score.health[0] - score.health[1] + 50.0f * (float)(score.alive[0] - score.alive[1]);
}

static int best_action(SkEnv *env, const SkBrain *bt) {
    SkForwardModel *model = sk_env_forward_model(env, RED);
    int best = SK_OWN_BRAIN;
    float best_value = 0;
    for (int action = SK_OWN_BRAIN; action < (int)SK_COUNT(ACTIONS) - 1; action++) {
        float value = 0;
        // Each action meets the same samples, so that luck cancels out.
        for (uint64_t sample = 0; sample < SAMPLES; sample++) {
            sk_forward_sample(model, (uint64_t)sk_env_outcome(env).ticks * SAMPLES + sample);
            value += play_out(env, model, bt, action);
        }
        if (action == SK_OWN_BRAIN || value > best_value) {
            best_value = value;
            best = action;
        }
    }
    return best;
}

// Without `bt`, red doesn't search.
static float play_game(SkEnv *env, uint64_t game, const SkBrain *bt) {
    sk_env_reset(env, 1, game);
    do {
        if (bt && sk_env_outcome(env).ticks % TICKS_PER_CHOICE == 0) {
            const int action = best_action(env, bt);
            for (int agent = 0; agent < sk_env_agent_count(env); agent++) {
                sk_env_act(env, agent, is_fighting(env, agent) ? action : SK_OWN_BRAIN);
            }
        }
    } while (sk_env_step(env));
    return sk_env_outcome(env).red_result;
}

int main(void) {
    const SkEnvDef def = {"arena", "bt", "bt", NULL, ACTIONS, OBSERVATIONS};
    SkError error = {SK_OK, 0, ""};
    SkEnv *env = sk_env_create(&def, &error);
    const SkBrain *bt = env ? sk_forward_brain(sk_env_forward_model(env, RED), "bt", &error) : NULL;
    if (!bt) {
        fprintf(stderr, "%s\n", error.text);
        sk_env_destroy(env);
        return (int)error.kind;
    }
    float plain = 0, searched = 0;
    for (uint64_t game = 1; game <= GAMES; game++) {
        plain += play_game(env, game, NULL);
        searched += play_game(env, game, bt);
    }
    printf("Of %d games, red scores %g on its own and %g with search.\n", GAMES, (double)plain,
           (double)searched);
    sk_env_destroy(env);
    return 0;
}
