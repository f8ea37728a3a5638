// The table of the methods in which a brain can be designed.
#include "analysis/design/methods.h"

#include "analysis/design/hill_climb.h"
#include "analysis/design/neural/train.h"

const DesignMethod DESIGN_METHODS[] = {
    {"bt", hill_climb, &BT_GRAMMAR},
    {"fsm", hill_climb, &FSM_GRAMMAR},
    {"decision_tree", hill_climb, &DECISION_TREE_GRAMMAR},
    {"utility", hill_climb, &UTILITY_GRAMMAR},
    {"rules", hill_climb, &RULES_GRAMMAR},
    {"neural", train_network, NULL},
};

const size_t DESIGN_METHOD_COUNT = SK_COUNT(DESIGN_METHODS);
