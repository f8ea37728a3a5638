// Builds the JSON messages for outside programs: hello, decide and end.
#include "game/extensions/programs/messages.h"

#include "game/loop/game_internal.h"
#include "sim/base/c_locale.h"
#include "sim/expr/eval/functions.h"
#include "sim/rules/rules.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROTOCOL = 1,
    SIGHTING_BYTES = 112,
    KNOWN_AGENT_BYTES = SIGHTING_BYTES + 48 // with `enemy` and `how`
};

static const char *const STATUS_NAMES[] = {
    [SK_RUNNING] = "running", [SK_SUCCESS] = "succeeded", [SK_FAILURE] = "failed"};

// Six digits are plenty, and cJSON's own way of printing is slow.
static void add_number(cJSON *object, const char *key, float number) {
    char text[32];
    if (fabsf(number) < 1e6f && truncf(number) == number) {
        snprintf(text, sizeof text, "%d", (int)number);
    } else {
        sk_snprintf(text, sizeof text, "%g", (double)number);
    }
    cJSON_AddRawToObject(object, key, text);
}

static void add_place(cJSON *object, SkVec2 at) {
    add_number(object, "x", at.x);
    add_number(object, "y", at.y);
}

static cJSON *append_agent(cJSON *list, const SkAgentDef *agent) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "name", agent->name);
    cJSON_AddStringToObject(item, "type", agent->type);
    return item;
}

static cJSON *new_message(const char *type) {
    cJSON *message = sk_allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(message, "type", type);
    return message;
}

static void add_map(cJSON *rows, const SkMap *map) {
    char *row = sk_alloc((size_t)map->width + 1, 1);
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            row[x] = sk_ground_symbol(map->cells[y * map->width + x]);
        }
        cJSON_AddItemToArray(rows, cJSON_CreateString(row));
    }
    free(row);
}

static void add_roster(cJSON *list, const SkScenario *scenario) {
    for (int number = 0; number < scenario->agent_count; number++) {
        const SkAgentDef *agent = &scenario->agents[number];
        cJSON *item = append_agent(list, agent);
        cJSON_AddStringToObject(item, "squad", sk_squad_name(agent->squad));
        for (const SkStatRow *stat = SK_STAT_ROWS; stat < SK_STAT_ROWS + SK_STAT_COUNT; stat++) {
            add_number(item, stat->name,
                       *(const float *)((const char *)&agent->stats + stat->offset));
        }
    }
}

cJSON *sk_hello_message(const SkMatch *match, SkSquad squad) {
    const SkScenario *scenario = &match->scenario;
    cJSON *message = new_message("hello");
    cJSON_AddNumberToObject(message, "protocol", PROTOCOL);
    cJSON_AddStringToObject(message, "squad", sk_squad_name(squad));
    cJSON_AddStringToObject(message, "scenario", match->scenario_label);
    cJSON_AddStringToObject(message, "objective",
                            SK_OBJECTIVES[scenario->rules.objective.row].name);
    cJSON_AddStringToObject(message, "goal", SK_OBJECTIVES[scenario->rules.objective.row].meaning);
    add_number(message, "time_limit", sk_seconds(scenario->time_limit));
    add_place(cJSON_AddObjectToObject(message, "base"), scenario->squads[squad].base);
    add_place(cJSON_AddObjectToObject(message, "enemy_base"),
              scenario->squads[sk_rival(squad)].base);
    add_map(cJSON_AddArrayToObject(message, "map"), &scenario->map);
    add_roster(cJSON_AddArrayToObject(message, "roster"), scenario);
    cJSON *actions = cJSON_AddObjectToObject(message, "actions");
    for (size_t i = 0; i < match->host.action_count; i++) {
        cJSON_AddStringToObject(actions, match->host.actions[i].usage,
                                match->host.actions[i].meaning);
    }
    return message;
}

// The text last written for an agent, cached as most who know of it would repeat it.
typedef struct {
    int32_t age;
    SkVec2 at;
    float health;
    char text[SIGHTING_BYTES]; // empty at first
} Sighting;

// One agent, as a message has it.
typedef struct {
    const SkAgentDef *roster, *own;
    const char *const *json_prefixes;
    SkBody body;
    const SkProgramOrder *order;
    SkKnown *known;
    int known_count;
    Sighting *sightings; // by agent
} View;

