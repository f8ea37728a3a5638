// Properties of the design vocabulary and of every grammar, on seeded random brains.
#include "analysis/design/grammars/mutation.h"
#include "analysis/design/grammars/naming.h"
#include "analysis/design/methods.h"
#include "game/loop/game.h"
#include "tests/unit/support/loading.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    SkMatch *match;
    Vocabulary vocabulary;
    Evaluator evaluator;
    Search search;
} Setting;

static void open_setting(Setting *setting) {
    *setting = (Setting){.match = (SkMatch *)LOAD(.scenario = "arena"),
                         .evaluator = {.scenarios = {NULL, 1}}};
    setting->search = (Search){.evaluator = &setting->evaluator, .matches = &setting->match};
    assert_true(vocabulary_build(&setting->vocabulary, &setting->match, 1, NULL, &(SkError){0}));
}

static Mutator mutator_of(const Setting *setting, size_t row) {
    return (Mutator){DESIGN_METHODS[row].name,
                     DESIGN_METHODS[row].grammar,
                     {&setting->vocabulary, sk_pcg_seed(7, row), {0}},
                     .donors = NULL};
}

static bool is_sound(const Setting *setting, const cJSON *brain) {
    const BrainSize size = search_measure(&setting->search, brain);
    return size.nodes > 0 && size.nodes <= 24 && size.warnings == 0;
}

// A random walk over sound brains. `kept` counts its steps.
static cJSON *walk(const Setting *setting, Mutator *mutator, int steps, int *kept) {
    cJSON *brain = NULL;
    while (!brain || steps-- > 0) {
        cJSON *next = brain ? mutate_brain(mutator, brain) : grow_brain(mutator);
        const bool sound = is_sound(setting, next);
        cJSON_Delete(sound ? brain : next);
        brain = sound ? next : brain;
        *kept += sound;
    }
    return brain;
}

static void every_builtin_phrase_compiles_where_it_has_a_use(void **state) {
    (void)state;
    Vocabulary vocabulary = {0};
    const char *scenario =
        variant("'objective': 'capture_the_flag', 'abilities': {'zap': {'damage': 1, 'range': 3}},"
                "'types': {'soldier': {'abilities': ['zap']}, 'scout': {'range': 1}, "
                "'healer': {'supply_amount': 1}}");
    SkMatch *match = (SkMatch *)LOAD(.scenario = scenario);
    assert_true(vocabulary_build(&vocabulary, &match, 1, NULL, &(SkError){0}));
    for (const Phrase *phrase = BUILTIN_PHRASES; phrase < BUILTIN_PHRASES + BUILTIN_PHRASE_COUNT;
         phrase++) {
        bool kept = false;
        for (size_t i = 0; i < vocabulary.count; i++) {
            kept |= vocabulary.phrases[i].text == phrase->text;
        }
        const bool idle = phrase->kind == KIND_MISSION || mentions(phrase->text, "mission");
        if (kept == idle) {
            fail_msg("%s is %s", phrase->text, kept ? "kept" : "dropped");
        }
    }
    vocabulary_free(&vocabulary);
}

static void numbers_are_round_and_cover_their_range(void **state) {
    (void)state;
    Drawer drawer = {.rng = sk_pcg_seed(1, 1)};
    int wholes[4] = {0}, shares[17] = {0};
    for (int i = 0; i < 600; i++) {
        const char *whole = draw_holes(&drawer, "{0..3}"),
                   *share = draw_holes(&drawer, "{0.1..0.9}");
        assert_int_equal(strlen(whole), 1);
        assert_in_range(*whole, '0', '3');
        wholes[*whole - '0']++;
        const double step = (strtod(share, NULL) - 0.1) / 0.05;
        assert_true(strlen(share) <= 4 && fabs(step - round(step)) < 1e-9);
        assert_in_range(lround(step), 0, 16);
        shares[lround(step)]++;
    }
    for (size_t i = 0; i < SK_COUNT(shares); i++) {
        assert_in_range(shares[i], 15, 60);
        assert_in_range(wholes[i % SK_COUNT(wholes)], 110, 190);
    }
    sk_arena_free(&drawer.arena);
}

static void clauses_split_only_at_the_top(void **state) {
    (void)state;
    SkArena arena = {0};
    const Clauses clauses =
        split_clauses("count(a and b) > 1 and is(self, 'x and y') and c", &arena);
    assert_int_equal(clauses.count, 3);
    assert_string_equal(clauses.items[1], "is(self, 'x and y')");
    assert_string_equal(both("a and b or c", "d and d", &arena), "(a and b or c) and d");
    assert_string_equal(precondition_of("follow(nearest(ally), 3)", &arena),
                        "exists(nearest(ally))");
    sk_arena_free(&arena);
}

static void an_ability_needs_its_target_which_gets_a_name(void **state) {
    (void)state;
    SkArena arena = {0};
    assert_string_equal(precondition_of("use(potion)", &arena), "ready(potion)");
    assert_string_equal(precondition_of("use('a, b', lowest(it.x, enemy))", &arena),
                        "ready('a, b') and exists(lowest(it.x, enemy))");
    cJSON *brain = cJSON_Parse("{\"rules\": [{\"if\": \"exists(lowest(it.x, enemy))\", "
                               "\"do\": \"use(zap, lowest(it.x, enemy))\"}]}");
    cJSON *named = name_brain(&RULES_GRAMMAR, &(Vocabulary){0}, brain);
    const cJSON *rule = cJSON_GetObjectItem(named, "rules")->child;
    assert_string_equal(text_at(rule, "if"), "exists(use_target)");
    assert_string_equal(text_at(rule, "do"), "use(zap, use_target)");
    spell_out_targets(named, &arena);
    assert_string_equal(text_at(rule, "do"), "use(zap, lowest(it.x, enemy))");
    cJSON_Delete(named);
    cJSON_Delete(brain);
    sk_arena_free(&arena);
}

