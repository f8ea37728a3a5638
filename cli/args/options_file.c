// Reads a command's operands and options from the JSON file of --file.
#include "cli/args/options_file.h"

#include "cli/args/output.h"
#include "cli/command.h"
#include "sim/load/files/canonical_json.h"
#include "sim/load/files/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Beyond this, a double can't hold every whole number.
#define LARGEST_EXACT 0x1p53

static const char *json_text(const cJSON *value, SkArena *arena) {
    char *printed = cJSON_IsString(value) ? NULL : sk_canonical_text(value);
    const char *text = sk_arena_text(arena, printed ? printed : value->valuestring);
    free(printed);
    return text;
}

static bool add_value(CliArgs *args, CliList *list, const SkJson *at, SkError *error) {
    const cJSON *node = at->node;
    if (cJSON_IsNumber(node) && fabs(node->valuedouble) >= LARGEST_EXACT) {
        return sk_json_reject(at, error, "a number this large loses digits; put it in quotes");
    }
    if (!cJSON_IsNumber(node) && !cJSON_IsObject(node) &&
        !(cJSON_IsString(node) && *node->valuestring)) {
        return sk_json_reject(at, error, "expected one value, as it would be typed");
    }
    list->items[list->count++] = json_text(node, &args->arena);
    return true;
}

// {"a": 1} is a=1; and where an option takes several, {"a": [1, 2]} is a=1,2.
static const char *assignment(const CliOption *option, const cJSON *member, SkArena *arena) {
    if (!cJSON_IsArray(member) || !strstr(option->value, "VALUES")) {
        return sk_arena_format(arena, "%s=%s", member->string, json_text(member, arena));
    }
    const char *list = json_text(member, arena);
    return sk_arena_format(arena, "%s=%.*s", member->string, (int)strlen(list) - 2, list + 1);
}

static bool read_values(CliArgs *args, const CliOption *option, const SkJson *at, CliList *list,
                        SkError *error) {
    list->items = SK_NEW(&args->arena, const char *, cJSON_GetArraySize(at->node) + 1);
    bool ok = true;
    if (!option->value) {
        bool wanted = false;
        ok = sk_json_bool(at, &wanted, error);
        list->count = wanted;
    } else if (option->repeats && cJSON_IsObject(at->node) && strchr(option->value, '=')) {
        for (const cJSON *member = at->node->child; member; member = member->next) {
            if (!sk_is_note(member)) {
                list->items[list->count++] = assignment(option, member, &args->arena);
            }
        }
    } else if (option->repeats && cJSON_IsArray(at->node)) {
        for (SkJson item = sk_json_first(at); item.node; item = sk_json_next(&item)) {
            ok &= add_value(args, list, &item, error);
        }
    } else {
        ok = add_value(args, list, at, error);
    }
    return ok;
}

// The stored command line spells the values out, as the file may change or be lost.
static void use_if_absent(CliArgs *args, const CliOption *option, CliList values, CliList *into) {
    if (into->count > 0) {
        return;
    }
    *into = values;
    for (int i = 0; i < values.count; i++) {
        if (option) {
            cli_extend_line(args, sk_arena_format(&args->arena, "--%s", option->name));
        }
        if (values.items[i]) {
            cli_extend_line(args, values.items[i]);
        }
    }
}

static bool read_member(CliArgs *args, const SkJson *member, SkError *error) {
    static const CliOption OPERANDS = {.value = "", .repeats = true};
    const CliCommand *command = args->command;
    const char *key = strcmp(command->operands, "GAME") == 0 ? "game" : "scenarios";
    const char *name = command->name;
    CliList values = {0};
    if (strcasecmp(member->key, "command") == 0) {
        return sk_json_string(member, &name, error) &&
               (strcasecmp(name, command->name) == 0 ||
                sk_json_reject(member, error, "this file is for `skirmish %s`", name));
    }
    const bool operands = strcasecmp(member->key, key) == 0;
    SkHint hint = {.typed = member->key};
    sk_hint_offer(&hint, key);
    for (int i = 0; command->options[i]; i++) {
        const CliOption *option = command->options[i];
        if (!operands && option != &CLI_FILE && strcasecmp(member->key, option->name) == 0) {
            // A file that someone sent must not run programs.
            if (option == &CLI_PLUGIN || option == &CLI_AGENT) {
                return sk_json_reject(member, error, "a file never runs code; type --%s instead",
                                      option->name);
            }
            if (option == &CLI_OVERWRITE) {
                return sk_json_reject(member, error, "a file can't allow that; type --overwrite");
            }
            const bool ok = read_values(args, option, member, &values, error);
            use_if_absent(args, option, values, &args->values[i]);
            return ok;
        }
        sk_hint_offer(&hint, option->name);
    }
    if (!operands) {
        return sk_json_reject(member, error, "%s has no such option%s", name, sk_hint_text(&hint));
    }
    const bool ok = read_values(args, &OPERANDS, member, &values, error);
    use_if_absent(args, NULL, values, &args->operands);
    return ok;
}

bool cli_read_options_file(CliArgs *args, const char *path, SkError *error) {
    cJSON *document = sk_json_load(path, error);
    const SkJson root = sk_json_root(document, path);
    if (document && sk_json_object(&root, error)) {
        for (SkJson member = sk_json_first(&root); member.node; member = sk_json_next(&member)) {
            if (!sk_is_note(member.node)) {
                read_member(args, &member, error);
            }
        }
    }
    cJSON_Delete(document);
    char *folder =
        realpath(sk_arena_format(&args->arena, "%s.", sk_path_folder(path, &args->arena)), NULL);
    args->folder = folder ? sk_arena_text(&args->arena, folder) : NULL;
    free(folder);
    return error->count == 0;
}
