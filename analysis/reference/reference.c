// Writes the reference page: senses, expressions, stats, actions and nodes.
#include "analysis/reference/reference.h"

#include "ai/brain/method.h"
#include "ai/nav/nav.h"
#include "game/loop/host.h"
#include "sim/expr/eval/functions.h"
#include "sim/objectives/objective.h"

#include <stdlib.h>

typedef struct {
    FILE *out;
    const SkKey **listed; // the tables of keys in the present section
    size_t count, capacity;
} Writer;

static void open_table(FILE *out, const char *title, const char *lead, const char *column) {
    fprintf(out, "\n## %s\n\n%s%s| %s | meaning |\n| --- | --- |\n", title, lead,
            *lead ? "\n\n" : "", column);
}

static void end_row(FILE *out, const char *meaning) {
    for (const char *c = meaning ? meaning : ""; *c; c++) {
        fputs(*c == '|' ? "\\|" : (char[]){*c, '\0'}, out);
    }
    fputs(" |\n", out);
}

static void write_row(FILE *out, const char *name, const char *meaning) {
    fprintf(out, "| `%s` | ", name);
    end_row(out, meaning);
}

// Those are in the table of stats.
static bool is_stat(const char *name, const char *meaning) {
    const int row = sk_find_row(name, SK_STAT_ROWS, SK_STAT_COUNT, sizeof(SkStatRow));
    return row >= 0 && strcmp(SK_STAT_ROWS[row].meaning, meaning) == 0;
}

static void write_senses(FILE *out, const SkVocabulary *words, SkType result) {
    for (const SkSense *sense = words->senses; sense < words->senses + words->sense_count;
         sense++) {
        if (sense->result == result && !is_stat(sense->name, sense->meaning)) {
            write_row(out, sense->usage, sense->meaning);
        }
    }
}

static void write_expressions(FILE *out, const SkVocabulary *words) {
    open_table(out, "Senses: numbers", "Every [stat](#stats) is a sense too. True is 1.", "sense");
    write_senses(out, words, SK_NUMBER);
    open_table(out, "Senses: things", "A thing is an agent, a prop, a point, or nothing.", "sense");
    write_senses(out, words, SK_THING);
    open_table(out, "Members",
               "As in `nearest_enemy.health`. `x`, `y` and every stat are members too.", "member");
    for (size_t i = 0; i < words->member_count; i++) {
        if (!is_stat(words->members[i].name, words->members[i].meaning)) {
            write_row(out, words->members[i].name, words->members[i].meaning);
        }
    }
    open_table(out, "Functions", "", "function");
    for (const SkFunction *const *table = SK_FUNCTION_TABLES; *table; table++) {
        for (const SkFunction *function = *table; function->name; function++) {
            write_row(out, function->usage, function->meaning);
        }
    }
}

static void write_stats(FILE *out) {
    fputs("\n## Stats\n\n| stat | unit | range | meaning |\n| --- | --- | --- | --- |\n", out);
    for (const SkStatRow *row = SK_STAT_ROWS; row < SK_STAT_ROWS + SK_STAT_COUNT; row++) {
        fprintf(out, "| `%s` | %s | %.7g to %.7g%s | ", row->name, row->unit, (double)row->lowest,
                (double)row->highest, row->whole ? ", whole" : "");
        end_row(out, row->meaning);
    }
}

static void write_shape(FILE *out, unsigned shape) {
    static const char *const TYPES[] = {
        [SK_KEY_TEXT] = "text",     [SK_KEY_FLAG] = "true or false",    [SK_KEY_CHOICE] = "choice",
        [SK_KEY_NUMBER] = "number", [SK_KEY_EXPRESSION] = "expression", [SK_KEY_ACTION] = "action",
        [SK_KEY_NODE] = "node",     [SK_KEY_RECORD] = "object",         [SK_KEY_BRAIN] = "brain"};
    fprintf(out, "%s%s%s%s%s%s", shape & SK_KEY_TABLE ? "by name: " : "",
            shape & SK_KEY_LIST ? "list: " : "", TYPES[shape & SK_KEY_TYPE],
            shape & SK_KEY_OR_SHORT ? ", or a lone value" : "",
            shape & SK_KEY_OR_LIST ? ", or a list" : "",
            shape & SK_KEY_REQUIRED ? "; required" : "");
}

static bool is_first_listing(Writer *writer, const SkKey *keys) {
    for (size_t i = 0; i < writer->count; i++) {
        if (writer->listed[i] == keys) {
            return false;
        }
    }
    writer->listed =
        sk_reserve(writer->listed, &writer->capacity, writer->count + 1, sizeof(const SkKey *));
    writer->listed[writer->count++] = keys;
    return true;
}

