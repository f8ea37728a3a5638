// Gathers a logged game's data for the replay page. replay/game.js reads it.
#include "web/server/replay.h"

#include "lab/store/packed_rows.h"
#include "web/server/page.h"
#include "web/server/traces.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// What a browser can hold, and a mail carry.
enum {
    MOST_POSES = 10 * 1000 * 1000,        // agents and props, times ticks
    MOST_TRACES = 600 * 1000,             // agents times ticks
    MOST_AGENT_PAIRS = 200 * 1000 * 1000, // agents times agents times ticks
};

static int32_t thousandths(float value) {
    return (int32_t)lrint(fmax(fmin((double)value * 1000, INT32_MAX), INT32_MIN));
}

static void add_header(cJSON *data, const LabHistory *history) {
    cJSON_AddNumberToObject(data, "game", (double)history->game);
    cJSON_AddNumberToObject(data, "epoch", (double)history->epoch);
    cJSON_AddNumberToObject(data, "number", (double)history->number);
    cJSON_AddStringToObject(data, "scenario", history->scenario);
    cJSON_AddStringToObject(data, "red", history->labels[SK_RED]);
    cJSON_AddStringToObject(data, "blue", history->labels[SK_BLUE]);
    cJSON_AddStringToObject(data, "winner", history->winner);
    cJSON_AddStringToObject(data, "ending", history->ending);
    cJSON_AddNumberToObject(data, "ticks", history->ticks);
    cJSON_AddNumberToObject(data, "ticksPerSecond", SK_TICKS_PER_SECOND);
    cJSON_AddNumberToObject(data, "stepsPerMetre", LAB_STEPS_PER_METRE);
}

static void add_objective(cJSON *data, const SkObjectiveTerms *terms) {
    SkArena arena = {0};
    cJSON *objective = cJSON_AddObjectToObject(data, "objective");
    cJSON_AddNumberToObject(objective, "timeLimit", terms->time_limit);
    cJSON_AddStringToObject(objective, "conditions", sk_conditions_text(terms, &arena));
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        cJSON *side = cJSON_AddObjectToObject(objective, sk_squad_name(squad));
        cJSON_AddStringToObject(side, "task", sk_task_text(terms, squad, &arena));
        cJSON_AddBoolToObject(side, "keepsScore", sk_keeps_score(terms, squad));
    }
    sk_arena_free(&arena);
}

static void add_map(cJSON *data, const LabPlayback *playback, Texts *texts) {
    cJSON_AddNumberToObject(data, "width", playback->width);
    cJSON_AddNumberToObject(data, "height", playback->height);
    cJSON_AddNumberToObject(data, "cells", texts_number(texts, playback->cells));
    cJSON *doors = cJSON_AddArrayToObject(data, "doors");
    for (int i = 0; i < playback->door_count; i++) {
        const LabDoor *door = &playback->doors[i];
        const int box[] = {door->x, door->y, door->width, door->height};
        cJSON_AddItemToArray(doors, cJSON_CreateIntArray(box, SK_COUNT(box)));
    }
}

static void add_scenery(cJSON *data, const LabHistory *history) {
    cJSON *scenery = sk_json_parse(history->scenery, "scenery", &(SkError){0});
    if (!cJSON_AddItemToObject(data, "scenery", scenery)) {
        lab_damaged(history->store, "the scenery of game", history->game);
    }
    cJSON *names = cJSON_AddArrayToObject(data, "propNames");
    for (int i = 0; i < lab_prop_count(history); i++) {
        cJSON_AddItemToArray(names, cJSON_CreateString(history->props.items[i]));
    }
}

static void add_agents(cJSON *data, const LabHistory *history) {
    cJSON *agents = cJSON_AddArrayToObject(data, "agents");
    for (int i = 0; i < history->member_count; i++) {
        const LabAgentInfo *member = &history->members[i];
        cJSON *agent = cJSON_CreateObject();
        cJSON_AddStringToObject(agent, "name", member->name);
        cJSON_AddStringToObject(agent, "squad", member->squad);
        cJSON_AddStringToObject(agent, "type", member->type);
        cJSON_AddNumberToObject(agent, "maxHealth", lab_round_amount(member->max_health));
        cJSON_AddNumberToObject(agent, "radius", lab_round_amount(member->radius));
        cJSON_AddItemToArray(agents, agent);
    }
}

