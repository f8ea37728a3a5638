// Writes a document as a folder of files.
#include "analysis/document/document.h"
#include "analysis/document/escape.h"
#include "lab/runner/thread_pool.h"
#include "sim/base/build_info.h"
#include "sim/base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_UNFOLDED_ROWS = 30
};

typedef struct {
    const Document *document;
    const char *folder;
    bool has_plots;
    SkArena arena;
    SkError *error;
} Writer;

static const char *path_of(Writer *writer, const char *name, const char *extension) {
    return sk_arena_format(&writer->arena, "%s/%s.%s", writer->folder, name, extension);
}

typedef bool Fill(Writer *writer, const Part *part, FILE *out);

static bool write_file(Writer *writer, const char *path, Fill *fill, const Part *part) {
    FILE *out = fopen(path, "w");
    const bool filled = out && fill(writer, part, out), failed = !out || ferror(out);
    if ((out && fclose(out) != 0) || failed) {
        return sk_fail(writer->error, "%s: cannot write: %s", path, strerror(errno));
    }
    return filled;
}

static bool fill_text(Writer *writer, const Part *part, FILE *out) {
    (void)writer;
    fputs(part->text, out);
    return true;
}

static bool fill_csv(Writer *writer, const Part *part, FILE *out) {
    (void)writer;
    table_write_csv(part->table, out);
    return true;
}

static bool fill_latex(Writer *writer, const Part *part, FILE *out) {
    (void)writer;
    table_write_latex(part->table, out);
    return true;
}

static bool fill_plot_data(Writer *writer, const Part *part, FILE *out) {
    plot_write_data(part->plot, &writer->document->style, out);
    return true;
}

static void write_between(FILE *out, Escape escape, const char *open, const char *text,
                          const char *close) {
    if (text) {
        fputs(open, out);
        write_escaped(out, escape, text);
        fputs(close, out);
    }
}

static bool is_drawn(const Writer *writer, const Part *part) {
    return part->kind == PART_PLOT && writer->has_plots && part->plot->point_count > 0;
}

// A part's own text, if it has any; or why a plot is missing.
static const char *text_of(Writer *writer, const Part *part) {
    if (part->kind != PART_PLOT || is_drawn(writer, part)) {
        return part->text;
    }
    return sk_arena_format(&writer->arena, "The plot \"%s\" is left out, as %s.",
                           part->plot->def.title,
                           part->plot->point_count ? "gnuplot is missing" : "it has no points");
}

static bool fill_markdown(Writer *writer, const Part *unused, FILE *out) {
    (void)unused;
    const Document *document = writer->document;
    write_between(out, ESCAPE_MARKDOWN, "# ", document->title, "\n");
    for (const Part *part = document->parts; part < document->parts + document->part_count;
         part++) {
        if (part->kind == PART_TABLE) {
            write_between(out, ESCAPE_MARKDOWN, "\n### ", part->table->title, "\n\n");
            table_write_markdown(part->table, out);
            write_between(out, ESCAPE_MARKDOWN, "\n", part->table->note, "\n");
        } else if (is_drawn(writer, part)) {
            write_between(out, ESCAPE_MARKDOWN, "\n![", part->plot->def.title, "]");
            fprintf(out, "(%s.svg)\n", part->plot->def.name);
            write_between(out, ESCAPE_MARKDOWN, "\n", part->plot->def.note, "\n");
        } else if (part->kind == PART_DRAWING) {
            write_between(out, ESCAPE_MARKDOWN, "\n![", part->text, "]");
            fprintf(out, "(%s.svg)\n", part->name);
        } else if (part->kind == PART_COMMAND) {
            write_between(out, ESCAPE_CODE, "\n    ", part->text, "\n");
        } else {
            write_between(out, ESCAPE_MARKDOWN, part->kind == PART_HEADING ? "\n## " : "\n",
                          text_of(writer, part), "\n");
        }
    }
    return true;
}

// As an image, each plot keeps its own element ids.
static bool embed_plot(Writer *writer, const PlotDef *plot, FILE *out) {
    char *svg = sk_read_text(path_of(writer, plot->name, "svg"), writer->error);
    if (!svg) {
        return false;
    }
    write_between(out, ESCAPE_HTML, "<figure><img alt=\"", plot->title, "\"");
    fputs(" src=\"data:image/svg+xml,", out);
    for (const unsigned char *c = (const unsigned char *)svg; *c; c++) {
        if (isalnum(*c) || strchr(" =/:;,.-_'()", *c)) {
            fputc(*c, out);
        } else {
            fprintf(out, "%%%02X", *c);
        }
    }
    free(svg);
    fputs("\">\n", out);
    write_between(out, ESCAPE_HTML, "<figcaption>", plot->note, "</figcaption>\n");
    fputs("</figure>\n", out);
    return true;
}

static void write_html_contents(const Document *document, FILE *out) {
    fputs("<nav>\n", out);
    for (size_t i = 0; i < document->part_count; i++) {
        if (document->parts[i].kind == PART_HEADING) {
            fprintf(out, "<a href=\"#part%zu\"", i);
            write_between(out, ESCAPE_HTML, ">", document->parts[i].text, "</a>\n");
        }
    }
    fputs("</nav>\n", out);
}

static void write_html_table(const Table *table, FILE *out) {
    fprintf(out, "<details%s>", table->row_count <= MOST_UNFOLDED_ROWS ? " open" : "");
    write_between(out, ESCAPE_HTML, "<summary>", table->title, "</summary>\n<div class=table>\n");
    table_write_html(table, out);
    fputs("</div>\n", out);
    write_between(out, ESCAPE_HTML, "<p class=note>", table->note, "</p>\n");
    fputs("</details>\n", out);
}

