// Steps a game from outside, for search and learning. The caller picks each agent's action from a
// menu, and observes it through a list of expressions; docs/api/embedding.md has an example.
// One thread uses one SkEnv.
#pragma once

#include <skirmish/math.h>

SK_BEGIN_API

typedef struct SkEnv SkEnv;

typedef struct {
    // As on the command line. A NULL lineup keeps the scenario's `ai`.
    const char *scenario, *red, *blue;
    // Each of these lists may be NULL, and ends with NULL.
    const char *const *settings;     // "types.soldier.damage=15"
    const char *const *actions;      // "attack(nearest_enemy)"
    const char *const *observations; // "health / max_health"
} SkEnvDef;

enum {
    SK_OWN_BRAIN = -1 // in place of an action: the agent decides for itself
};

// The truth about an agent, which others in the game may not know.
typedef struct {
    const char *name; // "red.soldier1"
    int squad;        // 0 is red, 1 is blue, 2 is neutral
    float health;     // 0 when dead
    SkVec2 at;
} SkEnvAgent;

typedef struct {
    bool over;
    float red_result; // 1 for a win, 0 for a loss; 0.5 for a draw, and until the end
    int32_t ticks;
    uint64_t hash;
} SkEnvOutcome;

// Starts in game 1 of seed 1. NULL on errors.
SkEnv *sk_env_create(const SkEnvDef *def, SkError *error);
// Releases it.
void sk_env_destroy(SkEnv *env);
// Agents are numbered from 0 to below this, red's first.
int sk_env_agent_count(const SkEnv *env);

// Begins the game that `skirmish run` gives this number, with everyone on its own brain.
void sk_env_reset(SkEnv *env, uint64_t seed, uint64_t number);
// Writes one value for each observation, from what the agent knows; NaN is "unknown". It changes
// nothing. False, with nothing written, for the dead, for no such agent, and after the end.
bool sk_env_observe(const SkEnv *env, int agent, float *values);
// An index into `actions`, or SK_OWN_BRAIN. It stands until it is replaced, and the same again lets
// the action carry on. False, with nothing changed, if there is no such agent or action.
bool sk_env_act(SkEnv *env, int agent, int action);
// Plays one tick, unless the game is over. False once it is.
bool sk_env_step(SkEnv *env);
// All zero for no such agent.
SkEnvAgent sk_env_agent(const SkEnv *env, int agent);
// The result so far.
SkEnvOutcome sk_env_outcome(const SkEnv *env);

// A snapshot is flat memory, and fits any SkEnv with the same definition in the same program.
size_t sk_env_snapshot_size(const SkEnv *env);
// Copies the whole state, random streams included, into sk_env_snapshot_size() bytes.
void sk_env_snapshot(const SkEnv *env, void *snapshot);
// Goes back to a snapshot.
void sk_env_restore(SkEnv *env, const void *snapshot);

SK_END_API
