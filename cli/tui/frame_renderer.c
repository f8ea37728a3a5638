// Renders a frame's ground, shots, props and agents to a grid of characters.
#include "cli/tui/frame_renderer.h"

#include "cli/print/game_log.h"
#include "cli/print/text.h"
#include "lab/store/packed_rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    PLAIN,
    FAINT,
    CYAN,
    RED,
    BLUE,
    YELLOW
} Colour;

typedef struct CliScreenCell {
    char symbol;
    uint8_t colour;
    bool occupied;
} ScreenCell;

enum {
    LETTERS = 26,
    SAMPLES = 3, // of the ground, along each side of a character
    DEAD = 'x',
    MIXED = '*',
    PROP = '$'
};

static const char *const COLOUR_CODES[] = {
    [PLAIN] = "\033[0m",    [FAINT] = "\033[0;2m",   [CYAN] = "\033[0;36m",
    [RED] = "\033[0;1;91m", [BLUE] = "\033[0;1;94m", [YELLOW] = "\033[0;1;93m"};

static Colour colour_of(const LabAgentInfo *member) {
    return strcmp(member->squad, "red") == 0    ? RED
           : strcmp(member->squad, "blue") == 0 ? BLUE
                                                : YELLOW;
}

// The first letter of the type's name that no other type has, or else any that is free.
static char letter_of(const char *type, const char *owners[LETTERS]) {
    for (int i = 0; i < LETTERS; i++) {
        if (owners[i] && strcmp(owners[i], type) == 0) {
            return (char)('a' + i);
        }
    }
    const char *const choices[] = {type, "abcdefghijklmnopqrstuvwyz"};
    for (size_t i = 0; i < SK_COUNT(choices); i++) {
        for (const char *c = choices[i]; *c; c++) {
            const int letter = tolower((unsigned char)*c);
            if (letter >= 'a' && letter <= 'z' && letter != DEAD && !owners[letter - 'a']) {
                owners[letter - 'a'] = type;
                return (char)letter;
            }
        }
    }
    return '?';
}

CliPicture cli_picture(const LabPlayback *playback, bool coloured) {
    const LabHistory *history = playback->history;
    CliPicture picture = {playback, coloured,
                          .letters = sk_alloc((size_t)history->member_count, 1)};
    const char *owners[LETTERS] = {0};
    for (int i = 0; i < history->member_count; i++) {
        const char letter = letter_of(history->members[i].type, owners);
        picture.letters[i] =
            (char)(colour_of(&history->members[i]) == RED ? toupper(letter) : letter);
    }
    size_t size = 0;
    FILE *key = sk_allocated(open_memstream(&picture.key, &size));
    for (int i = 0; i < LETTERS; i++) {
        if (owners[i]) {
            fprintf(key, "%c %s  ", 'a' + i, owners[i]);
        }
    }
    if (lab_prop_count(history) > playback->door_count) {
        fprintf(key, "%c prop  ", PROP);
    }
    fprintf(key, "%c dead  (red in capitals)", DEAD);
    fclose(key);
    return picture;
}

void cli_picture_free(CliPicture *picture) {
    free(picture->letters);
    free(picture->key);
    free(picture->cells);
}

static int divide_up(int a, int b) {
    return (a + b - 1) / b;
}

CliView cli_fit_view(const LabPlayback *playback, int columns, int rows) {
    const int across = divide_up(2 * playback->width, columns),
              down = divide_up(playback->height, rows);
    const int scale = across > down ? across : down;
    return (CliView){.scale = scale,
                     .columns = divide_up(2 * playback->width, scale),
                     .rows = divide_up(playback->height, scale)};
}

