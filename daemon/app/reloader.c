#include "daemon/app/reloader.h"

#include <stdlib.h>

#include "daemon/app/config_diff.h"
#include "daemon/journal/data_dir.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"

static struct reloader *reloader_of(struct job *job)
{
    return CONTAINER_OF(job, struct reloader, job);
}

static void submit(struct reloader *reloader, void (*run)(struct job *), void (*done)(struct job *))
{
    reloader->is_busy = true;
    reloader->job = (struct job){.run = run, .done = done};
    worker_submit(reloader->worker, &reloader->job);
}

static void put_in_force(struct reloader *reloader, struct loaded_config *config)
{
    reloader->loader.old = reloader->live.loaded = reloader->config = config;
    reloader->live.settings = config->settings;
}

static void on_idle(struct job *job)
{
    reloader_of(job)->is_busy = false;
    reloader_tick(reloader_of(job));
}

/* Freeing thousands of zones is slow enough to keep off the loop too. */
static void discard(struct job *job)
{
    struct reload *reload = &reloader_of(job)->reload;
    loaded_config_free(reload->config, reloader_of(job)->config);
    problems_free(&reload->problems);
    arena_free(&reload->arena);
    *reload = (struct reload){0};
}

static void tell_of_problems(struct reloader *reloader)
{
    log_problems(&reloader->live.problems);
    if (reloader->live.problems.errors == 0)
        return;
    log_error("the reload failed for those files, which stay in force as they were before");
    struct arena arena = {0};
    struct value change = value_new_map(&arena);
    value_put(&change, "action", value_of_text(TEXT("reload_failed")));
    value_put(&change, "errors", live_config_problems(&reloader->live, true, &arena));
    reloader->hooks.announce(reloader->hooks.context, &change);
    arena_free(&arena);
}

static void conclude(struct reloader *reloader)
{
    reloader->live.is_reloading = false;
    while (!reloader->is_stopped && !list_is_empty(&reloader->served)) {
        struct reload_request *request =
            CONTAINER_OF(reloader->served.next, struct reload_request, link);
        list_remove(&request->link);
        request->done(request);
    }
    submit(reloader, discard, on_idle);
}

static void end_swap(struct reloader *reloader)
{
    const struct reload *reload = &reloader->reload;
    uv_idle_stop(&reloader->next_slice);
    ++*(reload->has_failed ? &reloader->live.reloads_failed : &reloader->live.reloads_succeeded);
    tell_of_problems(reloader);
    if (reload->differs || !reload->has_failed)
        log_info("reloaded: the zones %s", reload->differs ? "have changed" : "are the same");
    conclude(reloader);
}

static void on_next_slice(uv_idle_t *handle)
{
    struct reloader *reloader = CONTAINER_OF(handle, struct reloader, next_slice);
    if (reloader->hooks.reload_worlds(reloader->hooks.context))
        end_swap(reloader);
}

static void swap_in(struct reloader *reloader)
{
    struct live_config *live = &reloader->live;
    struct reload *reload = &reloader->reload;
    reload->has_failed = reload->problems.errors > 0;
    if (reload->differs || (live->problems.errors && !reload->has_failed))
        reloader->hooks.announce(reloader->hooks.context, &reload->change);
    problems_free(&live->problems);
    live->problems = reload->problems;
    reload->problems = (struct problems){0};

    struct loaded_config *old = reloader->config;
    put_in_force(reloader, reload->config);
    reload->config = old;
    if (reloader->hooks.after_swap(reloader->hooks.context, &live->problems))
        end_swap(reloader);
    else
        uv_idle_start(&reloader->next_slice, on_next_slice);
}

static void on_zones_read(struct job *job)
{
    struct reloader *reloader = reloader_of(job);
    if (reloader->is_stopped)
        conclude(reloader);
    else
        swap_in(reloader);
}

static void read_zones(struct job *job)
{
    struct reloader *reloader = reloader_of(job);
    struct reload *reload = &reloader->reload;
    config_loader_read_zones(&reloader->loader, reload->config);
    config_loader_report(&reloader->loader, reload->config, &reload->problems);
    config_loader_copy_zones(&reloader->loader, reload->config, &reload->problems);
    reload->change = value_new_map(&reload->arena);
    value_put(&reload->change, "action", value_of_text(TEXT("reload")));
    reload->differs =
        config_diff_describe(reloader->config, reload->config, &reload->change, &reload->arena);
}

