// A game of one's own, with its own senses and actions, and Skirmish's brains, paths and steering.
//
//     cc embed.c $(pkg-config --cflags --libs skirmish) -o embed && ./embed sentry.json
#include <skirmish.h>

#include <stdio.h>

enum {
    WIDTH = 12,
    HEIGHT = 5,
    TICKS = 400,
    THIEVES = 3
};

static const char MAP[HEIGHT][WIDTH + 1] = {
    "......#.....", //
    "......#.....", //
    "......#.....", //
    "......#.....", //
    "............",
};
static const float TICK_SECONDS = 0.1f, SPEED = 3, ACCELERATION = 30, SIGHT = 4;

typedef struct {
    SkVec2 at;
    float loot;
    bool caught;
} Thief;

typedef struct {
    SkVec2 at, velocity, desired;
    float stamina;
    SkNavSearch *search;
    Thief *thieves;
} Guard;

static SkValue read_well(void *guard, const SkValue *arguments, uint32_t data) {
    (void)guard, (void)arguments, (void)data;
    return (SkValue){.thing = sk_point((SkVec2){3.5f, 4.5f})};
}

// A sense is a function, or a float that lies ready in the agent.
static const SkSense SENSES[] = {
    {.name = "well", .parameters = "", .result = SK_THING, .read = read_well},
    {.name = "stamina", .parameters = "", .result = SK_NUMBER, .data = offsetof(Guard, stamina)},
};

// Thieves are entities: brains find them by a tag in a query, and read their members.
static const char *const TAGS[] = {"thief"};

static SkThing recall(void *host, int32_t id) {
    const Guard *guard = (const Guard *)host;
    const Thief *thief = &guard->thieves[id];
    const bool seen = !thief->caught && sk_distance(guard->at, thief->at) < SIGHT;
    return seen ? (SkThing){thief->at, id, 0} : sk_nothing();
}

static bool has_tag(void *host, SkThing entity, int32_t tag) {
    (void)host, (void)entity, (void)tag;
    return true; // there is one tag, and every entity has it
}

static int candidates(void *host, const int32_t *tags, int tag_count,
                      SkThing out[SK_MAX_CANDIDATES]) {
    (void)tags, (void)tag_count;
    int count = 0;
    for (int32_t id = 0; id < THIEVES; id++) {
        out[count] = recall(host, id);
        count += sk_is_entity(out[count]);
    }
    return count;
}

static float read_loot(void *host, SkThing thing, uint32_t data) {
    (void)data;
    return sk_is_entity(thing) ? ((const Guard *)host)->thieves[thing.id].loot : NAN;
}

static const SkMember MEMBERS[] = {{.name = "loot", .read = read_loot}};

static SkStatus check_walk(void *host, const SkCall *call) {
    const Guard *guard = (const Guard *)host;
    return sk_distance(guard->at, call->arguments[0].thing.at) < 0.5f ? SK_SUCCESS : SK_RUNNING;
}

static void walk(void *host, const SkCall *call) {
    Guard *guard = (Guard *)host;
    SkVec2 aim = call->arguments[0].thing.at;
    const SkPath path = sk_nav_find(guard->search, sk_cell((int)guard->at.x, (int)guard->at.y),
                                    sk_cell((int)aim.x, (int)aim.y), true);
    if (path.waypoint_count > 1) {
        aim = (SkVec2){(float)path.waypoints[1].x + 0.5f, (float)path.waypoints[1].y + 0.5f};
    }
    guard->desired = sk_seek(guard->at, aim, SPEED);
    guard->stamina -= 0.5f;
}

static SkStatus check_chase(void *host, const SkCall *call) {
    (void)host;
    return sk_is_entity(call->arguments[0].thing) ? SK_RUNNING : SK_FAILURE;
}

