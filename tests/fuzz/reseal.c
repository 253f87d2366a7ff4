#include "reseal.h"

#include "base/digest.h"
#include "snapshot/format1.h"
#include "snapshot/format2.h"

enum {
    FORMAT_1_HEADER_BYTES = 56
};

void reseal(uint8_t *snapshot, size_t bytes)
{
    saved_prefix prefix;
    uint64_t digest = 0;
    if (bytes < FORMAT_1_HEADER_BYTES || bytes % sizeof(uint32_t) != 0)
        return;
    memcpy(&prefix, snapshot, sizeof prefix);
    if (prefix.format != 1)
        digest = abut_digest(0, snapshot, bytes - sizeof digest);
    else if ((prefix.axes != 2 && prefix.axes != 3) || !abut_digest_format1(snapshot, bytes, &digest))
        return;
    memcpy(snapshot + bytes - sizeof digest, &digest, sizeof digest);
}
