// Warm starts that the caller gives.
#ifndef ABUT_CONTACTS_SEED_H
#define ABUT_CONTACTS_SEED_H

#include "contacts.h"
#include "manifold_view.h"

// Which parts of a warm start are replaced.
typedef struct seeded_parts {
    bool normal, friction, twist, rolling;
} seeded_parts;

// `impulses` are of a whole tick, on the side that the caller submitted as B. A contact that is not solid is
// left alone.
void abut_seed_impulses(contacts *contacts, uint32_t slot, const contact_impulses *impulses,
                        seeded_parts parts, uint32_t substeps);

#endif
