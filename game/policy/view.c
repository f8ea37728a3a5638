// Fills a policy's slots, and writes the default parts of its observation.
#include "game/policy/view.h"

#include "sim/base/math/isa.h"
#include "sim/expr/eval/term.h"

// The units in which features are given, which keep most of them from -1 to 1.
#define PER_METRE 0.1f
#define PER_HEALTH 0.01f
#define PER_SPEED 0.2f
#define PER_DAMAGE_RATE 0.05f

enum {
    WALL_REACH = 5 // cells; a wall this far away no longer shows
};

// Clockwise from forward, which is +x.
static const int8_t STEPS[SK_DIRECTIONS][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                               {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

static SkVec2 base_of(const SkPercept *percept, SkRelation relation) {
    return sk_thing_in(&percept->self->bases[relation]).at;
}

// The row of STEPS.
static int forward_step(const SkPercept *percept) {
    const SkVec2 way = sk_sub(base_of(percept, SK_ENEMIES), base_of(percept, SK_ALLIES));
    return fabsf(way.x) >= fabsf(way.y) ? (way.x >= 0 ? 0 : 4) : (way.y >= 0 ? 2 : 6);
}

// Sorts by counting those before each. Inlined with a constant `width`, at least `count`, it is a
// few vector instructions and takes no branch.
SK_HOT void sort_by_distance(const SkThing *restrict things, int count, int width, SkVec2 from,
                             SkThing *restrict out) {
    int32_t keys[SK_CONSIDERED], ranks[SK_CONSIDERED];
    SK_EACH(index, width) {
        const float distance2 = sk_distance2(things[index].at, from);
        int32_t bits;
        __builtin_memcpy(&bits, &distance2, sizeof bits);
        // Distances order as their bits do. The index in the lowest bits makes all keys differ.
        keys[index] = ((index < count ? bits : INT32_MAX) & -SK_CONSIDERED) | index;
        ranks[index] = 0;
    }
#pragma GCC unroll 8
    for (int other = 0; other < width; other++) {
        for (int index = 0; index < width; index++) {
            ranks[index] += keys[other] < keys[index];
        }
    }
    for (int index = 0; index < width; index++) {
        out[ranks[index]] = things[index];
    }
}

// May write to all of `out`, whatever it returns.
__attribute__((noinline)) static int fill_agents(const SkPercept *percept, SkRelation relation,
                                                 int slots, SkThing out[SK_MAX_SLOTS]) {
    if (slots == 0 || SK_FIELD(percept->self, knows[relation].count) == 0) {
        return 0;
    }
    // The sort reads past the count. For an initialiser, gcc would use a slow string instruction.
    SkThing known[SK_CONSIDERED];
#pragma GCC unroll 16
    for (int index = 0; index < SK_CONSIDERED; index++) {
        known[index] = (SkThing){0};
    }
    const int count = sk_list_known(percept, relation, 0, known);
    if (count <= SK_CONSIDERED / 2) {
        sort_by_distance(known, count, SK_CONSIDERED / 2, sk_position(percept->self), out);
    } else {
        sort_by_distance(known, count, SK_CONSIDERED, sk_position(percept->self), out);
    }
    return count < slots ? count : slots;
}

static int fill_props(const SkPercept *percept, int slots, SkThing out[SK_MAX_SLOTS]) {
    const SkVec2 here = sk_position(percept->self);
    int count = 0;
    for (int prop = 0; slots > 0 && prop < sk_scenario(percept)->rules.prop_count; prop++) {
        const SkThing thing = sk_known_prop(percept, prop);
        const float distance2 = sk_distance2(thing.at, here);
        if (thing.id == SK_NOTHING ||
            (count == slots && distance2 >= sk_distance2(out[count - 1].at, here))) {
            continue;
        }
        count += count < slots;
        int at = count - 1;
        for (; at > 0 && distance2 < sk_distance2(out[at - 1].at, here); at--) {
            out[at] = out[at - 1];
        }
        out[at] = thing;
    }
    return count;
}

// How many steps away the first blocked cell is, or WALL_REACH if there is none nearer. Inlined, so
// that a cell far from the map's edges needs no check of bounds.
SK_HOT int steps_to_wall(const SkGrid *floor, SkCell from, const int8_t step[2], bool inland) {
    const uint8_t *cell = floor->open + sk_grid_index(floor, from.x, from.y);
    const ptrdiff_t stride = (ptrdiff_t)step[1] * floor->width + step[0];
    int steps = 1, open = 1;
#pragma GCC unroll 4
    for (int run = 1; run < WALL_REACH; run++) {
        open &= (inland || sk_grid_holds(floor, from.x + run * step[0], from.y + run * step[1])) &&
                cell[run * stride];
        steps += open;
    }
    return steps;
}

SK_HOT void count_wall_steps(const SkGrid *floor, SkCell from, bool inland,
                             SkPolicyView *restrict view) {
#pragma GCC unroll 8
    for (unsigned row = 0; row < SK_DIRECTIONS; row++) {
        view->wall_steps[(row - view->forward_step) % SK_DIRECTIONS] =
            (uint8_t)steps_to_wall(floor, from, STEPS[row], inland);
    }
}

static void find_walls(const SkPercept *percept, SkPolicyView *view) {
    const SkGrid floor = sk_terrain(percept)->floor;
    const SkCell cell = sk_body_cell(percept->self);
    const int margin = WALL_REACH - 1;
    if (sk_wall_distance(sk_terrain(percept), cell) >= WALL_REACH) {
        memset(view->wall_steps, WALL_REACH, sizeof view->wall_steps);
    } else if (sk_grid_holds(&floor, cell.x - margin, cell.y - margin) &&
               sk_grid_holds(&floor, cell.x + margin, cell.y + margin)) {
        count_wall_steps(&floor, cell, true, view);
    } else {
        count_wall_steps(&floor, cell, false, view);
    }
}

SkThing sk_direction_thing(const SkPolicyView *view, int direction) {
    const int8_t *step = STEPS[(unsigned)(view->forward_step + direction) % SK_DIRECTIONS];
    SkThing point =
        sk_point(sk_add(view->here, sk_scale((SkVec2){step[0], step[1]}, view->step_reach)));
    point.id = sk_slot_is_usable(view, SK_DIRECTION_SLOTS, direction) ? SK_POINT : SK_NOTHING;
    return point;
}

void sk_fill_policy_view(const SkPercept *percept, const int slots[SK_SLOT_KINDS],
                         int ticks_per_step, SkPolicyView *view) {
    const int forward = forward_step(percept);
    view->forward_step = (uint8_t)forward;
    view->forward = (SkVec2){STEPS[forward][0], STEPS[forward][1]};
    view->here = sk_position(percept->self);
    view->step_reach = SK_STAT(percept->self, speed) * sk_seconds(ticks_per_step) + 1;
    find_walls(percept, view);
    SkThing *things = view->things;
    const int enemies = fill_agents(percept, SK_ENEMIES, slots[SK_ENEMY_SLOTS], things);
    const int allies = fill_agents(percept, SK_ALLIES, slots[SK_ALLY_SLOTS], things + enemies);
    const int props = fill_props(percept, slots[SK_PROP_SLOTS], things + enemies + allies);
    view->first[SK_ENEMY_SLOTS] = 0;
    view->first[SK_ALLY_SLOTS] = view->filled[SK_ENEMY_SLOTS] = (uint8_t)enemies;
    view->first[SK_PROP_SLOTS] = (uint8_t)(enemies + allies);
    view->filled[SK_ALLY_SLOTS] = (uint8_t)allies;
    view->filled[SK_PROP_SLOTS] = (uint8_t)props;
    view->filled[SK_DIRECTION_SLOTS] = SK_DIRECTIONS;
}

static inline float *put_vector(float *out, SkVec2 forward, SkVec2 vector, float unit) {
    out[0] = sk_dot(forward, vector) * unit;
    out[1] = sk_cross(forward, vector) * unit;
    return out + 2;
}

// The offset and the distance. Beyond 30 m, only the direction shows.
static inline float *put_place(float *out, const SkPolicyView *view, SkVec2 at) {
    const float farthest = 30;
    const SkVec2 offset = sk_sub(at, view->here);
    const float distance = sqrtf(sk_dot(offset, offset));
    const float unit = PER_METRE * farthest / sk_max(distance, farthest);
    out = put_vector(out, view->forward, offset, unit);
    *out = distance * unit;
    return out + 1;
}

static inline float share(float part, float whole) {
    return part / sk_max(whole, 0.001f);
}

static inline float damage_rate(float damage, float cooldown) {
    return sk_min(damage / sk_max(cooldown, SK_TICK_SECONDS) * PER_DAMAGE_RATE, 5);
}

static inline float reloading(const SkPercept *percept, int32_t ready) {
    return sk_reloading_seconds(ready - sk_now(percept));
}

static const char *const SELF[] = {
    "health", "ammo",        "supplies",   "reloading", "under_fire", "x",
    "y",      "velocity_x",  "velocity_y", "facing_x",  "facing_y",   "max_health",
    "range",  "damage_rate", "speed",      "heals",     NULL};

static void write_self(const SkPercept *percept, const SkPolicyView *view, float *out) {
    const SkBody self = percept->self;
    const SkGrid *map = &sk_terrain(percept)->floor;
    const SkVec2 at = sk_position(self);
    *out++ = share(SK_NOW(self, health), SK_STAT(self, max_health));
    *out++ = share(SK_NOW(self, ammo), SK_STAT(self, max_ammo));
    *out++ = share(SK_NOW(self, supplies), SK_STAT(self, max_supplies));
    *out++ = reloading(percept, SK_FIELD(self, weapon_ready));
    *out++ = SK_FIELD(self, under_fire);
    out =
        put_vector(out, view->forward,
                   (SkVec2){at.x / (float)map->width - 0.5f, at.y / (float)map->height - 0.5f}, 2);
    out = put_vector(out, view->forward, sk_velocity(self), PER_SPEED);
    out = put_vector(out, view->forward, sk_facing(self), 1);
    *out++ = SK_STAT(self, max_health) * PER_HEALTH;
    *out++ = SK_STAT(self, range) * PER_METRE;
    *out++ = damage_rate(SK_STAT(self, damage), SK_STAT(self, cooldown));
    *out++ = SK_STAT(self, speed) * PER_SPEED;
    *out = (float)(SK_STAT(self, heal_amount) > 0);
}

static const char *const ENEMY[] = {"known",       "x",         "y",        "distance",
                                    "health",      "fresh",     "in_range", "range",
                                    "damage_rate", "reloading", NULL};

static void write_enemies(const SkPercept *percept, const SkPolicyView *view, float *out) {
    const float range = SK_STAT(percept->self, range) * PER_METRE;
    for (int slot = 0; slot < view->filled[SK_ENEMY_SLOTS]; slot++) {
        const SkThing enemy = sk_slot_thing(view, SK_ENEMY_SLOTS, slot);
        const SkStats *stats = &sk_scenario(percept)->agents[enemy.id].stats;
        *out++ = 1;
        out = put_place(out, view, enemy.at);
        const float distance = out[-1];
        *out++ = SK_LAST_KNOWN(percept, enemy, health) * PER_HEALTH;
        *out++ = sk_is_current(enemy);
        *out++ = (float)(distance <= range);
        *out++ = stats->range * PER_METRE;
        *out++ = damage_rate(stats->damage, stats->cooldown);
        *out++ = reloading(percept, sk_known_weapon_ready(percept, enemy));
    }
}

static const char *const ALLY[] = {"known", "x",           "y",     "distance", "health",
                                   "ammo",  "damage_rate", "heals", NULL};

static void write_allies(const SkPercept *percept, const SkPolicyView *view, float *out) {
    for (int slot = 0; slot < view->filled[SK_ALLY_SLOTS]; slot++) {
        const SkThing ally = sk_slot_thing(view, SK_ALLY_SLOTS, slot);
        const SkStats *stats = &sk_scenario(percept)->agents[ally.id].stats;
        *out++ = 1;
        out = put_place(out, view, ally.at);
        *out++ = share(SK_LAST_KNOWN(percept, ally, health), stats->max_health);
        *out++ = share(SK_LAST_KNOWN(percept, ally, ammo), stats->max_ammo);
        *out++ = damage_rate(stats->damage, stats->cooldown);
        *out++ = (float)(stats->heal_amount > 0);
    }
}

static const char *const PROP[] = {"known", "x", "y", "distance", "held", "usable", NULL};

static void write_props(const SkPercept *percept, const SkPolicyView *view, float *out) {
    for (int slot = 0; slot < view->filled[SK_PROP_SLOTS]; slot++) {
        const SkThing prop = sk_slot_thing(view, SK_PROP_SLOTS, slot);
        const int32_t holders = sk_prop_holders(percept, prop);
        *out++ = 1;
        out = put_place(out, view, prop.at);
        *out++ = holders == SK_NONE ? 0 : holders == (int32_t)percept->squad ? 1.0f : -1.0f;
        *out++ = sk_prop_def(percept, sk_prop_of(prop))->touch
                     ? (float)sk_can_touch(percept, prop)
                     : (float)sk_can_take_from(percept, prop);
    }
}

static const char *const WALLS[] = {"front",     "front_right", "right",      "back_right", "back",
                                    "back_left", "left",        "front_left", NULL};

static void write_walls(__attribute__((unused)) const SkPercept *percept, const SkPolicyView *view,
                        float *out) {
    SK_EACH(direction, SK_DIRECTIONS) {
        out[direction] = (float)(WALL_REACH - view->wall_steps[direction]) / (WALL_REACH - 1);
    }
}

static const char *const OBJECTIVE[] = {
    "x",        "y",       "distance",  "inside",    "score",   "enemy_score", "time_left",
    "carrying", "hunting", "defending", "survivors", "enemies", NULL};

static void write_objective(const SkPercept *percept, const SkPolicyView *view, float *out) {
    const SkScenario *scenario = sk_scenario(percept);
    const SkBody self = percept->self;
    const SkPlace place = sk_own_objective(percept);
    const SkVec2 at = place.thing.id == SK_NOTHING ? sk_position(self) : place.thing.at;
    out = put_place(out, view, at);
    *out++ = (float)(sk_distance2(at, sk_position(self)) <= place.radius * place.radius);
    *out++ = sk_squashed(sk_squad_score(percept, percept->squad));
    *out++ = sk_squashed(sk_squad_score(percept, sk_rival(percept->squad)));
    *out++ = 1 - share((float)sk_now(percept), (float)scenario->time_limit);
    *out++ = (float)(SK_FIELD(self, carrying) > 0);
    *out++ = SK_FIELD(self, derived.hunting);
    *out++ = SK_FIELD(self, derived.defending);
    *out++ =
        share((float)sk_living_squad_size(percept), (float)scenario->squads[percept->squad].count);
    *out = sk_squashed(SK_FIELD(self, knows[SK_ENEMIES].count));
}

const SkObservationPart SK_OBSERVATION_PARTS[] = {
    {"self", SK_SLOT_KINDS, SELF, write_self},
    {"enemies", SK_ENEMY_SLOTS, ENEMY, write_enemies},
    {"allies", SK_ALLY_SLOTS, ALLY, write_allies},
    {"props", SK_PROP_SLOTS, PROP, write_props},
    {"walls", SK_SLOT_KINDS, WALLS, write_walls},
    {"objective", SK_SLOT_KINDS, OBJECTIVE, write_objective},
};
