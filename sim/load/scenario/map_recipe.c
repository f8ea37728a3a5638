// Reads and writes map recipes, and generates a scenario's map from one.
#include "sim/load/scenario/map_recipe.h"

#include "sim/load/files/canonical_json.h"
#include "sim/load/files/key_lists.h"

#include <xxhash.h>

// Floor is kept this far around whatever stands on the map, in metres.
#define CLEARING_MARGIN 1.0f
#define WIDEST_CLEARING 200.0f

static void read_size(SkReader *reader, const SkJson *at, SkMapRecipe *recipe) {
    if (!cJSON_IsArray(at->node) || cJSON_GetArraySize(at->node) != 2) {
        sk_json_reject(at, reader->error, "expected a width and a height, such as [48, 32]");
        return;
    }
    const SkJson width = sk_json_first(at), height = sk_json_next(&width);
    sk_json_int(&width, SK_MIN_GENERATED_SIDE, SK_MAX_GRID_SIDE, &recipe->width, reader->error);
    sk_json_int(&height, SK_MIN_GENERATED_SIDE, SK_MAX_GRID_SIDE, &recipe->height, reader->error);
}

static const SkKeyInfo KEYS[] = {
    {"generate", "generators", "the kind of map"},
    {"size", "point", "[width, height]"},
    {"symmetric", "boolean", "whether it is the same turned by half"},
    {"density", "fraction", "from the fewest obstacles to the most"},
    {"passage", "positive_count", "the width of passages, in cells"},
    {"clearing", "not_negative", "metres kept clear around each base"},
    {"seed", "count", "fixes the map; without it, each pair of games gets a new one"},
};
const SkKeyList SK_RECIPE_KEYS = SK_KEY_LIST(KEYS);

void sk_read_recipe(SkReader *reader, const SkJson *at, SkMapRecipe *recipe) {
    SkError *error = reader->error;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (sk_key_is(member, "generate")) {
            recipe->generator = 0; // so that a misspelt one isn't called missing too
            sk_json_choice(member, "kind of map", SK_GENERATORS, SK_GENERATOR_COUNT,
                           sizeof(SkGenerator), &recipe->generator, error);
        } else if (sk_key_is(member, "size")) {
            read_size(reader, member, recipe);
        } else if (sk_key_is(member, "symmetric")) {
            sk_json_bool(member, &recipe->symmetric, error);
        } else if (sk_key_is(member, "density")) {
            sk_json_float(member, 0, 1, &recipe->density, error);
        } else if (sk_key_is(member, "passage")) {
            sk_json_int(member, 1, SK_MAX_PASSAGE, &recipe->passage, error);
        } else if (sk_key_is(member, "clearing")) {
            sk_json_float(member, 0, WIDEST_CLEARING, &recipe->clearing, error);
        } else if (sk_key_is(member, "seed")) {
            sk_json_int(member, 0, SK_MAX_MAP_SEED, &recipe->seed, error);
        } else {
            sk_reject_unlisted_key(reader, member, &SK_RECIPE_KEYS);
        }
    }
}

cJSON *sk_write_recipe(const SkMapRecipe *recipe) {
    cJSON *object = cJSON_CreateObject();
    const int size[] = {recipe->width, recipe->height};
    cJSON_AddStringToObject(object, "generate", SK_GENERATORS[recipe->generator].name);
    cJSON_AddItemToObject(object, "size", cJSON_CreateIntArray(size, SK_COUNT(size)));
    cJSON_AddBoolToObject(object, "symmetric", recipe->symmetric);
    cJSON_AddItemToObject(object, "density", sk_write_float(recipe->density));
    cJSON_AddNumberToObject(object, "passage", recipe->passage);
    cJSON_AddItemToObject(object, "clearing", sk_write_float(recipe->clearing));
    cJSON_AddNumberToObject(object, "seed", recipe->seed);
    return object;
}

static void list_clearings(const SkScenario *scenario, SkMapRecipe *recipe, SkArena *arena) {
    SkClearing *next = SK_NEW(arena, SkClearing,
                              SK_TEAM_COUNT + scenario->agent_count + scenario->rules.prop_count);
    recipe->clearings = next;
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        *next++ = (SkClearing){scenario->squads[squad].base, recipe->clearing};
    }
    if (scenario->squads[SK_NEUTRAL].count > 0) {
        *next++ = (SkClearing){scenario->squads[SK_NEUTRAL].base, recipe->clearing};
    }
    for (int number = scenario->door_count; number < scenario->rules.prop_count; number++) {
        const SkPropDef *prop = &scenario->rules.props[number];
        *next++ = (SkClearing){prop->at, sk_min(prop->radius + CLEARING_MARGIN, WIDEST_CLEARING)};
    }
    for (int number = 0; number < scenario->agent_count; number++) {
        const SkAgentDef *agent = &scenario->agents[number];
        if (agent->placed) {
            *next++ = (SkClearing){agent->at, agent->stats.radius + CLEARING_MARGIN};
        }
    }
    recipe->clearing_count = (int)(next - recipe->clearings);
}

static SkMap generate_once(const SkMapRecipe *recipe, int seed, SkInterner *interner) {
    cJSON *written = sk_write_recipe(recipe);
    const uint64_t key =
        XXH3_64bits_withSeed(recipe->clearings, (size_t)recipe->clearing_count * sizeof(SkClearing),
                             sk_canonical_hash(written));
    cJSON_Delete(written);
    SkMap map = {recipe->width, recipe->height, sk_interned(interner, key)};
    if (!map.cells) {
        SkArena scratch = {0};
        map.cells = sk_intern_as(interner, key, sk_generate_map(recipe, seed, &scratch).cells,
                                 (size_t)map.width * (size_t)map.height);
        sk_arena_free(&scratch);
    }
    return map;
}

void sk_apply_recipe(SkScenario *scenario, SkMapRecipe recipe, SkInterner *interner,
                     SkArena *arena) {
    list_clearings(scenario, &recipe, arena);
    const int seed = recipe.seed ? recipe.seed : SK_SAMPLE_MAP_SEED;
    scenario->map =
        interner ? generate_once(&recipe, seed, interner) : sk_generate_map(&recipe, seed, arena);
    scenario->varied_maps = recipe.seed ? NULL : sk_arena_copy(arena, &recipe, 1, sizeof recipe);
}
