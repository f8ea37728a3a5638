// Prints a Table to standard output, in aligned columns of terminal-safe text.
#pragma once

#include "analysis/document/table.h"

// Columns of numbers are aligned right. A line of titles that are all empty is left out.
void cli_print_table(const Table *table, int indent);
// For a long table that is printed in batches of rows, each a Table: the lines from `first_line`
// on, where 0 is the titles. `widths` has one for each column, starts zeroed, and only grows.
void cli_print_table_lines(const Table *table, size_t first_line, int indent, int *widths);