// Floor, unless enough of what the character covers is something else.
static ScreenCell ground_at(const CliPicture *picture, const LabFrame *frame, int column, int row) {
    const CliView *view = &picture->view;
    char other = '.';
    int others = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const int across = 2 * (column * SAMPLES + i % SAMPLES) + 1;
        const int down = 2 * (row * SAMPLES + i / SAMPLES) + 1;
        const char symbol = lab_playback_ground(picture->playback, frame,
                                                view->left + across * view->scale / (4 * SAMPLES),
                                                view->top + down * view->scale / (2 * SAMPLES));
        if (symbol != '.' && (symbol != ' ' || i == 0)) {
            other = isprint((unsigned char)symbol) ? symbol : (char)'?';
            others += symbol == ' ' ? SAMPLES : 1;
        }
    }
    if (others < SAMPLES) {
        return (ScreenCell){'.', FAINT, false};
    }
    return (ScreenCell){other, other == '~' ? CYAN : PLAIN, false};
}

// In columns and rows.
static SkVec2 place_at(const CliView *view, SkVec2 at) {
    return (SkVec2){2 * (at.x - (float)view->left) / (float)view->scale,
                    (at.y - (float)view->top) / (float)view->scale};
}

static SkVec2 place_of(const CliView *view, const LabPose *pose) {
    return place_at(
        view, (SkVec2){(float)pose->x / LAB_STEPS_PER_METRE, (float)pose->y / LAB_STEPS_PER_METRE});
}

static ScreenCell *cell_at(const CliPicture *picture, SkVec2 place) {
    const CliView *view = &picture->view;
    const bool inside = place.x >= 0 && place.y >= 0 && place.x < (float)view->columns &&
                        place.y < (float)view->rows;
    return inside ? &picture->cells[(int)place.y * view->columns + (int)place.x] : NULL;
}

static void paint_line(CliPicture *picture, SkVec2 from, SkVec2 to, Colour colour) {
    const SkVec2 way = sk_sub(to, from);
    const float across = fabsf(way.x), down = fabsf(way.y);
    const char *symbol = across > 4 * down   ? "-"
                         : down > across     ? "|"
                         : way.x * way.y > 0 ? "\\"
                                             : "/";
    const int steps = (int)sk_min(sk_max(across, down), 2 * SK_MAX_GRID_SIDE);
    for (int step = 1; step < steps; step++) {
        ScreenCell *cell =
            cell_at(picture, sk_add(from, sk_scale(way, (float)step / (float)steps)));
        if (cell && cell->symbol == '.') {
            *cell = (ScreenCell){*symbol, (uint8_t)colour, false};
        }
    }
}

static void paint_shots(CliPicture *picture, const LabFrame *frame) {
    const LabHistory *history = picture->playback->history;
    LabQuery *events = lab_events_from(history, frame->tick - 1);
    for (LabLogEntry event; lab_next_event(history, events, &event) && event.tick < frame->tick;) {
        const bool hit = strcmp(event.kind, "hit") == 0;
        if (event.agent && event.target && (hit || strcmp(event.kind, "miss") == 0)) {
            paint_line(picture,
                       place_of(&picture->view, &frame->poses[event.agent - history->members]),
                       place_of(&picture->view, &frame->poses[event.target - history->members]),
                       hit ? colour_of(event.agent) : FAINT);
        }
    }
    lab_end(events);
}

static void paint_props(CliPicture *picture, const LabFrame *frame) {
    const LabPlayback *playback = picture->playback;
    for (int prop = playback->door_count; prop < lab_prop_count(playback->history); prop++) {
        const float *figures = lab_prop_figures(frame, prop), state = figures[SK_PROP_STATE];
        ScreenCell *cell = cell_at(
            picture, place_at(&picture->view, (SkVec2){figures[SK_PROP_X], figures[SK_PROP_Y]}));
        if (cell && state != SK_PROP_ABSENT) {
            const Colour colour = state == SK_PROP_HELD + SK_RED    ? RED
                                  : state == SK_PROP_HELD + SK_BLUE ? BLUE
                                                                    : YELLOW;
            *cell = (ScreenCell){PROP, (uint8_t)colour, false};
        }
    }
}

