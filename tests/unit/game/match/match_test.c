// Loading matches: their definitions, hashes and errors.
#include "game/loop/game.h"
#include "game/match/match_shared.h"
#include "sim/load/files/canonical_json.h"
#include "tests/unit/support/loading.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RICH_LINEUP                                                                                \
    "{'default': {'brain': 'utility', 'think': 0.2}, 'tank': 'shy(near=0.30000000000000004)',"     \
    " 'agents': [{'type': 'tank'}, {'type': 'soldier', 'count': 2, 'tags': ['keen']}],"            \
    " 'set': {'all.expertise': 0.7123456789},"                                                     \
    " 'switches': [{'if': 'time > 1 and exists(nearest(keen))', 'to': 'fsm'}]}"

static uint64_t game_hash(const SkMatch *match) {
    SkGame *game = sk_game_create(match, false);
    sk_game_reset(game, 1, 1);
    for (int tick = 0; tick < 100 && sk_game_step(game); tick++) {
    }
    const uint64_t hash = sk_game_result(game).hash;
    sk_game_destroy(game);
    return hash;
}

static void check_same_content(const SkMatch *a, const SkMatch *b) {
    assert_int_equal(a->scenario_hash, b->scenario_hash);
    assert_memory_equal(a->lineup_hashes, b->lineup_hashes, sizeof a->lineup_hashes);
    assert_int_equal(game_hash(a), game_hash(b));
}

static void a_definition_needs_no_files(void **state) {
    (void)state;
    put_file("team.json", RICH_LINEUP);
    const SkMatch *match = LOAD(variant("'doors': [{'at': [5, 2], 'toggles': [0.7]}]"), "ours:team",
                                .set = {"blue.scout1.at=[9.123456789, 1.1]"});
    assert_int_equal(unlink("team.json") | unlink("shy.json") | unlink(BASE), 0);
    char *definition = sk_match_definition(match);
    SkMatch *restored = sk_match_restore(NULL, definition, &(SkError){0});
    assert_non_null(restored);
    check_same_content(match, restored);
    assert_string_equal(restored->labels[SK_RED], "ours");
    assert_string_equal(brain_of(restored, "red.soldier1"), "utility");
    assert_exactly(stats_of(restored, "red.tank1")->expertise, 0.7123456789);
    assert_exactly(restored->scenario.agents[index_of(restored, "blue.scout1")].at.x, 9.123456789);
    assert_null(strstr(definition, ".json"));
    assert_null(strstr(definition, "$part"));
    free(definition);
    sk_match_destroy(restored);
}

static void matchups_share_their_map_and_brains(void **state) {
    (void)state;
    static const char *const SCENARIOS[] = {"arena", "generated.json"};
    put_file("generated.json", "{'extends': 'arena', 'map': {'generate': 'caves', 'seed': 3}}");
    SkError error = {0};
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    for (size_t i = 0; i < SK_COUNT(SCENARIOS); i++) {
        SkMatch *a = sk_match_load(loader, SCENARIOS[i], "bt", "fsm", &error);
        SkMatch *b = sk_match_load(loader, SCENARIOS[i], "utility", "bt", &error);
        assert_string_equal(error.text, "");
        assert_ptr_equal(a->scenario.map.cells, b->scenario.map.cells);
        assert_ptr_equal(sk_match_shared_model(a->shared)->spawn.floor.open,
                         sk_match_shared_model(b->shared)->spawn.floor.open);
        assert_ptr_equal(sk_match_shared_navs(a->shared), sk_match_shared_navs(b->shared));
        assert_ptr_equal(a->brains[0].brain, b->brains[1].brain);
        assert_in_range(strlen(a->outline), 1, 1500);
        sk_match_destroy(a);
        assert_int_equal(game_hash(b), game_hash(LOAD(SCENARIOS[i], "utility", "bt")));
        sk_match_destroy(b);
    }
    sk_loader_destroy(loader);
}

