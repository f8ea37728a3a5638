// The fields of SkGame and the calls between the files of the game loop. Not for senses or actions.
#pragma once

#include "game/movement/steering.h"

// The start of the AI's part of the state. Each agent's SkAiState follows, and then each brain's
// state.
typedef struct {
    _Alignas(16) uint64_t number;
    SkThinkQueue think_queues[SK_TEAM_COUNT];
} SkGameHead;

struct SkGame {
    const SkMatch *match;
    SkWorld *world;
    bool logged;
    bool watched; // see inspect.h
    bool is_playout;

    SkGameHead *head;
    size_t ai_size; // of the memory that starts at `head`
    SkController *controllers;
    SkAiState *ai_states;
    unsigned char *brain_states;
    size_t brain_stride;

    SkRouteCache *route_cache;
    SkSteeringInput steering_input;
    void (*steer)(const SkSteeringInput *steering_input);
    bool slow_path; // someone has switches, blunders, or doesn't think on every tick
    bool paced;     // someone doesn't think on every tick
    SkRadio *radio; // may be NULL
    int *target_at; // by action: the index of its target argument
    struct SkProgramHost *program_host; // NULL unless outside programs play
    bool forfeited;
    // env.c: may make an agent's decision in place of its brain, and says if it did.
    bool (*override_decision)(void *override_context, SkController *controller);
    void *override_context;
    SkSpan *spans;
    int span_count;
    struct SkPhaseTimer *phase_timer; // NULL unless this game is timed

    uint64_t seed, number; // as asked for
    SkGame *past;          // plays the first `past_ticks` of a fork; else NULL
    int32_t past_ticks;
    // By squad, once it has searched: its forward model, and the game in which that plays.
    struct SkForwardModel *forward_models[SK_TEAM_COUNT];
    SkGame *playouts[SK_TEAM_COUNT];
    SkArena arena;
};

static inline bool sk_game_is_over(const SkGame *game) {
    return game->world->progress->winner != SK_UNDECIDED;
}

// game.c
// A game for a forward model. It tracks allies, whatever brains it is given.
SkGame *sk_game_create_playout(const SkMatch *match);
// Sets the state of tick 0, even in a fork.
void sk_start_game(SkGame *game, uint64_t seed, uint64_t number);

// controller.c
void sk_start_controllers(SkGame *game, uint64_t seed, uint64_t number);
// Rebuilds them from a state that has been restored.
void sk_restore_controllers(SkGame *game);
// Points them at their agents' present slots.
void sk_bind_controllers_to_slots(SkGame *game);
// Reseeds every random stream, the world's too.
void sk_seed_streams(SkGame *game, uint64_t seed, uint64_t number);
// Clears the AI state of the agents that have just respawned.
void sk_reset_respawned(SkGame *game);
// Gives an agent a fresh start with one of the match's brains.
void sk_give_brain(SkGame *game, SkController *controller, int32_t brain);

// fork.c
// Copies the state of `game->past`, which has been played up to that tick.
void sk_copy_past(SkGame *game, int32_t tick);

// switches.c
void sk_fire_switches(SkGame *game, SkController *controller);

// blunders.c
// True if the agent blunders in this tick, and then its decision is made.
bool sk_blunder(SkController *controller);

// pacing.c
// Before a squad decides: notes who is due to think, and whom its budget admits.
void sk_schedule_thinking(SkGame *game, const int32_t *agents, int count);
void sk_decide_at_own_pace(SkController *controller);

// action_log.c
void sk_log_decision(SkGame *game, SkController *controller);
// After a tick: closes the spans of those who died, and at the end of the game all spans.
void sk_log_endings(SkGame *game, bool game_over);
// A span of a fork's past, with the fork's numbers for agents and brains.
SkSpan sk_inherit_span(const SkMoment *moment, SkSpan span);
