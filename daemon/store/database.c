#include "daemon/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { APPLICATION_ID = 0x504b4554 /* "PKET" */, BUSY_WAIT_MS = 2000 };

#define NEW_NAME "lower(hex(randomblob(8)))"

static const char schema[] =
    "BEGIN;"
    "PRAGMA application_id = %d;"
    "PRAGMA user_version = %d;"
    "CREATE TABLE journal (name TEXT NOT NULL, pruned_seq INTEGER NOT NULL);"
    "CREATE TABLE runs (last_seq INTEGER PRIMARY KEY, first_seq INTEGER NOT NULL,"
    "  earliest_ms INTEGER NOT NULL, latest_ms INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    "  events BLOB NOT NULL);"
    "CREATE TABLE state (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, records BLOB NOT NULL);"
    "CREATE TABLE cursors (name TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;"
    "INSERT INTO journal VALUES (" NEW_NAME ", 0);"
    "COMMIT;";

/* Temporary files stay in memory so that nothing is written outside the data folder. */
static const char tuning[] = "PRAGMA journal_mode = WAL;"
                             "PRAGMA synchronous = FULL;"
                             "PRAGMA secure_delete = OFF;"
                             "PRAGMA temp_store = MEMORY;"
                             "PRAGMA journal_size_limit = 16777216;";

static const struct place nowhere;

bool database_fail(sqlite3 *database, const char *doing, struct problems *problems)
{
    int code = sqlite3_errcode(database);
    int system =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database) : 0;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        doing = "the journal is damaged";
    return problems_error(problems, nowhere, "%s: %s%s%s", doing, sqlite3_errmsg(database),
                          system ? ": " : "", system ? strerror(system) : "");
}

int64_t database_number(sqlite3 *database, const char *query)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, query, -1, &statement, NULL);
    int64_t number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

int64_t database_checksum(struct text bytes)
{
    return (int64_t)XXH3_64bits(bytes.data, bytes.size);
}

static bool execute(sqlite3 *database, const char *script, struct problems *problems)
{
    return sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(database, "cannot use the journal", problems);
}

static sqlite3 *connect(const char *path, int flags, struct problems *problems)
{
    sqlite3 *database = NULL;
    problems->file = path;
    if (sqlite3_open_v2(path, &database, flags | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK) {
        sqlite3_busy_timeout(database, BUSY_WAIT_MS);
        /* Closing would otherwise write to a file that has not yet been found sound. */
        sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        if (execute(database, "PRAGMA cache_size = -1024; SELECT 1 FROM sqlite_schema", problems))
            return database;
    } else {
        database_fail(database, "cannot open the journal", problems);
    }
    sqlite3_close(database);
    return NULL;
}

static bool is_our_format(sqlite3 *database, struct problems *problems)
{
    int64_t format = database_number(database, "PRAGMA user_version");
    if (database_number(database, "PRAGMA application_id") != APPLICATION_ID)
        return problems_error(problems, nowhere, "this is not a Picket journal");
    return format == JOURNAL_FORMAT ||
           problems_error(problems, nowhere,
                          "the journal has format %lld, from a newer Picket; this one reads "
                          "format %d",
                          (long long)format, JOURNAL_FORMAT);
}

static bool is_sound(sqlite3 *database, struct problems *problems)
{
    return database_number(database, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)") ||
           problems_error(problems, nowhere, "the journal is damaged: its pages do not add up");
}

static bool create(sqlite3 *database, struct problems *problems)
{
    char script[sizeof schema + 32];
    snprintf(script, sizeof script, schema, APPLICATION_ID, JOURNAL_FORMAT);
    return execute(database, script, problems);
}

/* SQLite would take a missing or empty file for a new one, and throw the log beside it away. */
static bool has_orphaned_log(const char *path)
{
    char *log = memory_format("%s-wal", path);
    struct stat status;
    bool has_log = stat(log, &status) == 0 && status.st_size > 0;
    free(log);
    return has_log && (stat(path, &status) != 0 || status.st_size == 0);
}

sqlite3 *database_open(const char *path, struct problems *problems)
{
    problems->file = path;
    if (has_orphaned_log(path)) {
        problems_error(problems, nowhere,
                       "the journal is damaged: it is missing or empty, but its -wal file is not");
        return NULL;
    }
    sqlite3 *database = connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, problems);
    if (!database)
        return NULL;
    bool is_new = database_number(database, "PRAGMA page_count") == 0;
    if ((is_new ? create(database, problems)
                : is_our_format(database, problems) && is_sound(database, problems)) &&
        execute(database, tuning, problems))
        return database;
    sqlite3_close(database);
    return NULL;
}

sqlite3 *database_open_reader(const char *path, struct problems *problems)
{
    sqlite3 *database = connect(path, SQLITE_OPEN_READONLY, problems);
    if (!database || is_our_format(database, problems))
        return database;
    sqlite3_close(database);
    return NULL;
}

static bool copy_into(sqlite3 *database, const char *copy, struct problems *problems)
{
    char *script = sqlite3_mprintf("VACUUM INTO %Q", copy);
    bool copied = sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK ||
                  database_fail(database, "cannot copy the journal", problems);
    sqlite3_free(script);
    sqlite3 *renamed = copied ? connect(copy, SQLITE_OPEN_READWRITE, problems) : NULL;
    copied = renamed && execute(renamed, "UPDATE journal SET name = " NEW_NAME, problems);
    sqlite3_close(renamed);
    return copied;
}

bool database_back_up(const char *path, const char *copy, struct problems *problems)
{
    sqlite3 *database = database_open_reader(path, problems);
    if (!database)
        return false;
    int made = open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (made < 0) {
        problems->file = copy;
        problems_error(problems, nowhere, "cannot create: %s", strerror(errno));
    } else if (close(made) != 0 || !copy_into(database, copy, problems)) {
        unlink(copy);
    }
    sqlite3_close(database);
    return problems->errors == 0;
}
