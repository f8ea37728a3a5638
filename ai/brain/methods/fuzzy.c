// Fuzzy inference, after Mamdani: `and` is the minimum, `or` the maximum, and each output set is
// cut off at its strongest rule. The whole system compiles to terms, so an output is computed only
// when a node asks for it, and then once a tick.
#include "ai/brain/compile/builder.h"
#include "sim/expr/parse/parser.h"

#include <strings.h>

enum {
    MAX_VARIABLES = 1024,
    MAX_SETS = 16,
    MAX_RULES = 4096,
    SAMPLES = 64, // over an output's range
    PARTIAL_SUMS = 8
};

typedef enum {
    CENTROID,
    WEIGHTED_AVERAGE,
    MEAN_OF_MAXIMA
} Defuzzifier;

// A trapezoid: it rises from `a` to `b`, and falls from `c` to `d`.
typedef struct {
    float a, b, c, d;
} Trapezoid;

// These two structs start with a term's `function`, through which the term finds their other
// fields.
typedef struct {
    SkFunction function;
    Trapezoid shape;
    float low, high; // the input's range
} InputSet;

typedef struct {
    SkFunction function;
    float fallback;
    Trapezoid shapes[MAX_SETS];
    float sample_points[SAMPLES];
    float heights[][SAMPLES];
} Output;

// An input or output variable, while the system is built.
typedef struct {
    SkJson source, sets; // `sets` points to `source`
    int set_count;
    float low, high;
    Trapezoid shapes[MAX_SETS];
    SkTerm *degrees[MAX_SETS]; // an input's memberships, or an output's strengths
} Variable;

typedef struct {
    SkJson table;
    int count;
    Variable *variables;
    const char *noun;
} Variables;

// What a tracer is shown: the strength of each rule, and each output.
typedef struct {
    int count;
    SkExpr values[];
} TracedValues;

static const SkKey DEFUZZIFIERS[] = {
    {"centroid", 0, "the centre of the area under the cut sets, sampled at 64 places", NULL},
    {"weighted_average", 0, "the sets' peaks, weighted by their strengths; the quickest", NULL},
    {"mean_of_maxima", 0, "the middle of the cut top of the strongest set or sets", NULL},
    {0},
};

#define SETS_KEY                                                                                   \
    {                                                                                              \
        "sets", SK_KEY_NUMBER | SK_KEY_TABLE | SK_KEY_OR_LIST | SK_KEY_REQUIRED,                   \
            "named shapes: a triangle [from, peak, to] or a trapezoid [from, top, top, to]", NULL  \
    }

static const SkKey INPUT_KEYS[] = {
    {"value", SK_KEY_EXPRESSION | SK_KEY_REQUIRED,
     "a number, kept within the span of the sets; if it is unknown, it is in none", NULL},
    SETS_KEY,
    {0},
};

static const SkKey OUTPUT_KEYS[] = {
    SETS_KEY,
    {"default", SK_KEY_NUMBER, "its value when no rule fires; 0 by default", NULL},
    {0},
};

static const SkKey RULE_KEYS[] = {
    {"if", SK_KEY_TEXT | SK_KEY_REQUIRED,
     "`input is set`, with `and`, `or`, `not`, parentheses, and the hedges `very` and `somewhat`",
     NULL},
    {"then", SK_KEY_TEXT | SK_KEY_REQUIRED, "`output is set`, or several joined by `and`", NULL},
    {"weight", SK_KEY_NUMBER, "multiplies its strength; from 0 to 1, and 1 by default", NULL},
    {"name", SK_KEY_TEXT, "stands for the rule in graphs and explanations", NULL},
    {0},
};

static const SkKey KEYS[] = {
    {"inputs", SK_KEY_RECORD | SK_KEY_TABLE | SK_KEY_REQUIRED, "what the rules ask about",
     INPUT_KEYS},
    {"outputs", SK_KEY_RECORD | SK_KEY_TABLE | SK_KEY_REQUIRED,
     "what they conclude; each name is a number in `root`", OUTPUT_KEYS},
    {"rules", SK_KEY_RECORD | SK_KEY_LIST | SK_KEY_REQUIRED, "all fire, each as far as it is true",
     RULE_KEYS},
    {"defuzzify", SK_KEY_CHOICE, "how an output becomes a number; `centroid` by default",
     DEFUZZIFIERS},
    {"root", SK_KEY_NODE | SK_KEY_REQUIRED, "acts on the outputs, as scores, tests or arguments",
     NULL},
    {0},
};

