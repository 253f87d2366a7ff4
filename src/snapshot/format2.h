// Format 2, which is frozen: these structs and numbers are stored, and no record of the solver's depends on
// them. A snapshot is a header, a list of sections, and a digest of all before it. Later versions add
// sections with new tags, and give a default to any that an older snapshot lacks. All is little-endian,
// packed and unaligned.
#ifndef ABUT_SNAPSHOT_FORMAT2_H
#define ABUT_SNAPSHOT_FORMAT2_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SNAPSHOT_MAGIC "ABUT"

// The first 16 bytes are the same in every format.
typedef struct saved_prefix {
    char magic[4];
    uint32_t format;
    uint32_t axes;
    float length_unit;
} saved_prefix;

typedef struct saved_header {
    saved_prefix prefix;
    uint64_t bytes; // of the whole snapshot
} saved_header;

// Its elements follow it. Sections come in the order of their tags, and an empty one is left out.
typedef struct saved_section {
    uint32_t tag, element_bytes, count;
} saved_section;

typedef enum section_tag {
    SECTION_WORLD = 0,    // one saved_world
    SECTION_REQUESTS = 1, // saved_request
    SECTION_BODIES = 2,   // saved_body

    // One element for each body, of doubles for a position and of floats for the rest.
    SECTION_POSITION = 3,
    SECTION_ROTATION = 4,
    SECTION_CENTRE_OFFSET = 5, // from the origin to the centre of mass, along the world's axes
    // If sleep was on: the motion that a body had when it became slow, and the time since.
    SECTION_REST_VELOCITY = 6,
    SECTION_REST_SPIN = 7,
    SECTION_REST_SECONDS = 8,
    // The last tick's input, where it was given and the next tick's is compared with it.
    SECTION_MASS = 9,
    SECTION_INERTIA = 10, // in 3D: xx, yy, zz, xy, xz, yz
    SECTION_CENTRE = 11,
    SECTION_FORCE = 12,
    SECTION_TORQUE = 13,
    SECTION_GRAVITY_SCALE = 14,

    SECTION_CONTACTS = 15,  // saved_contact
    SECTION_MANIFOLDS = 16, // saved_manifold2 or saved_manifold3, for each contact with SAVED_POINTS
    SECTION_EXTRAS = 17,    // saved_extras, for each contact with SAVED_HAS_EXTRAS
    SECTION_WORDS = 18,     // 64 bits for each contact, if the caller has set any

    SECTION_EXPANSIONS = 19, // saved_expansion, for each composite pair of the last tick
    SECTION_GAPS = 20, // saved_gap, for each contact without SAVED_POINTS or for none; the default is all 0

    // One element for each body. With the sections from SECTION_MASS on, this is all the input of a kept
    // body.
    SECTION_LINEAR_DAMPING = 21,
    SECTION_ANGULAR_DAMPING = 22,
    SECTION_ANGLE = 23,
    SECTION_GIVEN_ROTATION = 24, // the default is SECTION_ROTATION, which is scaled to length 1
    SECTION_COLLIDERS = 25,      // a shape's handle and a surface's index, of 32 bits each

    SECTION_SLEEP = 26, // saved_sleep, for each contact or for none; the default is all 0
    SECTION_LOST_SHAPES =
        27, // saved_shape, for each that was destroyed since the last tick while bodies slept

    SECTION_JOINTS = 28,         // saved_joint
    SECTION_REMOVED_JOINTS = 29, // the id of each that waits to be removed
    SECTION_COUNT
} section_tag;

typedef struct saved_world {
    float substep; // the length that the impulses are for
    float gravity[3];
} saved_world;

typedef struct saved_request {
    uint64_t id;
    uint64_t kind; // 0 for abut_wake, 1 for abut_forget, 2 for abut_remove
} saved_request;

enum {
    SAVED_INVERSE_MASS = 1 << 0,
    SAVED_INVERSE_INERTIA = 1 << 1,
    SAVED_HAS_ANGLE = 1 << 2,
    SAVED_ASLEEP = 1 << 3,
    SAVED_WAKING = 1 << 4,
    SAVED_SET_ASIDE = 1 << 5,
    SAVED_STATIONARY = 1 << 6, // it was asleep or not dynamic as the last tick began, and had not been moved
    SAVED_MOVING = 1 << 7,     // kinematic, with a velocity
    SAVED_DISTURBED = 1 << 8   // waking because its input was changed
};

typedef struct saved_body {
    uint64_t id;
    uint32_t island; // of a sleeper: the index of its island's root
    uint16_t flags;
    uint8_t type, locks; // as in abut_bodies
} saved_body;

enum {
    SAVED_FLIPPED = 1 << 0,
    SAVED_KEPT = 1 << 1,
    SAVED_GIVEN = 1 << 2,
    SAVED_STALE = 1 << 3,
    SAVED_FILTERED = 1 << 4,
    SAVED_OFF = 1 << 5,
    SAVED_SENSOR = 1 << 6,
    SAVED_BOUNCY = 1 << 7,
    SAVED_HAS_EXTRAS = 1 << 8,
    SAVED_UPDATED = 1 << 9,
    SAVED_POINTS = 1 << 10,
    SAVED_MULTI = 1 << 11,
    SAVED_IMPACT = 1 << 12,
    SAVED_DEEP = 1 << 13,
    SAVED_HARD_HIT = 1 << 14,
    SAVED_RECYCLED = 1 << 15,
    SAVED_MATCHED = 1 << 16, // the first of four, one for each point
    SAVED_ON_TILE = 1 << 20,
    SAVED_TOUCHING = 1 << 21,
    SAVED_TOGGLED = 1 << 22,
    SAVED_LEAF = 1 << 23
};

