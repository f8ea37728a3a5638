// No side is favoured, whatever the brain, the spawn or the order of the agents.
#include "tests/unit/support/playing.h"

// Sanitizers are there to find faults in memory, which a sample does as well.
#ifdef __SANITIZE_ADDRESS__
enum {
    GAMES = 300
};
#else
enum {
    GAMES = 20000
};
#endif

// The same after a half turn. The bases lie on cells' edges and face each other across a wall, so
// that routes, cells and distances all have ties to break.
#define YARD                                                                                       \
    "'..............', '...+.....~....', '......##......', '......##......', '....~.....+...',"    \
    "'..............'"
#define FRAIL_TYPES                                                                                \
    "'soldier': {'max_health': 12, 'cooldown': 0.3, 'range': 6, 'speed': 6}, 'tank': "             \
    "{'max_health': 24, 'speed': 4, 'cooldown': 0.5},"                                             \
    "'scout': {'max_health': 6, 'cooldown': 0.3}, 'healer': {'max_health': 6}, 'supplier': "       \
    "{'max_health': 6}"
#define LISTED                                                                                     \
    "{'type': 'soldier'}, {'type': 'tank'}, {'type': 'scout'}, {'type': 'healer'}, {'type': "      \
    "'supplier'}"
#define REVERSED                                                                                   \
    "{'type': 'supplier'}, {'type': 'healer'}, {'type': 'scout'}, {'type': 'tank'}, {'type': "     \
    "'soldier'}"

static void check_share(Play play, int games, const char *brain, const char *setting) {
    int wins[SK_UNDECIDED] = {0};
    for (int game = 1; game <= games; game++) {
        wins[play_out(&play, 1, (uint64_t)game).winner]++;
    }
    const int decided = wins[SK_RED_WINS] + wins[SK_BLUE_WINS];
    const double share = (double)wins[SK_RED_WINS] / decided;
    if (decided < games / 2 || fabs(share - 0.5) > 0.015 * sqrt(20000.0 / games)) {
        fail_msg("with %s and %s, red took %g of %d decided games", brain, setting, share, decided);
    }
    play_close(&play);
}

// Blue lists its agents the other way round.
static void check_even(const char *brain, const char *spawn) {
    Play play =
        play_text("{'map': [" YARD "], 'time_limit': 30, 'types': {" FRAIL_TYPES "},"
                  "'red': {'base': [2, 3], 'spawn': '%s', 'ai': '%s', 'agents': [" LISTED "]},"
                  "'blue': {'base': [12, 3], 'spawn': '%s', 'ai': '%s', 'agents': [" REVERSED "]}}",
                  spawn, brain, spawn, brain);
    check_share(play, GAMES, brain, spawn);
}

static void no_brain_favours_a_side(void **state) {
    (void)state;
    const char *const brains[] = {"bt",    "fsm",  "decision_tree", "utility", "rules",
                                  "fuzzy", "goap", "decider",       "random",  "control-bt"};
    for (size_t index = 0; index < SK_COUNT(brains); index++) {
        check_even(brains[index], "formation");
    }
}

static void no_spawn_favours_a_side(void **state) {
    (void)state;
    check_even("control-bt", "scatter");
    check_even("control-bt", "random");
}

#define ALLEY_ROW "'..............'"
#define BRAWLERS                                                                                   \
    "'ai': <<{'do': 'attack(nearest_enemy)'}>>, 'agents': [{'type': 'soldier', 'count': 12, "      \
    "'range': 0, 'view_angle': 360, 'max_health': 24, 'cooldown': 0.3, 'accuracy': 1}]"

// With no luck in the blows, the game is decided by how bodies give way to each other.
static void no_side_gains_from_jostling(void **state) {
    (void)state;
    check_share(play_text("{'map': [" ALLEY_ROW "," ALLEY_ROW "," ALLEY_ROW "," ALLEY_ROW
                          "," ALLEY_ROW "],"
                          "'red': {'base': [2.5, 2.5], " BRAWLERS "},"
                          "'blue': {'base': [11.5, 2.5], " BRAWLERS "}}"),
                GAMES / 5, "brawlers", "formation");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_brain_favours_a_side),
        cmocka_unit_test(no_spawn_favours_a_side),
        cmocka_unit_test(no_side_gains_from_jostling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
