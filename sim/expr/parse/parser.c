// The expression parser, by precedence climbing. Loosest first: or, and, not, comparisons, + -, *
// /, signs, members.
#include "sim/expr/parse/parser.h"

#include "sim/expr/compile/conditions.h"
#include "sim/expr/compile/missing_names.h"

typedef enum {
    NO_LEVEL,
    OR_LEVEL,
    AND_LEVEL,
    COMPARISON_LEVEL,
    SUM_LEVEL,
    PRODUCT_LEVEL,
    SIGN_LEVEL
} Level;

static const struct {
    Level level;
    SkOperator op;
    bool swapped;
} INFIX[SK_TOKEN_INVALID + 1] = {
    [SK_TOKEN_OR] = {OR_LEVEL, SK_OP_OR, false},
    [SK_TOKEN_AND] = {AND_LEVEL, SK_OP_AND, false},
    [SK_TOKEN_BELOW] = {COMPARISON_LEVEL, SK_OP_BELOW, false},
    [SK_TOKEN_AT_MOST] = {COMPARISON_LEVEL, SK_OP_AT_MOST, false},
    [SK_TOKEN_ABOVE] = {COMPARISON_LEVEL, SK_OP_BELOW, true},
    [SK_TOKEN_AT_LEAST] = {COMPARISON_LEVEL, SK_OP_AT_MOST, true},
    [SK_TOKEN_EQUAL] = {COMPARISON_LEVEL, SK_OP_EQUAL, false},
    [SK_TOKEN_UNEQUAL] = {COMPARISON_LEVEL, SK_OP_UNEQUAL, false},
    [SK_TOKEN_PLUS] = {SUM_LEVEL, SK_OP_ADD, false},
    [SK_TOKEN_MINUS] = {SUM_LEVEL, SK_OP_SUBTRACT, false},
    [SK_TOKEN_TIMES] = {PRODUCT_LEVEL, SK_OP_MULTIPLY, false},
    [SK_TOKEN_OVER] = {PRODUCT_LEVEL, SK_OP_DIVIDE, false},
};

static SkTerm *parse_level(SkParser *parser, Level level);
static SkTerm *parse_source(SkCompiler *compiler, const SkJson *source, SkType type,
                            SkDefinition *definition, SkTerm *candidate);

// Returns the term if it has the type; else reports an error about its text, `start` to `end`.
static SkTerm *require(const SkParser *parser, SkTerm *term, SkType type, const char *start,
                       const char *end) {
    if (!term || type == SK_ANY_TYPE || term->type == type) {
        return term;
    }
    const int length = end - start < 80 ? (int)(end - start) : 80;
    if (type == SK_NUMBER) {
        return sk_parser_reject(parser, start,
                                "\"%.*s\" is a thing, not a number; ask about it with exists(), "
                                "distance() or a member such as .x",
                                length, start);
    }
    return sk_parser_reject(parser, start,
                            "\"%.*s\" is a number, not a thing; write a place as point(x, y)",
                            length, start);
}

static SkTerm *parse_typed(SkParser *parser, Level level, SkType type) {
    const char *start = parser->token.start;
    SkTerm *term = parse_level(parser, level);
    return require(parser, term, type, start, parser->consumed);
}

// Reads a number in which `place` is the candidate of `best_place`.
static SkTerm *parse_about_place(SkParser *parser) {
    SkCompiler *compiler = parser->compiler;
    if (!compiler->vocabulary->places) {
        return sk_note_missing(compiler, SK_MISSING_CALLBACK, "places")
                   ? sk_parser_reject(parser, parser->token.start,
                                      "there are no places here, as the host lacks \"places\"")
                   : NULL;
    }
    SkBinding place = {.name = SK_PLACE.name,
                       .term = sk_make_call(compiler, &SK_PLACE, NULL, 0),
                       .outer = compiler->bindings};
    compiler->bindings = &place;
    SkTerm *term = parse_typed(parser, OR_LEVEL, SK_NUMBER);
    compiler->bindings = place.outer;
    return term;
}

static SkTerm *parse_argument(SkParser *parser, char letter) {
    if (letter == 'p') {
        return parse_about_place(parser);
    }
    if (letter == SK_TAG || letter == SK_ABILITY) {
        return sk_parse_tag(parser, letter == SK_ABILITY);
    }
    const bool in_query = letter == 'q' || letter == 'k';
    if (in_query && !sk_parser_may_query(parser)) {
        return NULL;
    }
    parser->queries += in_query;
    SkTerm *term = letter == 'q' ? sk_parse_lone_tag(parser) : NULL;
    term = term ? term : parse_typed(parser, OR_LEVEL, letter == SK_THING ? SK_THING : SK_NUMBER);
    parser->queries -= in_query;
    return term;
}

