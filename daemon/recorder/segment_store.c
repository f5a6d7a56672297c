#include "daemon/recorder/segment_store.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

#include "lib/base/list.h"
#include "lib/base/map.h"
#include "lib/recording/segment_anonymise.h"

/* Holds the `days` last in force, so that recordings expire after the recorder is turned off. */
#define DAYS_FILE "days"

/* The journal is on the same disk, and alarms stop when that is full. So the recorder leaves this
 * much free, or a tenth of a smaller disk. */
#define RESERVED_BYTES (256.0 * 1024 * 1024)

enum { DISK_BLOCK_BYTES = 4096 };

struct stored_segment {
    struct link link;
    struct world_folder folder;
    struct segment_file file;
    uint64_t serial; /* 0 unless it may be added to */
};

struct segment_store {
    char *root;
    bool is_scanned;
    struct link segments; /* oldest first */
    struct map newest;    /* of each world, by folder */
    uint64_t bytes;
    double days, spare_bytes;
};

/* Ends a call of libuv's. */
static int finish(uv_fs_t *request)
{
    int result = (int)request->result;
    uv_fs_req_cleanup(request);
    return result;
}

#define FS(call, ...)                                                                              \
    __extension__({                                                                                \
        uv_fs_t fs_request;                                                                        \
        uv_fs_##call(NULL, &fs_request, __VA_ARGS__, NULL);                                        \
        finish(&fs_request);                                                                       \
    })

static int write_file(const char *path, int flags, struct text bytes, bool syncs)
{
    uv_file file = FS(open, path, UV_FS_O_WRONLY | flags, 0600);
    int result = file;
    while (result >= 0 && bytes.size > 0) {
        uv_buf_t piece = uv_buf_init((char *)bytes.data, (unsigned)bytes.size);
        result = FS(write, file, &piece, 1, -1);
        if (result > 0)
            bytes = (struct text){bytes.data + result, bytes.size - (size_t)result};
    }
    if (result >= 0 && syncs)
        result = FS(fsync, file);
    if (file >= 0)
        FS(close, file);
    return result < 0 ? result : 0;
}

static struct text folder_key(const void *segment)
{
    return text_of(((const struct stored_segment *)segment)->folder.name);
}

struct segment_store *segment_store_new(const char *root)
{
    struct segment_store *store = memory_new(1, sizeof *store);
    store->root = memory_copy_string(root);
    store->newest.key_of = folder_key;
    store->spare_bytes = INFINITY;
    list_init(&store->segments);
    return store;
}

void segment_store_free(struct segment_store *store)
{
    LIST_EACH(link, &store->segments)
        free(CONTAINER_OF(link, struct stored_segment, link));
    map_free(&store->newest);
    free(store->root);
    free(store);
}

static uint64_t on_disk(uint64_t bytes)
{
    return (bytes + DISK_BLOCK_BYTES - 1) / DISK_BLOCK_BYTES * DISK_BLOCK_BYTES;
}

static void set_bytes(struct segment_store *store, struct stored_segment *segment, uint64_t bytes)
{
    store->bytes += on_disk(bytes) - on_disk(segment->file.bytes);
    segment->file.bytes = bytes;
}

static struct stored_segment *add_segment(struct segment_store *store,
                                          const struct stored_segment *copied)
{
    struct stored_segment *segment = memory_copy(copied, sizeof *copied);
    const struct stored_segment *older = map_find(&store->newest, folder_key(segment));
    if (older)
        map_remove(&store->newest, older);
    map_add(&store->newest, segment);
    list_insert(&store->segments, &segment->link);
    store->bytes += on_disk(segment->file.bytes);
    return segment;
}

static int compare_starts(const void *a, const void *b)
{
    uint64_t first = ((const struct stored_segment *)a)->file.start;
    uint64_t second = ((const struct stored_segment *)b)->file.start;
    return (first > second) - (first < second);
}