static bool write_html_part(Writer *writer, size_t index, FILE *out) {
    const Part *part = &writer->document->parts[index];
    switch (part->kind) {
    case PART_HEADING:
        fprintf(out, "<h2 id=\"part%zu\"", index);
        write_between(out, ESCAPE_HTML, ">", part->text, "</h2>\n");
        break;
    case PART_PARAGRAPH:
        write_between(out, ESCAPE_HTML, "<p>", part->text, "</p>\n");
        break;
    case PART_COMMAND:
        write_between(out, ESCAPE_HTML, "<pre>", part->text, "</pre>\n");
        break;
    case PART_TABLE:
        write_html_table(part->table, out);
        break;
    case PART_DRAWING:
        return embed_plot(writer, &(PlotDef){.name = part->name, .title = part->text}, out);
    case PART_PLOT:
        write_between(out, ESCAPE_HTML, "<p class=note>", text_of(writer, part), "</p>\n");
        return !is_drawn(writer, part) || embed_plot(writer, &part->plot->def, out);
    }
    return true;
}

static bool fill_html(Writer *writer, const Part *unused, FILE *out) {
    (void)unused;
    const Document *document = writer->document;
    char *style = sk_read_text(
        sk_arena_format(&writer->arena, "%s/analysis/document/page.css", sk_home()), writer->error);
    if (!style) {
        return false;
    }
    fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n",
          out);
    write_between(out, ESCAPE_HTML, "<title>", document->title, "</title>\n");
    fprintf(out, "<style>\n%s</style>\n", style);
    free(style);
    write_between(out, ESCAPE_HTML, "<h1>", document->title, "</h1>\n");
    write_html_contents(document, out);
    bool written = true;
    for (size_t i = 0; written && i < document->part_count; i++) {
        written = write_html_part(writer, i, out);
    }
    fputs("</html>\n", out);
    return written;
}

static bool write_part_files(Writer *writer, const Part *part) {
    if (part->kind == PART_TABLE) {
        return write_file(writer, path_of(writer, part->table->name, "csv"), fill_csv, part) &&
               write_file(writer, path_of(writer, part->table->name, "tex"), fill_latex, part);
    }
    return !is_drawn(writer, part) ||
           write_file(writer, path_of(writer, part->plot->def.name, "dat"), fill_plot_data, part);
}

typedef struct {
    const Writer *writer;
    const char *format;
    SkError *errors; // for each part
} Drawing;

static void draw_part(void *context, size_t index) {
    const Drawing *drawing = context;
    const Writer *writer = drawing->writer;
    const Part *part = &writer->document->parts[index];
    if (is_drawn(writer, part)) {
        plot_draw(part->plot, writer->folder, drawing->format, &drawing->errors[index]);
    }
}

static bool draw_plots(Writer *writer, const char *format) {
    const size_t count = writer->document->part_count;
    Drawing drawing = {writer, format, SK_NEW(&writer->arena, SkError, count)};
    lab_parallel_for(count, draw_part, &drawing);
    for (size_t i = 0; i < count; i++) {
        if (drawing.errors[i].count > 0) {
            sk_error_append(writer->error, &drawing.errors[i]);
            return false;
        }
    }
    return true;
}

typedef struct {
    const Document *document;
    DocumentFiles files;
} Request;

static bool fill_folder(const void *context, const char *folder, SkError *error) {
    const Document *document = ((const Request *)context)->document;
    const DocumentFiles files = ((const Request *)context)->files;
    Writer writer = {document, folder, gnuplot_installed(), .error = error};
    if (!writer.has_plots) {
        fputs("skirmish: gnuplot is missing, so there are tables but no plots; install it "
              "(Debian and Ubuntu: apt install gnuplot-nox)\n",
              stderr);
    }
    bool written = true;
    for (size_t i = 0; written && i < document->part_count; i++) {
        written = write_part_files(&writer, &document->parts[i]);
    }
    written = written && draw_plots(&writer, "svg") &&
              (!files.extra_format || draw_plots(&writer, files.extra_format));
    for (const Attachment *file = document->attachments; written && file; file = file->next) {
        const char *path = sk_arena_format(&writer.arena, "%s/%s", folder, file->name);
        written = write_file(&writer, path, fill_text, &(Part){.text = file->text});
    }
    written = written && write_file(&writer, path_of(&writer, "index", "md"), fill_markdown, 0) &&
              write_file(&writer, path_of(&writer, "index", "html"), fill_html, 0);
    sk_arena_free(&writer.arena);
    return written;
}

bool document_write(const Document *document, DocumentFiles files, SkError *error) {
    files.output.makes_folder = true;
    return lab_replace_outputs(files.output, files.folder, fill_folder, &(Request){document, files},
                               error);
}

bool document_check(DocumentFiles files, const char *names, SkError *error) {
    SkArena arena = {0};
    const char *pattern = sk_arena_format(&arena, "@(index.md|@(%s).@(csv|tex|dat|svg))", names);
    files.output.makes_folder = true;
    bool ok = lab_check_output(files.output, sk_arena_format(&arena, "%s/index.html", files.folder),
                               error);
    DIR *folder = opendir(files.folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0) {
            ok &= lab_check_output(
                files.output, sk_arena_format(&arena, "%s/%s", files.folder, entry->d_name), error);
        }
    }
    if (folder) {
        closedir(folder);
    }
    sk_arena_free(&arena);
    return ok;
}