// Reads the arguments in parentheses, if there are any. Returns their number, or -1. `texts` may be
// NULL.
static int parse_arguments(SkParser *parser, const char *parameters, const char *usage,
                           SkTerm *arguments[SK_MAX_OPERANDS], const char *texts[SK_MAX_OPERANDS]) {
    const char *letter = parameters, *start = parser->token.start;
    int count = 0;
    if (sk_parser_accept(parser, SK_TOKEN_OPEN) && !sk_parser_accept(parser, SK_TOKEN_CLOSE)) {
        do {
            letter += *letter == '|';
            if (!*letter || count == SK_MAX_OPERANDS) {
                const bool comma = sk_parser_is_decimal_comma(parser, parser->consumed - 1);
                sk_parser_reject(parser, parser->token.start, "too many arguments; write %s%s",
                                 usage, comma ? ", with a decimal point, not a comma" : "");
                return -1;
            }
            const char *text = parser->token.start;
            arguments[count] = parse_argument(parser, letter[*letter == '+' ? -1 : 0]);
            if (!arguments[count++]) {
                return -1;
            }
            if (texts) {
                texts[count - 1] = sk_arena_format(parser->compiler->arena, "%.*s",
                                                   (int)(parser->consumed - text), text);
            }
            letter += *letter != '+';
        } while (sk_parser_accept(parser, SK_TOKEN_COMMA));
        if (!sk_parser_accept(parser, SK_TOKEN_CLOSE)) {
            sk_parser_expected(parser, "\",\" or \")\"");
            return -1;
        }
    }
    if ((size_t)count < strcspn(parameters, "|+")) {
        sk_parser_reject(parser, start, "too few arguments; write %s", usage);
        return -1;
    }
    return count;
}

// Checks a new term against the size limits, and records its source text.
static SkTerm *check_new_term(const SkParser *parser, SkTerm *term, const char *start) {
    if (!term) {
        return NULL;
    }
    if (term->depth > SK_MAX_NESTING || term->cost > SK_MAX_TERM_COST) {
        return sk_parser_reject(
            parser, start,
            "too large: the limits are %d operators deep and %d operations; split it",
            SK_MAX_NESTING, SK_MAX_TERM_COST);
    }
    return sk_name_term(parser->compiler, term, start, (int)(parser->consumed - start));
}

static SkTerm *parse_sense(SkParser *parser, const SkSense *sense) {
    SkTerm *arguments[SK_MAX_OPERANDS];
    const int count = parse_arguments(parser, sense->parameters ? sense->parameters : "",
                                      sense->usage ? sense->usage : sense->name, arguments, NULL);
    return count < 0 ? NULL : sk_make_sense(parser->compiler, sense, arguments, count);
}

static SkTerm *parse_function(SkParser *parser, const SkFunction *function, const char *start) {
    SkTerm *arguments[SK_MAX_OPERANDS];
    const int count =
        parse_arguments(parser, function->parameters, function->usage, arguments, NULL);
    if (count < 0) {
        return NULL;
    }
    if (function == SK_PLACE_QUERIES && count > 1 && arguments[1]->form == SK_CONSTANT &&
        !(arguments[1]->value.number >= 0 && arguments[1]->value.number <= SK_MAX_PLACE_RADIUS)) {
        return sk_parser_reject(parser, start, "the radius of best_place must be from 0 to %d m",
                                SK_MAX_PLACE_RADIUS);
    }
    if (function == sk_find_function("piecewise")) {
        bool in_order = count % 2 == 1;
        for (int i = 3; i < count; i += 2) {
            const SkTerm *left = arguments[i - 2], *right = arguments[i];
            in_order &= left->form != SK_CONSTANT || right->form != SK_CONSTANT ||
                        left->value.number <= right->value.number;
        }
        if (!in_order) {
            return sk_parser_reject(parser, start, "write %s, in order of x", function->usage);
        }
    }
    return sk_make_call(parser->compiler, function, arguments, count);
}

static void keep_name(SkCompiler *compiler, const SkDefinition *definition, SkTerm *term) {
    if (sk_is_logic(term) && !(term->traits & SK_READS_IT)) {
        sk_compile_tests(compiler, term); // a trace evaluates it alone
    }
    const char *text = cJSON_GetStringValue(definition->source.node);
    const SkNamedTerm named = {sk_arena_text(compiler->arena, definition->name),
                               sk_arena_text(compiler->arena, text ? text : ""), term,
                               compiler->names};
    compiler->names = sk_arena_copy(compiler->arena, &named, 1, sizeof named);
}

