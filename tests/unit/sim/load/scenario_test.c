// Loading scenarios from files.
#include "sim/load/files/files.h"
#include "tests/unit/support/loading.h"

#include <string.h>
#include <sys/stat.h>

static void defaults_and_names(void **state) {
    (void)state;
    const SkMatch *match = LOAD(BASE);
    const SkScenario *scenario = &match->scenario;
    static const char *const NAMES[] = {"red.soldier1",  "red.soldier2", "red.soldier3",
                                        "red.healer1",   "red.anvil",    "blue.soldier1",
                                        "blue.soldier2", "blue.scout1"};
    assert_int_equal(scenario->agent_count, SK_COUNT(NAMES));
    for (int i = 0; i < scenario->agent_count; i++) {
        assert_string_equal(scenario->agents[i].name, NAMES[i]);
        assert_string_equal(brain_of(match, NAMES[i]), "bt");
    }
    assert_int_equal(scenario->time_limit, 1500);
    assert_int_equal(scenario->squads[SK_BLUE].first, 5);
    assert_int_equal(scenario->squads[SK_BLUE].spawn, SK_SPAWN_FORMATION);
    assert_string_equal(match->scenario_label, "base");
}

static void agent_beats_type_beats_parent(void **state) {
    (void)state;
    const SkMatch *match = LOAD(variant(
        "'types': {'elite': {'extends': 'Sniper', 'damage': 40, 'expertise': 0.5, 'aim': 0.9},"
        "          'Sniper': {'range': 20, 'damage': 30, 'max_ammo': 7, 'expertise': 0.2}},"
        "'red': {'agents': [{'type': 'ELITE', 'range': 25, 'health': 60}, {'type': 'elite'},"
        "                   {'type': 'sniper', 'name': 'guard', 'count': 2, 'max_health': 55}]}"));
    const SkStats *first = stats_of(match, "red.elite1"), *guard = stats_of(match, "red.guard2");
    assert_exactly(first->range, 25);
    assert_exactly(stats_of(match, "red.elite2")->range, 20);
    assert_exactly(first->damage, 40);
    assert_exactly(first->speed, 3);
    assert_exactly(first->health, 60);
    assert_exactly(first->aim, 0.9);
    assert_exactly(first->blunder_rate, 0.125);
    assert_exactly(guard->health, 55);
    assert_exactly(guard->ammo, 7);
    assert_exactly(guard->aim, 0.6);
}

static void tags_are_the_type_and_its_own(void **state) {
    (void)state;
    const SkMatch *match =
        LOAD(variant("'types': {'tank': {'tags': ['Heavy', 'heavy', 'tank']}},"
                     "'red': {'agents': [{'type': 'tank'}, {'type': 'tank', 'tags': ['boss']}]}"));
    const SkAgentDef *agents = match->scenario.agents;
    const char *const *names = match->scenario.tag_names;
    assert_string_equal(names[SK_TAG_ALLY], "ally");
    assert_string_equal(names[SK_TAG_ENEMY], "enemy");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(agents[i].tag_count, 3);
        assert_string_equal(names[agents[i].tags[0]], "tank");
        assert_string_equal(names[agents[i].tags[1]], i ? "boss" : "heavy");
        assert_string_equal(names[agents[i].tags[2]], "red");
    }
}

static void extends_merges_objects_and_replaces_arrays(void **state) {
    (void)state;
    const SkMatch *match = LOAD(variant("'types': {'soldier': {'speed': 4}}, 'time_limit': 0.01,"
                                        "'blue': {'agents': [{'type': 'tank'}]},"
                                        "'red': {'set': {'anvil.facing': 90}}"));
    assert_exactly(stats_of(match, "red.soldier1")->speed, 4);
    assert_exactly(stats_of(match, "red.soldier1")->damage, 10);
    assert_exactly(match->scenario.agents[index_of(match, "red.anvil")].facing, 90);
    assert_exactly(match->scenario.squads[SK_BLUE].base.x, 10);
    assert_int_equal(match->scenario.squads[SK_BLUE].count, 1);
    assert_int_equal(match->scenario.time_limit, 1);
}

