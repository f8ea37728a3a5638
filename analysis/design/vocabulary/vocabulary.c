// Builds the design vocabulary from the built-in phrases, the host's tables, the scenarios' tags
// and the user's file.
#include "analysis/design/vocabulary/vocabulary.h"

#include "analysis/design/vocabulary/phrase.h"
#include "game/extensions/extensions.h"
#include "sim/objectives/objective.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PHRASES = 2000,
    MOST_PHRASE_BYTES = 400,
    MOST_HOLES = 6
};

// Of phrases for table rows that no built-in phrase uses: the engine's, and the user's own.
static const double RARE = 0.01, COMMON = 1;

typedef struct {
    Vocabulary *vocabulary;
    SkMatch *const *matches;
    size_t match_count;
} Builder;

static void add(Vocabulary *vocabulary, Phrase phrase) {
    vocabulary->phrases = sk_reserve(vocabulary->phrases, &vocabulary->capacity,
                                     vocabulary->count + 1, sizeof phrase);
    vocabulary->phrases[vocabulary->count++] = phrase;
}

static void add_between(Vocabulary *vocabulary, PhraseKind kind, double weight, const char *before,
                        const char *text, const char *after) {
    add(vocabulary,
        (Phrase){kind, weight, sk_arena_format(&vocabulary->arena, "%s%s%s", before, text, after),
                 NULL});
}

// Leaves its weight at 0, for settle() to remove.
static bool drop_word(Vocabulary *vocabulary, const char *word) {
    bool found = false;
    for (size_t i = 0; i < vocabulary->count; i++) {
        if (mentions(vocabulary->phrases[i].text, word)) {
            vocabulary->phrases[i].weight = 0;
            found = true;
        }
    }
    return found;
}

static bool can_fill(const Vocabulary *vocabulary, const char *text) {
    Hole hole;
    for (; (text = strchr(text, '{')) && hole_read(text, &hole); text = hole.end) {
        if (hole.kind != KIND_COUNT && !vocabulary_has(vocabulary, hole.kind)) {
            return false;
        }
    }
    return true;
}

