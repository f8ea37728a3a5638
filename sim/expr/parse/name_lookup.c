// Name resolution. By precedence: `it` in a query, the author's own names, the host's senses,
// built-in constants and functions, and in a query a tag, as short for `is(it, tag)`.
#include "sim/expr/compile/missing_names.h"
#include "sim/expr/parse/parser.h"

#include <strings.h>

static const struct {
    const char *name;
    SkType type;
    SkValue value;
} CONSTANTS[] = {
    {"true", SK_NUMBER, {.number = 1}},
    {"false", SK_NUMBER, {.number = 0}},
    {"infinity", SK_NUMBER, {.number = INFINITY}},
    {"nothing", SK_THING, {.thing = {.id = SK_NOTHING}}},
};

static int find_tag(const SkVocabulary *vocabulary, const char *name) {
    return sk_find_row(name, vocabulary->tags, vocabulary->tag_count, sizeof *vocabulary->tags);
}

static SkTerm *make_tag(SkCompiler *compiler, int tag) {
    return sk_make_constant(compiler, SK_TAG, (SkValue){.tag = tag}, 0);
}

SkBinding *sk_find_binding(SkBinding *bindings, const char *name) {
    SkBinding *binding = bindings;
    while (binding && strcasecmp(name, binding->name) != 0) {
        binding = binding->outer;
    }
    return binding;
}

SkTerm *sk_parser_candidate(const SkParser *parser) {
    if (parser->queries) {
        return sk_make_operation(parser->compiler, SK_OP_IT, NULL, NULL);
    }
    if (parser->definition) {
        return parser->candidate;
    }
    const SkBinding *it = sk_find_binding(parser->compiler->bindings, "it");
    return it && it->term && it->term->type == SK_THING ? it->term : NULL;
}

// Whether `it` is the parser's to resolve, and a tag is short for a test of it.
static bool is_in_filter(const SkParser *parser) {
    return parser->queries || parser->definition;
}

static SkTerm *make_tag_test(const SkParser *parser, int tag) {
    SkTerm *const operands[] = {sk_parser_candidate(parser), make_tag(parser->compiler, tag)};
    return sk_make_call(parser->compiler, sk_find_function("is"), operands, 2);
}

static bool is_usable_tag(const SkVocabulary *vocabulary, int tag, bool of_ability) {
    return tag >= 0 &&
           (!of_ability || (vocabulary->ability_of && vocabulary->ability_of[tag] >= 0));
}

SkTerm *sk_parse_tag(SkParser *parser, bool of_ability) {
    const SkVocabulary *vocabulary = parser->compiler->vocabulary;
    const char *start = parser->token.start;
    SkName name;
    if (!sk_parser_name(parser, name)) {
        return NULL;
    }
    const int tag = find_tag(vocabulary, name);
    if (!is_usable_tag(vocabulary, tag, of_ability)) {
        if (!sk_note_missing(parser->compiler, SK_MISSING_NAME, name)) {
            return NULL;
        }
        SkHint hint = {.typed = name};
        for (int other = 0; other < (int)vocabulary->tag_count; other++) {
            if (is_usable_tag(vocabulary, other, of_ability)) {
                sk_hint_offer(&hint, vocabulary->tags[other]);
            }
        }
        return sk_parser_reject(parser, start, "no %s \"%s\"%s", of_ability ? "ability" : "tag",
                                name, sk_hint_text(&hint));
    }
    return make_tag(parser->compiler, tag);
}

SkTerm *sk_parse_lone_tag(SkParser *parser) {
    const SkToken token = parser->token;
    const SkTokenKind next = sk_scan(token.end).kind;
    if (token.kind != SK_TOKEN_NAME || token.end - token.start > SK_MAX_NAME_LENGTH ||
        (next != SK_TOKEN_CLOSE && next != SK_TOKEN_END)) {
        return NULL;
    }
    SkParser ahead = *parser;
    SkName name;
    const int tag = sk_parser_name(&ahead, name) ? find_tag(ahead.compiler->vocabulary, name) : -1;
    const SkBinding *binding = tag < 0 ? NULL : sk_find_binding(ahead.compiler->bindings, name);
    if (tag < 0 || (binding && binding->definition)) {
        return NULL;
    }
    *parser = ahead;
    return make_tag_test(parser, tag);
}

