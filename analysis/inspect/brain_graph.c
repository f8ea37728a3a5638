// Writes a brain in Graphviz's DOT language, and runs `dot` on it.
#include "analysis/inspect/brain_graph.h"

#include "ai/brain/outline.h"
#include "analysis/document/escape.h"
#include "lab/runner/subprocess.h"
#include "sim/base/file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LINE_WIDTH = 30,
    MOST_LINES = 12,
    MOST_NODES_LAID_OUT = 5000
};

static const char *colour_of_kind(const SkOutlineNode *node, bool has_children) {
    if (strcmp(node->kind, "do") == 0) {
        return "#c9e7c4";
    }
    if (strcmp(node->kind, "if") == 0 || strcmp(node->kind, "test") == 0) {
        return "#fbeeb8";
    }
    if (strcmp(node->kind, "use") == 0) {
        return "#e3d5f0";
    }
    return strcmp(node->kind, node->method) == 0 ? "#a9cdee" : has_children ? "#dde8f3" : "#fbdcc0";
}

// As lines of an HTML-like label, broken at spaces. Nothing in the text becomes markup.
static void write_wrapped(FILE *out, const char *text) {
    for (int line = 0; *text && line < MOST_LINES; line++) {
        size_t length = strlen(text);
        if (length > LINE_WIDTH) {
            const char *space = memrchr(text, ' ', LINE_WIDTH + 1);
            length = space && space > text ? (size_t)(space - text) : 1 + strcspn(text + 1, " ");
        }
        fputs(line ? "<br/>" : "", out);
        char *piece = sk_format("%.*s", (int)length, text), *rest = piece;
        // Graphviz reads \N and the like as the names of its own objects.
        while (rest) {
            write_escaped(out, ESCAPE_HTML, strsep(&rest, "\\"));
            fputs(rest ? "\\\\" : "", out);
        }
        free(piece);
        text += length + (text[length] == ' ');
    }
    fputs(*text ? " ..." : "", out);
}

static void write_row(FILE *out, const char *open, const char *text, const char *close) {
    if (text[strspn(text, " ")]) {
        fprintf(out, "<tr><td>%s", open);
        write_wrapped(out, text);
        fprintf(out, "%s</td></tr>", close);
    }
}

static const char *written_detail(const Graph *graph, int32_t id) {
    const bool known = graph->as_written &&
                       sk_brain_node_count(graph->as_written) == sk_brain_node_count(graph->brain);
    return known ? sk_brain_outline(graph->as_written)->nodes[id].detail : "";
}

static void write_node(FILE *out, const Graph *graph, const SkOutline *outline, int32_t id) {
    const SkOutlineNode *node = &outline->nodes[id];
    const bool has_children = id + 1 < outline->node_count && node[1].parent == id;
    // A stored brain has numbers in place of the names of the brains that it uses.
    const bool is_numbered_use =
        strcmp(node->kind, "use") == 0 && !node->detail[strspn(node->detail, "0123456789")];
    const bool is_plain = strcmp(node->kind, "do") == 0 || strcmp(node->kind, "if") == 0;
    fprintf(out,
            "  n%d [id=\"n%d\" label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">", id,
            id);
    write_row(out, "<b>", node->named ? node->name : "", "</b>");
    write_row(out, "<i>if ", node->condition, "</i>");
    write_row(out, "", is_plain && (*node->detail || *node->condition) ? "" : node->kind, "");
    write_row(out, "", is_numbered_use ? written_detail(graph, id) : node->detail, "");
    if (node->hold > 0) {
        fprintf(out, "<tr><td>hold %g s</td></tr>", (double)node->hold);
    }
    if (!graph->shares) {
        fprintf(out, "</table>> fillcolor=\"%s\"]\n", colour_of_kind(node, has_children));
        return;
    }
    const double share = graph->shares[id];
    if (share > 0) {
        fprintf(out, "<tr><td><b>%s%.1f%%</b></td></tr>", share < 0.001 ? "&lt;" : "",
                100 * fmax(share, 0.001));
    }
    // The square root makes small shares visible.
    fprintf(out, "</table>> fillcolor=\"0.07 %.3f 1\"%s]\n", 0.8 * sqrt(share),
            share > 0 ? "" : " style=\"rounded,filled,dashed\" fontcolor=\"#666666\"");
}

static void write_edge_label(FILE *out, const char *label) {
    if (label[strspn(label, " ")]) {
        fputs(" label=<", out);
        write_wrapped(out, label);
        fputc('>', out);
    }
    fputs("]\n", out);
}

