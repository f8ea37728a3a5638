// The table of agent stats.
#include "sim/world/stats.h"

#define ROW(name, ...) {#name, __VA_ARGS__, offsetof(SkStats, name)},
const SkStatRow SK_STAT_ROWS[SK_STAT_COUNT] = {SK_STATS(ROW)};

#define PLACE(name, ...) PLACE_OF_##name,
enum {
    SK_STATS(PLACE) ROW_COUNT
};
#define CHECK_PLACE(name, ...)                                                                     \
    _Static_assert(offsetof(SkStats, name) == PLACE_OF_##name * sizeof(float),                     \
                   #name " is out of order");
SK_STATS(CHECK_PLACE)
_Static_assert(ROW_COUNT * sizeof(float) == sizeof(SkStats), "a field of SkStats has no row");
