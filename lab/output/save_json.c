// Saves a JSON document as an output file.
#include "lab/output/save_json.h"

#include <stdlib.h>
#include <string.h>

bool can_save_json(LabOutput output, const char *path, SkError *error) {
    output.makes_folder = true;
    return lab_check_output(output, path, error);
}

bool save_json(const cJSON *document, LabOutput output, const char *path, SkError *error) {
    char *json = sk_allocated(cJSON_Print(document)), *text = sk_format("%s\n", json);
    output.makes_folder = true;
    const bool saved = lab_write_output(output, path, text, strlen(text), error);
    free(text);
    free(json);
    return saved;
}
