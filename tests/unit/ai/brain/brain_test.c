// What all methods share: errors, findings, `use`, flattening, memory, pacing, tracing, plug-ins.
#include "ai/brain/method.h"
#include "ai/brain/outline.h"
#include "tests/unit/support/toy_host.h"

#include <skirmish/brain.h>

static int set_up(void **state) {
    *state = toy_with("{'do': 'idle'}");
    return 0;
}

static int tear_down(void **state) {
    toy_free(*state);
    return 0;
}

#define FSM(keys) "{'method': 'fsm', 'initial': 'x', " keys "}"
#define FUZZY(value, sets, rule)                                                                   \
    "{'method': 'fuzzy', 'root': {'do': 'go(o)'}, 'inputs': {'i': {'value': '" value               \
    "', 'sets': {'low': " sets "}}},"                                                              \
    "'outputs': {'o': {'sets': {'big': [0, 1, 2]}}}, 'rules': [{'if': '" rule                      \
    "', 'then': 'o is big'}]}"

static void errors_name_the_place_and_the_fix(void **state) {
    static const char *const cases[][2] = {
        {"{'selector': [{'do': 'idle'}, {'do': 'atack(base)'}]}",
         "toy.json: selector[1].do: no action \"atack\"; did you mean \"attack\"?"},
        {"{'do': 'attack'}", "too few arguments; write attack(thing)"},
        {"{'do': 'idle, idle'}", "one action alone"},
        {"{'do': 'idle', 'holt': 1}", "holt: unknown key; did you mean \"hold\"?"},
        {"{'secuence': []}", "did you mean \"sequence\"?"},
        {"{'if': 'a', 'doo': 'idle'}", "did you mean \"do\"?"},
        {"{'sequence': []}", "is empty"},
        {"{'sequence': ['idle']}", "expected a node, such as {\"do\": \"idle\"}"},
        {"{'sequence': [{}]}", "this node does nothing"},
        {"{'do': 'idle', 'invert': {'do': 'idle'}}", "can't be both"},
        {"{'states': {}}", "needs a \"method\" beside it: fsm, decider"},
        {"{'method': 'tb'}", "no method \"tb\""},
        {"{'method': 'bt'}", "root: missing; add this key"},
        {"{'invert': {'do': 'idle', 'params': {}}}", "it belongs at the top"},
        {"{'do': 'idle', 'hold': 'health'}", "must be known before the game"},
        {"{'do': 'idle', 'hold': -1}", "out of range"},
        {"{'repeat': {'do': 'idle'}, 'times': 1.5}", "a whole number"},
        {"{'parallel': [{'do': 'idle'}], 'successes': 2}", "out of range; use 1 to 1"},
        {FSM("'states': {'x': {'do': 'idle', 'next': [{'to': 'xx'}]}}"),
         "states.x.next[0].to: no state \"xx\"; did you mean \"x\"?"},
        {FSM("'states': {'x': {'do': 'idle', 'exit': {'do': 'idle'}}}"), "takes no time"},
        {"{'method': 'utility', 'options': [{'do': 'idle'}]}", "needs a \"score\""},
        {"{'method': 'utility', 'options': [{'do': 'idle', 'considerations': [{'input': 1, "
         "'midpoint': 1}]}]}",
         "a linear curve has no such key"},
        {"{'method': 'rules', 'rules': [{'do': 'idle', 'weight': 2}]}",
         "only under \"match\": \"random\""},
        {FUZZY("a", "[0, 1, 2]", "i is lov"), "column 6: no set \"lov\"; did you mean \"low\"?"},
        {FUZZY("a", "[0, 1, 2]", "i < 1"), "expected \"is\""},
        {FUZZY("a", "[2, 1, 0]", "i is low"), "out of range"},
        {FUZZY("random()", "[0, 1, 2]", "i is low"), "can't be random()"},
        {"{'first_valid': [{'do': 'idle'}]}", "belongs in the tree of a \"decider\""},
        {"{'method': 'decider', 'states': ['s.t'], 'root': {'do': 'idle', 'if': 'state.s.u'}}",
         "did you mean \"state.s.t\"?"},
        {"{'method': 'decider', 'root': {'do': 'idle', 'state': 'x'}}", "no declared state \"x\""},
        {"{'set': {'n': 1}}", "no variable \"n\" is declared"},
        {"{'variables': {'n': 0}, 'set': {'n': 'base'}}", "is a thing, not a number"},
        {"{'variables': {'health': 0}, 'do': 'idle'}", "a sense has this name"},
        {"{'params': {'p q': 1}, 'do': 'idle'}", "can't use this name"},
        {"{'params': {'p': {'value': 2, 'range': [0, 1]}}, 'do': 'idle'}", "outside the range"},
        {"{'use': {'params': {'reach': 1}, 'do': 'go(reach)'}, 'with': {'rech': 2}}",
         "did you mean \"reach\"?"},
        {"{'subtrees': {'x': {'use': 'y'}, 'y': {'use': 'x'}}, 'use': 'x'}", "x uses y uses x"},
        {"{'subtrees': [{}], 'use': 'x'}", "expected an object"},
        {"{'think': {'on': ['hurt']}, 'do': 'idle'}", "no event \"hurt\""},
    };
    Toy *toy = *state;
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        assert_false(toy_compile(toy, cases[i][0]));
        assert_contains(toy->error.text, cases[i][1]);
    }
    assert_false(
        toy_compile(toy, "{'sequence': [{'if': 'x'}, {'do': 'y'}, {'do': 'idle', 'z': 1}]}"));
    assert_int_equal(toy->error.count, 3);
}