// Each squad's score and progress, whether each door is open, and the other props.
static void put_scene(Series *scenes, const LabPlayback *playback, const LabFrame *frame,
                      Texts *texts) {
    SkArena arena = {0};
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        const char *progress = sk_progress_text(&playback->history->stored.terms, squad,
                                                lab_round_amount(frame->standing[squad]), &arena);
        SERIES_PUT(scenes, thousandths(frame->standing[squad]), texts_number(texts, progress));
    }
    sk_arena_free(&arena);
    for (int i = 0; i < playback->door_count; i++) {
        SERIES_PUT(scenes, (int32_t)(frame->doors >> i & 1));
    }
    for (int i = playback->door_count; i < lab_prop_count(playback->history); i++) {
        const float *figures = lab_prop_figures(frame, i);
        SERIES_PUT(scenes, thousandths(figures[SK_PROP_STATE]) / 1000,
                   thousandths(figures[SK_PROP_X]), thousandths(figures[SK_PROP_Y]),
                   thousandths(figures[SK_PROP_AMOUNT]));
    }
    series_end_record(scenes);
}

static bool add_track(cJSON *data, LabPlayback *playback, Texts *texts, SkError *error) {
    int32_t degrees[UINT8_MAX + 1];
    for (int facing = 0; facing <= UINT8_MAX; facing++) {
        degrees[facing] = lab_facing_degrees((uint8_t)facing);
    }
    Series poses = {0}, scenes = {0};
    const LabFrame *frame = NULL;
    for (int32_t tick = 0;
         tick <= playback->history->ticks && (frame = lab_playback_frame(playback, tick, error));
         tick++) {
        for (const LabPose *pose = frame->poses; pose < frame->poses + frame->agent_count; pose++) {
            // The living never round down to dead.
            const int32_t health = thousandths(pose->vitals.health);
            SERIES_PUT(&poses, pose->x, pose->y, degrees[pose->facing],
                       health ? health : pose->vitals.health > 0, thousandths(pose->vitals.ammo),
                       thousandths(pose->vitals.supplies));
        }
        series_end_record(&poses);
        put_scene(&scenes, playback, frame, texts);
    }
    cJSON_AddItemToObject(data, "poses", series_finish(&poses));
    cJSON_AddItemToObject(data, "scenes", series_finish(&scenes));
    return frame;
}

static int32_t number_of(const LabHistory *history, const LabAgentInfo *member) {
    return member ? (int32_t)(member - history->members) : SK_NOBODY;
}

// That of a switch or a door is only a code.
static bool has_amount(const LabLogEntry *entry) {
    const bool is_door = strcmp(entry->kind, "open") == 0 || strcmp(entry->kind, "shut") == 0;
    return strcmp(entry->kind, "set") == 0 || (entry->amount != 0 && !entry->brain && !is_door);
}

static void put_entry(Series *series, const LabHistory *history, const LabLogEntry *entry,
                      Texts *texts) {
    char amount[32] = "";
    if (has_amount(entry)) {
        snprintf(amount, sizeof amount, "%.10g", entry->amount);
    }
    const int32_t row[] = {entry->tick,
                           entry->ticks,
                           number_of(history, entry->agent),
                           number_of(history, entry->target),
                           texts_number(texts, entry->kind),
                           texts_number(texts, amount),
                           texts_number(texts, entry->outcome),
                           texts_number(texts, entry->brain),
                           texts_number(texts, entry->node),
                           texts_number(texts, entry->prop ? entry->prop : entry->subject)};
    series_put(series, row, SK_COUNT(row));
    series_end_record(series);
}

static void add_log(cJSON *data, const LabHistory *history, Texts *texts) {
    Series series = {0};
    LabLogEntry entry;
    LabQuery *rows = lab_events_from(history, 0);
    while (lab_next_event(history, rows, &entry)) {
        put_entry(&series, history, &entry, texts);
    }
    lab_end(rows);
    cJSON_AddItemToObject(data, "events", series_finish(&series));
    rows = lab_actions_during(history, 0, history->ticks);
    while (lab_next_action(history, rows, &entry)) {
        put_entry(&series, history, &entry, texts);
    }
    lab_end(rows);
    cJSON_AddItemToObject(data, "actions", series_finish(&series));
}

