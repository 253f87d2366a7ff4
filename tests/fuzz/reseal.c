// The digest follows the snapshot's sections, which only the reader's own source knows. This copy of that
// source stands in for the static library's.
#include "reseal.h"

#include "core/snapshot.c" // NOLINT(bugprone-suspicious-include)

void reseal(const abut_solver *solver, uint8_t *snapshot, size_t bytes)
{
    header read;
    if (bytes < sizeof read)
        return;
    memcpy(&read, snapshot, sizeof read);
    const sections listed = list_sections(solver, &read);
    if (listed.bytes != bytes)
        return;
    const uint64_t digest = digest_sections(&listed, snapshot, NULL);
    memcpy(snapshot + bytes - sizeof digest, &digest, sizeof digest);
}