static float height(Trapezoid shape, float x) {
    if (x >= shape.b) {
        return x <= shape.c ? 1 : x < shape.d ? (shape.d - x) / (shape.d - shape.c) : 0;
    }
    return x > shape.a ? (x - shape.a) / (shape.b - shape.a) : 0;
}

static float membership(const SkTerm *term, SkFrame *frame) {
    const InputSet *set = (const InputSet *)term->function;
    const float x = sk_operand(term, 0, frame);
    return isnan(x) ? 0 : height(set->shape, sk_clamp(x, set->low, set->high));
}

// Fuzzy `and` and `or`. Degrees lie from 0 to 1, so a first operand of 0 or 1 short-circuits.
static float fuzzy_and(const SkTerm *term, SkFrame *frame) {
    const float first = sk_operand(term, 0, frame);
    return first > 0 ? sk_min(first, sk_operand(term, 1, frame)) : first;
}

static float fuzzy_or(const SkTerm *term, SkFrame *frame) {
    const float first = sk_operand(term, 0, frame);
    return first < 1 ? sk_max(first, sk_operand(term, 1, frame)) : first;
}

static const SkFunction FUZZY_AND = {"", "nn", SK_NUMBER, 0, {fuzzy_and}, NULL, NULL};
static const SkFunction FUZZY_OR = {"", "nn", SK_NUMBER, 0, {fuzzy_or}, NULL, NULL};

static float centroid(const SkTerm *term, SkFrame *frame) {
    const Output *output = (const Output *)term->function;
    float aggregate[SAMPLES] = {0};
    for (int set = 0; set < term->count; set++) {
        const float strength = sk_operand(term, set, frame);
        for (int i = 0; strength > 0 && i < SAMPLES; i++) {
            aggregate[i] = sk_max(aggregate[i], sk_min(strength, output->heights[set][i]));
        }
    }
    // Partial sums vectorise, and keep one order on every machine.
    float areas[PARTIAL_SUMS] = {0}, moments[PARTIAL_SUMS] = {0}, area = 0, moment = 0;
    for (int i = 0; i < SAMPLES; i += PARTIAL_SUMS) {
        for (int lane = 0; lane < PARTIAL_SUMS; lane++) {
            areas[lane] += aggregate[i + lane];
            moments[lane] += aggregate[i + lane] * output->sample_points[i + lane];
        }
    }
    for (int lane = 0; lane < PARTIAL_SUMS; lane++) {
        area += areas[lane];
        moment += moments[lane];
    }
    return area > 0 ? moment / area : output->fallback;
}

static float weighted_average(const SkTerm *term, SkFrame *frame) {
    const Output *output = (const Output *)term->function;
    float total = 0, moment = 0;
    for (int set = 0; set < term->count; set++) {
        const float strength = sk_operand(term, set, frame);
        total += strength;
        moment += strength * (output->shapes[set].b + output->shapes[set].c) / 2;
    }
    return total > 0 ? moment / total : output->fallback;
}

static float mean_of_maxima(const SkTerm *term, SkFrame *frame) {
    const Output *output = (const Output *)term->function;
    float strongest = 0, middles = 0, tops = 0;
    for (int set = 0; set < term->count; set++) {
        const Trapezoid shape = output->shapes[set];
        const float strength = sk_operand(term, set, frame);
        if (strength > strongest) {
            strongest = strength;
            middles = tops = 0;
        }
        if (strength == strongest) {
            middles += (shape.a + shape.d + strength * (shape.b - shape.a + shape.c - shape.d)) / 2;
            tops++;
        }
    }
    return strongest > 0 ? middles / tops : output->fallback;
}

static Trapezoid read_shape(SkBuilder *builder, const SkJson *source) {
    float corners[4] = {0};
    int count;
    const SkJson list = sk_read_list(builder, source, NULL, 4, &count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const float least = item.index ? corners[item.index - 1] : -1e15f;
        corners[item.index] = sk_read_number(builder, &item, NULL, least, 1e15f, least);
    }
    if (count < 3 && !sk_build_failed(builder)) {
        sk_build_error(builder, source, "expected [from, peak, to] or [from, top, top, to]");
    }
    return count == 3 ? (Trapezoid){corners[0], corners[1], corners[1], corners[2]}
                      : (Trapezoid){corners[0], corners[1], corners[2], corners[3]};
}

