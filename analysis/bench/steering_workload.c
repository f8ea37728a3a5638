// The crowd of `bench steering`, and one frame of each steering behaviour.
#include "analysis/bench/steering_workload.h"

#include <string.h>

static const float SPEED = 60, ACCELERATION = 120, BODY = 2, SEPARATION = 25, PERCEPTION = 50;
// The grid's cells are one unit wide, so bodies on it are probed at a smaller scale.
static const float GRID_BODY = 0.4f, GRID_HORIZON = 0.05f;
static const uint32_t CELLS_PER_BLOCKED = 50;

static SkVec2 random_position(SteeringWorkload *workload) {
    const float x = sk_pcg_unit(&workload->pcg) * workload->size.x;
    return (SkVec2){x, sk_pcg_unit(&workload->pcg) * workload->size.y};
}

static SkVec2 random_heading(SteeringWorkload *workload) {
    return sk_heading(360 * sk_pcg_unit(&workload->pcg));
}

static void place_agents(SteeringWorkload *workload) {
    for (int agent = 0; agent < workload->crowd.count; agent++) {
        const SkVec2 heading = random_heading(workload);
        sk_put(workload->crowd.position, agent, random_position(workload));
        sk_put(workload->crowd.heading, agent, heading);
        sk_put(workload->crowd.velocity, agent, sk_scale(heading, SPEED));
        sk_put(workload->targets.position, agent, random_position(workload));
        sk_put(workload->targets.velocity, agent, sk_scale(random_heading(workload), SPEED));
    }
}

static void place_scenery(SteeringWorkload *workload) {
    for (int at = 0; at < WORKLOAD_CORNERS; at++) {
        workload->corners[at] = random_position(workload);
    }
    for (int at = 0; at < WORKLOAD_OBSTACLES; at++) {
        workload->circles[at] = (SkCircle){random_position(workload), workload->size.y / 20};
        workload->walls[at].from = random_position(workload);
        workload->walls[at].to = random_position(workload);
    }
    workload->grid = (SkGrid){.width = (int)workload->size.x, .height = (int)workload->size.y};
    workload->grid.open = SK_NEW(&workload->arena, uint8_t, sk_grid_cells(&workload->grid));
    const uint32_t cells = (uint32_t)sk_grid_cells(&workload->grid);
    memset(workload->grid.open, 1, cells);
    for (uint32_t blocked = 0; blocked < cells / CELLS_PER_BLOCKED; blocked++) {
        workload->grid.open[sk_pcg_below(&workload->pcg, cells)] = 0;
    }
}

SteeringWorkload steering_workload_make(int count) {
    SteeringWorkload workload = {.batch = sk_batch(sk_isa()),
                                 .pcg = sk_pcg_seed(1, 1),
                                 .seconds = 1.0f / WORKLOAD_FRAMES_PER_SECOND,
                                 .size =
                                     sk_scale((SkVec2){1200, 900}, sqrtf((float)count / 10000))};
    workload.crowd = sk_crowd_make(&workload.arena, count, SPEED, ACCELERATION);
    workload.near = sk_neighbourhood_make(&workload.arena, count);
    workload.targets =
        (SkMovers){sk_vec2s_make(&workload.arena, count), sk_vec2s_make(&workload.arena, count), 2};
    workload.desired = sk_vec2s_make(&workload.arena, count);
    workload.spots = sk_vec2s_make(&workload.arena, count);
    workload.pushes = sk_vec2s_make(&workload.arena, count);
    workload.legs = SK_NEW(&workload.arena, int32_t, count);
    place_agents(&workload);
    place_scenery(&workload);
    return workload;
}

static void move(SteeringWorkload *workload) {
    workload->batch->move(&workload->crowd, workload->desired, workload->seconds);
}

static void wrap(float *values, int count, float side) {
    for (int at = 0; at < count; at++) {
        values[at] += (values[at] < 0 ? side : 0) - (values[at] >= side ? side : 0);
    }
}

// Agents wrap around the edges, as the cost depends on a constant density.
static void move_and_wrap(SteeringWorkload *workload) {
    move(workload);
    wrap(workload->crowd.position.x, workload->crowd.count, workload->size.x);
    wrap(workload->crowd.position.y, workload->crowd.count, workload->size.y);
}

static void seek(SteeringWorkload *workload) {
    workload->batch->seek(&workload->crowd, workload->targets.position, workload->desired);
    move(workload);
}

static void flee(SteeringWorkload *workload) {
    workload->batch->flee(&workload->crowd, workload->targets.position, workload->desired);
    move(workload);
}

static void arrive(SteeringWorkload *workload) {
    workload->batch->arrive(&workload->crowd, workload->targets.position, SPEED, workload->desired);
    move(workload);
}

static void pursue(SteeringWorkload *workload) {
    workload->batch->pursue(&workload->crowd, workload->targets, workload->desired);
    move(workload);
}

static void evade(SteeringWorkload *workload) {
    workload->batch->evade(&workload->crowd, workload->targets, workload->desired);
    move(workload);
}

