// A body's locks and inertia.
#include "hint.h"
#include "values.h"

#include <math.h>
#include <string.h>

// In the order of the ABUT_LOCK_ flags.
static const char *const lock_names[] = {"x", "y", "z", "turn_x", "turn_y", "turn_z", NULL};

// Of the larger diagonal entry: room for a matrix that was printed with few digits.
static const double MOST_ASYMMETRY = 1e-4;

static uint32_t to_lock(reading *file, const json_t *value)
{
    const char *given = json_is_string(value) ? json_string_value(value) : "";
    for (uint32_t bit = 0; lock_names[bit]; bit++) {
        if (strcmp(lock_names[bit], given) == 0)
            return 1u << bit;
    }
    hint guess = hint_among(given, lock_names);
    reading_fail(file, "locks", "each must be \"x\", \"y\", \"z\", \"turn_x\", \"turn_y\" or \"turn_z\"%s",
                 *given ? guess.text : "");
    return 0;
}

void read_locks(reading *file, const json_t *object, scene_body *body)
{
    const json_t *locks = json_object_get(object, "locks");
    read_flag(file, object, "lock_rotation", &body->lock_rotation);
    if (json_is_number(locks))
        read_count(file, object, "locks", (range){0, 2 * ABUT_LOCK_TURN_Z - 1}, &body->locks);
    else if (locks && !json_is_array(locks))
        reading_fail(file, "locks",
                     "must be an array such as [\"y\", \"turn_z\"], or a sum of ABUT_LOCK_ flags");
    for (size_t i = 0; i < json_array_size(locks); i++)
        body->locks |= to_lock(file, json_array_get(locks, i));
}

// Three moments about the body's axes, or a matrix: as three rows, or as nine numbers.
static void to_matrix(reading *file, const json_t *value, double matrix[9])
{
    const range entries = {-1e38, 1e38};
    size_t count = json_array_size(value);
    if (count == 9) {
        to_numbers(file, value, "inertia", entries, matrix, 9);
    } else if (count != 3) {
        reading_fail(file, "inertia", "must be 3 moments about the body's axes, a matrix of 3 rows, or 0");
    } else if (json_is_array(json_array_get(value, 0))) {
        for (size_t i = 0; i < 3; i++)
            to_numbers(file, json_array_get(value, i), "inertia", entries, matrix + 3 * i, 3);
    } else {
        for (size_t i = 0; i < 3; i++)
            matrix[4 * i] = to_number(file, json_array_get(value, i), "inertia", (range){0, entries.high});
    }
}

// It is positive definite if its leading minors are positive.
static void check_matrix(reading *file, double m[9])
{
    bool zero = true;
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j <= i; j++) {
            double *below = &m[3 * i + j], *above = &m[3 * j + i];
            if (fabs(*below - *above) > MOST_ASYMMETRY * fmax(fabs(m[4 * i]), fabs(m[4 * j])))
                reading_fail(file, "inertia", "must be symmetric, but has %g opposite %g", *below, *above);
            *below = *above = (*below + *above) / 2;
            zero &= *below == 0;
        }
    }
    double minor = m[0] * m[4] - m[1] * m[1];
    double determinant = minor * m[8] - m[0] * m[5] * m[5] - m[4] * m[2] * m[2] + 2 * m[1] * m[2] * m[5];
    if (!zero && !(m[0] > 0 && minor > 0 && determinant > 0))
        reading_fail(file, "inertia",
                     "must be positive definite; to stop turning about one axis, use \"locks\"");
}

void read_inertia(reading *file, const json_t *object, scene_body *body)
{
    const json_t *value = json_object_get(object, "inertia");
    body->has_inertia = value != NULL;
    if (file->stage->dimension == 2) {
        read_float(file, object, "inertia", (range){0, 1e38}, body->inertia);
    } else if (value && !(json_is_number(value) && json_number_value(value) == 0)) {
        double matrix[9] = {0};
        to_matrix(file, value, matrix);
        check_matrix(file, matrix);
        for (size_t i = 0; i < 9; i++)
            body->inertia[i] = (float)matrix[i];
    }
}