static void chase(void *host, const SkCall *call) {
    Guard *guard = (Guard *)host;
    const SkThing thief = call->arguments[0].thing;
    walk(host, call);
    if (sk_distance(guard->at, thief.at) < 0.5f) {
        guard->thieves[thief.id].caught = true;
        printf("catches thief %d\n", thief.id);
    }
}

static SkStatus check_rest(void *host, const SkCall *call) {
    (void)call;
    return ((const Guard *)host)->stamina >= 100 ? SK_SUCCESS : SK_RUNNING;
}

static void rest(void *host, const SkCall *call) {
    (void)call;
    ((Guard *)host)->stamina += 2;
}

// `check` says whether an action goes on, and `act` carries it out for one tick.
static const SkAction ACTIONS[] = {
    {.name = "walk", .parameters = "t", .check = check_walk, .act = walk},
    {.name = "chase", .parameters = "t", .check = check_chase, .act = chase},
    {.name = "rest", .parameters = "", .check = check_rest, .act = rest},
};

static const SkHost HOST = {.vocabulary = {.senses = SENSES,
                                           .sense_count = SK_COUNT(SENSES),
                                           .members = MEMBERS,
                                           .member_count = SK_COUNT(MEMBERS),
                                           .tags = TAGS,
                                           .tag_count = SK_COUNT(TAGS),
                                           .x_offset = offsetof(Guard, at.x),
                                           .y_offset = offsetof(Guard, at.y),
                                           .has_tag = has_tag,
                                           .candidates = candidates,
                                           .recall = recall},
                            .actions = ACTIONS,
                            .action_count = SK_COUNT(ACTIONS)};

static SkNav *make_nav(void) {
    uint8_t open[HEIGHT * WIDTH];
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        open[i] = MAP[i / WIDTH][i % WIDTH] == '.';
    }
    const SkGrid grid = {WIDTH, HEIGHT, open};
    const SkNavDef def = sk_nav_defaults(&grid);
    return sk_nav_create(&def);
}

static void play(const SkBrain *brain, void *brain_state, Guard *guard) {
    SkPcg random = sk_pcg_seed(1, 1);
    for (int32_t tick = 0; tick < TICKS; tick++) {
        const SkThinker thinker = {{guard, guard, &random}, brain_state, tick, NULL};
        SkDecision decision;
        sk_brain_decide(brain, &thinker, &decision);
        guard->desired = (SkVec2){0, 0};
        if (decision.action != SK_NO_ACTION) {
            ACTIONS[decision.action].act(guard, &decision.call);
            if (tick == 0 || decision.previous != SK_CONTINUED) {
                printf("tick %d, cell %d,%d: %s\n", tick, (int)guard->at.x, (int)guard->at.y,
                       ACTIONS[decision.action].name);
            }
        }
        guard->velocity = sk_steer(guard->velocity, guard->desired, ACCELERATION * TICK_SECONDS);
        guard->at = sk_add(guard->at, sk_scale(guard->velocity, TICK_SECONDS));
    }
}

int main(int argc, char **argv) {
    SkArena arena = {NULL};
    SkError error = {SK_OK, 0, ""};
    const SkBrain *brain = sk_brain_load(argc > 1 ? argv[1] : "sentry.json", &HOST, &arena, &error);
    if (brain) {
        SkNav *nav = make_nav();
        Thief thieves[THIEVES] = {
            {{8.5f, 0.5f}, 5, false}, {{10.5f, 3.5f}, 9, false}, {{3.5f, 0.5f}, 0, false}};
        Guard guard = {.at = {1.5f, 1.5f},
                       .stamina = 100,
                       .search = sk_nav_search_create(nav),
                       .thieves = thieves};
        play(brain, sk_arena_alloc(&arena, sk_brain_state_size(brain), 1), &guard);
        sk_nav_search_destroy(guard.search);
        sk_nav_destroy(nav);
    } else {
        fprintf(stderr, "%s\n", error.text);
    }
    sk_arena_free(&arena);
    return (int)error.kind;
}
