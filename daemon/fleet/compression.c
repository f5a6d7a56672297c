#include "daemon/fleet/compression.h"

#include <zstd.h>

/* The default level is quick, and looks back over 2 MiB: far enough to find the shape that a
 * transient edit repeats. */
enum { LEVEL = 3, UNPACKED_BYTES_MAX = 64 << 20 };

void compression_pack(struct buffer *bytes)
{
    if (bytes->size > UNPACKED_BYTES_MAX)
        return;
    struct buffer frame = {0};
    size_t room = ZSTD_compressBound(bytes->size);
    frame.size = ZSTD_compress(buffer_reserve(&frame, room), room, bytes->data, bytes->size, LEVEL);
    if (ZSTD_isError(frame.size)) {
        buffer_free(&frame);
        return;
    }
    buffer_free(bytes);
    *bytes = frame;
}

struct text compression_unpack(struct text stored, struct buffer *room)
{
    /* Its two errors are the largest numbers. */
    unsigned long long size = stored.size ? ZSTD_getFrameContentSize(stored.data, stored.size) : 0;
    if (size == 0 || size > UNPACKED_BYTES_MAX)
        return stored;
    char *data = buffer_reserve(room, size);
    if (ZSTD_decompress(data, size, stored.data, stored.size) != size)
        return stored;
    room->size += size;
    return (struct text){data, size};
}
