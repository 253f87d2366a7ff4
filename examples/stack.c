// Drops ten boxes into a pile. Build: cc stack.c $(pkg-config --cflags --libs abut)
#include <abut/abut2.h>
#include <stdio.h>

#define BODIES 11 // the floor is body 0

int main(void)
{
    abut_solver *solver;
    abut_shape floor, box;
    if (abut2_create(NULL, &solver) || abut2_create_box(solver, (float[]){20, 1}, NULL, NULL, &floor) ||
        abut2_create_box(solver, (float[]){0.5f, 0.5f}, NULL, NULL, &box))
        return 1;

    // The bodies are yours. Columns tell Abut where they are.
    uint32_t type[BODIES] = {ABUT_STATIC}, shape[BODIES] = {floor};
    float position[BODIES][2] = {{0, -1}}, angle[BODIES] = {0}, velocity[BODIES][2] = {{0}},
          spin[BODIES] = {0};
    for (int i = 1; i < BODIES; i++)
        shape[i] = box, position[i][1] = 1.1f * (float)i - 0.5f;
    const float inertia = 1 / 6.0f;
    const abut_bodies in = {.size = sizeof in,
                            .type = {.data = type},
                            .shape = {.data = shape},
                            .position = {.data = position},
                            .rotation = {angle, 0, ABUT_ANGLE},
                            .velocity = {.data = velocity},
                            .spin = {.data = spin},
                            .inertia = {&inertia, 0, ABUT_SHARED}};
    const abut_body_results out = {.size = sizeof out,
                                   .position = {.data = position},
                                   .rotation = {angle, 0, ABUT_ANGLE},
                                   .velocity = {.data = velocity},
                                   .spin = {.data = spin}};

    for (int tick = 0; tick < 300; tick++) {
        if (abut_begin(solver, NULL) || abut_add_bodies(solver, &in, BODIES, NULL) ||
            abut_find_pairs(solver, NULL, NULL) || abut_solve(solver) ||
            abut_read_bodies(solver, 0, &out, BODIES)) {
            puts(abut_error(solver));
            return 1;
        }
    }
    const float top = position[BODIES - 1][1];
    printf("The top box rests at %.2f m.\n", top);
    abut_destroy(solver);
    return top < 9.499f || top > 9.5f;
}
