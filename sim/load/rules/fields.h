// Table-driven reading of rule objects (props, abilities, triggers, effects) into structs.
#pragma once

#include "sim/expr/vocabulary.h"
#include "sim/load/files/key_lists.h"
#include "sim/load/scenario/spec.h"

typedef struct SkSwitchedTag SkSwitchedTag;

typedef struct {
    SkReader *reader;
    const SkScenarioSpec *spec;
    const SkNames *tags;
    SkScenario *scenario;
    const SkVocabulary *vocabulary; // of conditions
    SkArena *arena;                 // the scenario's
    const SkSwitchedTag *switched;  // the tags that effects show, hide, open or shut
} SkRulesReader;

// Leaves the field alone after an error.
typedef void SkFieldReader(SkRulesReader *rules, const SkLayered *value, void *field);

// A table of these ends with a NULL name. A row without a reader is read by the caller.
typedef struct {
    SkKeyInfo key;
    SkFieldReader *read;
    size_t offset;
} SkField;

// Rejects a key that is in neither table. `more` may be NULL, and has its offsets in `out` too.
void sk_read_fields(SkRulesReader *rules, const SkLayered *object, const SkField *fields,
                    const SkField *more, void *out);

// Readers of a float field:
SkFieldReader sk_field_amount, sk_field_whole, sk_field_fraction, sk_field_number, sk_field_metres;
// Readers of an int32_t field:
SkFieldReader sk_field_ticks, sk_field_positive_ticks, sk_field_count, sk_field_squad, sk_field_tag;
// Readers of the type in their names:
SkFieldReader sk_field_bool, sk_field_point, sk_field_name, sk_field_filter, sk_field_condition;

// effects.c: an effect's keys beside `more`, into a struct that starts with an SkEffectDef.
void sk_read_effect(SkRulesReader *rules, const SkLayered *object, const SkField *more, void *out);
// For an effect that no agent causes: rejects keys that need a side, unless it has a `squad`.
void sk_check_unowned_effect(SkRulesReader *rules, const SkLayered *object,
                             const SkEffectDef *effect, const char *what);
// Once the props are read: rejects each `show`, `hide`, `open` and `shut` that names none of them.
void sk_check_switched_tags(const SkRulesReader *rules);
// props.c: doors, the list of props, and then the objective's usual places.
void sk_read_props(SkRulesReader *rules);
