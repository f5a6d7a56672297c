#include "daemon/core/reloader.h"

#include "daemon/core/difference.h"
#include "daemon/core/server.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

enum { LISTED_LINES_MAX = 100, LISTED_LINE_BYTES_MAX = 100000, CHANGE_PAIRS = 6 };

/* Polling sees saves by rename and swapped links, which a watch on the file would not survive. */
static const double poll_seconds = 0.2;

struct value reloader_lines(const struct reloader *reloader, bool errors, struct arena *arena)
{
    struct value lines = value_new_list(arena, LISTED_LINES_MAX);
    lines.count = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < reloader->problems.kept.count; i++) {
        const struct problem *problem = &reloader->problems.kept.items[i];
        if (problem->is_error != errors)
            continue;
        lines.items[lines.count++] = value_of_text(text_of(problem->line));
        bytes += strlen(problem->line);
        if (lines.count == LISTED_LINES_MAX || bytes > LISTED_LINE_BYTES_MAX)
            break;
    }
    return lines;
}

static void submit(struct reloader *reloader, void (*run)(struct job *), void (*done)(struct job *))
{
    reloader->is_busy = true;
    reloader->job = (struct job){.run = run, .done = done};
    worker_submit(reloader->worker, &reloader->job);
}

static void read_files(struct job *job)
{
    struct reloader *reloader = OWNER_OF(job, struct reloader, job);
    struct load *load = &reloader->load;
    load->catalog =
        catalog_load(reloader->server->options.sources, &load->watched, &load->problems);
    load->change = value_new_map(&load->arena, CHANGE_PAIRS);
    load->change.count = 0;
    value_put(&load->change, "action", value_of_text(TEXT("reload")));
    load->differs = load->catalog && difference_describe(reloader->server->catalog, load->catalog,
                                                         &load->change, &load->arena);
    reloader->seen = watchlist_signature(&load->watched);
}

/* Freeing thousands of zones is slow enough to keep off the loop too. */
static void discard(struct job *job)
{
    struct load *load = &OWNER_OF(job, struct reloader, job)->load;
    catalog_free(load->catalog);
    watchlist_free(&load->watched);
    problems_free(&load->problems);
    arena_free(&load->arena);
    *load = (struct load){0};
}

static void announce_failure(struct reloader *reloader)
{
    reloader->failed++;
    log_problems(&reloader->problems);
    log_error("the reload failed; the zones from before stay in force");
    struct value pairs[4];
    struct value change = {.type = VALUE_MAP, .items = pairs};
    value_put(&change, "action", value_of_text(TEXT("reload_failed")));
    value_put(&change, "errors", reloader_lines(reloader, true, &reloader->load.arena));
    engine_announce(reloader->server->engine, &change);
}

/* Worlds go on with the very same file where its bytes are the same, and so have nothing to do. */
static void keep_unchanged_files(struct catalog *old, struct catalog *new)
{
    for (size_t i = 0; i < new->shelves.count; i++) {
        struct shelf *shelf = &new->shelves.items[i];
        struct shelf *before = catalog_shelf(old, shelf->path);
        if (before && before->file->digest == shelf->file->digest) {
            struct zone_file *twin = shelf->file;
            shelf->file = before->file;
            before->file = twin;
        }
    }
}

static void swap_in(struct reloader *reloader, bool had_failed)
{
    struct server *server = reloader->server;
    struct load *load = &reloader->load;
    struct catalog *old = server->catalog;
    keep_unchanged_files(old, load->catalog);
    if (load->differs || had_failed)
        engine_announce(server->engine, &load->change);
    server_adopt(server, load->catalog, &reloader->problems);
    load->catalog = old;
    reloader->succeeded++;
    log_problems(&reloader->problems);
    log_info("reloaded: %s", load->differs ? "the zones have changed" : "the zones are the same");
}

static void conclude(struct reloader *reloader)
{
    struct load *load = &reloader->load;
    bool had_failed = reloader->problems.errors > 0;
    problems_free(&reloader->problems);
    reloader->problems = load->problems;
    load->problems = (struct problems){0};
    watchlist_free(&reloader->watched);
    reloader->watched = load->watched;
    load->watched = (struct watchlist){0};
    if (load->catalog &&
        server_accepts(reloader->server, load->catalog->settings, &reloader->problems))
        swap_in(reloader, had_failed);
    else
        announce_failure(reloader);
    while (!list_is_empty(&reloader->served)) {
        struct reload_request *request =
            OWNER_OF(reloader->served.next, struct reload_request, link);
        list_remove(&request->link);
        request->done(request);
    }
}

static void on_idle(struct job *job);

static void on_read(struct job *job)
{
    struct reloader *reloader = OWNER_OF(job, struct reloader, job);
    /* A file that changed while it was read may have been caught half written. */
    bool is_torn = reloader->seen != reloader->load.watched.signature;
    if (is_torn || !server_takes_steps(reloader->server))
        reloader->is_wanted = true;
    else
        conclude(reloader);
    reloader->next_poll = clock_seconds() + (is_torn ? poll_seconds : 0);
    submit(reloader, discard, on_idle);
}

static void poll_files(struct job *job)
{
    struct reloader *reloader = OWNER_OF(job, struct reloader, job);
    reloader->seen = watchlist_signature(&reloader->watched);
}

static void on_polled(struct job *job)
{
    struct reloader *reloader = OWNER_OF(job, struct reloader, job);
    bool stands_still = reloader->seen == reloader->last_seen;
    reloader->is_wanted |= stands_still && reloader->seen != reloader->watched.signature;
    reloader->last_seen = reloader->seen;
    reloader->next_poll = clock_seconds() + (reloader->is_wanted ? 0 : poll_seconds);
    on_idle(job);
}

static void on_idle(struct job *job)
{
    struct reloader *reloader = OWNER_OF(job, struct reloader, job);
    reloader->is_busy = false;
    reloader_tick(reloader);
}

void reloader_tick(struct reloader *reloader)
{
    if (reloader->is_busy || !server_takes_steps(reloader->server) ||
        clock_seconds() < reloader->next_poll)
        return;
    if (!reloader->is_wanted) {
        submit(reloader, poll_files, on_polled);
        return;
    }
    reloader->is_wanted = false;
    LIST_EACH(link, &reloader->asked)
        list_move(&reloader->served, link);
    submit(reloader, read_files, on_read);
}

void reloader_ask(struct reloader *reloader, struct reload_request *request)
{
    if (request)
        list_insert(&reloader->asked, &request->link);
    reloader->is_wanted = true;
    reloader->next_poll = 0;
    reloader_tick(reloader);
}

void reloader_init(struct reloader *reloader, struct server *server, struct watchlist watched)
{
    *reloader = (struct reloader){
        .server = server, .worker = worker_new(&server->loop), .watched = watched};
    list_init(&reloader->asked);
    list_init(&reloader->served);
}

void reloader_close(struct reloader *reloader)
{
    worker_free(reloader->worker);
    watchlist_free(&reloader->watched);
    problems_free(&reloader->problems);
}
