/* The bytes of a recording, after gzip and any BOM, by the line or by the piece. */
#ifndef LIB_RECORDING_INPUT_H
#define LIB_RECORDING_INPUT_H

#include <zlib.h>

#include "lib/base/buffer.h"
#include "lib/base/problems.h"

#define INPUT_LINE_MAX (16 << 20)
/* A line that a daemon recorded may hold a whole zone file, or a world's state. */
#define INPUT_DAEMON_LINE_MAX (256 << 20)

struct input {
    struct problems *problems;
    gzFile file;
    struct buffer bytes; /* the first `taken` have been given out */
    size_t taken, line_bytes_max;
    uint64_t taken_in_all, file_bytes;
    uint32_t line; /* the number of the last line given */
    bool ended, failed;
};

/* Returns false, with an error. Call input_close() either way. */
bool input_open(struct input *input, const char *path, struct problems *problems);
void input_close(struct input *input);

/* The beginning of the file, until anything is taken. */
struct text input_head(const struct input *input);

/* Both return false at the end, or with `failed` set after an error. The text lasts until the next
 * call. A line comes without its LF, CRLF or CR. `reached` is where damage would be reported. */
bool input_line(struct input *input, struct text *line);
bool input_piece(struct input *input, struct place reached, struct text *piece);

/* The fraction of the file that has been taken; 0 if its size is unknown. */
double input_progress(const struct input *input);

#endif
