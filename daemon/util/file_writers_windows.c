/* Whether a program has a file open for writing, on Windows. */
#include <glib.h>
#include <windows.h>

#include "daemon/util/file_writers.h"
#include "lib/base/memory.h"

/* Nothing is followed: Windows can be asked at any time, for shared folders too. */
struct file_writers {
    char unused;
};

struct watched_writes {
    wchar_t *path;
};

struct file_writers *file_writers_new(void)
{
    return memory_new(1, sizeof(struct file_writers));
}

void file_writers_free(struct file_writers *watch)
{
    free(watch);
}

struct watched_writes *file_writers_add(struct file_writers *watch, const char *path)
{
    (void)watch;
    struct watched_writes file = {g_utf8_to_utf16(path, -1, NULL, NULL, NULL)};
    return memory_copy(&file, sizeof file);
}

void file_writers_remove(struct file_writers *watch, struct watched_writes *file)
{
    (void)watch;
    g_free(file->path);
    free(file);
}

/* A file that someone has open for writing cannot be opened without sharing it with writers. */
enum write_state file_writers_state(struct file_writers *watch, struct watched_writes *file)
{
    (void)watch;
    HANDLE probe = CreateFileW(file->path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                               OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (probe == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ? WRITE_OPEN : WRITE_UNKNOWN;
    CloseHandle(probe);
    return WRITE_CLOSED;
}

void file_writers_reset(struct watched_writes *file)
{
    (void)file;
}
