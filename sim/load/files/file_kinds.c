// Tells JSON files apart by their content, so that users need no naming scheme.
#include "sim/load/files/files.h"

// Keys that identify a file's kind; the first row that matches wins. A lineup's keys are type and
// agent names, which can be almost anything, so the most reliable rows come first.
static const struct {
    SkFileKind kind;
    const char *keys[10];
} KIND_KEYS[] = {
    {SK_BRAIN_FILE, {"method", "do", "use"}},
    {SK_SCENARIO_FILE, {"map", "extends", "types", "time_limit"}},
    {SK_LINEUP_FILE, {"default", "all", "agents", "switches"}},
    {SK_SUITE_FILE, {"suite"}},
    {SK_SCENARIO_FILE, {"red", "blue", "objective", "doors"}},
    {SK_BRAIN_FILE, {"if", "params", "root", "states", "options", "sequence", "selector", "test"}},
    {SK_BRAIN_FILE, {"variables", "squad_variables", "messages", "subtrees"}},
    {SK_LINEUP_FILE, {"set"}},
};

static bool find_kind_by_keys(const cJSON *document, SkFileKind *kind) {
    for (size_t row = 0; row < SK_COUNT(KIND_KEYS) && cJSON_IsObject(document); row++) {
        for (const char *const *key = KIND_KEYS[row].keys; *key; key++) {
            if (cJSON_HasObjectItem(document, *key)) {
                *kind = KIND_KEYS[row].kind;
                return true;
            }
        }
    }
    return false;
}

static bool holds_node(const cJSON *member) {
    const cJSON *inner = cJSON_IsArray(member) ? member->child : member;
    return sk_document_kind(inner, SK_LINEUP_FILE) == SK_BRAIN_FILE;
}

SkFileKind sk_document_kind(const cJSON *document, SkFileKind otherwise) {
    SkFileKind kind = otherwise;
    if (find_kind_by_keys(document, &kind)) {
        return kind;
    }
    // A brain's root may be any composite or decorator, and no entry of a lineup holds a node.
    for (const cJSON *member = cJSON_IsObject(document) ? document->child : NULL; member;
         member = member->next) {
        if (holds_node(member)) {
            return SK_BRAIN_FILE;
        }
    }
    return otherwise;
}

const char *sk_why_foreign(const cJSON *document, const cJSON *types) {
    if (cJSON_HasObjectItem(document, "tiledversion") ||
        cJSON_HasObjectItem(document, "tilesets")) {
        return "it is from Tiled, and Skirmish reads Moving AI maps";
    }
    int members = 0, familiar = 0;
    bool only_entries = true;
    for (const cJSON *member = document->child; member; member = member->next) {
        const bool is_entry =
            cJSON_HasObjectItem(member, "brain") || cJSON_HasObjectItem(member, "with");
        members++;
        familiar += is_entry || holds_node(member) || cJSON_HasObjectItem(types, member->string);
        only_entries &= is_entry || cJSON_IsString(member);
    }
    return find_kind_by_keys(document, &(SkFileKind){0}) || only_entries || 3 * familiar >= members
               ? NULL
               : "its keys are not those of a scenario, a suite, a brain or a lineup";
}
