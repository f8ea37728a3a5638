// The table of all actions, and the simplest ones: idle, wait and face.
#include "game/actions/actions.h"

#include "ai/brain/methods/action.h"
#include "sim/world/combat.h"

static SkStatus check_known(__attribute__((unused)) void *host, const SkCall *call) {
    return sk_target(call).id == SK_NOTHING ? SK_FAILURE : SK_RUNNING;
}

// A body with no orders brakes and stands.
static void act_idle(__attribute__((unused)) void *host,
                     __attribute__((unused)) const SkCall *call) {}

// Goes by the clock, so that its time passes while another action has the body.
static SkStatus check_wait(void *host, const SkCall *call) {
    const int32_t next_tick = sk_now(sk_percept_of(host)) + 1;
    int32_t *begun_by = call->state; // the tick after its first
    *begun_by = *begun_by ? *begun_by : next_tick;
    return next_tick - *begun_by >= sk_ticks(call->arguments[0].number) ? SK_SUCCESS : SK_RUNNING;
}

static SkStatus check_face(void *host, const SkCall *call) {
    const SkController *controller = host;
    const float one_degree = 0.01745f;
    const SkVec2 facing = sk_facing(controller->percept.self);
    const SkVec2 offset = sk_sub(sk_target(call).at, sk_here(controller));
    if (sk_target(call).id == SK_NOTHING) {
        return SK_FAILURE;
    }
    return fabsf(sk_cross(facing, offset)) <= one_degree * sk_dot(facing, offset) ? SK_SUCCESS
                                                                                  : SK_RUNNING;
}

static void act_face(void *host, const SkCall *call) {
    sk_order_look(host, sk_sub(sk_target(call).at, sk_here(host)));
}

static void act_strafe(void *host, const SkCall *call) {
    const SkThing place = sk_target(call), watched = call->arguments[1].thing;
    const float near = sk_touching_distance(host, place);
    if (sk_travel_status(host, place.at, near) == SK_RUNNING) {
        sk_travel(host, place.at, near - SK_ARRIVED);
    }
    if (watched.id != SK_NOTHING) {
        sk_order_look(host, sk_sub(watched.at, sk_here(host)));
    }
}

