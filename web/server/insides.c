#include "web/server/insides.h"

#include "ai/brain/outline.h"
#include "analysis/inspect/agent_trace.h"
#include "analysis/inspect/brain_graph.h"
#include "lab/runner/thread_pool.h"
#include "lab/store/packed_rows.h"
#include "web/server/sights.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_NUMBER = INT32_MAX / 1000
};

// Each has a record for every tick, which is empty while the agent is dead.
typedef struct {
    Series deeds;   // brain, node, sight, then the route's points
    Series steps;   // for each: kind, node, status, label, text, value's text, value in thousandths
    Series knowing; // for every agent of the game, a Knowing
} Mind;

// All zero for one that isn't known. What is fresh has no tick or place, as the track has them.
typedef struct {
    int32_t source_plus_1, teller, tick_plus_1, x, y;
} Knowing;

typedef struct {
    char *svg;
    SkError trouble;
} Drawing;

typedef struct {
    Rerun *rerun;
    LabPlayback *playback;
    Mind *minds;       // by agent
    Drawing *drawings; // by brain
    bool faithful;     // the game went as stored, to its end
    const SkMatch *match;
    Texts *texts;
    Sights sights;
    Knowing *knowing;
    SkArena tick_arena;
} Recorder;

static void put_deed(Recorder *recorder, Series *deeds, const AgentTrace *thought,
                     const LabFrame *frame) {
    const float distance = recorder->match->scenario.agents[thought->agent].stats.view_distance;
    const int32_t sight = sights_from(&recorder->sights, frame, thought->pose.at, distance);
    SERIES_PUT(deeds, thought->action.brain, thought->action.node, sight);
    for (int i = 0; i < thought->route_count; i++) {
        SERIES_PUT(deeds, lab_steps(thought->route[i].x), lab_steps(thought->route[i].y));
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

static void put_knowing(Recorder *recorder, Series *series, const AgentTrace *thought) {
    const size_t size = (size_t)recorder->match->scenario.agent_count * sizeof(Knowing);
    memset(recorder->knowing, 0, size);
    for (const SkKnown *known = thought->known; known < thought->known + thought->known_count;
         known++) {
        Knowing *knowing = &recorder->knowing[known->agent];
        *knowing = (Knowing){(int32_t)known->source + 1, known->teller, 0, 0, 0};
        if (known->age > 0) {
            knowing->tick_plus_1 = thought->tick - known->age + 1;
            knowing->x = lab_steps(known->at.x);
            knowing->y = lab_steps(known->at.y);
        }
    }
    series_put(series, (const int32_t *)recorder->knowing, size / sizeof(int32_t));
}

static void put_thought(Recorder *recorder, Mind *mind, const AgentTrace *thought,
                        const LabFrame *frame) {
    if (thought) {
        put_deed(recorder, &mind->deeds, thought, frame);
        for (int i = 0; i < thought->step_count; i++) {
            put_step(recorder, &mind->steps, &thought->steps[i]);
        }
        put_knowing(recorder, &mind->knowing, thought);
    }
    series_end_record(&mind->deeds);
    series_end_record(&mind->steps);
    series_end_record(&mind->knowing);
}

static cJSON *mind_json(Mind *mind, const SkStats *stats) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "viewDistance", lab_round_amount(stats->view_distance));
    cJSON_AddNumberToObject(json, "sightsReach",
                            lab_round_amount(fminf(stats->view_distance, SIGHTS_FARTHEST)));
    cJSON_AddNumberToObject(json, "viewAngle", lab_round_amount(stats->view_angle));
    cJSON_AddNumberToObject(json, "radioRange", lab_round_amount(stats->comm_range));
    cJSON_AddItemToObject(json, "deeds", series_finish(&mind->deeds));
    cJSON_AddItemToObject(json, "steps", series_finish(&mind->steps));
    cJSON_AddItemToObject(json, "knowing", series_finish(&mind->knowing));
    return json;
}

// A brain that can't be drawn, as without Graphviz, still has its steps listed.
static cJSON *brain_json(const SkMatchBrain *brain, const Drawing *drawing, Texts *texts) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", brain->name);
    cJSON *nodes = cJSON_AddArrayToObject(json, "nodes");
    const SkOutline *outline = sk_brain_outline(brain->brain);
    for (const SkOutlineNode *node = outline->nodes; node < outline->nodes + outline->node_count;
         node++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "name", node->named ? node->name : "");
        cJSON_AddStringToObject(item, "kind", node->kind);
        cJSON_AddStringToObject(item, "detail", node->detail);
        cJSON_AddNumberToObject(item, "parent", node->parent);
        cJSON_AddItemToArray(nodes, item);
    }
    cJSON *links = cJSON_AddArrayToObject(json, "links");
    for (int32_t i = 0; i < outline->link_count; i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddNumberToObject(item, "from", outline->links[i].from);
        cJSON_AddStringToObject(item, "label", outline->links[i].label);
        cJSON_AddItemToArray(links, item);
    }
    cJSON_AddNumberToObject(json, "graph", texts_number(texts, drawing->svg));
    cJSON_AddStringToObject(json, "trouble", drawing->trouble.text);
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
            put_thought(recorder, &recorder->minds[i], rerun_trace(recorder->rerun, i), frame);
        }
        sk_arena_free(&recorder->tick_arena);
    }
    recorder->faithful = frame && facts->differs_from == SK_FOREVER;
}

// Graphviz takes about as long for a brain as a small game does, so they go side by side.
static void record_or_draw(void *context, size_t task) {
    Recorder *recorder = context;
    if (task == 0) {
        record_game(recorder);
    } else {
        Drawing *drawing = &recorder->drawings[task - 1];
        drawing->svg = graph_svg(&(Graph){.brain = recorder->match->brains[task - 1].brain},
                                 &drawing->trouble);
    }
}

cJSON *web_insides(Rerun *rerun, LabPlayback *playback, Texts *texts) {
    const SkMatch *match = rerun_facts(rerun)->match;
    const int count = match->scenario.agent_count;
    SkArena arena = {0};
    Recorder recorder = {.rerun = rerun,
                         .playback = playback,
                         .minds = SK_NEW(&arena, Mind, count),
                         .drawings = SK_NEW(&arena, Drawing, match->brain_count),
                         .match = match,
                         .texts = texts,
                         .sights = {.playback = playback},
                         .knowing = SK_NEW(&arena, Knowing, count)};
    lab_parallel_for(1 + (size_t)match->brain_count, record_or_draw, &recorder);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "sources",
                          cJSON_CreateStringArray(SK_SOURCE_NAMES, SK_SOURCE_COUNT));
    cJSON_AddItemToObject(json, "sights", sights_finish(&recorder.sights));
    cJSON *list = cJSON_AddArrayToObject(json, "minds");
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(list, mind_json(&recorder.minds[i], &match->scenario.agents[i].stats));
    }
    list = cJSON_AddArrayToObject(json, "brains");
    for (int i = 0; i < match->brain_count; i++) {
        cJSON_AddItemToArray(list, brain_json(&match->brains[i], &recorder.drawings[i], texts));
    }
    sk_arena_free(&arena);
    if (!recorder.faithful) {
        cJSON_Delete(json);
        return NULL;
    }
    return json;
}
