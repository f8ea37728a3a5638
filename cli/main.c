// The entry point: sets up signals, runs the named command, and picks the exit status.
#include "analysis/stats/gsl_errors.h"
#include "cli/args/extensions.h"
#include "cli/args/parse.h"
#include "cli/help.h"
#include "cli/print/text.h"
#include "game/extensions/extensions.h"
#include "lab/output/inputs.h"
#include "lab/runner/interrupt.h"
#include "sim/base/build_info.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// Commands with something to finish defer these signals instead; see lab/runner/interrupt.h.
static void exit_on_signal(int signal_number) {
    (void)signal_number;
    _exit(CLI_INTERRUPTED);
}

static CliStatus run_command(const char *name, int argc, char **argv, SkError *error) {
    const CliCommand *command = cli_find_command(name, error);
    if (!command) {
        return CLI_ERROR;
    }
    CliArgs args;
    CliStatus status = cli_status(cli_parse(command, argc, argv, &args, error));
    if (status == CLI_DONE && args.help) {
        cli_print_help(command);
    } else if (status == CLI_DONE) {
        status = cli_load_extensions(&args, error) ? command->run(&args, error) : CLI_ERROR;
        sk_extensions_destroy(args.extensions);
    }
    sk_arena_free(&args.arena);
    return status;
}

static CliStatus dispatch(int argc, char **argv, SkError *error) {
    if (argc < 2) {
        run_command("help", argc, argv, error);
        return cli_status(sk_reject(error, "name a command, as in `skirmish run duel`"));
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("skirmish " SK_VERSION ", engine %s\n", sk_engine_fingerprint());
        return CLI_DONE;
    }
    const bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    return run_command(help ? "help" : argv[1], argc - 1, argv + 1, error);
}

int main(int argc, char **argv) {
    // For the widths of names alone: numbers stay in the C locale.
    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stderr, NULL, _IOLBF, 0);
    exit_on_gsl_failure();
    signal(SIGINT, exit_on_signal);
    signal(SIGTERM, exit_on_signal);
    signal(SIGXFSZ, SIG_IGN); // a file size limit is reported like a full disk
    lab_track_inputs();

    SkError error = {0};
    CliStatus status = dispatch(argc, argv, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        status = cli_status(sk_fail(&error, "can't write the output: %s", strerror(errno)));
    }
    if (error.count > 0) {
        cli_put(stderr, error.text);
        fputc('\n', stderr);
    }
    if (lab_interrupted()) {
        return CLI_INTERRUPTED;
    }
    return status == CLI_ERROR && error.kind == SK_BAD_INPUT ? SK_BAD_INPUT : (int)status;
}