// Side A has the lower id.
typedef struct saved_contact {
    uint32_t body[2]; // indices into the bodies
    uint32_t part[2];
    uint32_t flags;
    uint32_t colour; // as in abut_reports, or 34 for a leaf that is merged into another
    uint32_t shape_digest, sleep_digest;
    float friction, restitution, restitution_threshold, rolling_resistance;
    float slack;     // how far its bodies may move before it is clipped again
    float extent[2]; // from each centre of mass to the farthest point of its shape's core
} saved_contact;

typedef struct saved_extras {
    float belt[2][3], mass_scale[2], surface_velocity[3];
} saved_extras;

typedef struct saved_shape {
    uint32_t handle, digest;
} saved_shape;

// The shapes that a sleeper's contact was last submitted with, and the substep that its impulses are for
// unless that is the world's.
typedef struct saved_sleep {
    saved_shape shape[2];
    float substep;
} saved_sleep;

// The anchors are the first point, from each centre of mass, and the offsets lead from there to the others.
// Impulses are those of the last substep. Drift and turns are the motion since the manifold was clipped.
typedef struct saved_manifold2 {
    float normal[2], anchor_a[2], anchor_b[2], offset[2], separation[2];
    uint32_t feature[2];
    float impulse[2], friction, rolling;
    float drift[2], turn_a, turn_b, closing;
} saved_manifold2;

typedef struct saved_manifold3 {
    float normal[3], anchor_a[3], anchor_b[3], offset[3][3], separation[4];
    uint32_t feature[4];
    float impulse[4], friction[3], twist, rolling[3];
    float drift[3], turn_a[3], turn_b[3], closing;
} saved_manifold3;

// Only motion along the normal uses up the contact's slack, or any motion if the normal is 0. Each arm leads
// from a centre of mass to the point from which the contact's extent is measured.
typedef struct saved_gap {
    float normal[3], arm[2][3];
} saved_gap;

// All that is within `margin` of side 1, at this pose in the frame of side 0. A margin of 0 means that there
// is no region. A 2D rotation is cos, sin, 0, 0.
typedef struct saved_region {
    float position[3], rotation[4], margin;
} saved_region;

// Where the candidates of a composite pair were searched for, and along which path its leaves were listed.
typedef struct saved_expansion {
    uint64_t id[2];
    uint32_t part[2], shape_digest[2];
    saved_region region, start;
    float sweep[3], turn[3];
    uint16_t still, rested; // 1 if the path may serve later ticks; 1 if neither body was active
    float speculative;      // that part of the start's margin
} saved_expansion;

typedef struct saved_drive {
    float lower, upper, hertz, damping_ratio, target, speed, force;
} saved_drive;

// The values are those of abut_joints. A 2D frame is cos, sin,
// 0, 0. The forces are the warm start: one for each locked row, then three for each free one.
typedef struct saved_joint {
    uint64_t id, body[2];
    uint32_t kind, flags;
    float anchor[2][3], frame[2][4], aim[3];
    saved_drive drive[3]; // slide, turn, swing
    float force[18], impulse[3], angular_impulse[3];
} saved_joint;

_Static_assert(sizeof(saved_joint) == 280 && sizeof(saved_expansion) == 128 && sizeof(saved_header) == 24 &&
                   sizeof(saved_section) == 12 && sizeof(saved_world) == 16 && sizeof(saved_request) == 16 &&
                   sizeof(saved_body) == 16 && sizeof(saved_contact) == 60 && sizeof(saved_extras) == 44 &&
                   sizeof(saved_gap) == 36 && sizeof(saved_sleep) == 20 && sizeof(saved_manifold2) == 84 &&
                   sizeof(saved_manifold3) == 188,
               "format 2 is frozen");

// Between a stored field and a record's, which must be of one size.
#define COPY_FIELD(to, from)                                                                       \
    do {                                                                                           \
        _Static_assert(sizeof(to) == sizeof(from), "the field has changed, and needs converting"); \
        memcpy(&(to), &(from), sizeof(to));                                                        \
    } while (0)

// The same, straight to and from a struct of this type in a snapshot's bytes. Going through a whole copy of
// the struct is several times slower, since its wide loads must wait for the narrow stores that filled it.
#define FIELD_IN(bytes, type, field) \
    (*(uint8_t(*)[sizeof((type *)NULL)->field])((bytes) + offsetof(type, field)))
#define PUT_FIELD(bytes, type, field, from)              \
    do {                                                 \
        uint8_t *const start_ = (bytes);                 \
        COPY_FIELD(FIELD_IN(start_, type, field), from); \
    } while (0)
#define GET_FIELD(bytes, type, field, to) COPY_FIELD(to, FIELD_IN(bytes, type, field))

#endif
