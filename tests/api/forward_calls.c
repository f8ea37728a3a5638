// Uses each call of forward.h that is for embedders; search_plugin.c has the others.
#include "check.h"

int main(void) {
    SkError error = {0};
    SkEnv *env = sk_env_create(&(SkEnvDef){"duel", "bt", "bt", NULL, NULL, NULL}, &error);
    CHECK(env && !sk_env_forward_model(env, 2));
    SkForwardModel *model = sk_env_forward_model(env, 1);
    CHECK(sk_forward_squad(model) == 1 && sk_forward_agent_count(model) == 2);
    const SkBrain *bt = sk_forward_brain(model, "bt", &error);
    const SkBrain *idle = sk_forward_brain(model, "{\"do\": \"idle\"}", &error);
    CHECK(bt && idle && bt == sk_forward_brain(model, "bt", &error));
    CHECK(!sk_forward_action(model, "atack(base)", &error) && strstr(error.text, "attack"));
    CHECK(!sk_forward_brain(model, "no-such-brain", &error) && strstr(error.text, "no-such-brain"));

    sk_forward_sample(model, 1);
    CHECK(sk_forward_give(model, 0, bt) && sk_forward_give(model, 1, idle));
    CHECK(sk_forward_play(model, 3) == 3 && sk_forward_play(model, 100000) < 100000);
    CHECK(sk_forward_score(model).over && sk_forward_score(model).result == 0);
    sk_forward_rewind(model);
    CHECK(sk_forward_agent(model, 1).health == sk_env_agent(env, 1).health);
    sk_env_destroy(env);
    return 0;
}
