// Missions: their conditions and the live parts of brains, against what the engine plays.
#include "analysis/design/grammars/mutation.h"
#include "analysis/design/methods.h"
#include "game/loop/game.h"
#include "tests/unit/support/loading.h"

#include <stdlib.h>

static const char *const SCENARIOS[] = {"arena",  "rations", "flags",     "squares",
                                        "quarry", "siege",   "last-stand"};

enum {
    SEATS = 2 * SK_COUNT(SCENARIOS)
};

typedef struct {
    SkMatch *matches[SK_COUNT(SCENARIOS)];
    Vocabulary vocabulary;
    Evaluator evaluator;
    Search search;
} Suite;

static void open_suite(Suite *suite) {
    *suite = (Suite){.evaluator = {.scenarios = {SCENARIOS, SK_COUNT(SCENARIOS)}}};
    for (size_t i = 0; i < SK_COUNT(SCENARIOS); i++) {
        suite->matches[i] = (SkMatch *)LOAD(.scenario = SCENARIOS[i]);
    }
    suite->search = (Search){.evaluator = &suite->evaluator, .matches = suite->matches};
    assert_true(vocabulary_build(&suite->vocabulary, suite->matches, SK_COUNT(SCENARIOS), NULL,
                                 &(SkError){0}));
    missions_find(&suite->search.missions, &suite->evaluator, suite->matches, &suite->vocabulary);
}

static void close_suite(Suite *suite) {
    missions_free(&suite->search.missions);
    vocabulary_free(&suite->vocabulary);
}

static MissionSet mission_of(const Suite *suite, size_t seat) {
    return suite->search.missions.of_seat[seat / 2][seat % 2];
}

static uint64_t hash_of_game(const cJSON *brain, size_t seat, int ticks) {
    char *lineup = lineup_of_brain("mine", brain);
    SkError error = {0};
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    SkMatch *match = sk_match_load(loader, SCENARIOS[seat / 2], seat % 2 ? "bt" : lineup,
                                   seat % 2 ? lineup : "bt", &error);
    assert_string_equal(error.text, "");
    SkGame *game = sk_game_create(match, false);
    sk_game_reset(game, 1, 1);
    while (ticks-- > 0 && sk_game_step(game)) {
    }
    const uint64_t hash = sk_game_hash(game);
    sk_game_destroy(game);
    sk_match_destroy(match);
    sk_loader_destroy(loader);
    free(lineup);
    return hash;
}

static void a_missions_condition_holds_in_its_own_seats_alone(void **state) {
    (void)state;
    Suite suite;
    open_suite(&suite);
    const Missions *missions = &suite.search.missions;
    assert_int_equal(missions->count, 8); // four even objectives, and each side of two others
    cJSON *still = cJSON_Parse("{\"method\": \"rules\", \"rules\": [{\"do\": \"idle\"}]}");
    for (size_t mission = 0; mission < missions->count; mission++) {
        cJSON *brain = cJSON_Duplicate(still, true);
        cJSON *rules = cJSON_GetObjectItem(brain, "rules");
        assert_non_null(missions->items[mission].condition);
        insert_above(NULL, rules, rule_node((Rule){missions->items[mission].condition, "explore"}),
                     rules->child);
        for (size_t seat = 0; seat < SEATS; seat++) {
            assert_int_equal(hash_of_game(brain, seat, 10) != hash_of_game(still, seat, 10),
                             has_mission(mission_of(&suite, seat), mission));
        }
        cJSON_Delete(brain);
    }
    cJSON_Delete(still);
    close_suite(&suite);
}

// Each step of a random walk is played in one seat where it is said to change nothing.
static void brains_with_the_same_live_parts_play_the_same_game(void **state) {
    (void)state;
    Suite suite;
    open_suite(&suite);
    const Missions *missions = &suite.search.missions;
    for (size_t row = 0; DESIGN_METHODS[row].grammar; row++) {
        Mutator mutator = {DESIGN_METHODS[row].name,
                           DESIGN_METHODS[row].grammar,
                           {&suite.vocabulary, sk_pcg_seed(5, row), {0}},
                           .missions = missions};
        Drawer *drawer = &mutator.drawer;
        cJSON *brain = grow_brain(&mutator);
        int compared = 0;
        for (int step = 0; step < 60; step++) {
            mutator.aim =
                step % 3 ? &missions->items[draw_below(drawer, (int)missions->count)] : NULL;
            cJSON *child = mutate_brain(&mutator, brain);
            const LiveParts before = live_parts_of(missions, brain),
                            after = live_parts_of(missions, child);
            const size_t seat = (size_t)draw_below(drawer, SEATS);
            const bool sound = search_measure(&suite.search, child).nodes > 0;
            if (sound && !cJSON_Compare(brain, child, true) &&
                !(live_parts_differ(&before, &after) & mission_of(&suite, seat))) {
                assert_true(hash_of_game(brain, seat, 200) == hash_of_game(child, seat, 200));
                compared++;
            }
            cJSON_Delete(sound ? brain : child);
            brain = sound ? child : brain;
        }
        assert_true(compared >= 10);
        cJSON_Delete(brain);
        sk_arena_free(&drawer->arena);
    }
    close_suite(&suite);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(a_missions_condition_holds_in_its_own_seats_alone),
        LOADING_TEST(brains_with_the_same_live_parts_play_the_same_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