const char *const *sk_agent_json_prefixes(const SkScenario *scenario, SkArena *arena) {
    const char **texts = SK_NEW(arena, const char *, scenario->agent_count);
    cJSON *list = sk_allocated(cJSON_CreateArray());
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        char *text = sk_cjson_print(append_agent(list, &scenario->agents[agent]));
        texts[agent] = sk_arena_format(arena, "%.*s", (int)strlen(text) - 1, text);
        free(text);
    }
    cJSON_Delete(list);
    return texts;
}

// From whole hundredths, as printing a float is slow.
static const char *sighting_text(Sighting *last, const SkKnown *known) {
    if (!*last->text || last->age != known->age || last->health != known->health ||
        last->at.x != known->at.x || last->at.y != known->at.y) {
        *last = (Sighting){known->age, known->at, known->health, ""};
        const int x = (int)(known->at.x * 100 + 0.5f), y = (int)(known->at.y * 100 + 0.5f);
        const int health = (int)ceilf(known->health * 100);
        snprintf(last->text, sizeof last->text,
                 "\"age\":%d.%d,\"x\":%d.%02d,\"y\":%d.%02d,\"health\":%d.%02d}",
                 known->age / SK_TICKS_PER_SECOND, known->age % SK_TICKS_PER_SECOND, x / 100,
                 x % 100, y / 100, y % 100, health / 100, health % 100);
    }
    return last->text;
}

// This is most of a message, so it is written directly rather than through cJSON.
static void add_knowledge(cJSON *item, const View *view) {
    size_t room = sizeof "[]";
    for (int i = 0; i < view->known_count; i++) {
        room += strlen(view->json_prefixes[view->known[i].agent]) + KNOWN_AGENT_BYTES;
    }
    char *text = sk_allocated(malloc(room)), *end = stpcpy(text, "[");
    for (const SkKnown *known = view->known; known < view->known + view->known_count; known++) {
        end = stpcpy(end, view->json_prefixes[known->agent]);
        end = stpcpy(end,
                     known->enemy ? ",\"enemy\":true,\"how\":\"" : ",\"enemy\":false,\"how\":\"");
        end = stpcpy(stpcpy(end, SK_SOURCE_NAMES[known->source]), "\",");
        end = stpcpy(stpcpy(end, sighting_text(&view->sightings[known->agent], known)), ",");
    }
    stpcpy(end - (view->known_count > 0), "]");
    cJSON_AddRawToObject(item, "knows", text);
    free(text);
}

static cJSON *append_facts(cJSON *list, const View *view) {
    cJSON *item = append_agent(list, view->own);
    add_place(item, sk_position(view->body));
    add_place(cJSON_AddObjectToObject(item, "facing"), sk_facing(view->body));
    add_number(item, "health", SK_NOW(view->body, health));
    add_number(item, "ammo", SK_NOW(view->body, ammo));
    add_number(item, "supplies", SK_NOW(view->body, supplies));
    cJSON_AddBoolToObject(item, "under_fire", SK_FIELD(view->body, under_fire) != 0);
    if (view->order->text) {
        cJSON_AddStringToObject(item, "order", view->order->text);
        cJSON_AddStringToObject(item, "status", STATUS_NAMES[view->order->status]);
    }
    add_knowledge(item, view);
    return item;
}

static void add_value(cJSON *values, const char *key, const SkScenario *scenario, SkType type,
                      SkValue value) {
    if (type == SK_NUMBER ? isnan(value.number) : value.thing.id == SK_NOTHING) {
        cJSON_AddNullToObject(values, key);
    } else if (type == SK_NUMBER) { // JSON has no infinity
        add_number(values, key, fmaxf(-FLT_MAX, fminf(FLT_MAX, value.number)));
    } else {
        cJSON *thing = cJSON_AddObjectToObject(values, key);
        const int32_t target = sk_target_number(value.thing);
        if (target >= SK_FIRST_PROP_TARGET) {
            cJSON_AddStringToObject(thing, "name",
                                    scenario->rules.props[target - SK_FIRST_PROP_TARGET].name);
        } else if (target >= 0) {
            cJSON_AddStringToObject(thing, "name", scenario->agents[target].name);
        }
        add_place(thing, value.thing.at);
    }
}

