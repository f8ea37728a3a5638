// Steps a game whose agents the caller controls, and evaluates their observations.
#include "game/env/texts.h"
#include "game/loop/game_internal.h"
#include "game/loop/inspect.h"
#include "game/match/brain_library.h"
#include "game/search/forward_model.h"
#include "sim/base/c_locale.h"

#include <skirmish/env.h>

#include <stdlib.h>
#include <string.h>

// What the caller has told one agent.
typedef struct {
    _Alignas(8) int32_t action;
    _Alignas(8) unsigned char state[];
} ExternalAction;

struct SkEnv {
    SkMatch *match;
    SkGame *game;
    const SkBrain **actions; // each a brain of that one action
    const SkExpr **observations;
    int action_count, observation_count;
    unsigned char *external_actions; // by agent
    size_t external_action_size;
    SkArena arena;
};

static ExternalAction *external_action_of(const SkEnv *env, int agent) {
    return (ExternalAction *)(env->external_actions + (size_t)agent * env->external_action_size);
}

static size_t external_actions_size(const SkEnv *env) {
    return (size_t)sk_env_agent_count(env) * env->external_action_size;
}

static bool is_agent(const SkEnv *env, int agent) {
    return agent >= 0 && agent < sk_env_agent_count(env);
}

static bool override_decision(void *context, SkController *controller) {
    const SkEnv *env = context;
    ExternalAction *external_action = external_action_of(env, controller->percept.agent);
    if (external_action->action == SK_OWN_BRAIN) {
        return false;
    }
    SkThinker thinker = controller->thinker;
    thinker.state = external_action->state;
    sk_brain_decide(env->actions[external_action->action], &thinker, &controller->decision);
    return true;
}

static void compile_actions(SkEnv *env, const char *const *texts, SkError *error) {
    env->action_count = sk_count_texts(texts);
    env->actions = SK_NEW(&env->arena, const SkBrain *, env->action_count);
    size_t largest = 0;
    for (int i = 0; i < env->action_count; i++) {
        const char *location = sk_arena_format(&env->arena, "actions[%d]", i);
        env->actions[i] =
            sk_compile_action_text(texts[i], location, &env->match->host, &env->arena, error);
        const size_t size = env->actions[i] ? sk_brain_state_size(env->actions[i]) : 0;
        largest = size > largest ? size : largest;
    }
    env->external_action_size = sizeof(ExternalAction) + (largest + 7) / 8 * 8;
}

static void compile_observations(SkEnv *env, const char *const *texts, SkError *error) {
    env->observation_count = sk_count_texts(texts);
    env->observations = SK_NEW(&env->arena, const SkExpr *, env->observation_count);
    for (int i = 0; i < env->observation_count; i++) {
        const char *location = sk_arena_format(&env->arena, "observations[%d]", i);
        env->observations[i] = sk_compile_expr_text(
            texts[i], location, SK_MAY_DRAW, &env->match->host.vocabulary, &env->arena, error);
    }
}

SkEnv *sk_env_create(const SkEnvDef *def, SkError *error) {
    SK_C_LOCALE_SCOPE;
    SkEnv *env = sk_alloc(1, sizeof *env);
    SkError faults = {0};
    SkLoader *loader = sk_loader_create(def->settings, sk_count_texts(def->settings), &faults);
    env->match = loader ? sk_match_load(loader, def->scenario, def->red, def->blue, &faults) : NULL;
    if (env->match) {
        sk_loader_check_used(loader, &faults);
        compile_actions(env, def->actions, &faults);
        compile_observations(env, def->observations, &faults);
    }
    sk_loader_destroy(loader);
    if (!env->match || faults.count > 0) {
        sk_error_append(error, &faults);
        sk_env_destroy(env);
        return NULL;
    }
    env->external_actions = sk_arena_alloc(&env->arena, external_actions_size(env), 1);
    env->game = sk_game_create_watched(env->match);
    env->game->slow_path = true;
    env->game->override_decision = override_decision;
    env->game->override_context = env;
    sk_env_reset(env, 1, 1);
    return env;
}

void sk_env_destroy(SkEnv *env) {
    if (env) {
        sk_game_destroy(env->game);
        sk_match_destroy(env->match);
        sk_arena_free(&env->arena);
        free(env);
    }
}

int sk_env_agent_count(const SkEnv *env) {
    return env->match->scenario.agent_count;
}

static void give_external_action(SkEnv *env, int agent, int action) {
    memset(external_action_of(env, agent), 0, env->external_action_size);
    external_action_of(env, agent)->action = action;
}

void sk_env_reset(SkEnv *env, uint64_t seed, uint64_t number) {
    sk_game_reset_to_moment(env->game, seed, number);
    for (int agent = 0; agent < sk_env_agent_count(env); agent++) {
        give_external_action(env, agent, SK_OWN_BRAIN);
    }
}

bool sk_env_observe(const SkEnv *env, int agent, float *values) {
    if (sk_game_is_over(env->game) || sk_env_agent(env, agent).health <= 0) {
        return false;
    }
    SkSubject subject = env->game->controllers[agent].thinker.subject;
    SkPcg rng = *subject.random;
    subject.random = &rng;
    for (int i = 0; i < env->observation_count; i++) {
        values[i] = sk_expr_number(env->observations[i], &subject);
    }
    return true;
}

bool sk_env_act(SkEnv *env, int agent, int action) {
    if (!is_agent(env, agent) || action < SK_OWN_BRAIN || action >= env->action_count) {
        return false;
    }
    if (action != external_action_of(env, agent)->action) {
        SkController *controller = &env->game->controllers[agent];
        sk_give_brain(env->game, controller,
                      controller->ai_state->brain); // to start afresh when it is back
        give_external_action(env, agent, action);
    }
    return true;
}

bool sk_env_step(SkEnv *env) {
    return !sk_game_is_over(env->game) && sk_game_step(env->game);
}

SkEnvAgent sk_env_agent(const SkEnv *env, int agent) {
    return sk_describe_agent(env->game, agent);
}

SkForwardModel *sk_env_forward_model(SkEnv *env, int squad) {
    return squad == SK_RED || squad == SK_BLUE ? sk_forward_model(env->game, (SkSquad)squad) : NULL;
}

SkEnvOutcome sk_env_outcome(const SkEnv *env) {
    const SkGameResult result = sk_game_result(env->game);
    return (SkEnvOutcome){sk_game_is_over(env->game), sk_result_for(result.winner, SK_RED),
                          result.ticks, result.hash};
}

size_t sk_env_snapshot_size(const SkEnv *env) {
    return sk_game_snapshot_size(env->game) + external_actions_size(env);
}

void sk_env_snapshot(const SkEnv *env, void *snapshot) {
    sk_game_snapshot(env->game, snapshot);
    memcpy((char *)snapshot + sk_game_snapshot_size(env->game), env->external_actions,
           external_actions_size(env));
}

void sk_env_restore(SkEnv *env, const void *snapshot) {
    sk_game_restore(env->game, snapshot);
    memcpy(env->external_actions, (const char *)snapshot + sk_game_snapshot_size(env->game),
           external_actions_size(env));
}
