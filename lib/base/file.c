#include "lib/base/file.h"

#include <errno.h>

enum { CHUNK_BYTES = 1 << 16 };

bool file_read(const char *path, size_t limit_bytes, struct buffer *contents,
               struct problems *problems)
{
    problems->file = path;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return problems_error(problems, (struct place){0}, "cannot open: %s", strerror(errno));
    size_t total = 0;
    for (size_t got = CHUNK_BYTES; got == CHUNK_BYTES && total <= limit_bytes; total += got) {
        got = fread(buffer_reserve(contents, CHUNK_BYTES), 1, CHUNK_BYTES, file);
        contents->size += got;
    }
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        return problems_error(problems, (struct place){0}, "cannot read: %s", strerror(failure));
    if (total > limit_bytes)
        return problems_error(problems, (struct place){0}, "the file is over the limit of %g MiB",
                              (double)limit_bytes / (1 << 20));
    return true;
}
