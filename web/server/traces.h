// What every agent of a game knew and thought, for the replay page. replay/traces.js reads it.
#pragma once

#include "analysis/inspect/rerun.h"
#include "lab/store/read/playback.h"
#include "web/server/series.h"

// Plays the rerun to its end. NULL if it goes differently from the stored game.
cJSON *web_traces(Rerun *rerun, LabPlayback *playback, Texts *texts);
