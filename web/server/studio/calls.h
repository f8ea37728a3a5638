// The page's calls, each made as `POST api/NAME` with a JSON object. Calls that involve the engine
// take `drafts`, the texts of unsaved files by their paths, and read those in place of the files.
#pragma once

#include "web/server/studio/call.h"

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
// {agents}, a squad's list -> {names}, a list for each of its entries
CallHandler call_names;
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
