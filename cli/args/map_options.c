// Turns the options of `new map` into a generator's recipe, and that into a map file.
#include "cli/args/map_options.h"

#include "sim/load/scenario/map_recipe.h"

#include <stdio.h>
#include <stdlib.h>

const CliOption CLI_GENERATE = {"generate", "K", "a map's kind: open, rooms, caves or maze (open)",
                                false};
const CliOption CLI_SIZE = {"size", "W,H", "its width and height (48,32)", false};
const CliOption CLI_DENSITY = {"density", "D", "0 to 1: the fewest obstacles to the most (0.5)",
                               false};
const CliOption CLI_PASSAGE = {"passage", "N", "the width of its doorways and tunnels (2)", false};
const CliOption CLI_CLEARING = {"clearing", "R", "the radius of the floor around each base (4)",
                                false};
const CliOption CLI_MAP_SEED = {"seed", "S", "which such map, from 1 (1)", false};
const CliOption CLI_ASYMMETRIC = {"asymmetric", NULL, "don't make it the same after a half turn",
                                  false};

// Options are named after the recipe's keys, so its reader checks them.
static bool read_recipe(const CliArgs *args, SkReader *reader, SkMapRecipe *recipe) {
    static const CliOption *const KEYED[] = {&CLI_GENERATE, &CLI_SIZE, &CLI_DENSITY, &CLI_PASSAGE,
                                             &CLI_CLEARING};
    const SkJson place = sk_json_root(NULL, "new map");
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < SK_COUNT(KEYED); i++) {
        const char *text = cli_value(args, KEYED[i], NULL);
        if (text) {
            text = KEYED[i] == &CLI_SIZE ? sk_arena_format(&reader->arena, "[%s]", text) : text;
            cJSON *value = sk_json_try_parse(text);
            cJSON_AddItemToObject(object, KEYED[i]->name, value ? value : cJSON_CreateString(text));
        }
    }
    *recipe = sk_map_recipe_defaults();
    recipe->generator = 0;
    recipe->symmetric = !cli_given(args, &CLI_ASYMMETRIC);
    sk_read_recipe(reader, sk_reader_adopt(reader, &place, object), recipe);
    return reader->error->count == 0;
}

static char *file_text(const SkMap *map) {
    char *text = NULL, *cells = sk_map_text(map);
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    fprintf(out, "type octile\nheight %d\nwidth %d\nmap\n", map->height, map->width);
    for (ptrdiff_t y = 0; y < map->height; y++) {
        fprintf(out, "%.*s\n", map->width, cells + y * map->width);
    }
    fclose(out);
    free(cells);
    return sk_allocated(text);
}

char *cli_new_map(const CliArgs *args, SkVec2 bases[2], SkError *error) {
    SkReader reader = {.error = error};
    SkMapRecipe recipe;
    int64_t seed = SK_SAMPLE_MAP_SEED;
    char *text = NULL;
    if (read_recipe(args, &reader, &recipe) &&
        cli_integer(args, &CLI_MAP_SEED, 1, SK_MAX_MAP_SEED, &seed, error)) {
        const float width = (float)recipe.width, inset = sk_clamp(recipe.clearing, 1, width / 4);
        bases[0] = (SkVec2){inset, (float)recipe.height / 2};
        bases[1] = (SkVec2){width - inset, bases[0].y};
        recipe.clearings = (SkClearing[]){{bases[0], recipe.clearing}, {bases[1], recipe.clearing}};
        recipe.clearing_count = 2;
        const SkMap map = sk_generate_map(&recipe, (int)seed, &reader.arena);
        text = file_text(&map);
    }
    sk_reader_free(&reader);
    return text;
}