static void paint_agents(CliPicture *picture, const LabFrame *frame) {
    for (int i = 0; i < frame->agent_count; i++) {
        ScreenCell *cell = cell_at(picture, place_of(&picture->view, &frame->poses[i]));
        const Colour colour = colour_of(&picture->playback->history->members[i]);
        if (cell && frame->poses[i].vitals.health > 0) {
            *cell = cell->occupied && cell->colour != colour
                        ? (ScreenCell){MIXED, YELLOW, true}
                        : (ScreenCell){picture->letters[i], (uint8_t)colour, true};
        } else if (cell && !cell->occupied && cell->symbol != PROP) {
            *cell = (ScreenCell){(char)(colour == RED ? toupper(DEAD) : DEAD), PLAIN, false};
        }
    }
}

void cli_picture_paint(CliPicture *picture, const LabFrame *frame, CliView view) {
    picture->view = view;
    picture->cells = sk_reserve(picture->cells, &picture->capacity,
                                (size_t)view.columns * (size_t)view.rows, sizeof(ScreenCell));
    for (int i = 0; i < view.columns * view.rows; i++) {
        picture->cells[i] = ground_at(picture, frame, i % view.columns, i / view.columns);
    }
    paint_shots(picture, frame);
    paint_props(picture, frame);
    paint_agents(picture, frame);
}

void cli_picture_put_row(const CliPicture *picture, FILE *out, int row) {
    Colour colour = PLAIN;
    for (int column = 0; column < picture->view.columns; column++) {
        const ScreenCell *cell = &picture->cells[row * picture->view.columns + column];
        if (picture->coloured && cell->colour != colour) {
            colour = cell->colour;
            fputs(COLOUR_CODES[colour], out);
        }
        putc(cell->symbol, out);
    }
    fputs(colour == PLAIN ? "" : COLOUR_CODES[PLAIN], out);
}

char *cli_frame_status(const LabHistory *history, const LabFrame *frame) {
    int alive[YELLOW + 1] = {0}, all[YELLOW + 1] = {0};
    for (int i = 0; i < frame->agent_count; i++) {
        const Colour colour = colour_of(&history->members[i]);
        all[colour]++;
        alive[colour] += frame->poses[i].vitals.health > 0;
    }
    const SkObjectiveTerms *terms = &history->stored.terms;
    SkArena arena = {0};
    const char *line = sk_arena_format(&arena, "tick %d of %d, %s", frame->tick, history->ticks,
                                       cli_time(frame->tick).text);
    for (SkSquad squad = 0; squad < (terms->one_squad ? 1 : SK_SQUAD_COUNT); squad++) {
        const Colour colour = squad == SK_RED ? RED : BLUE;
        const char *progress =
            sk_progress_text(terms, squad, lab_round_amount(frame->standing[squad]), &arena);
        line = sk_arena_format(&arena, "%s   %s %d/%d%s%s", line, sk_squad_name(squad),
                               alive[colour], all[colour], *progress ? ", " : "", progress);
    }
    if (frame->tick < history->ticks && frame->tick < terms->time_limit) {
        line = sk_arena_format(&arena, "%s   %s left", line,
                               cli_time(terms->time_limit - frame->tick).text);
    }
    char *status = sk_format("%s", line);
    sk_arena_free(&arena);
    return status;
}

char *cli_frame_summary(const LabHistory *history, const LabFrame *frame) {
    return frame->tick == history->ticks ? cli_game_ending(history) : cli_game_tasks(history);
}

LabLogEntry *cli_frame_actions(const LabHistory *history, const LabFrame *frame) {
    LabLogEntry *actions = sk_alloc((size_t)history->member_count, sizeof *actions);
    LabQuery *rows = lab_actions_during(history, frame->tick, frame->tick);
    for (LabLogEntry action; lab_next_action(history, rows, &action);) {
        if (action.agent) {
            actions[action.agent - history->members] = action;
        }
    }
    lab_end(rows);
    return actions;
}
