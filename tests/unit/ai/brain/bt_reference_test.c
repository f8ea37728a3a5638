// Random behaviour trees, run by the compiled brain and by a plain interpreter that gives every
// node its own variables, halts by walking the whole subtree, and has no fast paths.
#include "tests/unit/support/toy_host.h"

typedef enum {
    WIN,
    LOSE,
    GO,
    CONDITION,
    INVERT,
    SUCCEED,
    FAIL,
    REPEAT,
    RETRY,
    UNTIL_FAILURE,
    TIMEOUT,
    DELAY,
    COOLDOWN,
    ONCE,
    CHANCE,
    SEQUENCE,
    SELECTOR,
    REACTIVE_SEQUENCE,
    REACTIVE_SELECTOR,
    MEMORY_SEQUENCE,
    MEMORY_SELECTOR,
    PARALLEL,
    IF_THEN_ELSE,
    WHILE_DO_ELSE,
    KINDS
} Kind;

static const char *const NAMES[KINDS] = {"win",
                                         "lose",
                                         "go",
                                         "",
                                         "invert",
                                         "succeed",
                                         "fail",
                                         "repeat",
                                         "retry",
                                         "until_failure",
                                         "timeout",
                                         "delay",
                                         "cooldown",
                                         "once",
                                         "chance",
                                         "sequence",
                                         "selector",
                                         "reactive_sequence",
                                         "reactive_selector",
                                         "sequence_with_memory",
                                         "selector_with_memory",
                                         "parallel",
                                         "if_then_else",
                                         "while_do_else"};

enum {
    MAX_CHILDREN = 3
};

typedef struct Node {
    Kind kind;
    int id, guard, amount, failures_needed, priority, hold; // guard: 0 for none, else a, b or c
    struct Node *children[MAX_CHILDREN];
    int child_count;

    bool running, done[MAX_CHILDREN], worked;
    int place, count, failures, began, bid_order;
    int kept_place, ready_at; // these and the next outlive a halt
    SkStatus result;
} Node;

typedef struct {
    Toy *toy;
    SkPcg rng, luck;
    int node_count, bids;
    Node *actor; // while it runs on
    SkOutcome outcome;
} Reference;

static int draw(Reference *r, uint32_t bound) {
    return (int)sk_pcg_below(&r->rng, bound);
}

static Node *grow(Reference *r, int depth, FILE *json) {
    Node *n = SK_NEW(&r->toy->arena, Node, 1);
    n->kind = depth == 0   ? (Kind)draw(r, INVERT)
              : draw(r, 3) ? (Kind)draw(r, KINDS)
                           : SEQUENCE + (Kind)draw(r, 4);
    n->id = ++r->node_count;
    n->guard = n->kind == CONDITION || draw(r, 3) == 0 ? 1 + draw(r, 3) : 0;
    n->amount = draw(r, 4);
    n->hold = draw(r, 8) ? 0 : 4;
    n->priority = draw(r, 2);
    n->child_count = n->kind < INVERT ? 0 : n->kind < SEQUENCE ? 1 : 2 + draw(r, 2);
    fprintf(json, "{'hold': %g, 'priority': %d", n->hold / 10.0, n->priority);
    if (n->guard) {
        fprintf(json, ", 'if': '%c > 0'", 'a' + n->guard - 1);
    }
    if (n->kind < CONDITION) {
        fprintf(json, n->kind == GO ? ", 'do': '%s(%d)'" : ", 'do': '%s(%d, %d)'", NAMES[n->kind],
                n->id, n->amount);
    } else if (n->kind > CONDITION) {
        fprintf(json, ", '%s': %s", NAMES[n->kind], n->kind < SEQUENCE ? "" : "[");
        for (int i = 0; i < n->child_count; i++) {
            fputs(i ? ", " : "", json);
            n->children[i] = grow(r, depth - 1, json);
        }
        fputs(n->kind < SEQUENCE ? "" : "]", json);
    }
    if ((n->kind == REPEAT || n->kind == RETRY) && n->amount < 3) {
        fprintf(json, ", 'times': %d", n->amount);
    } else if (n->kind == TIMEOUT || n->kind == DELAY || n->kind == COOLDOWN) {
        fprintf(json, ", 'seconds': %g", n->amount / 10.0);
    } else if (n->kind == ONCE || n->kind == CHANCE) {
        fputs(n->kind == ONCE ? ", 'then_skip': false" : ", 'probability': 0.5", json);
    } else if (n->kind == PARALLEL) {
        n->amount = 1 + draw(r, (uint32_t)n->child_count);
        n->failures_needed = 1 + draw(r, (uint32_t)n->child_count);
        fprintf(json, ", 'successes': %d, 'failures': %d", n->amount, n->failures_needed);
    }
    fputs("}", json);
    return n;
}

