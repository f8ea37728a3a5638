// Uses each call of plugin.h. Its action runs south, and then travels until it sees the enemy.
#include "check.h"

#include <skirmish/plugin.h>

enum {
    PHASE_TICKS = 5
};

// One game on one thread plays it, so it may keep state here.
static int ticks;
static SkVec2 from;
static bool has_seen_enemy;

static void act(void *host, const SkCall *call) {
    const SkThing self = sk_agent_self(host), goal = call->arguments[0].thing;
    SkThing known[SK_MAX_CANDIDATES];
    if (ticks == 0) {
        CHECK(sk_agent_member(host, self, "health") == sk_agent_stats(host, self)->max_health);
        CHECK(sk_agent_member(host, self, "damage") == sk_agent_stats(host, self)->damage);
        CHECK(sk_agent_knows(host, SK_KNOWN_ALLIES, known) == 0);
        CHECK_TEXT(sk_builtin_action("attack")->name, "attack");
        from = self.at;
    } else if (ticks == PHASE_TICKS) {
        CHECK(self.at.y > from.y && self.at.x == from.x);
    }
    if (ticks++ < PHASE_TICKS) {
        sk_agent_run(host, (SkVec2){0, 1});
        return;
    }
    sk_agent_travel(host, goal.at);
    sk_agent_look(host, sk_sub(goal.at, self.at));
    const bool has_advanced = sk_distance(self.at, goal.at) < sk_distance(from, goal.at) - 1;
    if (!has_seen_enemy && has_advanced && sk_agent_knows(host, SK_KNOWN_ENEMIES, known) == 1) {
        has_seen_enemy = true;
        fputs("probe: all seen\n", stderr);
    }
}

static const SkAction ACTIONS[] = {
    {"probe", "t", .act = act, .usage = "probe(thing)", .meaning = "tries each call"}, {0}};

const SkPlugin SKIRMISH_PLUGIN = {SK_PLUGIN_VERSION, .actions = ACTIONS};