// Parses a definition's text in its own scope, with `candidate` for `it`.
static SkTerm *parse_definition(SkCompiler *compiler, SkDefinition *definition, SkTerm *candidate) {
    SkBinding *outside = compiler->bindings;
    compiler->bindings = definition->scope;
    SkTerm *term = parse_source(compiler, &definition->source, SK_ANY_TYPE, definition, candidate);
    compiler->bindings = outside;
    if (!term) {
        return NULL;
    }
    if (definition->tunable && term->form == SK_CONSTANT) {
        term = sk_make_constant(compiler, term->type, term->value, SK_TUNABLE);
    }
    keep_name(compiler, definition, term);
    return term;
}

void sk_parse_definition(SkCompiler *compiler, SkDefinition *definition) {
    if (definition->state == SK_DEFINITION_UNREAD) {
        definition->state = SK_DEFINITION_OPEN;
        SkTerm *it = sk_make_operation(compiler, SK_OP_IT, NULL, NULL);
        definition->term = parse_definition(compiler, definition, it);
        definition->state = SK_DEFINITION_READ;
    }
}

static SkTerm *reject_cycle(const SkParser *parser, const SkDefinition *first, const char *start) {
    SkArena arena = {0};
    const char *chain = first->name;
    for (const SkDefinition *open = parser->definition; open != first->user; open = open->user) {
        chain = sk_arena_format(&arena, "%s uses %s", open->name, chain);
    }
    sk_parser_reject(parser, start, "a named expression can't use itself: %s", chain);
    sk_arena_free(&arena);
    return NULL;
}

// Parses a definition at its first mention, and counts its height into that of the one that
// mentions it. False if either has errors.
static bool read_mentioned(const SkParser *parser, SkDefinition *definition, const char *start) {
    SkDefinition *user = parser->definition;
    if (!user) {
        return definition->term;
    }
    if (definition->state == SK_DEFINITION_OPEN) {
        return reject_cycle(parser, definition, start);
    }
    int open_count = 0;
    for (const SkDefinition *open = user; open && open->state == SK_DEFINITION_OPEN;
         open = open->user) {
        open_count++;
    }
    if (definition->state == SK_DEFINITION_UNREAD && open_count < SK_MAX_DEFINITION_DEPTH) {
        definition->user = user;
        sk_parse_definition(parser->compiler, definition);
    }
    if (open_count + definition->height >= SK_MAX_DEFINITION_DEPTH) {
        return sk_parser_reject(parser, start,
                                "named expressions use each other deeper than the limit of %d",
                                SK_MAX_DEFINITION_DEPTH);
    }
    user->height = definition->height < user->height ? user->height : definition->height + 1;
    return definition->term;
}

static bool is_about_place(const SkParser *parser) {
    const SkBinding *place = sk_find_binding(parser->compiler->bindings, SK_PLACE.name);
    return place && place->term && place->term->function == &SK_PLACE;
}

// A definition is parsed once, and once more for each `for_each` that gives `it` another meaning.
static SkTerm *parse_mention(const SkParser *parser, SkDefinition *definition, const char *start) {
    if (!read_mentioned(parser, definition, start)) {
        return NULL;
    }
    if (definition->term->traits & SK_READS_PLACE && !parser->definition &&
        !is_about_place(parser)) {
        return sk_parser_reject(
            parser, start,
            "\"%s\" asks about \"place\", so use it in the score or the filter of %s",
            definition->name, SK_PLACE_QUERIES->usage);
    }
    if (!(definition->term->traits & SK_READS_IT)) {
        return definition->term;
    }
    SkTerm *candidate = sk_parser_candidate(parser);
    if (!candidate) {
        return sk_parser_reject(parser, start,
                                "\"%s\" asks about \"it\" or a tag, so it needs a candidate; use "
                                "it in a query such as count(%s), or under a \"for_each\"",
                                definition->name, definition->name);
    }
    if (sk_term_is(candidate, SK_OP_IT)) {
        return definition->term;
    }
    if (definition->candidate != candidate) {
        definition->candidate = candidate;
        definition->candidate_term = parse_definition(parser->compiler, definition, candidate);
    }
    return definition->candidate_term;
}

static SkTerm *parse_named(SkParser *parser) {
    const char *start = parser->token.start;
    const SkResolvedName name = sk_resolve_name(parser);
    return name.sense        ? parse_sense(parser, name.sense)
           : name.function   ? parse_function(parser, name.function, start)
           : name.definition ? parse_mention(parser, name.definition, start)
                             : name.term;
}

