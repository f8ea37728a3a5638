// A game in progress. One SkGame plays a match's games one after another, on one thread. Keep it
// for as many games as possible: its sight and route caches carry over, and never change a result.
#pragma once

#include "game/loop/tick_times.h"
#include "game/match/match.h"
#include "sim/objectives/objective.h"
#include "sim/world/block.h"
#include "sim/world/events.h"

typedef struct SkGame SkGame;

// 1 for the winner, 0 for the loser, and 0.5 in a draw or before the end.
static inline float sk_result_for(SkWinner winner, SkSquad squad) {
    return winner > SK_BLUE_WINS ? 0.5f : (float)((winner == SK_RED_WINS) == (squad == SK_RED));
}

// The codes are stored in databases: add to the end only.
typedef enum {
    SK_SPAN_SUCCESS,
    SK_SPAN_FAILURE,
    SK_SPAN_HALTED,     // the brain chose something else
    SK_SPAN_RETARGETED, // the same action carried on with another target
    SK_SPAN_DIED,
    SK_SPAN_GAME_OVER,
    SK_SPAN_END_COUNT
} SkSpanEnd;

extern const char *const SK_SPAN_END_NAMES[SK_SPAN_END_COUNT];

enum {
    SK_BLUNDER_NODE = -2
};

// One action of one agent, from its first tick to its last.
typedef struct {
    int32_t agent, tick, ticks;
    int32_t action; // a row of the host's actions; row 0 is `idle`
    int32_t target; // an agent, a prop from SK_FIRST_PROP_TARGET on, or SK_NOBODY
    int32_t brain;  // an index into the match's brains
    int32_t node;   // in that brain, or SK_NO_NODE, or SK_BLUNDER_NODE
    SkSpanEnd end;
    SkVec2 at;           // where the agent stood on the first tick
    int32_t stuck_ticks; // while it is open: minus those of the agent before it
} SkSpan;

// An agent dithers when it changes action this many times running, each within fewer than this many
// ticks of the last.
enum {
    SK_DITHER_CHANGES = 10,
    SK_DITHER_GAP_TICKS = 8
};

// What one step added, valid until the next. Spawns come with the first step, and a span with the
// step that ends it.
typedef struct {
    const SkEvent *events;
    int event_count;
    const SkSpan *spans;
    int span_count;
} SkStepLog;

typedef struct {
    SkVec2 at, facing;
    float health; // 0 when dead
    float ammo, supplies;
} SkPose;

// The poses of eight agents that follow one another, for vector loops.
typedef struct {
    SkRow x, y, facing_x, facing_y, health, ammo, supplies;
} SkPoseRows;

typedef struct {
    bool survived;
    float damage_dealt, damage_taken, healing_given;
    int32_t shots, hits;
    int32_t action_changes;     // ticks on which its action was another than on the tick before
    int32_t ticks, stuck_ticks; // alive; and trying to move without getting anywhere
    int32_t dither_ticks;
} SkAgentResult;

typedef enum {
    SK_PHASE_PERCEIVE,
    SK_PHASE_DECIDE_RED, // brains alone
    SK_PHASE_DECIDE_BLUE,
    SK_PHASE_ACT, // actions, routes and steering
    SK_PHASE_RESOLVE,
    SK_PHASE_COUNT
} SkPhase;

static inline SkPhase sk_deciding_phase(SkSquad squad) {
    return squad == SK_RED ? SK_PHASE_DECIDE_RED : SK_PHASE_DECIDE_BLUE;
}

// Totals over a game's ticks, less the clock's own cost. All zero for a game that was not timed.
typedef struct {
    double nanoseconds[SK_PHASE_COUNT];
    int64_t agent_ticks[SK_SQUAD_COUNT];
    SkTickTimes tick_times[SK_SQUAD_COUNT]; // of deciding
} SkTiming;

typedef struct {
    SkWinner winner;
    const char *reason; // "forfeit", or one of SK_REASON_NAMES
    float scores[SK_SQUAD_COUNT];
    int32_t ticks;
    int64_t agent_ticks;
    uint64_t hash;
    SkTiming timing; // not set by sk_game_result(); see phase_timer.h
} SkGameResult;

// Whether that squad's outside program broke down. The game is then its loss, or a draw if both
// did.
bool sk_forfeited(const SkGameResult *result, SkSquad squad);

// A game's standing is its scoreboard as a list of numbers: both scores, and then these for each
// prop. Databases store it.
enum {
    SK_PROP_STATE,
    SK_PROP_X,
    SK_PROP_Y,
    SK_PROP_AMOUNT,
    SK_PROP_FIGURES
};

enum {
    SK_PROP_ABSENT,
    SK_PROP_FREE,
    SK_PROP_HELD // plus the squad that carries or holds it
};

static inline int sk_standing_size(int prop_count) {
    return SK_SQUAD_COUNT + prop_count * SK_PROP_FIGURES;
}

// Without `logged`, steps report no events or spans.
SkGame *sk_game_create(const SkMatch *match, bool logged);
void sk_game_destroy(SkGame *game);
// On the same map, a game that has yet to start takes over another's caches. The other can then
// only be destroyed, and its match must outlive them both.
void sk_game_take_caches(SkGame *game, SkGame *earlier);
// The same map, with doors in the same places.
bool sk_same_map_and_doors(const SkScenario *a, const SkScenario *b);

// Games are numbered from 1.
void sk_game_reset(SkGame *game, uint64_t seed, uint64_t number);
// The same, but a fork skips the ticks before its moment, so it is not for logged games.
void sk_game_reset_to_moment(SkGame *game, uint64_t seed, uint64_t number);
// Resets, and plays until that tick is next. False if the game ends first.
bool sk_game_seek(SkGame *game, uint64_t seed, uint64_t number, int32_t tick);
// Plays one tick. False when that tick ended the game.
bool sk_game_step(SkGame *game);
SkStepLog sk_game_log(const SkGame *game);
// One for each agent, as they stand before the next tick.
void sk_game_poses(const SkGame *game, SkPose *poses);
void sk_game_pose_rows(const SkGame *game, SkPoseRows *rows);
// As it is without its doors; valid until the next game starts.
const SkMap *sk_game_map(const SkGame *game);
void sk_game_standing(const SkGame *game, float *figures);
// A bit for each door that is open.
uint64_t sk_game_doors(const SkGame *game);
// So far; `winner` is SK_UNDECIDED until the end.
SkGameResult sk_game_result(const SkGame *game);
// The result's `hash` alone.
uint64_t sk_game_hash(const SkGame *game);
// Why the last game is no result at all, as when an outside program never started; else NULL.
const SkError *sk_game_failure(const SkGame *game);
void sk_game_agent_results(const SkGame *game, SkAgentResult *results);

// The whole state, brains included, is flat memory: a snapshot is a copy.
size_t sk_game_snapshot_size(const SkGame *game);
void sk_game_snapshot(const SkGame *game, void *snapshot);
void sk_game_restore(SkGame *game, const void *snapshot);
