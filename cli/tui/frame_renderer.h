// A frame of a game as characters. Red's agents are capitals, so it reads without colour too.
#pragma once

#include "lab/store/read/playback.h"

#include <stdio.h>

// The part of the map that is shown. A row is `scale` metres high and a column half that wide,
// as characters are about twice as high as wide.
typedef struct {
    int left, top; // in metres
    int scale;
    int columns, rows;
} CliView;

// The renderer's state, and the characters of its latest frame.
typedef struct {
    const LabPlayback *playback;
    bool coloured;
    char *letters; // for each agent
    char *key;     // says which letter is which type
    CliView view;
    struct CliScreenCell *cells;
    size_t capacity;
} CliPicture;

CliPicture cli_picture(const LabPlayback *playback, bool coloured);
void cli_picture_free(CliPicture *picture);
// The whole map at the finest scale that fits.
CliView cli_fit_view(const LabPlayback *playback, int columns, int rows);
// Ground, the shots of the tick before, and agents.
void cli_picture_paint(CliPicture *picture, const LabFrame *frame, CliView view);
void cli_picture_put_row(const CliPicture *picture, FILE *out, int row);
// "tick 124 of 451, 12.4s   red 4/5   blue 2/5"; release with free().
char *cli_frame_status(const LabHistory *history, const LabFrame *frame);
// The squads' tasks or, in the last frame, the ending; release with free().
char *cli_frame_summary(const LabHistory *history, const LabFrame *frame);
// What each agent does in this tick; `kind` is NULL for the dead. Release with free().
LabLogEntry *cli_frame_actions(const LabHistory *history, const LabFrame *frame);
