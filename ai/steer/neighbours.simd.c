// Flocking and agent avoidance for a crowd, with SIMD. Agents that are next to each other in a row
// of the spatial grid share nearly all their candidates, so each takes a lane of one group. Each
// lane adds its terms in the grid's order, as a lone agent would; candidates out of range add zero.
#include "ai/steer/batch_loops.h"

enum {
    GROUP = 8
};

typedef struct {
    float x[GROUP], y[GROUP];
} Lanes;

static inline SkVec2 lane(const Lanes *lanes, int k) {
    return (SkVec2){lanes->x[k], lanes->y[k]};
}

static inline void set_lane(Lanes *lanes, int k, SkVec2 value) {
    sk_put((SkVec2s){lanes->x, lanes->y}, k, value);
}

// Lanes past `size` repeat the last agent.
typedef struct {
    Lanes position, velocity, tie, course;
    float speed[GROUP];
    int first, size;  // among the sorted points
    SkVec2 low, high; // around the positions
} Group;

static inline SkVec2 sorted_position(const SkBins *bins, int at) {
    return (SkVec2){bins->x[at], bins->y[at]};
}

static int end_of_row(const SkBins *bins, int at) {
    const int next_row = bins->cells[bins->order[at]] / bins->columns + 1;
    return bins->starts[(ptrdiff_t)next_row * bins->columns];
}

// Moves on to the next group, starting from a zeroed one; false after the last.
SK_FLAT static bool next_group(Group *group, const SkCrowd *crowd, const SkSortedCrowd *near) {
    const SkBins *bins = &near->bins;
    group->first += group->size;
    if (group->first == bins->count) {
        return false;
    }
    const int left = end_of_row(bins, group->first) - group->first;
    group->size = left < GROUP ? left : GROUP;
    SkVec2 low = sorted_position(bins, group->first), high = low;
    for (int k = 0; k < GROUP; k++) {
        const int at = group->first + (k < group->size ? k : group->size - 1);
        const SkVec2 position = sorted_position(bins, at);
        low = (SkVec2){sk_min(low.x, position.x), sk_min(low.y, position.y)};
        high = (SkVec2){sk_max(high.x, position.x), sk_max(high.y, position.y)};
        set_lane(&group->position, k, position);
        set_lane(&group->velocity, k, sk_get(near->velocity, at));
        set_lane(&group->tie, k, sk_get(near->tie, at));
        set_lane(&group->course, k, sk_get(crowd->heading, bins->order[at]));
        group->speed[k] = crowd->speed[bins->order[at]];
    }
    SK_EACH(k, GROUP) {
        set_lane(&group->course, k, sk_course(lane(&group->velocity, k), lane(&group->course, k)));
    }
    group->low = low;
    group->high = high;
    return true;
}

static void store_results(const Group *group, const SkBins *bins, Lanes results, SkVec2s out) {
    for (int k = 0; k < group->size; k++) {
        sk_put(out, bins->order[group->first + k], lane(&results, k));
    }
}

// The cells of everyone who may be within `radius` of anyone in the group.
static inline SkBinBox candidates(const Group *group, const SkSortedCrowd *near, float radius) {
    return sk_bins_near_box(&near->bins, group->low, group->high, radius);
}

typedef struct {
    Lanes offset, velocity;
    float count[GROUP];
} NeighbourSums;

static inline NeighbourSums sum_neighbours(const Group *group, const SkSortedCrowd *near,
                                           float radius, bool all_round, float view) {
    NeighbourSums sums = {0};
    const SkBinBox box = candidates(group, near, radius);
    for (int row = box.first_row; row <= box.last_row; row++) {
        const SkBinRun run = sk_bins_run(&near->bins, box, row);
        for (int other = run.begin; other < run.end; other++) {
            const SkVec2 position = sorted_position(&near->bins, other),
                         velocity = sk_get(near->velocity, other);
            SK_EACH(k, GROUP) {
                const SkVec2 offset = sk_sub(position, lane(&group->position, k));
                const bool in_range = sk_dot(offset, offset) < radius * radius;
                const bool in_view = all_round || sk_in_view(offset, lane(&group->course, k), view);
                const bool perceived = in_range & in_view & (group->first + k != other);
                set_lane(&sums.offset, k, sk_add_if(lane(&sums.offset, k), perceived, offset));
                set_lane(&sums.velocity, k,
                         sk_add_if(lane(&sums.velocity, k), perceived, velocity));
                sums.count[k] += perceived ? 1.0f : 0.0f;
            }
        }
    }
    return sums;
}