static void face(SteeringWorkload *workload) {
    workload->batch->face(&workload->crowd, workload->targets.position,
                          sk_heading(180 * workload->seconds));
    move(workload);
}

static void wander(SteeringWorkload *workload) {
    const SkWandering wandering = {.spot = workload->spots, .jitter = 0.2f, .strength = 0.5f};
    workload->batch->wander(&workload->crowd, wandering, &workload->pcg, workload->desired);
    move(workload);
}

static void orbit(SteeringWorkload *workload) {
    workload->batch->orbit(&workload->crowd, workload->targets.position, 100, 1, workload->desired);
    move(workload);
}

static void follow_leader(SteeringWorkload *workload) {
    const SkLeader leader = {.position = sk_scale(workload->size, 0.5f),
                             .velocity = {SPEED / 2, 0},
                             .heading = {1, 0},
                             .formation = SK_FORMATION_WEDGE,
                             .spacing = 3 * BODY,
                             .slowing_radius = SPEED};
    workload->batch->follow_leader(&workload->crowd, leader, workload->desired);
    move(workload);
}

static void follow_corridor(SteeringWorkload *workload) {
    const SkCorridor circuit = {workload->corners, WORKLOAD_CORNERS, .radius = 20, .horizon = 0.5f,
                                .closed = true};
    workload->batch->follow_corridor(&workload->crowd, &circuit, workload->legs, workload->desired);
    move(workload);
}

// Avoidance forces alone would stop the crowd, so they only bend each agent's current heading.
static void move_pushed(SteeringWorkload *workload) {
    const SkTerms terms[] = {{workload->pushes, 1}, {workload->crowd.velocity, SPEED}};
    workload->batch->blend(&workload->crowd, SK_BLEND_PRIORITY, terms, SK_COUNT(terms),
                           workload->desired);
    move_and_wrap(workload);
}

static void avoid(SteeringWorkload *workload, SkObstacles obstacles, float radius, float horizon) {
    workload->batch->avoid_obstacles(&workload->crowd, &obstacles, radius, horizon,
                                     workload->pushes);
    move_pushed(workload);
}

static void avoid_circles(SteeringWorkload *workload) {
    avoid(workload, (SkObstacles){.circles = workload->circles, .circle_count = WORKLOAD_OBSTACLES},
          BODY, 1);
}

static void avoid_walls(SteeringWorkload *workload) {
    avoid(workload, (SkObstacles){.walls = workload->walls, .wall_count = WORKLOAD_OBSTACLES}, BODY,
          1);
}

static void avoid_cells(SteeringWorkload *workload) {
    avoid(workload, (SkObstacles){.grid = &workload->grid}, GRID_BODY, GRID_HORIZON);
}

static void avoid_agents(SteeringWorkload *workload) {
    const SkAvoiding avoiding = {.range = SEPARATION, .clearance = 2 * BODY, .horizon = 0.5f};
    sk_neighbourhood_sort(&workload->near, &workload->crowd, avoiding.range);
    workload->batch->avoid_agents(&workload->crowd, &workload->near, avoiding, workload->pushes);
    move_pushed(workload);
}

static void flock(SteeringWorkload *workload, float perception, SkFlockWeights weights) {
    sk_neighbourhood_sort(&workload->near, &workload->crowd, perception);
    workload->batch->flock(&workload->crowd, &workload->near,
                           (SkFlocking){SEPARATION, perception, 360, weights}, workload->desired);
    move_and_wrap(workload);
}

static void separation(SteeringWorkload *workload) {
    flock(workload, SEPARATION, (SkFlockWeights){.separation = 1});
}

static void alignment(SteeringWorkload *workload) {
    flock(workload, SEPARATION, (SkFlockWeights){.alignment = 1});
}

static void cohesion(SteeringWorkload *workload) {
    flock(workload, SEPARATION, (SkFlockWeights){.cohesion = 1});
}

void steering_workload_flock(SteeringWorkload *workload) {
    flock(workload, PERCEPTION, (SkFlockWeights){1.5f, 1, 1});
}

const TimedBehaviour SIMPLE_BEHAVIOURS[] = {
    {"seek", seek, 0},     {"flee", flee, 0},   {"arrive", arrive, 0},
    {"pursue", pursue, 0}, {"evade", evade, 0}, {"face", face, 0},
    {"wander", wander, 0}, {"orbit", orbit, 0}, {0}};

const TimedBehaviour SURROUNDINGS_BEHAVIOURS[] = {
    {"follow leader", follow_leader, 0}, {"follow path", follow_corridor, 0},
    {"avoid circles", avoid_circles, 0}, {"avoid walls", avoid_walls, 0},
    {"avoid cells", avoid_cells, 0},     {0}};

const TimedBehaviour NEIGHBOUR_BEHAVIOURS[] = {{"separation", separation, 0},
                                               {"alignment", alignment, 0},
                                               {"cohesion", cohesion, 0},
                                               {"avoid agents", avoid_agents, 0},
                                               {0}};
