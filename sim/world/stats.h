// An agent's numeric stats. A row here, with a field at the end of SkStats, feeds loading,
// validation, senses and the reference.
#pragma once

#include <skirmish/host.h>

// name, lowest, highest, whole numbers only, unit, meaning
#define SK_FIRST_STATS(X)                                                                          \
    X(max_health, 0.001f, 1e6f, false, "", "health when unhurt")                                   \
    X(max_ammo, 0, 1e6f, true, "shots", "ammunition when full")                                    \
    X(max_supplies, 0, 1e6f, true, "uses", "supplies when full")                                   \
    X(radius, 0.05f, 4, false, "m", "size of the round body")                                      \
    X(speed, 0, 100, false, "m/s", "top speed")                                                    \
    X(acceleration, 0.01f, 1e4f, false, "m/s^2", "how fast velocity changes, in any direction")    \
    X(turn_rate, 0, 1e5f, false, "deg/s", "how fast the facing turns")                             \
    X(view_distance, 0, 1e4f, false, "m", "length of the view cone")                               \
    X(view_angle, 0, 360, false, "deg", "whole opening of the view cone")                          \
    X(hearing, 0, 1e4f, false, "m", "how far away it hears a shot, through walls too")             \
    X(comm_range, 0, 1e4f, false, "m", "how far its radio carries; 0 is off")                      \
    X(memory, 0, 1e6f, false, "s", "how long a lost agent stays known")                            \
    X(range, 0, 1e4f, false, "m", "reach of the weapon, centre to centre")                         \
    X(damage, 0, 1e6f, false, "", "health that a hit takes; 0 is unarmed")                         \
    X(cooldown, 0, 1e6f, false, "s", "time from one shot to the next")                             \
    X(accuracy, 0, 1, false, "", "hit chance in the open with perfect aim")                        \
    X(heal_amount, 0, 1e6f, false, "", "health that one use of `heal` gives")                      \
    X(supply_amount, 0, 1e6f, true, "", "ammunition and supplies that one `resupply` gives")       \
    X(aid_range, 0, 1e4f, false, "m", "reach of `heal` and `resupply`, centre to centre")          \
    X(aid_cooldown, 0, 1e6f, false, "s", "time from one use of aid to the next")                   \
    X(expertise, 0, 1, false, "", "sets the defaults of `aim` and `blunder_rate`")                 \
    X(aim, 0, 1, false, "", "multiplies the hit chance; by default (1 + expertise) / 2")           \
    X(blunder_rate, 0, 1, false, "",                                                               \
      "chance each tick of a random action; by default (1 - expertise) / 4")                       \
    X(survival, 0, 1, false, "", "chance that its first lethal tick leaves it 1 health")

// Brains read the present amounts under these names.
#define SK_STARTING_STATS(X)                                                                       \
    X(health, 0.001f, 1e6f, false, "", "health at the start; full by default")                     \
    X(ammo, 0, 1e6f, true, "shots", "ammunition at the start; full by default")                    \
    X(supplies, 0, 1e6f, true, "uses", "supplies at the start; full by default")

// New stats go here, as the rows are in the order of SkStats, which plug-ins are compiled against.
#define SK_LATER_STATS(X)

#define SK_FIXED_STATS(X) SK_FIRST_STATS(X) SK_LATER_STATS(X)
#define SK_STATS(X) SK_FIRST_STATS(X) SK_STARTING_STATS(X) SK_LATER_STATS(X)

typedef struct {
    const char *name;
    float lowest, highest;
    bool whole;
    const char *unit, *meaning;
    size_t offset; // in SkStats
} SkStatRow;

enum {
    SK_STAT_COUNT = sizeof(SkStats) / sizeof(float)
};
extern const SkStatRow SK_STAT_ROWS[SK_STAT_COUNT];
