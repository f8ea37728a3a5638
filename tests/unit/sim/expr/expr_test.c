// The expression language: values, errors, limits and queries.
#include "tests/unit/support/toy_host.h"

static const SkExpr *compile(Toy *toy, const char *text) {
    cJSON *json = cJSON_CreateString(text);
    const SkJson source = sk_json_root(json, "x");
    toy->error = (SkError){0};
    const SkExpr *expr = sk_expr_compile(&source, &TOY_HOST.vocabulary, &toy->arena, &toy->error);
    cJSON_Delete(json);
    return expr;
}

static bool is_true(float number) {
    return !isnan(number) && number != 0;
}

// Also checks that the expression, as a condition, agrees with its number.
static float value(Toy *toy, const char *text) {
    const SkExpr *expr = compile(toy, text);
    if (!expr) {
        fail_msg("%s: %s", text, toy->error.text);
    }
    const SkSubject subject = toy_thinker(toy).subject;
    const float number = sk_expr_number(expr, &subject);
    if (!strstr(text, "random") && sk_expr_true(expr, &subject) != is_true(number)) {
        fail_msg("%s is %g, and says otherwise as a condition", text, (double)number);
    }
    return number;
}

static void expect(Toy *toy, const char *text, float expected) {
    const float found = value(toy, text);
    if (found != expected && !(isnan(found) && isnan(expected))) {
        fail_msg("%s is %.9g, not %.9g", text, (double)found, (double)expected);
    }
}

static int set_up(void **state) {
    Toy *toy = *state = toy_with("{'do': 'idle'}");
    toy->a = 2;
    toy->b = -3;
    return 0;
}

static int tear_down(void **state) {
    toy_free(*state);
    return 0;
}

static void follows_the_rules_of_the_language(void **state) {
    static const struct {
        const char *text;
        float value;
    } cases[] = {
        {"1 + 2 * 3", 7},
        {"10 - 4 - a", 4},
        {"12 / a / 3", 2},
        {"-a * -b", -6},
        {"(1 + a) * 3", 9},
        {".5 + 1e1", 10.5f},
        {"a > 1 and b > 0 or a == 2", 1},
        {"not a < 1 and b < 0", 1},
        {"A >= 2 && !(B != -3) || FALSE", 1},
        {"\tMIN(a, b, 7)\r\n", -3},
        {"a\u00a0\u2264 2", 1},
        {"3 * (a and b)", 3},
        {"clamp(b, 0, 1) + abs(b) + max(a, 1)", 5},
        {"mod(b, 2) + floor(-0.5)", 0},
        {"if(a > b, 4, 5)", 4},
        {"a / 0", 0},
        {"a / c", 0},
        {"c * distance(nearest_enemy)", 0},
        {"distance(nearest_enemy)", INFINITY},
        {"distance(point(3, 4))", 5},
        {"distance(base, enemy_base)", 57},
        {"either(nearest_enemy, base).x", 3},
        {"base == base", 1},
        {"base != nearest_enemy", 0},
        {"exists(nearest_enemy)", 0},
        {"is(base, enemy)", 0},
        {"nearest_enemy.health < 50", 0},
        {"nearest_enemy.health >= 50", 0},
        {"nearest_enemy.health != 50", 0},
        {"not nearest_enemy.x < 50", 1},
        {"1 + 0 * nearest_enemy.health", NAN},
        {"max(1, nearest_enemy.health)", NAN},
        {"linear(nearest_enemy.y, 0, 1)", NAN},
        {"linear(a, 10, 0)", 0.8f},
        {"linear(b, 0, 1)", 0},
        {"step(a, 2) + step(b, 0)", 1},
        {"piecewise(a, 0, 5, 1, 1, 3, 2)", 1.5f},
        {"piecewise(b, 0, 5, 1, 1)", 5},
        {"logistic(distance(nearest_enemy), 5, -1)", 0},
    };
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        expect(*state, cases[i].text, cases[i].value);
    }
}

static void names_the_column_and_the_fix(void **state) {
    static const char *const cases[][2] = {
        {"1 + helth", "x: column 5: no name \"helth\"; did you mean \"health\"?"},
        {"a = 1", "column 3: unexpected \"=\"; write == to compare"},
        {"a < 0,25", "write a decimal point"},
        {"a < 25%", "write a share as 0.25"},
        {"0 < a < 1", "comparisons don't chain"},
        {"(a + 1", "column 7: expected \")\", but the text ends"},
        {"", "the text ends"},
        {"a b", "column 3: unexpected \"b\""},
        {"nearest_enemy and a", "is a thing, not a number"},
        {"distance(a)", "is a number, not a thing"},
        {"a.health", "is a number, not a thing"},
        {"base.helth", "did you mean \"health\"?"},
        {"base == nothing", "write exists(thing)"},
        {"clamp(a, 1)", "too few arguments; write clamp(x, low, high)"},
        {"abs(a, 1)", "too many arguments"},
        {"it.health", "\"it\" is the candidate of a query"},
        {"healer", "is a tag; write nearest(healer)"},
        {"count(is(it, heeler))", "no tag \"heeler\"; did you mean \"healer\"?"},
        {"piecewise(a, 2, 0, 1, 1)", "in order of x"},
        {"\u00e9t\u00e9 + $", "no name \"\u00e9t\u00e9\""},
    };
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        assert_null(compile(*state, cases[i][0]));
        assert_contains(((Toy *)*state)->error.text, cases[i][1]);
    }
}

