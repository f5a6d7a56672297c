/* A zone file as an SVG document. */
#ifndef LIB_SVG_DOCUMENT_H
#define LIB_SVG_DOCUMENT_H

#include "lib/svg/collect_tracks.h"

/* Appends the document for the ground that `canvas` shows. `tracks` is NULL without a recording.
 * `is_about_anchors` shows the following zones alone, with their anchors at (0, 0). */
void svg_write_document(struct buffer *out, struct canvas canvas, const struct zone_file *file,
                        const struct tracks *tracks, const char *title, bool is_about_anchors);

#endif