static void spelling_is_not_content(void **state) {
    (void)state;
    put_file("a.json", "{'method': 'fsm', 'initial': 'x', 'states': {'x': {'do': 'wander',"
                       " 'next': [{'if': 'time > 2', 'to': 'a'}]}, 'a': {'do': 'idle'}}}");
    put_file("b.json", "{'States': {'A': {'DO': 'idle', 'note': 'rest'}, 'x': {'next': [{'to': 'a',"
                       " 'if': 'time > 2'}], 'do': 'wander'}}, 'initial': 'x', 'method': 'fsm'}");
    put_file("team.json", "{'Set': {'ALL': {'Speed': 2.0}}, 'HEALER': {'brain': './b.json'},"
                          " 'all': {'with': {'Near': 1}, 'brain': 'shy'}}");
    put_file(
        "other.json",
        "\xEF\xBB\xBF{\r\n'Blue': {'Agents': [{'count': 2, 'type': 'SOLDIER'}, {'type': 'scout',"
        " 'count': 1, 'note': 'x'}], 'base': [1e1, 3.0], 'spawn': 'Formation', 'ai': 'bt'},"
        " 'RED': {'base': [2, 3], 'agents': [{'type': 'soldier', 'count': 3}, {'type': 'healer'},"
        " {'Speed': 1.25, 'name': 'anvil', 'type': 'tank'}]}, 'note': 'y', 'time_limit': 150,"
        " 'types': {'note': 'z', 'Soldier': {'max_health': 100, 'speed': 3, 'damage': 11}},"
        " 'map': ['GGGGGGGGGGGG ', '............', '.....@T.....', '............',"
        "         '............', '............'], 'objective': 'eliminate'}");
    check_same_content(
        LOAD(BASE, "shy(near=1),healer=a,all.speed=2", .set = {"types.soldier.damage=11"}),
        LOAD("other", "label:team"));
}

static void lineups_keep_their_hash_anywhere(void **state) {
    (void)state;
    put_file("team.json", RICH_LINEUP);
    const SkMatch *one = LOAD(BASE, "team", "fsm"), *swapped = LOAD(BASE, "fsm", "team");
    assert_int_equal(one->lineup_hashes[SK_RED], swapped->lineup_hashes[SK_BLUE]);
    assert_int_equal(one->lineup_hashes[SK_BLUE], swapped->lineup_hashes[SK_RED]);
    assert_int_equal(one->lineup_hashes[SK_RED], LOAD("duel", "team")->lineup_hashes[SK_RED]);
    assert_int_equal(one->scenario_hash, swapped->scenario_hash);
    assert_int_equal(one->scenario_hash, LOAD(variant("'red': {'ai': 'team'}"))->scenario_hash);
}

static void check_all_differ(const uint64_t *hashes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            assert_int_not_equal(hashes[i], hashes[j]);
        }
    }
}

static void every_change_is_another_hash(void **state) {
    (void)state;
    static const char *const SETTINGS[] = {
        NULL,
        "time_limit=150.1",
        "map=arena",
        "types.soldier.speed=3.0000002",
        "types.healer.tags=[\"x\"]",
        "types.healer.extends=tank",
        "types.scout.pathfinder=astar",
        "types.scout.steering=direct",
        "types.scout.aim=1",
        "red.base=[2, 3.5]",
        "red.spawn=random",
        "blue.spawn=random",
        "red.anvil.facing=0",
        "red.agents[0].count=2",
        "red.agents[2].name=hammer",
        "doors=[{\"at\": [5, 2]}]",
        "doors=[{\"at\": [5, 2], \"open\": true}]",
        "doors=[{\"at\": [5, 2], \"toggles\": [1]}]",
    };
    static const char *const LINEUPS[] = {"shy",
                                          "shy(near=4.000000000000001)",
                                          "shy,healer=fsm",
                                          "shy,anvil=fsm",
                                          "shy,tank=fsm",
                                          "shy,all.think=1",
                                          "shy,all.speed=1",
                                          "shy,tank.speed=1",
                                          "shy,all.pathfinder=astar",
                                          "wrap"};
    put_file("wrap.json", "{'use': 'shy'}");
    uint64_t hashes[SK_COUNT(SETTINGS)];
    for (size_t i = 0; i < SK_COUNT(SETTINGS); i++) {
        hashes[i] = LOAD(.set = {SETTINGS[i]})->scenario_hash;
    }
    check_all_differ(hashes, SK_COUNT(SETTINGS));
    for (size_t i = 0; i < SK_COUNT(LINEUPS); i++) {
        hashes[i] = LOAD(.red = LINEUPS[i])->lineup_hashes[SK_RED];
    }
    put_file("shy.json", "{'do': 'idle'}");
    hashes[SK_COUNT(LINEUPS)] = LOAD(.red = "wrap")->lineup_hashes[SK_RED];
    check_all_differ(hashes, SK_COUNT(LINEUPS) + 1);
}

static void reloading_reads_todays_files(void **state) {
    (void)state;
    const SkMatch *match = LOAD(BASE, "shy(near=1)", .set = {"red.anvil.speed=2"});
    SkMatch *same = sk_match_reload(NULL, match->origin, &(SkError){0});
    put_file("shy.json", "{'params': {'near': 1}, 'do': 'wait(near)'}");
    assert_int_equal(chdir("/"), 0);
    SkMatch *edited = sk_match_reload(NULL, match->origin, &(SkError){0});
    assert_true(same && edited);
    check_same_content(match, same);
    assert_int_equal(edited->scenario_hash, match->scenario_hash);
    assert_int_not_equal(edited->lineup_hashes[SK_RED], match->lineup_hashes[SK_RED]);
    sk_match_destroy(same);
    sk_match_destroy(edited);
}

