// The SIMD queries, against a vocabulary that has only the scalar ones.
#include "game/senses/rule_senses.h"
#include "game/senses/senses.h"
#include "game/senses/tactical_senses.h"
#include "sim/expr/eval/term.h"
#include "sim/rules/rules.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>

#include "tests/unit/support/each_isa.h"

static const char *const SIDES[] = {
    "ally",           "enemy",          "soldier", "ally and soldier",
    "enemy and tank", "ally and enemy", "true",    "enemy and mine"};
static const char *const FILTERS[] = {"true",
                                      "it.age == 0",
                                      "it.age <= 0.5",
                                      "it.age > 0",
                                      "in_range(it)",
                                      "not in_range(it)",
                                      "in_range(nearest_enemy) or in_range(nearest_ally)",
                                      "it.supplies",
                                      "visible(it)",
                                      "not visible(it)",
                                      "it.damage > 0",
                                      "can_hit(self, it)",
                                      "can_see(it, nearest_ally)",
                                      "not covered(it, self)",
                                      "distance(it, nearest_enemy) < 6",
                                      "exists(nearest(mine)) or is(self, tank) or ammo < 20",
                                      "it.ammo < 0.9 * it.max_ammo",
                                      "it.health <= health",
                                      "distance(it) > 5",
                                      "distance(it) <= 7",
                                      "distance(it) < -1",
                                      "it.damage == 0 or visible(it)",
                                      "count(enemy and distance(it) < 9) > 1"};
static const char *const KEYS[] = {"it.health",
                                   "1",
                                   "it.age",
                                   "covered(self, it) - abs(distance(base, it) - 20)",
                                   "best_place(it, 1, -distance(place)).x",
                                   "it.health / (1 + it.damage)",
                                   "it.ammo / it.max_ammo",
                                   "it.health - 2 * distance(it)",
                                   "it.supplies * infinity",
                                   "sqrt(it.health - 70)",
                                   "nearest_enemy.health + it.x",
                                   "it.damage > 0 and it.ammo > 5"};

static const char *const PLACE_SCORES[] = {
    "0",
    "distance(place)",
    "-abs(distance(place, nearest_enemy) - range)",
    "2 * covered(place, enemy_base) - covered(nearest_ally, place)",
    "passage_width(place)",
    "sqrt(place.x - self.x)",
    "count(ally and distance(it, place) < 3)",
    "place.health",
    ("-0.1 * distance(place) - (visible(place) * -2 - can_see(nearest_ally, place)) + place.x * "
     "covered(place, base)"),
    "covered(place, enemy_base) - distance(place, nearest_enemy) + infinity * visible(place)",
    "-distance(either(place, base), self)",
    "covered(place, either(nearest_enemy, enemy_base))",
    "covered(place, enemy_base) - 0.04 * distance(place)",
    "line_of_sight(place, nearest_ally) - can_hit(nearest_enemy, place)",
    "-infinity * (1 + can_hit(place, nearest_ally))"};
static const char *const PLACE_FILTERS[] = {
    "true",
    "visible(place)",
    "not in_range(place)",
    "enemies > 1",
    "not can_hit(nearest_enemy, place)",
    "line_of_sight(enemy_base, place) and distance(place) > 1",
    "can_hit(place, point(-1, 3)) or covered(place, point(-1, 3))",
    "count(ally and distance(it, place) < 1.5) == 0 and covered(place, base) and place.x > 9",
    "covered(place, nearest_enemy) and can_hit(place, nearest_enemy)",
    "line_of_sight(base, place) or place.y > self.y",
    "not exists(nearest(ally and distance(it, place) < 2))"};

#define ANY(table) (table)[sk_pcg_below(rng, SK_COUNT(table))]

static const char *random_filter(SkPcg *rng, SkArena *arena) {
    const char *side = ANY(SIDES), *first = ANY(FILTERS), *second = ANY(FILTERS);
    return sk_arena_format(arena, "%s and (%s) and (%s)", side, first,
                           sk_pcg_below(rng, 2) ? second : "true");
}

