// The phases of a step, with their slow paths and prefetching. For step.c alone, which inlines
// them.
#pragma once

#include "game/actions/actions.h"
#include "game/extensions/programs/program_host.h"
#include "game/loop/game_internal.h"
#include "game/loop/phase_timer.h"
#include "sim/base/prefetch.h"

// In a large game the agents don't fit the processor's cache, and come in an order that it can't
// predict, so the loops prefetch them.
enum {
    PREFETCH_AHEAD = 8
};

static inline void prefetch_controller(const SkGame *game, int agent) {
    sk_prefetch(&game->controllers[agent], offsetof(SkController, decision.call.arguments[2]));
}

// Not inlined, so that the usual loop stays short.
static __attribute__((noinline)) void decide_on_slow_path(SkGame *game, const int32_t *agents,
                                                          int count) {
    if (game->paced) {
        sk_schedule_thinking(game, agents, count);
    }
    for (int index = 0; index < count; index++) {
        SkController *controller = &game->controllers[agents[index]];
        controller->thinker.tick = game->world->progress->tick;
        if (controller->role->switch_count) {
            sk_fire_switches(game, controller);
        }
        if ((SK_STAT(controller->percept.self, blunder_rate) > 0 && sk_blunder(controller)) ||
            (game->override_decision &&
             game->override_decision(game->override_context, controller))) {
            continue;
        }
        if (sk_is_paced(controller->think)) {
            sk_decide_at_own_pace(controller);
        } else {
            sk_brain_decide(controller->brain, &controller->thinker, &controller->decision);
        }
    }
}

static inline void decide_for(SkGame *game, const int32_t *agents, int count) {
    const int32_t tick = game->world->progress->tick;
    SkController *const controllers = game->controllers;
    if (game->slow_path) {
        decide_on_slow_path(game, agents, count);
    } else {
        for (int index = 0; index < count; index++) {
            SkController *controller = &controllers[agents[index]];
            if (index + PREFETCH_AHEAD < count) {
                const int later = agents[index + PREFETCH_AHEAD];
                prefetch_controller(game, later);
                sk_prefetch(&game->ai_states[later].path, offsetof(SkPathProgress, route));
                sk_prefetch(game->brain_states + (size_t)later * game->brain_stride, 1);
            }
            controller->thinker.tick = tick;
            sk_brain_decide(controller->brain, &controller->thinker, &controller->decision);
        }
    }
    if (game->program_host) {
        sk_ask_programs(game->program_host, agents, count);
    }
}

static inline void count_action_change(SkController *controller, int32_t tick) {
    SkDithering *dithering = &controller->ai_state->dithering;
    controller->ai_state->action_changes++;
    // Doing one other thing between two shots, such as stepping back, is not dithering.
    const bool fired = SK_FIELD(controller->percept.self, fired_at) == tick - 1;
    const bool between_shots = fired && dithering->since_shot == 1;
    dithering->since_shot = fired ? 0 : dithering->since_shot + 1;
    if (tick - dithering->changed_at >= SK_DITHER_GAP_TICKS || dithering->changes == 0 ||
        between_shots) {
        dithering->changes = 1;
        dithering->counted_to = tick;
    } else if (++dithering->changes >= SK_DITHER_CHANGES) {
        dithering->ticks += tick - dithering->counted_to;
        dithering->counted_to = tick;
    }
    dithering->changed_at = tick;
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
        SkController *controller = &game->controllers[agents[index]];
        SkAiState *ai_state = controller->ai_state;
        if (index + PREFETCH_AHEAD < count) {
            prefetch_controller(game, agents[index + PREFETCH_AHEAD]);
            sk_prefetch(&game->ai_states[agents[index + PREFETCH_AHEAD]],
                        offsetof(SkAiState, pacing));
        }
        const int32_t action =
            controller->decision.action == SK_NO_ACTION ? SK_IDLE : controller->decision.action;
        if (action != ai_state->action) {
            ai_state->action = action;
            if (tick > 0) {
                count_action_change(controller, tick);
            }
        }
        actions[action].act(controller, &controller->decision.call);
        if (tick < ai_state->yield.until) {
            sk_order_move(controller, ai_state->yield.direction, SK_NO_BRAKING);
        }

        if (game->logged) {
            sk_log_decision(game, controller);
        }
    }
}

static inline void end_phase(const SkGame *game, SkPhase phase) {
    if (game->phase_timer) {
        sk_time_phase(game->phase_timer, phase);
    }
}

static inline void begin_tick(SkGame *game) {
    game->span_count = 0;
    if (game->world->progress->tick > 0) { // the first step reports the spawns too
        game->world->event_count = 0;
    }
    if (game->phase_timer) {
        sk_time_tick(game->phase_timer, game);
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
    game->steer(&game->steering_input);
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
        sk_bind_controllers_to_slots(game);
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
