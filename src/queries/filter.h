// Which leaves of the finder's world a query may find.
#ifndef ABUT_QUERIES_FILTER_H
#define ABUT_QUERIES_FILTER_H

#include "contacts/filter.h"
#include "finder/world.h"
#include "query.h"

static inline bool passes_filter(const query_job *job, const query *query, uint32_t surface)
{
    if (!job->world)
        return true;
    const abut_surface *met = &job->world->surfaces[at_most(surface, job->world->surface_count - 1)];
    const abut_surface own = {
        .category = query->filter.category, .mask = query->filter.mask, .group = query->filter.group};
    return (!met->sensor || job->finds_sensors) && surfaces_collide(&own, met);
}

#endif
