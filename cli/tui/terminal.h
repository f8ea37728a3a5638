// The terminal as a screen and a keyboard.
#pragma once

#include <stdbool.h>
#include <termios.h>

typedef struct {
    int columns, rows;
} CliSize;

// Of the terminal on this file descriptor; 80 by 24 if it doesn't say.
CliSize cli_terminal_size(int descriptor);
// Whether standard output is a terminal, and NO_COLOR isn't set.
bool cli_wants_colour(void);

// Switches to a blank screen and single keys. Returns what cli_screen_leave() puts back.
struct termios cli_screen_enter(void);
void cli_screen_leave(const struct termios *before);

enum {
    CLI_NO_KEY = 256,
    CLI_KEY_UP,
    CLI_KEY_DOWN,
    CLI_KEY_RIGHT,
    CLI_KEY_LEFT,
    CLI_KEYBOARD_GONE
};

// A character, or one of the above. Waits no longer than that.
int cli_read_key(int milliseconds);
