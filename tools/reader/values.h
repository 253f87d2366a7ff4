// Checked reads of JSON values. The first failure is kept, and an absent key leaves its output alone, so a
// caller reads on and asks once at the end.
#ifndef ABUT_TOOLS_VALUES_H
#define ABUT_TOOLS_VALUES_H

#include "reader.h"

#include <jansson.h>

typedef struct reading {
    scene *stage;
    scene_error *error;
    bool failed;
    char where[192]; // the body, shape or action being read; "" for the scene itself
} reading;

typedef struct range {
    double low, high;
} range;

// `key` may be null.
void reading_fail(reading *file, const char *key, const char *format, ...);

// From -`metres` to `metres`, in the scene's length unit.
range range_of_lengths(const reading *file, double metres);

// Fails unless `object` is an object with no keys but `keys`, which ends with null.
void check_keys(reading *file, const json_t *object, const char *const *keys);

void require_key(reading *file, const json_t *object, const char *key);

// These convert a value that was found under `key`.
double to_number(reading *file, const json_t *value, const char *key, range allowed);
int64_t to_whole(reading *file, const json_t *value, const char *key, range allowed);
void to_numbers(reading *file, const json_t *value, const char *key, range allowed, double *out,
                size_t count);
void to_vector(reading *file, const json_t *value, const char *key, range allowed, float out[3]);

// These look `key` up, and give whether it was there.
bool read_float(reading *file, const json_t *object, const char *key, range allowed, float *out);
bool read_count(reading *file, const json_t *object, const char *key, range allowed, uint32_t *out);
bool read_flag(reading *file, const json_t *object, const char *key, bool *out);
bool read_bits(reading *file, const json_t *object, const char *key, uint64_t *out);
bool read_vector(reading *file, const json_t *object, const char *key, range allowed, float out[3]);
bool read_position(reading *file, const json_t *object, double out[3]);
bool read_spin(reading *file, const json_t *object, float out[3]);

// Null if it is absent, or not an array of at most `limit` elements.
const json_t *read_array(reading *file, const json_t *object, const char *key, size_t limit);

// text.c: decodes and parses a file. Null on failure.
json_t *parse_text(reading *file, const char *text, size_t bytes);

// freedom.c: the keys that say how a body may move and turn.
void read_locks(reading *file, const json_t *object, scene_body *body);
void read_inertia(reading *file, const json_t *object, scene_body *body);

// joints.c: the first fails unless the keys suit the kind, and the second then adds the joint.
void check_joint_keys(reading *file, const json_t *object);
void read_joint(reading *file, const json_t *object, const uint32_t body[2]);

// shapes.c: gives the latest body one more shape.
void read_shape(reading *file, const json_t *object);

#endif
