/* Moving a world's edits, and its named values, from one engine to another. */
#ifndef LIB_ENGINE_EDITS_EDIT_EXPORT_H
#define LIB_ENGINE_EDITS_EDIT_EXPORT_H

#include "lib/base/buffer.h"
#include "lib/engine/engine.h"

enum { EXPORT_FORMAT = 2 };

enum exported_edits {
    EXPORTED_SOUND,
    EXPORTED_NEWER, /* in the format of a later release */
    EXPORTED_DAMAGED,
};

/* Appends them, with the run that they belong to. The first byte is the format, which is 2. A world
 * that is offline exports the very bytes that it imported in that format. */
void engine_export_edits(const struct engine *engine, const char *name, struct buffer *out);

/* What an import would make of the bytes. Formats 1 and 2 are read. */
enum exported_edits exported_edits_check(struct text exported);

/* Whether there is an edit or a named value in them. True of bytes that cannot be read. */
bool exported_edits_any(struct text exported);

/* Replaces the world's edits and named values, unless the bytes are not sound or the name is not
 * served. In a world that is online, that is an edit whose `config` event has the action `sync`,
 * and the transient edits of another run are left out. One that is offline takes on their run. */
enum exported_edits engine_import_edits(struct engine *engine, const char *name,
                                        struct text exported, double now);

/* A silent engine, on which to try an edit: it has the world's edits and the room that is left for
 * more, and the world is online in it if it is in `engine`. Release with engine_free() before any
 * zone file changes. */
struct engine *engine_copy_edits(const struct engine *engine, const char *name, double now);

#endif
