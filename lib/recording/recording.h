/* Reads a recording batch by batch: JSON Lines of `positions` requests, CSV or OCAP, gzipped or
 * not, recognised by content. docs/recordings.md has the formats and their limits. */
#ifndef LIB_RECORDING_RECORDING_H
#define LIB_RECORDING_RECORDING_H

#include "lib/base/problems.h"
#include "lib/config/zone.h"

/* The world of batches whose recording names none. */
#define RECORDING_WORLD "replay"

struct recording;

/* Opens `path`, or standard input for "-", and makes it the file of `problems`; both must outlast
 * the recording. `up` places OCAP's east, north and height. Returns NULL after an error. */
struct recording *recording_open(const char *path, enum up up, struct problems *problems);

/* Gives the next batch as a `positions` request: a map with `op` and `world`, which lasts until the
 * next call. The map and each row of its `entities` have their place in the file. Rows are passed
 * on unjudged, so that a bad one is rejected as it would be from a game.
 * Returns false at the end, or after adding an error to `problems`: check `problems->errors`. */
bool recording_next(struct recording *recording, struct value *request);

/* Whether the lines given so far are of `picket recording`, whose `op` need not be `positions`. */
bool recording_is_from_daemon(const struct recording *recording);

/* How much has been given, from 0 to 1. It is 0 while that cannot be known, as for a pipe. */
double recording_progress(const struct recording *recording);

/* Accepts NULL. */
void recording_close(struct recording *recording);

#endif
