// Thousands separators, for every number that people read.
#pragma once

// Copies a number in plain decimals, "-1234.5", as "-1,234.5". `out` needs a third more room.
void write_with_thousands(char *out, const char *number);