static void add_values(cJSON *item, const SkGame *game, int32_t agent,
                       const SkAskedExpressions *asked) {
    cJSON *values = cJSON_AddObjectToObject(item, "values");
    SkFrame frame;
    sk_frame_begin(&frame, &game->controllers[agent].thinker.subject, NULL,
                   game->world->progress->tick);
    for (int i = 0; i < asked->count; i++) {
        const SkTerm *term = asked->items[i].term;
        add_value(values, asked->items[i].name, &game->match->scenario, term->type,
                  sk_term_value(term, &frame));
    }
}

static void add_choice(cJSON *menu, bool fits, const char *action, const char *argument) {
    if (fits) {
        char *text = argument ? sk_format("%s(%s)", action, argument) : sk_format("%s", action);
        cJSON_AddItemToArray(menu, cJSON_CreateString(text));
        free(text);
    }
}

static void add_menu(cJSON *menu, const View *view) {
    const SkStats *stats = &view->own->stats;
    const bool armed = stats->damage > 0 && SK_NOW(view->body, ammo) > 0;
    const bool supplied = SK_NOW(view->body, supplies) > 0;
    bool threatened = false;
    add_choice(menu, true, "idle", NULL);
    add_choice(menu, true, "occupy", "objective");
    add_choice(menu, true, "move_to", "base");
    add_choice(menu, true, "explore", NULL);
    for (const SkKnown *known = view->known; known < view->known + view->known_count; known++) {
        const SkAgentDef *other = &view->roster[known->agent];
        const bool ally = other->squad == view->own->squad,
                   hurt = known->health < other->stats.max_health;
        threatened |= known->enemy;
        add_choice(menu, known->enemy && armed, "attack", other->name);
        add_choice(menu, ally && supplied && stats->heal_amount > 0 && hurt, "heal", other->name);
        add_choice(menu, ally && supplied && stats->supply_amount > 0, "resupply", other->name);
        add_choice(menu, ally, "follow", other->name);
    }
    add_choice(menu, threatened, "flee", "nearest_enemy");
    add_choice(menu, threatened, "take_cover", NULL);
}

static void write_summary(FILE *out, const View *view, const cJSON *menu) {
    const SkVec2 at = sk_position(view->body);
    sk_fprintf(out,
               "\n%s is at (%.1f, %.1f) with %.0f of %.0f health, %.0f ammo and %.0f supplies%s.\n",
               view->own->name, (double)at.x, (double)at.y, (double)SK_NOW(view->body, health),
               (double)view->own->stats.max_health, (double)SK_NOW(view->body, ammo),
               (double)SK_NOW(view->body, supplies),
               SK_FIELD(view->body, under_fire) != 0 ? ", under fire" : "");
    if (view->order->text) {
        fprintf(out, "  Order: %s (%s).\n", view->order->text, STATUS_NAMES[view->order->status]);
    }
    for (const SkKnown *known = view->known; known < view->known + view->known_count; known++) {
        const SkAgentDef *other = &view->roster[known->agent];
        if (other->squad != view->own->squad) {
            sk_fprintf(out, "  Knows of %s (%s), %.1f m away, with %.0f health.\n", other->name,
                       SK_SOURCE_NAMES[known->source], (double)sk_distance(at, known->at),
                       (double)known->health);
        }
    }
    int number = 0;
    for (const cJSON *choice = menu ? menu->child : NULL; choice; choice = choice->next) {
        fprintf(out, "  %d: %s\n", number++, choice->valuestring);
    }
}

static cJSON *new_game_message(const char *type, const SkGame *game) {
    cJSON *message = new_message(type);
    cJSON_AddNumberToObject(message, "game", (double)game->head->number);
    cJSON_AddNumberToObject(message, "tick", game->world->progress->tick);
    return message;
}

static void add_scores(cJSON *message, const SkGameResult *result, SkSquad squad) {
    add_number(message, "score", result->scores[squad]);
    add_number(message, "enemy_score", result->scores[sk_rival(squad)]);
}