static void names_are_looked_up_beside_their_file(void **state) {
    (void)state;
    assert_int_equal(mkdir("a b", 0700), 0);
    put_file("a b/field.map", "type octile\nheight 1\nwidth 9\nmap\n.........\n");
    put_file("a b/bt.json", "{'do': 'idle'}");
    put_file("a b/near.json", "{'use': 'bt'}");
    put_file(
        "a b/layout.json",
        "{'map': 'field', 'red': {'base': [1, 0.5], 'ai': 'bt', 'agents': [{'type': 'scout'}]},"
        " 'blue': {'base': [8, 0.5], 'ai': 'BT', 'agents': [{'type': 'scout'}]}}");
    put_file("top.json", "{'extends': 'a b/layout.json', 'blue': {'ai': 'bt'}}");
    const SkMatch *match = LOAD("top");
    assert_int_equal(match->scenario.map.width, 9);
    assert_string_equal(sk_brain_method(match->brains[match->roles[0].brain].brain), "action");
    assert_string_equal(sk_brain_method(match->brains[match->roles[1].brain].brain), "bt");

    const uint64_t beside = LOAD("a b/layout", "near")->lineup_hashes[SK_RED];
    put_file("near.json", "{'do': 'wander'}");
    assert_int_not_equal(LOAD("a b/layout", "near")->lineup_hashes[SK_RED], beside);
    check_contains(ERRORS("dual"), "no scenario \"dual\"; did you mean \"duel\"?");
    check_contains(ERRORS("./duel.json"), "there is no file ./duel.json");
    check_contains(ERRORS("shy"), "shy.json is a brain; name a scenario here");
}

static void settings_change_any_value(void **state) {
    (void)state;
    const SkMatch *match = LOAD(.set = {"types.Soldier.damage=15", " red.anvil.speed = .5 ",
                                        "blue.agents[0].count=4", "blue.base=[9, 1.5]"});
    assert_exactly(stats_of(match, "blue.soldier4")->damage, 15);
    assert_exactly(stats_of(match, "red.anvil")->speed, 0.5);
    assert_exactly(match->scenario.squads[SK_BLUE].base.y, 1.5);
    match = LOAD(.set = {"red.soldier2.range=1", "red.all.range=3", "red.soldier.range=2",
                         "red.ai=fsm"});
    assert_exactly(stats_of(match, "red.soldier2")->range, 1);
    assert_exactly(stats_of(match, "red.soldier1")->range, 2);
    assert_exactly(stats_of(match, "red.anvil")->range, 3);
    assert_string_equal(brain_of(match, "red.anvil"), "fsm");
}

static void bad_settings_are_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"damage", "--set: \"damage\": write PATH=VALUE"},
        {"time_limit=", "--set: time_limit: the value is missing"},
        {"time_limt=3", "--set: time_limt: unknown key; did you mean \"time_limit\"?"},
        {"types.soldier.damag=3", "--set: types.soldier.damag: unknown key; did you mean"},
        {"types.soldier.damage=-1", "--set: types.soldier.damage: -1 is out of range"},
        {"types.soldier.damage=inf", "is out of range"},
        {"types.soldier.damage=1,5", "write a decimal point"},
        {"types.solder.damage=1", "affects nothing: no agent has the type or name \"solder\"; did"},
        {"types.supplier.speed=1", "--set: types.supplier.speed: affects nothing"},
        {"types.supplier.extends=tank", "--set: types.supplier.extends: affects nothing"},
        {"types.tank.speed=1", "--set: types.tank.speed: affects nothing"},
        {"blue.anvil.speed=1", "--set: blue.anvil.speed: affects nothing"},
        {"red.agents[7].count=1", "affects nothing"},
        {"note=x", "--set: note: affects nothing"},
        {"red.anvil.at=[12, 1]", "--set: red.anvil.at: [12, 1] lies outside the map"},
    };
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        check_contains(ERRORS(.set = {CASES[i][0]}), CASES[i][1]);
    }
    check_contains(ERRORS(.set = {"time_limit=1", "Time_limit=2"}), "is set twice");
    check_contains(ERRORS(.red = "bt", .set = {"red.ai=fsm"}), "--set: red.ai: affects nothing");
}

static void a_setting_needs_an_effect_in_one_scenario_only(void **state) {
    (void)state;
    SkError error = {0};
    SkLoader *loader = sk_loader_create((const char *[]){"red.anvil.speed=2"}, 1, &error);
    sk_match_destroy(sk_match_load(loader, "duel", "bt,healer=fsm", NULL, &error));
    SkError early = {0};
    assert_false(sk_loader_check_used(loader, &early));
    assert_int_equal(early.count, 2);
    sk_match_destroy(sk_match_load(loader, BASE, "bt,healer=fsm", NULL, &error));
    assert_true(sk_loader_check_used(loader, &error));
    assert_string_equal(error.text, "");
    sk_loader_destroy(loader);
}

