#include "daemon/journal/journal_file.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

#include "daemon/journal/named_cursor.h"
#include "daemon/util/file_ops.h"
#include "daemon/util/file_stamp.h"

#define APPLICATION_ID 0x504b4554 /* "PKET", as in format_1 */

#define NEW_NAME "lower(hex(randomblob(8)))"

/* A new journal is made in format 1 and migrated, so that there is one way to each format. */
static const char format_1[] =
    "PRAGMA page_size = 4096;"
    "PRAGMA auto_vacuum = INCREMENTAL;"
    "BEGIN;"
    "PRAGMA application_id = 0x504b4554;"
    "PRAGMA user_version = 1;"
    "CREATE TABLE journal (name TEXT NOT NULL, pruned_seq INTEGER NOT NULL);"
    "CREATE TABLE runs (last_seq INTEGER PRIMARY KEY, first_seq INTEGER NOT NULL,"
    "  earliest_ms INTEGER NOT NULL, latest_ms INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    "  events BLOB NOT NULL);"
    "CREATE TABLE state (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, records BLOB NOT NULL);"
    "CREATE TABLE cursors (name TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;"
    "INSERT INTO journal VALUES (" NEW_NAME ", 0);"
    "COMMIT;";

/* The state's records say which format they have, and the first commit replaces them. */
static const char format_1_to_2[] =
    "BEGIN;"
    "ALTER TABLE journal ADD COLUMN alive_ms INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE journal ADD COLUMN has_stopped INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE outages (id INTEGER PRIMARY KEY, from_ms INTEGER NOT NULL,"
    "  to_ms INTEGER NOT NULL, reason INTEGER NOT NULL);"
    "PRAGMA user_version = 2;"
    "COMMIT;";

/* A new journal comes this way too. It alone has format 1 and no state. */
static const char backup_to_journal[] =
    "UPDATE journal SET name = " NEW_NAME ";"
    "INSERT OR REPLACE INTO cursors SELECT '" CURSOR_OF_RESTORE "', 0 FROM pragma_user_version"
    "  WHERE user_version > 1 OR EXISTS (SELECT * FROM state);"
    "PRAGMA journal_mode = WAL;";

static const struct place nowhere;

static bool check_system(int failure, const char *doing, struct problems *problems)
{
    return !failure ||
           problems_error(problems, nowhere, "%s: %s", doing,
                          failure == UV_EEXIST ? strerror(EEXIST) : uv_strerror(failure));
}

static void remove_side_files(const char *path)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *side = memory_format("%s%s", path, suffixes[i]);
        file_remove(side);
        free(side);
    }
}

/* A journal is built under this name, so that one under its own name is always whole. */
static char *clear_draft(const char *path)
{
    char *draft = memory_format("%s.new", path);
    remove_side_files(draft);
    file_remove(draft);
    return draft;
}

static bool execute_on(const char *path, const char *script, struct problems *problems)
{
    const char *file = problems->file;
    sqlite3 *database = sql_connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, problems);
    bool is_done = database && sql_execute(database, script, problems);
    sqlite3_close(database);
    problems->file = file;
    return is_done;
}

static bool put_in_place(const char *draft, const char *path, struct problems *problems)
{
    remove_side_files(path);
    return check_system(file_rename(draft, path), "cannot put the journal in place", problems);
}

bool journal_file_make_if_new(const char *path, struct problems *problems)
{
    problems->file = path;
    char *log = memory_format("%s-wal", path);
    bool has_log = file_stamp_of(log).size > 0;
    free(log);
    /* SQLite would take either for a new file, and throw the log away. */
    struct file_stamp file = file_stamp_of(path);
    if (file.exists)
        return file.size > 0 ||
               problems_error(problems, nowhere, "the journal is damaged: the file is empty");
    if (has_log)
        return problems_error(problems, nowhere,
                              "the journal is damaged: it is missing, but its -wal file is not");
    char *draft = clear_draft(path);
    bool is_made = execute_on(draft, format_1, problems) && put_in_place(draft, path, problems);
    free(draft);
    return is_made;
}

