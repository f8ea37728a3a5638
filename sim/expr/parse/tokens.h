// The expression lexer: splits text into tokens.
#pragma once

#include <stddef.h>

typedef enum {
    SK_TOKEN_END,
    SK_TOKEN_NUMBER,
    SK_TOKEN_NAME,
    SK_TOKEN_QUOTED, // 'a tag with spaces'
    SK_TOKEN_OPEN,
    SK_TOKEN_CLOSE,
    SK_TOKEN_COMMA,
    SK_TOKEN_DOT,
    SK_TOKEN_OR,
    SK_TOKEN_AND,
    SK_TOKEN_NOT,
    SK_TOKEN_BELOW,
    SK_TOKEN_AT_MOST,
    SK_TOKEN_ABOVE,
    SK_TOKEN_AT_LEAST,
    SK_TOKEN_EQUAL,
    SK_TOKEN_UNEQUAL,
    SK_TOKEN_PLUS,
    SK_TOKEN_MINUS,
    SK_TOKEN_TIMES,
    SK_TOKEN_OVER,
    SK_TOKEN_INVALID
} SkTokenKind;

typedef struct {
    SkTokenKind kind;
    const char *start, *end;
    float number;
    const char *advice; // for SK_TOKEN_INVALID; may be NULL
} SkToken;

// The first token of the text.
SkToken sk_scan(const char *text);
