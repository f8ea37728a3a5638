// `skirmish draw`: draws a scenario's map, props and squads as SVG.
#include "cli/args/output.h"
#include "cli/command.h"
#include "cli/play.h"
#include "cli/print/text.h"
#include "cli/svg/map_picture.h"
#include "game/loop/game.h"

#include <stdlib.h>

static const CliOption OUT = {"out", "FILE", "the SVG file to write (the scenario's name)", false};
static const CliOption NUMBER = {"number", "N", "which game of the epoch (1)", false};

static const char *const SQUAD_COLOURS[] = {"#d55e00", "#0072b2", "#009e73"};

static void draw_disc(FILE *out, SkVec2 at, double radius, const char *colour, double opacity) {
    fprintf(
        out,
        "<circle cx=\"%g\" cy=\"%g\" r=\"%g\" fill=\"%s\" fill-opacity=\"%g\" stroke=\"%s\"/>\n",
        (double)at.x, (double)at.y, radius, colour, opacity, colour);
}

static void draw_doors(FILE *out, const SkScenario *scenario) {
    for (int index = 0; index < scenario->door_count; index++) {
        const SkDoorDef *door = &scenario->doors[index];
        fprintf(out, "<path d=\"M%d %dh%dv%dH%dz\" fill=\"%s\" stroke=\"#7b3294\"/>\n", door->at.x,
                door->at.y, door->size.x, door->size.y, door->at.x,
                door->open ? "#f4f1ea" : "#7b3294");
    }
}

static void draw_props(FILE *out, const SkScenario *scenario) {
    for (int index = scenario->door_count; index < scenario->rules.prop_count; index++) {
        const SkPropDef *prop = &scenario->rules.props[index];
        const bool owned = prop->squad == SK_RED || prop->squad == SK_BLUE;
        draw_disc(out, prop->at, (double)prop->radius,
                  owned ? SQUAD_COLOURS[prop->squad] : "#c99700", 0.2);
    }
}

static void draw_squads(FILE *out, const SkScenario *scenario, const SkGame *game) {
    SkPose *poses = sk_alloc((size_t)scenario->agent_count, sizeof *poses);
    sk_game_poses(game, poses);
    for (SkSquad squad = 0; squad < SK_COUNT(scenario->squads); squad++) {
        const SkSquadDef *def = &scenario->squads[squad];
        if (def->count > 0) {
            fprintf(out, "<path d=\"M%g %gm-1 -1h2v2h-2z\" fill=\"none\" stroke=\"%s\"/>\n",
                    (double)def->base.x, (double)def->base.y, SQUAD_COLOURS[squad]);
        }
        for (int agent = def->first; agent < def->first + def->count; agent++) {
            draw_disc(out, poses[agent].at, (double)scenario->agents[agent].stats.radius,
                      SQUAD_COLOURS[squad], 1);
        }
    }
    free(poses);
}

static bool draw_game(const CliArgs *args, const SkMatch *match, int64_t number, SkError *error) {
    char *usual = sk_format("%s.svg", match->scenario_label);
    const char *file = cli_value(args, &OUT, usual);
    SkGame *game = sk_game_create(match, false);
    sk_game_reset(game, args->seed, (uint64_t)number);
    CliMapPicture picture;
    FILE *out = cli_begin_map_picture(&picture, sk_game_map(game));
    fprintf(out, "<g stroke-width=\"%g\">\n", 2 * cli_map_pixel(sk_game_map(game)));
    draw_doors(out, &match->scenario);
    draw_props(out, &match->scenario);
    draw_squads(out, &match->scenario, game);
    fputs("</g>\n", out);
    const bool ok =
        cli_end_map_picture(&picture, cli_output(args, "scenario picture"), file, error);
    if (ok) {
        cli_note(args, "Wrote %s.", file);
    }
    sk_game_destroy(game);
    free(usual);
    return ok;
}

static CliStatus draw(const CliArgs *args, SkError *error) {
    int64_t number = 1;
    SkLoader *loader = cli_integer(args, &NUMBER, 1, LAB_MAX_GAMES, &number, error)
                           ? cli_loader(args, error)
                           : NULL;
    SkMatch *match =
        loader ? sk_match_load(loader, args->operands.items[0], NULL, NULL, error) : NULL;
    const bool ok =
        match && sk_loader_check_used(loader, error) && draw_game(args, match, number, error);
    sk_match_destroy(match);
    sk_loader_destroy(loader);
    return cli_status(ok);
}

const CliCommand CLI_DRAW_COMMAND = {
    .name = "draw",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "draw a scenario's map and all that stands on it, as SVG",
    .details =
        "It shows the start of one game, on that game's map if each has its own. Squares are\n"
        "bases, dots are agents, rings are props, and doors are purple.",
    .options = (const CliOption *const[]){&OUT, &CLI_OVERWRITE, &NUMBER, &CLI_SEED, &CLI_SET,
                                          &CLI_QUIET, NULL},
    .run = draw,
};