char *graph_dot(const Graph *graph) {
    const SkOutline *outline = sk_brain_outline(graph->brain);
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    fputs("digraph brain {\n"
          "  graph [rankdir=LR nodesep=0.15 ranksep=0.35 fontname=Helvetica labelloc=t]\n"
          "  node [shape=box style=\"rounded,filled\" color=\"#777777\" fontname=Helvetica"
          " fontsize=11 height=0.3 margin=\"0.1,0.04\"]\n"
          "  edge [color=\"#777777\" arrowsize=0.6 fontname=Helvetica fontsize=9]\n",
          out);
    if (graph->title) {
        fputs("  graph [label=<<table border=\"0\"><tr><td>", out);
        write_wrapped(out, graph->title);
        fputs("</td></tr></table>>]\n", out);
    }
    // In a tree the order of children is their priority. Where links join them, `dot` needs the
    // freedom to untangle those.
    fputs(outline->link_count == 0 ? "  graph [ordering=out]\n" : "", out);
    for (int32_t id = 0; id < outline->node_count; id++) {
        const SkOutlineNode *node = &outline->nodes[id];
        write_node(out, graph, outline, id);
        if (node->parent != SK_NO_NODE) {
            const bool is_mere_state =
                !*node->edge && strcmp(outline->nodes[node->parent].kind, "fsm") == 0;
            fprintf(out, "  n%d -> n%d [id=\"e%d\" %s", node->parent, id, id,
                    is_mere_state ? "color=\"#dddddd\"" : "weight=4");
            write_edge_label(out, node->edge);
        }
    }
    for (int32_t i = 0; i < outline->link_count; i++) {
        fprintf(out,
                "  n%d -> n%d [id=\"l%d\" style=dashed color=\"#2166ac\" fontcolor=\"#2166ac\"",
                outline->links[i].from, outline->links[i].to, i);
        write_edge_label(out, outline->links[i].label);
    }
    fputs("}\n", out);
    fclose(out);
    return text;
}

// A file in memory that `dot` inherits, so that nothing is left to clean up.
typedef struct {
    int descriptor;
    char path[32];
} Scratch;

static bool open_scratch(Scratch *scratch, const char *text, SkError *error) {
    scratch->descriptor = memfd_create("graph", 0);
    snprintf(scratch->path, sizeof scratch->path, "/dev/fd/%d", scratch->descriptor);
    return (scratch->descriptor >= 0 && dprintf(scratch->descriptor, "%s", text) >= 0) ||
           sk_fail(error, "can't make a scratch file: %s", strerror(errno));
}

static bool run_dot(const char *dot, const char *format, const char *path, SkError *error) {
    Scratch source;
    const char *const words[] = {"dot", "-T", format, "-o", path, source.path, NULL};
    const bool ok = open_scratch(&source, dot, error) &&
                    (process_run(&(Process){words, NULL}, NULL, error) ||
                     sk_fail(error, "drawing a brain needs `dot`, from the package graphviz"));
    close(source.descriptor);
    return ok;
}

char *graph_lay_out(const char *dot, const char *format, SkError *error) {
    Scratch picture;
    const bool ok = open_scratch(&picture, "", error) && run_dot(dot, format, picture.path, error);
    char *text = ok ? sk_read_text(picture.path, error) : NULL;
    close(picture.descriptor);
    return text;
}

static bool fits(const Graph *graph, SkError *error) {
    return sk_brain_node_count(graph->brain) <= MOST_NODES_LAID_OUT ||
           sk_reject(error, "the brain has %d nodes, and at most %d are laid out; draw a part",
                     sk_brain_node_count(graph->brain), MOST_NODES_LAID_OUT);
}

static bool save_scratch(const Scratch *scratch, LabOutput output, const char *path,
                         SkError *error) {
    const size_t size = (size_t)lseek(scratch->descriptor, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, scratch->descriptor, 0);
    if (bytes == MAP_FAILED) {
        return sk_fail(error, "can't read what `dot` drew: %s", strerror(errno));
    }
    const bool saved = lab_write_output(output, path, bytes, size, error);
    munmap(bytes, size);
    return saved;
}

bool graph_draw(const Graph *graph, const char *format, LabOutput output, const char *path,
                SkError *error) {
    if (!fits(graph, error) || !lab_check_output(output, path, error)) {
        return false;
    }
    char *dot = graph_dot(graph);
    Scratch picture;
    const bool ok = open_scratch(&picture, "", error) &&
                    run_dot(dot, format, picture.path, error) &&
                    save_scratch(&picture, output, path, error);
    close(picture.descriptor);
    free(dot);
    return ok;
}

char *graph_svg(const Graph *graph, SkError *error) {
    char *dot = fits(graph, error) ? graph_dot(graph) : NULL;
    char *document = dot ? graph_lay_out(dot, "svg", error) : NULL;
    free(dot);
    const char *start = document ? strstr(document, "<svg") : NULL;
    char *element = start ? sk_format("%s", start) : NULL;
    if (document && !start) {
        sk_fail(error, "`dot` drew nothing");
    }
    free(document);
    return element;
}