static void findings_point_at_what_can_never_matter(void **state) {
    static const char *const cases[][2] = {
        {FSM("'states': {'x': {'do': 'idle'}, 'y': {'do': 'idle', 'next': [{'to': 'x'}]}}"),
         "states.y: this state is unreachable"},
        {FSM("'states': {'x': {'do': 'idle', 'next': [{'if': 'a < 5', 'to': 'x'}, {'if': 'a < 3 "
             "and b', 'to': 'x'}]}}"),
         "next[1]: can never run"},
        {"{'selector': [{'do': 'idle'}, {'do': 'go(1)'}]}", "selector[1]: can never run"},
        {"{'sequence': [{'repeat': {'do': 'win(1, 1)'}}, {'do': 'go(1)'}]}",
         "an earlier step never succeeds"},
        {"{'if': 'a < 1 and b and a > 2', 'do': 'idle'}", "always false"},
        {"{'if': 'distance(base) < 0', 'do': 'idle'}", "always false"},
        {"{'test': 'a > 2', 'then': {'test': 'a > 1', 'then': {'do': 'idle'}, 'else': {'do': "
         "'idle'}}}",
         "its \"else\" can never run"},
        {"{'switch': 'a', 'cases': [{'below': 3, 'do': 'idle'}, {'is': 1, 'do': 'idle'}]}",
         "an earlier case"},
        {"{'method': 'utility', 'options': [{'score': '0 - distance(base)', 'do': 'idle'}]}",
         "never above 0"},
        {"{'method': 'goap', 'facts': {'p': 'a', 'q': 'b'}, 'goals': {'g': {'wants': {'p': "
         "true}}}, 'actions': {'x': {'do': 'idle', 'gives': {'q': true}}}}",
         "leads to no goal"},
        {"{'params': {'p': 1}, 'do': 'idle'}", "params.p: this parameter is never used"},
        {"{'variables': {'n': 1}, 'set': {'n': 2}}", "never read"},
        {"{'subtrees': {'x': {'do': 'idle'}}, 'do': 'idle'}", "this subtree is never used"},
        {"{'invert': {'use': {'think': 1, 'do': 'idle'}}}", "has no effect"},
        // Sound brains: a parameter can be changed, and an action can fail.
        {"{'params': {'p': 0}, 'selector': [{'if': 'p', 'do': 'idle'}, {'do': 'attack(base)'}, "
         "{'do': 'idle'}]}",
         ""},
        {"{'reactive_selector': [{'if': 'random() < 0.5', 'do': 'idle'}, {'if': 'random() < 0.5', "
         "'do': 'idle'}]}",
         ""},
    };
    Toy *toy = *state;
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        assert_true(toy_compile(toy, cases[i][0]));
        assert_contains(toy->findings.text, cases[i][1]);
        assert_int_equal(toy->findings.count > 0, *cases[i][1] != '\0');
    }
}

static void each_use_has_its_own_parameters_and_state(void **state) {
    (void)state;
    Toy *toy = toy_with("{'params': {'n': 2}, 'subtrees': {'job': {'params': {'id': 1, 'ticks': "
                        "{'value': 1}}, 'do': 'win(id, ticks)'}},"
                        "'sequence': [{'use': 'job'}, {'USE': 'Job', 'with': {'id': 'health / 10', "
                        "'ticks': 'n + 1'}}]}");
    assert_string_equal(toy_play(toy, 6), "1 10 10 10 - 1");
    toy_free(toy);
}

