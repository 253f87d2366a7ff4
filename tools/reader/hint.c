#include "hint.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 40
};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// Insertions, deletions, changes and swaps of neighbours: the optimal string alignment distance.
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

void hint_offer(hint *guess, const char *word)
{
    size_t typed_length = strlen(guess->typed), word_length = strlen(word);
    if (typed_length > LONGEST_WORD || word_length > LONGEST_WORD)
        return;
    size_t distance = count_edits(guess->typed, typed_length, word, word_length);
    bool shortened = typed_length >= 3 && strncmp(guess->typed, word, typed_length) == 0;
    if ((distance > (word_length + 1) / 3 && !shortened) || (guess->text[0] && distance >= guess->distance))
        return;
    guess->distance = distance;
    snprintf(guess->text, sizeof guess->text, "; did you mean \"%s\"?", word);
}

hint hint_among(const char *typed, const char *const *words)
{
    hint guess = {.typed = typed};
    for (; *words; words++)
        hint_offer(&guess, *words);
    return guess;
}
