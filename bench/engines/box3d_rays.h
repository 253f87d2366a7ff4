// Box3D's rays. It is part of box3d.c.
#ifndef ABUT_BENCH_BOX3D_RAYS_H
#define ABUT_BENCH_BOX3D_RAYS_H

// A step of no time moves nothing, and rebuilds the trees of moving bodies as any step does.
static void tidy(simulation *base)
{
    const box3d_run *run = (box3d_run *)base;
    b3World_Step(run->world, 0, 1);
    b3World_RebuildStaticTree(run->world);
}

static void cast_rays(simulation *base, const raw_ray *rays, raw_hit *hits, uint32_t count)
{
    const b3WorldId searched = ((box3d_run *)base)->world;
    const b3QueryFilter filter = b3DefaultQueryFilter();
    for (uint32_t i = 0; i < count; i++) {
        const float *from = rays[i].origin;
        const b3RayResult found = b3World_CastRayClosest(searched, (b3Pos){from[0], from[1], from[2]},
                                                         vector(rays[i].translation), filter);
        hits[i] = (raw_hit){found.hit ? found.fraction : 1,
                            {(float)found.point.x, (float)found.point.y, (float)found.point.z},
                            {found.normal.x, found.normal.y, found.normal.z},
                            (uint32_t)found.shapeId.index1 - 1};
    }
}

#endif
