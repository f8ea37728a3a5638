// The steering behaviours as SIMD loops over a crowd.
#include "ai/steer/batch_loops.h"

SK_FLAT static void seek(const SkCrowd *restrict crowd, SkVec2s targets, SkVec2s out) {
    SK_EACH(i, crowd->count) {
        sk_put(out, i, sk_seek(sk_get(crowd->position, i), sk_get(targets, i), crowd->speed[i]));
    }
}

SK_FLAT static void flee(const SkCrowd *restrict crowd, SkVec2s threats, SkVec2s out) {
    SK_EACH(i, crowd->count) {
        const SkVec2 position = sk_get(crowd->position, i), heading = sk_get(crowd->heading, i);
        sk_put(out, i, sk_flee(position, sk_get(threats, i), heading, crowd->speed[i]));
    }
}

SK_FLAT static void arrive(const SkCrowd *restrict crowd, SkVec2s targets, float slowing_radius,
                           SkVec2s out) {
    SK_EACH(i, crowd->count) {
        const SkVec2 position = sk_get(crowd->position, i);
        sk_put(out, i, sk_arrive(position, sk_get(targets, i), crowd->speed[i], slowing_radius));
    }
}

SK_FLAT static void arrive_braking(const SkCrowd *restrict crowd, SkVec2s targets, float seconds,
                                   SkVec2s out) {
    SK_EACH(i, crowd->count) {
        const SkVec2 position = sk_get(crowd->position, i), target = sk_get(targets, i);
        const float speed = crowd->speed[i], acceleration = crowd->acceleration[i];
        sk_put(out, i, sk_arrive_braking(position, target, speed, acceleration, seconds));
    }
}

SK_FLAT static void pursue(const SkCrowd *restrict crowd, SkMovers quarries, SkVec2s out) {
    SK_EACH(i, crowd->count) {
        const SkVec2 position = sk_get(crowd->position, i);
        const SkVec2 future = sk_predict(position, crowd->speed[i], sk_get(quarries.position, i),
                                         sk_get(quarries.velocity, i), quarries.horizon);
        sk_put(out, i, sk_seek(position, future, crowd->speed[i]));
    }
}

SK_FLAT static void evade(const SkCrowd *restrict crowd, SkMovers threats, SkVec2s out) {
    SK_EACH(i, crowd->count) {
        const SkVec2 position = sk_get(crowd->position, i);
        const SkVec2 future = sk_predict(position, crowd->speed[i], sk_get(threats.position, i),
                                         sk_get(threats.velocity, i), threats.horizon);
        sk_put(out, i, sk_flee(position, future, sk_get(crowd->heading, i), crowd->speed[i]));
    }
}

SK_FLAT static void wander(const SkCrowd *restrict crowd, SkWandering wandering, SkPcg *pcg,
                           SkVec2s out) {
    for (int first = 0; first < crowd->count; first += SK_BLOCK) {
        const int size = sk_block_size(crowd, first);
        uint32_t draws[SK_BLOCK];
        for (int k = 0; k < size; k++) {
            draws[k] = sk_pcg_next(pcg);
        }
        SK_EACH(k, size) {
            const int i = first + k;
            const SkVec2 jitter = sk_jitter(draws[k], wandering.jitter);
            const SkVec2 spot = sk_wander_spot(sk_get(wandering.spot, i), jitter);
            const SkVec2 ahead = sk_or_else(sk_get(crowd->velocity, i), sk_get(crowd->heading, i));
            sk_put(wandering.spot, i, spot);
            sk_put(out, i, sk_wander(ahead, spot, wandering.strength, crowd->speed[i]));
        }
    }
}

SK_FLAT static void orbit(const SkCrowd *restrict crowd, SkVec2s centres, float radius, float way,
                          SkVec2s out) {
    SK_EACH(i, crowd->count) {
        const SkVec2 position = sk_get(crowd->position, i), heading = sk_get(crowd->heading, i);
        sk_put(out, i,
               sk_orbit(position, sk_get(centres, i), heading, radius, way, crowd->speed[i]));
    }
}

