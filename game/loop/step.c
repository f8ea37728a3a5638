// The game loop: plays one tick, or takes a game to its start or to a later tick.
#include "game/loop/phases.h"

static bool step_in_past(SkGame *game);

bool sk_game_step(SkGame *game) {
    if (game->world->progress->tick < game->past_ticks) {
        return step_in_past(game);
    }
    begin_tick(game);
    decide(game);
    communicate(game);
    act(game);
    const bool goes_on = resolve(game);
    perceive(game, goes_on);
    end_tick(game, goes_on);
    return goes_on;
}

// Up to its moment, a fork copies a second game that plays the past. That game stays where it was
// last needed, so the games that skip to the moment share one run of it.
static void replay_past(SkGame *game, int32_t tick) {
    SkGame *past = game->past;
    if (past->number == 0 || past->world->progress->tick > tick) {
        sk_game_reset(past, game->match->moment->seed, game->match->moment->number);
    }
    while (past->world->progress->tick < tick && sk_game_step(past)) {
    }
    sk_copy_past(game, tick);
}

__attribute__((noinline)) static bool step_in_past(SkGame *game) {
    replay_past(game, game->world->progress->tick + 1);
    return game->world->progress->winner == SK_UNDECIDED;
}

static void begin_at(SkGame *game, uint64_t seed, uint64_t number, int32_t tick) {
    game->seed = seed;
    game->number = number;
    if (game->past) {
        replay_past(game, tick);
    } else {
        sk_start_game(game, seed, number);
    }
}

void sk_game_reset(SkGame *game, uint64_t seed, uint64_t number) {
    begin_at(game, seed, number, 0);
}

void sk_game_reset_to_moment(SkGame *game, uint64_t seed, uint64_t number) {
    begin_at(game, seed, number, game->past_ticks);
}

bool sk_game_seek(SkGame *game, uint64_t seed, uint64_t number, int32_t tick) {
    begin_at(game, seed, number, tick < game->past_ticks ? tick : game->past_ticks);
    const SkProgress *progress = game->world->progress;
    while (progress->winner == SK_UNDECIDED && progress->tick < tick) {
        sk_game_step(game);
    }
    return progress->winner == SK_UNDECIDED;
}
