// Reading lineups from JSON and from the command line, and the roles that they give.
#include "ai/nav/nav.h"
#include "tests/unit/support/loading.h"

#include <stdio.h>
#include <string.h>

static const SkRole *role_of(const SkMatch *match, const char *agent) {
    return &match->roles[index_of(match, agent)];
}

static void the_most_specific_entry_wins(void **state) {
    (void)state;
    const SkMatch *match =
        LOAD(.red = "Soldier2 = fsm, bt, soldier=utility,anvil=shy(near=1, far=2)");
    assert_string_equal(brain_of(match, "red.soldier1"), "utility");
    assert_string_equal(brain_of(match, "red.soldier2"), "fsm");
    assert_string_equal(brain_of(match, "red.healer1"), "bt");
    assert_string_equal(brain_of(match, "red.anvil"), "shy(near=1,far=2)");
    assert_string_equal(brain_of(match, "blue.soldier2"), "bt");
    assert_string_equal(sk_brain_method(match->brains[role_of(match, "red.soldier2")->brain].brain),
                        "fsm");
    assert_ptr_equal(match->brains[role_of(match, "red.healer1")->brain].brain,
                     match->brains[role_of(match, "blue.scout1")->brain].brain);
}

static void labels(void **state) {
    (void)state;
    put_file("my team (2), a=b.json", "{'default': 'fsm'}");
    static const char *const CASES[][2] = {
        {"bt", "bt"},
        {"bt,healer=utility", "bt,healer=utility"},
        {"shy(near=0.4)", "shy(near=0.4)"},
        {"careful:shy(near=0.6)", "careful"},
        {"shy(far=max(1, 2))", "shy(far=max(1, 2))"},
        {"./shy.json", "shy"},
        {"./shy.json(near=2.5)", "./shy.json(near=2.5)"},
        {"my team (2), a=b.json", "my team (2), a=b"},
        {"ours: my team (2), a=b.json", "ours"},
    };
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        assert_string_equal(LOAD(.red = CASES[i][0])->labels[SK_RED], CASES[i][1]);
    }
    const SkMatch *match = LOAD(variant("'red': {'ai': {'healer': 'fsm', 'default': 'utility'}}"));
    assert_string_equal(match->labels[SK_RED], "utility,healer=fsm");
    assert_string_equal(match->labels[SK_BLUE], "bt");
}

static void entries_set_navigation_and_pace(void **state) {
    (void)state;
    put_file("team.json", "{'note': 'x', 'default': {'brain': 'shy(far=3)', 'think': 0.3,"
                          " 'steering': 'direct'}, 'healer': {'with': {'near': 2}},"
                          " 'soldier2': {'brain': 'fsm', 'pathfinder': 'AStar', 'think': 0.5}}");
    const SkMatch *match = LOAD(.red = "team");
    assert_string_equal(brain_of(match, "red.healer1"), "shy(near=2,far=3)");
    const SkRole *second = role_of(match, "red.soldier2"), *anvil = role_of(match, "red.anvil");
    assert_string_equal(SK_PATHFINDERS[second->pathfinder].name, "astar");
    assert_int_equal(second->steering, SK_STEERING_DIRECT);
    assert_int_equal(second->think.ticks, 5);
    assert_int_equal(anvil->think.ticks, 3);
    assert_int_equal(anvil->pathfinder, 0);
    assert_int_equal(role_of(match, "blue.scout1")->think.ticks, 0);
}

static void only_a_default_replaces_the_scenarios_ai(void **state) {
    (void)state;
    const char *file = variant("'red': {'ai': {'default': 'fsm', 'anvil': 'shy', 'healer':"
                               " {'brain': 'shy', 'with': {'near': 1}}, 'set': {'all.range': 2}}}");
    const SkMatch *over = LOAD(file, "healer=utility"), *replaced = LOAD(file, "bt");
    assert_string_equal(brain_of(over, "red.healer1"), "utility");
    assert_string_equal(brain_of(over, "red.anvil"), "shy");
    assert_string_equal(brain_of(over, "red.soldier1"), "fsm");
    assert_exactly(stats_of(over, "red.anvil")->range, 2);
    assert_string_equal(brain_of(replaced, "red.anvil"), "bt");
    assert_true(stats_of(replaced, "red.anvil")->range > 2);
    assert_string_equal(brain_of(LOAD(file, .set = {"red.ai.healer.with.far=5"}), "red.healer1"),
                        "shy(far=5,near=1)");
}

