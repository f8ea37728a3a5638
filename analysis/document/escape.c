// The escaping rules of Markdown, CSV, LaTeX, HTML and gnuplot.
#include "analysis/document/escape.h"

#include "sim/base/portable_paths.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

typedef struct {
    const char *backslashed; // characters that a backslash makes plain
    const char *replacements[128];
} Rules;

static const Rules RULES[] = {
    [ESCAPE_CODE] = {.backslashed = ""},
    [ESCAPE_MARKDOWN] = {.backslashed = "\\`*_[]<>|&~$#"},
    [ESCAPE_CSV] = {"", {['"'] = "\"\""}},
    [ESCAPE_LATEX] = {"&%$#_{}",
                      {['\\'] = "\\textbackslash{}",
                       ['~'] = "\\textasciitilde{}",
                       ['^'] = "\\textasciicircum{}",
                       ['<'] = "\\textless{}",
                       ['>'] = "\\textgreater{}",
                       ['|'] = "\\textbar{}",
                       ['['] = "{[}",
                       ['*'] = "{*}"}},
    [ESCAPE_HTML] = {"", {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"}},
    // gnuplot copies some text into SVG unescaped, so look-alikes stand in for markup.
    [ESCAPE_GNUPLOT] = {"\\", {['"'] = "”", ['<'] = "‹", ['>'] = "›", ['&'] = "＆"}},
};

void write_escaped(FILE *out, Escape escape, const char *text) {
    const Rules *rules = &RULES[escape];
    SkArena arena = {0};
    text = strchr(text, '/') ? sk_paths_portable(text, NULL, &arena) : text;
    for (size_t bytes = 0; *text; text += bytes) {
        wchar_t character = 0;
        bytes = mbrtowc(&character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
        if (bytes > MB_LEN_MAX || !iswprint((wint_t)character)) {
            bytes = bytes > MB_LEN_MAX ? 1 : bytes;
            fputc('?', out);
        } else if (bytes == 1 && rules->replacements[character]) {
            fputs(rules->replacements[character], out);
        } else {
            fprintf(out, "%s%.*s", strchr(rules->backslashed, *text) ? "\\" : "", (int)bytes, text);
        }
    }
    sk_arena_free(&arena);
}
