// Answers the studio's page. The folder that it edits is the working folder.
#pragma once

#include "web/server/studio/http.h"

// Start with the first two, and the rest zeroed.
typedef struct {
    const char *folder; // its real path
    int jobs;
    char *game_page; // of the last "Play"
} Studio;

// Its context is a Studio.
HttpHandler studio_answer;
void studio_free(Studio *studio);
