// What the page can ask for, as `POST api/NAME` with a JSON object. Calls that involve the engine
// take `drafts`, the texts of unsaved files by their paths, and read those in place of the files.
#pragma once

#include "game/match/match.h"
#include "web/server/studio/studio.h"

enum {
    STUDIO_SEED = 1 // that of the command line, so that `run` plays the same games
};

typedef struct {
    Studio *studio;
    SkJson request;
    cJSON *reply; // an object, for the call to fill
    SkError *error;
    SkArena arena; // lasts as long as the call
} Call;

// False on errors.
typedef bool CallHandler(Call *call);

// {} -> {folder, files, shipped}
CallHandler call_list;
// {path} -> {text, version}
CallHandler call_open;
// {path, text, version} -> {version}, or {conflict}. A new file has no `version`.
CallHandler call_save;
// {} -> the engine's tables: methods, keys, stats and the like
CallHandler call_tables;
// {method} -> {text}, a brain to start from
CallHandler call_starter;
// {scenario} -> the level as the engine understands it, its words and its errors
CallHandler call_scene;
// {brain, scenario} -> {errors, warnings}
CallHandler call_check;
// {expression, values, from, to} -> {samples}
CallHandler call_curve;
// {boxes: [[width, height]], arrows: [[from, to]], tree} -> {plain}, Graphviz's layout
CallHandler call_layout;
// {scenario, brain, side, opponent, number} -> {}; `GET game` is then its page
CallHandler call_play;
// {path, scenario, brain, side, opponent} -> {games, saved, edited, difference, low, high}
CallHandler call_test;

// NULL, with an error, if the request has no such text.
const char *call_text(Call *call, const char *key);
// NULL if it is absent.
const char *call_optional_text(const Call *call, const char *key);
// A loader that stays within the folder and reads the drafts, but for the one at `saved`, which may
// be NULL. NULL on errors.
SkLoader *call_loader(Call *call, const char *saved);
// Adds an object to the array, and returns it.
cJSON *add_object(cJSON *array);
// Adds the messages to the object, as an array.
void add_messages(cJSON *object, const char *key, const SkError *messages);
