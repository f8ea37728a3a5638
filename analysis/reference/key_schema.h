// Turns the tables of ai/brain/keys.h into JSON Schema.
#pragma once

#include "ai/brain/method.h"

// Adds what it refers to to `definitions`.
cJSON *schema_of_brain(const SkHost *host, cJSON *definitions);
// Of one key's value, which holds no nodes.
cJSON *schema_of_key(const SkKey *key, cJSON *definitions);
// {"enum": [...], "enumDescriptions": [...]} gains a choice.
void schema_add_choice(cJSON *schema, const char *name, const char *meaning);
