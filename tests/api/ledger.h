// An allocator that counts, checks what comes back, and can refuse one call.
#ifndef ABUT_TESTS_API_LEDGER_H
#define ABUT_TESTS_API_LEDGER_H

#include <abut/solver.h>
#include <stdlib.h>
#include <string.h>

typedef struct ledger {
    uint32_t calls;
    uint32_t refused_call; // counted from 1; 0 for none
    uint32_t blocks;       // held now
    uint64_t bytes;        // likewise
} ledger;

// The memory is exactly as long as asked, and dirty, so that nothing can rely on slack or zeros.
static inline void *ledger_allocate(void *user, size_t bytes, size_t alignment)
{
    ledger *book = user;
    void *memory = NULL;
    if (++book->calls == book->refused_call || posix_memalign(&memory, alignment, bytes) != 0)
        return NULL;
    book->blocks++;
    book->bytes += bytes;
    return memset(memory, 0xa5, bytes);
}

static inline void ledger_release(void *user, void *memory, size_t bytes)
{
    ledger *book = user;
    book->blocks--;
    book->bytes -= bytes;
    free(memory);
}

static inline abut_options ledger_options(ledger *book)
{
    return (abut_options){.allocate = ledger_allocate, .release = ledger_release, .allocator_user = book};
}

#endif
