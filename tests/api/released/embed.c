// A game of one's own, with its own senses and actions, and Skirmish's brains, paths and steering.
//
//     cc embed.c $(pkg-config --cflags --libs skirmish) -o embed && ./embed guard.json
#include <skirmish.h>

#include <stdio.h>

enum {
    WIDTH = 12,
    HEIGHT = 5,
    TICKS = 400
};

static const char MAP[HEIGHT][WIDTH + 1] = {
    "......#.....", //
    "......#.....", //
    "......#.....", //
    "......#.....", //
    "............",
};
static const float TICK_SECONDS = 0.1f, SPEED = 3, ACCELERATION = 30;

typedef struct {
    SkVec2 at, velocity, desired;
    float stamina;
    SkNavSearch *search;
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
    {.name = "rest", .parameters = "", .check = check_rest, .act = rest},
};

static const SkHost HOST = {.vocabulary = {.senses = SENSES,
                                           .sense_count = SK_COUNT(SENSES),
                                           .x_offset = offsetof(Guard, at.x),
                                           .y_offset = offsetof(Guard, at.y)},
                            .actions = ACTIONS,
                            .action_count = SK_COUNT(ACTIONS)};

static const SkBrain *load_brain(const char *path, SkArena *arena, SkError *error) {
    cJSON *json = sk_json_load(path, error);
    const SkBrainDef def = {.source = sk_json_root(json, path), .host = &HOST};
    const SkBrain *brain = json ? sk_brain_compile(&def, arena, error) : NULL;
    cJSON_Delete(json);
    return brain;
}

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
    SkPcg dice = sk_pcg_seed(1, 1);
    for (int32_t tick = 0; tick < TICKS; tick++) {
        const SkThinker thinker = {{guard, guard, &dice}, brain_state, tick, NULL};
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
    const SkBrain *brain = load_brain(argc > 1 ? argv[1] : "guard.json", &arena, &error);
    if (brain) {
        SkNav *nav = make_nav();
        Guard guard = {.at = {1.5f, 1.5f}, .stamina = 100, .search = sk_nav_search_create(nav)};
        play(brain, sk_arena_alloc(&arena, sk_brain_state_size(brain), 1), &guard);
        sk_nav_search_destroy(guard.search);
        sk_nav_destroy(nav);
    } else {
        fprintf(stderr, "%s\n", error.text);
    }
    sk_arena_free(&arena);
    return (int)error.kind;
}
