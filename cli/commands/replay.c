// `skirmish replay`: shows a stored game in the terminal, or writes its replay page.
#include "web/server/replay.h"
#include "cli/args/output.h"
#include "cli/print/game_log.h"
#include "cli/print/table.h"
#include "cli/print/text.h"
#include "cli/tui/terminal.h"
#include "cli/tui/viewer.h"
#include "lab/store/packed_rows.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    COLUMNS_IN_FILE = 160,
    MOST_ROWS = 128
};

static const CliOption HTML = {"html", "FILE", "write a page that plays the game in a browser",
                               false};

static double metres(int32_t steps) {
    return (double)steps / LAB_STEPS_PER_METRE;
}

static void print_agents(const CliPicture *picture, const LabFrame *frame,
                         const LabLogEntry *actions) {
    const LabAgentInfo *members = picture->playback->history->members;
    SkArena arena = {0};
    Table *table =
        table_from_titles(&arena, "|agent|>x|>y|>facing|>health|>ammo|>supplies|action|target");
    for (int i = 0; i < frame->agent_count; i++) {
        const LabPose *pose = &frame->poses[i];
        const bool alive = pose->vitals.health > 0;
        table_text(table, "%c", picture->letters[i]);
        table_string(table, members[i].name);
        table_text(table, "%.2f", metres(pose->x));
        table_text(table, "%.2f", metres(pose->y));
        table_text(table, "%d", lab_facing_degrees(pose->facing));
        table_text(table, "%g/%g", lab_round_amount(pose->vitals.health),
                   (double)members[i].max_health);
        table_text(table, "%.0f", (double)pose->vitals.ammo);
        table_text(table, "%.0f", (double)pose->vitals.supplies);
        table_string(table, !alive ? "(dead)" : actions[i].kind ? actions[i].kind : "");
        table_string(table, lab_target_name(&actions[i]) ? lab_target_name(&actions[i]) : "");
    }
    cli_print_table(table, 0);
    sk_arena_free(&arena);
}

// NULL if no squad carries or holds it.
static const char *holder_of(const float *figures) {
    const float state = figures[SK_PROP_STATE];
    return state >= SK_PROP_HELD ? sk_squad_name(state == SK_PROP_HELD ? SK_RED : SK_BLUE) : NULL;
}

static void print_props(const LabHistory *history, const LabFrame *frame) {
    SkArena arena = {0};
    Table *table = table_from_titles(&arena, "prop|>x|>y|>amount|held by");
    for (int prop = 0; prop < lab_prop_count(history); prop++) {
        const float *figures = lab_prop_figures(frame, prop);
        if (figures[SK_PROP_STATE] != SK_PROP_ABSENT) {
            table_string(table, history->props.items[prop]);
            table_text(table, "%.2f", (double)figures[SK_PROP_X]);
            table_text(table, "%.2f", (double)figures[SK_PROP_Y]);
            table_text(table, "%g", lab_round_amount(figures[SK_PROP_AMOUNT]));
            table_string(table, holder_of(figures) ? holder_of(figures) : "");
        }
    }
    putchar('\n');
    cli_print_table(table, 0);
    sk_arena_free(&arena);
}

static void add_standing(cJSON *out, const LabHistory *history, const LabFrame *frame) {
    cJSON_AddNumberToObject(out, "red_score", lab_round_amount(frame->standing[SK_RED]));
    cJSON_AddNumberToObject(out, "blue_score", lab_round_amount(frame->standing[SK_BLUE]));
    cJSON *list = cJSON_AddArrayToObject(out, "props");
    for (int prop = 0; prop < lab_prop_count(history); prop++) {
        const float *figures = lab_prop_figures(frame, prop);
        if (figures[SK_PROP_STATE] != SK_PROP_ABSENT) {
            cJSON *item = cJSON_CreateObject();
            cli_json_text(item, "prop", history->props.items[prop]);
            cJSON_AddNumberToObject(item, "x", lab_round_amount(figures[SK_PROP_X]));
            cJSON_AddNumberToObject(item, "y", lab_round_amount(figures[SK_PROP_Y]));
            cJSON_AddNumberToObject(item, "amount", lab_round_amount(figures[SK_PROP_AMOUNT]));
            cli_json_text(item, "held_by", holder_of(figures));
            cJSON_AddItemToArray(list, item);
        }
    }
}

static void print_text(CliPicture *picture, const LabFrame *frame, const LabLogEntry *actions) {
    const LabHistory *history = picture->playback->history;
    const int columns =
        isatty(STDOUT_FILENO) ? cli_terminal_size(STDOUT_FILENO).columns : COLUMNS_IN_FILE;
    const CliView view = cli_fit_view(picture->playback, columns, MOST_ROWS);
    char *title = cli_game_title(history), *status = cli_frame_status(history, frame);
    char *summary = cli_frame_summary(history, frame);
    cli_print("%s\n%s\n%s\n\n", title, status, summary);
    free(summary);
    free(title);
    free(status);
    cli_picture_paint(picture, frame, view);
    for (int row = 0; row < view.rows; row++) {
        cli_picture_put_row(picture, stdout, row);
        putchar('\n');
    }
    cli_print("%s; a row is %d m\n\n", picture->key, view.scale);
    print_agents(picture, frame, actions);
    if (lab_prop_count(history) > 0) {
        print_props(history, frame);
    }
    const char *gap = "\n";
    LabQuery *events = lab_events_from(history, frame->tick);
    for (LabLogEntry event; lab_next_event(history, events, &event) && event.tick == frame->tick;
         gap = "") {
        char *line = cli_entry_line(&event);
        cli_print("%s%s\n", gap, line);
        free(line);
    }
    lab_end(events);
}

