#include "daemon/journal/sql.h"

#include <uv.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "daemon/journal/scrub_vfs.h"

bool sql_fail(sqlite3 *database, const char *doing, struct problems *problems)
{
    int code = sqlite3_errcode(database);
    int system =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database) : 0;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        doing = "the journal is damaged";
    return problems_error(problems, (struct place){0}, "%s: %s%s%s", doing,
                          sqlite3_errmsg(database), system ? ": " : "",
                          system ? uv_strerror(uv_translate_sys_error(system)) : "");
}

bool sql_execute(sqlite3 *database, const char *script, struct problems *problems)
{
    return sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK ||
           sql_fail(database, "cannot use the journal", problems);
}

sqlite3 *sql_connect(const char *path, int flags, struct problems *problems)
{
    sqlite3 *database = NULL;
    problems->file = path;
    if (sqlite3_open_v2(path, &database, flags | SQLITE_OPEN_NOMUTEX, scrub_vfs()) == SQLITE_OK) {
        sqlite3_busy_timeout(database, SQL_BUSY_WAIT_MS);
        sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        /* Temporary files stay in memory so that nothing is written outside the data folder. */
        if (sql_execute(database,
                        "PRAGMA cache_size = -1024; PRAGMA temp_store = MEMORY;"
                        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                        "SELECT 1 FROM sqlite_schema",
                        problems))
            return database;
    } else {
        sql_fail(database, "cannot open the journal", problems);
    }
    sqlite3_close(database);
    return NULL;
}

bool sql_each_row(sqlite3 *database, const char *query,
                  void (*take)(void *context, sqlite3_stmt *row), void *context,
                  struct problems *problems)
{
    sqlite3_stmt *rows = NULL;
    int status = sqlite3_prepare_v2(database, query, -1, &rows, NULL);
    if (status == SQLITE_OK)
        while ((status = sqlite3_step(rows)) == SQLITE_ROW)
            take(context, rows);
    bool is_done = status == SQLITE_DONE || sql_fail(database, "cannot read the journal", problems);
    sqlite3_finalize(rows);
    return is_done;
}

struct first_number {
    int64_t value;
    bool is_found;
};

static void take_number(void *context, sqlite3_stmt *row)
{
    struct first_number *first = context;
    if (!first->is_found)
        *first = (struct first_number){sqlite3_column_int64(row, 0), true};
}

bool sql_number(sqlite3 *database, const char *query, int64_t *number, struct problems *problems)
{
    struct first_number first = {0};
    if (!sql_each_row(database, query, take_number, &first, problems))
        return false;
    *number = first.value;
    return first.is_found || problems_error(problems, (struct place){0},
                                            "cannot read the journal: no answer to %s", query);
}

bool sql_run(sqlite3_stmt *statement, const uint64_t *numbers, size_t count, struct text bytes)
{
    for (size_t i = 0; i < count; i++)
        sqlite3_bind_int64(statement, (int)i + 1, (int64_t)numbers[i]);
    if (bytes.data)
        sqlite3_bind_blob64(statement, (int)count + 1, bytes.data, bytes.size, SQLITE_STATIC);
    while (sqlite3_step(statement) == SQLITE_ROW) {
    }
    return sqlite3_reset(statement) == SQLITE_OK;
}

struct text sql_column_bytes(sqlite3_stmt *row, int column)
{
    const char *data = sqlite3_column_blob(row, column);
    return (struct text){data, (size_t)sqlite3_column_bytes(row, column)};
}

uint64_t sql_checksum(struct text bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}
