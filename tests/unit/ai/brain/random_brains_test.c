// Random brains that nest every method. A traced tick takes no fast path and skips no score, so it
// is the oracle for an untraced one: both must leave the same decision, state and random stream.
#include "tests/unit/support/toy_host.h"

#include <skirmish/brain.h>

// Each $x in a pattern is replaced by one of the patterns for x. $i counts up.
static const char *const NODES[] = {
    "'reactive_selector': [{$n}, {$n}, {$n}]",
    "'reactive_sequence': [{'if': '$c'}, {$n}]",
    "'sequence': [{'if': '$c'}, {$n}, {$n}]",
    "'selector': [{$n}, {$n}]",
    "'random_selector': [{$n}, {'weight': '$s', $n}]",
    "'parallel': [{$n}, {'priority': 1, $n}], 'successes': 1",
    "'cooldown': {$n}, 'seconds': 0.3",
    "'repeat': {$n}",
    "'test': '$c', 'then': {$n}, 'else': {$n}",
    "'test': '$c', 'then': {$n}",
    "'switch': '$s', 'cases': [{'is': 1, $n}, {'below': 2, $n}], 'else': {$n}",
    "'random': [{$n}, {$n}], 'keep': 0.2",
    "'method': 'fsm', 'initial': 'p', 'history': true, 'any': [{'if': '$c and $c', 'to': '$t'}], "
    "'states': {"
    "'p': {$n, 'next': [{'if': '$c', 'to': '$t'}, {'on': 'end', 'to': '$t'}], 'exit': {'set': "
    "{'v': '$s'}}},"
    "'q': {$n, 'next': [{'if': 'state_time > 0.2', 'to': '$t'}], 'enter': {$l}},"
    "'r': {$n, 'final': true, 'next': [{'if': '$c', 'to': '$t'}]}}",
    "'method': 'utility', 'options': [{'score': '$s', $n}, {'score': '$s', $n}, {'score': '$s', "
    "$n}]",
    "'method': 'utility', 'inertia': 0.5, 'threshold': 0.5, 'options': [{'score': '$s', $n}, "
    "{'score': '$s', $n}]",
    "'method': 'utility', 'options': [{'score': '$s', 'cooldown': 0.2, $l}, {'for_each': 'enemy', "
    "'score': 'it.health', $n}]",
    "'method': 'rules', 'rules': [{$n}, {'outcomes': [{$n}, {$l}]}, {$n}]",
    "'method': 'rules', 'match': 'random', 'rules': [{$n}, {$n}]",
    "'method': 'rules', 'match': 'all', 'rules': [{$n}, {$n}]",
    "'method': 'fuzzy', 'inputs': {'x': {'value': 'a + v', 'sets': {'low': [0, 0, 2]}}}, "
    "'outputs': {'o': {'sets': {'on': [0, 1, 2]}}},"
    "'rules': [{'if': 'x is low', 'then': 'o is on'}], 'root': {'test': 'o > 0', 'then': {$n}, "
    "'else': {$n}}",
    "'method': 'goap', 'facts': {'f': '$c', 'g': false}, 'goals': {'g': {'wants': {'g': true}, "
    "'insistence': '$s'}},"
    "'actions': {'x': {$n, 'gives': {'f': true}}, 'y': {$n, 'needs': {'f': true}, 'gives': {'g': "
    "true}}}",
    "'method': 'goap', 'inertia': 0.5, 'review': 3, 'facts': {'f': '$c', 'g': false, 'h': '$c'}, "
    "'goals': {'g': {'wants': {'g': true}, 'insistence': '$s'}, 'h': {'wants': {'h': true}, "
    "'insistence': '$s'}, 'i': {'wants': {'f': false, 'g': false}, 'insistence': '$s'}},"
    "'actions': {'x': {$n, 'gives': {'f': true, 'h': true}}, 'y': {$l, 'needs': {'f': true}, "
    "'gives': {'g': true}}, 'z': {$l, 'needs': {'h': false}, 'gives': {'f': false}}}",
    "'method': 'decider', 'states': ['s'], 'root': {'first_valid': [{'state': 's', 'stop': '$c', "
    "$n}, {'cancelled_by': 's', $n}]}",
    "'method': 'decider', 'states': ['s.t'], 'root': {'all_valid': [{$n, 'state': 's.t', 'queue': "
    "'q', 'stop': '$c'},"
    "{'highest_score': [{$l, 'score': '$s', 'cancelled_by': 's', 'delay': [0, 0.2]}, {$l, 'stack': "
    "2, 'queue': 'q', 'repeat': 2}]}]}",
    "'use': {'params': {'p': 1}, 'if': 'p > 0', 'selector': [{$n}]}, 'with': {'p': '$s'}",
};
// Simple nodes whose conditions use random numbers, which a fast path must not use twice.
static const char *const PLAIN_NODES[] = {
    "'reactive_selector': [{'if': 'random() < 0.4', $p}, {'if': '$c', $p}, {$p}]",
    "'test': '0.5 <= random() or $c', 'then': {$p}, 'else': {$p}",
    "'method': 'rules', 'rules': [{'if': '$c and random() < 0.5', $p}, {$p}]",
    "'method': 'fsm', 'initial': 'p', 'any': [{'if': 'random() < 0.2', 'to': '$t'}], 'states': {"
    "'p': {$p, 'next': [{'if': 'random() < 0.5', 'to': '$t'}]}, 'q': {$p, 'next': [{'if': "
    "'state_time > 0.2', 'to': '$t'}]},"
    "'r': {$p, 'next': [{'on': 'end', 'to': '$t'}]}}",
};
static const char *const LEAVES[] = {"'do': 'go($i)'",
                                     "'do': 'go($i)'",
                                     "'do': 'win($i, 3)'",
                                     "'do': 'lose($i, a)'",
                                     "'do': 'attack(nearest_enemy)'",
                                     "'do': 'win($i, b)'",
                                     "'set': {'v': '$s'}"};