static bool find_in_brains(void *brains, const SkJson *name, SkJson *brain, SkError *error) {
    const cJSON *found = cJSON_GetObjectItem(brains, name->node->valuestring);
    *brain = sk_json_root(found, name->node->valuestring);
    return found || sk_json_reject(name, error, "no such brain");
}

// Of the brain "main" among the brains. Release with free().
static char *flat_text(const char *brains_json, const char *with_json, SkError *error) {
    cJSON *brains = toy_json(brains_json), *with = toy_json(with_json);
    const SkBrainLibrary library = {brains, .find = find_in_brains};
    const SkBrainDef def = {.source = sk_json_root(cJSON_GetObjectItem(brains, "main"), "main"),
                            .with = sk_json_root(with, "lineup"),
                            .host = &TOY_HOST,
                            .library = &library};
    cJSON *flat = sk_brain_flatten(&def, error);
    char *text = flat ? cJSON_PrintUnformatted(flat) : NULL;
    cJSON_Delete(flat);
    cJSON_Delete(with);
    cJSON_Delete(brains);
    return text;
}

static void a_flat_brain_is_its_content_alone(void **state) {
    Toy *toy = *state;
    char *first =
        flat_text("{'main': {'note': 'x', 'params': {'p': {'value': 1, 'note': 'y'}}, 'sequence': "
                  "[{'use': 'a/b.json', 'with': {'note': 'p'}}, {'use': 'copy'}]},"
                  "'a/b.json': {'params': {'note': 7}, 'do': 'win(note, 1)'}, 'copy': {'do': "
                  "'win(note, 1)', 'params': {'note': 7}}}",
                  "{'P': 3}", &toy->error);
    char *second = flat_text("{'main': {'Sequence': [{'with': {'note': 'p'}, 'use': 'own'}, "
                             "{'use': {'params': {'note': 7}, 'do': 'win(note, 1)', 'note': 'z'}}],"
                             "'subtrees': {'own': {'params': {'note': 7}, 'do': 'win(note, 1)'}}, "
                             "'params': {'p': {'value': 3}}}}",
                             "{}", &toy->error);
    assert_string_equal(first, second);
    assert_null(strstr(first, "json"));
    assert_true(toy_compile(toy, first));
    assert_string_equal(toy_play(toy, 2), "3 7");
    free(first);
    free(second);
    assert_null(flat_text("{'main': {'use': 'other'}, 'other': {'invert': {'use': 'main'}}}", "{}",
                          &toy->error));
    assert_contains(toy->error.text, "main uses other uses main");
}

// Each brain uses the next twice.
static const char *doubling_brains(Toy *toy, int levels) {
    const char *text = "{'main': {'use': 'b0'}";
    for (int i = 0; i < levels; i++) {
        text = sk_arena_format(&toy->arena,
                               "%s, 'b%d': {'selector': [{'use': 'b%d'}, {'use': 'b%d'}]}", text, i,
                               i + 1, i + 1);
    }
    return sk_arena_format(&toy->arena, "%s, 'b%d': {'do': 'attack(nearest_enemy)'}}", text,
                           levels);
}

static void uses_are_written_once_and_counted_each_time(void **state) {
    Toy *toy = *state;
    char *flat = flat_text(doubling_brains(toy, 12), "{}", &toy->error);
    assert_in_range(strlen(flat), 100, 1000);
    assert_true(toy_compile(toy, flat));
    assert_int_equal(sk_brain_node_count(toy->brain), 4 * 4096 - 2);
    assert_in_range(sk_brain_state_size(toy->brain), 8, 40);
    free(flat);
    assert_null(flat_text(doubling_brains(toy, 60), "{}", &toy->error));
    assert_contains(toy->error.text, "limit of 100000 nodes");
    assert_int_equal(toy->error.count, 1);
}

