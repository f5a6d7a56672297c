#include "tests/journal/fixture.h"

#include <glib.h>
#include <stdlib.h>

#include "daemon/util/file_ops.h"
#include "tests/support/suite.h"

static void open_journal(struct fixture *fixture)
{
    struct buffer state = {0};
    struct problems problems = {0};
    ck_assert_msg(
        journal_open(&fixture->journal, &fixture->loop, fixture->folder, &state, &problems) &&
            journal_attach(&fixture->journal, fixture->engine, &problems),
        "%s", problems_first_error(&problems));
    buffer_free(&state);
    journal_set_retention(&fixture->journal, 1e6, 1e6);
    fixture_commit(fixture);
}

static void close_journal(struct fixture *fixture)
{
    journal_stop(&fixture->journal);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
    journal_close(&fixture->journal);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
}

void fixture_open(struct fixture *fixture)
{
    uv_loop_init(&fixture->loop);
    /* In memory, since the tests commit thousands of times. */
    fixture->folder = g_mkdtemp(g_strdup("/dev/shm/picket-XXXXXX"));
    ck_assert_ptr_nonnull(fixture->folder);
    fixture->engine = engine_new(&(struct engine_options){0});
    open_journal(fixture);
}

void fixture_close(struct fixture *fixture)
{
    close_journal(fixture);
    ck_assert_int_eq(uv_loop_close(&fixture->loop), 0);
    engine_free(fixture->engine);
    char *path = memory_format("%s/journal.db", fixture->folder);
    ck_assert(file_remove(path) == 0 && remove(fixture->folder) == 0);
    free(path);
    g_free(fixture->folder);
}

void fixture_reopen(struct fixture *fixture, const char *script)
{
    close_journal(fixture);
    char *path = memory_format("%s/journal.db", fixture->folder);
    struct problems problems = {0};
    sqlite3 *database = sql_connect(path, SQLITE_OPEN_READWRITE, &problems);
    ck_assert(sql_execute(database, script, &problems));
    sqlite3_close(database);
    free(path);
    open_journal(fixture);
}

void fixture_add(struct fixture *fixture, const char *world, const char *entity, uint64_t at_ms)
{
    char *label = memory_format("Mr %s", entity);
    journal_add(&fixture->journal,
                &(struct event){.seq = fixture->journal.added_seq + 1,
                                .type = EVENT_ENTER,
                                .world = world,
                                .zone = &(struct zone){.id = "A"},
                                .entity = text_of(entity),
                                .label = text_of(label),
                                .relation = RELATION_ENEMY},
                at_ms);
    free(label);
}

/* The journal's own handles do not keep the loop alive while no commit is under way. */
void fixture_turn(struct fixture *fixture)
{
    uv_ref((uv_handle_t *)&fixture->journal.before_poll);
    uv_run(&fixture->loop, UV_RUN_ONCE);
    uv_unref((uv_handle_t *)&fixture->journal.before_poll);
}

void fixture_commit(struct fixture *fixture)
{
    struct journal *journal = &fixture->journal;
    while (journal->needs_commit || !journal_has(journal, journal_commit_id(journal))) {
        journal->is_urgent = true;
        fixture_turn(fixture);
        ck_assert_ptr_null(journal->failure);
    }
}

static void on_read(struct read_job *read_job)
{
    read_job->done = NULL;
}

struct event_page fixture_read(struct fixture *fixture, struct query query, uint64_t cursor)
{
    struct read_job read_job = {.query = query, .done = on_read};
    event_page_begin(&read_job.page, cursor);
    if (!read_job_from_memory(&fixture->journal, &query, &read_job.page)) {
        read_job_start(&read_job, &fixture->journal);
        while (read_job.done)
            uv_run(&fixture->loop, UV_RUN_ONCE);
    }
    ck_assert(!read_job.page.is_broken);
    return read_job.page;
}

bool fixture_has_bytes(const struct fixture *fixture, const char *text)
{
    GDir *folder = g_dir_open(fixture->folder, 0, NULL);
    bool is_found = false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        char *path = memory_format("%s/%s", fixture->folder, name);
        char *bytes = NULL;
        gsize size = 0;
        ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
        is_found |= memmem(bytes, size, text, strlen(text)) != NULL;
        g_free(bytes);
        free(path);
    }
    g_dir_close(folder);
    return is_found;
}