static void on_settings_read(struct job *job)
{
    struct reloader *reloader = reloader_of(job);
    struct loaded_config *config = reloader->reload.config;
    struct settings *old = reloader->config->settings;
    const struct reload_hooks *hooks = &reloader->hooks;
    if (config->settings != old && !reloader->is_stopped &&
        !hooks->accepts(hooks->context, config->settings, &config->settings_problems)) {
        settings_free(config->settings);
        config->settings = old;
    }
    /* Services make ready for the settings that they were last asked about. */
    struct problems unshown = {0};
    if (config->settings == old && !reloader->is_stopped)
        hooks->accepts(hooks->context, old, &unshown);
    problems_free(&unshown);
    submit(reloader, read_zones, on_zones_read);
}

static void read_settings(struct job *job)
{
    struct reloader *reloader = reloader_of(job);
    struct loaded_config *config = config_loader_read_settings(&reloader->loader);
    if (config->settings != reloader->config->settings)
        options_apply(reloader->options, config->settings);
    reloader->reload.config = config;
}

static void poll_files(struct job *job)
{
    struct reloader *reloader = reloader_of(job);
    reloader->has_changed = file_watch_poll(reloader->loader.watch, clock_seconds());
}

void reloader_tick(struct reloader *reloader)
{
    struct live_config *live = &reloader->live;
    if (reloader->is_busy || reloader->is_stopped)
        return;
    if (live->is_reload_wanted || reloader->has_changed) {
        reloader->loader.is_asked_for = live->is_reload_wanted;
        live->is_reloading = true;
        live->is_reload_wanted = reloader->has_changed = false;
        LIST_EACH(link, &live->requests)
            list_move(&reloader->served, link);
        submit(reloader, read_settings, on_settings_read);
    } else if (clock_seconds() >= reloader->next_poll) {
        reloader->next_poll = clock_seconds() + FILE_WATCH_POLL_SECONDS;
        submit(reloader, poll_files, on_idle);
    }
}

static void on_reload_wanted(struct live_config *config)
{
    reloader_tick(CONTAINER_OF(config, struct reloader, live));
}

bool reloader_load(struct reloader *reloader, struct server_options *options,
                   struct problems *problems)
{
    *reloader =
        (struct reloader){.live.on_reload_wanted = on_reload_wanted,
                          .options = options,
                          .loader = {.sources = options->sources, .watch = file_watch_new()},
                          .is_stopped = true};
    list_init(&reloader->live.requests);
    list_init(&reloader->served);
    struct config_loader *loader = &reloader->loader;
    struct loaded_config *config = config_loader_read_settings(loader);
    struct settings *settings = config->settings;
    if (settings)
        loader->data_dir = reloader->data_dir =
            data_dir_choose(options->data ? options->data : settings->data);
    bool has_all = settings && config_loader_read_zones(loader, config);
    put_in_force(reloader, config);
    config_loader_report(loader, config, has_all ? &reloader->live.problems : problems);
    if (!has_all)
        return false;
    if (!options_find_token(options, settings, reloader->data_dir, &reloader->arena, problems))
        return false;
    options_apply(options, settings);
    return true;
}

void reloader_start(struct reloader *reloader, uv_loop_t *loop, struct reload_hooks hooks)
{
    reloader->hooks = hooks;
    reloader->worker = worker_new(loop);
    uv_idle_init(loop, &reloader->next_slice);
    reloader->is_stopped = false;
    config_loader_copy_zones(&reloader->loader, reloader->config, &reloader->live.problems);
    tell_of_problems(reloader);
}

void reloader_stop(struct reloader *reloader)
{
    reloader->is_stopped = true;
    while (uv_is_active((uv_handle_t *)&reloader->next_slice))
        on_next_slice(&reloader->next_slice);
}

void reloader_free(struct reloader *reloader)
{
    if (reloader->worker) {
        worker_free(reloader->worker);
        uv_close((uv_handle_t *)&reloader->next_slice, NULL);
    }
    file_watch_free(reloader->loader.watch);
    loaded_config_free(reloader->config, NULL);
    problems_free(&reloader->live.problems);
    arena_free(&reloader->arena);
    free(reloader->data_dir);
}
