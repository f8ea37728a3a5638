// The behaviours for a whole crowd at once. Each loops over the single-agent function of the same
// name, and gives the same bits as that on every instruction set. Nothing is allocated.
//
//     const SkCrowdSteering *batch = sk_batch(sk_isa());
//     batch->seek(&crowd, targets, desired);
//     batch->move(&crowd, desired, 1.0f / 60);
//
// Every array has one entry an agent. `out` shares no memory with another argument.
#pragma once

#include "ai/steer/blend.h"
#include "ai/steer/crowd.h"
#include "ai/steer/formations.h"
#include "ai/steer/neighbours.h"
#include "ai/steer/obstacles.h"
#include "ai/steer/path_following.h"
#include "sim/base/math/isa.h"
#include "sim/base/math/pcg.h"

// Each agent's quarry or threat.
typedef struct {
    SkVec2s position, velocity;
    float horizon; // seconds: the longest prediction
} SkMovers;

typedef struct {
    SkVec2s spot;   // state, zero at the start
    float jitter;   // the spot's greatest displacement a step, along each axis
    float strength; // 0 to 1
} SkWandering;

typedef struct {
    float separation, perception; // radii: for separation, and for the other two rules
    float view_angle;             // degrees, the whole opening; 360 sees all round
    SkFlockWeights weights;
} SkFlocking;

typedef struct {
    float range;     // neighbours farther off are ignored
    float clearance; // between centres
    float horizon;   // seconds
} SkAvoiding;

typedef struct {
    SkVec2s term;
    float weight;
} SkTerms;

typedef struct {
    // These write desired velocities.
    void (*seek)(const SkCrowd *crowd, SkVec2s targets, SkVec2s out);
    void (*flee)(const SkCrowd *crowd, SkVec2s threats, SkVec2s out);
    void (*arrive)(const SkCrowd *crowd, SkVec2s targets, float slowing_radius, SkVec2s out);
    void (*arrive_braking)(const SkCrowd *crowd, SkVec2s targets, float seconds, SkVec2s out);
    void (*pursue)(const SkCrowd *crowd, SkMovers quarries, SkVec2s out);
    void (*evade)(const SkCrowd *crowd, SkMovers threats, SkVec2s out);
    // Draws one number an agent, in order.
    void (*wander)(const SkCrowd *crowd, SkWandering wandering, SkPcg *pcg, SkVec2s out);
    void (*orbit)(const SkCrowd *crowd, SkVec2s centres, float radius, float way, SkVec2s out);
    // An agent's rank is its index.
    void (*follow_leader)(const SkCrowd *crowd, SkLeader leader, SkVec2s out);
    void (*follow_corridor)(const SkCrowd *crowd, const SkCorridor *corridor, int32_t *legs,
                            SkVec2s out);
    // Separation, alignment or cohesion alone is this with the other weights at zero.
    void (*flock)(const SkCrowd *crowd, const SkNeighbourhood *near, SkFlocking flocking,
                  SkVec2s out);

    // These write pushes times the agent's speed, zero where nothing is in the way.
    void (*avoid_agents)(const SkCrowd *crowd, const SkNeighbourhood *near, SkAvoiding avoiding,
                         SkVec2s out);
    void (*avoid_obstacles)(const SkCrowd *crowd, const SkObstacles *obstacles, float radius,
                            float horizon, SkVec2s out);

    void (*blend)(const SkCrowd *crowd, SkBlendRule rule, const SkTerms *terms, int count,
                  SkVec2s out);

    // These change the crowd: its headings, by at most `turn`; its velocities and positions.
    void (*face)(const SkCrowd *crowd, SkVec2s targets, SkVec2 turn);
    void (*face_motion)(const SkCrowd *crowd, SkVec2 turn);
    void (*move)(const SkCrowd *crowd, SkVec2s desired, float seconds);
} SkCrowdSteering;

SK_ISA_DECLARE(const SkCrowdSteering *, sk_batch, (void))

static inline const SkCrowdSteering *sk_batch(SkIsa isa) {
    return SK_ISA_PICK(isa, sk_batch)();
}
