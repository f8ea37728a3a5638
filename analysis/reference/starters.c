// Reads the templates of `skirmish new`, and fills in their placeholders.
#include "analysis/reference/starters.h"

#include "ai/brain/method.h"
#include "game/loop/host.h"
#include "sim/base/build_info.h"
#include "sim/base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static char *fill_in(const char *template, const char *name) {
    static const size_t LENGTH = sizeof "@NAME@" - 1;
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    while (*template) {
        const char *value = strncmp(template, "@NAME@", LENGTH) == 0   ? name
                            : strncmp(template, "@HOME@", LENGTH) == 0 ? sk_home()
                                                                       : NULL;
        fwrite(value ? value : template, 1, value ? strlen(value) : 1, out);
        template += value ? LENGTH : 1;
    }
    fclose(out);
    return text;
}

char *starter_text(const char *file, const char *name, SkError *error) {
    char *path = sk_format("%s/analysis/reference/starters/%s", sk_home(), file);
    char *template = sk_read_text(path, error);
    char *text = template ? fill_in(template, name) : NULL;
    free(template);
    free(path);
    return text;
}

char *starter_brain(const char *method, const char *name, SkError *error) {
    SkHint hint = {.typed = method};
    const SkMethod *known;
    for (size_t i = 0; (known = sk_method_at(&SK_WRITTEN_METHODS, i)); i++) {
        if (strcasecmp(method, known->name) == 0) {
            char *file = sk_format("brains/%s.json", known->name);
            char *text = starter_text(file, name, error);
            free(file);
            return text;
        }
        sk_hint_offer(&hint, known->name);
    }
    sk_reject(error, "no method \"%s\"%s", method, sk_hint_text(&hint));
    return NULL;
}
