#include "analysis/bench/steering_workload.h"

#include <string.h>

static const float SPEED = 60, ACCELERATION = 120, BODY = 2, SEPARATION = 25, PERCEPTION = 50;
// The grid's cells are one unit wide, so bodies on it are probed at a smaller scale.
static const float GRID_BODY = 0.4f, GRID_HORIZON = 0.05f;
static const uint32_t CELLS_PER_BLOCKED = 50;

static SkVec2 somewhere(Herd *herd) {
    const float x = sk_pcg_unit(&herd->pcg) * herd->size.x;
    return (SkVec2){x, sk_pcg_unit(&herd->pcg) * herd->size.y};
}

static SkVec2 some_heading(Herd *herd) {
    return sk_heading(360 * sk_pcg_unit(&herd->pcg));
}

static void place_agents(Herd *herd) {
    for (int agent = 0; agent < herd->crowd.count; agent++) {
        const SkVec2 heading = some_heading(herd);
        sk_put(herd->crowd.position, agent, somewhere(herd));
        sk_put(herd->crowd.heading, agent, heading);
        sk_put(herd->crowd.velocity, agent, sk_scale(heading, SPEED));
        sk_put(herd->targets.position, agent, somewhere(herd));
        sk_put(herd->targets.velocity, agent, sk_scale(some_heading(herd), SPEED));
    }
}

static void place_scenery(Herd *herd) {
    for (int at = 0; at < HERD_CORNERS; at++) {
        herd->corners[at] = somewhere(herd);
    }
    for (int at = 0; at < HERD_OBSTACLES; at++) {
        herd->circles[at] = (SkCircle){somewhere(herd), herd->size.y / 20};
        herd->walls[at].from = somewhere(herd);
        herd->walls[at].to = somewhere(herd);
    }
    herd->grid = (SkGrid){.width = (int)herd->size.x, .height = (int)herd->size.y};
    herd->grid.open = SK_NEW(&herd->arena, uint8_t, sk_grid_cells(&herd->grid));
    const uint32_t cells = (uint32_t)sk_grid_cells(&herd->grid);
    memset(herd->grid.open, 1, cells);
    for (uint32_t blocked = 0; blocked < cells / CELLS_PER_BLOCKED; blocked++) {
        herd->grid.open[sk_pcg_below(&herd->pcg, cells)] = 0;
    }
}

Herd herd_make(int count) {
    Herd herd = {.batch = sk_batch(sk_isa()),
                 .pcg = sk_pcg_seed(1, 1),
                 .seconds = 1.0f / HERD_FRAMES_PER_SECOND,
                 .size = sk_scale((SkVec2){1200, 900}, sqrtf((float)count / 10000))};
    herd.crowd = sk_crowd_make(&herd.arena, count, SPEED, ACCELERATION);
    herd.near = sk_neighbourhood_make(&herd.arena, count);
    herd.targets =
        (SkMovers){sk_vec2s_make(&herd.arena, count), sk_vec2s_make(&herd.arena, count), 2};
    herd.desired = sk_vec2s_make(&herd.arena, count);
    herd.spots = sk_vec2s_make(&herd.arena, count);
    herd.pushes = sk_vec2s_make(&herd.arena, count);
    herd.legs = SK_NEW(&herd.arena, int32_t, count);
    place_agents(&herd);
    place_scenery(&herd);
    return herd;
}

static void move(Herd *herd) {
    herd->batch->move(&herd->crowd, herd->desired, herd->seconds);
}

static void wrap(float *values, int count, float side) {
    for (int at = 0; at < count; at++) {
        values[at] += (values[at] < 0 ? side : 0) - (values[at] >= side ? side : 0);
    }
}

// Where the cost depends on what is near, nobody may thin the world out by leaving it.
static void move_and_wrap(Herd *herd) {
    move(herd);
    wrap(herd->crowd.position.x, herd->crowd.count, herd->size.x);
    wrap(herd->crowd.position.y, herd->crowd.count, herd->size.y);
}

static void seek(Herd *herd) {
    herd->batch->seek(&herd->crowd, herd->targets.position, herd->desired);
    move(herd);
}

static void flee(Herd *herd) {
    herd->batch->flee(&herd->crowd, herd->targets.position, herd->desired);
    move(herd);
}

static void arrive(Herd *herd) {
    herd->batch->arrive(&herd->crowd, herd->targets.position, SPEED, herd->desired);
    move(herd);
}

static void pursue(Herd *herd) {
    herd->batch->pursue(&herd->crowd, herd->targets, herd->desired);
    move(herd);
}

static void evade(Herd *herd) {
    herd->batch->evade(&herd->crowd, herd->targets, herd->desired);
    move(herd);
}