SkTerm *sk_parse_member(SkParser *parser, SkTerm *thing) {
    const SkVocabulary *vocabulary = parser->compiler->vocabulary;
    const char *start = parser->token.start;
    SkName name;
    if (!sk_parser_name(parser, name)) {
        return NULL;
    }
    const int axis = sk_find_row(name, &SK_OPERATORS[SK_OP_X], 2, sizeof(SkFunction));
    if (axis >= 0) {
        return sk_make_operation(parser->compiler, axis ? SK_OP_Y : SK_OP_X, thing, NULL);
    }
    const int row =
        sk_find_row(name, vocabulary->members, vocabulary->member_count, sizeof(SkMember));
    if (row < 0) {
        if (!sk_note_missing(parser->compiler, SK_MISSING_MEMBER, name)) {
            return NULL;
        }
        SkHint hint = {.typed = name};
        sk_hint_offer_rows(&hint, vocabulary->members, vocabulary->member_count, sizeof(SkMember));
        sk_hint_offer_rows(&hint, &SK_OPERATORS[SK_OP_X], 2, sizeof(SkFunction));
        return sk_parser_reject(parser, start, "no member \"%s\"%s", name, sk_hint_text(&hint));
    }
    return sk_make_member(parser->compiler, &vocabulary->members[row], thing);
}

static SkTerm *reject_name(const SkParser *parser, const char *name, const char *start) {
    const SkVocabulary *vocabulary = parser->compiler->vocabulary;
    if (strcasecmp(name, "it") == 0) {
        return sk_parser_reject(parser, start,
                                "\"it\" is the candidate of a query such as nearest(...), and has "
                                "no meaning here");
    }
    const SkBinding *own = sk_find_binding(parser->compiler->bindings, name);
    if (own && own->definition) {
        return sk_parser_reject(parser, start,
                                "\"%s\" is a named expression, and takes no arguments", name);
    }
    if (find_tag(vocabulary, name) >= 0 && !is_in_filter(parser)) {
        return sk_parser_reject(parser, start,
                                "\"%s\" is a tag; write nearest(%s), count(%s) or is(self, %s)",
                                name, name, name, name);
    }
    if (strcasecmp(name, SK_PLACE.name) == 0 && vocabulary->places) {
        return sk_parser_reject(parser, start,
                                "\"place\" has a meaning only in the score and the filter of %s",
                                SK_PLACE_QUERIES->usage);
    }
    if (!sk_note_missing(parser->compiler, SK_MISSING_NAME, name)) {
        return NULL;
    }
    SkHint hint = {.typed = name};
    for (const SkBinding *binding = parser->compiler->bindings; binding; binding = binding->outer) {
        sk_hint_offer(&hint, binding->name);
    }
    if (is_in_filter(parser)) {
        sk_hint_offer_rows(&hint, vocabulary->tags, vocabulary->tag_count, sizeof(char *));
    }
    sk_hint_offer_rows(&hint, vocabulary->senses, vocabulary->sense_count, sizeof(SkSense));
    for (const SkFunction *const *table = SK_FUNCTION_TABLES; *table; table++) {
        for (const SkFunction *function = *table; function->name; function++) {
            sk_hint_offer(&hint, function->name);
        }
    }
    return sk_parser_reject(parser, start, "no name \"%s\"%s", name, sk_hint_text(&hint));
}

static bool continues_with_dot(const char *whole, const char *start, size_t length) {
    return strncasecmp(start, whole, length) == 0 && whole[length] == '.';
}

// The author's names and the host's may have dots, as `state.combat.melee` has. Adds the rest of
// such a name.
static bool complete_dotted(SkParser *parser, SkName name) {
    size_t length = strlen(name);
    bool dotted = false;
    for (const SkBinding *binding = parser->compiler->bindings; binding; binding = binding->outer) {
        dotted |= continues_with_dot(binding->name, name, length);
    }
    const SkVocabulary *vocabulary = parser->compiler->vocabulary;
    for (size_t i = 0; i < vocabulary->sense_count; i++) {
        dotted |= continues_with_dot(vocabulary->senses[i].name, name, length);
    }
    while (dotted && sk_parser_accept(parser, SK_TOKEN_DOT)) {
        SkName part;
        if (!sk_parser_name(parser, part)) {
            return false;
        }
        strncat(name, ".", SK_MAX_NAME_LENGTH - length);
        strncat(name, part, SK_MAX_NAME_LENGTH - strlen(name));
        length = strlen(name);
    }
    return true;
}

