// The terminal replay viewer: its layout, keys and main loop.
#include "cli/tui/viewer.h"

#include "cli/print/game_log.h"
#include "cli/print/text.h"
#include "cli/tui/terminal.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/thread_pool.h"
#include "lab/store/packed_rows.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ESCAPE = 27,
    FRAME_MILLISECONDS = 25,
    LINES_ABOVE = 3,
    EVENT_LINES = 2,
    LINES_BELOW = EVENT_LINES + 2,
    EVENT_TICKS = 2 * SK_TICKS_PER_SECOND, // for which an event stays on the screen
    JUMP_TICKS = 5 * SK_TICKS_PER_SECOND,
    NAME_COLUMNS = 16,
    LEAST_PANEL_COLUMNS = 36,
    MOST_LISTED = 100, // agents; finding their actions reads the whole game
    PAN_STEPS = 4      // to cross the view
};

static const double SLOWEST = 0.125, FASTEST = 64;

typedef struct {
    LabPlayback *playback;
    CliPicture *picture;
    double time; // in ticks
    double speed;
    bool playing;
    int scale;     // 0 shows the whole map
    SkVec2 centre; // in metres
    int followed;  // an agent, or SK_NOBODY
} Viewer;

static int at_least(int value, int least) {
    return value > least ? value : least;
}

// Where a window of that length starts, around the centre but within the map.
static int window_start(float centre, int length, int map_length) {
    return (int)sk_clamp(centre - (float)length / 2, 0, (float)at_least(map_length - length, 0));
}

static CliView choose_view(Viewer *viewer, const LabFrame *frame, CliSize screen) {
    const LabPlayback *playback = viewer->playback;
    const int rows = at_least(screen.rows - LINES_ABOVE - LINES_BELOW, 1);
    const CliView whole = cli_fit_view(playback, screen.columns, rows);
    if (viewer->scale == 0 || viewer->scale >= whole.scale) {
        viewer->scale = 0;
        return whole;
    }
    if (viewer->followed != SK_NOBODY) {
        const LabPose *pose = &frame->poses[viewer->followed];
        viewer->centre =
            sk_scale((SkVec2){(float)pose->x, (float)pose->y}, 1.0f / LAB_STEPS_PER_METRE);
    }
    const int scale = viewer->scale, width = screen.columns * scale / 2, height = rows * scale;
    const int needed = (2 * playback->width + scale - 1) / scale;
    const CliView view = {window_start(viewer->centre.x, width, playback->width),
                          window_start(viewer->centre.y, height, playback->height), scale,
                          needed < screen.columns ? needed : screen.columns, rows};
    viewer->centre =
        (SkVec2){(float)view.left + (float)width / 2, (float)view.top + (float)height / 2};
    return view;
}

// The last column stays empty, as writing there makes some terminals scroll.
static void put_line(FILE *out, int row, const char *text, CliSize screen) {
    fprintf(out, "\033[%dH", row + 1);
    cli_put_fitted(out, text, screen.columns - 1);
    fputs("\033[K", out);
}

static void put_agent(const Viewer *viewer, FILE *out, const LabFrame *frame, int agent,
                      const LabLogEntry *action, int columns) {
    const float health = frame->poses[agent].vitals.health;
    fprintf(out, " %c%c ", agent == viewer->followed ? '>' : ' ', viewer->picture->letters[agent]);
    cli_put_fitted(out, viewer->playback->history->members[agent].name, NAME_COLUMNS);
    char *state =
        sk_format(health > 0 ? "%4.0f %s %s" : "dead", ceil((double)health),
                  action->kind ? action->kind : "", action->target ? action->target->name : "");
    cli_put_fitted(out, state, columns - NAME_COLUMNS - (int)strlen(" >S "));
    free(state);
}

static void put_map(const Viewer *viewer, FILE *out, const LabFrame *frame, CliSize screen) {
    const CliView *view = &viewer->picture->view;
    const int rows = screen.rows - LINES_ABOVE - LINES_BELOW,
              spare = screen.columns - 1 - view->columns;
    const bool listed = spare >= LEAST_PANEL_COLUMNS && frame->agent_count <= MOST_LISTED;
    LabLogEntry *actions = listed ? cli_frame_actions(viewer->playback->history, frame) : NULL;
    const int first_listed = at_least(viewer->followed + 1 - rows, 0);
    for (int row = 0; row < rows; row++) {
        fprintf(out, "\033[%dH\033[K", LINES_ABOVE + row + 1);
        if (row < view->rows) {
            cli_picture_put_row(viewer->picture, out, row);
        }
        const int agent = first_listed + row;
        if (actions && agent < frame->agent_count) {
            fprintf(out, "\033[%dG", view->columns + 1);
            put_agent(viewer, out, frame, agent, &actions[agent], spare);
        }
    }
    free(actions);
}

static void put_events(const LabHistory *history, FILE *out, int32_t tick, CliSize screen) {
    LabLogEntry latest[EVENT_LINES] = {0};
    LabQuery *events = lab_events_from(history, tick - EVENT_TICKS);
    for (LabLogEntry event; lab_next_event(history, events, &event) && event.tick < tick;) {
        memmove(latest, latest + 1, sizeof latest - sizeof *latest);
        latest[EVENT_LINES - 1] = event;
    }
    lab_end(events);
    for (int i = 0; i < EVENT_LINES; i++) {
        char *line = latest[i].kind ? cli_entry_line(&latest[i]) : NULL;
        put_line(out, screen.rows - LINES_BELOW + i, line ? line : "", screen);
        free(line);
    }
}

