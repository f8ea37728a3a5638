// Draws a path and its two ends over a map, as SVG.
#include "cli/svg/path_picture.h"

#include "cli/svg/map_picture.h"

bool cli_draw_path(LabOutput output, const char *file, const SkMap *map, SkCell from, SkCell to,
                   SkPath path, SkError *error) {
    CliMapPicture picture;
    FILE *out = cli_begin_map_picture(&picture, map);
    const double line = 3 * cli_map_pixel(map);
    fprintf(out,
            "<g transform=\"translate(.5 .5)\" stroke=\"#d55e00\" stroke-width=\"%g\" "
            "stroke-linejoin=\"round\">\n"
            "<polyline fill=\"none\" points=\"",
            line);
    for (int i = 0; i < path.waypoint_count; i++) {
        fprintf(out, "%s%d,%d", i ? " " : "", path.waypoints[i].x, path.waypoints[i].y);
    }
    fprintf(out,
            "\"/>\n<circle cx=\"%d\" cy=\"%d\" r=\"%g\" "
            "fill=\"#d55e00\"><title>start</title></circle>\n"
            "<circle cx=\"%d\" cy=\"%d\" r=\"%g\" "
            "fill=\"#fff\"><title>goal</title></circle>\n</g>\n",
            from.x, from.y, 2 * line, to.x, to.y, 2 * line);
    return cli_end_map_picture(&picture, output, file, error);
}
