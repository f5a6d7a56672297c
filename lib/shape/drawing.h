/* A zone file as an SVG document. */
#ifndef LIB_SHAPE_DRAWING_H
#define LIB_SHAPE_DRAWING_H

#include "lib/shape/tracks.h"

/* Appends the document for the ground that `canvas` shows. `tracks` is NULL without a recording. */
void drawing_write(struct buffer *out, struct canvas canvas, const struct zone_file *file,
                   const struct tracks *tracks, const char *title);

#endif
