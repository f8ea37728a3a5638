// A map as SVG, in metres, for others to draw on.
#pragma once

#include "lab/output/output.h"
#include "sim/map/map.h"

#include <stdio.h>

// In memory, until it ends.
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} CliMapPicture;

// Draws the ground, and returns the stream to draw the rest on.
FILE *cli_begin_map_picture(CliMapPicture *picture, const SkMap *map);
bool cli_end_map_picture(CliMapPicture *picture, LabOutput output, const char *file,
                         SkError *error);
// The width of a pixel, in metres.
double cli_map_pixel(const SkMap *map);
