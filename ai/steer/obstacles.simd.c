// Obstacle avoidance for a crowd: each obstacle is offered to a block of agents at once.
#include "ai/steer/batch_loops.h"

typedef struct {
    float x[SK_BLOCK], y[SK_BLOCK], course_x[SK_BLOCK], course_y[SK_BLOCK], reach[SK_BLOCK], radius;
    float distance[SK_BLOCK], normal_x[SK_BLOCK], normal_y[SK_BLOCK];
} Sweeps;

static inline SkProbe probe_of(const Sweeps *sweeps, int k) {
    return (SkProbe){{sweeps->x[k], sweeps->y[k]},
                     {sweeps->course_x[k], sweeps->course_y[k]},
                     sweeps->radius,
                     sweeps->reach[k]};
}

static inline SkThreat threat_of(const Sweeps *sweeps, int k) {
    return (SkThreat){{sweeps->normal_x[k], sweeps->normal_y[k]}, sweeps->distance[k]};
}

static inline void set_threat(Sweeps *sweeps, int k, SkThreat threat) {
    sweeps->distance[k] = threat.distance;
    sk_put((SkVec2s){sweeps->normal_x, sweeps->normal_y}, k, threat.normal);
}

static inline void start_sweep(Sweeps *sweeps, int k, SkProbe probe) {
    sk_put((SkVec2s){sweeps->x, sweeps->y}, k, probe.position);
    sk_put((SkVec2s){sweeps->course_x, sweeps->course_y}, k, probe.course);
    sweeps->reach[k] = probe.reach;
    set_threat(sweeps, k, sk_no_threat(probe));
}

SK_FLAT static void sweep(Sweeps *sweeps, int size, const SkObstacles *obstacles) {
    for (int at = 0; at < obstacles->circle_count; at++) {
        const SkCircle circle = obstacles->circles[at];
        SK_EACH(k, size) {
            set_threat(sweeps, k,
                       sk_circle_threat(threat_of(sweeps, k), probe_of(sweeps, k), circle));
        }
    }
    for (int at = 0; at < obstacles->wall_count; at++) {
        const SkWall wall = obstacles->walls[at];
        SK_EACH(k, size) {
            set_threat(sweeps, k, sk_wall_threat(threat_of(sweeps, k), probe_of(sweeps, k), wall));
        }
    }
    for (int k = 0; obstacles->grid && k < size; k++) {
        set_threat(sweeps, k,
                   sk_grid_threat(threat_of(sweeps, k), probe_of(sweeps, k), obstacles->grid));
    }
}

SK_FLAT void SK_ISA_NAME(sk_batch_avoid_obstacles)(const SkCrowd *restrict crowd,
                                                   const SkObstacles *obstacles, float radius,
                                                   float horizon, SkVec2s out) {
    Sweeps sweeps = {.radius = radius};
    for (int first = 0; first < crowd->count; first += SK_BLOCK) {
        const int size = sk_block_size(crowd, first);
        SK_EACH(k, size) {
            const int i = first + k;
            start_sweep(&sweeps, k,
                        sk_probe(sk_get(crowd->position, i), sk_get(crowd->velocity, i),
                                 sk_get(crowd->heading, i), radius, horizon));
        }
        sweep(&sweeps, size, obstacles);
        SK_EACH(k, size) {
            const SkVec2 push = sk_swerve(threat_of(&sweeps, k), probe_of(&sweeps, k));
            sk_put(out, first + k, sk_scale(push, crowd->speed[first + k]));
        }
    }
}