static const char *random_question(SkPcg *rng, const char *filter, SkArena *arena) {
    const char *key = ANY(KEYS);
    const char *const things[] = {sk_arena_format(arena, "nearest(%s)", filter),
                                  sk_arena_format(arena, "lowest(%s, %s)", key, filter),
                                  sk_arena_format(arena, "highest(%s, %s)", key, filter),
                                  sk_pcg_below(rng, 2) ? "weakest_ally" : "weakest_enemy"};
    const char *thing = ANY(things);
    const char *const numbers[] = {sk_arena_format(arena, "count(%s)", filter),
                                   sk_arena_format(arena, "sum(%s, %s)", key, filter)};
    return sk_pcg_below(rng, 3)
               ? sk_arena_format(arena, "%s.x + 100 * %s.y + %s.health", thing, thing, thing)
               : ANY(numbers);
}

static const char *random_place_question(SkPcg *rng, SkArena *arena) {
    const char *score = ANY(PLACE_SCORES), *filter = ANY(PLACE_FILTERS);
    static const char *const centres[] = {"self", "ahead(self, 2)", "nearest_ally", "objective"};
    const char *centre = ANY(centres);
    const uint32_t radius = sk_pcg_below(rng, sk_pcg_below(rng, 4) ? 5 : 11);
    const char *place =
        sk_arena_format(arena, "best_place(%s, %u, %s, %s)", centre, radius, score, filter);
    return sk_arena_format(arena, "distance(%s, point(-31.4, -2.7))", place);
}

static const SkExpr *compile(const SkVocabulary *vocabulary, const char *text, SkArena *arena) {
    SkError error = {0};
    cJSON *json = cJSON_CreateString(text);
    const SkJson source = sk_json_root(json, "query");
    const SkExpr *expr = sk_expr_compile(&source, vocabulary, arena, &error);
    cJSON_Delete(json);
    assert_string_equal(error.text, "");
    return expr;
}

static float ask(const SkVocabulary *vocabulary, const char *text, const SkController *controller,
                 SkArena *arena) {
    const float answer =
        sk_expr_number(compile(vocabulary, text, arena), &controller->thinker.subject);
    return isnan(answer) ? 0 : answer;
}

// Those whom a utility option's `for_each` would score.
typedef struct {
    int count;
    SkThing things[SK_MAX_CANDIDATES];
} Matches;

static Matches list_matches(const SkVocabulary *vocabulary, const char *filter,
                            const SkController *controller, SkArena *arena) {
    const SkExpr *query = compile(vocabulary, sk_arena_format(arena, "count(%s)", filter), arena);
    SkFrame frame;
    sk_frame_begin(&frame, &controller->thinker.subject, NULL, 0);
    Matches matches;
    matches.count = sk_query_matches(query->term, &frame, matches.things);
    return matches;
}

static void compare_over_a_game(Play play, int ticks) {
    SkPcg rng = sk_pcg_seed(1, 1);
    int answered = 0;
    for (int tick = 0; tick < ticks && sk_game_step(play.game); tick++) {
        SkArena arena = {0};
        SkVocabulary plain = sk_squad_vocabulary(&play.match->scenario);
        sk_add_tactical_senses(&plain, &arena);
        sk_add_rule_senses(&plain, &play.match->scenario, &arena);
        for (int round = 0; round < 3000 / ticks; round++) {
            const uint32_t living = (uint32_t)play.world->progress->living_count;
            const SkController *controller =
                &play.game->controllers[play.world->living[sk_pcg_below(&rng, living)]];
            const char *filter = random_filter(&rng, &arena);
            const Matches listed = list_matches(&plain, filter, controller, &arena);
            const Matches batched =
                list_matches(&play.match->host.vocabulary, filter, controller, &arena);
            assert_int_equal(batched.count, listed.count);
            assert_memory_equal(batched.things, listed.things,
                                (size_t)listed.count * sizeof(SkThing));
            const char *question = sk_pcg_below(&rng, 4) ? random_question(&rng, filter, &arena)
                                                         : random_place_question(&rng, &arena);
            const float answer = ask(&plain, question, controller, &arena);
            if (ask(&play.match->host.vocabulary, question, controller, &arena) != answer) {
                fail_msg("tick %d, agent %d: %s", tick, controller->percept.agent, question);
            }
            answered += answer > 0;
        }
        sk_arena_free(&arena);
    }
    assert_true(answered > 300);
    play_close(&play);
}

