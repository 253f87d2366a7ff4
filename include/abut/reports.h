// Reading what happened in a tick: contact reports, events, each body's contacts, faults and counters. They
// stay readable until the next abut_begin, abut_restore or abut_clear. Where a call fills an array of
// structs, pass the struct's sizeof as `size`; it is also the array's stride.
//
// A pair starts "touching" when it takes an impulse or its gap falls within 5 mm. It stops when it carries no
// impulse and its gap is over 10 mm. A sensor is touching while it overlaps, and in a tick in which a fast
// shape crosses it. A tick with a dt of 0 ignores every pair.
#ifndef ABUT_REPORTS_H
#define ABUT_REPORTS_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Flags for abut_reports.flags.
enum {
    ABUT_CONTACT_TOUCHING = 1 << 0,
    ABUT_CONTACT_SENSOR = 1 << 1,
    ABUT_CONTACT_OFF = 1 << 2,      // filtered out, or edited off
    ABUT_CONTACT_ASLEEP = 1 << 3,   // not solved; it reports the impulses that it had on falling asleep
    ABUT_CONTACT_IGNORED = 1 << 4,  // an unused duplicate, or the pair or one of its bodies was set aside
    ABUT_CONTACT_RECYCLED = 1 << 5, // at rest, so its manifold was reused instead of computed again
    // The pair holds a composite shape. It has no points and no impulses, since its leaves' reports have
    // them. It is touching if any of those is.
    ABUT_CONTACT_COMPOSITE = 1 << 6,
    ABUT_CONTACT_MERGED = 1 << 7 // solved in one patch with other leaves of its pair, whose normal it reports
};

// Contacts of one colour share no dynamic body, so the solver takes them in parallel. These two values of
// abut_reports.colour stand for no colour.
enum {
    ABUT_OVERFLOW_COLOUR = 32, // no colour was free, so it is solved separately and more slowly
    ABUT_NO_COLOUR = 33        // not solved
};

// Where to write contact reports. There is one for each pair, in the order submitted and with the same sides
// A and B. After those come the reports of the leaves of composite shapes (see composites.h), and last one
// for each contact that you left out and Abut kept (see contacts.h). Geometry is that of the start of the
// tick, and can be read once abut_collide has run. Fields marked (I) need a finished tick that asked for
// ABUT_REPORT_IMPULSES. Points that a manifold does not have read as 0.
typedef struct abut_reports {
    uint32_t size;
    abut_column index; // integer: which reports to read. Default first, first + 1, ...
    abut_column flip;  // integer: non-zero reads that report as if A and B had been swapped. Default 0

    abut_output id_a, id_b, row_a, row_b, part_a, part_b; // integers
    abut_output flags;                                    // integer, ABUT_CONTACT_ flags
    abut_output colour;                                   // integer: 0 to 31, or one of the two above
    abut_output word;                                     // integer; see abut_edits
    abut_output friction, restitution, restitution_threshold, rolling_resistance; // after mixing and edits

    abut_output point_count; // integer: at most 2 in 2D and 4 in 3D
    abut_output normal;      // vector
    abut_output separation;  // the least of the points'

    abut_output normal_impulse;                       // (I) of all points, over the whole tick
    abut_output friction_impulse;                     // (I) vector, over the whole tick
    abut_output twist_impulse;                        // (I) about the normal, over the whole tick; 0 in 2D
    abut_output rolling_impulse;                      // (I) axial, over the whole tick
    abut_output last_friction_impulse;                // vector, of the last substep
    abut_output friction_point;                       // (I) world position
    abut_output friction_anchor_a, friction_anchor_b; // (I) vectors from the centres of mass to each surface

    // These have one element per point: 2 for each report in 2D, and 4 in 3D. Point j of report i is at
    // data + i * stride + j * point_stride; a stride of 0 means packed points.
    abut_output point_position;                 // world position, midway between the surfaces
    abut_output point_anchor_a, point_anchor_b; // vectors from the centres of mass
    abut_output point_separation;
    abut_output point_speed;        // along the normal as the tick began; negative is approach
    abut_output point_impulse;      // (I) along the normal, over the whole tick, with the bounce
    abut_output point_last_impulse; // of the last substep: the next warm start
    abut_output point_feature;      // integer; ABUT_NO_FEATURE where there is none
    abut_output point_matched;      // integer: 1 if it continues a point of the last tick
    uint32_t point_stride;          // bytes; 0 means packed
    uint32_t reserved;              // 0

    // Integers. `pair` is the index of the submitted pair that a report is of, or ABUT_NO_INDEX for a contact
    // that was kept. The other two give the reports of a composite pair's leaves, and are otherwise 0.
    abut_output pair, first_leaf_report, leaf_report_count;
} abut_reports;