static void refuses_what_is_past_its_limits(void **state) {
    static const char *const cases[][3] = {{"(", "1", "nested deeper"},
                                           {"-", "a", "nested deeper"},
                                           {"a+", "a", "too large"},
                                           {"          1+", "1", "longer than the limit"}};
    Toy *toy = *state;
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        const char *text = cases[i][1];
        for (int round = 0; round < 500; round++) {
            text = sk_arena_format(&toy->arena, "%s%s", cases[i][0], text);
        }
        assert_null(compile(toy, text));
        assert_contains(toy->error.text, cases[i][2]);
    }
    assert_null(compile(toy, "count(count(count(count(count(random() < it.x)))))"));
    assert_contains(toy->error.text, "too large");
}

static void asks_the_host_as_little_as_it_can(void **state) {
    Toy *toy = *state;
    const SkSubject subject = toy_thinker(toy).subject;
    sk_expr_true(compile(toy, "a < 0 and twice(a) or a > 0 or twice(b)"), &subject);
    assert_int_equal(toy->sense_reads, 0);
    assert_false(
        sk_expr_true(compile(toy, "twice(a) > 0 and count(ally) < 9 and a < 0"), &subject));
    assert_true(sk_expr_true(compile(toy, "twice(a) < 0 or a > 0"), &subject));
    assert_int_equal(toy->sense_reads + toy->queries, 0);
    const uint64_t before = toy->random.state;
    sk_expr_true(compile(toy, "random() < 0.5 and a < 0"), &subject);
    assert_true(toy->random.state != before);
    const SkExpr *repeats =
        compile(toy, "twice(a) + twice(a) * count(it.x < twice(a)) + count(it.x < twice(a))");
    sk_expr_number(repeats, &subject);
    assert_int_equal(toy->sense_reads, 1);
    assert_int_equal(toy->queries, 1);
    assert_int_equal(sk_expr_needs(repeats), 2);
    value(toy, "count(is(it, ally) and it.health > 0 and healer)");
    assert_int_equal(toy->tags_asked, 2);
    assert_true(value(toy, "random() - random()") != 0);
}

static void a_draw_decides_alike_as_a_condition_and_as_a_number(void **state) {
    static const char *const comparisons[] = {"<", "<=", "==", ">=", ">"};
    Toy *toy = *state;
    const SkSubject subject = toy_thinker(toy).subject;
    for (int round = 0; round < 500; round++) {
        SkPcg before = toy->random;
        const float draw = sk_pcg_unit(&before);
        const float bounds[] = {draw, nextafterf(draw, 0), nextafterf(draw, 1), -1, 0, 1, 2};
        const SkExpr *expr =
            compile(toy, sk_arena_format(&toy->arena, "random() %s %.9g", comparisons[round % 5],
                                         (double)bounds[round % 7]));
        before = toy->random;
        const bool holds = sk_expr_true(expr, &subject);
        toy->random = before;
        assert_int_equal(holds, sk_expr_number(expr, &subject));
    }
}

static void curves_agree_with_the_c_library(void **state) {
    Toy *toy = *state;
    const SkSubject subject = toy_thinker(toy).subject;
    const SkExpr *power = compile(toy, "power(a, 0, 1, b)"),
                 *logistic = compile(toy, "logistic(a, 0.5, c)");
    for (int i = 0; i < 20000; i++) {
        toy->a = sk_pcg_unit(&toy->random);
        toy->b = 8 * sk_pcg_unit(&toy->random);
        toy->c = 100 * sk_pcg_unit(&toy->random) - 50;
        const double raised = pow((double)toy->a, (double)toy->b);
        const double curved = 1 / (1 + exp(-(double)toy->c * (double)(toy->a - 0.5f)));
        assert_true(fabs((double)sk_expr_number(power, &subject) - raised) <=
                    2e-7 * raised + 1e-37);
        assert_true(fabs((double)sk_expr_number(logistic, &subject) - curved) <= 2e-7 * curved);
    }
}

// A random expression, worked out here for every entity as `it`.
typedef struct {
    const char *text;
    float values[TOY_MAX_ENTITIES];
} Sample;

static float operate(int op, float a, float b) {
    const bool known = !isnan(a) && !isnan(b);
    const float results[] = {a + b,
                             a - b,
                             known && (a == 0 || b == 0) ? 0 : a * b,
                             known && b == 0 ? 0 : a / b,
                             (float)(a < b),
                             (float)(a <= b),
                             (float)(a > b),
                             (float)(a >= b),
                             (float)(a == b),
                             known && a != b ? 1.0f : 0.0f,
                             is_true(a) && is_true(b) ? 1.0f : 0.0f,
                             is_true(a) || is_true(b) ? 1.0f : 0.0f,
                             is_true(a) && !is_true(b) ? 1.0f : 0.0f};
    return results[op];
}

