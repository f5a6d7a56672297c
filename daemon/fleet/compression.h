/* Edits and stamps that would nearly fill a value of the bucket are stored as zstd frames. */
#ifndef DAEMON_FLEET_COMPRESSION_H
#define DAEMON_FLEET_COMPRESSION_H

#include "lib/base/buffer.h"

/* Replaces the contents by a frame. */
void compression_pack(struct buffer *bytes);

/* What a frame holds, put in `room`. Other bytes, and a damaged frame, are given back as they are.
 */
struct text compression_unpack(struct text stored, struct buffer *room);

#endif
