// Strict JSON parsing over cJSON, with typed accessors and advice on syntax errors.
#include "sim/base/json.h"

#include "sim/base/c_locale.h"
#include "sim/base/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DEEPEST_PLACE_SHOWN = 24
};

static const char BLANKS[] = " \t\r\n", DIGITS[] = "0123456789";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

static int compare_keys(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_keys_differ(const SkJson *object, SkError *error) {
    const char **keys = sk_alloc((size_t)cJSON_GetArraySize(object->node), sizeof *keys);
    size_t count = 0;
    for (const cJSON *member = object->node->child; member; member = member->next) {
        keys[count++] = member->string;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    bool ok = true;
    for (size_t i = 1; i < count && ok; i++) {
        if (strcasecmp(keys[i - 1], keys[i]) == 0) {
            ok = sk_json_reject(object, error, "the key \"%s\" is repeated; keep one", keys[i]);
        }
    }
    free(keys);
    return ok;
}

static bool reject_nesting(const char *file, SkError *error) {
    return sk_reject(error, "%s: nested deeper than the limit of %d", file, SK_MAX_NESTING);
}

static bool check_tree(const SkJson *at, int depth, SkError *error) {
    if (depth > SK_MAX_NESTING) {
        return reject_nesting(at->file, error);
    }
    if (cJSON_IsObject(at->node) && !check_keys_differ(at, error)) {
        return false;
    }
    for (SkJson item = sk_json_first(at); item.node; item = sk_json_next(&item)) {
        if (!check_tree(&item, depth + 1, error)) {
            return false;
        }
    }
    return true;
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

// Advice for a common syntax mistake that starts at `at`, or NULL.
static const char *mistake_at(const char *text, const char *at) {
    const char *before = at;
    while (before > text && is_one_of(before[-1], BLANKS)) {
        before--;
    }
    const bool after_comma = before > text && before[-1] == ',';
    if (is_one_of(*at, "/#")) {
        return "JSON has no comments; use a \"note\" key";
    }
    if (after_comma && is_one_of(*at, "]}")) {
        return "remove the comma before the closing bracket";
    }
    if (at - text >= 2 && at[-1] == ',' && is_one_of(at[-2], DIGITS) && is_one_of(*at, DIGITS)) {
        return "write a decimal point, not a comma";
    }
    if (*at == '\'' || strncmp(at, "\u201C", strlen("\u201C")) == 0) {
        return "put keys and text in plain double quotes";
    }
    if (*at == '\\') {
        return "in text, write a backslash twice, and part folders with /";
    }
    if (strncmp(at, "\u00A0", strlen("\u00A0")) == 0) {
        return "this is a no-break space, as web pages have; type a plain one";
    }
    if (strncmp(at, "True", 4) == 0 || strncmp(at, "False", 5) == 0) {
        return "write true and false in lower case";
    }
    if (*at == '`') {
        return "remove the ``` lines around it";
    }
    if (strncasecmp(at, "nan", 3) == 0 || strncasecmp(at + (*at == '-'), "inf", 3) == 0) {
        return "JSON has no NaN or infinity; write a number";
    }
    return *at == '.' ? "write a 0 before the decimal point" : NULL;
}

typedef struct {
    int depth;      // of the brackets that are open at the end
    int64_t values; // about
} TextCounts;

static TextCounts count_brackets(const char *text, const char *stop) {
    TextCounts counts = {0};
    bool quoted = false;
    for (const char *c = text; c < stop; c += quoted && *c == '\\' ? 2 : 1) {
        quoted ^= *c == '"';
        const bool opens = !quoted && (*c == '[' || *c == '{');
        counts.depth += opens - (!quoted && (*c == ']' || *c == '}'));
        counts.values += opens || (!quoted && *c == ',');
    }
    return counts;
}

// cJSON stops at the fault or, where it wanted a key, just after it.
static const char *syntax_advice(const char *text, const char *stop) {
    if (!text[strspn(text, BLANKS)]) {
        return "the file is empty";
    }
    const char *mistake = stop > text ? mistake_at(text, stop - 1) : NULL;
    mistake = mistake ? mistake : mistake_at(text, stop);
    return mistake ? mistake
           : *stop ? "check the quotes, commas and brackets here"
                   : "it ends too early; close its brackets";
}

// The first escape that cJSON reads as a NUL, which would end its text there; or NULL. cJSON takes
// any four characters that aren't hex digits for 0000.
static const char *find_nul_escape(const char *json) {
    for (const char *at = strchr(json, '\\'); at; at = strchr(at + 2, '\\')) {
        if (at[1] == 'u' && (strspn(at + 2, HEX_DIGITS) < 4 || strspn(at + 2, "0") >= 4)) {
            return at;
        }
    }
    return NULL;
}

static void reject_at(const char *text, const char *stop, const char *file, const char *fault,
                      const char *advice, SkError *error) {
    int line = 1, column = 1;
    for (const char *c = text; c < stop; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + 1;
    }
    sk_reject(error, "%s: line %d, column %d: %s; %s", file, line, column, fault, advice);
}

cJSON *sk_json_try_parse(const char *text) {
    cJSON *root = sk_cjson_parse(text, NULL, true);
    if (root && find_nul_escape(text)) {
        cJSON_Delete(root);
        return NULL;
    }
    return root;
}

cJSON *sk_json_parse(const char *text, const char *file, SkError *error) {
    SK_C_LOCALE_SCOPE;
    const char *stop = text;
    cJSON *root = sk_cjson_parse(text, &stop, true);
    if (!root && count_brackets(text, stop).depth > SK_MAX_NESTING) {
        reject_nesting(file, error);
        return NULL;
    }
    if (!root) {
        reject_at(text, stop, file, "not valid JSON", syntax_advice(text, stop), error);
        return NULL;
    }
    const char *nul = find_nul_escape(text);
    if (nul && strspn(nul + 2, "0") >= 4) {
        reject_at(text, nul, file, "text cannot hold \\u0000", "remove it", error);
    } else if (nul) {
        reject_at(text, nul, file, "not valid JSON", mistake_at(text, nul), error);
    }
    const SkJson at = sk_json_root(root, file);
    if (nul || !check_tree(&at, 0, error)) {
        cJSON_Delete(root);
        return NULL;
    }
    return root;
}

cJSON *sk_json_load(const char *path, SkError *error) {
    char *text = sk_read_text(path, error);
    // A value takes up to fifty times its text's memory, so they are counted before it is parsed.
    const bool fits = text && (count_brackets(text, strchr(text, 0)).values <= SK_MAX_VALUES ||
                               sk_reject(error, "%s: holds more values than the limit of %d", path,
                                         SK_MAX_VALUES));
    cJSON *root = fits ? sk_json_parse(text, path, error) : NULL;
    free(text);
    return root;
}

SkJson sk_json_root(const cJSON *node, const char *file) {
    return (SkJson){.node = node, .file = file};
}

SkJson sk_json_get(const SkJson *object, const char *key) {
    SK_C_LOCALE_SCOPE;
    const cJSON *node =
        cJSON_IsObject(object->node) ? cJSON_GetObjectItem(object->node, key) : NULL;
    return (SkJson){.node = node, .file = object->file, .parent = object, .key = key};
}

static SkJson child(const SkJson *parent, const cJSON *node, int index) {
    const char *key = node && cJSON_IsObject(parent->node) ? node->string : NULL;
    return (SkJson){node, parent->file, parent, key, index};
}

SkJson sk_json_first(const SkJson *container) {
    return child(container, container->node ? container->node->child : NULL, 0);
}

SkJson sk_json_next(const SkJson *item) {
    return child(item->parent, item->node->next, item->index + 1);
}

static void print_place(FILE *out, const SkJson *at, int levels) {
    if (!at->parent) {
        return;
    }
    if (levels == 0) {
        fputs("..", out);
        return;
    }
    print_place(out, at->parent, levels - 1);
    if (at->key) {
        fprintf(out, "%s%.60s", at->parent->parent ? "." : "", at->key);
    } else {
        fprintf(out, "[%d]", at->index);
    }
}

bool sk_json_reject(const SkJson *at, SkError *error, const char *format, ...) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    print_place(out, at, DEEPEST_PLACE_SHOWN);
    fputs(at->parent ? ": " : "", out);
    va_list arguments;
    va_start(arguments, format);
    sk_vfprintf(out, format, arguments);
    va_end(arguments);
    fclose(out);
    sk_reject(error, "%s: %s", at->file, text);
    free(text);
    return false;
}

bool sk_json_present(const SkJson *at, SkError *error) {
    return at->node || sk_json_reject(at, error, "missing; add this key");
}

bool sk_json_array(const SkJson *at, SkError *error) {
    return !at->node || cJSON_IsArray(at->node) ||
           sk_json_reject(at, error, "expected a list in [ ]");
}

bool sk_json_object(const SkJson *at, SkError *error) {
    return !at->node || cJSON_IsObject(at->node) ||
           sk_json_reject(at, error, "expected an object in { }");
}

bool sk_json_keys(const SkJson *at, const char *const *keys, SkError *error) {
    if (!sk_json_object(at, error)) {
        return false;
    }
    size_t count = 0;
    while (keys[count]) {
        count++;
    }
    bool ok = true;
    for (SkJson member = sk_json_first(at); member.node; member = sk_json_next(&member)) {
        if (sk_find_row(member.key, keys, count, sizeof *keys) < 0) {
            SkHint hint = {.typed = member.key};
            sk_hint_offer_rows(&hint, keys, count, sizeof *keys);
            ok = sk_json_reject(&member, error, "unknown key%s", sk_hint_text(&hint));
        }
    }
    return ok;
}

static bool check_number(const SkJson *at, double low, double high, SkError *error) {
    if (!cJSON_IsNumber(at->node)) {
        const char *text = cJSON_GetStringValue(at->node);
        return sk_json_reject(at, error, "expected a number%s%s", text ? ", without quotes" : "",
                              text && strchr(text, ',') ? "; write a decimal point, not a comma"
                                                        : "");
    }
    const double value = at->node->valuedouble;
    // A limit such as 0.05f lies a little off the 0.05 that users write.
    const double slack = fabs(value) * 0x1p-24;
    return (isfinite(value) && value + slack >= low && value - slack <= high) ||
           sk_json_reject(at, error, "%g is out of range; use %g to %g", value, low, high);
}

bool sk_json_float(const SkJson *at, float low, float high, float *out, SkError *error) {
    if (!at->node) {
        return true;
    }
    if (!check_number(at, (double)low, (double)high, error)) {
        return false;
    }
    *out = (float)fmin(fmax(at->node->valuedouble, (double)low), (double)high);
    return true;
}

bool sk_json_int(const SkJson *at, int low, int high, int *out, SkError *error) {
    if (!at->node) {
        return true;
    }
    if (!check_number(at, low, high, error)) {
        return false;
    }
    const double value = at->node->valuedouble;
    if (value != floor(value) || value < low || value > high) {
        return sk_json_reject(at, error, "expected a whole number from %d to %d", low, high);
    }
    *out = (int)value;
    return true;
}

bool sk_json_bool(const SkJson *at, bool *out, SkError *error) {
    if (cJSON_IsBool(at->node)) {
        *out = cJSON_IsTrue(at->node);
        return true;
    }
    return !at->node || sk_json_reject(at, error, "expected true or false, without quotes");
}

bool sk_json_string(const SkJson *at, const char **out, SkError *error) {
    if (at->node && cJSON_IsString(at->node)) {
        *out = at->node->valuestring;
        return true;
    }
    return !at->node || sk_json_reject(at, error, "expected text in quotes");
}

bool sk_json_choice(const SkJson *at, const char *what, const void *rows, size_t count,
                    size_t row_size, int *out, SkError *error) {
    const char *name = NULL;
    if (!sk_json_string(at, &name, error) || !name) {
        return !at->node;
    }
    const int row = sk_find_row(name, rows, count, row_size);
    if (row < 0) {
        SkHint hint = {.typed = name};
        sk_hint_offer_rows(&hint, rows, count, row_size);
        return sk_json_reject(at, error, "no %s \"%s\"%s", what, name, sk_hint_text(&hint));
    }
    *out = row;
    return true;
}
