#include "daemon/fleet/fleet_world.h"

static struct text world_key(const void *world)
{
    return text_of(((const struct fleet_world *)world)->name);
}

void fleet_world_init_all(struct fleet *fleet)
{
    fleet->worlds.key_of = world_key;
    list_init(&fleet->all_worlds);
    list_init(&fleet->active_worlds);
    list_init(&fleet->unsettled_worlds);
}

void fleet_world_free_all(struct fleet *fleet)
{
    LIST_EACH(link, &fleet->all_worlds)
        fleet_world_free(CONTAINER_OF(link, struct fleet_world, in_fleet));
    map_free(&fleet->worlds);
}

void fleet_world_activate(struct fleet_world *world)
{
    if (list_is_empty(&world->in_active))
        list_insert(&world->fleet->active_worlds, &world->in_active);
}

struct fleet_world *fleet_world_for(struct fleet *fleet, const char *name)
{
    struct fleet_world *world = map_find(&fleet->worlds, text_of(name));
    if (!world) {
        world = memory_new(1, sizeof *world);
        world->fleet = fleet;
        world->name = memory_copy_string(name);
        list_init(&world->in_active);
        list_init(&world->unsettled.link);
        list_init(&world->batches);
        list_init(&world->edits);
        list_insert(&fleet->all_worlds, &world->in_fleet);
        map_add(&fleet->worlds, world);
    }
    fleet_world_activate(world);
    return world;
}

static void free_calls(struct link *calls)
{
    LIST_EACH(link, calls)
        free(CONTAINER_OF(link, struct parked_call, link));
}

void fleet_world_free(struct fleet_world *world)
{
    map_remove(&world->fleet->worlds, world);
    list_remove(&world->in_fleet);
    list_remove(&world->in_active);
    list_remove(&world->unsettled.link);
    free_calls(&world->batches);
    free_calls(&world->edits);
    buffer_free(&world->record_bytes);
    buffer_free(&world->write.value);
    buffer_free(&world->query.answer);
    buffer_free(&world->stamped_run);
    free(world->name);
    free(world);
}

bool fleet_world_view(const struct fleet_world *world, struct world_view *view)
{
    return query_world(world->fleet->host.engine, world->name, view);
}

bool fleet_world_is_served(const struct fleet_world *world)
{
    struct world_view view;
    return fleet_world_view(world, &view) && view.is_online && view.epoch &&
           view.epoch >= world->record.epoch;
}

bool fleet_world_is_mine(const struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    struct text journal = world->record.journal;
    return fleet_is_me(fleet, world->record.node) &&
           (journal.size ? text_is(journal, fleet->host.journal) : !fleet->had_other_journal);
}

struct game_status fleet_world_status(const struct fleet_world *world)
{
    struct world_view view;
    if (!fleet_world_view(world, &view) || !view.is_known)
        return (struct game_status){0};
    return (struct game_status){
        .is_online = view.is_online,
        .has_time = view.has_game_clock,
        .time = view.time,
        .run = view.run,
        .previous_run = view.previous_run,
        .silence = world->heard_at ? world->fleet->now.seconds - world->heard_at : INFINITY,
        .batch_interval = world->batch_interval,
    };
}

void fleet_world_learn(struct fleet_world *world, uint64_t revision, struct text value)
{
    if (revision <= world->revision)
        return;
    uint64_t old_epoch = world->record.epoch;
    world->revision = revision;
    buffer_free(&world->record_bytes);
    buffer_append_text(&world->record_bytes, value);
    world->record = world_record_unpack(buffer_text(&world->record_bytes));
    if (world->record.epoch != old_epoch)
        world->epoch_seen_at = world->fleet->now.seconds;
    /* An empty value is a key that somebody has deleted, so that the world is forgotten. */
    if (world->record.epoch > world->highest_epoch || !value.size)
        world->highest_epoch = world->record.epoch;
    world->is_record_followed = world->are_edits_compared = false;
    /* What was asked under the record before may have been asked of another node. */
    world->query.asked_at = world->query.answered_at = 0;
    fleet_world_activate(world);
}

void fleet_world_lose_record(struct fleet_world *world)
{
    world->revision = 0;
    fleet_world_activate(world);
}

void fleet_world_write(struct fleet_world *world, const struct world_record *record,
                       write_done_fn *done)
{
    struct fleet *fleet = world->fleet;
    world->write = (struct pending_write){
        .is_pending = true, .revision = world->revision, .since = fleet->now.seconds, .done = done};
    if (record)
        world_record_pack(&world->write.value, record);
    fleet->pending_writes++;
    fleet->network.send_record(fleet->network.context, world->name, world->revision,
                               buffer_text(&world->write.value));
}

void fleet_world_read(struct fleet_world *world)
{
    fleet_world_write(world, NULL, NULL);
}

void fleet_world_end_write(struct fleet_world *world, const struct kv_result *result)
{
    struct pending_write *write = &world->write;
    if (result->error)
        fleet_set_link_down(world->fleet, result->error);
    if (result->write == WRITE_STORED) {
        fleet_world_learn(world, result->revision, buffer_text(&write->value));
    } else if (result->was_read) {
        /* The leader is believed over what was known when it was asked, even if that seems later:
         * the bucket may be a new one. */
        if (world->revision == write->revision)
            fleet_world_lose_record(world);
        fleet_world_learn(world, result->revision, result->value);
        world->read_at = write->since;
    }
    if (write->done) {
        struct world_record sent = world_record_unpack(buffer_text(&write->value));
        write->done(world, result->write, &sent);
    }
    buffer_free(&write->value);
    write->is_pending = false;
    world->fleet->pending_writes--;
}

void parked_call_add(struct link *calls, const struct fleet_request *request, double now)
{
    struct parked_call *parked = memory_new(1, sizeof *parked + request->run.size);
    parked->request = *request;
    parked->request.run.data = parked->run;
    parked->since = now;
    if (request->run.size)
        memcpy(parked->run, request->run.data, request->run.size);
    list_insert(calls, &parked->link);
}

struct parked_call *parked_call_first(const struct link *calls)
{
    return list_is_empty(calls) ? NULL : CONTAINER_OF(calls->next, struct parked_call, link);
}

bool parked_call_release(const struct fleet *fleet, struct parked_call *parked,
                         const struct refusal *refusal)
{
    void *call = parked->request.call;
    list_remove(&parked->link);
    free(parked);
    return fleet->host.release(call, refusal);
}
