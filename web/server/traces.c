// Records every agent's traces while a game is simulated again, and draws its brains.
#include "web/server/traces.h"

#include "ai/brain/outline.h"
#include "analysis/inspect/agent_trace.h"
#include "analysis/inspect/brain_graph.h"
#include "lab/runner/thread_pool.h"
#include "lab/store/packed_rows.h"
#include "web/server/visibility.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_NUMBER = INT32_MAX / 1000
};

// Each has a record for every tick, which is empty while the agent is dead.
typedef struct {
    Series actions; // brain, node, sight, then the route's points
    Series steps;   // for each: kind, node, status, label, text, value's text, value in thousandths
    Series knowledge; // for every agent of the game, a Knowledge
} AgentTraces;

// All zero for one that isn't known. What is fresh has no tick or place, as the track has them.
typedef struct {
    int32_t source_plus_1, teller, tick_plus_1, x, y;
} Knowledge;

typedef struct {
    char *svg;
    SkError error;
} Drawing;

typedef struct {
    Rerun *rerun;
    LabPlayback *playback;
    AgentTraces *agents; // by agent
    Drawing *drawings;   // by brain
    bool as_stored;      // the game went as stored, to its end
    const SkMatch *match;
    Texts *texts;
    Visibility visibility;
    Knowledge *knowledge;
    SkArena tick_arena;
} Recorder;

static void put_action(Recorder *recorder, Series *actions, const AgentTrace *trace,
                       const LabFrame *frame) {
    const float distance = recorder->match->scenario.agents[trace->agent].stats.view_distance;
    const int32_t sight = visibility_from(&recorder->visibility, frame, trace->pose.at, distance);
    SERIES_PUT(actions, trace->action.brain, trace->action.node, sight);
    for (int i = 0; i < trace->route_count; i++) {
        SERIES_PUT(actions, lab_steps(trace->route[i].x), lab_steps(trace->route[i].y));
    }
}

static void put_step(Recorder *recorder, Series *steps, const SkTraceStep *step) {
    const bool has_value = step->kind == SK_TRACE_VALUE || step->kind == SK_TRACE_INPUT;
    const bool in_words =
        has_value && !(step->type == SK_NUMBER && fabsf(step->value.number) < LARGEST_NUMBER);
    const char *words =
        in_words ? trace_value_text(recorder->match, step, &recorder->tick_arena) : NULL;
    const int32_t row[] = {(int32_t)step->kind,
                           step->node,
                           (int32_t)step->status,
                           texts_number(recorder->texts, step->label),
                           texts_number(recorder->texts, step->text),
                           texts_number(recorder->texts, words),
                           in_words ? 0 : (int32_t)lrint((double)step->value.number * 1000)};
    series_put(steps, row, SK_COUNT(row));
}

static void put_knowledge(Recorder *recorder, Series *series, const AgentTrace *trace) {
    const size_t size = (size_t)recorder->match->scenario.agent_count * sizeof(Knowledge);
    memset(recorder->knowledge, 0, size);
    for (const SkKnown *known = trace->known; known < trace->known + trace->known_count; known++) {
        Knowledge *knowledge = &recorder->knowledge[known->agent];
        *knowledge = (Knowledge){(int32_t)known->source + 1, known->teller, 0, 0, 0};
        if (known->age > 0) {
            knowledge->tick_plus_1 = trace->tick - known->age + 1;
            knowledge->x = lab_steps(known->at.x);
            knowledge->y = lab_steps(known->at.y);
        }
    }
    series_put(series, (const int32_t *)recorder->knowledge, size / sizeof(int32_t));
}

static void put_trace(Recorder *recorder, AgentTraces *traces, const AgentTrace *trace,
                      const LabFrame *frame) {
    if (trace) {
        put_action(recorder, &traces->actions, trace, frame);
        for (int i = 0; i < trace->step_count; i++) {
            put_step(recorder, &traces->steps, &trace->steps[i]);
        }
        put_knowledge(recorder, &traces->knowledge, trace);
    }
    series_end_record(&traces->actions);
    series_end_record(&traces->steps);
    series_end_record(&traces->knowledge);
}