static void a_variant_keeps_the_default_that_it_doesnt_name(void **state) {
    (void)state;
    put_file(
        "child.json",
        "{'extends': '%s', 'red': {'ai': {'healer': 'shy'}}, 'blue': {'ai': {'default': 'bt'}}}",
        variant("'red': {'ai': 'fsm'}, 'blue': {'ai': 'fsm,scout=shy'}"));
    const SkMatch *match = LOAD("child");
    assert_string_equal(match->labels[SK_RED], "fsm,healer=shy");
    assert_string_equal(brain_of(match, "blue.scout1"), "bt");
}

static void stats_and_roster_change_sides(void **state) {
    (void)state;
    put_file("team.json", "{'default': 'bt', 'agents': [{'type': 'scout', 'count': 2},"
                          " {'type': 'tank', 'name': 'boss'}],"
                          " 'set': {'all.expertise': 0.5, 'scout.comm_range': 0}}");
    for (SkSquad side = 0; side < SK_SQUAD_COUNT; side++) {
        const SkMatch *match =
            side == SK_RED ? LOAD(BASE, "team", "fsm") : LOAD(BASE, "fsm", "team");
        const SkSquadDef *squad = &match->scenario.squads[side];
        const SkAgentDef *agents = &match->scenario.agents[squad->first];
        assert_int_equal(squad->count, 3);
        assert_string_equal(agents[2].name, side == SK_RED ? "red.boss" : "blue.boss");
        assert_exactly(agents[0].stats.comm_range, 0);
        assert_exactly(agents[2].stats.aim, 0.75);
        assert_exactly(stats_of(match, side == SK_RED ? "blue.scout1" : "red.anvil")->aim, 1);
    }
    const SkMatch *match = LOAD(.red = "team,scout.comm_range=4,boss=fsm,all.think=0.2");
    assert_exactly(stats_of(match, "red.scout2")->comm_range, 4);
    assert_string_equal(brain_of(match, "red.boss"), "fsm");
    assert_int_equal(match->roles[0].think.ticks, 2);
    check_contains(ERRORS(.red = "team", .set = {"red.agents[0].count=2"}), "affects nothing");
    check_contains(ERRORS(.red = "bt,all.speed=2", .set = {"red.anvil.speed=3"}),
                   "affects nothing");
}

static void switches_keep_their_order(void **state) {
    (void)state;
    put_file("team.json", "{'switches': [{'who': 'soldier2', 'if': 'time > 1', 'to': 'fsm'},"
                          " {'if': 'health < 5', 'to': 'shy', 'with': {'near': 1}},"
                          " {'who': 'Soldier', 'if': 'time >= 30', 'to': 'utility'}]}");
    const SkMatch *match = LOAD(.red = "team");
    const SkRole *role = role_of(match, "red.soldier2");
    static const char *const BRAINS[] = {"fsm", "shy(near=1)", "utility"};
    assert_int_equal(role->switch_count, 3);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(match->brains[role->switches[i].brain].name, BRAINS[i]);
    }
    assert_int_equal(role_of(match, "red.soldier1")->switch_count, 2);
    assert_int_equal(role_of(match, "red.anvil")->switch_count, 1);
    assert_int_equal(role_of(match, "blue.soldier2")->switch_count, 0);

    char many[4096] = "";
    for (int i = 0; i <= SK_MAX_SWITCHES; i++) {
        snprintf(strchr(many, 0), 64, ",{'if': 'time > %d', 'to': 'fsm'}", i);
    }
    put_file("team.json", "{'switches': [%s]}", many + 1);
    check_contains(ERRORS(.red = "team"), "more than the limit of 32 switches");
}

static void a_brain_that_begins_with_an_effect_is_no_lineup(void **state) {
    (void)state;
    static const char *const BRAINS[] = {
        "{'variables': {'v': 0}, 'set': {'v': 1}}",
        "{'squad_variables': {'v': 0}, 'parallel': [{'set': {'v': 1}}, {'do': 'idle'}]}",
        "{'messages': {'help': 1}, 'send': 'help'}"};
    for (size_t i = 0; i < SK_COUNT(BRAINS); i++) {
        put_file("effect.json", "%s", BRAINS[i]);
        assert_string_equal(brain_of(LOAD(.red = "effect"), "red.anvil"), "effect");
        assert_string_equal(brain_of(LOAD(.red = "bt,anvil=effect"), "red.anvil"), "effect");
    }
    put_file("team.json", "{'set': {'all.speed': 1}}");
    check_contains(ERRORS(.red = "bt,healer=team"), "team.json is a lineup");
}

