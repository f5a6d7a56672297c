#include "daemon/util/file_ops.h"

#include <stdlib.h>
#include <uv.h>

#include "lib/base/memory.h"

enum { WRITE_BYTES_MAX = 1 << 20 };

static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

static int write_all(uv_file file, struct text rest)
{
    uv_fs_t request;
    while (rest.size > 0) {
        uv_buf_t part = uv_buf_init(
            (char *)rest.data, rest.size < WRITE_BYTES_MAX ? (unsigned)rest.size : WRITE_BYTES_MAX);
        int written = finish(&request, uv_fs_write(NULL, &request, file, &part, 1, -1, NULL));
        if (written < 0)
            return written;
        rest = (struct text){rest.data + written, rest.size - (size_t)written};
    }
    return finish(&request, uv_fs_fsync(NULL, &request, file, NULL));
}

int file_create(const char *path, struct text contents)
{
    uv_fs_t request;
    int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL;
    uv_file file = finish(&request, uv_fs_open(NULL, &request, path, flags, 0600, NULL));
    if (file < 0)
        return file;
    int failure = write_all(file, contents);
    finish(&request, uv_fs_close(NULL, &request, file, NULL));
    if (failure)
        file_remove(path);
    return failure;
}

int file_replace(const char *path, struct text contents)
{
    char *draft = memory_format("%s.new", path);
    file_remove(draft);
    int failure = file_create(draft, contents);
    if (!failure)
        failure = file_rename(draft, path);
    free(draft);
    return failure;
}

int file_rename(const char *from, const char *to)
{
    uv_fs_t request;
    return finish(&request, uv_fs_rename(NULL, &request, from, to, NULL));
}

int file_remove(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}
