// "Did you mean" for a mistyped word.
#ifndef ABUT_TOOLS_HINT_H
#define ABUT_TOOLS_HINT_H

#include <stddef.h>

// Start with `typed` and zeros, and offer each word that was allowed.
typedef struct hint {
    const char *typed;
    size_t distance; // of the nearest word so far, if `text` is not empty
    char text[128];  // `; did you mean "word"?`, or "" if no word is near
} hint;

void hint_offer(hint *guess, const char *word);

// `words` ends with null.
hint hint_among(const char *typed, const char *const *words);

#endif
