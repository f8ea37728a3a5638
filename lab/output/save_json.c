// Lays a JSON document out for people to read, and saves it as an output file.
#include "lab/output/save_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_WIDTH = 120,
    INDENT = 2
};

// Gives the bytes that it wrote.
static int write_leaf(FILE *out, const cJSON *value) {
    char *text = sk_allocated(cJSON_PrintUnformatted(value));
    const int length = fprintf(out, "%s", text);
    free(text);
    return length;
}

static void write_value(FILE *out, const cJSON *value, int indent, int column);

// With a negative indent, all on one line.
static void write_members(FILE *out, const cJSON *value, int indent) {
    fputc(cJSON_IsArray(value) ? '[' : '{', out);
    for (const cJSON *member = value->child; member; member = member->next) {
        int column = indent < 0 ? 0 : fprintf(out, "\n%*s", indent + INDENT, "");
        if (cJSON_IsObject(value)) {
            column +=
                write_leaf(out, &(cJSON){.type = cJSON_String, .valuestring = member->string});
            column += fprintf(out, ": ");
        }
        write_value(out, member, indent < 0 ? indent : indent + INDENT, column);
        fputs(!member->next ? "" : indent < 0 ? ", " : ",", out);
    }
    if (indent >= 0) {
        fprintf(out, "\n%*s", indent, "");
    }
    fputc(cJSON_IsArray(value) ? ']' : '}', out);
}

static char *members_text(const cJSON *value, int indent) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    write_members(out, value, indent);
    fputs(indent < 0 ? "" : "\n", out);
    fclose(out);
    return sk_allocated(text);
}

static void write_value(FILE *out, const cJSON *value, int indent, int column) {
    if (!value->child) {
        write_leaf(out, value);
        return;
    }
    char *line = members_text(value, -1);
    if (indent < 0 || (size_t)column + strlen(line) <= LINE_WIDTH) {
        fputs(line, out);
    } else {
        write_members(out, value, indent);
    }
    free(line);
}

char *readable_json(const cJSON *document) {
    return members_text(document, 0);
}

bool can_save_json(LabOutput output, const char *path, SkError *error) {
    output.makes_folder = true;
    return lab_check_output(output, path, error);
}

bool save_json(const cJSON *document, LabOutput output, const char *path, SkError *error) {
    char *text = readable_json(document);
    output.makes_folder = true;
    const bool saved = lab_write_output(output, path, text, strlen(text), error);
    free(text);
    return saved;
}
