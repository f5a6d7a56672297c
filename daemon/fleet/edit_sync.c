#include "daemon/fleet/edit_sync.h"

#include "daemon/util/log.h"
#include "lib/engine/edits/edit_export.h"
#include "lib/engine/world_transfer.h"

static const double edit_wait_seconds = 4;

static uint64_t own_version(const struct fleet_world *world)
{
    struct world_view view;
    fleet_world_view(world, &view);
    return view.edits_version;
}

static size_t edit_bytes_max(const struct fleet *fleet)
{
    return fleet->value_bytes_max - WORLD_RECORD_HEAD_BYTES_MAX;
}

/* A node of an earlier release would replace edits that it cannot read with its own. */
static const char *outdated_node(const struct fleet *fleet)
{
    return peers_find_outdated(&fleet->peers, fleet->host.node, fleet->now.seconds);
}

bool edit_sync_is_unreadable(const struct fleet_world *world)
{
    return world->unreadable_version && world->unreadable_version == world->record.edits_version;
}

/* Returns whether this release can read the record's edits, and logs it once if not. */
static bool check_readable(struct fleet_world *world)
{
    const struct world_record *record = &world->record;
    if (edit_sync_is_unreadable(world))
        return false;
    enum exported_edits found =
        record->edits_version ? exported_edits_check(record->edits) : EXPORTED_SOUND;
    if (found == EXPORTED_SOUND)
        return true;
    world->unreadable_version = record->edits_version;
    log_error("world \"%s\": the edits that node %.*s has stored are left as they are, and not "
              "applied here: %s",
              world->name, TEXT_ARGS(record->editor),
              found == EXPORTED_NEWER
                  ? "they are in a newer format, so upgrade this node"
                  : "they are damaged, so delete the world's key in the bucket");
    return false;
}

/* Appends the record's edits with this node's unstored captures made on top of them. */
static void merge_captures(const struct fleet_world *world, struct buffer *merged)
{
    double now = fleet_step_now(world->fleet);
    struct engine *scratch = engine_copy_edits(world->fleet->host.engine, world->name, now);
    engine_import_edits(scratch, world->name, world->record.edits, now);
    captures_apply(&world->captures, world->fleet->host.engine, scratch, world->name, now);
    engine_export_edits(scratch, world->name, merged);
    engine_free(scratch);
}

void edit_sync_follow_record(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    const struct world_record *record = &world->record;
    const struct pending_edit *edit = &world->edit;
    struct world_view view;
    bool is_unconfirmed = (edit->is_in_doubt || edit->call) &&
                          record->edits_version == edit->edits_version &&
                          fleet_is_me(fleet, record->editor);
    if (!fleet_world_view(world, &view) || record->edits_version <= view.edits_version ||
        is_unconfirmed || !check_readable(world) ||
        (!view.is_known && list_is_empty(&world->edits) && !exported_edits_any(record->edits)))
        return;
    struct buffer merged = {0};
    if (world->captures.list.count)
        merge_captures(world, &merged);
    /* The version comes first, for without one the engine would not keep the world's run. */
    epoch_set_edits_version(fleet->host.engine, world->name, record->edits_version);
    engine_import_edits(fleet->host.engine, world->name,
                        merged.size ? buffer_text(&merged) : record->edits, fleet_step_now(fleet));
    buffer_free(&merged);
}

static void set_edits(const struct fleet_world *world, struct world_record *record,
                      struct text edits)
{
    uint64_t own = own_version(world);
    record->edits = edits;
    record->edits_version = 1 + (own > record->edits_version ? own : record->edits_version);
    record->editor = text_of(world->fleet->host.node);
}

static void on_changes_stored(struct fleet_world *world, enum write_result result,
                              const struct world_record *record)
{
    struct world_view view;
    world->are_edits_compared = false;
    if (result != WRITE_STORED || !fleet_takes_steps(world->fleet))
        return;
    captures_drop(&world->captures, world->captures.sent_count);
    if (fleet_world_view(world, &view) && view.is_known &&
        view.edits_version < record->edits_version)
        epoch_set_edits_version(world->fleet->host.engine, world->name, record->edits_version);
}

/* Whether it falls to this node to see that the record has the world's edits. */
static bool must_compare(const struct fleet_world *world, const struct world_view *view)
{
    uint64_t stored_version = world->record.edits_version;
    if (!view->is_known || view->edits_version < stored_version ||
        (world->are_edits_compared && world->compared_changes == view->edit_changes))
        return false;
    return (fleet_world_is_mine(world) || world->captures.list.count ||
            view->edits_version > stored_version) &&
           !outdated_node(world->fleet);
}

bool edit_sync_store_changes(struct fleet_world *world, struct world_record record)
{
    struct world_view view;
    fleet_world_view(world, &view);
    if (!must_compare(world, &view))
        return false;
    world->are_edits_compared = true;
    world->compared_changes = view.edit_changes;
    struct buffer edits = {0};
    engine_export_edits(world->fleet->host.engine, world->name, &edits);
    bool is_due = false;
    if (text_equal(buffer_text(&edits), record.edits) && view.edits_version == record.edits_version)
        captures_drop(&world->captures, world->captures.list.count);
    else if (edits.size > edit_bytes_max(world->fleet))
        log_error("world \"%s\": its edits are too large for the fleet's bucket, and will not "
                  "follow it",
                  world->name);
    else
        is_due = check_readable(world);
    if (is_due) {
        set_edits(world, &record, buffer_text(&edits));
        /* A copy that only refills a lost bucket must not outbid a later copy at another node. */
        if (!fleet_world_is_mine(world) && !world->captures.list.count)
            record.edits_version = view.edits_version;
        world->captures.sent_count = world->captures.list.count;
        fleet_world_write(world, &record, on_changes_stored);
    }
    buffer_free(&edits);
    return is_due;
}