static SkTerm *parse_primary(SkParser *parser) {
    const SkToken token = parser->token;
    if (sk_parser_accept(parser, SK_TOKEN_NUMBER)) {
        return sk_make_number(parser->compiler, token.number);
    }
    if (sk_parser_accept(parser, SK_TOKEN_OPEN)) {
        SkTerm *inner = parse_level(parser, OR_LEVEL);
        return !inner || sk_parser_accept(parser, SK_TOKEN_CLOSE)
                   ? inner
                   : sk_parser_expected(parser, "\")\"");
    }
    if (token.kind == SK_TOKEN_NAME || token.kind == SK_TOKEN_QUOTED) {
        return parse_named(parser);
    }
    return sk_parser_expected(parser, "a number, a name or \"(\"");
}

static SkTerm *parse_prefixed(SkParser *parser) {
    SkCompiler *compiler = parser->compiler;
    const char *start = parser->token.start;
    if (sk_parser_accept(parser, SK_TOKEN_NOT)) {
        SkTerm *operand = parse_typed(parser, COMPARISON_LEVEL, SK_NUMBER);
        return operand ? sk_make_operation(compiler, SK_OP_NOT, operand, NULL) : NULL;
    }
    if (sk_parser_accept(parser, SK_TOKEN_MINUS)) {
        SkTerm *operand = parse_typed(parser, SIGN_LEVEL, SK_NUMBER);
        SkTerm *zero = sk_make_number(compiler, 0);
        return operand ? sk_make_operation(compiler, SK_OP_SUBTRACT, zero, operand) : NULL;
    }
    if (sk_parser_accept(parser, SK_TOKEN_PLUS)) {
        return parse_typed(parser, SIGN_LEVEL, SK_NUMBER);
    }
    SkTerm *term = check_new_term(parser, parse_primary(parser), start);
    while (term && parser->token.kind == SK_TOKEN_DOT) {
        term = require(parser, term, SK_THING, start, parser->consumed);
        sk_parser_advance(parser);
        term = term ? sk_parse_member(parser, term) : NULL;
    }
    return term;
}

static SkTerm *parse_infix(SkParser *parser, SkTerm *left, const char *start) {
    const SkTokenKind kind = parser->token.kind;
    const bool of_things =
        left->type == SK_THING && (kind == SK_TOKEN_EQUAL || kind == SK_TOKEN_UNEQUAL);
    if (!of_things && !require(parser, left, SK_NUMBER, start, parser->consumed)) {
        return NULL;
    }
    sk_parser_advance(parser);
    SkTerm *right = parse_typed(parser, INFIX[kind].level + 1, left->type);
    if (!right) {
        return NULL;
    }
    if (INFIX[kind].level == COMPARISON_LEVEL &&
        INFIX[parser->token.kind].level == COMPARISON_LEVEL) {
        return sk_parser_reject(parser, parser->token.start,
                                "comparisons don't chain; write a < b and b < c");
    }
    if (of_things && right->form == SK_CONSTANT && right->value.thing.id == SK_NOTHING) {
        return sk_parser_reject(parser, start,
                                "a comparison with nothing is always false; write exists(thing)");
    }
    const SkOperator op = !of_things               ? INFIX[kind].op
                          : kind == SK_TOKEN_EQUAL ? SK_OP_SAME_THING
                                                   : SK_OP_OTHER_THING;
    return INFIX[kind].swapped ? sk_make_operation(parser->compiler, op, right, left)
                               : sk_make_operation(parser->compiler, op, left, right);
}

static SkTerm *parse_level(SkParser *parser, Level level) {
    const char *start = parser->token.start;
    if (++parser->depth > SK_MAX_NESTING) {
        return sk_parser_reject(parser, start, "nested deeper than the limit of %d",
                                SK_MAX_NESTING);
    }
    SkTerm *term = check_new_term(parser, parse_prefixed(parser), start);
    while (term && INFIX[parser->token.kind].level >= level) {
        term = check_new_term(parser, parse_infix(parser, term, start), start);
    }
    parser->depth--;
    return term;
}

// Parsing stops at the first error, but a list of what is missing needs the names after it too.
static void check_remaining_names(SkParser *parser) {
    SkCompiler *compiler = parser->compiler;
    if (!compiler->missing || !compiler->missing->uses) {
        return;
    }
    while (parser->token.kind != SK_TOKEN_END && parser->token.kind != SK_TOKEN_INVALID) {
        const bool member = sk_parser_accept(parser, SK_TOKEN_DOT);
        const char *start = parser->token.start;
        if (parser->token.kind == SK_TOKEN_NAME && member) {
            sk_parse_member(parser, sk_make_operation(compiler, SK_OP_IT, NULL, NULL));
        } else if (parser->token.kind == SK_TOKEN_NAME || parser->token.kind == SK_TOKEN_QUOTED) {
            sk_check_known(parser);
        }
        if (parser->token.start == start) {
            sk_parser_advance(parser);
        }
    }
}

