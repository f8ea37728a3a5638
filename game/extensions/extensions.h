// Users' own code: plug-ins and outside programs. Only a command line names them. A definition
// records which ones a match needs, but nothing that could find or start them.
#pragma once

#include "game/match/match.h"
#include "sim/base/name_table.h"

enum {
    SK_MAX_PLUGINS = 16
};

typedef struct {
    const char *const *plugins; // paths
    int plugin_count;
    const char *const *programs; // NAME=COMMAND or NAME@VERSION=COMMAND
    int program_count;
    int timeout_ms; // for a program's every answer
    // When it holds, waiting for a program fails the game, with no forfeit. May be NULL.
    bool (*interrupted)(void);
    // Hears why a game was forfeited, on the thread that played it. May be NULL.
    void (*forfeited)(void *context, const char *why);
    void *context;
} SkExtensionsDef;

typedef struct {
    const char *file; // without its folder
    uint64_t hash;    // of its bytes
    void *library;
    const struct SkPlugin *tables;
} SkLoadedPlugin;

struct SkExtensions {
    SkExtensionsDef def;
    SkLoadedPlugin plugins[SK_MAX_PLUGINS];
    int plugin_count;
    SkNames commands;        // by program
    SkNames brains;          // by program: the cJSON that stands for it in lineups
    const char *unversioned; // a program whose games are never reused; NULL if there is none
    SkArena arena;
};

// Loads the plug-ins, and starts no program yet. Must outlive its matches. NULL on errors.
SkExtensions *sk_extensions_create(const SkExtensionsDef *def, SkError *error);
void sk_extensions_destroy(SkExtensions *extensions);

// Adds their methods, senses and actions.
void sk_extend_host(const SkExtensions *extensions, SkHost *host, SkArena *arena);

// extension_use.c
// A bit for each plug-in that these brains use; `needs` are those of other expressions.
uint32_t sk_plugins_used(const SkMatch *match, const SkMatchBrain *brains, int count,
                         uint32_t needs);
// The hash with these plug-ins' bytes mixed in, whatever their order.
uint64_t sk_hash_with_plugins(const SkMatch *match, uint64_t hash, uint32_t plugins);
// Writes into the match's definition which plug-ins and programs it needs.
void sk_note_extensions(SkMatch *match, cJSON *definition);
// Rejects a stored definition that needs a plug-in that isn't loaded, or any program.
bool sk_require_extensions(const SkExtensions *extensions, const cJSON *definition,
                           const char *file, SkError *error);

// The bit of `needs` that marks a plug-in's senses and actions.
static inline uint32_t sk_plugin_need(int plugin) {
    return 1u << (32 - SK_MAX_PLUGINS + plugin);
}