/* A plain reset goes ahead at this node alone. */
static void refuse_edit(const struct fleet_world *world, struct parked_call *edit,
                        const struct refusal *refusal)
{
    parked_call_release(world->fleet, edit, edit->request.is_plain_reset ? NULL : refusal);
}

void edit_sync_end_waits(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    bool takes_steps = fleet_takes_steps(fleet);
    for (struct parked_call *edit = NULL; (edit = parked_call_first(&world->edits));) {
        /* A write has a deadline, so the wait for one is bounded. An edit that it stores stands. */
        if (edit == world->edit.call || (takes_steps && fleet->link != LINK_DOWN &&
                                         fleet->now.seconds - edit->since < edit_wait_seconds))
            return;
        struct refusal refusal;
        refuse(&refusal, CODE_STORAGE,
               "run-time edits are stored in NATS, which is out of reach (%s); try again later",
               fleet->link == LINK_DOWN ? fleet->link_error : "it took too long");
        /* A daemon that takes no steps gives its own reason. */
        refuse_edit(world, edit, takes_steps ? &refusal : NULL);
    }
}

static void on_undone(struct fleet_world *world, enum write_result result,
                      const struct world_record *record)
{
    (void)record;
    world->edit.is_in_doubt = result != WRITE_STORED;
}

bool edit_sync_undo(struct fleet_world *world)
{
    struct pending_edit *edit = &world->edit;
    struct world_record record = world->record;
    bool was_stored =
        record.edits_version == edit->edits_version && fleet_is_me(world->fleet, record.editor);
    edit->is_in_doubt &= was_stored || world->revision == edit->revision;
    if (!edit->is_in_doubt)
        return false;
    struct buffer edits = {0};
    if (was_stored) {
        engine_export_edits(world->fleet->host.engine, world->name, &edits);
        set_edits(world, &record, buffer_text(&edits));
    }
    fleet_world_write(world, &record, on_undone);
    buffer_free(&edits);
    return true;
}

static void on_edit_written(struct fleet_world *world, enum write_result result,
                            const struct world_record *record)
{
    const struct fleet *fleet = world->fleet;
    struct parked_call *edit = world->edit.call;
    world->edit.call = NULL;
    /* A plain reset goes ahead regardless, so there is nothing to take back. */
    world->edit.is_in_doubt = result == WRITE_UNKNOWN && !edit->request.is_plain_reset;
    if (result != WRITE_STORED)
        return;
    captures_drop(&world->captures, world->captures.sent_count);
    /* If a claim has meanwhile brought later edits, they hold this one already. */
    if (fleet_takes_steps(fleet) && own_version(world) < record->edits_version)
        epoch_set_edits_version(fleet->host.engine, world->name, record->edits_version);
    world->edit.is_in_doubt = !parked_call_release(fleet, edit, NULL);
}

/* Appends the edits as they would be afterwards. Returns false if the edit is refused. */
static bool dry_run(const struct fleet_world *world, const struct parked_call *edit,
                    struct buffer *edits)
{
    const struct fleet *fleet = world->fleet;
    struct engine *scratch =
        engine_copy_edits(fleet->host.engine, world->name, fleet_step_now(fleet));
    bool is_valid = fleet->host.dry_run(edit->request.call, scratch);
    engine_export_edits(scratch, world->name, edits);
    engine_free(scratch);
    return is_valid;
}

static bool can_store(struct fleet_world *world, size_t bytes, struct refusal *refusal)
{
    const char *outdated = outdated_node(world->fleet);
    if (outdated)
        return refuse(refusal, CODE_STORAGE,
                      "node %s runs an earlier release, which would lose this edit; upgrade that "
                      "node, or make the edit there",
                      outdated);
    if (!check_readable(world))
        return refuse(refusal, CODE_STORAGE,
                      "world \"%s\": node %.*s has stored edits that this release cannot read; "
                      "upgrade this node, or make the edit there",
                      world->name, TEXT_ARGS(world->record.editor));
    if (bytes > edit_bytes_max(world->fleet))
        return refuse(refusal, CODE_TOO_LARGE,
                      "world \"%s\": its run-time edits would take %zu bytes, and a fleet stores "
                      "%zu; put large shapes in the zone file",
                      world->name, bytes, edit_bytes_max(world->fleet));
    return true;
}

static void write_edit(struct fleet_world *world, struct parked_call *edit, struct text edits)
{
    struct world_record record = world->record;
    set_edits(world, &record, edits);
    world->edit = (struct pending_edit){
        .call = edit, .revision = world->revision, .edits_version = record.edits_version};
    world->captures.sent_count = world->captures.list.count;
    fleet_world_write(world, &record, on_edit_written);
}

bool edit_sync_pursue(struct fleet_world *world)
{
    struct parked_call *edit = parked_call_first(&world->edits);
    if (!edit)
        return false;
    /* Read first: the edit may build on one that another node has only just acknowledged. */
    if (world->read_at < edit->since) {
        fleet_world_read(world);
        return true;
    }
    edit_sync_follow_record(world);
    struct buffer edits = {0};
    struct refusal refusal;
    if (!edit_sync_is_unreadable(world) && !dry_run(world, edit, &edits))
        parked_call_release(world->fleet, edit, NULL);
    else if (!can_store(world, edits.size, &refusal))
        refuse_edit(world, edit, &refusal);
    else
        write_edit(world, edit, buffer_text(&edits));
    world->needs_another_pass |= !world->write.is_pending;
    buffer_free(&edits);
    return true;
}