static void face(Herd *herd) {
    herd->batch->face(&herd->crowd, herd->targets.position, sk_heading(180 * herd->seconds));
    move(herd);
}

static void wander(Herd *herd) {
    const SkWandering wandering = {.spot = herd->spots, .jitter = 0.2f, .strength = 0.5f};
    herd->batch->wander(&herd->crowd, wandering, &herd->pcg, herd->desired);
    move(herd);
}

static void orbit(Herd *herd) {
    herd->batch->orbit(&herd->crowd, herd->targets.position, 100, 1, herd->desired);
    move(herd);
}

static void follow_leader(Herd *herd) {
    const SkLeader leader = {.position = sk_scale(herd->size, 0.5f),
                             .velocity = {SPEED / 2, 0},
                             .heading = {1, 0},
                             .formation = SK_FORMATION_WEDGE,
                             .spacing = 3 * BODY,
                             .slowing_radius = SPEED};
    herd->batch->follow_leader(&herd->crowd, leader, herd->desired);
    move(herd);
}

static void follow_corridor(Herd *herd) {
    const SkCorridor circuit = {herd->corners, HERD_CORNERS, .radius = 20, .horizon = 0.5f,
                                .closed = true};
    herd->batch->follow_corridor(&herd->crowd, &circuit, herd->legs, herd->desired);
    move(herd);
}

// Pushes alone would bring the crowd to rest, so they bend each agent's present course.
static void move_pushed(Herd *herd) {
    const SkTerms terms[] = {{herd->pushes, 1}, {herd->crowd.velocity, SPEED}};
    herd->batch->blend(&herd->crowd, SK_BLEND_PRIORITY, terms, SK_COUNT(terms), herd->desired);
    move_and_wrap(herd);
}

static void avoid(Herd *herd, SkObstacles obstacles, float radius, float horizon) {
    herd->batch->avoid_obstacles(&herd->crowd, &obstacles, radius, horizon, herd->pushes);
    move_pushed(herd);
}

static void avoid_circles(Herd *herd) {
    avoid(herd, (SkObstacles){.circles = herd->circles, .circle_count = HERD_OBSTACLES}, BODY, 1);
}

static void avoid_walls(Herd *herd) {
    avoid(herd, (SkObstacles){.walls = herd->walls, .wall_count = HERD_OBSTACLES}, BODY, 1);
}

static void avoid_cells(Herd *herd) {
    avoid(herd, (SkObstacles){.grid = &herd->grid}, GRID_BODY, GRID_HORIZON);
}

static void avoid_agents(Herd *herd) {
    const SkAvoiding avoiding = {.range = SEPARATION, .clearance = 2 * BODY, .horizon = 0.5f};
    sk_neighbourhood_sort(&herd->near, &herd->crowd, avoiding.range);
    herd->batch->avoid_agents(&herd->crowd, &herd->near, avoiding, herd->pushes);
    move_pushed(herd);
}

static void flock(Herd *herd, float perception, SkFlockWeights weights) {
    sk_neighbourhood_sort(&herd->near, &herd->crowd, perception);
    herd->batch->flock(&herd->crowd, &herd->near,
                       (SkFlocking){SEPARATION, perception, 360, weights}, herd->desired);
    move_and_wrap(herd);
}

static void separation(Herd *herd) {
    flock(herd, SEPARATION, (SkFlockWeights){.separation = 1});
}

static void alignment(Herd *herd) {
    flock(herd, SEPARATION, (SkFlockWeights){.alignment = 1});
}

static void cohesion(Herd *herd) {
    flock(herd, SEPARATION, (SkFlockWeights){.cohesion = 1});
}

void herd_flock(Herd *herd) {
    flock(herd, PERCEPTION, (SkFlockWeights){1.5f, 1, 1});
}

const HerdWork HERD_SIMPLE_WORK[] = {
    {"seek", seek, 0},     {"flee", flee, 0},   {"arrive", arrive, 0},
    {"pursue", pursue, 0}, {"evade", evade, 0}, {"face", face, 0},
    {"wander", wander, 0}, {"orbit", orbit, 0}, {0}};

const HerdWork HERD_SURROUNDINGS_WORK[] = {
    {"follow leader", follow_leader, 0}, {"follow path", follow_corridor, 0},
    {"avoid circles", avoid_circles, 0}, {"avoid walls", avoid_walls, 0},
    {"avoid cells", avoid_cells, 0},     {0}};

const HerdWork HERD_NEIGHBOUR_WORK[] = {{"separation", separation, 0},
                                        {"alignment", alignment, 0},
                                        {"cohesion", cohesion, 0},
                                        {"avoid agents", avoid_agents, 0},
                                        {0}};