static void variables_keep_numbers_points_and_agents(void **state) {
    (void)state;
    Toy *toy = toy_with("{'variables': {'x': 1, 'y': 2, 'foe': 'nothing', 'spot': null}, 'method': "
                        "'rules', 'rules': ["
                        "{'if': 'a', 'set': {'x': 'y', 'y': 'x', 'foe': 'nearest_enemy', 'spot': "
                        "'position(nearest_enemy)'}},"
                        "{'if': 'exists(foe)', 'do': 'go(foe.x)'}, {'if': 'exists(spot)', 'do': "
                        "'go(spot.x)'}, {'do': 'go(10 * x + y)'}]}");
    assert_string_equal(toy_play(toy, 1), "12");
    toy->a = 1;
    assert_string_equal(toy_play(toy, 2), "21 12");
    toy->entities[4] = (ToyEntity){{5, 0}, TOY_ENEMY, 1};
    assert_string_equal(toy_play(toy, 1), "5");
    toy->a = 0;
    toy->entities[4].at.x = 6;
    assert_string_equal(toy_play(toy, 1), "6");
    toy->entities[4].tags = 0;
    assert_string_equal(toy_play(toy, 1), "5");
    toy_free(toy);
}

static void the_squads_words_go_through_the_host(void **state) {
    (void)state;
    Toy *toy = toy_with(
        "{'squad_variables': {'plan': 4}, 'messages': {'help': 0.2}, 'method': 'rules', 'rules': ["
        "{'if': 'a', 'set': {'plan': 5}}, {'if': 'b', 'send': 'help', 'about': 'nearest_enemy'},"
        "{'if': 'exists(help)', 'do': 'go(help.x)'}, {'do': 'go(plan)'}]}");
    toy->a = toy->b = 1;
    assert_string_equal(toy_play(toy, 1), "4");
    assert_int_equal(toy->posts, 1);
    assert_string_equal(sk_brain_channel(toy->brain, toy->posted_channel).name, "plan");
    sk_brain_receive(toy->brain, toy->state, toy->posted_channel, toy->posted, toy->tick);
    sk_brain_receive(toy->brain, toy->state, 1, (SkValue){.thing = {{8, 0}, 3, 0}}, toy->tick);
    assert_string_equal(toy_play(toy, 3), "8 8 5");
    toy_free(toy);
}

// `paces` has a letter for each tick: t thinks, . carries on, e thinks if the action ends.
static void paced(const char *json, const char *paces, const char *story) {
    Toy *toy = toy_with(json);
    const char *told = "";
    for (const char *now = paces; *now; now++) {
        const SkPace pace = *now == 't' ? SK_THINK : *now == 'e' ? SK_THINK_IF_ENDED : SK_CARRY_ON;
        told = sk_arena_format(&toy->arena, "%s%s%s", told, *told ? " " : "", toy_step(toy, pace));
    }
    assert_string_equal(told, story);
    toy_free(toy);
}

static void actions_carry_on_between_decisions(void **state) {
    (void)state;
    const char *steps = "{'sequence': [{'do': 'win(1, 2)'}, {'selector': [{'do': 'lose(2, 1)'}, "
                        "{'do': 'win(3, 1)'}]}]}";
    paced(steps, "t...t.t.t", "1 1 - - 2 - 3 - 1");
    paced(steps, "teeeee", "1 1 2 3 1 1");
    paced("{'reactive_selector': [{'if': 'time > 0', 'do': 'go(9)'}, {'do': 'go(time)'}]}", "t..t",
          "0 0.1 0.2 9");
    paced("{'method': 'decider', 'root': {'all_valid': [{'do': 'win(1, 2)'}, {'do': 'win(2, 1)', "
          "'delay': 0.3}]}}",
          "t.....t", "1 1 - 2 - - 1");
}

static void write_step(void *out, const SkTraceStep *step) {
    static const char *const statuses[] = {"runs", "succeeds", "fails"};
    if (step->kind == SK_TRACE_ENTER || step->kind == SK_TRACE_HALT) {
        fprintf(out, step->kind == SK_TRACE_ENTER ? "%d[ " : "halt %d; ", step->node);
    } else if (step->kind == SK_TRACE_LEAVE) {
        fprintf(out, "%s] ", statuses[step->status]);
    } else if (step->kind == SK_TRACE_NOTE) {
        fprintf(out, "%s; ", step->text);
    } else {
        fprintf(out, "%s(%s)=%g; ", step->label, step->text, (double)step->value.number);
    }
}

