// Seams whose two sides do not share their vertices: T-junctions, and cracks that rounding has opened.
#ifndef ABUT_3D_JUNCTIONS_H
#define ABUT_3D_JUNCTIONS_H

#include "mesh.h"

// Gives a bend to each open edge that other open edges run along, the other way, for half its length or more.
abut_status abut3_close_junctions(mesh3 *mesh, scope scratch);

#endif
