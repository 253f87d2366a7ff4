// Drops a stack of unit boxes in 2D and in 3D, and fails unless it stands. It is both C and C++.
#include <abut/abut2.h>
#include <abut/abut3.h>
#include <stdio.h>
#include <string.h>

enum {
    BODIES = 4, // the lowest is static
    TICKS = 120
};

static abut_status create(uint32_t dimension, abut_solver **solver, abut_shape *box)
{
    const float half[3] = {0.5f, 0.5f, 0.5f};
    const abut_status status = (dimension == 2 ? abut2_create : abut3_create)(NULL, solver);
    if (status != ABUT_OK)
        return status;
    return (dimension == 2 ? abut2_create_box : abut3_create_box)(*solver, half, NULL, NULL, box);
}

// Gives the height of the top box, or 0 after an error.
static float drop(abut_solver *solver, abut_shape box, uint32_t dimension)
{
    const uint32_t type[BODIES] = {ABUT_STATIC}, ids[BODIES] = {0, 1, 2, 3};
    float position[BODIES * 3] = {0}, velocity[BODIES * 3] = {0};
    for (uint32_t i = 0; i < BODIES; i++)
        position[i * dimension + 1] = 1.25f * (float)i;

    abut_bodies in;
    abut_body_results out;
    abut_pairs pairs;
    memset(&in, 0, sizeof in);
    memset(&out, 0, sizeof out);
    memset(&pairs, 0, sizeof pairs);
    in.size = sizeof in;
    out.size = sizeof out;
    pairs.size = sizeof pairs;
    in.type.data = type;
    in.position.data = out.position.data = position;
    in.velocity.data = out.velocity.data = velocity;
    pairs.body_a.data = &ids[0];
    pairs.body_b.data = &ids[1];
    pairs.shape_a.data = pairs.shape_b.data = &box;
    pairs.shape_a.format = pairs.shape_b.format = ABUT_SHARED;

    for (uint32_t tick = 0; tick < TICKS; tick++) {
        if (abut_begin(solver, NULL) || abut_add_bodies(solver, &in, BODIES, NULL) ||
            abut_add_pairs(solver, &pairs, BODIES - 1) || abut_solve(solver) ||
            abut_read_bodies(solver, 0, &out, BODIES)) {
            puts(abut_error(solver));
            return 0;
        }
    }
    return position[(BODIES - 1) * dimension + 1];
}

int main(void)
{
    int failures = 0;
    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        abut_solver *solver = NULL;
        abut_shape box = 0;
        const float top = create(dimension, &solver, &box) == ABUT_OK ? drop(solver, box, dimension) : 0;
        printf("Abut %s, %uD: the top box rests at %.3f m\n", abut_version(), (unsigned)dimension, top);
        failures += !(top > 2.98f && top < 3.001f);
        abut_destroy(solver);
    }
    return failures;
}