static void read_variables(SkBuilder *builder, Variables *all, const SkJson *source,
                           const char *key, const SkKey *keys) {
    all->table = sk_read_table(builder, source, key, MAX_VARIABLES, &all->count);
    all->variables = SK_NEW(&builder->scratch, Variable, all->count);
    builder->compiler.work += (size_t)all->count * sizeof(Variable);
    for (SkJson item = sk_json_first(&all->table); item.node; item = sk_json_next(&item)) {
        Variable *variable = &all->variables[item.index];
        *variable = (Variable){.source = item, .low = INFINITY, .high = -INFINITY};
        if (!sk_check_name(builder, &item, item.key) || !sk_read_record(builder, &item, keys)) {
            continue;
        }
        variable->sets =
            sk_read_table(builder, &variable->source, "sets", MAX_SETS, &variable->set_count);
        for (SkJson set = sk_json_first(&variable->sets); set.node; set = sk_json_next(&set)) {
            sk_check_name(builder, &set, set.key);
            const Trapezoid shape = variable->shapes[set.index] = read_shape(builder, &set);
            variable->low = sk_min(variable->low, shape.a);
            variable->high = sk_max(variable->high, shape.d);
            variable->degrees[set.index] = sk_make_number(&builder->compiler, 0);
        }
    }
}

static SkFunction function_of(float (*evaluate)(const SkTerm *, SkFrame *)) {
    return (SkFunction){"", "n+", SK_NUMBER, SK_COSTLY, {evaluate}, NULL, NULL};
}

static void fuzzify(SkBuilder *builder, Variable *input) {
    const SkJson at = sk_json_get(&input->source, "value");
    SkTerm *value = input->set_count ? sk_read_term(builder, &at, SK_NUMBER) : NULL;
    if (value && value->traits & SK_DRAWS) {
        sk_build_error(builder, &at,
                       "an input is read once for each set, so it can't be random(); "
                       "\"set\" a variable first");
    }
    for (int i = 0; value && i < input->set_count; i++) {
        InputSet *set = SK_KEEP(builder, InputSet, 1);
        *set = (InputSet){function_of(membership), input->shapes[i], input->low, input->high};
        input->degrees[i] = sk_make_call(&builder->compiler, &set->function, &value, 1);
    }
}

static SkTerm *defuzzify(SkBuilder *builder, const Variable *variable, Defuzzifier how) {
    const int sampled = how == CENTROID ? variable->set_count : 0;
    Output *output = sk_keep(builder, 1, sizeof(Output) + (size_t)sampled * sizeof(float[SAMPLES]));
    output->function = function_of(how == CENTROID           ? centroid
                                   : how == WEIGHTED_AVERAGE ? weighted_average
                                                             : mean_of_maxima);
    output->fallback = sk_read_number(builder, &variable->source, "default", -1e15f, 1e15f, 0);
    memcpy(output->shapes, variable->shapes, sizeof output->shapes);
    const float step = (variable->high - variable->low) / SAMPLES;
    for (int set = 0; set < sampled; set++) {
        const Trapezoid shape = variable->shapes[set];
        if (shape.d - shape.a < 2 * step) {
            sk_build_error(builder, &variable->sets,
                           "a set is too narrow for a centroid; widen it, or set \"defuzzify\" to "
                           "\"weighted_average\"");
        }
        for (int i = 0; i < SAMPLES; i++) {
            output->sample_points[i] = variable->low + ((float)i + 0.5f) * step;
            output->heights[set][i] = height(shape, output->sample_points[i]);
        }
    }
    return sk_make_call(&builder->compiler, &output->function, variable->degrees,
                        variable->set_count);
}

// The parser of the rules' `if` and `then` texts.
typedef struct {
    SkParser parser;
    SkBuilder *builder;
    const Variables *variables;
} Reader;

static SkTerm *combine(SkCompiler *compiler, const SkFunction *function, SkTerm *a, SkTerm *b) {
    SkTerm *const operands[] = {a, b};
    return sk_make_call(compiler, function, operands, b ? 2 : 1);
}