static void doors_are_read(void **state) {
    (void)state;
    const char *file = variant("'doors': [{'name': 'gate', 'at': [5, 2], 'size': [2, 1],"
                               " 'toggles': [1.24, 30]}, {'at': [6, 0], 'open': true}]");
    const SkDoorDef *doors = LOAD(file)->scenario.doors;
    assert_string_equal(doors[0].name, "gate");
    assert_true(sk_same_cell(doors[0].size, sk_cell(2, 1)) && !doors[0].open && doors[1].open);
    assert_int_equal(doors[0].toggle_count, 2);
    assert_int_equal(doors[0].toggles[0], 12);
    assert_int_equal(doors[0].toggles[1], 300);
    assert_true(LOAD(file, .set = {"doors[0].open=true"})->scenario.doors[0].open);
}

#define RED(agents) "'red': {'agents': [" agents "]}"

static void faults_name_file_place_and_fix(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {RED("{'type': 'tank'}, {'type': 'tank'}, {'type': 'solder'}"),
         "s.json: red.agents[2].type: no type \"solder\"; did you mean \"soldier\"?"},
        {RED(""), "s.json: red.agents: the squad is empty"},
        {RED("{'type': 'tank', 'count': 0}"), "s.json: red.agents: the squad is empty"},
        {RED("{'count': 2}"), "s.json: red.agents[0].type: missing"},
        {RED("{'type': 'tank', 'count': 1.5}"), "red.agents[0].count: expected a whole number"},
        {RED("{'type': 'tank', 'count': 99999}"), "100002 agents are more than the limit"},
        {RED("{'type': 'tank', 'speed': '3'}"), "speed: expected a number, without quotes"},
        {RED("{'type': 'tank', 'speed': 1e999}"), "speed: inf is out of range"},
        {RED("{'type': 'tank', 'ammo': 0.5}"), "ammo: expected a whole number"},
        {RED("{'type': 'soldier', 'count': 9, 'health': 101}"), "101 is more than the 100"},
        {RED("{'type': 'tank', 'at': [4, 5, 3, 5]}"), "at: expected two numbers"},
        {RED("{'type': 'tank', 'at': [3, 6]}"), "at: [3, 6] lies outside the map"},
        {RED("{'type': 'tank', 'at': [5.5, 2.5]}"), "is not on floor"},
        {RED("{'type': 'tank'}, {'type': 'scout', 'name': 'Tank1'}"), "two agents are named"},
        {RED("{'type': 'tank', 'name': 'all'}"), "name: \"all\" is a reserved name"},
        {RED("{'type': 'tank', 'name': 'a\\u001b[2J'}"), "has a control character"},
        {RED("{'type': 'tank', 'pathfinder': 'astr'}"), "did you mean \"astar\"?"},
        {RED("{'type': 'tank', 'tags': 'x'}"), "tags: expected a list"},
        {"'red': {'spawn': 'scater'}", "s.json: red.spawn: no way to spawn \"scater\"; did you"},
        {"'red': {'bsae': [1, 1]}", "s.json: red.bsae: unknown key; did you mean \"base\"?"},
        {"'red': {'set': {'anvl.speed': 1}}", "affects nothing"},
        {RED("{'type': 'tank', 'name': 'Ren\xE9'}"), "save the file as UTF-8"},
        {"'time_limit': 1,", "remove the comma"},
        {"'doors': [{}, ]", "remove the comma"},
        {"'time_limit': 1,5", "write a decimal point"},
        {"'time_limit': '1,5'", "write a decimal point"},
        {"'time_limit': .5", "write a 0 before"},
        {"'time_limit': NaN", "no NaN or infinity"},
        {"'time_limit': -Infinity", "no NaN or infinity"},
        {"// why\n'time_limit': 1", "no comments"},
        {"'time_limit': 1 /* why */", "no comments"},
        {"\u201Ctime_limit\u201D: 1", "plain double quotes"},
        {"'map': 'maps\\arena.map'", "part folders with /"},
        {"'note': 'a\\u0000b'", "text cannot hold \\u0000"},
        {"'time_limit\\u0000x': 1", "text cannot hold \\u0000"},
        {"'note': 'a\\\\\\u0000'", "text cannot hold \\u0000"},
        {"'note': 'a\\\\u0000\\u00e9', 'red': 3", "red: expected an object"},
        {"'map': 'C:\\users.map'", "part folders with /"},
        {"'time_limit':\u00A01", "no-break space"},
        {"\u00A0'time_limit': 1", "no-break space"},
        {"'note': True", "in lower case"},
        {"'red': {", "it ends too early"},
        {"'red': 3", "s.json: red: expected an object"},
        {"'time_limit': 0", "s.json: time_limit: a game needs some time"},
        {"'time_limit': 1, 'TIME_LIMIT': 2", "is repeated"},
        {"'objective': 'win'", "s.json: objective: no objective \"win\""},
        {"'note': 3", "s.json: note: expected text"},
        {"'map': ['...', '..']", "s.json: map[1]: this row has 2 cells, but the map is 3 wide"},
        {"'map': ['.......', '.......', '.......', '.......']",
         "base.json: blue.base: [10, 3] lies"},
        {"'map': 'arina'", "s.json: map: no map \"arina\"; did you mean \"arena\"?"},
        {"'types': {'a': {'extends': 'b'}, 'b': {'extends': 'a'}}", "in a circle"},
        {"'types': {'soldier': {'extends': 'tank'}}", "s.json: types.soldier.extends: "},
        {"'types': {'a': {'extends': 'tnak'}}", "s.json: types.a.extends: no type \"tnak\""},
        {"'types': {'a': {'at': [1, 1]}}", "s.json: types.a.at: types and lineups serve either"},
        {"'doors': [{'at': [11, 0], 'size': [2, 1]}]", "doors[0]: reaches outside the map"},
        {"'doors': [{'at': [1, 0], 'toggles': [2, 2.01]}]", "toggles[1]: list the times in rising"},
        {"'doors': [{'at': [1, 0], 'size': [2, 1]}, {'at': [2, 0]}]",
         "overlaps the door \"door1\""},
        {"'doors': {'0': {}}", "doors: expected a list"},
    };
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        const char *errors = ERRORS(variant(CASES[i][0]));
        check_contains(errors, CASES[i][1]);
        if (strchr(errors, '\n')) {
            fail_msg("one fault gave several messages:\n%s", errors);
        }
    }
}

