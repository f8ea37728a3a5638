// Uses each call of env.h, and those that name the library.
#include "check.h"

static uint64_t play_to_end(SkEnv *env) {
    while (sk_env_step(env)) {
    }
    CHECK(sk_env_outcome(env).over);
    return sk_env_outcome(env).hash;
}

int main(void) {
    CHECK_TEXT(sk_version(), SK_VERSION);
    CHECK(strspn(sk_engine_fingerprint(), "0123456789abcdef") == 16);

    const char *actions[] = {"idle", NULL}, *observations[] = {"health", NULL};
    SkError error = {0};
    SkEnv *env =
        sk_env_create(&(SkEnvDef){"duel", "bt", "bt", NULL, actions, observations}, &error);
    CHECK(env && sk_env_agent_count(env) == 2);
    sk_env_reset(env, 7, 3);
    float health = 0;
    CHECK(sk_env_observe(env, 0, &health) && health == sk_env_agent(env, 0).health);

    void *snapshot = malloc(sk_env_snapshot_size(env));
    sk_env_snapshot(env, snapshot);
    const uint64_t hash = play_to_end(env);
    sk_env_restore(env, snapshot);
    CHECK(sk_env_act(env, 0, 0) && play_to_end(env) != hash);
    sk_env_restore(env, snapshot);
    CHECK(play_to_end(env) == hash);
    free(snapshot);
    sk_env_destroy(env);
    return 0;
}