static void answers_agree_in_shipped_games(void **state) {
    (void)state;
    static const char *const scenarios[] = {"arena", "warren", "wilds", "flags", "battle"};
    for (size_t i = 0; i < SK_COUNT(scenarios); i++) {
        compare_over_a_game(play_shipped(scenarios[i], "bt", "bt", false), 500);
    }
    // It walks to the places that it chooses, and those win ties.
    compare_over_a_game(play_shipped("arena", "tactician", "tactician", false), 500);
}
FOR_EACH_ISA(answers_agree_in_shipped_games)

// In a formation many are equally near, also for the last place among those considered.
static void answers_agree_among_ties(void **state) {
    (void)state;
    char *rows = random_map_rows(&(SkPcg){1, 1}, 40, 30, 0, 1);
    for (int count = 7; count < 70; count *= 3) {
        char *squad = sk_format("'ai': <<{'do': 'wait(1000 + allies)'}>>, 'agents': [{'type': "
                                "'soldier', 'count': %d}, {'type': 'tank'}]",
                                count);
        compare_over_a_game(play_text("{'map': [%s], 'red': {'base': [14, 15], %s}, "
                                      "'blue': {'base': [26, 15], %s}}",
                                      rows, squad, squad),
                            2);
        free(squad);
    }
    free(rows);
}

// Each knows of more than SK_MANY_KNOWN, of whom few are tanks.
static void answers_agree_on_one_radio_net(void **state) {
    (void)state;
    char *rows = random_map_rows(&(SkPcg){1, 1}, 70, 50, 0, 1);
    const char *squad =
        "'spawn': 'random', 'ai': 'bt', 'agents': [{'type': 'soldier', 'count': 300, "
        "'comm_range': 100}, {'type': 'tank', 'count': 18}]";
    compare_over_a_game(play_text("{'map': [%s], 'red': {'base': [14, 25], %s}, "
                                  "'blue': {'base': [56, 25], %s}}",
                                  rows, squad, squad),
                        4);
    free(rows);
}

static void senses_that_an_objective_fixes_are_as_in_the_world(void **state) {
    (void)state;
    static const char *const scenarios[] = {"arena",  "wilds", "flags",     "squares",
                                            "quarry", "siege", "last-stand"};
    for (size_t i = 0; i < SK_COUNT(scenarios); i++) {
        Play play = play_shipped(scenarios[i], "bt", "bt", false);
        SkArena arena = {0};
        for (int tick = 0; tick < 1000 && sk_game_step(play.game); tick++) {
            const int agent = tick % play.match->scenario.agent_count;
            const SkBody body = play_body(&play, agent);
            const bool carries = *sk_carrying(play.world, agent) > 0;
            assert_true(ask(&play.match->host.vocabulary,
                            "if(hunting, 1, 0) + if(defending, 2, 0) + if(carrying, 4, 0)",
                            &play.game->controllers[agent], &arena) ==
                        SK_FIELD(body, derived.hunting) + 2 * SK_FIELD(body, derived.defending) +
                            (carries ? 4.0f : 0.0f));
            // A value is evaluated, where a condition may be folded.
            static const char *const folded[] = {"is(objective, zone)", "is(objective, flag)",
                                                 "is(objective, mine)", "is(nearest_enemy, tank)"};
            for (size_t j = 0; j < SK_COUNT(folded); j++) {
                const char *text =
                    sk_arena_format(&arena, "abs(if(%s, 1, 0) - %s)", folded[j], folded[j]);
                assert_true(ask(&play.match->host.vocabulary, text, &play.game->controllers[agent],
                                &arena) == 0);
            }
            const SkPercept *percept = &play.game->controllers[agent].percept;
            const bool attacks =
                play.match->scenario.rules.objective.attacker == (int32_t)percept->squad;
            assert_true(ask(&play.match->host.vocabulary,
                            "if(attacking, 1, 0) + if(exists(enemy_flag), 2, 0)",
                            &play.game->controllers[agent], &arena) ==
                        (attacks ? 1.0f : 0.0f) +
                            (sk_known_flag(percept, false).id == SK_NOTHING ? 0.0f : 2.0f));
        }
        sk_arena_free(&arena);
        play_close(&play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ISA_TESTS(answers_agree_in_shipped_games), cmocka_unit_test(answers_agree_among_ties),
        cmocka_unit_test(answers_agree_on_one_radio_net),
        cmocka_unit_test(senses_that_an_objective_fixes_are_as_in_the_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
