// Reynolds' path following along a corridor of points.
#include <skirmish/steer.h>

static int point_after(const SkCorridor *corridor, int point) {
    return point + 1 < corridor->count ? point + 1 : corridor->closed ? 0 : point;
}

static bool is_last(const SkCorridor *corridor, int leg) {
    return !corridor->closed && leg + 2 >= corridor->count;
}

// A leg is done at its end, or anywhere beyond it.
static bool is_done(const SkCorridor *corridor, int leg, SkVec2 place) {
    const SkVec2 end = corridor->points[point_after(corridor, leg)];
    return sk_dot(sk_sub(place, end), sk_sub(end, corridor->points[leg])) >= 0 ||
           sk_distance2(place, end) <= corridor->radius * corridor->radius;
}

SkVec2 sk_follow_corridor(const SkCorridor *corridor, int32_t *leg, SkVec2 position,
                          SkVec2 velocity, float speed) {
    const SkVec2 future = sk_add(position, sk_scale(velocity, corridor->horizon));
    for (int left = corridor->count;
         left > 0 && !is_last(corridor, *leg) && is_done(corridor, *leg, future); left--) {
        *leg = point_after(corridor, *leg);
    }
    const SkVec2 start = corridor->points[*leg],
                 end = corridor->points[point_after(corridor, *leg)];
    const float length = sk_distance(start, end), lead = speed * corridor->horizon;
    const SkVec2 way = sk_with_length(sk_sub(end, start), 1), offset = sk_sub(future, start);
    const float along = sk_dot(way, offset);
    if (is_last(corridor, *leg) && along + lead >= length) {
        return sk_arrive(position, end, speed, 2 * lead);
    }
    const bool inside = along >= 0 && fabsf(sk_cross(way, offset)) <= corridor->radius;
    const bool onward = sk_dot(way, velocity) > fabsf(sk_cross(way, velocity)) + SK_TINY;
    if (inside && onward) {
        return sk_with_length(velocity, speed);
    }
    const float target =
        sk_clamp(sk_max(along, sk_dot(way, sk_sub(position, start)) + lead), 0, length);
    return sk_seek(position, sk_add(start, sk_scale(way, target)), speed);
}
