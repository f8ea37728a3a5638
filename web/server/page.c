// Joins a page's style sheets, markup, data and modules into one HTML file.
#include "web/server/page.h"

#include "analysis/document/escape.h"
#include "sim/base/build_info.h"
#include "sim/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef void WriteFile(FILE *out, const char *name, const char *text);

static void write_as_is(FILE *out, const char *name, const char *text) {
    (void)name;
    fputs(text, out);
}

// An entry of the import map, which holds the module itself as a data: URL.
static void write_module(FILE *out, const char *name, const char *text) {
    fprintf(out, "\"#%s\": \"data:text/javascript;charset=utf-8,", name);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || strchr("\"#%<?\\", *c)) {
            fprintf(out, "%%%02X", *c);
        } else {
            fputc(*c, out);
        }
    }
    fprintf(out, "//%%23 sourceURL=%s\",\n", name);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// Those with this ending, in the folder and its subfolders.
static bool write_files(FILE *out, const char *folder, const char *ending, WriteFile *write,
                        SkError *error) {
    SkArena arena = {0};
    const char *path = sk_arena_format(&arena, "%s/web/%s", sk_home(), folder);
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    bool ok = count >= 0 || sk_fail(error, "%s: cannot read: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *dot = strrchr(name, '.');
        if (ok && !dot && is_folder(sk_arena_format(&arena, "%s/%s", path, name))) {
            ok = write_files(out, sk_arena_format(&arena, "%s/%s", folder, name), ending, write,
                             error);
        } else if (ok && *name != '.' && dot && strcmp(dot, ending) == 0) {
            char *text = sk_read_text(sk_arena_format(&arena, "%s/%s", path, name), error);
            ok = text;
            if (ok) {
                write(out, sk_arena_format(&arena, "%s/%s", folder, name), text);
            }
            free(text);
        }
        free(entries[i]);
    }
    free(entries);
    sk_arena_free(&arena);
    return ok;
}

// Without a "<", no text can end the script element.
static void write_data(FILE *out, const cJSON *data) {
    char *json = sk_allocated(cJSON_PrintUnformatted(data));
    fputs("<script id=data type=application/json>", out);
    for (const char *rest = json; *rest;) {
        rest += fwrite(rest, 1, strcspn(rest, "<"), out);
        if (ferror(out)) {
            break;
        }
        if (*rest == '<') {
            fputs("\\u003c", out);
            rest++;
        }
    }
    fputs("</script>\n", out);
    free(json);
}

bool web_write_page(FILE *out, const char *folder, const char *title, const cJSON *data,
                    SkError *error) {
    fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=icon href=\"data:,\">\n<title>",
          out);
    write_escaped(out, ESCAPE_HTML, title);
    fputs("</title>\n<style>\n", out);
    bool ok = write_files(out, "shared", ".css", write_as_is, error) &&
              write_files(out, folder, ".css", write_as_is, error);
    fputs("</style>\n", out);
    ok = ok && write_files(out, folder, ".html", write_as_is, error);
    if (data) {
        write_data(out, data);
    }
    fputs("<script type=importmap>{\"imports\": {\n", out);
    ok = ok && write_files(out, "shared", ".js", write_module, error) &&
         write_files(out, folder, ".js", write_module, error);
    fprintf(out,
            "\"main\": \"data:text/javascript,import '%%23%s/main.js'\"}}</script>\n"
            "<script type=module>import \"main\";</script>\n</html>\n",
            folder);
    return ok;
}
