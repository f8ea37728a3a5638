// The expression parser's cursor (cursor.c) and name resolution (name_lookup.c), for the grammar in
// parser.c and for a method with a small language of its own. A function that returns a term
// returns NULL once it has reported an error.
#pragma once

#include "sim/expr/compile/compiler.h"
#include "sim/expr/parse/definition.h"
#include "sim/expr/parse/tokens.h"

typedef struct {
    SkCompiler *compiler;
    const SkJson *source;
    const char *text;
    const char *consumed; // the end of the token before `token`
    SkToken token;
    int depth;
    int queries;              // how many are open around the token
    SkDefinition *definition; // whose text this is, or NULL
    SkTerm *candidate;        // what `it` means in that text outside queries, or NULL
} SkParser;

typedef char SkName[SK_MAX_NAME_LENGTH + 1];

SkTerm *sk_parser_reject(const SkParser *parser, const char *at, const char *format, ...)
    SK_PRINTF(3, 4);
SkTerm *sk_parser_expected(const SkParser *parser, const char *expected);
bool sk_parser_begin(SkParser *parser, SkCompiler *compiler, const SkJson *source);
void sk_parser_advance(SkParser *parser);
// Whether `at` is a comma between two digits.
bool sk_parser_is_decimal_comma(const SkParser *parser, const char *at);
// Moves past the token if it is of this kind.
bool sk_parser_accept(SkParser *parser, SkTokenKind kind);
// Moves past a name, quoted or not, and copies it.
bool sk_parser_name(SkParser *parser, SkName name);
// False, with an error, in a host that has no queries.
bool sk_parser_may_query(const SkParser *parser);
// What a name stands for: a finished term, a sense or function whose arguments are still to be
// read, or a named expression. All NULL after an error.
typedef struct {
    SkTerm *term;
    const SkSense *sense;
    const SkFunction *function;
    SkDefinition *definition;
} SkResolvedName;

// What `it` means at the token; NULL if nothing.
SkTerm *sk_parser_candidate(const SkParser *parser);
// Each of these starts at a name.
SkResolvedName sk_resolve_name(SkParser *parser);
SkTerm *sk_parse_member(SkParser *parser, SkTerm *thing);
SkTerm *sk_parse_tag(SkParser *parser, bool of_ability);
// `is(it, tag)` if the argument is a tag's name alone; else NULL, with nothing consumed or
// reported.
SkTerm *sk_parse_lone_tag(SkParser *parser);
// Reports the name at the token if it means nothing anywhere in an expression, and moves past it.
void sk_check_known(SkParser *parser);
