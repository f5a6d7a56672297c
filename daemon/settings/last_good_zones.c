#include "daemon/settings/last_good_zones.h"

#include <glib.h>
#include <stdlib.h>
#include <uv.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "daemon/util/file_ops.h"
#include "lib/base/file.h"

#define PREFIX "last-zones-"

/* Symbolic links are not resolved, so that pointing a link at a new file keeps the same copy. */
static char *name_of_copy(const char *path)
{
    char *whole = g_canonicalize_filename(path, NULL);
    char *name = memory_format(PREFIX "%016jx.yaml", (uintmax_t)XXH3_64bits(whole, strlen(whole)));
    g_free(whole);
    return name;
}

static char *path_of_copy(const char *folder, const char *path)
{
    char *name = name_of_copy(path);
    char *copy = memory_format("%s/%s", folder, name);
    free(name);
    return copy;
}

struct zone_file *zone_copy_read(const char *folder, const char *path)
{
    char *copy = path_of_copy(folder, path);
    struct problems unshown = {0};
    struct zone_file *file = zone_file_read(copy, &unshown);
    problems_free(&unshown);
    free(copy);
    return file;
}

bool zone_copy_write(const char *folder, const char *path, const struct zone_file *file,
                     struct problems *problems)
{
    char *copy = path_of_copy(folder, path);
    struct problems unshown = {0};
    struct buffer old = {0};
    bool is_same = file_read(copy, ZONE_FILE_BYTES_MAX, &old, &unshown) &&
                   text_equal(buffer_text(&old), file->source);
    int failure = is_same ? 0 : file_replace(copy, file->source);
    problems->file = path;
    if (failure)
        problems_warn(problems, (struct place){0}, "cannot keep a copy in the data folder: %s",
                      uv_strerror(failure));
    buffer_free(&old);
    problems_free(&unshown);
    free(copy);
    return !failure;
}

void zone_copy_keep_only(const char *folder, const char *const *paths, size_t count)
{
    struct map kept = {.key_of = map_string_key};
    char **names = memory_new(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        names[i] = name_of_copy(paths[i]);
        if (!map_find(&kept, text_of(names[i])))
            map_add(&kept, names[i]);
    }
    uv_fs_t listing;
    uv_dirent_t entry;
    bool is_listed = uv_fs_scandir(NULL, &listing, folder, 0, NULL) >= 0;
    while (is_listed && uv_fs_scandir_next(&listing, &entry) == 0) {
        if (!g_str_has_prefix(entry.name, PREFIX) || map_find(&kept, text_of(entry.name)))
            continue;
        char *copy = memory_format("%s/%s", folder, entry.name);
        file_remove(copy);
        free(copy);
    }
    uv_fs_req_cleanup(&listing);
    for (size_t i = 0; i < count; i++)
        free(names[i]);
    free(names);
    map_free(&kept);
}