static SkTerm *complement(SkCompiler *compiler, SkTerm *degree) {
    return sk_make_operation(compiler, SK_OP_SUBTRACT, sk_make_number(compiler, 1), degree);
}

static bool accept_word(SkParser *parser, const char *word) {
    const SkToken token = parser->token;
    const size_t length = strlen(word);
    return token.end == token.start + length && strncasecmp(token.start, word, length) == 0 &&
           sk_parser_accept(parser, SK_TOKEN_NAME);
}

static int read_item(Reader *reader, const SkJson *table, const char *noun) {
    const char *start = reader->parser.token.start;
    SkName name;
    if (!sk_parser_name(&reader->parser, name)) {
        return -1;
    }
    const SkJson found = sk_table_get(reader->builder, table, name);
    if (!found.node) {
        sk_parser_reject(&reader->parser, start, "no %s \"%s\"%s", noun, name,
                         sk_hint_among(reader->builder, table, name));
    }
    return found.node ? found.index : -1;
}

// Reads `variable is`.
static Variable *read_subject(Reader *reader) {
    const int index = read_item(reader, &reader->variables->table, reader->variables->noun);
    if (index >= 0 && !accept_word(&reader->parser, "is")) {
        sk_parser_expected(&reader->parser, "\"is\" and the name of a set");
        return NULL;
    }
    return index < 0 ? NULL : &reader->variables->variables[index];
}

static SkTerm *read_statement(Reader *reader) {
    SkCompiler *compiler = reader->parser.compiler;
    const Variable *input = read_subject(reader);
    const bool negated = sk_parser_accept(&reader->parser, SK_TOKEN_NOT);
    const bool very = accept_word(&reader->parser, "very");
    const bool somewhat = !very && accept_word(&reader->parser, "somewhat");
    const int set = input ? read_item(reader, &input->sets, "set") : -1;
    if (set < 0) {
        return NULL;
    }
    SkTerm *degree = input->degrees[set];
    degree = very       ? sk_make_operation(compiler, SK_OP_MULTIPLY, degree, degree)
             : somewhat ? combine(compiler, sk_find_function("sqrt"), degree, NULL)
                        : degree;
    return negated ? complement(compiler, degree) : degree;
}

static SkTerm *read_premise(Reader *reader, SkTokenKind connective, int depth);

static SkTerm *read_factor(Reader *reader, int depth) {
    SkParser *parser = &reader->parser;
    if (depth > SK_MAX_NESTING) {
        return sk_parser_reject(parser, parser->token.start, "nested deeper than the limit of %d",
                                SK_MAX_NESTING);
    }
    if (sk_parser_accept(parser, SK_TOKEN_NOT)) {
        SkTerm *degree = read_factor(reader, depth + 1);
        return degree ? complement(parser->compiler, degree) : NULL;
    }
    if (sk_parser_accept(parser, SK_TOKEN_OPEN)) {
        SkTerm *degree = read_premise(reader, SK_TOKEN_OR, depth + 1);
        return !degree || sk_parser_accept(parser, SK_TOKEN_CLOSE)
                   ? degree
                   : sk_parser_expected(parser, "\")\"");
    }
    return read_statement(reader);
}

static SkTerm *read_premise(Reader *reader, SkTokenKind connective, int depth) {
    const bool either = connective == SK_TOKEN_OR;
    SkTerm *degree = NULL;
    do {
        SkTerm *next =
            either ? read_premise(reader, SK_TOKEN_AND, depth) : read_factor(reader, depth);
        degree = degree && next ? combine(reader->parser.compiler, either ? &FUZZY_OR : &FUZZY_AND,
                                          degree, next)
                                : next;
    } while (degree && sk_parser_accept(&reader->parser, connective));
    return degree;
}

static bool conclude(Reader *reader, SkTerm *strength) {
    do {
        Variable *output = read_subject(reader);
        const int set = output ? read_item(reader, &output->sets, "set") : -1;
        if (set < 0) {
            return false;
        }
        SkTerm **degree = &output->degrees[set];
        const bool first = (*degree)->form == SK_CONSTANT && (*degree)->value.number == 0;
        *degree = first ? strength : combine(reader->parser.compiler, &FUZZY_OR, *degree, strength);
    } while (sk_parser_accept(&reader->parser, SK_TOKEN_AND));
    return true;
}

