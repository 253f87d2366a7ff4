// The validator of the pair table. It exists only in builds with assertions.
#ifndef ABUT_CONTACTS_VALIDATE_H
#define ABUT_CONTACTS_VALIDATE_H

#include "contacts.h"

// Once the tick's pairs have been looked up.
void abut_validate_table(const contacts *contacts, const pairs *pairs, const bodies *bodies);

#endif