// The scores, and the props that any of these agents knows of. `summary` may be NULL.
static void add_standing(cJSON *message, FILE *summary, const SkGame *game, const int32_t *agents,
                         int count) {
    const SkScenario *scenario = &game->match->scenario;
    const SkSquad squad = scenario->agents[agents[0]].squad;
    const SkGameResult result = sk_game_result(game);
    add_scores(message, &result, squad);
    if (summary) {
        sk_fprintf(summary, "Your score is %g, the enemy's %g.\n", (double)result.scores[squad],
                   (double)result.scores[sk_rival(squad)]);
    }
    cJSON *props = cJSON_AddArrayToObject(message, "props");
    for (int prop = 0; prop < scenario->rules.prop_count; prop++) {
        const SkPropDef *def = &scenario->rules.props[prop];
        SkVec2 at = {0};
        bool known = false;
        for (int i = 0; i < count && !known; i++) {
            known = sk_game_knows_prop(game, agents[i], prop, &at);
        }
        if (!known) {
            continue;
        }
        cJSON *item = cJSON_CreateObject(), *tags = cJSON_AddArrayToObject(item, "tags");
        cJSON_AddItemToArray(props, item);
        cJSON_AddStringToObject(item, "name", def->name);
        for (int i = 0; i < def->tag_count; i++) {
            cJSON_AddItemToArray(tags, cJSON_CreateString(scenario->tag_names[def->tags[i]]));
        }
        add_place(item, at);
        add_number(item, "amount", game->world->rules->props[prop].amount);
        if (summary) {
            sk_fprintf(summary, "%s is at (%.1f, %.1f).\n", def->name, (double)at.x, (double)at.y);
        }
    }
}

cJSON *sk_decide_message(const SkGame *game, const int32_t *agents, int count,
                         const SkProgramOrder *orders, const char *const *json_prefixes,
                         const SkMessageOptions *options) {
    const SkScenario *scenario = &game->match->scenario;
    cJSON *message = new_game_message("decide", game);
    cJSON *list = cJSON_AddArrayToObject(message, "agents");
    View view = {.roster = scenario->agents,
                 .json_prefixes = json_prefixes,
                 .known = sk_alloc((size_t)scenario->agent_count, sizeof(SkKnown)),
                 .sightings = sk_alloc((size_t)scenario->agent_count, sizeof(Sighting))};
    char *text = NULL;
    size_t size = 0;
    FILE *summary = options->text ? sk_allocated(open_memstream(&text, &size)) : NULL;
    if (summary) {
        sk_fprintf(summary, "Time %.1f s of %g. You command %d of squad %s. Objective: %s.\n",
                   (double)sk_seconds(game->world->progress->tick),
                   (double)sk_seconds(scenario->time_limit), count,
                   sk_squad_name(scenario->agents[agents[0]].squad),
                   SK_OBJECTIVES[scenario->rules.objective.row].meaning);
    }
    add_standing(message, summary, game, agents, count);
    for (const int32_t *agent = agents; agent < agents + count; agent++) {
        view.own = &scenario->agents[*agent];
        view.body = sk_body(game->world, *agent);
        view.order = &orders[*agent];
        view.known_count = sk_game_known(game, *agent, view.known);
        cJSON *item = append_facts(list, &view);
        add_number(item, "carrying", *sk_carrying(game->world, *agent));
        if (options->expressions.count > 0) {
            add_values(item, game, *agent, &options->expressions);
        }
        cJSON *menu = options->menu ? cJSON_AddArrayToObject(item, "menu") : NULL;
        if (menu) {
            add_menu(menu, &view);
        }
        if (summary) {
            write_summary(summary, &view, menu);
        }
    }
    if (summary) {
        fclose(summary);
        cJSON_AddStringToObject(message, "text", text);
    }
    free(text);
    free(view.known);
    free(view.sightings);
    return message;
}

cJSON *sk_end_message(const SkGame *game, SkSquad squad) {
    const SkGameResult result = sk_game_result(game);
    cJSON *message = new_game_message("end", game);
    cJSON_AddStringToObject(message, "winner",
                            result.winner == SK_DRAW ? "draw"
                                                     : sk_squad_name((SkSquad)result.winner));
    cJSON_AddStringToObject(message, "reason", result.reason);
    add_scores(message, &result, squad);
    return message;
}
