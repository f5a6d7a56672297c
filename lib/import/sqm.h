/* The text form of Arma's configuration classes, as in mission.sqm. */
#ifndef LIB_IMPORT_SQM_H
#define LIB_IMPORT_SQM_H

#include "lib/base/problems.h"

/* The file and each class are maps, arrays are lists, and all else is text, which may be in
 * `source`. Returns false, with an error. */
bool sqm_parse(struct text source, struct arena *arena, struct value *root,
               struct problems *problems);

#endif
