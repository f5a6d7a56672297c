#include "daemon/journal/wal_buffer.h"

#include "lib/base/memory.h"

/* SQLite's own layer takes less than 128 KiB at once. */
enum { HELD_BYTES_MAX = 120 << 10 };

static struct wal_buffer *buffer_of(sqlite3_file *log)
{
    return CONTAINER_OF((sqlite3_io_methods *)log->pMethods, struct wal_buffer, methods);
}

/* If it fails, so does the transaction whose bytes they are. */
static int flush(sqlite3_file *log)
{
    struct wal_buffer *own = buffer_of(log);
    int size = (int)own->held.size;
    own->held.size = 0;
    return size ? own->system->xWrite(log, own->held.data, size, own->offset) : SQLITE_OK;
}

static int write_log(sqlite3_file *log, const void *data, int size, sqlite3_int64 offset)
{
    struct wal_buffer *own = buffer_of(log);
    bool joins = offset == own->offset + (sqlite3_int64)own->held.size &&
                 own->held.size + (size_t)size <= HELD_BYTES_MAX;
    int status = joins ? SQLITE_OK : flush(log);
    if (status != SQLITE_OK)
        return status;
    if (!own->held.size)
        own->offset = offset;
    buffer_append(&own->held, data, (size_t)size);
    return SQLITE_OK;
}

static int read_log(sqlite3_file *log, void *data, int size, sqlite3_int64 offset)
{
    int status = flush(log);
    return status != SQLITE_OK ? status : buffer_of(log)->system->xRead(log, data, size, offset);
}

static int sync_log(sqlite3_file *log, int flags)
{
    int status = flush(log);
    return status != SQLITE_OK ? status : buffer_of(log)->system->xSync(log, flags);
}

static int measure_log(sqlite3_file *log, sqlite3_int64 *size)
{
    int status = flush(log);
    return status != SQLITE_OK ? status : buffer_of(log)->system->xFileSize(log, size);
}

static int truncate_log(sqlite3_file *log, sqlite3_int64 size)
{
    int status = flush(log);
    return status != SQLITE_OK ? status : buffer_of(log)->system->xTruncate(log, size);
}

/* Whatever is still held was never committed. */
static int close_log(sqlite3_file *log)
{
    buffer_free(&buffer_of(log)->held);
    return buffer_of(log)->system->xClose(log);
}

void wal_buffer_attach(sqlite3_file *log, struct wal_buffer *room)
{
    *room = (struct wal_buffer){.methods = *log->pMethods, .system = log->pMethods};
    room->methods.xWrite = write_log;
    room->methods.xRead = read_log;
    room->methods.xSync = sync_log;
    room->methods.xFileSize = measure_log;
    room->methods.xTruncate = truncate_log;
    room->methods.xClose = close_log;
    log->pMethods = &room->methods;
}
