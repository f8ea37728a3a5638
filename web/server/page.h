// Writes one of the pages under web/ as a single file that needs nothing else.
#pragma once

#include "sim/base/json.h"

#include <stdio.h>

// The page is the body in FOLDER/page.html, with every .css and .js file of shared/ and of FOLDER.
// It starts at FOLDER/main.js, and modules import each other as "#FOLDER/NAME.js". pageData() of
// shared/dom.js gives `data`, which may be NULL.
bool web_write_page(FILE *out, const char *folder, const char *title, const cJSON *data,
                    SkError *error);