static Sample sample(Toy *toy, int depth, bool in_query) {
    static const char *const operators[] = {"+",  "-",  "*",  "/",   "<",  "<=",     ">",
                                            ">=", "==", "!=", "and", "or", "and not"};
    static const char *const leaves[] = {
        "0",        "2",           "-1",        "infinity",     "a",    "b",
        "twice(c)", "base.health", "it.health", "distance(it)", "it.x", "ally"};
    Sample result;
    if (depth == 0 || sk_pcg_below(&toy->random, 5) == 0) {
        const uint32_t leaf = sk_pcg_below(&toy->random, in_query ? 12 : 8);
        result.text = leaves[leaf];
        for (int i = 0; i < TOY_MAX_ENTITIES; i++) {
            const ToyEntity *it = &toy->entities[i];
            result.values[i] = (float[]){0,          2,
                                         -1,         INFINITY,
                                         toy->a,     toy->b,
                                         2 * toy->c, NAN,
                                         it->health, sk_length(it->at),
                                         it->at.x,   it->tags & TOY_ALLY ? 1.0f : 0.0f}[leaf];
        }
        return result;
    }
    const int op = (int)sk_pcg_below(&toy->random, SK_COUNT(operators));
    const Sample left = sample(toy, depth - 1, in_query), right = sample(toy, depth - 1, in_query);
    result.text = sk_arena_format(&toy->arena, "(%s %s %s)", left.text, operators[op], right.text);
    for (int i = 0; i < TOY_MAX_ENTITIES; i++) {
        result.values[i] = operate(op, left.values[i], right.values[i]);
    }
    return result;
}

static float small(Toy *toy) {
    return (float)sk_pcg_below(&toy->random, 5) - 2;
}

static void shuffle_world(Toy *toy) {
    toy->a = small(toy);
    toy->b = small(toy);
    toy->c = small(toy);
    const uint32_t known = sk_pcg_below(&toy->random, TOY_MAX_ENTITIES + 1);
    for (uint32_t i = 0; i < TOY_MAX_ENTITIES; i++) {
        ToyEntity *entity = &toy->entities[i];
        entity->tags = i < known ? 1 + sk_pcg_below(&toy->random, 2) : 0;
        entity->at = (SkVec2){small(toy), (float)(i * 7 % TOY_MAX_ENTITIES)};
        entity->health = small(toy);
    }
}

static void random_expressions_agree_with_plain_evaluation(void **state) {
    for (int round = 0; round < 5000; round++) {
        shuffle_world(*state);
        const Sample expression = sample(*state, 4, false);
        expect(*state, expression.text, expression.values[0]);
    }
}

// Entities differ in y, which stands for them here.
static float plain_least(const Toy *toy, const Sample *filter, const float *keys, float sign) {
    int best = -1;
    for (int i = 0; i < TOY_MAX_ENTITIES; i++) {
        if (toy->entities[i].tags && is_true(filter->values[i]) && !isnan(keys[i]) &&
            (best < 0 || sign * keys[i] < sign * keys[best] ||
             (keys[i] == keys[best] &&
              sk_length(toy->entities[i].at) < sk_length(toy->entities[best].at)))) {
            best = i;
        }
    }
    return best < 0 ? NAN : toy->entities[best].at.y;
}

static void random_queries_agree_with_plain_evaluation(void **state) {
    Toy *toy = *state;
    for (int round = 0; round < 3000; round++) {
        shuffle_world(toy);
        const Sample key = sample(toy, 3, true), filter = sample(toy, 2, true);
        const float level[TOY_MAX_ENTITIES] = {0};
        float count = 0, sum = 0;
        for (int i = 0; i < TOY_MAX_ENTITIES; i++) {
            const bool passes = toy->entities[i].tags && is_true(filter.values[i]);
            count += passes ? 1 : 0;
            sum += passes && !isnan(key.values[i]) ? key.values[i] : 0;
        }
        SkArena *arena = &toy->arena;
        expect(toy, sk_arena_format(arena, "count(%s)", filter.text), count);
        expect(toy, sk_arena_format(arena, "sum(%s, %s)", key.text, filter.text), sum);
        expect(toy, sk_arena_format(arena, "nearest(%s).y", filter.text),
               plain_least(toy, &filter, level, 1));
        expect(toy, sk_arena_format(arena, "lowest(%s, %s).y", key.text, filter.text),
               plain_least(toy, &filter, key.values, 1));
        expect(toy, sk_arena_format(arena, "highest(%s, %s).y", key.text, filter.text),
               plain_least(toy, &filter, key.values, -1));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(follows_the_rules_of_the_language),
        TEST(names_the_column_and_the_fix),
        TEST(refuses_what_is_past_its_limits),
        TEST(asks_the_host_as_little_as_it_can),
        TEST(a_draw_decides_alike_as_a_condition_and_as_a_number),
        TEST(curves_agree_with_the_c_library),
        TEST(random_expressions_agree_with_plain_evaluation),
        TEST(random_queries_agree_with_plain_evaluation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
