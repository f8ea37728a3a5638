// Brains that need what their host lacks.
#include "tests/unit/support/toy_host.h"

static bool compile_for(Toy *toy, const SkHost *host, const char *text) {
    cJSON *json = toy_json(text);
    toy->error = (SkError){0};
    const SkBrainDef def = {.source = sk_json_root(json, "brain.json"), .host = host};
    toy->brain = sk_brain_compile(&def, &toy->arena, &toy->error);
    cJSON_Delete(json);
    return toy->brain;
}

// How often the errors name it, other than as a hint.
static int mentions(const SkError *error, const char *name) {
    char *quoted = sk_format("\"%s\"", name);
    int count = 0;
    for (const char *at = error->text; (at = strstr(at, quoted)); at++) {
        count += at[strlen(quoted)] != '?';
    }
    free(quoted);
    return count;
}

static void refused_for(const SkHost *host, const char *callback, const char *brain) {
    Toy *toy = toy_with(brain);
    assert_false(compile_for(toy, host, brain));
    assert_int_equal(toy->error.count, 1);
    assert_int_equal(mentions(&toy->error, callback), 1);
    toy_free(toy);
}

static void a_missing_callback_is_named_once(void **state) {
    (void)state;
    SkHost host = TOY_HOST;
    host.vocabulary.recall = NULL;
    refused_for(&host, "recall", "{'variables': {'p': null, 'q': null}, 'do': 'patrol(p, q)'}");
    refused_for(&host, "recall", "{'squad_variables': {'p': null}, 'do': 'attack(p)'}");
    refused_for(&host, "recall", "{'messages': {'help': 2}, 'do': 'attack(help)'}");
    refused_for(&host, "recall",
                "{'method': 'utility', 'options': [{'for_each': 'enemy', 'score': 1, 'do': "
                "'attack(it)'}]}");
    host = TOY_HOST;
    host.vocabulary.has_tag = NULL;
    refused_for(&host, "has_tag", "{'if': 'is(nearest_enemy, healer)', 'do': 'idle'}");
    refused_for(&host, "has_tag",
                "{'if': 'count(not ally) > 0', 'do': 'attack(nearest(enemy or ally))'}");
    refused_for(&host, "has_tag", "{'do': 'attack(nearest(enemy or ally))'}");
    host = TOY_HOST;
    host.vocabulary.candidates = NULL;
    refused_for(&host, "candidates", "{'if': 'count(enemy) > 0', 'do': 'attack(nearest(enemy))'}");
    host = TOY_HOST;
    host.post = NULL;
    refused_for(&host, "post", "{'squad_variables': {'p': 0, 'q': 0}, 'do': 'go(p + q)'}");
}

static void a_brain_that_needs_no_missing_callback_runs(void **state) {
    (void)state;
    Toy *toy = toy_with("{'do': 'idle'}");
    toy->entities[0] = (ToyEntity){.at = {3, 0}, .tags = TOY_ENEMY};
    SkHost host = TOY_HOST;
    host.vocabulary.has_tag = NULL;
    host.vocabulary.recall = NULL;
    assert_true(compile_for(toy, &host, "{'variables': {'n': 4}, 'do': 'go(n + count(enemy))'}"));
    assert_string_equal(toy_play(toy, 2), "5 5");

    host.vocabulary.candidates = NULL;
    memset(toy->state, 0, sizeof toy->state);
    assert_true(compile_for(toy, &host,
                            "{'variables': {'p': null}, 'sequence': [{'set': {'p': "
                            "'nearest_enemy'}}, {'do': 'go(p.x)'}]}"));
    assert_string_equal(toy_play(toy, 3), "3 3 3");
    toy_free(toy);
}

static void names_are_found_wherever_they_stand(void **state) {
    (void)state;
    Toy *toy = toy_with("{'do': 'idle'}");
    assert_false(compile_for(
        toy, &TOY_HOST,
        "{'subtrees': {'part': {'params': {'p': 'n1'}, 'do': 'go(p + n2)'}}, 'selector': ["
        " {'if': 'n3 < n4(n5).m1 and count(n6 and it.m2 > health) > n3', 'do': 'a1(n7, n3.m1)'},"
        " {'use': 'part', 'with': {'p': 'n8'}}, {'use': 'part', 'with': {'p': 'n9'}},"
        " {'if': 'is(nearest_enemy, t1) or n3', 'do': 'a1'}]}"));
    static const char *const NAMES[] = {"n1", "n2", "n3", "n4", "n5", "n6", "n7",
                                        "n8", "n9", "m1", "m2", "a1", "t1"};
    for (size_t i = 0; i < SK_COUNT(NAMES); i++) {
        assert_int_equal(mentions(&toy->error, NAMES[i]), 1);
    }
    assert_int_equal(mentions(&toy->error, "health") + mentions(&toy->error, "p") +
                         mentions(&toy->error, "it"),
                     0);
    toy_free(toy);
}

// Each of its nodes asks for a sense and an action of its own, and for one sense that all share.
static void compile_wide(Toy *toy, int nodes) {
    const char *children = "{'do': 'idle'}";
    for (int i = 0; i < nodes; i++) {
        children = sk_arena_format(&toy->arena, "%s, {'if': 'shared < sense%d', 'do': 'act%d'}",
                                   children, i, i);
    }
    assert_false(
        compile_for(toy, &TOY_HOST, sk_arena_format(&toy->arena, "{'selector': [%s]}", children)));
}

static void a_long_list_is_whole_or_says_that_it_is_not(void **state) {
    (void)state;
    Toy *toy = toy_with("{'do': 'idle'}");
    compile_wide(toy, 100);
    assert_int_equal(mentions(&toy->error, "shared"), 1);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(mentions(&toy->error, sk_arena_format(&toy->arena, "sense%d", i)), 1);
        assert_int_equal(mentions(&toy->error, sk_arena_format(&toy->arena, "act%d", i)), 1);
    }
    assert_null(strstr(toy->error.text, "... and more"));
    compile_wide(toy, 200);
    assert_contains(strrchr(toy->error.text, '\n'), "... and more");
    toy_free(toy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_callback_is_named_once),
        cmocka_unit_test(a_brain_that_needs_no_missing_callback_runs),
        cmocka_unit_test(names_are_found_wherever_they_stand),
        cmocka_unit_test(a_long_list_is_whole_or_says_that_it_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
