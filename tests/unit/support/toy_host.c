// The toy host's senses, entities and scripted actions.
#include "tests/unit/support/toy_host.h"

#include "sim/base/math/ticks.h"

static SkThing recall(void *host, int32_t id) {
    const ToyEntity *entity = &((Toy *)host)->entities[id];
    return entity->tags ? (SkThing){entity->at, id, 0} : sk_nothing();
}

static bool has_tag(void *host, SkThing entity, int32_t tag) {
    return entity.id < TOY_MAX_ENTITIES && ((Toy *)host)->entities[entity.id].tags >> tag & 1;
}

static int candidates(void *host, const int32_t *tags, int tag_count,
                      SkThing out[SK_MAX_CANDIDATES]) {
    Toy *toy = host;
    toy->queries++;
    toy->tags_asked = tag_count;
    int count = 0;
    for (int32_t id = 0; id < TOY_MAX_ENTITIES; id++) {
        out[count] = recall(host, id);
        bool matches = out[count].id == id;
        for (int i = 0; i < tag_count && matches; i++) {
            matches = has_tag(host, out[count], tags[i]);
        }
        count += matches;
    }
    return count;
}

static SkValue first_enemy(void *host, const SkValue *arguments, uint32_t data) {
    (void)arguments, (void)data;
    Toy *toy = host;
    toy->sense_reads++;
    for (int32_t id = 0; id < TOY_MAX_ENTITIES; id++) {
        if (toy->entities[id].tags & TOY_ENEMY) {
            return (SkValue){.thing = recall(host, id)};
        }
    }
    return (SkValue){.thing = sk_nothing()};
}

static SkValue place(void *host, const SkValue *arguments, uint32_t data) {
    (void)host, (void)arguments;
    return (SkValue){.thing = sk_point((SkVec2){(float)data, 0})};
}

static SkValue twice(void *host, const SkValue *arguments, uint32_t data) {
    (void)data;
    ((Toy *)host)->sense_reads++;
    return (SkValue){.number = 2 * arguments[0].number};
}

static float health_of(void *host, SkThing thing, uint32_t data) {
    (void)data;
    return thing.id < 0 ? NAN : ((Toy *)host)->entities[thing.id].health;
}

