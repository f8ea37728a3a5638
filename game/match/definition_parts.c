// Splits a match's definition into an outline and shared parts, and joins them again.
#include "game/match/definition_parts.h"

#include "sim/load/files/canonical_json.h"
#include "sim/world/scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define KEY "$part"
static const char OPENING[] = "{\"" KEY "\":\"", CLOSING[] = "\"}";

enum {
    HASH_DIGITS = 16,
    REFERENCE_LENGTH = sizeof OPENING - 1 + HASH_DIGITS + sizeof CLOSING - 1,
    SHORTEST_PART = 2 * REFERENCE_LENGTH
};

cJSON *sk_part_reference(SkInterner *parts, const char *text) {
    const uint64_t hash = XXH3_64bits(text, strlen(text));
    sk_intern_as(parts, hash, text, strlen(text));
    char digits[HASH_DIGITS + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    cJSON *reference = sk_allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(reference, KEY, digits);
    return reference;
}

const char *sk_part_text(SkInterner *parts, const cJSON *node) {
    const char *digits = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(node, KEY));
    return digits ? sk_interned(parts, strtoull(digits, NULL, 16)) : NULL;
}

// Queries read a squad's settings from the stored outline.
static bool is_squad(const cJSON *member) {
    bool found = false;
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        found |= strcmp(member->string, sk_squad_name(squad)) == 0;
    }
    return found;
}

static void move_members(cJSON *object, SkInterner *parts) {
    for (cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next) {
        char *text = sk_canonical_text(member);
        if (strlen(text) >= SHORTEST_PART && !is_squad(member)) {
            cJSON *reference = sk_part_reference(parts, text);
            reference->string = member->string;
            member->string = NULL;
            cJSON_ReplaceItemViaPointer(object, member, reference);
            member = reference;
        }
        free(text);
    }
}

char *sk_outline_write(cJSON *definition, SkInterner *parts) {
    for (cJSON *match = definition; match; match = cJSON_GetObjectItem(match, "past")) {
        move_members(cJSON_GetObjectItem(match, "scenario"), parts);
        move_members(cJSON_GetObjectItem(match, "brains"), parts);
    }
    return sk_canonical_text(definition);
}

// A string can't be mistaken for one, since JSON escapes the quotes in it.
const char *sk_outline_next(const char *text, uint64_t *hash) {
    for (; (text = strstr(text, OPENING)); text++) {
        const char *digits = text + strlen(OPENING);
        if (strspn(digits, "0123456789abcdef") == HASH_DIGITS &&
            strncmp(digits + HASH_DIGITS, CLOSING, strlen(CLOSING)) == 0) {
            *hash = strtoull(digits, NULL, 16);
            return text;
        }
    }
    return NULL;
}

char *sk_outline_fill(const char *outline, SkPartFinder *find, void *context) {
    char *whole = NULL;
    size_t size = 0;
    FILE *stream = sk_allocated(open_memstream(&whole, &size));
    uint64_t hash = 0;
    for (const char *next; (next = sk_outline_next(outline, &hash));
         outline = next + REFERENCE_LENGTH) {
        const char *part = find(context, hash);
        fwrite(outline, 1, (size_t)(next - outline) + (part ? 0 : REFERENCE_LENGTH), stream);
        fputs(part ? part : "", stream);
    }
    fputs(outline, stream);
    fclose(stream);
    return sk_allocated(whole);
}
