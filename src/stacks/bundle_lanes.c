#include "bundle_lanes.h"

// Whether one offset finds a value in every lane.
static bool is_uniform(support support) { return support.patch == support.lanes && !support.scalar; }

static float *first_value(const bundle_lanes *lanes, const bundle_span *span, size_t lane, size_t *stride)
{
    *stride = lanes->support.scalar >> lane & 1 ? 1 : LANES; // NOLINT(bugprone-branch-clone): LANES may be 1
    return lanes->run->piece[span->piece] +
           lanes->run->stacks->contact_at[span->piece].items[lanes->first + lane] +
           span->first[lanes->support.patch >> lane & 1] * *stride;
}

void KERNEL(abut_fetch_span)(const bundle_lanes *lanes, const bundle_span *span, float absent, wide *values)
{
    const size_t count = span->count[1];
    if (is_uniform(lanes->support)) {
        const wide_mask real = mask_of_bits(lanes->support.lanes);
        const float *from = lanes->run->piece[span->piece] + (size_t)span->first[1] * LANES;
        size_t at[LANES];
        memcpy(at, lanes->run->stacks->contact_at[span->piece].items + lanes->first, sizeof at);
        for (size_t i = 0; i < count; i++, from += LANES) {
            float value[LANES];
            UNROLL
            for (size_t lane = 0; lane < LANES; lane++)
                value[lane] = from[at[lane]];
            values[i] = wide_select(real, wide_load(value), wide_splat(absent));
        }
        return;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = wide_splat(absent);
    FOR_EACH_LANE (lane, lanes->support.lanes) {
        size_t stride = 0;
        const float *from = first_value(lanes, span, lane, &stride);
        for (size_t i = 0; i < span->count[lanes->support.patch >> lane & 1]; i++)
            memcpy((float *)&values[i] + lane, from + i * stride, sizeof *from);
    }
}

void KERNEL(abut_put_span)(const bundle_lanes *lanes, const bundle_span *span, uint32_t which,
                           const wide *values)
{
    const float *from = (const float *)values;
    if (is_uniform(lanes->support) && which == ALL_LANES && lanes->support.lanes == ALL_LANES) {
        float *to = lanes->run->piece[span->piece] + (size_t)span->first[1] * LANES;
        size_t at[LANES];
        memcpy(at, lanes->run->stacks->contact_at[span->piece].items + lanes->first, sizeof at);
        for (const float *end = from + (size_t)span->count[1] * LANES; from < end;
             from += LANES, to += LANES) {
            UNROLL
            for (size_t lane = 0; lane < LANES; lane++)
                memcpy(to + at[lane], from + lane, sizeof *to);
        }
        return;
    }
    FOR_EACH_LANE (lane, which & lanes->support.lanes) {
        size_t stride = 0;
        float *to = first_value(lanes, span, lane, &stride);
        for (size_t i = 0; i < span->count[lanes->support.patch >> lane & 1]; i++)
            memcpy(to + i * stride, from + i * LANES + lane, sizeof *to);
    }
}
