// Loads the plug-ins and outside programs that the command line names.
#include "cli/args/extensions.h"

#include "cli/print/text.h"
#include "game/extensions/extensions.h"
#include "lab/runner/interrupt.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_FORFEITS_TOLD = 10,
    LONGEST_TIMEOUT = 86400
};

static void warn_of_forfeit(void *count, const char *why) {
    const int earlier = atomic_fetch_add((atomic_int *)count, 1);
    if (earlier <= MOST_FORFEITS_TOLD) {
        flockfile(stderr);
        cli_put(stderr, earlier < MOST_FORFEITS_TOLD ? why : "Further forfeits are only counted.");
        fputc('\n', stderr);
        funlockfile(stderr);
    }
}

static const char *unversioned_program(const CliArgs *args) {
    return args->extensions ? args->extensions->unversioned : NULL;
}

static void warn_of_versions(const CliArgs *args) {
    const char *name = unversioned_program(args);
    if (name && args->shard.count > 1) {
        fprintf(stderr,
                "warning: %s has no version, so its shards won't merge into one epoch; name one, "
                "as in --agent '%s@1=...'\n",
                name, name);
    } else if (name) {
        cli_note(args,
                 "%s has no version, so its games are never reused or resumed; to name one: "
                 "--agent '%s@1=...'",
                 name, name);
    }
}

bool cli_load_extensions(CliArgs *args, SkError *error) {
    const CliList plugins = cli_values(args, &CLI_PLUGIN), programs = cli_values(args, &CLI_AGENT);
    const char *timeout = cli_value(args, &CLI_AGENT_TIMEOUT, "10");
    char *end = NULL;
    const double seconds = strtod(timeout, &end);
    if (*end || !(seconds >= 0.001 && seconds <= LONGEST_TIMEOUT)) {
        return sk_reject(error,
                         "--agent-timeout: \"%s\" is not a number of seconds from 0.001 to %d",
                         timeout, LONGEST_TIMEOUT);
    }
    if (plugins.count + programs.count == 0) {
        return true;
    }
    const SkExtensionsDef def = {.plugins = plugins.items,
                                 .plugin_count = plugins.count,
                                 .programs = programs.items,
                                 .program_count = programs.count,
                                 .timeout_ms = (int)(seconds * 1000),
                                 .interrupted = lab_interrupted,
                                 .forfeited = warn_of_forfeit,
                                 .context = SK_NEW(&args->arena, atomic_int, 1)};
    args->extensions = sk_extensions_create(&def, error);
    warn_of_versions(args);
    return args->extensions;
}

const char *cli_resume_advice(const CliArgs *args) {
    return unversioned_program(args)
               ? "as a program has no version, the same command plays its games all over again"
               : "the same command plays the rest";
}
