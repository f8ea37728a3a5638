// Raw mode, the alternate screen and key codes, through termios and ANSI escapes.
#include "cli/tui/terminal.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    ESCAPE = 27,
    SEQUENCE_MILLISECONDS = 20 // between the bytes of one key
};

CliSize cli_terminal_size(int descriptor) {
    struct winsize size = {0};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return (CliSize){size.ws_col ? size.ws_col : 80, size.ws_row ? size.ws_row : 24};
}

bool cli_wants_colour(void) {
    const char *refusal = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal);
}

struct termios cli_screen_enter(void) {
    struct termios before = {0};
    tcgetattr(STDIN_FILENO, &before);
    struct termios raw = before;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    // These two keys would stop the program with the terminal still in raw mode.
    raw.c_cc[VSUSP] = raw.c_cc[VQUIT] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    fputs("\033[?1049h\033[?25l", stdout); // the other screen, and no cursor
    return before;
}

void cli_screen_leave(const struct termios *before) {
    fputs("\033[?25h\033[?1049l", stdout);
    fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, before);
}

static int read_byte(int milliseconds) {
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) <= 0) {
        return CLI_NO_KEY;
    }
    unsigned char byte = 0;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : CLI_KEYBOARD_GONE;
}

int cli_read_key(int milliseconds) {
    int key = read_byte(milliseconds);
    if (key != ESCAPE || read_byte(SEQUENCE_MILLISECONDS) == CLI_NO_KEY) {
        return key;
    }
    do {
        key = read_byte(SEQUENCE_MILLISECONDS);
    } while (key < '@'); // a sequence's parameters
    return key >= 'A' && key <= 'D' ? CLI_KEY_UP + key - 'A' : CLI_NO_KEY;
}
