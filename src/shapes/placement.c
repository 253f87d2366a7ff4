#include "placement.h"

#include <math.h>

bool abut_is_no_placement(uint32_t axes, const placement *where)
{
    const float *at = where->position, *turn = where->rotation;
    const bool unturned = turn[1] == 0 && (axes == 2 ? turn[0] > 0 : turn[0] == 0 && turn[2] == 0);
    return unturned && where->scale == 1 && at[0] == 0 && at[1] == 0 && at[2] == 0;
}

static void chain_in_plane(const placement *outer, const placement *inner, double turned[3], double turn[4])
{
    const double cosine = outer->rotation[0], sine = outer->rotation[1];
    const double inverse = 1 / sqrt(cosine * cosine + sine * sine);
    turned[0] = inverse * (cosine * inner->position[0] - sine * inner->position[1]);
    turned[1] = inverse * (sine * inner->position[0] + cosine * inner->position[1]);
    turn[0] = cosine * inner->rotation[0] - sine * inner->rotation[1];
    turn[1] = sine * inner->rotation[0] + cosine * inner->rotation[1];
}

// A quaternion (u, w) turns p into p + 2 (w u × p + u × (u × p)) / |(u, w)|².
static void chain_in_space(const placement *outer, const placement *inner, double turned[3], double turn[4])
{
    const double u[3] = {outer->rotation[0], outer->rotation[1], outer->rotation[2]}, w = outer->rotation[3];
    const double twice = 2 / (u[0] * u[0] + u[1] * u[1] + u[2] * u[2] + w * w);
    const float *p = inner->position, *v = inner->rotation;
    const double once[3] = {u[1] * p[2] - u[2] * p[1], u[2] * p[0] - u[0] * p[2], u[0] * p[1] - u[1] * p[0]};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        turned[i] = p[i] + twice * (w * once[i] + (u[j] * once[k] - u[k] * once[j]));
        turn[i] = w * v[i] + v[3] * u[i] + (u[j] * v[k] - u[k] * v[j]);
    }
    turn[3] = w * v[3] - (u[0] * v[0] + u[1] * v[1] + u[2] * v[2]);
}

placement abut_chain_placements(uint32_t axes, const placement *outer, const placement *inner)
{
    double turned[3] = {0}, turn[4] = {0};
    if (axes == 2)
        chain_in_plane(outer, inner, turned, turn);
    else
        chain_in_space(outer, inner, turned, turn);
    const double inverse =
        1 / sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3]);
    placement both = {.scale = outer->scale * inner->scale};
    for (uint32_t i = 0; i < 3; i++)
        both.position[i] = (float)(outer->position[i] + outer->scale * turned[i]);
    for (uint32_t i = 0; i < 4; i++)
        both.rotation[i] = (float)(inverse * turn[i]);
    return both;
}
