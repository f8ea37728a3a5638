#include "cli/tui/picture.h"

#include "cli/print/story.h"
#include "cli/print/text.h"
#include "lab/store/rows.h"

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
} Ink;

typedef struct CliSpot {
    char symbol;
    uint8_t ink;
    bool occupied;
} Spot;

enum {
    LETTERS = 26,
    SAMPLES = 3, // of the ground, along each side of a character
    DEAD = 'x',
    MIXED = '*',
    PROP = '$'
};

static const char *const INK_CODES[] = {
    [PLAIN] = "\033[0m",    [FAINT] = "\033[0;2m",   [CYAN] = "\033[0;36m",
    [RED] = "\033[0;1;91m", [BLUE] = "\033[0;1;94m", [YELLOW] = "\033[0;1;93m"};

static Ink ink_of(const LabMember *member) {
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
        picture.letters[i] = (char)(ink_of(&history->members[i]) == RED ? toupper(letter) : letter);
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
    free(picture->spots);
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
static Spot ground_at(const CliPicture *picture, const LabFrame *frame, int column, int row) {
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
        return (Spot){'.', FAINT, false};
    }
    return (Spot){other, other == '~' ? CYAN : PLAIN, false};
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

static Spot *spot_at(const CliPicture *picture, SkVec2 place) {
    const CliView *view = &picture->view;
    const bool inside = place.x >= 0 && place.y >= 0 && place.x < (float)view->columns &&
                        place.y < (float)view->rows;
    return inside ? &picture->spots[(int)place.y * view->columns + (int)place.x] : NULL;
}

static void paint_line(CliPicture *picture, SkVec2 from, SkVec2 to, Ink ink) {
    const SkVec2 way = sk_sub(to, from);
    const float across = fabsf(way.x), down = fabsf(way.y);
    const char *symbol = across > 4 * down   ? "-"
                         : down > across     ? "|"
                         : way.x * way.y > 0 ? "\\"
                                             : "/";
    const int steps = (int)sk_min(sk_max(across, down), 2 * SK_MAX_GRID_SIDE);
    for (int step = 1; step < steps; step++) {
        Spot *spot = spot_at(picture, sk_add(from, sk_scale(way, (float)step / (float)steps)));
        if (spot && spot->symbol == '.') {
            *spot = (Spot){*symbol, (uint8_t)ink, false};
        }
    }
}

static void paint_shots(CliPicture *picture, const LabFrame *frame) {
    const LabHistory *history = picture->playback->history;
    LabQuery *events = lab_events_from(history, frame->tick - 1);
    for (LabEntry event; lab_next_event(history, events, &event) && event.tick < frame->tick;) {
        const bool hit = strcmp(event.kind, "hit") == 0;
        if (event.agent && event.target && (hit || strcmp(event.kind, "miss") == 0)) {
            paint_line(picture,
                       place_of(&picture->view, &frame->poses[event.agent - history->members]),
                       place_of(&picture->view, &frame->poses[event.target - history->members]),
                       hit ? ink_of(event.agent) : FAINT);
        }
    }
    lab_end(events);
}

static void paint_props(CliPicture *picture, const LabFrame *frame) {
    const LabPlayback *playback = picture->playback;
    for (int prop = playback->door_count; prop < lab_prop_count(playback->history); prop++) {
        const float *figures = lab_prop_figures(frame, prop), state = figures[SK_PROP_STATE];
        Spot *spot = spot_at(
            picture, place_at(&picture->view, (SkVec2){figures[SK_PROP_X], figures[SK_PROP_Y]}));
        if (spot && state != SK_PROP_ABSENT) {
            const Ink ink = state == SK_PROP_HELD + SK_RED    ? RED
                            : state == SK_PROP_HELD + SK_BLUE ? BLUE
                                                              : YELLOW;
            *spot = (Spot){PROP, (uint8_t)ink, false};
        }
    }
}

static void paint_agents(CliPicture *picture, const LabFrame *frame) {
    for (int i = 0; i < frame->agent_count; i++) {
        Spot *spot = spot_at(picture, place_of(&picture->view, &frame->poses[i]));
        const Ink ink = ink_of(&picture->playback->history->members[i]);
        if (spot && frame->poses[i].vitals.health > 0) {
            *spot = spot->occupied && spot->ink != ink
                        ? (Spot){MIXED, YELLOW, true}
                        : (Spot){picture->letters[i], (uint8_t)ink, true};
        } else if (spot && !spot->occupied && spot->symbol != PROP) {
            *spot = (Spot){(char)(ink == RED ? toupper(DEAD) : DEAD), PLAIN, false};
        }
    }
}

void cli_picture_paint(CliPicture *picture, const LabFrame *frame, CliView view) {
    picture->view = view;
    picture->spots = sk_reserve(picture->spots, &picture->capacity,
                                (size_t)view.columns * (size_t)view.rows, sizeof(Spot));
    for (int i = 0; i < view.columns * view.rows; i++) {
        picture->spots[i] = ground_at(picture, frame, i % view.columns, i / view.columns);
    }
    paint_shots(picture, frame);
    paint_props(picture, frame);
    paint_agents(picture, frame);
}

void cli_picture_put_row(const CliPicture *picture, FILE *out, int row) {
    Ink ink = PLAIN;
    for (int column = 0; column < picture->view.columns; column++) {
        const Spot *spot = &picture->spots[row * picture->view.columns + column];
        if (picture->coloured && spot->ink != ink) {
            ink = spot->ink;
            fputs(INK_CODES[ink], out);
        }
        putc(spot->symbol, out);
    }
    fputs(ink == PLAIN ? "" : INK_CODES[PLAIN], out);
}

char *cli_frame_status(const LabHistory *history, const LabFrame *frame) {
    int alive[YELLOW + 1] = {0}, all[YELLOW + 1] = {0};
    for (int i = 0; i < frame->agent_count; i++) {
        const Ink ink = ink_of(&history->members[i]);
        all[ink]++;
        alive[ink] += frame->poses[i].vitals.health > 0;
    }
    char *ending = frame->tick == history->ticks ? cli_game_ending(history) : NULL;
    char *score = sk_format("score %g to %g", lab_tidy(frame->standing[SK_RED]),
                            lab_tidy(frame->standing[SK_BLUE]));
    char *status = sk_format("tick %d of %d, %s   red %d/%d   blue %d/%d   %s", frame->tick,
                             history->ticks, cli_time(frame->tick).text, alive[RED], all[RED],
                             alive[BLUE], all[BLUE], ending ? ending : score);
    free(score);
    free(ending);
    return status;
}

LabEntry *cli_frame_actions(const LabHistory *history, const LabFrame *frame) {
    LabEntry *actions = sk_alloc((size_t)history->member_count, sizeof *actions);
    LabQuery *rows = lab_actions_during(history, frame->tick, frame->tick);
    for (LabEntry action; lab_next_action(history, rows, &action);) {
        if (action.agent) {
            actions[action.agent - history->members] = action;
        }
    }
    lab_end(rows);
    return actions;
}
