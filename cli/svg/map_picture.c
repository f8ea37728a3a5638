// Draws a map's cells as SVG rectangles.
#include "cli/svg/map_picture.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONG_SIDE_PIXELS = 800
};

static const char *const GROUND_COLOURS[] = {
    [SK_FLOOR] = "#f4f1ea", [SK_WALL] = "#4a4f57", [SK_WATER] = "#a8cfe8", [SK_COVER] = "#b9a37e"};

// One rectangle for each run of cells in a row.
static void draw_ground(FILE *out, const SkMap *map, SkGround ground) {
    fprintf(out, "<path fill=\"%s\" shape-rendering=\"crispEdges\" d=\"", GROUND_COLOURS[ground]);
    const uint8_t *row = map->cells;
    for (int y = 0; y < map->height; y++, row += map->width) {
        for (int x = 0; x < map->width; x++) {
            const int first = x;
            while (x < map->width && row[x] == ground) {
                x++;
            }
            if (x > first) {
                fprintf(out, "M%d %dH%dv1H%dz", first, y, x, first);
            }
        }
    }
    fputs("\"/>\n", out);
}

double cli_map_pixel(const SkMap *map) {
    return fmax(map->width, map->height) / LONG_SIDE_PIXELS;
}

FILE *cli_begin_map_picture(CliMapPicture *picture, const SkMap *map) {
    FILE *out = picture->out = sk_allocated(open_memstream(&picture->text, &picture->size));
    const double scale = LONG_SIDE_PIXELS / fmax(map->width, map->height);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%.0f\" "
            "height=\"%.0f\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"%s\"/>\n",
            map->width, map->height, ceil(map->width * scale), ceil(map->height * scale),
            GROUND_COLOURS[SK_FLOOR]);
    for (SkGround ground = SK_WALL; ground < SK_COUNT(GROUND_COLOURS); ground++) {
        draw_ground(out, map, ground);
    }
    return out;
}

bool cli_end_map_picture(CliMapPicture *picture, LabOutput output, const char *file,
                         SkError *error) {
    fputs("</svg>\n", picture->out);
    fclose(picture->out);
    const bool ok = lab_write_output(output, file, picture->text, picture->size, error);
    free(picture->text);
    return ok;
}
