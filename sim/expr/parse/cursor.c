// The parser's cursor: steps through the tokens of an expression, and reports errors by column.
#include "sim/base/c_locale.h"
#include "sim/expr/compile/missing_names.h"
#include "sim/expr/parse/parser.h"

bool sk_parser_begin(SkParser *parser, SkCompiler *compiler, const SkJson *source) {
    const char *text = "";
    if (!sk_json_present(source, compiler->error) ||
        !sk_json_string(source, &text, compiler->error)) {
        return false;
    }
    const size_t length = strnlen(text, SK_MAX_EXPRESSION_LENGTH + 1);
    if (length > SK_MAX_EXPRESSION_LENGTH) {
        sk_json_reject(source, compiler->error, "longer than the limit of %d bytes",
                       SK_MAX_EXPRESSION_LENGTH);
        return false;
    }
    compiler->text += length;
    text = sk_arena_copy(compiler->arena, text, length + 1, 1);
    *parser = (SkParser){.compiler = compiler,
                         .source = source,
                         .text = text,
                         .consumed = text,
                         .token = sk_scan(text)};
    return true;
}

SkTerm *sk_parser_reject(const SkParser *parser, const char *at, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    int column = 1;
    for (const char *c = parser->text; c < at; c++) {
        column += (*c & 0xc0) != 0x80;
    }
    sk_json_reject(parser->source, parser->compiler->error, "column %d: %s", column, message);
    return NULL;
}

void sk_parser_advance(SkParser *parser) {
    parser->consumed = parser->token.end;
    parser->token = sk_scan(parser->consumed);
}

bool sk_parser_accept(SkParser *parser, SkTokenKind kind) {
    const bool found = parser->token.kind == kind;
    if (found) {
        sk_parser_advance(parser);
    }
    return found;
}

bool sk_parser_is_decimal_comma(const SkParser *parser, const char *at) {
    return *at == ',' && at > parser->text && strspn(at - 1, "0123456789") == 1 &&
           strspn(at + 1, "0123456789") > 0;
}

SkTerm *sk_parser_expected(const SkParser *parser, const char *expected) {
    const SkToken *token = &parser->token;
    const int length = (int)(token->end - token->start);
    if (token->kind == SK_TOKEN_END) {
        return sk_parser_reject(parser, token->start, "expected %s, but the text ends", expected);
    }
    const char *advice = sk_parser_is_decimal_comma(parser, token->start)
                             ? "write a decimal point, not a comma"
                             : token->advice;
    return sk_parser_reject(parser, token->start, "unexpected \"%.*s\"; %s%s", length, token->start,
                            advice ? "" : "expected ", advice ? advice : expected);
}

bool sk_parser_name(SkParser *parser, SkName name) {
    const int quotes = parser->token.kind == SK_TOKEN_QUOTED;
    const int length = (int)(parser->token.end - parser->token.start) - 2 * quotes;
    if (parser->token.kind != SK_TOKEN_NAME && !quotes) {
        return sk_parser_expected(parser, "a name");
    }
    if (length > SK_MAX_NAME_LENGTH) {
        return sk_parser_reject(parser, parser->token.start, "a name may have at most %d bytes",
                                SK_MAX_NAME_LENGTH);
    }
    memcpy(name, parser->token.start + quotes, (size_t)length);
    name[length] = '\0';
    sk_parser_advance(parser);
    return true;
}

bool sk_parser_may_query(const SkParser *parser) {
    const bool may = parser->compiler->vocabulary->candidates;
    if (!may && sk_note_missing(parser->compiler, SK_MISSING_CALLBACK, "candidates")) {
        sk_parser_reject(parser, parser->token.start,
                         "there is nothing to query here, as the host lacks \"candidates\"");
    }
    return may;
}
