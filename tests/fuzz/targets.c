// The fuzz targets: each feeds bytes to one reader.
#include "tests/fuzz/targets.h"

#include "ai/nav/nav.h"
#include "game/extensions/extensions.h"
#include "game/loop/game.h"
#include "lab/store/track/track.h"
#include "lab/store/track/track_format.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

enum {
    TICKS = 25,
    MOST_AGENTS_PLAYED = 100,
    MOST_CELLS_PLAYED = 100 * 100,
    TRACK_AGENTS = 3
};

// Close quarters, so that there is shooting and healing within a few ticks.
#define FIELD                                                                                      \
    "{\"map\": [\"........\", \"...#.+..\", \"..~.....\", \"........\"],"                          \
    " \"red\": {\"base\": [1, 1], \"ai\": \"advance\", \"agents\": [{\"type\": \"soldier\","       \
    " \"count\": 2, \"health\": 30}, {\"type\": \"healer\"}]},"                                    \
    " \"blue\": {\"base\": [6, 2], \"ai\": \"advance\", \"agents\": [{\"type\": \"scout\"}]}}"

static void require(bool ok, const char *claim, const SkError *error) {
    if (!ok) {
        fprintf(stderr, "not so: %s\n%s\n", claim, error ? error->text : "");
        abort();
    }
}

static uint64_t play(const SkMatch *match, int ticks) {
    SkGame *game = sk_game_create(match, true);
    sk_game_reset(game, 1, 1);
    for (int tick = 0; tick < ticks && sk_game_step(game); tick++) {
    }
    SkPose *poses = sk_alloc((size_t)match->scenario.agent_count, sizeof *poses);
    sk_game_poses(game, poses);
    for (int i = 0; i < match->scenario.agent_count; i++) {
        const SkPose *pose = &poses[i];
        require(isfinite(pose->at.x + pose->at.y + pose->facing.x + pose->facing.y + pose->health),
                "every pose is finite", NULL);
    }
    free(poses);
    const uint64_t hash = sk_game_result(game).hash;
    sk_game_destroy(game);
    return hash;
}

// A match plays the same from its stored definition.
static void play_twice(const SkMatch *match) {
    const SkScenario *scenario = &match->scenario;
    if (scenario->agent_count > MOST_AGENTS_PLAYED ||
        scenario->map.width * scenario->map.height > MOST_CELLS_PLAYED) {
        return;
    }
    SkError error = {0};
    char *definition = sk_match_definition(match);
    SkMatch *again = sk_match_restore(NULL, definition, &error);
    free(definition);
    require(again, "a match can be restored", &error);
    require(play(match, TICKS) == play(again, TICKS), "a restored match plays the same", NULL);
    sk_match_destroy(again);
}

// Names in the input must not lead to this machine's files.
static bool may_hold_path(const char *text) {
    for (const char *slash = text; (slash = strchr(slash, '/')); slash++) {
        if (isalpha((unsigned char)slash[1]) || slash[1] == '\\') {
            return true;
        }
    }
    return strcasestr(text, "\\u002f");
}

static void play_if_sound(const char *scenario, const char *red) {
    SkError error = {0};
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    SkMatch *match = sk_match_load(loader, scenario, red, NULL, &error);
    require(match ? error.count == 0 : error.count > 0, "a refusal, alone, has a message", &error);
    if (match) {
        play_twice(match);
        sk_match_destroy(match);
    }
    sk_loader_destroy(loader);
}

static void try_match(const char *scenario, const char *red) {
    if (!may_hold_path(scenario) && !(red && may_hold_path(red))) {
        play_if_sound(scenario, red);
    }
}

static void fuzz_scenario(const char *text, size_t size) {
    (void)size;
    try_match(text, NULL);
}

// As a file's content, or as typed on the command line.
static void fuzz_lineup(const char *text, size_t size) {
    (void)size;
    try_match(FIELD, text);
}

static void fuzz_brain(const char *text, size_t size) {
    if (*text == '{') {
        fuzz_lineup(text, size);
    }
}

