// Simulates a stored game again with tracing on, and checks it against what is stored.
#include "analysis/inspect/rerun.h"

#include "lab/store/definitions.h"
#include "lab/store/engines.h"
#include "lab/store/read/playback.h"
#include "lab/store/read/results.h"
#include "lab/store/sql.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    AgentTrace trace;
    bool recorded;
    SkTracer tracer;
    SkTraceStep *steps;
    size_t step_capacity;
    SkArena *arena;
    const SkGame *game;
} Recorder;

struct Rerun {
    RerunFacts facts;
    SkMatch *match;
    SkGame *game;
    LabChecksums stored_checks;
    uint64_t stored_hash;
    bool over;
    int32_t tick;
    Recorder *recorders; // by agent
    SkPose *poses;
    SkKnown *known;
    SkArena tick_arena;
};

static const char *keep_text(SkArena *arena, const char *text) {
    return *text ? sk_arena_copy(arena, text, strlen(text) + 1, 1) : "";
}

static void record_step(void *context, const SkTraceStep *step) {
    Recorder *recorder = context;
    const size_t count = (size_t)recorder->trace.step_count++;
    recorder->steps =
        sk_reserve(recorder->steps, &recorder->step_capacity, count + 1, sizeof *step);
    SkTraceStep *kept = &recorder->steps[count];
    *kept = *step;
    kept->label = keep_text(recorder->arena, step->label);
    kept->text = keep_text(recorder->arena, step->text);
    if (step->type == SK_THING) {
        kept->value.thing.id = sk_game_traced_agent(recorder->game, step->value.thing.id);
    }
    recorder->trace.steps = recorder->steps;
}

// Frame n + 1 shows what tick n did. Without a log, only the end can be compared.
static void compare_with_stored(Rerun *rerun) {
    RerunFacts *facts = &rerun->facts;
    const LabChecksums *checks = &rerun->stored_checks;
    const size_t frame = (size_t)rerun->tick;
    const uint64_t hash = sk_game_hash(rerun->game);
    const bool same_frame = checks->count == 0 || (frame < checks->count &&
                                                   checks->items[frame] == lab_checksum_of(hash));
    const bool same_end =
        !rerun->over || (hash == rerun->stored_hash && rerun->tick == facts->ticks);
    if (facts->differs_from == SK_FOREVER && !(same_frame && same_end)) {
        facts->differs_from = same_frame || frame == 0 ? 0 : rerun->tick - 1;
    }
    facts->ticks = rerun->over ? rerun->tick : facts->ticks;
}

static void play_tick(Rerun *rerun) {
    rerun->over = !sk_game_step(rerun->game);
    rerun->tick++;
    compare_with_stored(rerun);
}

static void start(Rerun *rerun, uint64_t seed) {
    const size_t agents = (size_t)rerun->match->scenario.agent_count;
    rerun->facts.match = rerun->match;
    rerun->game = sk_game_create_watched(rerun->match);
    rerun->recorders = sk_alloc(agents, sizeof(Recorder));
    rerun->poses = sk_alloc(agents, sizeof(SkPose));
    rerun->known = sk_alloc(agents, sizeof(SkKnown));
    sk_game_reset(rerun->game, seed, (uint64_t)rerun->facts.number);
    compare_with_stored(rerun);
}

Rerun *rerun_open(LabStore *store, int64_t game, const SkExtensions *extensions, SkError *error) {
    if (!lab_require_game(store, game, error)) {
        return NULL;
    }
    Rerun *rerun = sk_alloc(1, sizeof *rerun);
    uint64_t seed = 0;
    LabQuery *row = lab_query(store,
                              "SELECT epoch, number, ticks, seed, definition, hash, engine "
                              "FROM game_rows JOIN epoch_rows USING (epoch) WHERE game = ?",
                              LAB_VALUES(lab_int(game)));
    if (lab_next(row)) {
        rerun->facts = (RerunFacts){.game = game,
                                    .epoch = lab_int_at(row, 0),
                                    .number = lab_int_at(row, 1),
                                    .ticks = (int32_t)lab_int_at(row, 2),
                                    .other_engine = !lab_is_own_engine(lab_text_at(row, 6)),
                                    .differs_from = SK_FOREVER};
        rerun->stored_hash = (uint64_t)lab_int_at(row, 5);
        seed = (uint64_t)lab_int_at(row, 3);
        rerun->match = lab_restore_match(store, extensions, lab_text_at(row, 4), error);
    } else {
        lab_damaged(store, "the epoch of game", game);
    }
    lab_end(row);
    lab_read_checksums(store, game, &rerun->stored_checks);
    if (!lab_check(store, error) || !rerun->match) {
        rerun_close(rerun);
        return NULL;
    }
    start(rerun, seed);
    return rerun;
}