typedef enum abut_event_kind {
    ABUT_BEGIN = 0, // started touching
    ABUT_END = 1,   // stopped touching, or was removed; its bodies may be gone
    ABUT_HIT = 2    // took an impulse after approaching faster than abut_tick.hit_speed
} abut_event_kind;

#define ABUT_NO_INDEX UINT32_C(0xffffffff)

// A and B are the sides with which the pair was last submitted.
typedef struct abut_event {
    uint64_t id_a, id_b;
    uint32_t part_a, part_b;
    uint32_t kind;   // an abut_event_kind
    uint32_t sensor; // 1 if the pair is a sensor
    uint32_t report; // its index for abut_read_reports, or ABUT_NO_INDEX if the pair was removed
    float speed;     // of a hit: the fastest approach, positive
} abut_event;

// A touching contact, from the point of view of one of its bodies.
typedef struct abut_body_contact {
    uint64_t other_id;
    uint32_t other_row;
    uint32_t part, other_part;
    uint32_t report;         // its index for abut_read_reports
    uint32_t flip;           // 1 if this body is side A of that report
    uint32_t sensor;         // 1 if the pair is a sensor
    float normal[3];         // towards this body
    float separation;        // the least of the points'
    float normal_impulse;    // over the whole tick
    float other_velocity[3]; // of the other surface at the contact after the tick, with its belt
} abut_body_contact;

typedef enum abut_fault_cause {
    ABUT_FAULT_NONE = 0,
    ABUT_FAULT_DUPLICATE_ID = 1,
    ABUT_FAULT_TYPE = 2, // or locks
    ABUT_FAULT_POSITION = 3,
    ABUT_FAULT_ROTATION = 4,
    ABUT_FAULT_VELOCITY = 5,
    ABUT_FAULT_SPIN = 6,
    ABUT_FAULT_MASS = 7,
    ABUT_FAULT_INERTIA = 8,
    ABUT_FAULT_CENTRE = 9,
    ABUT_FAULT_FORCE = 10,
    ABUT_FAULT_TORQUE = 11,
    ABUT_FAULT_GRAVITY_SCALE = 12,
    ABUT_FAULT_DAMPING = 13,
    ABUT_FAULT_MATERIAL = 14,
    ABUT_FAULT_NORMAL = 15,
    ABUT_FAULT_POINT = 16, // or its separation or radius
    // Of joints.
    ABUT_FAULT_JOINT_ID = 17,
    ABUT_FAULT_JOINT_BODY = 18,  // one of its bodies is set aside
    ABUT_FAULT_JOINT_KIND = 19,  // or flags
    ABUT_FAULT_JOINT_FRAME = 20, // or an anchor, or the aim
    ABUT_FAULT_JOINT_LIMIT = 21,
    ABUT_FAULT_JOINT_SPRING = 22,
    ABUT_FAULT_JOINT_MOTOR = 23
} abut_fault_cause;

// A body, pair or joint that was set aside. Every other body moves as if it had been left out of the tick.
typedef struct abut_fault {
    uint64_t id;    // the body's or the joint's, or that of the pair's side A
    uint32_t index; // the body's row, or the index of the pair's or the joint's report
    uint32_t pair;  // 0 for a body, 1 for a pair, 2 for a joint
    uint32_t cause; // an abut_fault_cause
    uint32_t reserved;
} abut_fault;