static void faults_are_found_in_extended_files(void **state) {
    (void)state;
    put_file("child.json", "{'extends': '%s'}", variant("'types': {'tank': {'speed': -1}}"));
    check_contains(ERRORS("child"), "s.json: types.tank.speed: -1 is out of range");
    put_file("s.json", "{'extends': './child.json'}");
    check_contains(ERRORS("child"), "s.json: extends: child.json and s.json extend each other");
}

static void names_may_be_in_any_script(void **state) {
    (void)state;
    const char *file = variant(
        "'types': {'狙击手': {}}," RED("{'type': '狙击手'}, {'type': 'tank', 'name': 'Zoë'}"));
    const SkMatch *match = LOAD(file, "bt,狙击手=fsm", .set = {"red.Zoë.speed=1"});
    assert_string_equal(brain_of(match, "red.狙击手1"), "fsm");
    assert_exactly(stats_of(match, "red.Zoë")->speed, 1);
}

static void deep_nesting_is_named(void **state) {
    (void)state;
    char brackets[5000] = "";
    memset(brackets, '[', sizeof brackets - 1);
    put_file("s.json", "{'map': %s", brackets);
    assert_string_equal(ERRORS("s"), "s.json: nested deeper than the limit of 200");
}

static void shipped_files_are_listed(void **state) {
    (void)state;
    SkArena arena = {0};
    int count = 0;
    const SkShipped *list = sk_list_shipped(SK_SCENARIO_FILE, &count, &arena, &(SkError){0});
    assert_true(count >= 5);
    for (int i = 0; i < count; i++) {
        assert_string_not_equal(list[i].name, "types");
        assert_null(strstr(list[i].summary, ". "));
    }
    const int row = sk_find_row("arena", list, (size_t)count, sizeof *list);
    assert_true(row >= 0 && *list[row].summary);
    sk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(defaults_and_names),
        LOADING_TEST(agent_beats_type_beats_parent),
        LOADING_TEST(tags_are_the_type_and_its_own),
        LOADING_TEST(extends_merges_objects_and_replaces_arrays),
        LOADING_TEST(names_are_looked_up_beside_their_file),
        LOADING_TEST(settings_change_any_value),
        LOADING_TEST(bad_settings_are_named),
        LOADING_TEST(a_setting_needs_an_effect_in_one_scenario_only),
        LOADING_TEST(doors_are_read),
        LOADING_TEST(faults_name_file_place_and_fix),
        LOADING_TEST(faults_are_found_in_extended_files),
        LOADING_TEST(names_may_be_in_any_script),
        LOADING_TEST(deep_nesting_is_named),
        LOADING_TEST(shipped_files_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