static void print_json(const LabHistory *history, const LabFrame *frame,
                       const LabLogEntry *actions) {
    cJSON *out = cJSON_CreateObject();
    cJSON_AddNumberToObject(out, "game", (double)history->game);
    cJSON_AddNumberToObject(out, "tick", frame->tick);
    cJSON_AddNumberToObject(out, "ticks", history->ticks);
    cJSON *list = cJSON_AddArrayToObject(out, "agents");
    for (int i = 0; i < frame->agent_count; i++) {
        const LabPose *pose = &frame->poses[i];
        cJSON *item = cJSON_CreateObject();
        cli_json_text(item, "agent", history->members[i].name);
        cJSON_AddNumberToObject(item, "x", metres(pose->x));
        cJSON_AddNumberToObject(item, "y", metres(pose->y));
        cJSON_AddNumberToObject(item, "facing", lab_facing_degrees(pose->facing));
        cJSON_AddNumberToObject(item, "health", lab_round_amount(pose->vitals.health));
        cJSON_AddNumberToObject(item, "ammo", (double)pose->vitals.ammo);
        cJSON_AddNumberToObject(item, "supplies", (double)pose->vitals.supplies);
        cli_json_text(item, "action", actions[i].kind);
        cli_json_text(item, "target", lab_target_name(&actions[i]));
        cJSON_AddItemToArray(list, item);
    }
    add_standing(out, history, frame);
    list = cJSON_AddArrayToObject(out, "events");
    LabQuery *events = lab_events_from(history, frame->tick);
    for (LabLogEntry event; lab_next_event(history, events, &event) && event.tick == frame->tick;) {
        cJSON_AddItemToArray(list, cli_entry_json(&event));
    }
    lab_end(events);
    cli_print_json(out);
}

static bool print_tick(const CliArgs *args, LabPlayback *playback, CliPicture *picture,
                       SkError *error) {
    const LabHistory *history = playback->history;
    int64_t tick = 0;
    const LabFrame *frame = cli_integer(args, &CLI_TICK, 0, history->ticks, &tick, error)
                                ? lab_playback_frame(playback, (int32_t)tick, error)
                                : NULL;
    if (!frame) {
        return false;
    }
    LabLogEntry *actions = cli_frame_actions(history, frame);
    if (args->json) {
        print_json(history, frame, actions);
    } else {
        print_text(picture, frame, actions);
    }
    free(actions);
    return true;
}

static bool write_page(const CliArgs *args, const LabHistory *history, SkError *error) {
    const char *path = cli_value(args, &HTML, "");
    int64_t tick = 0;
    if (!cli_integer(args, &CLI_TICK, 0, history->ticks, &tick, error) ||
        !web_save_replay(cli_output(args, "replay page"), path, history, (int32_t)tick,
                         args->extensions, error)) {
        return false;
    }
    if (args->json) {
        cJSON *out = cJSON_CreateObject();
        cJSON_AddNumberToObject(out, "game", (double)history->game);
        cli_json_text(out, "file", path);
        cli_print_json(out);
    }
    cli_note(args, "Wrote %s; open it in a browser.", path);
    return true;
}

static bool show(const CliArgs *args, const LabHistory *history, SkError *error) {
    if (cli_given(args, &HTML)) {
        return write_page(args, history, error);
    }
    const bool one_tick = cli_given(args, &CLI_TICK);
    if (!one_tick && (args->json || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))) {
        return sk_reject(error,
                         "replay: watching needs a terminal; to print one tick, add --tick N, "
                         "from 0 to %d; for a page, add --html FILE",
                         history->ticks);
    }
    LabPlayback playback;
    bool ok = lab_playback_open(&playback, history, error);
    if (ok) {
        CliPicture picture = cli_picture(&playback, cli_wants_colour());
        ok = one_tick ? print_tick(args, &playback, &picture, error)
                      : cli_watch(&playback, &picture, error);
        cli_picture_free(&picture);
    }
    lab_playback_close(&playback);
    return ok;
}

static CliStatus replay(const CliArgs *args, SkError *error) {
    return cli_with_history(args, show, error);
}

const CliCommand CLI_REPLAY_COMMAND = {
    .name = "replay",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "watch a stored game in the terminal or a browser, or print one tick",
    .details = "Keys: space plays or pauses; left and right (or , and .) step; [ and ] jump 5 s;\n"
               "r restarts; e goes to the end; down and up (or < and >) change the speed; + and -\n"
               "zoom; w a s d pan; tab follows the next agent; q quits.\n"
               "With --html, --tick is where the page opens.",
    .options = (const CliOption *const[]){&CLI_TICK, &HTML, &CLI_OVERWRITE, &CLI_PLUGIN, &CLI_DB,
                                          &CLI_JSON, &CLI_QUIET, NULL},
    .run = replay,
};
