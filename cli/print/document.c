// Prints a Document's paragraphs, wrapped, and its tables.
#include "cli/print/document.h"

#include "cli/print/table.h"
#include "cli/print/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARAGRAPH_WIDTH = 96
};

static void print_wrapped(const char *indent, const char *text) {
    char *words = sk_format("%s", text), *rest = NULL;
    int column = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (column > 0 && column + cli_width(word) > PARAGRAPH_WIDTH) {
            putchar('\n');
            column = 0;
        }
        cli_print("%s%s", column ? " " : indent, word);
        column += cli_width(word) + 1;
    }
    putchar('\n');
    free(words);
}

static void print_table(const Table *table) {
    print_wrapped("", table->title);
    cli_print_table(table, 2);
    if (table->note) {
        print_wrapped("  ", table->note);
    }
}

void cli_print_document(const Document *document, size_t first) {
    for (size_t i = first; i < document->part_count; i++) {
        const Part *part = &document->parts[i];
        if (part->kind == PART_PLOT || part->kind == PART_DRAWING) {
            continue;
        }
        if (i > 0 && !(part->kind == PART_PARAGRAPH && part[-1].kind == PART_PARAGRAPH)) {
            putchar('\n');
        }
        if (part->kind == PART_TABLE) {
            print_table(part->table);
        } else {
            print_wrapped("", part->text);
        }
    }
    fflush(stdout);
}
