// `skirmish studio`: serves the editor to a browser.
#include "web/server/studio/studio.h"

#include "cli/command.h"
#include "cli/print/text.h"
#include "lab/runner/interrupt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const CliOption PORT = {"port", "N", "where to listen (any free port)", false};

static bool serve(const CliArgs *args, Studio *studio, int port, SkError *error) {
    lab_defer_interrupts();
    HttpServer *server = http_open(port, studio_answer, studio, error);
    if (!server) {
        return false;
    }
    cli_note(args, "Editing %s. Open this address in a browser; Ctrl-C stops.", studio->folder);
    cli_print("%s\n", http_address(server));
    fflush(stdout);
    bool ok = true;
    while (ok && !lab_interrupted()) {
        ok = http_serve(server, error);
    }
    http_close(server);
    return ok;
}

static CliStatus studio(const CliArgs *args, SkError *error) {
    const char *typed = args->operands.count ? args->operands.items[0] : ".";
    int64_t port = 0;
    if (!cli_integer(args, &PORT, 1, UINT16_MAX, &port, error)) {
        return CLI_ERROR;
    }
    char *folder = chdir(typed) == 0 ? getcwd(NULL, 0) : NULL;
    if (!folder) {
        return cli_status(sk_reject(error, "%s: %s; name a folder that exists, even an empty one",
                                    typed, strerror(errno)));
    }
    Studio state = {.folder = folder, .jobs = args->jobs};
    const bool ok = serve(args, &state, (int)port, error);
    studio_free(&state);
    free(folder);
    return cli_status(ok);
}

const CliCommand CLI_STUDIO_COMMAND = {
    .name = "studio",
    .operands = "[FOLDER]",
    .most_operands = 1,
    .summary = "edit a folder's scenarios and brains in a browser",
    .details = "It prints an address with a secret token, serves this machine alone, and changes\n"
               "nothing outside the folder (the working one).",
    .options = (const CliOption *const[]){&PORT, &CLI_JOBS, &CLI_QUIET, NULL},
    .run = studio,
};
