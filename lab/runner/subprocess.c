// Starts a child process with posix_spawn(), and waits for it.
#include "lab/runner/subprocess.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool process_run(const Process *process, struct rusage *usage, SkError *error) {
    const char *program = process->arguments[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (process->folder) {
        posix_spawn_file_actions_addchdir_np(&actions, process->folder);
    }
    // The caller may be deferring interrupts, which the child must not inherit.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int cause = posix_spawnp(&child, program, &actions, &attributes,
                                   (char *const *)process->arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (cause) {
        return sk_fail(error, "cannot run %s: %s", program, strerror(cause));
    }
    int status = 0;
    if (wait4(child, &status, 0, usage) != child || !WIFEXITED(status)) {
        return sk_fail(error, "%s was cut short", program);
    }
    return WEXITSTATUS(status) == 0 ||
           sk_fail(error, "%s failed with status %d", program, WEXITSTATUS(status));
}
