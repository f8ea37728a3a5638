// A small host for testing expressions and brains: a few facts, a few entities, scripted actions.
#pragma once

#include "ai/brain/run/think_rate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    TOY_ENEMY = 1,
    TOY_ALLY = 2,
    TOY_HEALER = 4,
    TOY_MAX_ENTITIES = 20,
    TOY_STATE_BYTES = 16384
};

typedef struct {
    SkVec2 at;
    unsigned tags; // none for one that the agent doesn't know of
    float health;
} ToyEntity;

typedef struct {
    float x, y, health, max_health, enemies, time, a, b, c;
    ToyEntity entities[TOY_MAX_ENTITIES];
    int sense_reads, queries, tags_asked; // counts of the brain's calls
    int posts, posted_channel;
    SkValue posted;

    SkPcg random;
    SkError error, findings;
    SkArena arena;
    const SkBrain *brain;
    int32_t tick;
    SkDecision decision;
    const struct SkTracer *tracer;
    _Alignas(8) unsigned char state[TOY_STATE_BYTES];
    char story[1024];
} Toy;

// Its actions: `idle`, `go(n)` and `patrol(thing, ...)` run forever; `attack(thing)` and
// `flee(thing)` fail on nothing; `win(n, ticks)` and `lose(n, ticks)` end after that many ticks.
extern const SkHost TOY_HOST;

// In these, JSON is written with ' for ". The first two leave errors in `toy->error`.
cJSON *toy_json(const char *text);
bool toy_compile(Toy *toy, const char *json);
// A new toy, with full health and a brain that must compile.
Toy *toy_with(const char *json);
void toy_free(Toy *toy);
SkThinker toy_thinker(Toy *toy);
// Plays ticks, and tells them as the first argument of each action, or "-" for none: "1 1 2 -".
// A thing is told by its id.
const char *toy_play(Toy *toy, int ticks);
const char *toy_step(Toy *toy, SkPace pace);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) {                                                                 \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                           \
        }                                                                                          \
    } while (0)