static char *draft_path(const struct segment_store *store)
{
    return memory_format("%s/segment" SEGMENT_DRAFT_SUFFIX, store->root);
}

static void read_days(struct segment_store *store)
{
    char *path = memory_format("%s/" DAYS_FILE, store->root);
    struct buffer text = {0};
    segment_file_read(path, 0, 64, &text);
    store->days = strtod(buffer_string(&text), NULL);
    buffer_free(&text);
    free(path);
}

static void scan(struct segment_store *store)
{
    if (store->is_scanned)
        return;
    store->is_scanned = true;
    read_days(store);
    char *draft = draft_path(store);
    FS(unlink, draft);
    free(draft);

    ARRAY(struct stored_segment) all = {0};
    uv_fs_t request;
    bool is_listed = uv_fs_scandir(NULL, &request, store->root, 0, NULL) >= 0;
    for (uv_dirent_t found; is_listed && uv_fs_scandir_next(&request, &found) == 0;) {
        struct world_folder folder;
        if (strlen(found.name) + 1 != sizeof folder.name)
            continue;
        memcpy(folder.name, found.name, sizeof folder.name);
        struct segment_list list = {0};
        segment_list_read(&list, store->root, &folder);
        for (size_t i = 0; i < list.files.count; i++)
            *ARRAY_ADD(&all) = (struct stored_segment){.folder = folder, list.files.items[i]};
        free(list.files.items);
    }
    uv_fs_req_cleanup(&request);
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, compare_starts);
    for (size_t i = 0; i < all.count; i++)
        add_segment(store, &all.items[i]);
    free(all.items);
}

static int begin_segment(struct segment_store *store, const struct segment_target *target,
                         struct stored_segment *previous, struct text frames)
{
    struct stored_segment segment = {.folder = target->folder,
                                     .file = {.start = target->start, .bytes = frames.size},
                                     .serial = target->serial};
    if (previous) {
        segment.file.continues = previous->serial && previous->serial == target->previous_serial;
        previous->serial = 0;
        /* Names stay in order even if the clock is set back. */
        if (segment.file.start <= previous->file.start)
            segment.file.start = previous->file.start + 1;
    }
    char *folder = memory_format("%s/%s", store->root, target->folder.name);
    char *path = segment_path(store->root, &segment.folder, &segment.file);
    FS(mkdir, store->root, 0700);
    FS(mkdir, folder, 0700);
    int error = write_file(path, UV_FS_O_CREAT | UV_FS_O_TRUNC, frames, false);
    if (error)
        FS(unlink, path);
    else
        add_segment(store, &segment);
    free(folder);
    free(path);
    return error;
}

int segment_store_append(struct segment_store *store, const struct segment_target *target,
                         struct text frames)
{
    scan(store);
    struct stored_segment *segment = map_find(&store->newest, text_of(target->folder.name));
    store->spare_bytes -= (double)frames.size;
    if (store->spare_bytes < 0) {
        if (segment)
            segment->serial = 0;
        return UV_ENOSPC;
    }
    if (target->is_first)
        return begin_segment(store, target, segment, frames);
    if (!segment || segment->serial != target->serial)
        return UV_ECANCELED;
    char *path = segment_path(store->root, &segment->folder, &segment->file);
    int error = write_file(path, UV_FS_O_APPEND, frames, false);
    free(path);
    set_bytes(store, segment, segment->file.bytes + frames.size);
    if (error)
        segment->serial = 0;
    return error;
}

static void delete_segment(struct segment_store *store, struct stored_segment *segment)
{
    char *path = segment_path(store->root, &segment->folder, &segment->file);
    int error = FS(unlink, path);
    bool is_gone = error == 0 || error == UV_ENOENT;
    if (is_gone && map_find(&store->newest, folder_key(segment)) == segment) {
        map_remove(&store->newest, segment);
        *strrchr(path, '/') = '\0';
        FS(rmdir, path);
    }
    free(path);
    if (is_gone) {
        set_bytes(store, segment, 0);
        list_remove(&segment->link);
        free(segment);
    }
}