static void reset(Reference *r, Node *n) {
    for (int i = 0; i < n->child_count; i++) {
        reset(r, n->children[i]);
        n->done[i] = false;
    }
    n->ready_at = n->worked ? r->toy->tick + n->amount : n->ready_at;
    r->actor = r->actor == n ? NULL : r->actor;
    n->running = n->worked = false;
    n->place = n->count = n->failures = n->bid_order = 0;
}

static bool is_held(const Reference *r, const Node *n) {
    bool held = n->running && r->toy->tick - n->began < n->hold;
    for (int i = 0; i < n->child_count; i++) {
        held |= is_held(r, n->children[i]);
    }
    return held;
}

static SkStatus tick(Reference *r, Node *n);

static SkStatus tick_in_turn(Reference *r, Node *n, int *place, SkStatus goes_on) {
    for (; *place < n->child_count; ++*place) {
        const SkStatus status = tick(r, n->children[*place]);
        if (status != goes_on) {
            return status;
        }
    }
    *place = 0;
    return goes_on;
}

// A held child goes first. If it ends, it isn't ticked a second time.
static SkStatus tick_reactive(Reference *r, Node *n) {
    int held = -1;
    SkStatus held_status = SK_RUNNING;
    for (int i = 0; i < n->child_count && held < 0; i++) {
        if (is_held(r, n->children[i]) &&
            (held_status = tick(r, n->children[held = i])) == SK_RUNNING) {
            return SK_RUNNING;
        }
    }
    for (int i = 0;;) {
        const SkStatus status = i == held ? held_status : tick(r, n->children[i]);
        if (status == SK_RUNNING) {
            for (int other = 0; other < n->child_count; other++) {
                if (other != i) {
                    reset(r, n->children[other]);
                }
            }
            return SK_RUNNING;
        }
        if (n->kind == WHILE_DO_ELSE) {
            if (i > 0 || (i = status == SK_SUCCESS ? 1 : 2) == n->child_count) {
                return status;
            }
        } else if (status != (n->kind == REACTIVE_SEQUENCE ? SK_SUCCESS : SK_FAILURE) ||
                   ++i == n->child_count) {
            return status;
        }
    }
}

static SkStatus tick_loop(Reference *r, Node *n, SkStatus goes_on) {
    while (n->amount == 3 || n->count < n->amount) {
        const bool was_running = n->children[0]->running;
        const SkStatus status = tick(r, n->children[0]);
        if (status != goes_on) {
            return status;
        }
        if ((++n->count < n->amount || n->amount == 3) && !was_running) {
            return SK_RUNNING;
        }
    }
    return goes_on;
}

static SkStatus tick_parallel(Reference *r, Node *n) {
    for (int i = 0; i < n->child_count; i++) {
        const SkStatus status = n->done[i] ? SK_RUNNING : tick(r, n->children[i]);
        n->done[i] |= status != SK_RUNNING;
        n->count += status == SK_SUCCESS;
        n->failures += status == SK_FAILURE;
        if (n->count == n->amount) {
            return SK_SUCCESS;
        }
        if (n->failures == n->failures_needed || n->child_count - n->failures < n->amount) {
            return SK_FAILURE;
        }
    }
    return SK_RUNNING;
}

static SkStatus tick_action(Reference *r, Node *n) {
    if (n->kind == GO || n->count++ < n->amount) {
        n->bid_order = ++r->bids;
        return SK_RUNNING;
    }
    if (n == r->actor) {
        r->outcome = n->kind == WIN ? SK_SUCCEEDED : SK_GAVE_UP;
    }
    return n->kind == WIN ? SK_SUCCESS : SK_FAILURE;
}

static SkStatus mapped(SkStatus status, SkStatus success, SkStatus failure) {
    return status == SK_SUCCESS ? success : status == SK_FAILURE ? failure : SK_RUNNING;
}

