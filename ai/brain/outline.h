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

// One of the brain's own parameters that has a number for its value.
typedef struct {
    const char *name;
    float value;
    bool has_range;
    float low, high;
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