static void write_days(struct segment_store *store, double days)
{
    char *path = memory_format("%s/" DAYS_FILE, store->root);
    char *text = memory_format("%.17g\n", days);
    FS(mkdir, store->root, 0700);
    write_file(path, UV_FS_O_CREAT | UV_FS_O_TRUNC, text_of(text), false);
    store->days = days;
    free(text);
    free(path);
}

static double measure_spare_bytes(const char *path)
{
    uv_fs_t request;
    double spare = INFINITY;
    if (uv_fs_statfs(NULL, &request, path, NULL) == 0) {
        const uv_statfs_t *disk = request.ptr;
        double block = (double)disk->f_bsize;
        if (disk->f_blocks > 0)
            spare = block * (double)disk->f_bavail -
                    fmin(RESERVED_BYTES, block * (double)disk->f_blocks / 10);
    }
    uv_fs_req_cleanup(&request);
    return spare;
}

void segment_store_prune(struct segment_store *store, double days, double megabytes, uint64_t at)
{
    scan(store);
    if (days > 0 && days != store->days)
        write_days(store, days);
    double oldest = store->days > 0 ? (double)at - store->days * 86400e3 : 0;
    double bytes_max = days > 0 ? megabytes * 1024 * 1024 : INFINITY;
    LIST_EACH(link, &store->segments) {
        struct stored_segment *segment = CONTAINER_OF(link, struct stored_segment, link);
        if ((double)segment->file.start >= oldest && (double)store->bytes <= bytes_max)
            break;
        delete_segment(store, segment);
    }
    store->spare_bytes = measure_spare_bytes(store->root);
}

/* The file keeps its time, which tells where its stretch ends. */
static int replace_file(const struct segment_store *store, const char *path, struct text frames,
                        uint64_t written_at)
{
    char *draft = draft_path(store);
    double seconds = (double)written_at / 1000;
    int error = write_file(draft, UV_FS_O_CREAT | UV_FS_O_TRUNC, frames, true);
    if (!error) {
        FS(utime, draft, seconds, seconds);
        error = FS(rename, draft, path);
    }
    if (error)
        FS(unlink, draft);
    free(draft);
    return error;
}

static void note_new_size(struct segment_store *store, const struct world_folder *folder,
                          uint64_t start, uint64_t bytes)
{
    LIST_EACH(link, &store->segments) {
        struct stored_segment *segment = CONTAINER_OF(link, struct stored_segment, link);
        if (segment->file.start == start && strcmp(segment->folder.name, folder->name) == 0) {
            set_bytes(store, segment, bytes);
            return;
        }
    }
}

int segment_store_rename(struct segment_store *store, const struct world_folder *folder,
                         const struct segment_file *file, const struct id_renaming *names,
                         bool *has_matched)
{
    scan(store);
    char *path = segment_path(store->root, folder, file);
    struct buffer before = {0};
    struct buffer after = {0};
    int error = segment_file_read(path, 0, SIZE_MAX, &before);
    enum segment_renamed renamed =
        error ? SEGMENT_UNCHANGED : segment_rename(buffer_text(&before), names, &after);
    if (renamed == SEGMENT_TOO_NEW)
        error = UV_EFTYPE;
    *has_matched |= renamed == SEGMENT_RENAMED;
    bool has_changed = renamed == SEGMENT_RENAMED || renamed == SEGMENT_TRIMMED;
    if (has_changed)
        error = replace_file(store, path, buffer_text(&after), file->written_at);
    if (has_changed && !error)
        note_new_size(store, folder, file->start, after.size);
    buffer_free(&before);
    buffer_free(&after);
    free(path);
    return error == UV_ENOENT ? 0 : error;
}
