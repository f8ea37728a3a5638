// Watching a stored game in the terminal.
#pragma once

#include "cli/tui/picture.h"

// Until the user quits. Standard input and output must be a terminal.
bool cli_watch(LabPlayback *playback, CliPicture *picture, SkError *error);
