// The environment for learning agents: stepping, observing, and snapshots.
#include "game/loop/game.h"
#include "tests/unit/support/loading.h"

#include <skirmish/env.h>

#include <stdlib.h>

static const char *const ACTIONS[] = {"idle", "wander", "move_to(enemy_base)", "wait(0.5)", NULL};
static const char *const OBSERVATIONS[] = {"self.x", "random()", "allies", NULL};

static SkEnv *make_env(const char *red) {
    const SkEnvDef def = {"arena", red, "fsm", .actions = ACTIONS, .observations = OBSERVATIONS};
    SkError error = {0};
    SkEnv *env = sk_env_create(&def, &error);
    assert_string_equal(error.text, "");
    return env;
}

static void watching_changes_no_game(void **state) {
    (void)state;
    SkGame *game = sk_game_create(LOAD(.scenario = "arena", .red = "random", .blue = "fsm"), false);
    SkEnv *env = make_env("random");
    sk_game_reset(game, 7, 3);
    sk_env_reset(env, 7, 3);
    while (sk_game_step(game)) {
        float values[3];
        const SkEnvAgent agent = sk_env_agent(env, 0);
        assert_int_equal(sk_env_observe(env, 0, values), agent.health > 0);
        assert_true(agent.health == 0 || values[0] == agent.at.x);
        assert_true(sk_env_step(env));
        SkPose poses[32];
        assert_in_range(sk_env_agent_count(env), 1, SK_COUNT(poses));
        sk_game_poses(game, poses);
        for (int i = 0; i < sk_env_agent_count(env); i++) {
            assert_true(sk_env_agent(env, i).health == poses[i].health);
        }
    }
    assert_false(sk_env_step(env));
    assert_false(sk_env_step(env));
    assert_int_equal(sk_env_outcome(env).hash, sk_game_result(game).hash);
    sk_env_destroy(env);
    sk_game_destroy(game);
}

static void an_action_plays_as_a_brain_of_that_action(void **state) {
    (void)state;
    SkEnv *told = make_env("bt"), *born = make_env("{\"do\": \"move_to(enemy_base)\"}");
    for (int agent = 0; sk_env_agent(told, agent).squad == SK_RED; agent++) {
        assert_true(sk_env_act(told, agent, 2));
    }
    while (sk_env_step(born)) {
        sk_env_step(told);
        assert_int_equal(sk_env_outcome(told).hash, sk_env_outcome(born).hash);
    }
    sk_env_destroy(told);
    sk_env_destroy(born);
}

static uint64_t play_at_random(SkEnv *env, int ticks) {
    SkPcg rng = sk_pcg_seed(1, 1);
    for (int tick = 0; tick < ticks && sk_env_step(env); tick++) {
        const int agent = (int)sk_pcg_below(&rng, (uint32_t)sk_env_agent_count(env));
        assert_true(sk_env_act(env, agent, (int)sk_pcg_below(&rng, 5) - 1));
    }
    return sk_env_outcome(env).hash;
}

static void a_snapshot_holds_orders_and_fits_another_env(void **state) {
    (void)state;
    SkEnv *env = make_env("bt"), *other = make_env("bt");
    void *snapshot = malloc(sk_env_snapshot_size(env));
    sk_env_reset(env, 5, 2);
    play_at_random(env, 60);
    sk_env_snapshot(env, snapshot);
    const uint64_t hash = play_at_random(env, 5000);
    sk_env_restore(env, snapshot);
    sk_env_restore(other, snapshot);
    assert_int_equal(play_at_random(env, 5000), hash);
    assert_int_equal(play_at_random(other, 5000), hash);
    free(snapshot);
    sk_env_destroy(env);
    sk_env_destroy(other);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    SkError error = {0};
    const SkEnvDef def = {"duel", .actions = (const char *[]){"idle", "atack(self)", NULL},
                          .observations = (const char *[]){"helth", NULL}};
    assert_null(sk_env_create(&def, &error));
    check_contains(error.text, "actions[1]");
    check_contains(error.text, "did you mean \"health\"?");
    SkEnv *env = make_env("bt");
    assert_false(sk_env_act(env, 0, 4) || sk_env_act(env, 0, -2) || sk_env_act(env, -1, 0) ||
                 sk_env_observe(env, sk_env_agent_count(env), NULL));
    sk_env_destroy(env);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(watching_changes_no_game),
        cmocka_unit_test(an_action_plays_as_a_brain_of_that_action),
        cmocka_unit_test(a_snapshot_holds_orders_and_fits_another_env),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
