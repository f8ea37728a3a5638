// Prints a Document to the terminal.
#pragma once

#include "analysis/document/document.h"

// All but the plots, from the part `first` on.
void cli_print_document(const Document *document, size_t first);
