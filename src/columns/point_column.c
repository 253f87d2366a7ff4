// Columns that hold several points an element.
#include "column.h"

abut_column abut_point_column(const abut_column *column, point_slot which, uint32_t components,
                              uint32_t bytes, const uint8_t *arrays[3])
{
    if (!column->data || column->format & ABUT_SHARED)
        return *column;
    const bool split = column->format & ABUT_SPLIT;
    const uint32_t point_stride = which.point_stride ? which.point_stride : bytes * (split ? 1 : components);
    const size_t offset = (size_t)which.point * point_stride;
    for (uint32_t i = 0; split && i < components; i++)
        arrays[i] = split_array(column->data, i) + offset;
    return (abut_column){split ? (const void *)arrays : (const uint8_t *)column->data + offset,
                         column->stride ? column->stride : which.max_points * point_stride, column->format};
}

static abut_output point_output(const abut_output *output, point_slot which, uint32_t components,
                                uint32_t bytes, const uint8_t *arrays[3])
{
    const abut_column whole = {output->data, output->stride, output->format};
    const abut_column point = abut_point_column(&whole, which, components, bytes, arrays);
    return (abut_output){(void *)point.data, point.stride, point.format};
}

void abut_write_point_floats(const abut_output *output, point_slot which, span span, const float *from)
{
    const uint8_t *arrays[3];
    const abut_output point =
        point_output(output, which, span.components, abut_number_bytes(output->format), arrays);
    abut_write_floats(&point, span, from);
}

void abut_write_point_doubles(const abut_output *output, point_slot which, span span, const double *from)
{
    const uint8_t *arrays[3];
    const abut_output point =
        point_output(output, which, span.components, abut_number_bytes(output->format), arrays);
    abut_write_doubles(&point, span, from);
}

void abut_write_point_integers(const abut_output *output, point_slot which, span span, const uint32_t *from)
{
    const uint8_t *arrays[3];
    const abut_output point =
        point_output(output, which, span.components, abut_integer_bytes(output->format), arrays);
    abut_write_integers(&point, span, from);
}