static SkStatus tick_inside(Reference *r, Node *n) {
    Node *child = n->children[0];
    const int age = r->toy->tick - n->began;
    SkStatus status;
    switch (n->kind) {
    case CONDITION:
        return SK_SUCCESS;
    case INVERT:
        return mapped(tick(r, child), SK_FAILURE, SK_SUCCESS);
    case SUCCEED:
        return mapped(tick(r, child), SK_SUCCESS, SK_SUCCESS);
    case FAIL:
        return mapped(tick(r, child), SK_FAILURE, SK_FAILURE);
    case UNTIL_FAILURE:
        return mapped(tick(r, child), SK_RUNNING, SK_FAILURE);
    case REPEAT:
        return tick_loop(r, n, SK_SUCCESS);
    case RETRY:
        return tick_loop(r, n, SK_FAILURE);
    case TIMEOUT:
        return n->amount && age >= n->amount ? SK_FAILURE : tick(r, child);
    case DELAY:
        return age < n->amount ? SK_RUNNING : tick(r, child);
    case COOLDOWN:
        status = r->toy->tick < n->ready_at ? SK_FAILURE : tick(r, child);
        n->worked |= status != SK_FAILURE;
        return status;
    case ONCE:
        return n->result = n->result == SK_RUNNING ? tick(r, child) : n->result;
    case CHANCE:
        return n->running || sk_pcg_unit(&r->luck) < 0.5f ? tick(r, child) : SK_FAILURE;
    case SEQUENCE:
        return tick_in_turn(r, n, &n->place, SK_SUCCESS);
    case SELECTOR:
        return tick_in_turn(r, n, &n->place, SK_FAILURE);
    case MEMORY_SEQUENCE:
        return tick_in_turn(r, n, &n->kept_place, SK_SUCCESS);
    case MEMORY_SELECTOR:
        return tick_in_turn(r, n, &n->kept_place, SK_FAILURE);
    case REACTIVE_SEQUENCE:
    case REACTIVE_SELECTOR:
    case WHILE_DO_ELSE:
        return tick_reactive(r, n);
    case PARALLEL:
        return tick_parallel(r, n);
    case IF_THEN_ELSE:
        if (n->place == 0 && (status = tick(r, child)) != SK_RUNNING) {
            n->place = status == SK_SUCCESS ? 1 : 2;
        }
        return n->place == 0                ? SK_RUNNING
               : n->place == n->child_count ? SK_FAILURE
                                            : tick(r, n->children[n->place]);
    default:
        return tick_action(r, n);
    }
}

static SkStatus tick(Reference *r, Node *n) {
    const float facts[] = {1, r->toy->a, r->toy->b, r->toy->c};
    n->began = n->running ? n->began : r->toy->tick;
    const SkStatus status = facts[n->guard] > 0 ? tick_inside(r, n) : SK_FAILURE;
    n->running = true;
    if (status != SK_RUNNING) {
        reset(r, n);
    }
    return status;
}

static Node *winning_bid(Node *n, Node *best) {
    if (n->bid_order && (!best || n->priority > best->priority ||
                         (n->priority == best->priority && n->bid_order < best->bid_order))) {
        best = n;
    }
    for (int i = 0; i < n->child_count; i++) {
        best = winning_bid(n->children[i], best);
    }
    return best;
}

static int compare_on_one_tree(uint64_t seed) {
    Reference r = {.toy = toy_with("{'do': 'idle'}"), .rng = sk_pcg_seed(seed, 0)};
    Toy *toy = r.toy;
    char *text = NULL;
    size_t length = 0;
    FILE *json = open_memstream(&text, &length);
    Node *root = grow(&r, 1 + (int)(seed % 5), json);
    fclose(json);
    assert_true(toy_compile(toy, text));
    r.luck = toy->random;
    int busy_ticks = 0;
    for (bool idled = false; toy->tick < 60;) {
        float *const facts[] = {&toy->a, &toy->b, &toy->c};
        for (int i = 0; i < 3; i++) {
            *facts[i] = toy->tick == 0 || draw(&r, 4) == 0 ? (float)draw(&r, 4) : *facts[i];
        }
        r.outcome = SK_HALTED;
        tick(&r, root);
        Node *winner = winning_bid(root, NULL);
        const SkOutcome previous = (winner ? winner == r.actor : idled) ? SK_CONTINUED : r.outcome;
        const int chosen = (int)strtol(toy_play(toy, 1), NULL, 10);
        if (chosen != (winner ? winner->id : 0) || toy->decision.previous != previous) {
            fail_msg("tick %d: %d (%d), not %d (%d), in %s", toy->tick - 1, chosen,
                     toy->decision.previous, winner ? winner->id : 0, previous, text);
        }
        r.actor = winner;
        idled = !winner;
        busy_ticks += !idled;
    }
    free(text);
    toy_free(toy);
    return busy_ticks;
}

static void random_trees_agree_with_the_reference(void **state) {
    (void)state;
    int busy_ticks = 0;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        busy_ticks += compare_on_one_tree(seed);
    }
    assert_true(busy_ticks > 4000 * 60 / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_trees_agree_with_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