static bool read_whole_name(SkParser *parser, SkName name) {
    return sk_parser_name(parser, name) &&
           (parser->token.kind != SK_TOKEN_DOT || complete_dotted(parser, name));
}

static int find_sense(const SkVocabulary *vocabulary, const char *name) {
    return sk_find_row(name, vocabulary->senses, vocabulary->sense_count, sizeof(SkSense));
}

// The sense that is written this way, with arguments or without. So `covered` may be an author's
// variable or tag while `covered(a, b)` is built in. A later row hides an earlier one.
static const SkSense *find_sense_as_written(const SkVocabulary *vocabulary, const char *name,
                                            bool called) {
    for (size_t row = vocabulary->sense_count; row-- > 0;) {
        const SkSense *sense = &vocabulary->senses[row];
        if (sk_takes_arguments(sense) == called && strcasecmp(name, sense->name) == 0) {
            return sense;
        }
    }
    return NULL;
}

static int find_constant(const char *name) {
    return sk_find_row(name, CONSTANTS, SK_COUNT(CONSTANTS), sizeof *CONSTANTS);
}

void sk_check_known(SkParser *parser) {
    const SkVocabulary *vocabulary = parser->compiler->vocabulary;
    const char *start = parser->token.start;
    SkName name;
    if (!read_whole_name(parser, name) || strcasecmp(name, "it") == 0 ||
        strcasecmp(name, SK_PLACE.name) == 0 || sk_find_binding(parser->compiler->bindings, name) ||
        find_sense(vocabulary, name) >= 0 || find_constant(name) >= 0 ||
        find_tag(vocabulary, name) >= 0) {
        return;
    }
    const SkFunction *function = sk_find_function(name);
    if (!function) {
        SkParser in_query = *parser; // so that tags are among the hints
        in_query.queries = 1;
        reject_name(&in_query, name, start);
    } else if (strpbrk(function->parameters, "qk")) {
        sk_parser_may_query(parser);
    }
}

SkResolvedName sk_resolve_name(SkParser *parser) {
    SkCompiler *compiler = parser->compiler;
    const SkVocabulary *vocabulary = compiler->vocabulary;
    const char *start = parser->token.start;
    SkName name;
    if (!read_whole_name(parser, name)) {
        return (SkResolvedName){0};
    }
    const bool called = parser->token.kind == SK_TOKEN_OPEN;
    if (!called && is_in_filter(parser) && strcasecmp(name, "it") == 0) {
        return (SkResolvedName){.term = sk_parser_candidate(parser)};
    }
    SkBinding *binding = called ? NULL : sk_find_binding(compiler->bindings, name);
    if (binding) {
        binding->used = true;
        return (SkResolvedName){.term = binding->term, .definition = binding->definition};
    }
    if (!called && parser->definition && vocabulary->places &&
        strcasecmp(name, SK_PLACE.name) == 0) {
        return (SkResolvedName){.term = sk_make_call(compiler, &SK_PLACE, NULL, 0)};
    }
    const SkSense *sense = find_sense_as_written(vocabulary, name, called);
    if (sense) {
        return (SkResolvedName){.sense = sense};
    }
    const int constant = find_constant(name);
    if (constant >= 0) {
        return (SkResolvedName){.term = sk_make_constant(compiler, CONSTANTS[constant].type,
                                                         CONSTANTS[constant].value, 0)};
    }
    const int tag = is_in_filter(parser) && !called ? find_tag(vocabulary, name) : -1;
    if (tag >= 0) {
        return (SkResolvedName){.term = make_tag_test(parser, tag)};
    }
    const SkFunction *function = sk_find_function(name);
    const int row = function ? -1 : find_sense(vocabulary, name);
    if (row >= 0) {
        return (SkResolvedName){.sense = &vocabulary->senses[row]};
    }
    if (!function) {
        reject_name(parser, name, start);
    }
    return (SkResolvedName){.function = function};
}