// Statistics of the latest tick.
typedef struct abut_counters {
    uint32_t size;
    uint32_t backend, lanes; // an abut_backend, never AUTO
    uint32_t bodies, awake_bodies;
    uint32_t pairs;   // submitted
    uint32_t reports; // of submitted pairs, leaves and kept contacts
    uint32_t events, faults;
    uint32_t manifolds;        // contacts that have points, asleep or not
    uint32_t solved_manifolds; // those that went through the solver, where a patch of merged leaves is one
    // Pairs whose manifold was computed anew, and pairs whose manifold was reused. `swept` counts those of
    // the first kind that were fast enough to be followed along their paths to a time of impact.
    uint32_t clipped, recycled, swept;
    uint32_t points, matched_points; // in the manifolds that were made or recycled
    uint32_t colours;                // in use
    uint32_t overflow_manifolds;     // those for which no colour was free
    uint32_t solver_lanes;           // SIMD lanes solved, empty ones included; compare solved_manifolds
    uint32_t groups;                 // sets of islands; each runs all its substeps while it is in cache
    uint64_t bytes, peak_bytes;      // held from the allocator, shapes and the solver itself included
    // Milliseconds, with ABUT_REPORT_TIMES. The last four stages are interleaved, so they divide their total
    // wall time in proportion to the work that each did.
    float input_ms, table_ms, collide_ms, schedule_ms;
    float prepare_ms, solve_ms, store_ms, integrate_ms;

    // With keep_bodies. `bodies` counts the rows, which include the kept bodies that the tick needed. The
    // others cost nothing, and their contacts have no reports and are not counted above.
    uint32_t moved_bodies;     // see abut_read_moved_bodies
    uint32_t stored_bodies;    // kept, and out of the tick's way; a few of them may have rows too
    uint64_t checkpoint_bytes; // the part of `bytes` that the present checkpoints fill

    // With ABUT_REPORT_TIMES and several workers: the milliseconds in which work was offered to all of them.
    // The rest of the tick is serial. A loop that has work for only some of the workers counts in part.
    float shared_ms;
    // Duplicate pairs that were ignored although their shapes, material or manifold differ from those of the
    // copy that was used. abut_error names the first, but the status of the tick does not change.
    uint32_t conflicting_pairs;
} abut_counters;

ABUT_API abut_status abut_read_counters(const abut_solver *solver, abut_counters *counters);

ABUT_API abut_status abut_read_reports(const abut_solver *solver, uint32_t first, const abut_reports *reports,
                                       uint32_t count);

// End events come first, then begin events, then hits. Within a kind the order depends only on ids and parts.
ABUT_API abut_status abut_read_events(const abut_solver *solver, uint32_t first, abut_event *events,
                                      uint32_t size, uint32_t count);

// The faults of bodies come first, by row, then those of pairs, and then those of joints.
ABUT_API abut_status abut_read_faults(const abut_solver *solver, uint32_t first, abut_fault *faults,
                                      uint32_t size, uint32_t count);

// Writes up to `capacity` of a body's touching contacts, ordered by ids and parts. `count` receives the
// number that the body has, which may be more. The tick must have asked for ABUT_REPORT_BODY_CONTACTS.
ABUT_API abut_status abut_read_body_contacts(const abut_solver *solver, uint32_t row,
                                             abut_body_contact *contacts, uint32_t size, uint32_t capacity,
                                             uint32_t *count);

// Finds what a body stands on. The candidates are its touching contacts, other than sensors, whose normal
// has a dot product of at least `min_slope_cosine` with the unit vector `up`. The most level one is written
// to `ground`, which may be null. `standing` receives 1 if there is one, and 0 otherwise.
ABUT_API abut_status abut_find_ground(const abut_solver *solver, uint32_t row, const float *up,
                                      float min_slope_cosine, abut_body_contact *ground, uint32_t size,
                                      uint32_t *standing);

#ifdef __cplusplus
}
#endif
#endif