static void a_tree_keeps_the_rest_of_a_users_brain_as_it_is(void **state) {
    (void)state;
#define REST                                                                                       \
    "{\"method\": \"fuzzy\", \"rules\": [{\"if\": \"a is b\", \"then\": \"c is d\"}], "            \
    "\"root\": {\"test\": \"c > 0\", \"then\": {\"do\": \"idle\"}}}"
    cJSON *brain = cJSON_Parse(
        "{\"root\": {\"test\": \"under_fire\", \"then\": {\"do\": \"wander\"}, \"else\": " REST
        "}}");
    cJSON *expected = cJSON_Parse("{\"root\": " REST "}");
#undef REST
    Mutator mutator = {.grammar = &DECISION_TREE_GRAMMAR};
    cJSON *simpler = simplify_brain(&mutator, brain, 0);
    assert_true(cJSON_Compare(simpler, expected, true));
    cJSON_Delete(simpler);
    cJSON_Delete(expected);
    cJSON_Delete(brain);
    sk_arena_free(&mutator.drawer.arena);
}

static void each_grammar_keeps_brains_sound_and_reaches_its_own_features(void **state) {
    (void)state;
    static const char *const FEATURES[][4] = {{"bt", "sequence", "timeout", "cooldown"},
                                              {"fsm", "any", "state_time", "on"},
                                              {"decision_tree", "test", "else", "hold"},
                                              {"utility", "for_each", "considerations", "inertia"},
                                              {"rules", "if", "outcomes", "hold"}};
    Setting setting;
    open_setting(&setting);
    for (size_t row = 0; row < SK_COUNT(FEATURES); row++) {
        assert_string_equal(DESIGN_METHODS[row].name, FEATURES[row][0]);
        Mutator mutator = mutator_of(&setting, row);
        int kept = 0, seen[4] = {0};
        for (int i = 0; i < 40; i++) {
            cJSON *brain = walk(&setting, &mutator, 25, &kept);
            char *text = cJSON_PrintUnformatted(brain);
            for (size_t feature = 0; feature < SK_COUNT(seen); feature++) {
                seen[feature] += mentions(text, FEATURES[row][feature]);
            }
            free(text);
            cJSON_Delete(brain);
        }
        assert_true(kept > 40 * 25 / 2);
        assert_true(seen[0] == 40 && seen[1] > 0 && seen[2] > 0 && seen[3] > 0);
        sk_arena_free(&mutator.drawer.arena);
    }
    vocabulary_free(&setting.vocabulary);
}

static uint64_t hash_of_game(const cJSON *brain) {
    char *lineup = lineup_of_brain("mine", brain);
    SkGame *game =
        sk_game_create(LOAD(.scenario = "arena", .red = lineup, .set = {"time_limit=20"}), false);
    sk_game_reset(game, 1, 1);
    while (sk_game_step(game)) {
    }
    const uint64_t hash = sk_game_hash(game);
    sk_game_destroy(game);
    free(lineup);
    return hash;
}

static void names_change_no_game_and_simplifications_shrink(void **state) {
    (void)state;
    Setting setting;
    open_setting(&setting);
    int defined = 0;
    for (size_t row = 0; row < DESIGN_METHOD_COUNT; row++) {
        Mutator mutator = mutator_of(&setting, row);
        for (int i = 0; mutator.grammar && i < 4; i++) {
            cJSON *brain = walk(&setting, &mutator, 20, &(int){0});
            cJSON *named = name_brain(mutator.grammar, &setting.vocabulary, brain);
            assert_true(is_sound(&setting, named));
            assert_true(hash_of_game(brain) == hash_of_game(named));
            defined += cJSON_HasObjectItem(named, "define");
            cJSON *adopted = adopt_brain(&mutator, named);
            assert_false(cJSON_HasObjectItem(adopted, "define"));
            for (int way = 0; way < count_simplifications(brain); way++) {
                cJSON *simpler = simplify_brain(&mutator, brain, way);
                assert_true(count_simplifications(simpler) < count_simplifications(brain));
                cJSON_Delete(simpler);
            }
            cJSON_Delete(adopted);
            cJSON_Delete(named);
            cJSON_Delete(brain);
        }
        sk_arena_free(&mutator.drawer.arena);
    }
    assert_true(defined > 0);
    vocabulary_free(&setting.vocabulary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(every_builtin_phrase_compiles_where_it_has_a_use),
        cmocka_unit_test(numbers_are_round_and_cover_their_range),
        cmocka_unit_test(clauses_split_only_at_the_top),
        cmocka_unit_test(an_ability_needs_its_target_which_gets_a_name),
        cmocka_unit_test(a_tree_keeps_the_rest_of_a_users_brain_as_it_is),
        LOADING_TEST(each_grammar_keeps_brains_sound_and_reaches_its_own_features),
        LOADING_TEST(names_change_no_game_and_simplifications_shrink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