#define FACT(field)                                                                                \
    { .name = #field, .parameters = "", .result = SK_NUMBER, .data = offsetof(Toy, field) }

static const SkSense SENSES[] = {
    FACT(health),
    FACT(max_health),
    FACT(enemies),
    FACT(time),
    FACT(a),
    FACT(b),
    FACT(c),
    {.name = "nearest_enemy",
     .parameters = "",
     .result = SK_THING,
     .read = first_enemy,
     .needs = 1},
    {.name = "self", .parameters = "", .result = SK_THING, .read = place},
    {.name = "base", .parameters = "", .result = SK_THING, .read = place, .data = 3},
    {.name = "enemy_base", .parameters = "", .result = SK_THING, .read = place, .data = 60},
    {.name = "twice", .parameters = "n", .result = SK_NUMBER, .read = twice, .needs = 2},
};

static const SkMember MEMBERS[] = {{.name = "health", .read = health_of}};
static const char *const TAGS[] = {"enemy", "ally", "healer"};

static SkStatus needs_target(void *host, const SkCall *call) {
    (void)host;
    return call->arguments[0].thing.id == SK_NOTHING ? SK_FAILURE : SK_RUNNING;
}

static SkStatus end_in_time(const SkCall *call, SkStatus ending) {
    int32_t *ticks = call->state;
    return (float)(*ticks)++ < call->arguments[1].number ? SK_RUNNING : ending;
}

static SkStatus win(void *host, const SkCall *call) {
    (void)host;
    return end_in_time(call, SK_SUCCESS);
}

static SkStatus lose(void *host, const SkCall *call) {
    (void)host;
    return end_in_time(call, SK_FAILURE);
}

static const SkAction ACTIONS[] = {
    {.name = "idle", .parameters = ""},
    {.name = "go", .parameters = "n"},
    {.name = "win", .parameters = "nn", .state_size = sizeof(int32_t), .check = win},
    {.name = "lose", .parameters = "nn", .state_size = sizeof(int32_t), .check = lose},
    {.name = "attack",
     .parameters = "t",
     .check = needs_target,
     .needs = 4,
     .usage = "attack(thing)"},
    {.name = "flee", .parameters = "t", .check = needs_target},
    {.name = "patrol", .parameters = "t+", .state_size = sizeof(int32_t)},
};

static void post(void *host, int32_t channel, SkValue value) {
    Toy *toy = host;
    toy->posts++;
    toy->posted_channel = channel;
    toy->posted = value;
}

const SkHost TOY_HOST = {
    .vocabulary = {.senses = SENSES,
                   .sense_count = SK_COUNT(SENSES),
                   .members = MEMBERS,
                   .member_count = SK_COUNT(MEMBERS),
                   .tags = TAGS,
                   .tag_count = SK_COUNT(TAGS),
                   .x_offset = offsetof(Toy, x),
                   .y_offset = offsetof(Toy, y),
                   .has_tag = has_tag,
                   .candidates = candidates,
                   .recall = recall},
    .actions = ACTIONS,
    .action_count = SK_COUNT(ACTIONS),
    .post = post,
};

static void require(bool ok, const char *message) {
    if (!ok) {
        fprintf(stderr, "%s\n", message);
        abort();
    }
}

cJSON *toy_json(const char *text) {
    char *quoted = sk_format("%s", text);
    for (char *c = quoted; (c = strchr(c, '\'')); c++) {
        *c = '"';
    }
    SkError error = {0};
    cJSON *json = sk_json_parse(quoted, "toy.json", &error);
    free(quoted);
    require(json, error.text);
    return json;
}

bool toy_compile(Toy *toy, const char *json) {
    cJSON *document = toy_json(json);
    const SkBrainDef def = {.source = sk_json_root(document, "toy.json"),
                            .host = &TOY_HOST,
                            .findings = &toy->findings};
    toy->error = toy->findings = (SkError){0};
    toy->brain = sk_brain_compile(&def, &toy->arena, &toy->error);
    cJSON_Delete(document);
    return toy->brain;
}

Toy *toy_with(const char *json) {
    Toy *toy = sk_alloc(1, sizeof *toy);
    toy->health = toy->max_health = 100;
    toy->random = sk_pcg_seed(1, 1);
    require(toy_compile(toy, json), toy->error.text);
    require(sk_brain_state_size(toy->brain) <= TOY_STATE_BYTES, "the brain is too large");
    return toy;
}

void toy_free(Toy *toy) {
    sk_arena_free(&toy->arena);
    free(toy);
}

SkThinker toy_thinker(Toy *toy) {
    toy->time = sk_seconds(toy->tick);
    return (SkThinker){{toy, toy, &toy->random}, toy->state, toy->tick, toy->tracer};
}

static void tell_decision(Toy *toy) {
    const size_t used = strlen(toy->story), room = sizeof toy->story - used;
    const SkDecision *decision = &toy->decision;
    const SkValue *first = decision->call.arguments;
    const char *gap = used ? " " : "";
    if (decision->call.argument_count == 0) {
        snprintf(toy->story + used, room, "%s-", gap);
    } else if (ACTIONS[decision->action].parameters[0] == SK_THING) {
        snprintf(toy->story + used, room, "%s%d", gap, first->thing.id);
    } else {
        snprintf(toy->story + used, room, "%s%g", gap, (double)first->number);
    }
    toy->tick++;
}

const char *toy_play(Toy *toy, int ticks) {
    toy->story[0] = '\0';
    for (int i = 0; i < ticks; i++) {
        const SkThinker thinker = toy_thinker(toy);
        sk_brain_decide(toy->brain, &thinker, &toy->decision);
        tell_decision(toy);
    }
    return toy->story;
}

const char *toy_step(Toy *toy, SkPace pace) {
    toy->story[0] = '\0';
    const SkThinker thinker = toy_thinker(toy);
    sk_brain_step(toy->brain, &thinker, pace, &toy->decision);
    tell_decision(toy);
    return toy->story;
}
