// Describes a scenario's bases and props as JSON, for replays.
#include "lab/store/write/scenery.h"

#include "lab/store/packed_rows.h"

static void add_bases(cJSON *bases, const SkScenario *scenario) {
    const SkObjectiveDef *objective = &scenario->rules.objective;
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        if (scenario->squads[squad].count == 0) {
            continue;
        }
        cJSON *base = cJSON_CreateObject();
        cJSON_AddStringToObject(base, "squad", sk_squad_name(squad));
        cJSON_AddNumberToObject(base, "x", lab_round_amount(scenario->squads[squad].base.x));
        cJSON_AddNumberToObject(base, "y", lab_round_amount(scenario->squads[squad].base.y));
        if (SK_OBJECTIVES[objective->row].rules->place_tag == SK_TAG_MINE) {
            cJSON_AddNumberToObject(base, "radius", lab_round_amount(objective->base_radius));
        }
        cJSON_AddItemToArray(bases, base);
    }
}

static cJSON *prop_json(const SkScenario *scenario, const SkPropDef *prop) {
    cJSON *json = cJSON_CreateObject();
    cJSON *tags = cJSON_AddArrayToObject(json, "tags");
    for (int i = 0; i < prop->tag_count; i++) {
        cJSON_AddItemToArray(tags, cJSON_CreateString(scenario->tag_names[prop->tags[i]]));
    }
    cJSON_AddNumberToObject(json, "radius", lab_round_amount(prop->radius));
    if (prop->squad != SK_NONE) {
        cJSON_AddStringToObject(json, "squad", sk_squad_name((SkSquad)prop->squad));
    }
    if (prop->expire) {
        cJSON_AddNumberToObject(json, "blast", lab_round_amount(prop->expire->radius));
    }
    return json;
}

char *lab_scenery(const SkScenario *scenario) {
    const SkRulesDef *rules = &scenario->rules;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "objective", SK_OBJECTIVES[rules->objective.row].name);
    cJSON_AddNumberToObject(json, "win_at", lab_round_amount(rules->objective.win_at));
    add_bases(cJSON_AddArrayToObject(json, "bases"), scenario);
    cJSON *props = cJSON_AddArrayToObject(json, "props");
    for (int i = 0; i < rules->prop_count; i++) {
        cJSON_AddItemToArray(props, prop_json(scenario, &rules->props[i]));
    }
    char *text = sk_allocated(cJSON_PrintUnformatted(json));
    cJSON_Delete(json);
    return text;
}
