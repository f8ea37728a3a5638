// Test support: playing games.
#include "tests/unit/support/playing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FILES = 8
};

Play play_shipped(const char *scenario, const char *red, const char *blue, bool logged) {
    SkError error = {0};
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    Play play = {.match = sk_match_load(loader, scenario, red, blue, &error)};
    sk_loader_destroy(loader);
    assert_string_equal(error.text, "");
    play.game = sk_game_create(play.match, logged);
    play.world = play.game->world;
    sk_game_reset(play.game, 1, 1);
    return play;
}

static char *save(const char *text) {
    char *path = sk_format("%s/skirmish-XXXXXX.json", P_tmpdir);
    FILE *file = fdopen(mkstemps(path, (int)strlen(".json")), "w");
    fputs(text, file);
    fclose(file);
    return path;
}

Play play_text(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&text, format, arguments) > 0);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    char *paths[MOST_FILES];
    size_t count = 0;
    for (char *start = strstr(text, "<<"); start; start = strstr(text, "<<")) {
        char *end = strstr(start, ">>"), *whole = text;
        *start = *end = 0;
        assert_true(count + 1 < MOST_FILES);
        paths[count] = save(start + 2);
        text = sk_format("%s\"%s\"%s", whole, paths[count++], end + 2);
        free(whole);
    }
    paths[count] = save(text);
    free(text);
    const Play play = play_shipped(paths[count++], NULL, NULL, true);
    while (count-- > 0) {
        unlink(paths[count]);
        free(paths[count]);
    }
    return play;
}

Play play_duel(const char *rows, const char *red, const char *red_action, double blue_x,
               const char *blue, const char *blue_action) {
    return play_text("{'map': [%s], 'time_limit': 1000, 'types': {'soldier': {'accuracy': 1}},"
                     "'red': {'base': [2.5, 2.5], 'ai': <<{'do': '%s'}>>, 'agents':"
                     " [{%s%s'type': 'soldier', 'at': [2.5, 2.5]}]},"
                     "'blue': {'base': [%g, 2.5], 'ai': <<{'do': '%s'}>>, 'agents':"
                     " [{%s%s'type': 'soldier', 'at': [%g, 2.5]}]}}",
                     rows, red_action, red, *red ? "," : "", blue_x, blue_action, blue,
                     *blue ? "," : "", blue_x);
}

void play_close(Play *play) {
    sk_game_destroy(play->game);
    sk_match_destroy(play->match);
}

int play_ticks(Play *play, int ticks, SkEventKind counted) {
    int count = 0;
    for (int tick = 0; tick < ticks && play->world->progress->winner == SK_UNDECIDED; tick++) {
        sk_game_step(play->game);
        const SkStepLog log = sk_game_log(play->game);
        for (int index = 0; index < log.event_count; index++) {
            count += log.events[index].kind == counted;
        }
    }
    return count;
}

SkGameResult play_out(Play *play, uint64_t seed, uint64_t number) {
    sk_game_reset(play->game, seed, number);
    while (sk_game_step(play->game)) {
    }
    return sk_game_result(play->game);
}

SkBody play_body(const Play *play, int agent) {
    return sk_body(play->world, agent);
}

const char *play_action(const Play *play, int agent) {
    return play->match->host.actions[play->game->ai_states[agent].action].name;
}

char *random_map_rows(SkPcg *rng, int width, int height, int blocks, int side) {
    const size_t stride = (size_t)width + 3;
    char *rows = sk_alloc(stride, (size_t)height);
    for (char *row = rows; row < rows + stride * (size_t)height; row += stride) {
        memset(row, '.', stride);
        row[0] = row[width + 1] = '\'';
        row[width + 2] = ',';
    }
    rows[stride * (size_t)height - 1] = 0;
    for (int block = 0; block < blocks; block++) {
        const uint32_t across = 1 + sk_pcg_below(rng, (uint32_t)side);
        const uint32_t down = 1 + sk_pcg_below(rng, (uint32_t)side);
        const uint32_t left = sk_pcg_below(rng, (uint32_t)width - across + 1);
        const uint32_t top = sk_pcg_below(rng, (uint32_t)height - down + 1);
        for (uint32_t y = top; y < top + down; y++) {
            memset(rows + y * stride + 1 + left, '#', across);
        }
    }
    return rows;
}

double distance_to_walls(const SkGrid *floor, SkVec2 at) {
    const double x = (double)at.x, y = (double)at.y;
    double least = SK_MAX_BODY_SIZE;
    for (int row = (int)y - 5; row <= (int)y + 5; row++) {
        for (int column = (int)x - 5; column <= (int)x + 5; column++) {
            if (!sk_grid_open(floor, column, row)) {
                least = fmin(least, hypot(fmax(fabs(x - column - 0.5) - 0.5, 0),
                                          fmax(fabs(y - row - 0.5) - 0.5, 0)));
            }
        }
    }
    return least;
}
