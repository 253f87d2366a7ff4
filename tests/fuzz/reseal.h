#ifndef ABUT_TESTS_FUZZ_RESEAL_H
#define ABUT_TESTS_FUZZ_RESEAL_H

#include <stddef.h>
#include <stdint.h>

// Gives a damaged snapshot the digest that it should have, if its header and length agree.
void reseal(uint8_t *snapshot, size_t bytes);

#endif
