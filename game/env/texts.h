// Lists of strings that end with NULL, as the environments' definitions give them.
#pragma once

// The list itself may be NULL.
static inline int sk_count_texts(const char *const *texts) {
    int count = 0;
    while (texts && texts[count]) {
        count++;
    }
    return count;
}