static cJSON *agent_json(AgentTraces *traces, const SkStats *stats) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "viewDistance", lab_round_amount(stats->view_distance));
    cJSON_AddNumberToObject(json, "visibilityRange",
                            lab_round_amount(fminf(stats->view_distance, VISIBILITY_FARTHEST)));
    cJSON_AddNumberToObject(json, "viewAngle", lab_round_amount(stats->view_angle));
    cJSON_AddNumberToObject(json, "radioRange", lab_round_amount(stats->comm_range));
    cJSON_AddItemToObject(json, "actions", series_finish(&traces->actions));
    cJSON_AddItemToObject(json, "steps", series_finish(&traces->steps));
    cJSON_AddItemToObject(json, "knowledge", series_finish(&traces->knowledge));
    return json;
}

// A brain that can't be drawn, as without Graphviz, still has its steps listed.
static cJSON *brain_json(const SkMatchBrain *brain, const Drawing *drawing, Texts *texts) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", brain->name);
    cJSON *nodes = cJSON_AddArrayToObject(json, "nodes");
    const SkOutline *outline = sk_brain_outline(brain->brain);
    SkArena arena = {0};
    for (int32_t id = 0; id < outline->node_count; id++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "title", trace_node_title(outline, id, &arena));
        cJSON_AddStringToObject(item, "label", trace_node_label(outline, id));
        cJSON_AddNumberToObject(item, "parent", outline->nodes[id].parent);
        cJSON_AddItemToArray(nodes, item);
    }
    sk_arena_free(&arena);
    cJSON *links = cJSON_AddArrayToObject(json, "links");
    for (int32_t i = 0; i < outline->link_count; i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddNumberToObject(item, "from", outline->links[i].from);
        cJSON_AddStringToObject(item, "label", outline->links[i].label);
        cJSON_AddItemToArray(links, item);
    }
    cJSON_AddNumberToObject(json, "graph", texts_number(texts, drawing->svg));
    cJSON_AddStringToObject(json, "error", drawing->error.text);
    free(drawing->svg);
    return json;
}

static void record_game(Recorder *recorder) {
    const RerunFacts *facts = rerun_facts(recorder->rerun);
    const LabFrame *frame = NULL;
    // The store remembers a damaged track.
    for (int32_t tick = 0; facts->differs_from == SK_FOREVER &&
                           (frame = lab_playback_frame(recorder->playback, tick, &(SkError){0})) &&
                           rerun_step(recorder->rerun, RERUN_EVERYONE);
         tick++) {
        for (int i = 0; i < recorder->match->scenario.agent_count; i++) {
            put_trace(recorder, &recorder->agents[i], rerun_trace(recorder->rerun, i), frame);
        }
        sk_arena_free(&recorder->tick_arena);
    }
    recorder->as_stored = frame && facts->differs_from == SK_FOREVER;
}

// Graphviz takes about as long for a brain as a small game does, so they go side by side.
static void record_or_draw(void *context, size_t task) {
    Recorder *recorder = context;
    if (task == 0) {
        record_game(recorder);
    } else {
        Drawing *drawing = &recorder->drawings[task - 1];
        drawing->svg =
            graph_svg(&(Graph){.brain = recorder->match->brains[task - 1].brain}, &drawing->error);
    }
}

cJSON *web_traces(Rerun *rerun, LabPlayback *playback, Texts *texts) {
    const SkMatch *match = rerun_facts(rerun)->match;
    const int count = match->scenario.agent_count;
    SkArena arena = {0};
    Recorder recorder = {.rerun = rerun,
                         .playback = playback,
                         .agents = SK_NEW(&arena, AgentTraces, count),
                         .drawings = SK_NEW(&arena, Drawing, match->brain_count),
                         .match = match,
                         .texts = texts,
                         .visibility = {.playback = playback},
                         .knowledge = SK_NEW(&arena, Knowledge, count)};
    lab_parallel_for(1 + (size_t)match->brain_count, record_or_draw, &recorder);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "sources",
                          cJSON_CreateStringArray(SK_SOURCE_NAMES, SK_SOURCE_COUNT));
    cJSON_AddItemToObject(json, "visibility", visibility_finish(&recorder.visibility));
    cJSON *list = cJSON_AddArrayToObject(json, "agents");
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(list,
                             agent_json(&recorder.agents[i], &match->scenario.agents[i].stats));
    }
    list = cJSON_AddArrayToObject(json, "brains");
    for (int i = 0; i < match->brain_count; i++) {
        cJSON_AddItemToArray(list, brain_json(&match->brains[i], &recorder.drawings[i], texts));
    }
    sk_arena_free(&arena);
    if (!recorder.as_stored) {
        cJSON_Delete(json);
        return NULL;
    }
    return json;
}
