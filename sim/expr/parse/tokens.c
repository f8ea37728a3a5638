// The expression lexer, with advice for symbols from other languages.
#include "sim/expr/parse/tokens.h"

#include "sim/base/c_locale.h"
#include "sim/base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *text;
    SkTokenKind kind;
    const char *advice;
} Spelling;

// Longer spellings come before those that they start with.
static const Spelling SYMBOLS[] = {
    {"(", SK_TOKEN_OPEN, NULL},
    {")", SK_TOKEN_CLOSE, NULL},
    {",", SK_TOKEN_COMMA, NULL},
    {".", SK_TOKEN_DOT, NULL},
    {"||", SK_TOKEN_OR, NULL},
    {"&&", SK_TOKEN_AND, NULL},
    {"<>", SK_TOKEN_INVALID, "write !="},
    {"=<", SK_TOKEN_INVALID, "write <="},
    {"=>", SK_TOKEN_INVALID, "write >="},
    {"**", SK_TOKEN_INVALID, "multiply, or use the curve power()"},
    {"<=", SK_TOKEN_AT_MOST, NULL},
    {">=", SK_TOKEN_AT_LEAST, NULL},
    {"==", SK_TOKEN_EQUAL, NULL},
    {"!=", SK_TOKEN_UNEQUAL, NULL},
    {"!", SK_TOKEN_NOT, NULL},
    {"<", SK_TOKEN_BELOW, NULL},
    {">", SK_TOKEN_ABOVE, NULL},
    {"+", SK_TOKEN_PLUS, NULL},
    {"-", SK_TOKEN_MINUS, NULL},
    {"*", SK_TOKEN_TIMES, NULL},
    {"/", SK_TOKEN_OVER, NULL},
    {"\u2264", SK_TOKEN_AT_MOST, NULL},
    {"\u2265", SK_TOKEN_AT_LEAST, NULL},
    {"\u2260", SK_TOKEN_UNEQUAL, NULL},
    {"\u2212", SK_TOKEN_MINUS, NULL},
    {"\u00d7", SK_TOKEN_TIMES, NULL},
    {"=", SK_TOKEN_INVALID, "write == to compare"},
    {"&", SK_TOKEN_INVALID, "write \"and\""},
    {"|", SK_TOKEN_INVALID, "write \"or\""},
    {"%", SK_TOKEN_INVALID, "write a share as 0.25, and a remainder as mod(x, period)"},
    {"^", SK_TOKEN_INVALID, "multiply, or use the curve power()"},
    {"?", SK_TOKEN_INVALID, "write if(condition, a, b)"},
    {"\"", SK_TOKEN_INVALID, "write a tag bare, or in 'single quotes'"},
};

static const Spelling WORDS[] = {
    {"or", SK_TOKEN_OR, NULL}, {"and", SK_TOKEN_AND, NULL}, {"not", SK_TOKEN_NOT, NULL}};

static const char NO_BREAK_SPACE[] = "\u00a0";

static bool starts_with(const char *text, const char *start) {
    return *text == *start && strncmp(text, start, strlen(start)) == 0;
}

static const Spelling *find_symbol(const char *text) {
    for (size_t i = 0; i < SK_COUNT(SYMBOLS); i++) {
        if (starts_with(text, SYMBOLS[i].text)) {
            return &SYMBOLS[i];
        }
    }
    return NULL;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Names may be in any script.
static bool is_letter(const char *text) {
    const int lower = *text | 0x20;
    return (lower >= 'a' && lower <= 'z') || *text == '_' ||
           (*text & 0x80 && !find_symbol(text) && !starts_with(text, NO_BREAK_SPACE));
}

static SkToken scan_word(const char *text) {
    SkToken token = {.kind = SK_TOKEN_NAME, .start = text, .end = text};
    while (is_letter(token.end) || is_digit(*token.end)) {
        token.end++;
    }
    const size_t length = (size_t)(token.end - text);
    for (size_t i = 0; i < SK_COUNT(WORDS); i++) {
        if (length == strlen(WORDS[i].text) && strncasecmp(text, WORDS[i].text, length) == 0) {
            token.kind = WORDS[i].kind;
        }
    }
    return token;
}

SkToken sk_scan(const char *text) {
    text += strspn(text, " \t\r\n");
    while (starts_with(text, NO_BREAK_SPACE)) {
        text += strlen(NO_BREAK_SPACE);
        text += strspn(text, " \t\r\n");
    }
    if (!*text) {
        return (SkToken){.kind = SK_TOKEN_END, .start = text, .end = text};
    }
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        char *end = NULL;
        const float number = (float)sk_strtod(text, &end);
        return (SkToken){.kind = SK_TOKEN_NUMBER, .start = text, .end = end, .number = number};
    }
    if (is_letter(text)) {
        return scan_word(text);
    }
    const char *closing = *text == '\'' ? strchr(text + 1, '\'') : NULL;
    if (closing) {
        return (SkToken){.kind = SK_TOKEN_QUOTED, .start = text, .end = closing + 1};
    }
    const Spelling *symbol = find_symbol(text);
    if (!symbol) {
        return (SkToken){.kind = SK_TOKEN_INVALID, .start = text, .end = text + 1};
    }
    return (SkToken){symbol->kind, text, text + strlen(symbol->text), 0, symbol->advice};
}