const SkAction SK_ACTIONS[] = {
    [SK_IDLE] = {"idle", "", 0, NULL, act_idle, 0, "idle", "stands; never ends"},
    [SK_WANDER] = {"wander", "", sizeof(SkWanderState), NULL, sk_act_wander, 0, "wander",
                   "roams at random, turning away from walls; never ends"},
    [SK_FLEE] =
        {"flee", "t", sizeof(SkEscape), check_known, sk_act_flee, 0, "flee(thing)",
         "runs away, out of corners and past dead ends; stands if there is no way out; never ends"},
    [SK_ATTACK] = {"attack", "t", sizeof(SkCombatActionState), sk_check_attack, sk_act_attack, 0,
                   "attack(enemy)",
                   "closes in, then stands and fires; succeeds when the target is dead and the "
                   "argument names no other; fails if it can reach no place to fire from"},
    {"wait", "n", sizeof(int32_t), check_wait, act_idle, SK_YIELDS_BODY, "wait(seconds)",
     "succeeds after that long; stands, unless another action of its priority wants the body"},
    {"face", "t", 0, check_face, act_face, 0, "face(thing)",
     "turns on the spot; succeeds within a degree"},
    {"move_to", "t|n", 0, sk_check_move_to, sk_act_move_to, 0, "move_to(thing, within = 0.25)",
     "walks there; succeeds on arrival, or fails at the nearest point that it can reach"},
    {"patrol", "t+", sizeof(SkPatrolState), sk_check_patrol, sk_act_patrol, 0, "patrol(place, ...)",
     "walks to each in order; never ends"},
    {"explore", "", sizeof(SkExploreState), NULL, sk_act_explore, 0, "explore",
     "searches the map, going to the parts that it hasn't searched yet; never ends"},
    {"follow", "t|n", 0, check_known, sk_act_follow, 0, "follow(thing, distance = 2)",
     "keeps within that distance, facing as the other does when near; never ends"},
    {"pursue", "t", 0, sk_check_pursue, sk_act_pursue, 0, "pursue(thing)",
     "heads for where the thing will be; succeeds on touching it"},
    {"evade", "t", sizeof(SkEscape), check_known, sk_act_evade, 0, "evade(thing)",
     "runs from where the thing will be; never ends"},
    {"flank", "t|n", sizeof(SkFlankState), sk_check_flank, sk_act_flank, 0,
     "flank(thing, distance = 0.8 * range)",
     "walks to that distance from the thing's nearer side; succeeds there"},
    {"orbit", "t|n", sizeof(SkOrbitState), check_known, sk_act_orbit, 0, "orbit(thing, radius = 4)",
     "circles it, turning back at obstacles; never ends"},
    {"take_cover", "|t", sizeof(SkCoverState), sk_check_take_cover, sk_act_take_cover,
     SK_NEEDS_ALLIES, "take_cover(threat = nearest_enemy)",
     "walks to a free spot within 10 m behind low cover or a wall; succeeds there, fails if there "
     "is none"},
    {"heal", "t", sizeof(SkCombatActionState), sk_check_heal, sk_act_heal, 0, "heal(ally)",
     "closes in and spends supplies; succeeds when the ally, or `self`, has full health"},
    {"resupply", "t", sizeof(SkCombatActionState), sk_check_resupply, sk_act_resupply, 0,
     "resupply(ally)",
     "closes in and spends supplies; succeeds when the ally has full ammunition and supplies"},
    {"seek", "t", 0, sk_check_seek, sk_act_seek, 0, "seek(thing)",
     "steers straight at it at full speed, without a route; succeeds on reaching it"},
    {"arrive", "t", 0, sk_check_arrive, sk_act_arrive, 0, "arrive(thing)",
     "steers straight at it and brakes, without a route; succeeds on reaching it"},
    {"flock", "|nnn", 0, NULL, sk_act_flock, SK_NEEDS_ALLIES,
     "flock(separation = 1.5, alignment = 1, cohesion = 1)",
     "steers with the allies that it knows of within 6 m; never ends"},
    {"occupy", "|t", 0, sk_check_occupy, sk_act_occupy, 0, "occupy(place = objective)",
     "walks into the place and stays there; never ends"},
    {"collect", "t", sizeof(SkObjectiveActionState), sk_check_collect, sk_act_collect, 0,
     "collect(prop)",
     "walks to a mine, flag or pickup and stays; succeeds once it carries something or has set off "
     "the prop's touch"},
    {"deliver", "", sizeof(SkObjectiveActionState), sk_check_deliver, sk_act_deliver, 0, "deliver",
     "takes what it carries home; succeeds there"},
    {"use", "a|t", sizeof(SkObjectiveActionState), sk_check_use, sk_act_use, 0,
     "use(ability, target = self)",
     "closes in and uses the ability, then succeeds; fails if that isn't ready or doesn't affect "
     "the target"},
    {"strafe", "tt", 0, check_known, act_strafe, 0, "strafe(place, thing)",
     "walks to the place and stays, facing the thing all the while if it knows of it; never ends"},
};
const size_t SK_ACTION_COUNT = SK_COUNT(SK_ACTIONS);

bool sk_can_start_action(void *host, int32_t action) {
    const SkBody self = sk_percept_of(host)->self;
    SkActionCheck *const check = (size_t)action < SK_ACTION_COUNT ? SK_ACTIONS[action].check : NULL;
    return check == sk_check_attack ? sk_can_shoot(self)
           : check == sk_check_heal ? sk_can_heal(self)
                                    : check != sk_check_resupply || sk_can_resupply(self);
}

_Static_assert(sizeof(SkEscape) <= sizeof((SkController){0}.blunder_state), "a blunder may flee");
_Static_assert(SK_COUNT(SK_ACTIONS) <= SK_MAX_BUILTIN_ACTIONS, "extend EACH_ROW in plugin.c");
