// The four control brains are one policy, which is also written out here.
#include "game/loop/game.h"
#include "sim/base/build_info.h"
#include "sim/load/files/files.h"
#include "tests/unit/support/toy_host.h"

static const char *policy(const Toy *toy) {
    const bool near = toy->enemies > 0 && toy->entities[0].at.x < 5;
    return toy->health < 25 && near ? "flee" : toy->enemies > 0 ? "attack" : "patrol";
}

// A toy's `attack` never fails for want of a weapon, so it always has one.
static SkHost armed_host(SkArena *arena) {
    SkHost host = TOY_HOST;
    const size_t count = host.vocabulary.sense_count;
    SkSense *senses = SK_NEW(arena, SkSense, count + 2);
    memcpy(senses, host.vocabulary.senses, count * sizeof *senses);
    senses[count] = (SkSense){"ammo", "", SK_NUMBER, sk_read_fixed, .data = 1};
    senses[count + 1] = (SkSense){"damage", "", SK_NUMBER, sk_read_fixed, .data = 1};
    host.vocabulary.senses = senses;
    host.vocabulary.sense_count += 2;
    return host;
}

static void follows_the_policy(const char *method) {
    Toy *toy = toy_with("{'do': 'idle'}");
    char *path = sk_format("%s/scenarios/brains/control-%s.json", sk_home(), method);
    cJSON *json = sk_json_load(path, &toy->error);
    const SkHost host = armed_host(&toy->arena);
    const SkBrainDef def = {
        .source = sk_json_root(json, path), .host = &host, .findings = &toy->findings};
    toy->brain = sk_brain_compile(&def, &toy->arena, &toy->error);
    assert_string_equal(toy->error.text, "");
    assert_string_equal(toy->findings.text, "");
    assert_string_equal(sk_brain_method(toy->brain), method);
    cJSON_Delete(json);
    free(path);

    SkPcg rng = sk_pcg_seed(7, 0);
    const char *before = NULL;
    for (int tick = 0; tick < 5000; tick++) {
        toy->health = (float)(23 + sk_pcg_below(&rng, 4));
        toy->enemies = (float)sk_pcg_below(&rng, 3);
        toy->entities[0] = (ToyEntity){.at = {(float)(3 + sk_pcg_below(&rng, 4)), 0},
                                       .tags = toy->enemies > 0 ? TOY_ENEMY : 0};
        toy->sense_reads = 0;
        toy_play(toy, 1);
        const char *action = TOY_HOST.actions[toy->decision.action].name;
        assert_string_equal(action, policy(toy));
        assert_int_equal(toy->decision.previous, action == before ? SK_CONTINUED : SK_HALTED);
        assert_in_range(toy->sense_reads, 0, 1);
        before = action;
    }
    toy_free(toy);
}

static void every_method_follows_the_policy(void **state) {
    (void)state;
    follows_the_policy("bt");
    follows_the_policy("fsm");
    follows_the_policy("decision_tree");
    follows_the_policy("utility");
}

enum {
    AGENT_TICKS = 60000 // for each scenario; a larger game is cut short
};

// Of both squads playing this lineup, game after game.
static uint64_t hash_of_games(const char *scenario, const char *lineup) {
    SkError error = {0};
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    const char *const *members = &scenario;
    sk_loader_expand_suites(loader, &members, &(size_t){1}, &error);
    SkMatch *match = sk_match_load(loader, members[0], lineup, lineup, &error);
    assert_string_equal(error.text, "");
    SkGame *game = sk_game_create(match, false);
    uint64_t hash = 0, number = 0;
    for (int64_t left = AGENT_TICKS; left > 0; left -= sk_game_result(game).agent_ticks) {
        sk_game_reset(game, 1, ++number);
        while (sk_game_step(game) && sk_game_result(game).agent_ticks < left) {
        }
        hash = 31 * hash + sk_game_hash(game);
    }
    sk_game_destroy(game);
    sk_match_destroy(match);
    sk_loader_destroy(loader);
    return hash;
}

static void they_play_the_same_games_in_every_shipped_scenario(void **state) {
    (void)state;
    static const char *const OTHERS[] = {"control-fsm", "control-decision_tree", "control-utility"};
    SkArena arena = {0};
    int count = 0;
    const SkShipped *scenarios = sk_list_shipped(SK_SCENARIO_FILE, &count, &arena, &(SkError){0});
    assert_true(count > 0);
    for (int i = 0; i < count; i++) {
        const uint64_t expected = hash_of_games(scenarios[i].name, "control-bt");
        for (size_t other = 0; other < SK_COUNT(OTHERS); other++) {
            if (hash_of_games(scenarios[i].name, OTHERS[other]) != expected) {
                fail_msg("%s differs from control-bt in %s", OTHERS[other], scenarios[i].name);
            }
        }
    }
    sk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_follows_the_policy),
        cmocka_unit_test(they_play_the_same_games_in_every_shipped_scenario)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