SK_FLAT static void follow_leader(const SkCrowd *restrict crowd, SkLeader leader, SkVec2s out) {
    SK_EACH(i, crowd->count) {
        sk_put(out, i, sk_follow_leader(leader, i, sk_get(crowd->position, i), crowd->speed[i]));
    }
}

static void follow_corridor(const SkCrowd *restrict crowd, const SkCorridor *corridor,
                            int32_t *legs, SkVec2s out) {
    for (int i = 0; i < crowd->count; i++) {
        const SkVec2 position = sk_get(crowd->position, i), velocity = sk_get(crowd->velocity, i);
        sk_put(out, i, sk_follow_corridor(corridor, &legs[i], position, velocity, crowd->speed[i]));
    }
}

SK_FLAT static void add_terms(const SkCrowd *restrict crowd, SkBlendRule rule, SkTerms next,
                              int first, float *spent, SkVec2s sums) {
    SK_EACH(k, sk_block_size(crowd, first)) {
        const int i = first + k;
        const SkBlend so_far = sk_blend_add((SkBlend){sk_get(sums, i), spent[k]}, rule,
                                            sk_get(next.term, i), next.weight, crowd->speed[i]);
        sk_put(sums, i, so_far.sum);
        spent[k] = so_far.spent;
    }
}

SK_FLAT static void blend(const SkCrowd *restrict crowd, SkBlendRule rule, const SkTerms *terms,
                          int count, SkVec2s out) {
    for (int first = 0; first < crowd->count; first += SK_BLOCK) {
        float spent[SK_BLOCK] = {0};
        SK_EACH(k, sk_block_size(crowd, first)) {
            sk_put(out, first + k, (SkVec2){0, 0});
        }
        for (int at = 0; at < count; at++) {
            add_terms(crowd, rule, terms[at], first, spent, out);
        }
        SK_EACH(k, sk_block_size(crowd, first)) {
            const int i = first + k;
            sk_put(out, i, sk_blended((SkBlend){sk_get(out, i), spent[k]}, crowd->speed[i]));
        }
    }
}

SK_FLAT static void face(const SkCrowd *restrict crowd, SkVec2s targets, SkVec2 turn) {
    SK_EACH(i, crowd->count) {
        const SkVec2 direction = sk_sub(sk_get(targets, i), sk_get(crowd->position, i));
        sk_put(crowd->heading, i, sk_face(sk_get(crowd->heading, i), direction, turn));
    }
}

SK_FLAT static void face_motion(const SkCrowd *restrict crowd, SkVec2 turn) {
    SK_EACH(i, crowd->count) {
        const SkVec2 heading = sk_get(crowd->heading, i);
        sk_put(crowd->heading, i, sk_face(heading, sk_get(crowd->velocity, i), turn));
    }
}

SK_FLAT static void move(const SkCrowd *restrict crowd, SkVec2s desired, float seconds) {
    SK_EACH(i, crowd->count) {
        const float most_change = crowd->acceleration[i] * seconds;
        const SkVec2 velocity =
            sk_steer(sk_get(crowd->velocity, i), sk_get(desired, i), most_change);
        const SkVec2 position = sk_add(sk_get(crowd->position, i), sk_scale(velocity, seconds));
        sk_put(crowd->velocity, i, velocity);
        sk_put(crowd->position, i, position);
    }
}

const SkCrowdSteering *SK_ISA_NAME(sk_batch)(void) {
    static const SkCrowdSteering BATCH = {
        .seek = seek,
        .flee = flee,
        .arrive = arrive,
        .arrive_braking = arrive_braking,
        .pursue = pursue,
        .evade = evade,
        .wander = wander,
        .orbit = orbit,
        .follow_leader = follow_leader,
        .follow_corridor = follow_corridor,
        .flock = SK_ISA_NAME(sk_batch_flock),
        .avoid_agents = SK_ISA_NAME(sk_batch_avoid_agents),
        .avoid_obstacles = SK_ISA_NAME(sk_batch_avoid_obstacles),
        .blend = blend,
        .face = face,
        .face_motion = face_motion,
        .move = move,
    };
    return &BATCH;
}
