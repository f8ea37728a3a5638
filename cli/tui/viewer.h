// The interactive replay viewer for the terminal.
#pragma once

#include "cli/tui/frame_renderer.h"

// Until the user quits. Standard input and output must be a terminal.
bool cli_watch(LabPlayback *playback, CliPicture *picture, SkError *error);
