#include "daemon/recorder/segment_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct world_folder world_folder_of(const char *world)
{
    XXH128_hash_t hash = XXH3_128bits(world, strlen(world));
    struct world_folder folder;
    snprintf(folder.name, sizeof folder.name, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return folder;
}

char *segment_path(const char *root, const struct world_folder *folder,
                   const struct segment_file *file)
{
    return memory_format("%s/%s/%" PRIu64 "-%d.zst", root, folder->name, file->start,
                         file->continues);
}

static bool read_name(const char *name, struct segment_file *file)
{
    char *end = NULL;
    *file = (struct segment_file){.start = strtoull(name, &end, 10)};
    file->continues = strcmp(end, "-1.zst") == 0;
    return *name >= '1' && *name <= '9' && (file->continues || strcmp(end, "-0.zst") == 0);
}

static bool read_size(const char *path, struct segment_file *file)
{
    uv_fs_t request;
    bool is_there = uv_fs_stat(NULL, &request, path, NULL) == 0;
    if (is_there) {
        uv_timespec_t written = request.statbuf.st_mtim;
        file->bytes = request.statbuf.st_size;
        file->written_at = (uint64_t)written.tv_sec * 1000 + (uint64_t)written.tv_nsec / 1000000;
    }
    uv_fs_req_cleanup(&request);
    return is_there;
}

static int compare_starts(const void *a, const void *b)
{
    uint64_t first = ((const struct segment_file *)a)->start;
    uint64_t second = ((const struct segment_file *)b)->start;
    return (first > second) - (first < second);
}

int segment_list_read(struct segment_list *list, const char *root,
                      const struct world_folder *folder)
{
    char *path = memory_format("%s/%s", root, folder->name);
    uv_fs_t request;
    int result = uv_fs_scandir(NULL, &request, path, 0, NULL);
    free(path);
    for (uv_dirent_t found; result >= 0 && uv_fs_scandir_next(&request, &found) == 0;) {
        struct segment_file file;
        if (!read_name(found.name, &file))
            continue;
        path = segment_path(root, folder, &file);
        if (read_size(path, &file))
            *ARRAY_ADD(&list->files) = file;
        free(path);
    }
    uv_fs_req_cleanup(&request);
    if (list->files.count > 1)
        qsort(list->files.items, list->files.count, sizeof *list->files.items, compare_starts);
    return result >= 0 || result == UV_ENOENT || result == UV_ENOTDIR ? 0 : result;
}

size_t segment_list_last_of_stretch(const struct segment_list *list, size_t first)
{
    while (first + 1 < list->files.count && list->files.items[first + 1].continues)
        first++;
    return first;
}

uint64_t segment_list_end(const struct segment_list *list, size_t index)
{
    const struct segment_file *file = &list->files.items[index];
    /* A file's time may lag the clock by a few milliseconds, or be that of a later copy. */
    enum { FILE_CLOCK_LAG_MS = 20 };
    uint64_t end = (file->written_at > file->start ? file->written_at : file->start);
    end += FILE_CLOCK_LAG_MS;
    if (index + 1 == list->files.count)
        return end;
    return file[1].continues || file[1].start < end ? file[1].start : end;
}

int segment_file_read(const char *path, uint64_t offset, size_t limit, struct buffer *out)
{
    enum { PIECE_BYTES = 1 << 20 };
    uv_fs_t request;
    uv_file file = uv_fs_open(NULL, &request, path, UV_FS_O_RDONLY, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file < 0)
        return file;
    int result = 1;
    for (size_t done = 0; result > 0 && done < limit; done += (size_t)result) {
        unsigned size = limit - done < PIECE_BYTES ? (unsigned)(limit - done) : PIECE_BYTES;
        uv_buf_t room = uv_buf_init(buffer_reserve(out, size), size);
        result = uv_fs_read(NULL, &request, file, &room, 1, (int64_t)(offset + done), NULL);
        uv_fs_req_cleanup(&request);
        out->size += result > 0 ? (size_t)result : 0;
    }
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return result < 0 ? result : 0;
}