static bool is_our_format(sqlite3 *database, struct problems *problems)
{
    int64_t application = 0, format = 0;
    if (!sql_number(database, "PRAGMA application_id", &application, problems) ||
        !sql_number(database, "PRAGMA user_version", &format, problems))
        return false;
    if (application != APPLICATION_ID || format < 1)
        return problems_error(problems, nowhere, "this is not a Picket journal");
    return format <= JOURNAL_FORMAT ||
           problems_error(problems, nowhere,
                          "the journal has format %lld, from a newer Picket; this one reads "
                          "formats up to %d",
                          (long long)format, JOURNAL_FORMAT);
}

sqlite3 *journal_file_open(const char *path, int flags, struct problems *problems)
{
    sqlite3 *database = sql_connect(path, flags, problems);
    if (!database || is_our_format(database, problems))
        return database;
    sqlite3_close(database);
    return NULL;
}

static void take_verdict(void *problems, sqlite3_stmt *row)
{
    struct text verdict = sql_column_bytes(row, 0);
    if (!text_is(verdict, "ok"))
        problems_error(problems, nowhere, "the journal is damaged: %.*s", TEXT_ARGS(verdict));
}

bool journal_file_is_sound(sqlite3 *database, struct problems *problems)
{
    size_t errors = problems->errors;
    int64_t tables = 0;
    if (!sql_each_row(database, "PRAGMA quick_check(1)", take_verdict, problems, problems) ||
        problems->errors > errors ||
        !sql_number(database,
                    "SELECT count(*) FROM sqlite_schema"
                    " WHERE name IN ('journal', 'runs', 'state', 'cursors')",
                    &tables, problems))
        return false;
    return tables == 4 ||
           problems_error(problems, nowhere, "the journal is damaged: a table is missing");
}

static void take_mode(void *is_backup, sqlite3_stmt *row)
{
    *(bool *)is_backup = !text_is(sql_column_bytes(row, 0), "wal");
}

/* A daemon's journal is in WAL mode for good, and what VACUUM INTO writes never is. */
bool journal_file_is_backup(sqlite3 *database, bool *is_backup, struct problems *problems)
{
    return sql_each_row(database, "PRAGMA journal_mode", take_mode, is_backup, problems);
}

bool journal_file_adopt(sqlite3 *database, struct problems *problems)
{
    bool is_backup = false;
    int64_t format = 0;
    if (!journal_file_is_backup(database, &is_backup, problems) ||
        !sql_number(database, "PRAGMA user_version", &format, problems) ||
        (is_backup && !sql_execute(database, backup_to_journal, problems)) ||
        !journal_file_is_backup(database, &is_backup, problems))
        return false;
    if (is_backup)
        return problems_error(problems, nowhere,
                              "SQLite cannot keep its log here: use a folder on a local disk");
    return format == JOURNAL_FORMAT || sql_execute(database, format_1_to_2, problems);
}

static bool copy_into(sqlite3 *database, const char *copy, struct problems *problems)
{
    char *script = sqlite3_mprintf("VACUUM INTO %Q", copy);
    bool is_copied = sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK ||
                     sql_fail(database, "cannot copy the journal", problems);
    sqlite3_free(script);
    return is_copied;
}

bool journal_file_rewrite(sqlite3 **database, const char *path, struct problems *problems)
{
    char *draft = clear_draft(path);
    bool is_done = sql_execute(*database, "PRAGMA auto_vacuum = INCREMENTAL", problems) &&
                   copy_into(*database, draft, problems) &&
                   execute_on(draft, "PRAGMA journal_mode = WAL", problems);
    remove_side_files(draft);
    if (is_done) {
        sqlite3_close(*database);
        *database = NULL;
        is_done = put_in_place(draft, path, problems);
    } else {
        file_remove(draft);
    }
    free(draft);
    return is_done;
}

bool journal_file_back_up(const char *path, const char *copy, struct problems *problems)
{
    sqlite3 *database = journal_file_open(path, SQLITE_OPEN_READONLY, problems);
    if (!database)
        return false;
    problems->file = copy;
    bool is_made = check_system(file_create(copy, TEXT("")), "cannot create", problems);
    /* The change also syncs the copy. */
    bool is_copied = is_made && copy_into(database, copy, problems) &&
                     execute_on(copy, "UPDATE journal SET name = " NEW_NAME, problems);
    if (is_made && !is_copied)
        file_remove(copy);
    sqlite3_close(database);
    return is_copied;
}