// As a condition, a score and an action.
static void fuzz_expression(const char *text, size_t size) {
    cJSON *string = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(string);
    char *brain = size % 2 ? sk_format("{\"do\": %s}", quoted)
                           : sk_format("{\"method\": \"utility\", \"options\": [{\"if\": %s, "
                                       "\"score\": %s, \"do\": \"wander\"}]}",
                                       quoted, quoted);
    try_match(FIELD, brain);
    free(brain);
    free(quoted);
    cJSON_Delete(string);
}

// An outside program answers the greeting, and then every message with this.
static void fuzz_reply(const char *text, size_t size) {
    (void)size;
    if (!text[strspn(text, " \t\r\n")]) {
        return; // only the clock would end it
    }
    setenv("FUZZ_REPLY", text, true);
    const char *program = "bot=read -r _; echo '{\"menu\": true}';"
                          "while read -r _; do printf '%s\\n' \"$FUZZ_REPLY\"; done";
    const SkExtensionsDef def = {.programs = &program, .program_count = 1, .timeout_ms = 10000};
    SkError error = {0};
    SkExtensions *extensions = sk_extensions_create(&def, &error);
    SkLoader *loader = sk_loader_create(NULL, 0, &error);
    sk_loader_extend(loader, extensions);
    SkMatch *match = sk_match_load(loader, FIELD, "bot", NULL, &error);
    require(match, "the program can be named", &error);
    play(match, 2);
    sk_match_destroy(match);
    sk_loader_destroy(loader);
    sk_extensions_destroy(extensions);
}

static void fuzz_map(const char *bytes, size_t size) {
    const int file = memfd_create("map", 0);
    require(write(file, bytes, size) == (ssize_t)size, "the input can be written", NULL);
    SkArena arena = {0};
    SkError error = {0};
    SkMap map;
    if (sk_map_load(&map, sk_arena_format(&arena, "/proc/self/fd/%d", file), &arena, &error)) {
        char *text = sk_map_text(&map);
        require(strlen(text) == (size_t)map.width * (size_t)map.height, "all is terrain", NULL);
        free(text);
    } else {
        require(error.count > 0, "a refusal has a message", NULL);
    }
    sk_arena_free(&arena);
    close(file);
}

static void read_chunk(LabChunk chunk) {
    LabChecksum checks[TRACK_MOST_FRAMES];
    lab_track_checksums(chunk, checks, TRACK_MOST_FRAMES);
    LabTrackReader *reader = lab_track_reader_create(TRACK_AGENTS);
    const int32_t frames = lab_track_load(reader, chunk);
    const int32_t ticks[] = {frames / 2, frames - 1, 0, frames};
    for (size_t i = 0; i < SK_COUNT(ticks); i++) {
        const LabFrame *frame = lab_track_seek(reader, ticks[i]);
        require(!frame || (frame->tick == ticks[i] && ticks[i] < frames), "it is that tick", NULL);
    }
    lab_track_reader_destroy(reader);
}

// As a whole chunk, and as the streams inside a sound one, which chance would never get through
// zstd.
static void fuzz_track(const char *bytes, size_t size) {
    read_chunk((LabChunk){0, (const uint8_t *)bytes, size});
    const uint8_t header[4 + 4 * sizeof(LabChecksum)] = {TRACK_VERSION, TRACK_AGENTS, 4};
    const size_t room = ZSTD_compressBound(size);
    uint8_t *chunk = memcpy(sk_alloc(sizeof header + room, 1), header, sizeof header);
    const size_t packed = ZSTD_compress(chunk + sizeof header, room, bytes, size, 1);
    read_chunk((LabChunk){0, chunk, sizeof header + packed});
    free(chunk);
}

enum {
    NAV_SIDE = 12
};

static double path_length(const SkNav *nav) {
    SkNavSearch *search = sk_nav_search_create(nav);
    const double length =
        sk_nav_find(search, sk_cell(0, 0), sk_cell(NAV_SIDE - 1, NAV_SIDE - 1), true).length;
    sk_nav_search_destroy(search);
    return length;
}

