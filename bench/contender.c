#include "contender.h"
#include "fail.h"
#include "world/array.h"

#include <abut/abut2.h>
#include <string.h>

static const struct study {
    const char *name;
    const engine *engine;
    uint32_t threads, families;
} studies[] = {
    {TWO_THREADS, &abut_steady, 2, LARGE_STACKS | 1 << SMALL},
    {"all-new", &abut_all_new, 1, LARGE_STACKS},
    {"snapshot", &abut_snapshot, 1, LARGE_STACKS},
    {"asleep", &abut_asleep, 1, 1 << FIELD},
};

static abut_backend judged(void)
{
    abut_backend backend = ABUT_BACKEND_AVX2;
    while (!abut_backend_lanes(backend))
        backend--;
    return backend;
}

const char *judged_backend(void) { return abut_backend_name(judged()); }

const char *automatic_backend(void)
{
    abut_solver *solver;
    abut_counters counters = {.size = sizeof counters};
    if (abut2_create(NULL, &solver) != ABUT_OK || abut_read_counters(solver, &counters) != ABUT_OK)
        FAIL("cannot ask a solver for its back end");
    abut_destroy(solver);
    return abut_backend_name((abut_backend)counters.backend);
}

const char *main_peer(uint32_t dimension) { return dimension == 2 ? "box2d3" : "box3d"; }

static bool takes_part(const engine *peer, const course *track)
{
    if (family_in(track->family, DUELLED_FAMILIES))
        return !strcmp(peer->name, main_peer(track->dimension));
    return family_in(track->family, RACED_FAMILIES) && peer->dimension == track->dimension;
}

uint32_t list_contenders(const course *track, contender contenders[MOST_CONTENDERS])
{
    bool raced = family_in(track->family, RACED_FAMILIES);
    uint32_t count = 0;
    for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++)
        if (abut_backend_lanes(backend) && (raced || backend == judged()))
            contenders[count++] =
                (contender){abut_backend_name(backend), &abut_steady, .settings = {backend, 1}};

    for (const struct study *study = studies; study < studies + ARRAY_LENGTH(studies); study++)
        if (family_in(track->family, study->families))
            contenders[count++] =
                (contender){study->name, study->engine, {judged(), study->threads}, .study = true};

    for (uint32_t index = 0; peer_at(index); index++)
        if (takes_part(peer_at(index), track))
            contenders[count++] = (contender){peer_at(index)->name, peer_at(index), .peer = true};
    return count;
}