static void a_trace_tells_the_way_with_its_values(void **state) {
    (void)state;
    Toy *toy =
        toy_with(FSM("'states': {'x': {'do': 'idle', 'next': [{'if': 'health < 50', 'to': 'y'}]},"
                     "'y': {'method': 'utility', 'options': [{'score': '2 * a', 'do': 'idle'}, "
                     "{'score': 1, 'do': 'go(b + 3)'}]}}"));
    toy_play(toy, 1);
    char text[512];
    FILE *out = fmemopen(text, sizeof text, "w");
    const SkTracer tracer = {out, write_step};
    toy->tracer = &tracer;
    toy->health = 20;
    toy_play(toy, 1);
    fclose(out);
    assert_string_equal(text, "0[ to y if(health < 50)=1; (health)=20; goes from x to y; halt 1; "
                              "2[ score(2 * a)=0; (a)=0; "
                              "score(1)=1; 4[ argument(b + 3)=3; (b)=0; runs] runs] runs] ");
    toy_free(toy);
}

static void the_outline_has_nodes_edges_and_links(void **state) {
    Toy *toy = *state;
    assert_true(
        toy_compile(toy, FSM("'params': {'p': {'value': 2, 'range': [1, 3]}}, 'states': {'x': "
                             "{'do': 'go(p)', 'next': [{'if': 'a', 'on': 'end', 'to': 'y'}]},"
                             "'y': {'method': 'bt', 'root': {'selector': [{'if': 'b', 'hold': 2, "
                             "'use': {'do': 'idle'}}]}}}")));
    const SkOutline *outline = sk_brain_outline(toy->brain);
    const char *text = "";
    for (int i = 0; i < outline->node_count; i++) {
        const SkOutlineNode *node = &outline->nodes[i];
        text = sk_arena_format(&toy->arena, "%s%d|%s|%s|%s|%s|%s|%s|%g\n", text, node->parent,
                               node->name, node->method, node->kind, node->detail, node->condition,
                               node->edge, (double)node->hold);
    }
    assert_string_equal(
        text, "-1|brain|fsm|fsm||||0\n0|x|fsm|do|go(p)||initial|0\n0|y|bt|bt||||0\n2|y.root|bt|"
              "selector||||0\n"
              "3|y.root.selector[0]|bt|use||b||2\n4|y.root.selector[0].use|bt|do|idle|||0\n");
    assert_int_equal(outline->link_count, 1);
    assert_true(outline->links->from == 1 && outline->links->to == 2);
    assert_string_equal(outline->links->label, "on end if a");
    assert_true(outline->parameter_count == 1 && outline->parameters->value == 2 &&
                outline->parameters->high == 3);
}

static void build_rota(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->state_size = sizeof(int32_t);
    sk_add_children(builder, source, "turns", NULL);
}

static void start_rota(const SkNode *node, SkRun *run) {
    *(int32_t *)sk_state(node, run) = 1;
}

static SkStatus tick_rota(const SkNode *node, SkRun *run) {
    return sk_try(node->children[(*(int32_t *)sk_state(node, run))++ % node->child_count], run);
}

static void a_hosts_own_method_gets_guards_holds_and_halting(void **state) {
    static const SkKey keys[] = {{"turns", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "", NULL},
                                 {0}};
    static const SkMethod rota = {
        "rota", "", keys, .build = build_rota, .start = start_rota, .tick = tick_rota};
    const SkMethod *const methods[] = {&rota};
    Toy *toy = *state;
    SkHost host = TOY_HOST;
    host.methods = methods;
    host.method_count = 1;
    cJSON *json = toy_json("{'method': 'rota', 'if': 'time != 0.5', 'turns': [{'do': 'go(1)', "
                           "'hold': 0.2}, {'do': 'win(2, 1)'}, {'do': 'go(3)'}]}");
    const SkBrainDef def = {.source = sk_json_root(json, "rota.json"), .host = &host};
    toy->brain = sk_brain_compile(&def, &toy->arena, &toy->error);
    cJSON_Delete(json);
    assert_string_equal(sk_brain_method(toy->brain), "rota");
    assert_string_equal(toy_play(toy, 8), "2 3 1 1 2 - 2 3");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(errors_name_the_place_and_the_fix),
        TEST(findings_point_at_what_can_never_matter),
        TEST(each_use_has_its_own_parameters_and_state),
        TEST(a_flat_brain_is_its_content_alone),
        TEST(uses_are_written_once_and_counted_each_time),
        TEST(variables_keep_numbers_points_and_agents),
        TEST(the_squads_words_go_through_the_host),
        TEST(actions_carry_on_between_decisions),
        TEST(a_trace_tells_the_way_with_its_values),
        TEST(the_outline_has_nodes_edges_and_links),
        TEST(a_hosts_own_method_gets_guards_holds_and_halting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
