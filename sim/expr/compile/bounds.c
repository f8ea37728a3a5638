// Static analysis of terms: interval bounds, implication and contradiction.
#include "sim/expr/compile/bounds.h"

#include "sim/expr/eval/functions.h"

enum {
    MAX_REASONED_COST = 200 // keeps the pairwise comparisons below cheap
};

static const SkBounds ANYTHING = {-INFINITY, INFINITY};

static float product(float a, float b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

// Rounding is monotonic, so these bounds hold for floats too.
static SkBounds arithmetic_bounds(const SkTerm *term) {
    const SkBounds a = sk_bounds(term->operands[0]), b = sk_bounds(term->operands[1]);
    if (sk_term_is(term, SK_OP_ADD)) {
        return (SkBounds){a.low + b.low, a.high + b.high};
    }
    if (sk_term_is(term, SK_OP_SUBTRACT)) {
        return (SkBounds){a.low - b.high, a.high - b.low};
    }
    const float p = product(a.low, b.low), q = product(a.low, b.high);
    const float r = product(a.high, b.low), s = product(a.high, b.high);
    return (SkBounds){sk_min(sk_min(p, q), sk_min(r, s)), sk_max(sk_max(p, q), sk_max(r, s))};
}

SkBounds sk_bounds(const SkTerm *term) {
    static const char *const shares[] = {"linear", "power", "logistic", "step", "random"};
    SkBounds bounds = ANYTHING;
    if (term->form == SK_CONSTANT) {
        bounds = (SkBounds){term->value.number, term->value.number};
    } else if (sk_term_is(term, SK_OP_ADD) || sk_term_is(term, SK_OP_SUBTRACT) ||
               sk_term_is(term, SK_OP_MULTIPLY)) {
        bounds = arithmetic_bounds(term);
    } else if (sk_term_calls(term, "if")) {
        const SkBounds a = sk_bounds(term->operands[1]), b = sk_bounds(term->operands[2]);
        bounds = (SkBounds){sk_min(a.low, b.low), sk_max(a.high, b.high)};
    } else if (sk_term_calls(term, "distance") || sk_term_calls(term, "count") ||
               sk_term_calls(term, "abs")) {
        bounds.low = 0;
    } else if (term->traits & SK_BOOLEAN ||
               (term->function &&
                sk_find_row(term->function->name, shares, SK_COUNT(shares), sizeof *shares) >= 0)) {
        bounds = (SkBounds){0, 1};
    }
    return bounds.low <= bounds.high ? bounds : ANYTHING;
}

SkTerm *sk_compared_with_constant(const SkTerm *term, SkBounds *accepted) {
    const bool strict = sk_term_is(term, SK_OP_BELOW), equal = sk_term_is(term, SK_OP_EQUAL);
    if (!strict && !equal && !sk_term_is(term, SK_OP_AT_MOST)) {
        return NULL;
    }
    const bool from_above = term->operands[1]->form == SK_CONSTANT;
    const SkTerm *constant = term->operands[from_above];
    if (constant->form != SK_CONSTANT) {
        return NULL;
    }
    const float away = from_above ? -INFINITY : INFINITY, bound = constant->value.number;
    // Nothing lies beyond infinity, and NaN bounds nothing.
    const float near = !strict ? bound : bound == away ? NAN : nextafterf(bound, away);
    const float far = equal ? bound : away;
    *accepted = from_above ? (SkBounds){far, near} : (SkBounds){near, far};
    return term->operands[!from_above];
}

// As sk_compared_with_constant(), but only if the result holds for the whole tick and for all
// parameter values.
static const SkTerm *compared(const SkTerm *term, SkBounds *accepted) {
    return term->traits & (SK_TUNABLE | SK_VOLATILE) ? NULL
                                                     : sk_compared_with_constant(term, accepted);
}

bool sk_implies(const SkTerm *premise, const SkTerm *conclusion) {
    if (premise->cost > MAX_REASONED_COST || conclusion->cost > MAX_REASONED_COST) {
        return false;
    }
    if (premise == conclusion) {
        return premise->form != SK_CONSTANT && !(premise->traits & SK_VOLATILE);
    }
    if (sk_term_is(conclusion, SK_OP_AND)) {
        return sk_implies(premise, conclusion->operands[0]) &&
               sk_implies(premise, conclusion->operands[1]);
    }
    if (sk_term_is(premise, SK_OP_AND)) {
        return sk_implies(premise->operands[0], conclusion) ||
               sk_implies(premise->operands[1], conclusion);
    }
    if (sk_term_is(conclusion, SK_OP_OR)) {
        return sk_implies(premise, conclusion->operands[0]) ||
               sk_implies(premise, conclusion->operands[1]);
    }
    SkBounds narrow, wide;
    const SkTerm *subject = compared(premise, &narrow);
    return subject && subject == compared(conclusion, &wide) && narrow.low >= wide.low &&
           narrow.high <= wide.high;
}

static bool exclude_each_other(const SkTerm *a, const SkTerm *b) {
    if (sk_term_is(a, SK_OP_AND)) {
        return exclude_each_other(a->operands[0], b) || exclude_each_other(a->operands[1], b);
    }
    if (sk_term_is(b, SK_OP_AND)) {
        return exclude_each_other(b, a);
    }
    if (sk_term_is(a, SK_OP_NOT) != sk_term_is(b, SK_OP_NOT)) {
        return sk_term_is(a, SK_OP_NOT) ? sk_implies(b, a->operands[0])
                                        : sk_implies(a, b->operands[0]);
    }
    SkBounds first, second;
    const SkTerm *subject = compared(a, &first);
    return subject && subject == compared(b, &second) &&
           (first.high < second.low || second.high < first.low);
}

bool sk_is_impossible(const SkTerm *condition) {
    if (condition->cost > MAX_REASONED_COST) {
        return false;
    }
    if (sk_term_is(condition, SK_OP_AND)) {
        const SkTerm *a = condition->operands[0], *b = condition->operands[1];
        return a->impossible || b->impossible || exclude_each_other(a, b);
    }
    SkBounds accepted;
    const SkTerm *subject = compared(condition, &accepted);
    const SkBounds possible = subject ? sk_bounds(subject) : ANYTHING;
    return subject && (accepted.high < possible.low || possible.high < accepted.low);
}
