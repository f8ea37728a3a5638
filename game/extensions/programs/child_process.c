// Starts a child process, exchanges lines with it over pipes with timeouts, and stops it.
#include "game/extensions/programs/child_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    GRACE_MS = 1000,
    INTERRUPT_CHECK_MS = 20,
    CATCH_UP_CHECK_NS = 100 * 1000,
    SHELL_SIGNAL_STATUS = 128, // plus the signal that ended its command
    READ_BYTES = 4096
};

static const char BLANKS[] = " \t\r\n";

// Its input ends when this process does, however that happens.
static const char WATCHDOG[] = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

bool sk_child_interrupted(const SkChildLimits *limits) {
    return limits->interrupted && limits->interrupted();
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// In that process group, or for 0 in a new one. Returns an error number, or 0.
static int spawn(pid_t *pid, const char *command, pid_t group, int input, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none; // the caller may be deferring interrupts
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const char *const words[] = {"sh", "-c", command, NULL};
    const int cause =
        posix_spawn(pid, "/bin/sh", &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void reap(pid_t pid) {
    while (pid && waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
    }
}

// Kills the child and closes all but its input.
static void release(SkChild *child) {
    if (child->pid) {
        kill(-child->pid, SIGKILL);
    }
    close(child->watchdog_input);
    reap(child->pid);
    reap(child->watchdog);
    close(child->output);
    close(child->input_read_end);
    free(child->reply);
    *child = (SkChild){0};
}

// In a group of its own: Ctrl-C must not look like its crash, and one kill reaches its children.
// A watchdog in that group does the killing if this process can't.
bool sk_child_start(SkChild *child, const char *command, SkChildLimits limits, SkError *error) {
    int to[2] = {-1, -1}, from[2] = {-1, -1}, line[2] = {-1, -1};
    pid_t pid = 0, watchdog = 0;
    int cause = pipe2(to, O_CLOEXEC) || pipe2(from, O_CLOEXEC) || pipe2(line, O_CLOEXEC)
                    ? errno
                    : spawn(&pid, command, 0, to[0], from[1]);
    cause = cause ? cause : spawn(&watchdog, WATCHDOG, pid, line[0], line[0]);
    close(from[1]);
    close(line[0]);
    *child = (SkChild){pid,
                       watchdog,
                       limits,
                       .input = to[1],
                       .output = from[0],
                       .input_read_end = to[0],
                       .watchdog_input = line[1]};
    if (cause) {
        close(child->input);
        release(child);
        return sk_fail(error, "can't be run: %s", strerror(cause));
    }
    fcntl(to[1], F_SETFL, O_NONBLOCK);
    return true;
}

// Leaves it unreaped, so that its number stays its own until its group is killed.
static bool ends_soon(const SkChild *child, siginfo_t *end) {
    for (const int64_t deadline = now_ms() + GRACE_MS; now_ms() < deadline; poll(NULL, 0, 1)) {
        end->si_pid = 0;
        if (waitid(P_PID, (id_t)child->pid, end, WEXITED | WNOHANG | WNOWAIT) == 0 && end->si_pid) {
            return true;
        }
    }
    return false;
}

// Until one of the pipes is ready, or its other end is closed.
static bool await(const SkChild *child, struct pollfd *pipes, nfds_t count, int64_t deadline) {
    for (int64_t left; (left = deadline - now_ms()) > 0;) {
        const bool ready =
            poll(pipes, count, left < INTERRUPT_CHECK_MS ? (int)left : INTERRUPT_CHECK_MS) > 0;
        // A child that answers promptly is spared, and can end by itself.
        const bool slow = !ready || child->limits.timeout_ms - left > INTERRUPT_CHECK_MS;
        if (slow && sk_child_interrupted(&child->limits)) {
            break;
        }
        if (ready) {
            return true;
        }
    }
    return false;
}

static bool report_end(const SkChild *child, SkError *error) {
    siginfo_t end;
    if (!ends_soon(child, &end)) {
        return sk_fail(error, "closed its output");
    }
    // A scheduler signals each process of a job in turn, and may come to this one second.
    if (end.si_status == (end.si_code == CLD_EXITED ? SHELL_SIGNAL_STATUS : 0) + SIGTERM) {
        await(child, NULL, 0, now_ms() + GRACE_MS);
    }
    return end.si_code == CLD_EXITED ? sk_fail(error, "exited with status %d", end.si_status)
                                     : sk_fail(error, "died of signal %d", end.si_status);
}

bool sk_child_send(SkChild *child, const char *line, SkError *error) {
    const int64_t deadline = now_ms() + child->limits.timeout_ms;
    const size_t length = strlen(line);
    size_t sent = child->sent_ahead;
    child->sent_ahead = 0;
    while (sent <= length) {
        const struct iovec parts[] = {{(char *)line + sent, length - sent}, {"\n", 1}};
        const ssize_t written = writev(child->input, parts, 2);
        struct pollfd pipes[] = {{child->input, POLLOUT, 0}, {child->output, 0, 0}};
        if (written > 0) {
            sent += (size_t)written;
        } else if (!await(child, pipes, 2, deadline)) {
            return sk_fail(error, "didn't read its input within %g s",
                           child->limits.timeout_ms / 1e3);
        } else if (pipes[1].revents) {
            return report_end(child, error);
        }
    }
    return true;
}

static void discard(SkChild *child, size_t bytes) {
    child->length -= bytes;
    memmove(child->reply, child->reply + bytes, child->length + 1);
}

static bool read_line(SkChild *child, int64_t deadline, SkError *error) {
    for (size_t searched = 0; searched <= SK_MAX_REPLY_BYTES;) {
        if (searched == 0 && child->length > 0) { // blank lines are no answer
            discard(child, strspn(child->reply, BLANKS));
        }
        if (searched < child->length &&
            memchr(child->reply + searched, '\n', child->length - searched)) {
            return true;
        }
        searched = child->length;
        if (!await(child, &(struct pollfd){child->output, POLLIN, 0}, 1, deadline)) {
            return sk_fail(error,
                           "gave no answer within %g s; end each with a line break and flush it, "
                           "or raise --agent-timeout",
                           child->limits.timeout_ms / 1e3);
        }
        child->reply = sk_reserve(child->reply, &child->capacity, searched + READ_BYTES + 1, 1);
        const ssize_t size = read(child->output, child->reply + searched, READ_BYTES);
        if (size <= 0) {
            return report_end(child, error);
        }
        child->length += (size_t)size;
        child->reply[child->length] = '\0';
    }
    return sk_fail(error, "sent a line longer than the limit of %d bytes", SK_MAX_REPLY_BYTES);
}

const char *sk_child_ask(SkChild *child, const char *line, SkIsLate *is_late, const void *context,
                         SkError *error) {
    child->length = 0;
    if (!sk_child_send(child, line, error)) {
        return NULL;
    }
    const int64_t deadline = now_ms() + child->limits.timeout_ms;
    while (read_line(child, deadline, error)) {
        char *end = memchr(child->reply, '\n', child->length);
        *end = '\0';
        if (is_late(context, child->reply)) {
            discard(child, (size_t)(end + 1 - child->reply));
        } else if (end[1 + strspn(end + 1, BLANKS)]) {
            sk_fail(error,
                    "answered with more than one line; print anything else to standard error");
            break;
        } else {
            return child->reply;
        }
    }
    return NULL;
}

// Until it has read all of its input, and all that it wrote before then is thrown away.
static bool drain(const SkChild *child, int64_t deadline) {
    while (now_ms() < deadline && !sk_child_interrupted(&child->limits)) {
        int unread = 0;
        char unwanted[READ_BYTES];
        ioctl(child->input, FIONREAD, &unread);
        const struct timespec pause = {.tv_nsec = unread ? CATCH_UP_CHECK_NS : 0};
        if (ppoll(&(struct pollfd){child->output, POLLIN, 0}, 1, &pause, NULL) != 0) {
            if (read(child->output, unwanted, sizeof unwanted) <= 0) {
                return false;
            }
        } else if (unread == 0) {
            return true;
        }
    }
    return false;
}

// One byte is no line yet, so the child takes it only once it waits for the next, and can't answer.
bool sk_child_catch_up(SkChild *child, char first) {
    const int64_t deadline = now_ms() + child->limits.timeout_ms;
    child->sent_ahead = 1;
    return drain(child, deadline) && write(child->input, &first, 1) == 1 && drain(child, deadline);
}

void sk_child_stop(SkChild *child, bool gently) {
    if (!child->pid) {
        return;
    }
    close(child->input);
    if (gently) {
        ends_soon(child, &(siginfo_t){0});
    }
    release(child);
}
