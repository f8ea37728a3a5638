// The table of agent stats.
#include "sim/world/stats.h"

#define ROW(name, ...) {#name, __VA_ARGS__, offsetof(SkStats, name)},
const SkStatRow SK_STAT_ROWS[SK_STAT_COUNT] = {SK_STATS(ROW)};