// Removes the phrases that have no weight or a hole that nothing fills, and sums the weights.
static void settle(Vocabulary *vocabulary) {
    for (int kind = KIND_COUNT - 1; kind >= 0; kind--) {
        vocabulary->totals[kind] = 0;
        for (size_t i = 0; i < vocabulary->count; i++) {
            Phrase *phrase = &vocabulary->phrases[i];
            if ((int)phrase->kind == kind) {
                phrase->weight *= can_fill(vocabulary, phrase->text);
                vocabulary->totals[kind] += phrase->weight;
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < vocabulary->count; i++) {
        vocabulary->phrases[kept] = vocabulary->phrases[i];
        kept += vocabulary->phrases[i].weight > 0;
    }
    vocabulary->count = kept;
}

static bool is_in_builtin_phrase(const char *name) {
    for (size_t i = 0; i < BUILTIN_PHRASE_COUNT; i++) {
        if (mentions(BUILTIN_PHRASES[i].text, name)) {
            return true;
        }
    }
    return false;
}

// The name with a hole for each argument that it must have.
static const char *call_of(Vocabulary *vocabulary, const char *name, const char *parameters) {
    const size_t count = parameters ? strcspn(parameters, "|+") : 0;
    const char *text = name;
    for (size_t i = 0; i < count; i++) {
        const char *hole = parameters[i] == SK_NUMBER    ? "number"
                           : parameters[i] == SK_THING   ? "thing"
                           : parameters[i] == SK_ABILITY ? "ability"
                                                         : "type";
        text = sk_arena_format(&vocabulary->arena, "%s%s{%s}%s", text, i ? ", " : "(", hole,
                               i + 1 == count ? ")" : "");
    }
    return text;
}

static double weight_of(uint32_t needs) {
    return needs >= sk_plugin_need(0) ? COMMON : RARE;
}

static void add_sense(Vocabulary *vocabulary, const SkSense *sense, double weight) {
    const char *call = call_of(vocabulary, sense->name, sense->parameters);
    if (sense->result == SK_NUMBER) {
        add_between(vocabulary, KIND_SITUATION, weight, "", call, " > {number}");
        add_between(vocabulary, KIND_SITUATION, weight, "", call, " < {number}");
        add_between(vocabulary, KIND_CURVE, weight, "linear(", call, ", {number}, {number})");
    } else if (sense->result == SK_THING) {
        add_between(vocabulary, strchr(call, '{') ? KIND_MOVE : KIND_PLACE, weight,
                    strchr(call, '{') ? "move_to(" : "", call, strchr(call, '{') ? ")" : "");
    }
}

static bool is_variable(const SkRulesDef *rules, const char *name) {
    return sk_find_row(name, rules->variables, (size_t)rules->variable_count,
                       sizeof *rules->variables) >= 0;
}

static void add_table_rows(Vocabulary *vocabulary, const SkMatch *match) {
    const SkHost *host = &match->host;
    for (size_t i = 0; i < host->vocabulary.sense_count; i++) {
        const SkSense *sense = &host->vocabulary.senses[i];
        if (!is_in_builtin_phrase(sense->name)) {
            add_sense(vocabulary, sense,
                      is_variable(&match->scenario.rules, sense->name) ? COMMON
                                                                       : weight_of(sense->needs));
        }
    }
    for (size_t i = 0; i < host->vocabulary.member_count; i++) {
        const char *name = host->vocabulary.members[i].name;
        if (!is_in_builtin_phrase(name)) {
            add_between(vocabulary, KIND_TARGET_VALUE, RARE, "it.", name, "");
        }
    }
    for (size_t i = 0; i < host->action_count; i++) {
        const SkAction *action = &host->actions[i];
        if (!is_in_builtin_phrase(action->name)) {
            add_between(vocabulary, KIND_ACTION, weight_of(action->needs), "",
                        call_of(vocabulary, action->name, action->parameters), "");
        }
    }
}

// KIND_COUNT for a tag that nothing has, or that tells no agents apart.
static PhraseKind kind_of_tag(const SkScenario *scenario, int tag) {
    const SkRulesDef *rules = &scenario->rules;
    if (rules->ability_of && rules->ability_of[tag] >= 0) {
        return KIND_ABILITY;
    }
    if (sk_lists_tag(rules->builtin_tags, SK_TAG_PROP + 1, tag)) {
        return KIND_COUNT;
    }
    int agents = 0;
    for (int i = 0; i < scenario->agent_count; i++) {
        agents += sk_lists_tag(scenario->agents[i].tags, scenario->agents[i].tag_count, tag);
    }
    for (int i = 0; i < rules->prop_count && agents == 0; i++) {
        if (sk_lists_tag(rules->props[i].tags, rules->props[i].tag_count, tag)) {
            return KIND_PROP;
        }
    }
    return agents > 0 && agents < scenario->agent_count ? KIND_TYPE : KIND_COUNT;
}

// The tag as an expression spells it.
static const char *text_of_tag(const SkScenario *scenario, int tag, SkArena *arena) {
    const char *name = scenario->tag_names[tag];
    return sk_arena_format(arena, name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")] ? "'%s'" : "%s",
                           name);
}

// An ability with a range is aimed at what it affects; one without would ignore a target.
static void add_aimed_uses(Vocabulary *vocabulary, const SkScenario *scenario, int tag) {
    const SkAbilityDef *ability = &scenario->rules.abilities[scenario->rules.ability_of[tag]];
    const SkFilter affects = ability->effect.affects;
    SkArena *arena = &vocabulary->arena;
    const char *prop = NULL;
    bool enemies = true, allies = true;
    for (const int32_t *other = affects.tags; other < affects.tags + affects.count; other++) {
        enemies &= *other != SK_TAG_ALLY && *other != ~SK_TAG_ENEMY;
        allies &= *other != SK_TAG_ENEMY && *other != ~SK_TAG_ALLY;
        if (*other > SK_TAG_ENEMY && (*other == scenario->rules.builtin_tags[SK_TAG_PROP] ||
                                      kind_of_tag(scenario, *other) == KIND_PROP)) {
            prop = text_of_tag(scenario, *other, arena);
        }
    }
    const struct {
        double weight;
        const char *text, *name;
    } targets[] = {{2 * (enemies && !prop), "{enemy}", "an enemy"},
                   {allies && !prop, "{ally}", "an ally"},
                   {2 * (prop != NULL), sk_arena_format(arena, "nearest(%s)", prop ? prop : ""),
                    sk_arena_format(arena, "the nearest %s", prop ? prop : "")}};
    for (size_t i = 0; ability->range > 0 && i < SK_COUNT(targets); i++) {
        add(vocabulary,
            (Phrase){
                KIND_AID, targets[i].weight / scenario->rules.ability_count,
                sk_arena_format(arena, "use(%s, %s)", text_of_tag(scenario, tag, arena),
                                targets[i].text),
                sk_arena_format(arena, "use %s on %s", scenario->tag_names[tag], targets[i].name)});
    }
}

// In `enemy and base`, a sense hides the type of that name, so the phrases have to ask is().
static void spell_out_type_tests(Vocabulary *vocabulary) {
    static const char SHORT[] = " and {type}";
    for (Phrase *phrase = vocabulary->phrases; phrase < vocabulary->phrases + vocabulary->count;
         phrase++) {
        const char *at = strstr(phrase->text, SHORT);
        if (at) {
            phrase->text =
                sk_arena_format(&vocabulary->arena, "%.*s and is(it, {type})%s",
                                (int)(at - phrase->text), phrase->text, at + strlen(SHORT));
        }
    }
}

static void add_tags(const Builder *builder) {
    Vocabulary *vocabulary = builder->vocabulary;
    SkNames added = {0};
    for (size_t i = 0; i < builder->match_count; i++) {
        const SkScenario *scenario = &builder->matches[i]->scenario;
        const SkVocabulary *names = &builder->matches[i]->host.vocabulary;
        for (int tag = SK_TAG_ENEMY + 1; tag < scenario->tag_count; tag++) {
            const PhraseKind kind = kind_of_tag(scenario, tag);
            const char *name = sk_arena_text(&vocabulary->arena, scenario->tag_names[tag]);
            if (kind == KIND_COUNT || strpbrk(name, "{}") ||
                !sk_names_claim(&added, name, &vocabulary->arena)) {
                continue;
            }
            add(vocabulary,
                (Phrase){kind, COMMON, text_of_tag(scenario, tag, &vocabulary->arena), name});
            if (kind == KIND_ABILITY) {
                add_aimed_uses(vocabulary, scenario, tag);
            } else if (kind == KIND_TYPE && sk_find_row(name, names->senses, names->sense_count,
                                                        sizeof *names->senses) >= 0) {
                spell_out_type_tests(vocabulary);
            }
        }
    }
}

// Drops the words for what none of the scenarios has.
static void drop_idle_words(const Builder *builder) {
    bool heals = false, supplies = false, melee = false, carries = false, flags = false;
    bool attacker = false, hunts = false, always_hunts = true, objectives_differ = false;
    for (size_t i = 0; i < builder->match_count; i++) {
        const SkScenario *scenario = &builder->matches[i]->scenario;
        for (int agent = 0; agent < scenario->agent_count; agent++) {
            const SkStats *stats = &scenario->agents[agent].stats;
            heals |= stats->heal_amount > 0;
            supplies |= stats->supply_amount > 0;
            melee |= stats->damage > 0 && stats->range <= SK_MELEE_RANGE;
        }
        const SkObjective *objective = SK_OBJECTIVES[scenario->rules.objective.row].rules;
        objectives_differ |=
            scenario->rules.objective.row != builder->matches[0]->scenario.rules.objective.row;
        carries |= objective->offers != NULL;
        flags |= objective->place_tag == SK_TAG_FLAG;
        attacker |= scenario->rules.objective.attacker >= 0;
        hunts |= objective->hunters != SK_NONE_HUNT;
        always_hunts &= objective->hunters == SK_ALL_HUNT;
    }
    const struct {
        bool matters;
        const char *words[2];
    } groups[] = {
        {heals, {"heal", "heal_amount"}},          {supplies, {"resupply", "supply_amount"}},
        {melee, {"under_melee", "under_ranged"}},  {carries, {"carrying", "deliver"}},
        {flags, {"own_flag", "enemy_flag"}},       {attacker, {"attacking", "defending"}},
        {hunts && !always_hunts, {"hunting", ""}}, {objectives_differ, {OBJECTIVE_PHRASE, ""}}};
    for (size_t i = 0; i < 2 * SK_COUNT(groups); i++) {
        if (!groups[i / 2].matters) {
            drop_word(builder->vocabulary, groups[i / 2].words[i % 2]);
        }
    }
}

static cJSON *probe_of(PhraseKind kind, const char *text, SkArena *arena) {
    cJSON *node = cJSON_CreateObject();
    const char *probe = PHRASE_KINDS[kind].probe, *arrow = strstr(text, "-> ");
    if (probe) {
        cJSON_AddStringToObject(node, "if", sk_arena_format(arena, "%s%s)", probe, text));
    } else if (kind == KIND_RULE && arrow) {
        cJSON_AddStringToObject(
            node, "if",
            arrow > text ? sk_arena_format(arena, "%.*s", (int)(arrow - text), text) : "true");
        cJSON_AddStringToObject(node, "do", arrow + strlen("-> "));
    } else {
        cJSON_AddStringToObject(node, "do", text);
    }
    return node;
}

// Whether one way to fill its holes compiles in every scenario.
static bool compiles(const Builder *builder, const Phrase *phrase, SkError *error) {
    Drawer drawer = {builder->vocabulary, sk_pcg_seed(0, 0), {0}};
    const char *text = draw_holes(&drawer, phrase->text);
    cJSON *node = probe_of(phrase->kind, text, &drawer.arena);
    bool ok = true;
    for (size_t i = 0; ok && i < builder->match_count; i++) {
        const SkBrainDef def = {.source = sk_json_root(node, text),
                                .host = &builder->matches[i]->host};
        ok = sk_brain_compile(&def, &drawer.arena, error) != NULL;
    }
    cJSON_Delete(node);
    sk_arena_free(&drawer.arena);
    return ok;
}

// Later kinds first, so that each phrase is tried with fills that are known to compile.
static void drop_unknown_names(const Builder *builder) {
    Vocabulary *vocabulary = builder->vocabulary;
    for (int kind = KIND_COUNT - 1; kind >= 0; kind--) {
        settle(vocabulary);
        for (size_t i = 0; i < vocabulary->count; i++) {
            Phrase *phrase = &vocabulary->phrases[i];
            if ((int)phrase->kind == kind && !compiles(builder, phrase, &(SkError){0})) {
                phrase->weight = 0;
            }
        }
    }
    settle(vocabulary);
}

static bool check_holes(const Phrase *phrase, const SkJson *at, SkError *error) {
    if (strlen(phrase->text) > MOST_PHRASE_BYTES) {
        return sk_json_reject(at, error, "a phrase has at most %d bytes", MOST_PHRASE_BYTES);
    }
    if (phrase->kind == KIND_RULE && !strstr(phrase->text, "-> ")) {
        return sk_json_reject(at, error, "write a rule as \"CONDITION -> ACTION\"");
    }
    Hole hole;
    int count = 0;
    for (const char *text = phrase->text; (text = strchr(text, '{')); text = hole.end) {
        if (!hole_read(text, &hole)) {
            return sk_json_reject(at, error,
                                  "a hole is a kind of phrase or a rising range, such as {enemy} "
                                  "or {0.5..2}");
        }
        if (hole.kind <= phrase->kind) {
            return sk_json_reject(at, error, "a phrase of kind %s can't hold {%s}",
                                  PHRASE_KINDS[phrase->kind].name, PHRASE_KINDS[hole.kind].name);
        }
        if (++count > MOST_HOLES) {
            return sk_json_reject(at, error, "a phrase has at most %d holes", MOST_HOLES);
        }
    }
    return true;
}

static bool read_phrase(const Builder *builder, PhraseKind kind, const SkJson *at, SkError *error) {
    static const char *const KEYS[] = {"text", "weight", "name", NULL};
    Vocabulary *vocabulary = builder->vocabulary;
    const bool full = cJSON_IsObject(at->node);
    const SkJson text = full ? sk_json_get(at, "text") : *at;
    const SkJson weight = sk_json_get(at, "weight"), name = sk_json_get(at, "name");
    Phrase phrase = {.kind = kind, .text = ""};
    float share = (float)COMMON;
    if ((full && !sk_json_keys(at, KEYS, error)) || !sk_json_present(&text, error) ||
        !sk_json_string(&text, &phrase.text, error) ||
        !sk_json_float(&weight, 0.001f, 1000, &share, error) ||
        !sk_json_string(&name, &phrase.name, error) || !check_holes(&phrase, &text, error)) {
        return false;
    }
    if (phrase.name && !*phrase.name) {
        return sk_json_reject(&name, error, "it is empty; write a name, or leave this key out");
    }
    if (vocabulary->count >= MOST_PHRASES) {
        return sk_json_reject(at, error, "a vocabulary has at most %d phrases", MOST_PHRASES);
    }
    if (!can_fill(vocabulary, phrase.text)) {
        return sk_json_reject(&text, error, "nothing in these scenarios fills one of its holes");
    }
    SkError faults = {0};
    if (!compiles(builder, &phrase, &faults)) {
        return sk_json_reject(&text, error, "%.*s", (int)strcspn(faults.text, "\n"), faults.text);
    }
    phrase.weight = cJSON_IsNumber(weight.node) ? weight.node->valuedouble : COMMON;
    phrase.text = sk_arena_text(&vocabulary->arena, phrase.text);
    phrase.name = phrase.name ? sk_arena_text(&vocabulary->arena, phrase.name) : NULL;
    add(vocabulary, phrase);
    vocabulary->totals[kind] += phrase.weight;
    return true;
}

// The lists of one kind: `replace` takes the place of its phrases, and `add` joins them.
static bool read_kind(const Builder *builder, const SkJson *root, PhraseKind kind, SkError *error) {
    Vocabulary *vocabulary = builder->vocabulary;
    const SkJson tables[] = {sk_json_get(root, "replace"), sk_json_get(root, "add")};
    for (size_t table = 0; table < SK_COUNT(tables); table++) {
        const SkJson list = sk_json_get(&tables[table], PHRASE_KINDS[kind].name);
        if (!sk_json_array(&list, error)) {
            return false;
        }
        for (size_t i = 0; table == 0 && list.node && i < vocabulary->count; i++) {
            vocabulary->phrases[i].weight *= vocabulary->phrases[i].kind != kind;
        }
        for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
            if (!read_phrase(builder, kind, &item, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_known_word(const SkMatch *match, const char *word) {
    const SkVocabulary *names = &match->host.vocabulary;
    return is_in_builtin_phrase(word) ||
           sk_find_row(word, names->tags, names->tag_count, sizeof *names->tags) >= 0;
}

// One that no search can do without, or KIND_COUNT.
static PhraseKind lacking_kind(const Vocabulary *vocabulary) {
    static const PhraseKind NEEDED[] = {KIND_ACTION, KIND_CONDITION, KIND_RULE};
    for (size_t i = 0; i < SK_COUNT(NEEDED); i++) {
        if (!vocabulary_has(vocabulary, NEEDED[i])) {
            return NEEDED[i];
        }
    }
    return KIND_COUNT;
}

static bool read_document(const Builder *builder, const SkJson *root, SkError *error) {
    static const char *const KEYS[] = {"add", "replace", "without", "note", NULL};
    const char *kinds[KIND_COUNT + 1] = {0};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        kinds[kind] = PHRASE_KINDS[kind].name;
    }
    const SkJson added = sk_json_get(root, "add"), replaced = sk_json_get(root, "replace"),
                 without = sk_json_get(root, "without");
    bool ok = sk_json_keys(root, KEYS, error) && sk_json_keys(&added, kinds, error) &&
              sk_json_keys(&replaced, kinds, error) && sk_json_array(&without, error);
    for (int kind = KIND_COUNT - 1; ok && kind >= 0; kind--) {
        ok = read_kind(builder, root, (PhraseKind)kind, error);
    }
    for (SkJson item = sk_json_first(&without); ok && item.node; item = sk_json_next(&item)) {
        const char *word = "";
        ok = sk_json_string(&item, &word, error) &&
             (drop_word(builder->vocabulary, word) || is_known_word(builder->matches[0], word) ||
              sk_json_reject(&item, error, "no phrase has the word \"%s\"", word));
    }
    settle(builder->vocabulary);
    const PhraseKind lacking = lacking_kind(builder->vocabulary);
    ok = ok && (lacking == KIND_COUNT ||
                sk_json_reject(root, error, "it leaves no %s to draw", PHRASE_KINDS[lacking].name));
    return ok;
}

bool vocabulary_build(Vocabulary *vocabulary, SkMatch *const *matches, size_t match_count,
                      const char *path, SkError *error) {
    const Builder builder = {vocabulary, matches, match_count};
    for (size_t i = 0; i < BUILTIN_PHRASE_COUNT; i++) {
        add(vocabulary, BUILTIN_PHRASES[i]);
    }
    add_table_rows(vocabulary, matches[0]);
    drop_idle_words(&builder);
    add_tags(&builder);
    drop_unknown_names(&builder);
    if (!path) {
        return true;
    }
    cJSON *document = sk_json_load(path, error);
    const SkJson root = sk_json_root(document, path);
    const bool ok = document && read_document(&builder, &root, error);
    cJSON_Delete(document);
    return ok;
}

static void copy_phrases(Vocabulary *vocabulary, const Vocabulary *source) {
    vocabulary->count = 0;
    for (size_t i = 0; i < source->count; i++) {
        add(vocabulary, source->phrases[i]);
    }
    settle(vocabulary);
}

static bool is_absent_tag(const Phrase *phrase, const Builder *builder) {
    bool absent = phrase->name && (phrase->kind == KIND_TYPE || phrase->kind == KIND_PROP);
    for (size_t i = 0; absent && i < builder->match_count; i++) {
        const SkScenario *scenario = &builder->matches[i]->scenario;
        const int tag = sk_find_row(phrase->name, scenario->tag_names, (size_t)scenario->tag_count,
                                    sizeof *scenario->tag_names);
        absent = tag >= 0 && kind_of_tag(scenario, tag) == KIND_COUNT;
    }
    return absent;
}

void vocabulary_narrow(Vocabulary *vocabulary, const Vocabulary *whole, SkMatch *const *matches,
                       size_t match_count) {
    const Builder builder = {vocabulary, matches, match_count};
    copy_phrases(vocabulary, whole);
    drop_idle_words(&builder);
    for (Phrase *phrase = vocabulary->phrases; phrase < vocabulary->phrases + vocabulary->count;
         phrase++) {
        phrase->weight *= phrase->kind != KIND_MISSION && !is_absent_tag(phrase, &builder);
    }
    settle(vocabulary);
    if (lacking_kind(vocabulary) != KIND_COUNT) {
        copy_phrases(vocabulary, whole);
    }
}

cJSON *vocabulary_document(const Vocabulary *vocabulary) {
    cJSON *document = cJSON_CreateObject(), *table = cJSON_AddObjectToObject(document, "replace");
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        cJSON *list = cJSON_AddArrayToObject(table, PHRASE_KINDS[kind].name);
        for (size_t i = 0; i < vocabulary->count; i++) {
            const Phrase *phrase = &vocabulary->phrases[i];
            if ((int)phrase->kind == kind) {
                cJSON *item = cJSON_CreateObject();
                cJSON_AddStringToObject(item, "text", phrase->text);
                cJSON_AddNumberToObject(item, "weight", phrase->weight);
                if (phrase->name) {
                    cJSON_AddStringToObject(item, "name", phrase->name);
                }
                cJSON_AddItemToArray(list, item);
            }
        }
    }
    return document;
}

void vocabulary_free(Vocabulary *vocabulary) {
    free(vocabulary->phrases);
    sk_arena_free(&vocabulary->arena);
}