static void a_lent_brain_outlives_its_match_and_loader(void **state) {
    (void)state;
    SkError error = {0};
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    SkMatch *original = sk_match_load(loader, BASE, "bt", "fsm", &error);
    SkMatch *sharer = sk_match_load(loader, BASE, "fsm", "bt", &error);
    SkMatch *elsewhere = sk_match_load(loader, "flags", "bt", "fsm", &error);
    assert_true(original && sharer && elsewhere);
    assert_ptr_equal(original->brains[0].brain, sharer->brains[1].brain);
    assert_ptr_not_equal(original->brains[0].brain, elsewhere->brains[0].brain);
    sk_match_destroy(elsewhere);
    sk_match_destroy(original);
    sk_loader_destroy(loader);
    check_same_content(sharer, LOAD(BASE, "fsm", "bt"));
    sk_match_destroy(sharer);
}

static void a_definition_doesnt_grow_with_counts(void **state) {
    (void)state;
    const SkMatch *few = LOAD("yardstick-1000v1000");
    const SkMatch *many = LOAD("yardstick-1000v1000", .set = {"red.agents[0].count=20000"});
    assert_true(many->scenario.agent_count > 20000);
    assert_int_equal(many->brain_count, 2);
    assert_in_range(strlen(many->outline), 0, strlen(few->outline) + 8);
}

static void numbers_read_back_exactly(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(1, 1);
    for (int i = 0; i < 5000; i++) {
        const float single = ldexpf(sk_pcg_unit(&rng), (int)sk_pcg_below(&rng, 60) - 30);
        const double wide = nextafter(sk_pcg_below(&rng, 1000) / 10.0, i % 2 ? 0 : 1e9);
        cJSON *pair = cJSON_CreateArray();
        cJSON_AddItemToArray(pair, sk_write_float(single));
        cJSON_AddItemToArray(pair, cJSON_CreateNumber(wide));
        char *text = sk_canonical_text(pair), *comma = NULL;
        assert_exactly(single, strtod(text + 1, &comma));
        assert_true(strtod(comma + 1, NULL) == wide);
        free(text);
        cJSON_Delete(pair);
    }
}

static cJSON *random_node(cJSON *node, SkPcg *rng, cJSON **parent) {
    do {
        *parent = node;
        const uint32_t size = (uint32_t)cJSON_GetArraySize(node);
        node = cJSON_GetArrayItem(node, (int)sk_pcg_below(rng, size));
    } while (node->child && sk_pcg_below(rng, 4) > 0);
    return node;
}

// A definition comes out of a database, which anyone may have written.
static void damaged_definitions_load_or_are_rejected(void **state) {
    (void)state;
    static const char *const VALUES[] = {"null", "0",  "-1",   "\"x\"", "\"\"",
                                         "[]",   "{}", "[{}]", NULL};
    put_file("team.json", RICH_LINEUP);
    const SkMatch *whole =
        LOAD(variant("'doors': [{'at': [5, 2], 'toggles': [1]}]"), "team", "shy");
    SkPcg rng = sk_pcg_seed(2, 1);
    int rejected = 0;
    for (int i = 0; i < 1000; i++) {
        cJSON *document = sk_match_document(whole), *parent = NULL;
        cJSON *node = random_node(document, &rng, &parent);
        cJSON *value = cJSON_Parse(VALUES[sk_pcg_below(&rng, SK_COUNT(VALUES))]);
        cJSON_DetachItemViaPointer(parent, node);
        if (node->string) {
            cJSON_AddItemToObject(parent, node->string, value);
        } else {
            cJSON_AddItemToArray(parent, value);
        }
        char *text = cJSON_PrintUnformatted(document);
        SkError error = {0};
        SkMatch *match = sk_match_restore(NULL, text, &error);
        assert_int_equal(match == NULL, error.count > 0);
        rejected += !match;
        sk_match_destroy(match);
        free(text);
        cJSON_Delete(node);
        cJSON_Delete(document);
    }
    assert_in_range(rejected, 500, 999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(a_definition_needs_no_files),
        LOADING_TEST(matchups_share_their_map_and_brains),
        LOADING_TEST(spelling_is_not_content),
        LOADING_TEST(lineups_keep_their_hash_anywhere),
        LOADING_TEST(every_change_is_another_hash),
        LOADING_TEST(reloading_reads_todays_files),
        LOADING_TEST(a_lent_brain_outlives_its_match_and_loader),
        LOADING_TEST(a_definition_doesnt_grow_with_counts),
        LOADING_TEST(numbers_read_back_exactly),
        LOADING_TEST(damaged_definitions_load_or_are_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
