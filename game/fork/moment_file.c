// Writes a moment of a game as a scenario.
#include "game/fork/moment.h"
#include "game/loop/game_internal.h"
#include "sim/load/files/canonical_json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void put(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObject(object, key);
    cJSON_AddItemToObject(object, key, value);
}

static void put_text(cJSON *object, const char *key, char *owned_text) {
    cJSON_AddStringToObject(object, key, owned_text);
    free(owned_text);
}

static cJSON *write_pose(const SkPose *pose) {
    cJSON *object = cJSON_CreateObject();
    const float degrees = atan2f(pose->facing.y, pose->facing.x) * (float)(180 / M_PI);
    put(object, "at", sk_write_point(pose->at));
    put(object, "facing", sk_write_float(roundf(degrees)));
#define PUT_AMOUNT(name, ...) put(object, #name, sk_write_float(pose->name));
    SK_STARTING_STATS(PUT_AMOUNT)
#undef PUT_AMOUNT
    return object;
}

// Each living agent becomes a group of its own, under the name that it had.
static cJSON *write_squad(const cJSON *groups, const SkAgentDef *agent, const SkPose *pose) {
    cJSON *squad = cJSON_CreateObject(), *roster = cJSON_AddArrayToObject(squad, "agents");
    cJSON *set = cJSON_AddObjectToObject(squad, "set");
    for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next) {
        const cJSON *count = cJSON_GetObjectItem(group, "count");
        for (int i = 0; i < (count ? count->valueint : 1); i++, agent++, pose++) {
            if (pose->health > 0) {
                const char *name = sk_agent_selector(agent, SK_BY_NAME);
                cJSON *own = cJSON_Duplicate(group, true);
                cJSON_DeleteItemFromObject(own, "count");
                put(own, "name", cJSON_CreateString(name));
                cJSON_AddItemToArray(roster, own);
                cJSON_AddItemToObject(set, name, write_pose(pose));
            }
        }
    }
    return squad;
}

static const cJSON *roster_in(const cJSON *definition, const char *part, SkSquad side) {
    const cJSON *squads = cJSON_GetObjectItem(definition, part);
    return cJSON_GetObjectItem(cJSON_GetObjectItem(squads, sk_squad_name(side)), "agents");
}

static cJSON *write_layout(const SkScenario *scenario, const cJSON *definition, const SkGame *game,
                           int32_t tick) {
    SkPose *poses = sk_alloc((size_t)scenario->agent_count, sizeof *poses);
    sk_game_poses(game, poses);
    cJSON *layout = cJSON_CreateObject();
    put(layout, "time_limit", sk_write_ticks(scenario->time_limit - tick));
    for (SkSquad side = 0; side < SK_TEAM_COUNT; side++) {
        const cJSON *own = roster_in(definition, "lineups", side);
        const cJSON *groups = own ? own : roster_in(definition, "scenario", side);
        const int first = scenario->squads[side].first;
        if (groups) {
            put(layout, sk_squad_name(side),
                write_squad(groups, scenario->agents + first, poses + first));
        }
    }
    free(poses);
    return layout;
}

cJSON *sk_moment_describe(const SkGame *game) {
    const SkMatch *match = game->match;
    const int32_t tick = game->world->progress->tick;
    cJSON *past = sk_match_document(match), *moment = cJSON_CreateObject();
    cJSON_AddNumberToObject(moment, "tick", tick);
    put_text(moment, "seed", sk_format("%" PRIu64, game->seed));
    cJSON_AddNumberToObject(moment, "number", (double)game->number);
    put_text(moment, "hash", sk_format("%016" PRIx64, sk_game_hash(game)));
    put(moment, "layout", write_layout(&match->scenario, past, game, tick));
    cJSON *scenario = sk_allocated(cJSON_Duplicate(cJSON_GetObjectItem(past, "scenario"), true));
    put(moment, "past", past);
    put(scenario, "moment", moment);
    return scenario;
}
