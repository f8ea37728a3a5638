// Utility considerations: compiles an option's response curves and weights into one score.
#include "ai/brain/methods/utility_considerations.h"

#include "ai/brain/compile/builder.h"

enum {
    MAX_CONSIDERATIONS = 64
};

const SkKey SK_COMBINATIONS[] = {
    {"product", 0, "multiplied", NULL}, {"sum", 0, "added", NULL}, {0}};

static const SkKey CURVES[] = {
    {"linear", 0, "0 at `from`, 1 at `to`", NULL},
    {"power", 0, "the same, raised to `exponent`", NULL},
    {"logistic", 0, "an S through `midpoint`, as steep as `steepness`", NULL},
    {"step", 0, "1 from `threshold` up", NULL},
    {"piecewise", 0, "straight lines through `points`", NULL},
    {0},
};

const SkKey SK_CONSIDERATION_KEYS[] = {
    {"input", SK_KEY_EXPRESSION | SK_KEY_REQUIRED, "the number that goes into the curve", NULL},
    {"curve", SK_KEY_CHOICE, "`linear` by default", CURVES},
    {"from", SK_KEY_EXPRESSION, "0 by default", NULL},
    {"to", SK_KEY_EXPRESSION, "1 by default", NULL},
    {"exponent", SK_KEY_EXPRESSION, "2 by default", NULL},
    {"midpoint", SK_KEY_EXPRESSION, "0.5 by default", NULL},
    {"steepness", SK_KEY_EXPRESSION, "10 by default", NULL},
    {"threshold", SK_KEY_EXPRESSION, "0.5 by default", NULL},
    {"points", SK_KEY_NUMBER | SK_KEY_LIST | SK_KEY_OR_LIST, "[[x, y], ...], in order of x", NULL},
    {"weight", SK_KEY_EXPRESSION, "multiplies the curve's result", NULL},
    {0},
};

const SkCurveSetting SK_CURVE_SETTINGS[][SK_MOST_CURVE_SETTINGS] = {
    {{"from", 0}, {"to", 1}},
    {{"from", 0}, {"to", 1}, {"exponent", 2}},
    {{"midpoint", 0.5f}, {"steepness", 10}},
    {{"threshold", 0.5f}},
    {{"points", 0}}};

static int read_points(SkBuilder *builder, const SkJson *source, SkTerm **operands) {
    int count, pair_size;
    const SkJson points = sk_read_list(builder, source, "points", SK_MAX_OPERANDS / 2, &count);
    float x = -INFINITY;
    for (SkJson point = sk_json_first(&points); point.node; point = sk_json_next(&point)) {
        const SkJson pair = sk_read_list(builder, &point, NULL, 2, &pair_size);
        if (pair_size != 2) {
            count = 0;
            break;
        }
        const SkJson first = sk_json_first(&pair), second = sk_json_next(&first);
        x = sk_read_number(builder, &first, NULL, x, INFINITY, x);
        *operands++ = sk_make_number(&builder->compiler, x);
        *operands++ = sk_read_operand(builder, &second, NULL, 0);
    }
    if (count < 2) {
        sk_build_error(builder, &points, "expected two or more points, as [[x, y], [x, y]]");
    }
    return 2 * count;
}

static void check_curve_keys(SkBuilder *builder, const SkJson *source, int curve) {
    for (const SkKey *key = SK_CONSIDERATION_KEYS + 2; key[1].name; key++) {
        bool belongs = false;
        for (int i = 0; i < SK_MOST_CURVE_SETTINGS && SK_CURVE_SETTINGS[curve][i].key; i++) {
            belongs |= strcmp(key->name, SK_CURVE_SETTINGS[curve][i].key) == 0;
        }
        const SkJson at = sk_json_get(source, key->name);
        if (at.node && !belongs) {
            sk_build_error(builder, &at, "a %s curve has no such key; it is %s", CURVES[curve].name,
                           CURVES[curve].meaning);
        }
    }
}

static SkTerm *read_consideration(SkBuilder *builder, const SkJson *source, const char **text) {
    SkCompiler *compiler = &builder->compiler;
    if (!cJSON_IsObject(source->node)) {
        *text = sk_source_text(builder, source);
        return sk_read_operand(builder, source, NULL, 1);
    }
    sk_read_record(builder, source, SK_CONSIDERATION_KEYS);
    const int curve = sk_read_choice(builder, source, "curve", CURVES);
    const SkJson input = sk_json_get(source, "input");
    *text = sk_arena_format(compiler->arena, "%s curve of %s", CURVES[curve].name,
                            sk_source_text(builder, &input));
    check_curve_keys(builder, source, curve);
    SkTerm *operands[SK_MAX_OPERANDS] = {sk_read_operand(builder, source, "input", 0)};
    int count = 1;
    if (strcmp(CURVES[curve].name, "piecewise") == 0) {
        count += read_points(builder, source, operands + 1);
    } else {
        for (int i = 0; i < SK_MOST_CURVE_SETTINGS && SK_CURVE_SETTINGS[curve][i].key; i++) {
            operands[count++] = sk_read_operand(builder, source, SK_CURVE_SETTINGS[curve][i].key,
                                                SK_CURVE_SETTINGS[curve][i].fallback);
        }
    }
    SkTerm *term = sk_make_call(compiler, sk_find_function(CURVES[curve].name), operands, count);
    return !sk_json_get(source, "weight").node
               ? term
               : sk_make_operation(compiler, SK_OP_MULTIPLY,
                                   sk_read_operand(builder, source, "weight", 1), term);
}

SkScore sk_read_considerations(SkBuilder *builder, const SkJson *source, int32_t owner) {
    SkScore score;
    SkCompiler *compiler = &builder->compiler;
    const SkJson factor = sk_json_get(source, "score");
    const SkJson list =
        sk_read_list(builder, source, "considerations", MAX_CONSIDERATIONS, &score.part_count);
    const bool adds = sk_read_choice(builder, source, "combine", SK_COMBINATIONS);
    if (!factor.node && !list.node && cJSON_IsObject(source->node)) {
        sk_build_error(builder, source, "an option needs a \"score\" or \"considerations\"");
    }
    SkExpr *parts = SK_KEEP(builder, SkExpr, score.part_count);
    SkTerm *total = NULL;
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        SkExpr *part = &parts[item.index];
        SkTerm *term = read_consideration(builder, &item, &part->text);
        *part = (SkExpr){.term = term,
                         .text = part->text,
                         .label = "consideration",
                         .owner = owner,
                         .names = builder->compiler.names};
        sk_compile_tests(compiler, term);
        total = !total
                    ? term
                    : sk_make_operation(compiler, adds ? SK_OP_ADD : SK_OP_MULTIPLY, total, term);
    }
    const char *text = adds ? "sum of its considerations" : "product of its considerations";
    if (factor.node || !total) {
        SkTerm *term = sk_read_operand(builder, &factor, NULL, 1);
        text = total ? sk_arena_format(compiler->arena, "(%s) * %s",
                                       sk_source_text(builder, &factor), text)
                     : sk_source_text(builder, &factor);
        total = total ? sk_make_operation(compiler, SK_OP_MULTIPLY, term, total) : term;
    }
    score.parts = parts;
    score.total = sk_value_expr(builder, total, text, "score");
    score.total.owner = owner;
    return score;
}