// Whether the term calls `is`. Tags that a query passes to `candidates` are no longer such calls.
static bool tests_tag(const SkTerm *term) {
    bool found = term->function == sk_find_function("is");
    for (int i = 0; i < term->count && !found; i++) {
        found = tests_tag(term->operands[i]);
    }
    return found;
}

static bool host_can_evaluate(const SkParser *parser, const SkTerm *term) {
    const SkVocabulary *vocabulary = parser->compiler->vocabulary;
    if (vocabulary->has_tag || !vocabulary->tag_count || !tests_tag(term)) {
        return true;
    }
    if (sk_note_missing(parser->compiler, SK_MISSING_CALLBACK, "has_tag")) {
        sk_parser_reject(parser, parser->text, "this tests a tag, and the host lacks \"has_tag\"");
    }
    return false;
}

static SkTerm *end(SkParser *parser, SkTerm *term) {
    if (!term) {
        check_remaining_names(parser);
        return NULL;
    }
    if (parser->token.kind != SK_TOKEN_END) {
        return sk_parser_expected(parser, "an operator or the end");
    }
    return host_can_evaluate(parser, term) ? term : NULL;
}

static SkTerm *parse_source(SkCompiler *compiler, const SkJson *source, SkType type,
                            SkDefinition *definition, SkTerm *candidate) {
    if (type != SK_THING && cJSON_IsBool(source->node)) {
        return sk_make_number(compiler, cJSON_IsTrue(source->node) ? 1 : 0);
    }
    if (type != SK_THING && cJSON_IsNumber(source->node)) {
        float number = 0;
        const bool ok = sk_json_float(source, -1e30f, 1e30f, &number, compiler->error);
        return ok ? sk_make_number(compiler, number) : NULL;
    }
    SkParser parser;
    if (!sk_parser_begin(&parser, compiler, source)) {
        return NULL;
    }
    parser.definition = definition;
    parser.candidate = candidate;
    return end(&parser, parse_typed(&parser, OR_LEVEL, type));
}

SkTerm *sk_parse(SkCompiler *compiler, const SkJson *source, SkType type) {
    return parse_source(compiler, source, type, NULL, NULL);
}

SkTerm *sk_parse_filter(SkCompiler *compiler, const SkJson *source) {
    SkParser parser;
    if (!sk_parser_begin(&parser, compiler, source)) {
        return NULL;
    }
    SkTerm *filter = parse_argument(&parser, 'q');
    return end(&parser,
               filter ? sk_make_call(compiler, sk_find_function("count"), &filter, 1) : NULL);
}

bool sk_parse_callee(SkCompiler *compiler, const SkJson *source,
                     char name[SK_MAX_NAME_LENGTH + 1]) {
    SkParser parser;
    const size_t text = compiler->text; // it is counted with the arguments
    const bool named = sk_parser_begin(&parser, compiler, source) && sk_parser_name(&parser, name);
    compiler->text = text;
    return named;
}

int sk_parse_arguments(SkCompiler *compiler, const SkJson *source, const char *parameters,
                       const char *usage, SkTerm *arguments[SK_MAX_OPERANDS],
                       const char *texts[SK_MAX_OPERANDS]) {
    SkParser parser;
    if (!sk_parser_begin(&parser, compiler, source)) {
        return -1;
    }
    sk_parser_advance(&parser);
    const int count = parse_arguments(&parser, parameters, usage, arguments, texts);
    if (count < 0) {
        check_remaining_names(&parser);
        return -1;
    }
    if (parser.token.kind != SK_TOKEN_END) {
        sk_parser_expected(&parser, "one action alone");
        return -1;
    }
    for (int i = 0; i < count; i++) {
        if (!host_can_evaluate(&parser, arguments[i])) {
            return -1;
        }
    }
    return count;
}

void sk_check_argument_names(SkCompiler *compiler, const SkJson *source) {
    SkParser parser;
    if (sk_parser_begin(&parser, compiler, source)) {
        sk_parser_advance(&parser);
        if (parser.token.kind == SK_TOKEN_OPEN) {
            check_remaining_names(&parser);
        }
    }
}

bool sk_is_name(const char *text) {
    const SkToken token = sk_scan(text);
    return token.kind == SK_TOKEN_NAME && token.start == text && !*token.end &&
           token.end - text <= SK_MAX_NAME_LENGTH;
}