void rerun_close(Rerun *rerun) {
    if (!rerun) {
        return;
    }
    const int agents = rerun->match && rerun->recorders ? rerun->match->scenario.agent_count : 0;
    for (int agent = 0; agent < agents; agent++) {
        free(rerun->recorders[agent].steps);
    }
    free(rerun->recorders);
    free(rerun->stored_checks.items);
    free(rerun->poses);
    free(rerun->known);
    sk_arena_free(&rerun->tick_arena);
    sk_game_destroy(rerun->game);
    sk_match_destroy(rerun->match);
    free(rerun);
}

const RerunFacts *rerun_facts(const Rerun *rerun) {
    return &rerun->facts;
}

static void begin_trace(Rerun *rerun, int agent) {
    Recorder *recorder = &rerun->recorders[agent];
    const int count = sk_game_known(rerun->game, agent, rerun->known);
    recorder->arena = &rerun->tick_arena;
    recorder->game = rerun->game;
    recorder->tracer = (SkTracer){recorder, record_step};
    recorder->trace = (AgentTrace){
        .agent = agent,
        .tick = rerun->tick,
        .pose = rerun->poses[agent],
        .known = sk_arena_copy(recorder->arena, rerun->known, (size_t)count, sizeof(SkKnown)),
        .known_count = count};
    const int prop_count = rerun->match->scenario.rules.prop_count;
    KnownProp *props = SK_NEW(recorder->arena, KnownProp, prop_count);
    recorder->trace.props = props;
    for (int prop = 0; prop < prop_count; prop++) {
        KnownProp *next = &props[recorder->trace.prop_count];
        next->prop = prop;
        recorder->trace.prop_count += sk_game_knows_prop(rerun->game, agent, prop, &next->at);
    }
    sk_game_trace(rerun->game, agent, &recorder->tracer);
}

static void end_trace(Rerun *rerun, int agent) {
    AgentTrace *trace = &rerun->recorders[agent].trace;
    trace->action = sk_game_action(rerun->game, agent);
    trace->route_count = sk_game_route(rerun->game, agent, trace->route);
    sk_game_trace(rerun->game, agent, NULL);
}

bool rerun_step(Rerun *rerun, int watched) {
    if (rerun->over) {
        return false;
    }
    const int agents = rerun->match->scenario.agent_count;
    sk_arena_free(&rerun->tick_arena);
    sk_game_poses(rerun->game, rerun->poses);
    for (int agent = 0; agent < agents; agent++) {
        rerun->recorders[agent].recorded =
            (watched == agent || watched == RERUN_EVERYONE) && rerun->poses[agent].health > 0;
        if (rerun->recorders[agent].recorded) {
            begin_trace(rerun, agent);
        }
    }
    play_tick(rerun);
    for (int agent = 0; agent < agents; agent++) {
        if (rerun->recorders[agent].recorded) {
            end_trace(rerun, agent);
        }
    }
    return true;
}

void rerun_finish_check(Rerun *rerun) {
    const bool in_doubt = rerun->facts.other_engine || rerun->stored_checks.count == 0;
    while (in_doubt && !rerun->over) {
        play_tick(rerun);
    }
}

bool rerun_was_alive(const Rerun *rerun, int agent) {
    return rerun->poses[agent].health > 0;
}

const AgentTrace *rerun_trace(const Rerun *rerun, int agent) {
    return rerun->recorders[agent].recorded ? &rerun->recorders[agent].trace : NULL;
}
