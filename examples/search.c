// Steps a game from outside. Every two seconds, red tries each action for its whole squad, plays
// the game to its end, goes back, and takes the best. A snapshot holds the random state, so this
// search knows its luck in advance.
//
//     cc search.c $(pkg-config --cflags --libs skirmish) -o search && ./search
#include <skirmish.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    GAMES = 10,
    TICKS_PER_CHOICE = 20,
    RED = 0
};

static const char *const ACTIONS[] = {"attack(weakest_enemy)", "flee(nearest_enemy)", "take_cover",
                                      NULL};
static const char *const OBSERVATIONS[] = {"enemies", NULL};

// Those who know of an enemy take the action; then all are back on their own brains.
static void play_choice(SkEnv *env, int action) {
    for (int agent = 0; agent < sk_env_agent_count(env); agent++) {
        float enemies = 0;
        if (sk_env_agent(env, agent).squad == RED && sk_env_observe(env, agent, &enemies)) {
            sk_env_act(env, agent, enemies > 0 ? action : SK_OWN_BRAIN);
        }
    }
    for (int tick = 0; tick < TICKS_PER_CHOICE && sk_env_step(env); tick++) {
    }
    for (int agent = 0; agent < sk_env_agent_count(env); agent++) {
        sk_env_act(env, agent, SK_OWN_BRAIN);
    }
}

static float play_to_end(SkEnv *env) {
    while (sk_env_step(env)) {
    }
    return sk_env_outcome(env).red_result;
}

static int best_action(SkEnv *env, void *snapshot) {
    int best = SK_OWN_BRAIN;
    float best_result = -1;
    sk_env_snapshot(env, snapshot);
    for (int action = SK_OWN_BRAIN; action < (int)SK_COUNT(ACTIONS) - 1 && best_result < 1;
         action++) {
        play_choice(env, action);
        const float result = play_to_end(env);
        if (result > best_result) {
            best_result = result;
            best = action;
        }
        sk_env_restore(env, snapshot);
    }
    return best;
}

int main(void) {
    const SkEnvDef def = {"arena", "bt", "bt", NULL, ACTIONS, OBSERVATIONS};
    SkError error = {SK_OK, 0, ""};
    SkEnv *env = sk_env_create(&def, &error);
    if (!env) {
        fprintf(stderr, "%s\n", error.text);
        return (int)error.kind;
    }
    void *snapshot = malloc(sk_env_snapshot_size(env));
    float plain = 0, searched = 0;
    for (uint64_t game = 1; game <= GAMES; game++) {
        sk_env_reset(env, 1, game);
        plain += play_to_end(env);
        sk_env_reset(env, 1, game);
        while (!sk_env_outcome(env).over) {
            play_choice(env, best_action(env, snapshot));
        }
        searched += sk_env_outcome(env).red_result;
    }
    printf("Of %d games, red scores %g on its own and %g with search.\n", GAMES, (double)plain,
           (double)searched);
    free(snapshot);
    sk_env_destroy(env);
    return 0;
}