static void write_keys(Writer *writer, const char *prefix, const SkKey *keys) {
    for (const SkKey *key = keys; key && key->name; key++) {
        const bool is_choice = (key->shape & SK_KEY_TYPE) == SK_KEY_CHOICE;
        char *path = sk_format("%s%s%s.", prefix, key->name,
                               key->shape & SK_KEY_LIST    ? "[]"
                               : key->shape & SK_KEY_TABLE ? ".*"
                                                           : "");
        fprintf(writer->out, "| `%s%s` | ", prefix, key->name);
        write_shape(writer->out, key->shape);
        fputs(" | ", writer->out);
        const bool repeats = key->fields && !is_choice && !is_first_listing(writer, key->fields);
        char *meaning = repeats ? sk_format("%s; with `%s` and any other keys as above",
                                            key->meaning, key->fields->name)
                                : NULL;
        end_row(writer->out, repeats ? meaning : key->meaning);
        for (const SkKey *choice = key->fields; is_choice && choice && choice->name; choice++) {
            fprintf(writer->out, "| | `\"%s\"` | ", choice->name);
            end_row(writer->out, choice->meaning);
        }
        if (!is_choice && !repeats) {
            write_keys(writer, path, key->fields);
        }
        free(meaning);
        free(path);
    }
}

static void open_keys(Writer *writer) {
    fputs("| key | value | meaning |\n| --- | --- | --- |\n", writer->out);
    writer->count = 0;
}

// The key that makes the form tells what it does, and its other keys stand beside it.
static void write_form(Writer *writer, const SkMethod *form) {
    const SkKey lead[] = {{form->name, form->keys->shape & ~(unsigned)SK_KEY_REQUIRED,
                           form->meaning, form->keys->fields},
                          {0}};
    write_keys(writer, "", lead);
    char *prefix = sk_format("(%s) ", form->name);
    write_keys(writer, prefix, form->keys + 1);
    free(prefix);
}

static void write_nodes(FILE *out, const SkHost *host) {
    Writer writer = {.out = out};
    fputs(
        "\n## Nodes\n\nA node has a `method`, or one key that says what it is, such as `do` or "
        "`sequence`. A key written\n`(use) with` stands beside `use`; `a[].b` stands in each item "
        "of the list `a`, and `a.*.b` in each\nnamed entry of `a`.\n\n### Any node\n\n",
        out);
    open_keys(&writer);
    write_keys(&writer, "", SK_NODE_KEYS);
    fputs("\n### A brain's root\n\n", out);
    open_keys(&writer);
    write_keys(&writer, "", SK_BRAIN_KEYS);
    fputs("\n### Leaves\n\n", out);
    open_keys(&writer);
    for (const SkMethod *const *form = SK_LEAF_FORMS; *form; form++) {
        write_form(&writer, *form);
    }
    const SkMethod *method;
    for (size_t i = 0; (method = sk_method_at(host, i)); i++) {
        fprintf(out, "\n### %s\n\n`\"method\": \"%s\"`: %s.\n\n", method->name, method->name,
                method->meaning);
        open_keys(&writer);
        write_keys(&writer, "", method->keys);
        for (const SkMethod *form = method->forms; form && form->name; form++) {
            write_form(&writer, form);
        }
    }
    free(writer.listed);
}

#define WRITE_ROWS(out, rows, count, name)                                                         \
    for (size_t i = 0; i < (count); i++) {                                                         \
        write_row(out, (rows)[i].name, (rows)[i].meaning);                                         \
    }

void reference_write(FILE *out, const SkHost *host) {
    fputs("# Reference\n\n`skirmish reference` prints this page from the engine's own tables, and "
          "`make reference` rewrites it.\n",
          out);
    write_expressions(out, &host->vocabulary);
    open_table(out, "Actions", "", "action");
    WRITE_ROWS(out, host->actions, host->action_count, usage)
    write_stats(out);
    write_nodes(out, host);
    open_table(out, "Objectives", "", "objective");
    WRITE_ROWS(out, SK_OBJECTIVES, SK_OBJECTIVE_COUNT, name)
    open_table(out, "Pathfinders",
               "The first is the default, and `jps` where each game has a new map.",
               "`pathfinder`");
    WRITE_ROWS(out, SK_PATHFINDERS, SK_PATHFINDER_COUNT, name)
    open_table(out, "Steering", "The first is the default.", "`steering`");
    WRITE_ROWS(out, SK_STEERINGS, SK_STEERING_COUNT, name)
}
