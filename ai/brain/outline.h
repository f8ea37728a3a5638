// The shape of a compiled brain, for drawing and explaining it.
#pragma once

#include "ai/brain/brain.h"

// Nodes are numbered from 0, the root, each before its children. No string is NULL.
typedef struct {
    const char *name;      // as sk_brain_node_name()
    bool named;            // by its author, not by its place
    const char *method;    // as sk_brain_node_method()
    const char *kind;      // the key or method that makes it: "do", "if", "sequence", "fsm", "use"
    const char *detail;    // what sets it apart from its kind: "attack(nearest_enemy)", "3 times"
    const char *condition; // its `if`
    const char *edge;      // what it is to its parent: "then", "score 2 * enemies", "initial"
    float hold;            // seconds
    int32_t parent;        // or SK_NO_NODE
} SkOutlineNode;

// An arrow other than from parent to child, such as a state machine's transition.
typedef struct {
    int32_t from, to;
    const char *label;
} SkOutlineLink;

typedef enum {
    SK_NUMBER_PARAMETER,
    SK_WHOLE_PARAMETER,
    SK_SWITCH_PARAMETER, // 0 or 1
    SK_CHOICE_PARAMETER  // an index into `choices`
} SkParameterType;

// One of the brain's own parameters that has a number or a choice for its value.
typedef struct {
    const char *name;
    float value;
    bool has_range; // a switch and a choice always have one
    float low, high;
    SkParameterType type;
    const char *const *choices; // as written
} SkParameter;

typedef struct {
    const SkOutlineNode *nodes;
    int32_t node_count;
    const SkOutlineLink *links;
    int32_t link_count;
    const SkParameter *parameters;
    int32_t parameter_count;
} SkOutline;

const SkOutline *sk_brain_outline(const SkBrain *brain);
// A value of the parameter, as it is typed in a lineup.
const char *sk_parameter_text(const SkParameter *parameter, double value, SkArena *arena);
// The same, as a brain's file has it. Release with cJSON_Delete().
cJSON *sk_parameter_json(const SkParameter *parameter, double value);
