// Builds a Document: appends headings, paragraphs, tables and plots.
#include "analysis/document/document.h"

#include <stdarg.h>
#include <stdlib.h>

static void add_part(Document *document, Part part) {
    document->parts = list_grow(&document->arena, document->parts, document->part_count,
                                &document->part_capacity, sizeof part);
    document->parts[document->part_count++] = part;
}

void document_text(Document *document, PartKind kind, const char *text) {
    add_part(document, (Part){.kind = kind, .text = sk_arena_text(&document->arena, text)});
}

void document_say(Document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sk_format_list(format, arguments);
    va_end(arguments);
    document_text(document, PART_PARAGRAPH, text);
    free(text);
}

Table *document_table(Document *document, const char *name, const char *title,
                      const Column *columns, size_t column_count) {
    Table *table = table_create(&document->arena, name, title, columns, column_count);
    add_part(document, (Part){.kind = PART_TABLE, .table = table});
    return table;
}

Plot *document_plot(Document *document, PlotDef def) {
    if (document->style.untitled) {
        def.note = sk_arena_format(&document->arena, "%s.%s%s", def.title, def.note ? " " : "",
                                   def.note ? def.note : "");
    }
    Plot *plot = SK_NEW(&document->arena, Plot, 1);
    *plot = (Plot){.def = def, .arena = &document->arena};
    add_part(document, (Part){.kind = PART_PLOT, .plot = plot});
    return plot;
}

void document_drawing(Document *document, const char *name, const char *title, const char *svg) {
    document_attach(document, sk_arena_format(&document->arena, "%s.svg", name), svg);
    add_part(document, (Part){.kind = PART_DRAWING, .text = title, .name = name});
}

void document_pin(Document *document, const char *lineup) {
    name_list_add(&document->pinned, &document->arena, lineup);
    palette_add(&document->style.palette, &document->arena, lineup);
}

void document_attach(Document *document, const char *name, const char *text) {
    Attachment *attachment = SK_NEW(&document->arena, Attachment, 1);
    *attachment = (Attachment){name, sk_arena_text(&document->arena, text), document->attachments};
    document->attachments = attachment;
}

void document_free(Document *document) {
    sk_arena_free(&document->arena);
}
