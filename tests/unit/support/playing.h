// For tests that play games.
#pragma once

#include "game/loop/game_internal.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define OPEN_ROW "'..............................'"
#define OPEN_ROWS OPEN_ROW "," OPEN_ROW "," OPEN_ROW "," OPEN_ROW "," OPEN_ROW

typedef struct {
    SkMatch *match;
    SkGame *game;
    SkWorld *world;
} Play;

// A shipped scenario, with lineups as on the command line.
Play play_shipped(const char *scenario, const char *red, const char *blue, bool logged);
// A logged game 1 of a scenario given as text, in which ' stands for ". A brain between << and >>
// is saved as a file, and replaced by its path.
Play play_text(const char *format, ...) SK_PRINTF(1, 2);
// One red soldier at (2.5, 2.5) facing east and one blue at (`blue_x`, 2.5) facing west, who never
// miss. `red` and `blue` are more keys for them, and each does its one action.
Play play_duel(const char *rows, const char *red, const char *red_action, double blue_x,
               const char *blue, const char *blue_action);
void play_close(Play *play);

// Stops early if the game ends. Returns how many events of this kind there were.
int play_ticks(Play *play, int ticks, SkEventKind counted);
SkGameResult play_out(Play *play, uint64_t seed, uint64_t number);
SkBody play_body(const Play *play, int agent);
// The name of the action that the agent did in the last tick.
const char *play_action(const Play *play, int agent);

// Rows of a map for play_text(), with blocks of wall up to `side` wide. Release with free().
char *random_map_rows(SkPcg *rng, int width, int height, int blocks, int side);
double distance_to_walls(const SkGrid *floor, SkVec2 at);
