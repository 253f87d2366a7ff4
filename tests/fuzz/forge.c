#include "forge.h"

#include "base/digest.h"
#include "fuzz.h"
#include "snapshot/format1.h"
#include "snapshot/sections.h"

enum {
    FORMAT_1_HEADER_BYTES = 56
};

static saved_prefix prefix_of(const forgery *snapshot)
{
    saved_prefix prefix;
    memcpy(&prefix, snapshot->data, sizeof prefix);
    return prefix;
}

void reseal(forgery *snapshot)
{
    const saved_prefix prefix = prefix_of(snapshot);
    const size_t bytes = snapshot->bytes;
    uint64_t digest = 0;
    if (bytes < (prefix.format == 1 ? FORMAT_1_HEADER_BYTES : sizeof(saved_header) + sizeof digest) ||
        bytes % sizeof(uint32_t) != 0)
        return;
    if (prefix.format != 1)
        digest = abut_digest(0, snapshot->data, bytes - sizeof digest);
    else if ((prefix.axes != 2 && prefix.axes != 3) || !abut_digest_format1(snapshot->data, bytes, &digest))
        return;
    memcpy(snapshot->data + bytes - sizeof digest, &digest, sizeof digest);
}

section_extent find_section(const forgery *snapshot, section_tag tag)
{
    size_t at = sizeof(saved_header);
    while (at + sizeof(uint64_t) < snapshot->bytes) {
        saved_section header;
        memcpy(&header, snapshot->data + at, sizeof header);
        const size_t end = at + sizeof header + (size_t)header.count * header.element_bytes;
        if (header.tag == tag)
            return (section_extent){header, at, end};
        if (header.tag > tag)
            break;
        at = end;
    }
    return (section_extent){{tag, abut_element_bytes(prefix_of(snapshot).axes, tag), 0}, at, at};
}

size_t element_offset(const forgery *snapshot, section_tag tag, size_t index)
{
    const section_extent section = find_section(snapshot, tag);
    REQUIRE(index < section.header.count);
    return section.start + sizeof section.header + index * section.header.element_bytes;
}

void splice(forgery *snapshot, size_t start, size_t end, size_t count)
{
    const uint64_t bytes = snapshot->bytes - (end - start) + count;
    REQUIRE(bytes <= MOST_FORGED_BYTES);
    memmove(snapshot->data + start + count, snapshot->data + end, snapshot->bytes - end);
    memset(snapshot->data + start, 0, count);
    memcpy(snapshot->data + offsetof(saved_header, bytes), &bytes, sizeof bytes);
    snapshot->bytes = (size_t)bytes;
}

void resize_section(forgery *snapshot, section_tag tag, uint32_t count)
{
    section_extent section = find_section(snapshot, tag);
    const size_t end =
        section.start + (count ? sizeof section.header + (size_t)count * section.header.element_bytes : 0);
    if (end < section.end)
        splice(snapshot, end, section.end, 0);
    else
        splice(snapshot, section.end, section.end, end - section.end);
    section.header.count = count;
    if (count)
        memcpy(snapshot->data + section.start, &section.header, sizeof section.header);
}
