// Makes paths portable, so that published files don't reveal where or by whom they were made.
#pragma once

#include "sim/base/memory.h"

// The way from a folder to a path, starting with "." or "..". Both are absolute, and the folder has
// no links in it.
const char *sk_path_relative(const char *path, const char *folder, SkArena *arena);
// The text with each absolute path in it made relative to such a folder; NULL is the working one.
// A path that would lead into the home folder starts with $HOME instead, and a folder named after
// the user is $USER.
const char *sk_paths_portable(const char *text, const char *folder, SkArena *arena);
// The text with this user's $HOME and $USER filled in.
const char *sk_paths_expand(const char *text, SkArena *arena);
// Absolute and without links, if the folder exists. An empty name is the working folder.
const char *sk_real_folder(const char *folder, SkArena *arena);
