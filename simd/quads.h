// Moves records between memory and lanes, in quads: four consecutive floats of each lane's record, one to a
// register. It is part of wide.h.
#ifndef ABUT_SIMD_QUADS_H
#define ABUT_SIMD_QUADS_H

typedef struct wide_quad {
    wide x, y, z, w;
} wide_quad;

typedef struct wide_octet {
    wide_quad first, second;
} wide_octet;

// Where each lane's record is: at `each[lane]`, or else at base + index[lane] stride, or else at base + lane
// stride. Which of these is known when a kernel is compiled. An address is worked out only as it is used,
// since a whole bundle's would not fit in registers.
typedef struct lane_records {
    float *const *each;
    float *base;
    const uint32_t *index;
    size_t stride;
    bool listed, indexed;
} lane_records;

INLINE lane_records records_listed(const float *const each[LANES])
{
    return (lane_records){.each = (float *const *)each, .listed = true};
}
INLINE lane_records records_at(const float *base, const uint32_t index[LANES], size_t stride)
{
    return (lane_records){.base = (float *)base, .index = index, .stride = stride, .indexed = true};
}
INLINE lane_records records_in_run(const float *first, size_t stride)
{
    return (lane_records){.base = (float *)first, .stride = stride};
}

INLINE float *lane_record(const lane_records *records, size_t lane)
{
    if (records->listed)
        return records->each[lane];
    return records->base + (records->indexed ? records->index[lane] : lane) * records->stride;
}

#if LANES == 1
INLINE wide_quad get(const lane_records *records, size_t offset)
{
    wide_quad quad;
    memcpy(&quad, lane_record(records, 0) + offset, sizeof quad);
    return quad;
}

INLINE void put(const lane_records *records, size_t offset, wide_quad quad)
{
    memcpy(lane_record(records, 0) + offset, &quad, sizeof quad);
}

INLINE wide_octet get_octet(const lane_records *records, size_t offset)
{
    return (wide_octet){get(records, offset), get(records, offset + 4)};
}

INLINE void put_octet(const lane_records *records, size_t offset, wide_quad first, wide_quad second)
{
    put(records, offset, first);
    put(records, offset + 4, second);
}
#else
enum {
    LANE_BLOCKS = LANES / 4
};

// Transposes each block of 4 lanes by itself, which needs no shuffle across blocks.
INLINE wide_quad wide_transpose(wide_quad a)
{
    const wide xy_low = wide_zip_low(a.x, a.y), xy_high = wide_zip_high(a.x, a.y);
    const wide zw_low = wide_zip_low(a.z, a.w), zw_high = wide_zip_high(a.z, a.w);
    return (wide_quad){wide_low_halves(xy_low, zw_low), wide_high_halves(xy_low, zw_low),
                       wide_low_halves(xy_high, zw_high), wide_high_halves(xy_high, zw_high)};
}

// A row holds one lane's quad in each block.
INLINE void find_row(const lane_records *records, size_t offset, size_t row, float *block[LANE_BLOCKS])
{
    UNROLL
    for (size_t i = 0; i < LANE_BLOCKS; i++)
        block[i] = lane_record(records, 4 * i + row) + offset;
}

INLINE wide_quad get(const lane_records *records, size_t offset)
{
    wide rows[4];
    UNROLL
    for (size_t row = 0; row < 4; row++) {
        float *block[LANE_BLOCKS];
        find_row(records, offset, row, block);
        rows[row] = wide_load_blocks(block);
    }
    return wide_transpose((wide_quad){rows[0], rows[1], rows[2], rows[3]});
}

INLINE void put(const lane_records *records, size_t offset, wide_quad quad)
{
    const wide_quad rows = wide_transpose(quad);
    UNROLL
    for (size_t row = 0; row < 4; row++) {
        float *block[LANE_BLOCKS];
        find_row(records, offset, row, block);
        wide_store_blocks(block, (const wide[]){rows.x, rows.y, rows.z, rows.w}[row]);
    }
}

// Two quads that follow each other take half the loads of two that do not.
INLINE wide_octet get_octet(const lane_records *records, size_t offset)
{
    wide first[4], second[4];
    UNROLL
    for (size_t row = 0; row < 4; row++) {
        float *block[LANE_BLOCKS];
        find_row(records, offset, row, block);
        wide_load_block_pairs(block, &first[row], &second[row]);
    }
    return (wide_octet){wide_transpose((wide_quad){first[0], first[1], first[2], first[3]}),
                        wide_transpose((wide_quad){second[0], second[1], second[2], second[3]})};
}

INLINE void put_octet(const lane_records *records, size_t offset, wide_quad first, wide_quad second)
{
    const wide_quad a = wide_transpose(first), b = wide_transpose(second);
    UNROLL
    for (size_t row = 0; row < 4; row++) {
        float *block[LANE_BLOCKS];
        find_row(records, offset, row, block);
        wide_store_block_pairs(block, (const wide[]){a.x, a.y, a.z, a.w}[row],
                               (const wide[]){b.x, b.y, b.z, b.w}[row]);
    }
}
#endif

// One quad, where a kernel has no other use for the records.
INLINE wide_quad wide_gather_each(const float *const from[LANES], size_t offset)
{
    const lane_records records = records_listed(from);
    return get(&records, offset);
}

INLINE wide_quad wide_gather(const float *base, const uint32_t index[LANES], size_t stride)
{
    const lane_records records = records_at(base, index, stride);
    return get(&records, 0);
}

INLINE void wide_scatter(float *base, const uint32_t index[LANES], size_t stride, wide_quad quad)
{
    const lane_records records = records_at(base, index, stride);
    put(&records, 0, quad);
}

INLINE wide_quad wide_gather_run(const float *base, size_t stride)
{
    const lane_records records = records_in_run(base, stride);
    return get(&records, 0);
}

INLINE void wide_scatter_run(float *base, size_t stride, wide_quad quad)
{
    const lane_records records = records_in_run(base, stride);
    put(&records, 0, quad);
}

#endif
