// The texts in the environments' definitions: lists that end with NULL, and expressions.
#pragma once

#include "sim/expr/expr.h"

// The list itself may be NULL.
static inline int sk_count_texts(const char *const *texts) {
    int count = 0;
    while (texts && texts[count]) {
        count++;
    }
    return count;
}

// Whether an expression may use random().
typedef enum {
    SK_NO_DRAWS,
    SK_MAY_DRAW
} SkDraws;

// Messages call the text `location`. NULL on errors.
const SkExpr *sk_compile_expr_text(const char *text, const char *location, SkDraws draws,
                                   const SkVocabulary *vocabulary, SkArena *arena, SkError *error);
