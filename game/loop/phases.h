// The phases of a step, with their slow paths and prefetching. For step.c alone, which inlines
// them.
#pragma once

#include "game/actions/actions.h"
#include "game/extensions/programs/program_host.h"
#include "game/loop/game_internal.h"
#include "game/loop/phase_timer.h"

// A crowd's agents don't all fit the processor's cache, and come in no order that it could guess.
enum {
    FETCH_AHEAD = 8,
    CACHE_LINE = 64
};

static inline void fetch(const void *memory, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)memory + offset);
    }
}

static inline void fetch_actor(const SkGame *game, int agent) {
    fetch(&game->actors[agent], offsetof(SkActor, decision.call.arguments[2]));
}

// Not inlined, so that the usual loop stays short.
static __attribute__((noinline)) void decide_on_slow_path(SkGame *game, const int32_t *agents,
                                                          int count) {
    if (game->paced) {
        sk_schedule_thinking(game, agents, count);
    }
    for (int index = 0; index < count; index++) {
        SkActor *actor = &game->actors[agents[index]];
        actor->thinker.tick = game->world->progress->tick;
        if (actor->role->switch_count) {
            sk_fire_switches(game, actor);
        }
        if ((SK_STAT(actor->percept.self, blunder_rate) > 0 && sk_blunder(actor)) ||
            (game->override_decision && game->override_decision(game->override_context, actor))) {
            continue;
        }
        if (sk_is_paced(actor->think)) {
            sk_decide_at_own_pace(actor);
        } else {
            sk_brain_decide(actor->brain, &actor->thinker, &actor->decision);
        }
    }
}

static inline void decide_for(SkGame *game, const int32_t *agents, int count) {
    const int32_t tick = game->world->progress->tick;
    SkActor *const actors = game->actors;
    if (game->slow_path) {
        decide_on_slow_path(game, agents, count);
    } else {
        for (int index = 0; index < count; index++) {
            SkActor *actor = &actors[agents[index]];
            if (index + FETCH_AHEAD < count) {
                const int later = agents[index + FETCH_AHEAD];
                fetch_actor(game, later);
                fetch(game->brain_states + (size_t)later * game->brain_stride, 1);
            }
            actor->thinker.tick = tick;
            sk_brain_decide(actor->brain, &actor->thinker, &actor->decision);
        }
    }
    if (game->program_host) {
        sk_ask_programs(game->program_host, agents, count);
    }
}

// Not inlined, as few games have any.
static __attribute__((noinline)) void decide_for_neutrals(SkGame *game) {
    decide_for(game, sk_living_of(game->world, SK_NEUTRAL),
               game->world->progress->alive[SK_NEUTRAL]);
}

static inline void run_actions(SkGame *game, const int32_t *agents, int count) {
    const SkAction *actions = game->match->host.actions;
    const int32_t tick = game->world->progress->tick;
    for (int index = 0; index < count; index++) {
        SkActor *actor = &game->actors[agents[index]];
        SkAiState *ai_state = actor->ai_state;
        if (index + FETCH_AHEAD < count) {
            fetch_actor(game, agents[index + FETCH_AHEAD]);
            fetch(&game->ai_states[agents[index + FETCH_AHEAD]], offsetof(SkAiState, pacing));
        }
        const int32_t action =
            actor->decision.action == SK_NO_ACTION ? SK_IDLE : actor->decision.action;
        if (action != ai_state->action) {
            ai_state->action = action;
            ai_state->action_changes += tick > 0;
        }
        actions[action].act(actor, &actor->decision.call);
        if (tick < ai_state->yield.until) {
            sk_order_move(actor, ai_state->yield.way, SK_NO_BRAKING);
        }

        if (game->logged) {
            sk_log_decision(game, actor);
        }
    }
}

static inline void end_phase(const SkGame *game, SkPhase phase) {
    if (game->stopwatch) {
        sk_time_phase(game->stopwatch, phase);
    }
}

static inline void begin_tick(SkGame *game) {
    game->span_count = 0;
    if (game->world->progress->tick > 0) { // the first step reports the spawns too
        game->world->event_count = 0;
    }
    if (game->stopwatch) {
        sk_time_tick(game->stopwatch, game);
    }
}

// Each agent's brain picks an action.
static inline void decide(SkGame *game) {
    const SkWorld *world = game->world;
    const int32_t *alive = world->progress->alive;
    decide_for(game, world->living, alive[SK_RED]);
    end_phase(game, SK_PHASE_DECIDE_RED);
    decide_for(game, world->living + alive[SK_RED], alive[SK_BLUE]);
    end_phase(game, SK_PHASE_DECIDE_BLUE);
    if (alive[SK_NEUTRAL]) {
        decide_for_neutrals(game);
    }
}

// Squad variables and messages reach the allies in range.
static inline void communicate(SkGame *game) {
    if (game->radio) {
        sk_radio_deliver(game);
    }
}

// Actions give movement orders, and steering turns those into intents.
static inline void act(SkGame *game) {
    run_actions(game, game->world->living, game->world->progress->living_count);
    game->steer(&game->steered);
    end_phase(game, SK_PHASE_ACT);
}

// The kernel carries out all intents at once. False if that ends the game.
static inline bool resolve(SkGame *game) {
    bool goes_on = sk_resolve(game->world);
    if (game->program_host) {
        goes_on = sk_program_host_judge(game->program_host, goes_on);
    }
    end_phase(game, SK_PHASE_RESOLVE);
    return goes_on;
}

// The kernel works out what each agent knows for the next tick, if there is one.
static inline void perceive(SkGame *game, bool goes_on) {
    if (goes_on && sk_perceive(game->world)) {
        sk_bind_actors_to_slots(game);
    }
    end_phase(game, SK_PHASE_PERCEIVE);
}

static inline void end_tick(SkGame *game, bool goes_on) {
    if (game->logged) {
        sk_log_endings(game, !goes_on);
    }
    if (game->world->respawned_count) {
        sk_reset_respawned(game);
    }
}