// NULL if it can be tried.
static const char *why_not_rerun(const LabHistory *history) {
    const int64_t agents = history->member_count, traces = agents * history->ticks;
    if (traces > MOST_TRACES || agents * traces > MOST_AGENT_PAIRS) {
        return "The game is too large for one page to hold that; \"skirmish explain\" looks inside "
               "any one agent.";
    }
    return NULL;
}

static void add_traces(cJSON *data, LabPlayback *playback, const SkExtensions *extensions,
                       Texts *texts) {
    const LabHistory *history = playback->history;
    const char *reason = why_not_rerun(history);
    // Its error stays out of the page, as it may name the writer's folders.
    Rerun *rerun =
        reason ? NULL : rerun_open(history->store, history->game, extensions, &(SkError){0});
    cJSON *traces =
        rerun && rerun_facts(rerun)->match->scenario.agent_count == history->member_count
            ? web_traces(rerun, playback, texts)
            : NULL;
    if (!cJSON_AddItemToObject(data, "traces", traces)) {
        cJSON_AddStringToObject(data, "whyNoTraces",
                                reason ? reason
                                       : "The game could not be simulated again as it was stored; "
                                         "\"skirmish verify\" says why.");
    }
    rerun_close(rerun);
}

static cJSON *game_data(LabPlayback *playback, const SkExtensions *extensions, SkError *error) {
    const LabHistory *history = playback->history;
    cJSON *data = cJSON_CreateObject();
    Texts texts = {0};
    add_header(data, history);
    add_objective(data, &history->stored.terms);
    add_map(data, playback, &texts);
    add_scenery(data, history);
    add_agents(data, history);
    add_log(data, history, &texts);
    const bool tracked = add_track(data, playback, &texts, error);
    if (tracked) {
        add_traces(data, playback, extensions, &texts);
    }
    const bool ok = tracked && lab_check(history->store, error);
    cJSON_AddItemToObject(data, "texts", texts_packed(&texts));
    texts_free(&texts);
    if (!ok) {
        cJSON_Delete(data);
        return NULL;
    }
    return data;
}

static bool write_replay(FILE *out, const LabHistory *history, int32_t first_tick,
                         const SkExtensions *extensions, SkError *error) {
    const int things = history->member_count + lab_prop_count(history);
    if ((int64_t)things * history->ticks > MOST_POSES) {
        return sk_reject(error,
                         "game %" PRId64
                         " has %d agents and props for %d ticks, and a page holds at most %d "
                         "million in all; watch it in the terminal, without --html",
                         history->game, things, history->ticks, MOST_POSES / 1000000);
    }
    LabPlayback playback;
    cJSON *data = lab_playback_open(&playback, history, error)
                      ? game_data(&playback, extensions, error)
                      : NULL;
    lab_playback_close(&playback);
    char *title = sk_format("%s: %s against %s", history->scenario, history->labels[SK_RED],
                            history->labels[SK_BLUE]);
    const bool ok = data && cJSON_AddNumberToObject(data, "firstTick", first_tick) &&
                    web_write_page(out, "replay", title, data, error);
    free(title);
    cJSON_Delete(data);
    return ok;
}

bool web_write_replay(FILE *out, const LabHistory *history, const SkExtensions *extensions,
                      SkError *error) {
    return write_replay(out, history, 0, extensions, error);
}

bool web_save_replay(LabOutput output, const char *path, const LabHistory *history,
                     int32_t first_tick, const SkExtensions *extensions, SkError *error) {
    if (!lab_check_output(output, path, error)) {
        return false;
    }
    char *page = NULL;
    size_t size = 0;
    FILE *memory = sk_allocated(open_memstream(&page, &size));
    bool ok = write_replay(memory, history, first_tick, extensions, error);
    fclose(memory);
    ok = ok && lab_write_output(output, path, page, size, error);
    free(page);
    return ok;
}
