// Prints the hashes of a few games of every shipped scenario and brain. `make pins` keeps them in
// hashes.txt, which every compiler and processor must then agree with. It needs the engine alone.
#include "game/loop/game.h"
#include "sim/base/math/isa.h"
#include "sim/load/files/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_GAMES = 3,
    AGENT_TICKS = 40000 // for each line; a larger game is cut short
};

static void print_games(const char *scenario, const char *red, SkError *error) {
    SkLoader *loader = sk_loader_create(NULL, 0, error);
    const char *const *members = &scenario;
    sk_loader_expand_suites(loader, &members, &(size_t){1}, error);
    const bool is_suite = members[0] != scenario; // whose members are shipped themselves
    SkMatch *match = is_suite ? NULL : sk_match_load(loader, scenario, red, NULL, error);
    if (match) {
        SkGame *game = sk_game_create(match, false);
        printf("%s %s", scenario, match->labels[SK_RED]);
        int64_t left = AGENT_TICKS;
        for (uint64_t number = 1; number <= MOST_GAMES && left > 0; number++) {
            sk_game_reset(game, 1, number);
            while (sk_game_step(game) && sk_game_result(game).agent_ticks < left) {
            }
            left -= sk_game_result(game).agent_ticks;
            printf(" %016" PRIx64, sk_game_result(game).hash);
        }
        putchar('\n');
        sk_game_destroy(game);
    }
    sk_match_destroy(match);
    sk_loader_destroy(loader);
}

static const char CLUMSY[] =
    "clumsy:{\"default\": {\"brain\": \"bt\", \"steering\": \"avoid\", \"think\": 0.3},"
    " \"set\": {\"all.expertise\": 0.5}}";
// These play red in the arena.
static const char *const LINEUPS[] = {"bt",    "fsm",  "decision_tree", "utility", "rules",
                                      "fuzzy", "goap", "decider",       "random",  CLUMSY};

enum {
    SKIPPED = 77 // the exit status when the processor lacks the instruction set in SKIRMISH_ISA
};

int main(void) {
    const char *isa = getenv("SKIRMISH_ISA");
    if (isa && strcmp(isa, sk_isa_name(sk_isa())) != 0) {
        return SKIPPED;
    }
    SkArena arena = {0};
    SkError error = {0};
    int count = 0;
    const SkShipped *scenarios = sk_list_shipped(SK_SCENARIO_FILE, &count, &arena, &error);
    for (int i = 0; i < count; i++) {
        print_games(scenarios[i].name, NULL, &error);
    }
    for (size_t i = 0; i < SK_COUNT(LINEUPS); i++) {
        print_games("arena", LINEUPS[i], &error);
    }
    sk_arena_free(&arena);
    fputs(error.text, stderr);
    return (int)error.kind;
}
