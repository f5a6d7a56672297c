#include "daemon/journal/scrub_vfs.h"

#include <sqlite3.h>
#include <stdint.h>
#include <string.h>
#include <uv.h>

#include "daemon/journal/wal_buffer.h"

/* From SQLite's file format. Pages of no b-tree begin with a small type, or with a page number,
 * which could not look like this in a file of under 800 GiB. */
enum { TABLE_LEAF = 0x0d, LEAF_HEADER_BYTES = 8 };
static const int64_t scrubbed_file_bytes = (int64_t)TABLE_LEAF * (1 << 24) * SCRUB_PAGE_BYTES;

struct scrubbed_file {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *system;
    int64_t end; /* of the furthest write */
};

/* It follows the system's own struct for a file. */
union file_extra {
    struct scrubbed_file database;
    struct wal_buffer log;
};

static sqlite3_vfs vfs, *system_vfs;

static union file_extra *extra_of(sqlite3_file *file)
{
    return (void *)((char *)file + vfs.szOsFile - sizeof(union file_extra));
}

static int write_page(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    struct scrubbed_file *own = &extra_of(file)->database;
    const uint8_t *page = data;
    uint8_t copy[SCRUB_PAGE_BYTES];
    own->end = offset > own->end ? offset : own->end;
    if (size == SCRUB_PAGE_BYTES && offset % size == 0 && page[0] == TABLE_LEAF &&
        own->end < scrubbed_file_bytes) {
        size_t unused = LEAF_HEADER_BYTES + 2 * (size_t)(page[3] << 8 | page[4]);
        size_t rows = (size_t)(page[5] << 8 | page[6]);
        if (unused < rows && rows <= sizeof copy) {
            data = memcpy(copy, page, sizeof copy);
            memset(copy + unused, 0, rows - unused);
        }
    }
    return own->system->xWrite(file, data, size, offset);
}

static int open_file(sqlite3_vfs *self, const char *name, sqlite3_file *file, int flags, int *got)
{
    (void)self;
    int status = system_vfs->xOpen(system_vfs, name, file, flags, got);
    if (status == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB)) {
        struct scrubbed_file *own = &extra_of(file)->database;
        sqlite3_int64 size = 0;
        file->pMethods->xFileSize(file, &size);
        *own = (struct scrubbed_file){*file->pMethods, file->pMethods, size};
        own->methods.xWrite = write_page;
        file->pMethods = &own->methods;
    }
    if (status == SQLITE_OK && (flags & SQLITE_OPEN_WAL))
        wal_buffer_attach(file, &extra_of(file)->log);
    return status;
}

static void install(void)
{
    system_vfs = sqlite3_vfs_find(NULL);
    vfs = *system_vfs;
    vfs.zName = "picket-scrub";
    vfs.szOsFile = (system_vfs->szOsFile + 7) / 8 * 8 + (int)sizeof(union file_extra);
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, 0);
}

const char *scrub_vfs(void)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, install);
    return vfs.zName;
}