// Loads these bytes as a `.nav` file. Only the sound one may be taken, and paths never suffer.
static void load_nav(const SkNavDef *def, const void *bytes, size_t size, bool sound,
                     double length) {
    const int file = memfd_create("nav", 0);
    require(write(file, bytes, size) == (ssize_t)size, "the input can be written", NULL);
    char *path = sk_format("/proc/self/fd/%d", file);
    SkNavFile found = SK_NAV_FILE_MISSING;
    SkNav *nav = sk_nav_load(def, path, &found);
    require((found == SK_NAV_FILE_LOADED) == sound, "just the sound file is loaded", NULL);
    require(path_length(nav) == length, "the path is that of a new nav", NULL);
    sk_nav_destroy(nav);
    free(path);
    close(file);
}

// As a whole `.nav` file, and as damage to a sound one: the first byte picks the pathfinder, the
// second the bytes cut off, and each three after them a place and the bits to flip there.
static void fuzz_nav(const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    uint8_t open[NAV_SIDE * NAV_SIDE];
    for (int i = 0; i < NAV_SIDE * NAV_SIDE; i++) {
        open[i] = i % 7 != 5;
    }
    SkNavDef def = sk_nav_defaults(&(SkGrid){NAV_SIDE, NAV_SIDE, open});
    def.pathfinder = (int)(bytes[0] % SK_PATHFINDER_COUNT);
    SkNav *nav = sk_nav_create(&def);
    const double length = path_length(nav);
    const int file = memfd_create("sound", 0);
    char *path = sk_format("/proc/self/fd/%d", file);
    SkError error = {0};
    require(sk_nav_save(nav, path, &error), "a nav can be saved", &error);
    const size_t whole = (size_t)lseek(file, 0, SEEK_END);
    uint8_t *sound = sk_alloc(2, whole), *damaged = sound + whole;
    require(pread(file, sound, whole, 0) == (ssize_t)whole, "it can be read back", NULL);

    memcpy(damaged, sound, whole);
    for (size_t at = 2; at + 2 < size; at += 3) {
        damaged[(size_t)(bytes[at] << 8 | bytes[at + 1]) % whole] ^= bytes[at + 2];
    }
    const size_t kept = whole - (size > 1 ? bytes[1] % whole : 0);
    load_nav(&def, damaged, kept, kept == whole && memcmp(damaged, sound, whole) == 0, length);
    load_nav(&def, bytes, size, size == whole && memcmp(bytes, sound, whole) == 0, length);
    free(sound);
    free(path);
    close(file);
    sk_nav_destroy(nav);
}

// As the safetensors file of a network with two inputs and two outputs.
static void fuzz_weights(const char *bytes, size_t size) {
    SkArena arena = {0};
    const int file = memfd_create("weights", 0);
    require(write(file, bytes, size) == (ssize_t)size, "the input can be written", NULL);
    const char *brain = sk_arena_format(
        &arena,
        "{\"method\": \"neural\", \"weights\": \"/proc/self/fd/%d\", \"activation\": \"relu\","
        " \"pick\": \"draw\", \"spaces\": {\"observations\": [\"health\", \"-1000000\"],"
        " \"actions\": [{\"do\": \"wander\"}, {\"do\": \"attack(nearest_enemy)\"}]}}",
        file);
    play_if_sound(FIELD, brain);
    sk_arena_free(&arena);
    close(file);
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"expression", fuzz_expression}, {"brain", fuzz_brain},
    {"scenario", fuzz_scenario},     {"map", fuzz_map},
    {"lineup", fuzz_lineup},         {"track", fuzz_track},
    {"reply", fuzz_reply},           {"nav", fuzz_nav},
    {"weights", fuzz_weights},       {0},
};

void fuzz_run(const FuzzTarget *target, const void *bytes, size_t size) {
    char *copy = memcpy(sk_alloc(size + 1, 1), bytes, size);
    target->run(copy, size);
    free(copy);
}