static void put_heading(const Viewer *viewer, FILE *out, const LabFrame *frame, CliSize screen) {
    const LabHistory *history = viewer->playback->history;
    char *title = cli_game_title(history), *status = cli_frame_status(history, frame);
    const bool following = viewer->followed != SK_NOBODY;
    char *line = sk_format("%s %gx   %s%s%s", viewer->playing ? "playing" : "paused ",
                           viewer->speed, status, following ? "   following " : "",
                           following ? history->members[viewer->followed].name : "");
    put_line(out, 0, title, screen);
    put_line(out, 1, line, screen);
    char *summary = cli_frame_summary(history, frame);
    put_line(out, 2, summary, screen);
    free(summary);
    free(line);
    free(status);
    free(title);
}

static bool draw(Viewer *viewer, CliSize screen, SkError *error) {
    const LabFrame *frame = lab_playback_frame(viewer->playback, (int32_t)viewer->time, error);
    if (!frame) {
        return false;
    }
    cli_picture_paint(viewer->picture, frame, choose_view(viewer, frame, screen));
    // In one write, so that it doesn't flicker.
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    put_heading(viewer, out, frame, screen);
    put_map(viewer, out, frame, screen);
    put_events(viewer->playback->history, out, frame->tick, screen);
    put_line(out, screen.rows - 2, viewer->picture->key, screen);
    put_line(out, screen.rows - 1,
             "space pause  ,. step  r restart  <> speed  +- zoom  wasd pan  tab next  q quit",
             screen);
    fclose(out);
    fwrite(text, 1, size, stdout);
    fflush(stdout);
    free(text);
    return true;
}

static void go_to(Viewer *viewer, double time) {
    const double end = viewer->playback->history->ticks;
    viewer->time = fmin(fmax(time, 0), end);
    viewer->playing &= viewer->time < end;
}

static void step(Viewer *viewer, int ticks) {
    viewer->playing = false;
    go_to(viewer, floor(viewer->time) + ticks);
}

static void pan(Viewer *viewer, int across, int down) {
    const CliView *view = &viewer->picture->view;
    viewer->followed = SK_NOBODY;
    viewer->centre.x += (float)(across * at_least(view->columns * view->scale / 2 / PAN_STEPS, 1));
    viewer->centre.y += (float)(down * at_least(view->rows * view->scale / PAN_STEPS, 1));
}

static void move_in_time(Viewer *viewer, int key) {
    const int32_t end = viewer->playback->history->ticks;
    switch (key) {
    case ' ':
    case 'p':
        viewer->playing = !viewer->playing;
        go_to(viewer, viewer->time < end ? viewer->time : 0);
        break;
    case '.':
    case 'n':
    case CLI_KEY_RIGHT:
        step(viewer, 1);
        break;
    case ',':
    case 'b':
    case CLI_KEY_LEFT:
        step(viewer, -1);
        break;
    case '[':
    case ']':
        go_to(viewer, viewer->time + (key == ']' ? JUMP_TICKS : -JUMP_TICKS));
        break;
    case 'r':
    case 'e':
        go_to(viewer, key == 'e' ? end : 0);
        break;
    case '>':
    case CLI_KEY_UP:
        viewer->speed = fmin(2 * viewer->speed, FASTEST);
        break;
    case '<':
    case CLI_KEY_DOWN:
        viewer->speed = fmax(viewer->speed / 2, SLOWEST);
        break;
    default:
        break;
    }
}

static void move_in_space(Viewer *viewer, int key) {
    const int scale = viewer->picture->view.scale;
    switch (key) {
    case '+':
    case '=':
        viewer->scale = at_least(scale / 2, 1);
        break;
    case '-':
        viewer->scale = 2 * scale;
        break;
    case 'w':
    case 'a':
    case 's':
    case 'd':
        pan(viewer, (key == 'd') - (key == 'a'), (key == 's') - (key == 'w'));
        break;
    case '\t':
        viewer->followed++;
        if (viewer->followed == viewer->playback->history->member_count) {
            viewer->followed = SK_NOBODY;
        }
        break;
    default:
        break;
    }
}

static bool keep_watching(Viewer *viewer, SkError *error) {
    CliSize drawn_size = {0};
    int32_t drawn_tick = 0;
    double clock = lab_clock();
    for (int key = CLI_NO_KEY;
         key != 'q' && key != ESCAPE && key != CLI_KEYBOARD_GONE && !lab_interrupted();
         key = cli_read_key(FRAME_MILLISECONDS)) {
        const double now = lab_clock();
        go_to(viewer,
              viewer->time + viewer->playing * viewer->speed * SK_TICKS_PER_SECOND * (now - clock));
        clock = now;
        move_in_time(viewer, key);
        move_in_space(viewer, key);
        const CliSize size = cli_terminal_size(STDOUT_FILENO);
        if (key != CLI_NO_KEY || (int32_t)viewer->time != drawn_tick ||
            size.columns != drawn_size.columns || size.rows != drawn_size.rows) {
            if (!draw(viewer, size, error)) {
                return false;
            }
            drawn_size = size;
            drawn_tick = (int32_t)viewer->time;
        }
    }
    return true;
}

bool cli_watch(LabPlayback *playback, CliPicture *picture, SkError *error) {
    Viewer viewer = {playback,
                     picture,
                     .speed = 1,
                     .playing = true,
                     .centre = {(float)playback->width / 2, (float)playback->height / 2},
                     .followed = SK_NOBODY};
    lab_defer_interrupts();
    const struct termios before = cli_screen_enter();
    const bool ok = keep_watching(&viewer, error);
    cli_screen_leave(&before);
    return ok;
}