static bool is_finished(Reader *reader, const char *expected) {
    return reader->parser.token.kind == SK_TOKEN_END ||
           sk_parser_expected(&reader->parser, expected);
}

static SkExpr read_rule(SkBuilder *builder, const SkJson *source, const Variables *inputs,
                        const Variables *outputs) {
    SkCompiler *compiler = &builder->compiler;
    const SkJson premise = sk_json_get(source, "if"), conclusion = sk_json_get(source, "then");
    Reader premise_reader = {.builder = builder, .variables = inputs};
    Reader conclusion_reader = {.builder = builder, .variables = outputs};
    SkTerm *strength = sk_parser_begin(&premise_reader.parser, compiler, &premise)
                           ? read_premise(&premise_reader, SK_TOKEN_OR, 0)
                           : NULL;
    if (!strength || !is_finished(&premise_reader, "\"and\", \"or\" or the end")) {
        return (SkExpr){0};
    }
    const float weight = sk_read_number(builder, source, "weight", 0, 1, 1);
    if (weight < 1) {
        strength =
            sk_make_operation(compiler, SK_OP_MULTIPLY, sk_make_number(compiler, weight), strength);
    }
    if (!sk_parser_begin(&conclusion_reader.parser, compiler, &conclusion) ||
        !conclude(&conclusion_reader, strength) ||
        !is_finished(&conclusion_reader, "\"and\" or the end")) {
        return (SkExpr){0};
    }
    const int32_t part = sk_open_part(builder, source, "rule");
    sk_describe(builder, "if %s then %s", premise_reader.parser.text,
                conclusion_reader.parser.text);
    sk_close_part(builder);
    return (SkExpr){
        .term = strength, .text = premise_reader.parser.text, .label = "strength", .owner = part};
}

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    Variables inputs = {.noun = "input"}, outputs = {.noun = "output"};
    read_variables(builder, &inputs, source, "inputs", INPUT_KEYS);
    read_variables(builder, &outputs, source, "outputs", OUTPUT_KEYS);
    for (int i = 0; i < inputs.count; i++) {
        fuzzify(builder, &inputs.variables[i]);
    }
    int rule_count;
    const SkJson rules = sk_read_list(builder, source, "rules", MAX_RULES, &rule_count);
    TracedValues *traced = sk_keep(
        builder, 1, sizeof(TracedValues) + (size_t)(rule_count + outputs.count) * sizeof(SkExpr));
    node->settings = traced;
    for (SkJson rule = sk_json_first(&rules); rule.node; rule = sk_json_next(&rule)) {
        if (sk_read_record(builder, &rule, RULE_KEYS)) {
            traced->values[traced->count++] = read_rule(builder, &rule, &inputs, &outputs);
        }
    }
    const Defuzzifier how = (Defuzzifier)sk_read_choice(builder, source, "defuzzify", DEFUZZIFIERS);
    sk_describe(builder, "%s", DEFUZZIFIERS[how].name);
    SkBinding *outside = builder->compiler.bindings;
    for (int i = 0; i < outputs.count; i++) {
        const char *name = sk_arena_text(builder->compiler.arena, outputs.variables[i].source.key);
        SkTerm *value = defuzzify(builder, &outputs.variables[i], how);
        sk_bind(builder, name, value);
        traced->values[traced->count++] = (SkExpr){NULL, value, name, "output", node->id, NULL};
    }
    const SkBinding *binding = builder->compiler.bindings;
    sk_build_root(builder, node, source);
    for (int i = outputs.count - 1; i >= 0; i--, binding = binding->outer) {
        if (!binding->used) {
            sk_build_warning(builder, &outputs.variables[i].source, "this output is never used");
        }
    }
    builder->compiler.bindings = outside;
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const TracedValues *traced = node->settings;
    for (int i = 0; SK_RARELY(run->tracer) && i < traced->count; i++) {
        sk_number(&traced->values[i], run);
    }
    return sk_try(node->children[0], run);
}

const SkMethod SK_FUZZY = {.name = "fuzzy",
                           .meaning = "fuzzy rules turn inputs into outputs, on which a node acts",
                           .keys = KEYS,
                           .traits = SK_HANDLES_HOLDS | SK_KEEPS_RUNNING_CHILD,
                           .build = build,
                           .tick = tick};