static const char *const EXTRAS[] = {
    "", "", "", "", "'if': '$c', ", "'if': '$c', ", "'if': '$c', ", "'hold': 0.3, "};
static const char *const CONDITIONS[] = {
    "a > 0",          "b < 2", "c == 1", "a < b", "v", "not a or c", "nearest_enemy.health > 1",
    "random() < 0.9", "1 > 2"};
static const char *const SCORES[] = {
    "1", "2", "a", "b / 2", "2 * ($c)", "v", "c - 1", "nearest_enemy.health", "linear(a, 0, 2)"};
static const char *const STATES[] = {"p", "q", "r"};

typedef struct {
    SkPcg rng;
    FILE *out;
    int count;
} Writer;

#define ANY(table) (table)[sk_pcg_below(&writer->rng, SK_COUNT(table))]

static void expand(Writer *writer, const char *pattern, int depth) {
    for (const char *c = pattern; *c; c++) {
        if (*c != '$') {
            fputc(*c, writer->out);
        } else if (*++c == 'i') {
            fprintf(writer->out, "%d", ++writer->count);
        } else if (*c == 'p') {
            expand(writer, depth > 0 ? ANY(PLAIN_NODES) : ANY(LEAVES), depth - 1);
        } else if (*c == 'n' || *c == 'l') {
            expand(writer, ANY(EXTRAS), depth);
            expand(writer, *c == 'n' && depth > 0 ? ANY(NODES) : ANY(LEAVES), depth - 1);
        } else {
            expand(writer,
                   *c == 'c'   ? ANY(CONDITIONS)
                   : *c == 's' ? ANY(SCORES)
                               : ANY(STATES),
                   depth);
        }
    }
}

static void count_depth(void *depth, const SkTraceStep *step) {
    *(int *)depth += (step->kind == SK_TRACE_ENTER) - (step->kind == SK_TRACE_LEAVE);
}

static void change_world(Toy *toy, SkPcg rng) {
    float *const facts[] = {&toy->a, &toy->b, &toy->c, &toy->entities[0].health};
    for (size_t i = 0; i < SK_COUNT(facts); i++) {
        *facts[i] = sk_pcg_below(&rng, 5) ? *facts[i] : (float)sk_pcg_below(&rng, 4);
    }
    toy->entities[0].tags = toy->entities[0].health > 0 ? TOY_ENEMY : 0;
}

static char *random_brain(uint64_t seed) {
    char *json = NULL;
    size_t length = 0;
    Writer writer = {sk_pcg_seed(seed, 5), open_memstream(&json, &length), 0};
    expand(&writer, seed % 5 ? "{'variables': {'v': 0}, $n}" : "{'variables': {'v': 0}, $p}",
           1 + (int)(seed % 3));
    fclose(writer.out);
    return json;
}

static void compare_on_one_brain(uint64_t seed) {
    char *json = random_brain(seed);
    SkPcg rng = sk_pcg_seed(seed, 6);
    int depth = 0;
    const SkTracer tracer = {&depth, count_depth};
    Toy *quick = toy_with(json), *traced = toy_with(json);
    traced->tracer = &tracer;
    for (uint64_t tick = 0; tick < 80; tick++) {
        const SkPace pace = (SkPace)sk_pcg_below(&rng, 3);
        change_world(quick, sk_pcg_seed(seed, tick));
        change_world(traced, sk_pcg_seed(seed, tick));
        const bool same = seed % 4 ? strcmp(toy_play(quick, 1), toy_play(traced, 1)) == 0
                                   : strcmp(toy_step(quick, pace), toy_step(traced, pace)) == 0;
        if (!same || quick->decision.node != traced->decision.node ||
            quick->decision.previous != traced->decision.previous ||
            quick->random.state != traced->random.state || depth != 0 ||
            memcmp(quick->state, traced->state, sk_brain_state_size(quick->brain) + 8) != 0) {
            fail_msg("tick %d: %s against %s, in %s", (int)tick, quick->story, traced->story, json);
        }
    }
    toy_free(quick);
    toy_free(traced);
    free(json);
}

static void tracing_changes_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8000; seed++) {
        compare_on_one_brain(seed);
    }
}

static long allocations;

// Only a sanitizer's runtime has this.
int __sanitizer_install_malloc_and_free_hooks( // NOLINT(bugprone-reserved-identifier)
    void (*on_malloc)(const volatile void *, size_t), void (*on_free)(const volatile void *))
    __attribute__((weak));

static void on_malloc(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocations++;
}

static void on_free(const volatile void *memory) {
    (void)memory;
}

static void a_tick_allocates_nothing(void **state) {
    (void)state;
    if (!__sanitizer_install_malloc_and_free_hooks) {
        skip();
        return;
    }
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    for (uint64_t seed = 0; seed < 200; seed++) {
        char *json = random_brain(seed);
        Toy *toy = toy_with(json);
        const long before = allocations;
        assert_true(before > 0);
        for (uint64_t tick = 0; tick < 50; tick++) {
            change_world(toy, sk_pcg_seed(seed, tick));
            toy_play(toy, 1);
        }
        assert_int_equal(allocations, before);
        toy_free(toy);
        free(json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tracing_changes_nothing),
                                       cmocka_unit_test(a_tick_allocates_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
