// The design vocabulary: the phrases from which every grammar draws conditions, actions and curves.
// A phrase is an expression with holes: `{enemy}` for a phrase of that kind, `{2..8}` for a whole
// number, and `{0.1..0.9}` for a rounded one.
#pragma once

#include "game/match/match.h"
#include "sim/base/json.h"

// A phrase's holes are of later kinds than its own, so that drawing one always ends. The last
// column opens a condition round a phrase, to try whether it compiles; NULL marks an action.
#define EACH_PHRASE_KIND(X)                                                                        \
    X(KIND_RULE, "rule", NULL)                                                                     \
    X(KIND_ACTION, "action", NULL)                                                                 \
    X(KIND_RETREAT, "retreat", NULL)                                                               \
    X(KIND_AID, "aid", NULL)                                                                       \
    X(KIND_MOVE, "move", NULL)                                                                     \
    X(KIND_CONDITION, "condition", "(")                                                            \
    X(KIND_DANGER, "danger", "(")                                                                  \
    X(KIND_SITUATION, "situation", "(")                                                            \
    X(KIND_MISSION, "mission", "(")                                                                \
    X(KIND_CURVE, "curve", "(")                                                                    \
    X(KIND_TARGET_CURVE, "target_curve", "sum(")                                                   \
    X(KIND_THING, "thing", "exists(")                                                              \
    X(KIND_PLACE, "place", "exists(")                                                              \
    X(KIND_ENEMY, "enemy", "exists(")                                                              \
    X(KIND_ALLY, "ally", "exists(")                                                                \
    X(KIND_ENEMY_FILTER, "enemy_filter", "count(")                                                 \
    X(KIND_TARGET_VALUE, "target_value", "sum(")                                                   \
    X(KIND_TYPE, "type", "is(self, ")                                                              \
    X(KIND_PROP, "prop", "is(self, ")                                                              \
    X(KIND_ABILITY, "ability", "ready(")                                                           \
    X(KIND_NUMBER, "number", "(")

#define PHRASE_KIND_NAME(kind, ...) kind,
typedef enum {
    EACH_PHRASE_KIND(PHRASE_KIND_NAME) KIND_COUNT
} PhraseKind;
#undef PHRASE_KIND_NAME

typedef struct {
    const char *name, *probe;
} PhraseKindRow;

extern const PhraseKindRow PHRASE_KINDS[KIND_COUNT];

typedef struct {
    PhraseKind kind;
    double weight;    // its share of the draws of its kind
    const char *text; // a rule's is "CONDITION -> ACTION", and its condition may be empty
    const char *name; // in plain words, where `$` is the name of its first hole; may be NULL
} Phrase;

extern const Phrase BUILTIN_PHRASES[];
extern const size_t BUILTIN_PHRASE_COUNT;
// The text that tells objectives apart.
extern const char OBJECTIVE_PHRASE[];

// A zeroed one is empty.
typedef struct {
    Phrase *phrases;
    size_t count, capacity;
    double totals[KIND_COUNT]; // of weights
    SkArena arena;
} Vocabulary;

// From the tables and tags that all these matches share, and then the user's file, if `path` isn't
// NULL.
bool vocabulary_build(Vocabulary *vocabulary, SkMatch *const *matches, size_t match_count,
                      const char *path, SkError *error);
// Those of `whole` that mean something in these matches, which share one mission. `whole` must
// outlive it.
void vocabulary_narrow(Vocabulary *vocabulary, const Vocabulary *whole, SkMatch *const *matches,
                       size_t match_count);
// As a vocabulary file. Release with cJSON_Delete().
cJSON *vocabulary_document(const Vocabulary *vocabulary);
void vocabulary_free(Vocabulary *vocabulary);

static inline bool vocabulary_has(const Vocabulary *vocabulary, PhraseKind kind) {
    return vocabulary->totals[kind] > 0;
}
