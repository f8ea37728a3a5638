// A document: headings, paragraphs, tables and plots in order, for the terminal or a folder.
#pragma once

#include "analysis/document/plot.h"
#include "analysis/document/table.h"
#include "lab/output/output.h"

typedef enum {
    PART_HEADING,
    PART_PARAGRAPH,
    PART_COMMAND,
    PART_TABLE,
    PART_PLOT,
    PART_DRAWING
} PartKind;

typedef struct {
    PartKind kind;
    const char *text;
    Table *table;
    Plot *plot;
    const char *name; // of a drawing's file, without ".svg"; `text` is its title
} Part;

// A file beside the document's own.
typedef struct Attachment {
    const char *name, *text;
    const struct Attachment *next;
} Attachment;

// Start with {.title = ...}. Strings that are passed in and not said to be copied must outlive it;
// `arena` is the place to make them.
typedef struct {
    const char *title;
    Part *parts;
    size_t part_count, part_capacity;
    const Attachment *attachments;
    NameList pinned; // the lineups that it is about, in a fixed order
    PlotStyle style;
    SkArena arena;
} Document;

// Adds a heading, a paragraph or a command line. The text is copied.
void document_text(Document *document, PartKind kind, const char *text);
// Adds a paragraph.
void document_say(Document *document, const char *format, ...) SK_PRINTF(2, 3);
// `name` is unique in the document. Set the table's `note` to explain it.
Table *document_table(Document *document, const char *name, const char *title,
                      const Column *columns, size_t column_count);
Plot *document_plot(Document *document, PlotDef def);
// Adds a picture, and attaches it as NAME.svg. `name` is never a user's text. `svg` is copied.
void document_drawing(Document *document, const char *name, const char *title, const char *svg);
// Adds a lineup to `pinned`, and gives it its colour in every plot.
void document_pin(Document *document, const char *lineup);
// `name` is never a user's text. The text is copied.
void document_attach(Document *document, const char *name, const char *text);
void document_free(Document *document);

// Where and how a document is written.
typedef struct {
    const char *folder;       // made if it is missing
    const char *extra_format; // "png" or "pdf" beside each SVG, or NULL
    LabOutput output;
} DocumentFiles;

// Refuses early what document_write() would. `names` are those of the tables and plots to come, as
// patterns of fnmatch() between bars: "scores|curve-*".
bool document_check(DocumentFiles files, const char *names, SkError *error);

// Writes index.html, index.md, NAME.csv and NAME.tex for each table, and NAME.dat and NAME.svg
// for each plot. Without gnuplot it leaves the plots out, and says so on standard error.
// What the last such document left there goes.
bool document_write(const Document *document, DocumentFiles files, SkError *error);