static void bad_texts_are_named(void **state) {
    (void)state;
    put_file("team.json", "{'default': 'bt'}");
    static const char *const CASES[][2] = {
        {"", "a name is missing"},
        {"bt,", "a name is missing"},
        {":bt", "the label before the colon is missing"},
        {"utilty", "lineup \"utilty\": no brain or lineup \"utilty\"; did you mean \"utility\"?"},
        {"bt,fsm", "are both for everyone"},
        {"bt,default=fsm", "are both for everyone"},
        {"bt,red.healer=fsm", "can play either side; write healer=fsm"},
        {"bt,healer=", "a brain's name is missing"},
        {"bt,healer=fsm,Healer=bt", "\"Healer\" is repeated"},
        {"bt,heeler=fsm",
         "affects nothing: no agent has the type or name \"heeler\"; did you mean"},
        {"bt,scout=fsm", "affects nothing: the squad has no \"scout\""},
        {"tank=fsm,anvil=bt", "affects nothing"},
        {"bt,healer=team", "team.json is a lineup; name a brain here"},
        {"bt,all.sped=1", "all.sped: unknown key; did you mean \"speed\"?"},
        {"bt,all.speed=1,5", "write a decimal point"},
        {"base", "base.json is a scenario"},
        {"team(x=1)", "only a brain takes parameters"},
        {"shy(near=1", "lacks its closing bracket"},
        {"shy(near)", "write NAME=VALUE"},
        {"shy(near=0,4)", "write a decimal point"},
        {"shy(near=1,near=2)", "near: is repeated"},
        {"shy(naer=1)", "did you mean \"near\"?"},
    };
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        check_contains(ERRORS(.red = CASES[i][0]), CASES[i][1]);
    }
}

static void bad_files_are_named(void **state) {
    (void)state;
    put_file("broken.json", "{'do': 'atack(nearest_enemy)'}");
    static const char *const CASES[][2] = {
        {"'default': 3", "team.json: default: expected a brain's name"},
        {"'default': 'bt', 'all': 'fsm'", "team.json: all: means the same as \"default\""},
        {"'default': 'broken'", "broken.json: do: "},
        {"'healer': {'brian': 'bt'}", "healer.brian: unknown key; did you mean \"brain\"?"},
        {"'healer': {'brain': 'shy', 'with': {'near': 10}}", "team.json: healer.with.near: "},
        {"'default': 'shy', 'tank': 'fsm', 'anvil': {'with': {'near': 1}}", "add \"brain\""},
        {"'set': {'speed': 1}", "team.json: set.speed: name both who and which stat"},
        {"'set': {'all.speed': 1, 'all': {'speed': 2}}", "all.speed is repeated"},
        {"'set': {'supplier.speed': 1}", "team.json: set.supplier.speed: affects nothing"},
        {"'agents': [{'type': 'tnak'}]", "team.json: agents[0].type: no type \"tnak\""},
        {"'agents': [{'type': 'tank', 'at': [1, 1]}]", "can't place agents"},
        {"'agents': []", "team.json: agents: the squad is empty"},
        {"'switches': [{'to': 'fsm'}]", "team.json: switches[0].if: missing"},
        {"'switches': [{'if': 'tme > 1', 'to': 'fsm'}]", "team.json: switches[0].if: "},
        {"'switches': [{'who': 'x', 'if': '1', 'to': 'fsm'}]", "switches[0]: affects nothing"},
    };
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        put_file("team.json", "{%s}", CASES[i][0]);
        const char *errors = ERRORS(BASE, "team", "team");
        check_contains(errors, CASES[i][1]);
        assert_null(strchr(errors, '\n'));
    }
    check_contains(ERRORS(variant("'red': {'ai': {'default': {'brian': 'bt'}}}"), "fsm"),
                   "s.json: red.ai.default.brian: unknown key");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(the_most_specific_entry_wins),
        LOADING_TEST(labels),
        LOADING_TEST(entries_set_navigation_and_pace),
        LOADING_TEST(only_a_default_replaces_the_scenarios_ai),
        LOADING_TEST(a_variant_keeps_the_default_that_it_doesnt_name),
        LOADING_TEST(stats_and_roster_change_sides),
        LOADING_TEST(switches_keep_their_order),
        LOADING_TEST(a_brain_that_begins_with_an_effect_is_no_lineup),
        LOADING_TEST(bad_texts_are_named),
        LOADING_TEST(bad_files_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