// An agent offered to itself has a tie of zero, so it adds nothing.
static inline Lanes sum_separation(const Group *group, const SkSortedCrowd *near, float radius,
                                   bool all_round, float view) {
    Lanes sums = {0};
    const SkBinBox box = candidates(group, near, radius);
    for (int row = box.first_row; row <= box.last_row; row++) {
        const SkBinRun run = sk_bins_run(&near->bins, box, row);
        for (int other = run.begin; other < run.end; other++) {
            const SkVec2 position = sorted_position(&near->bins, other),
                         tie = sk_get(near->tie, other);
            SK_EACH(k, GROUP) {
                const SkVec2 offset = sk_sub(position, lane(&group->position, k));
                const bool perceived =
                    all_round || sk_in_view(offset, lane(&group->course, k), view);
                const SkVec2 push =
                    sk_separation(offset, radius, sk_sub(lane(&group->tie, k), tie));
                set_lane(&sums, k, sk_add_if(lane(&sums, k), perceived, push));
            }
        }
    }
    return sums;
}

// Seeing all round is the common case, and gets a copy of each loop without the cone.
SK_FLAT static NeighbourSums neighbours_of(const Group *group, const SkSortedCrowd *near,
                                           float radius, float view) {
    return view < -1 ? sum_neighbours(group, near, radius, true, view)
                     : sum_neighbours(group, near, radius, false, view);
}

SK_FLAT static Lanes separation_of(const Group *group, const SkSortedCrowd *near, float radius,
                                   float view) {
    return view < -1 ? sum_separation(group, near, radius, true, view)
                     : sum_separation(group, near, radius, false, view);
}

SK_FLAT static Lanes flock_of(const Group *group, const Lanes *separation,
                              const NeighbourSums *neighbours, SkFlockWeights weights) {
    Lanes desired;
    SK_EACH(k, GROUP) {
        const SkFlockSums sums = {lane(separation, k), lane(&neighbours->offset, k),
                                  lane(&neighbours->velocity, k), neighbours->count[k]};
        set_lane(&desired, k,
                 sk_flock(sums, weights, lane(&group->velocity, k), lane(&group->course, k),
                          group->speed[k]));
    }
    return desired;
}

void SK_ISA_NAME(sk_batch_flock)(const SkCrowd *crowd, const SkNeighbourhood *neighbourhood,
                                 SkFlocking flocking, SkVec2s out) {
    const SkSortedCrowd *near = neighbourhood->sorted;
    const SkFlockWeights weights = flocking.weights;
    const bool parts = weights.separation != 0,
               joins = weights.alignment != 0 || weights.cohesion != 0;
    const float view = sk_view(flocking.view_angle);
    for (Group group = {0}; next_group(&group, crowd, near);) {
        const Lanes separation =
            parts ? separation_of(&group, near, flocking.separation, view) : (Lanes){0};
        const NeighbourSums neighbours =
            joins ? neighbours_of(&group, near, flocking.perception, view) : (NeighbourSums){0};
        store_results(&group, &near->bins, flock_of(&group, &separation, &neighbours, weights),
                      out);
    }
}

// An agent offered to itself is not closing in, so it adds nothing.
SK_FLAT static Lanes pushes_of(const Group *group, const SkSortedCrowd *near, SkAvoiding avoiding) {
    Lanes sums = {0};
    const SkBinBox box = candidates(group, near, avoiding.range);
    for (int row = box.first_row; row <= box.last_row; row++) {
        const SkBinRun run = sk_bins_run(&near->bins, box, row);
        for (int other = run.begin; other < run.end; other++) {
            const SkVec2 position = sorted_position(&near->bins, other),
                         velocity = sk_get(near->velocity, other);
            SK_EACH(k, GROUP) {
                const SkVec2 offset = sk_sub(position, lane(&group->position, k));
                const SkVec2 closing = sk_sub(lane(&group->velocity, k), velocity);
                const SkVec2 push =
                    sk_avoidance(offset, closing, avoiding.clearance, avoiding.horizon, 1);
                const bool in_range = sk_dot(offset, offset) < avoiding.range * avoiding.range;
                set_lane(&sums, k, sk_add_if(lane(&sums, k), in_range, push));
            }
        }
    }
    return sums;
}

SK_FLAT void SK_ISA_NAME(sk_batch_avoid_agents)(const SkCrowd *crowd,
                                                const SkNeighbourhood *neighbourhood,
                                                SkAvoiding avoiding, SkVec2s out) {
    const SkSortedCrowd *near = neighbourhood->sorted;
    for (Group group = {0}; next_group(&group, crowd, near);) {
        Lanes pushes = pushes_of(&group, near, avoiding);
        SK_EACH(k, GROUP) {
            set_lane(&pushes, k, sk_scale(sk_truncate(lane(&pushes, k), 1), group.speed[k]));
        }
        store_results(&group, &near->bins, pushes, out);
    }
}
