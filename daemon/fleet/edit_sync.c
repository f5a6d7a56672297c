#include "daemon/fleet/edit_sync.h"

#include "daemon/fleet/compression.h"
#include "daemon/fleet/own_edits.h"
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

/* The last eighth of a value is kept for removals and captures, which can make the edits larger. */
static size_t usual_bytes_max(const struct fleet *fleet)
{
    return edit_bytes_max(fleet) - edit_bytes_max(fleet) / 8;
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
    struct buffer room = {0};
    enum exported_edits found = record->edits_version
                                    ? exported_edits_check(compression_unpack(record->edits, &room))
                                    : EXPORTED_SOUND;
    buffer_free(&room);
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

/* A record's edits, read. It may borrow from the record. */
struct stored_edits {
    struct text exported;
    struct edit_copy copy;
    struct buffer room;
};

static void stored_edits_read(struct stored_edits *stored, const struct world_record *record)
{
    struct buffer room = {0};
    *stored = (struct stored_edits){0};
    stored->exported = compression_unpack(record->edits, &stored->room);
    edit_parts_read(&stored->copy.parts, stored->exported);
    stored->copy.stamps = edit_stamps_unpack_shared(compression_unpack(record->stamps, &room),
                                                    &stored->copy.parts, record->edits_version);
    buffer_free(&room);
}

static void stored_edits_free(struct stored_edits *stored)
{
    edit_copy_free(&stored->copy);
    buffer_free(&stored->room);
}

/* Which of the two has seen changes that the other has not. */
struct edits_standing {
    bool is_own_ahead, is_record_ahead;
};

static struct edits_standing standing_of(const struct fleet_world *world)
{
    const struct world_record *record = &world->record;
    struct world_view view;
    struct buffer room = {0};
    fleet_world_view(world, &view);
    struct edit_stamps own = edit_stamps_unpack_seen(view.edit_stamps, 0);
    struct edit_stamps stored =
        edit_stamps_unpack_seen(compression_unpack(record->stamps, &room), record->edits_version);
    struct edits_standing standing = {.is_own_ahead = !edit_stamps_cover(&stored, &own),
                                      .is_record_ahead = !edit_stamps_cover(&own, &stored)};
    edit_stamps_free(&own);
    edit_stamps_free(&stored);
    buffer_free(&room);
    return standing;
}

static void merge_stored(struct fleet_world *world, const struct stored_edits *stored)
{
    struct world_view view;
    struct buffer exported = {0};
    fleet_world_view(world, &view);
    struct edit_copy own = own_edits_copy(world, &exported);
    struct merged_edits merged =
        edit_merge(&own, &stored->copy, view.is_online && fleet_world_is_mine(world));
    if (merged.overruled)
        log_warn("world \"%s\": %zu of the changes made here without the fleet give way to the "
                 "fleet's, which are to the same fields or names",
                 world->name, merged.overruled);
    own_edits_import(world, buffer_text(&merged.exported), &merged.stamps, true);
    buffer_free(&merged.exported);
    edit_stamps_free(&merged.stamps);
    edit_copy_free(&own);
    buffer_free(&exported);
}

static void take_stored(struct fleet_world *world, struct stored_edits *stored)
{
    const struct fleet *fleet = world->fleet;
    uint64_t version = world->record.edits_version;
    struct edit_stamps own = own_edits_stamps(world), *theirs = &stored->copy.stamps;
    /* The backup is from before this node joined, and so the fleet has had its edits already. */
    if (own.backup_writer && fleet->had_other_journal)
        edit_stamps_see(theirs, (struct stamp){own.backup_writer, 1});
    bool is_behind = edit_stamps_cover(theirs, &own);
    if (!edit_stamps_cover(&own, theirs) || (is_behind && version > own_version(world))) {
        /* The version comes first, for without one the engine would not keep the world's run.
         * It must change, since that is how a recording knows of an import. */
        epoch_set_edits_version(fleet->host.engine, world->name,
                                version + (version == own_version(world)));
        if (is_behind)
            own_edits_import(world, stored->exported, theirs, false);
        else
            merge_stored(world, stored);
    }
    edit_stamps_free(&own);
}

/* An online world leaves out the transient edits of another run. So it must first be known whether
 * the game is still here. */
static bool must_wait_for_claim(const struct fleet_world *world, const struct world_view *view,
                                struct text run)
{
    return view->is_online && world->unsettled.epoch && run.size && !text_equal(run, view->run);
}

void edit_sync_follow_record(struct fleet_world *world)
{
    const struct world_record *record = &world->record;
    const struct pending_edit *edit = &world->edit;
    struct world_view view;
    bool is_unconfirmed = (edit->is_in_doubt || edit->call) &&
                          record->edits_version == edit->edits_version &&
                          fleet_is_me(world->fleet, record->editor);
    own_edits_notice(world);
    if (!fleet_world_view(world, &view) || !record->edits_version || is_unconfirmed ||
        edit_sync_is_unreadable(world) || (world->is_record_followed && view.edits_version))
        return;
    world->is_record_followed =
        record->edits_version <= view.edits_version && !standing_of(world).is_record_ahead;
    if (world->is_record_followed || !check_readable(world))
        return;
    struct stored_edits stored;
    stored_edits_read(&stored, record);
    if (!must_wait_for_claim(world, &view, stored.copy.parts.run) &&
        (view.is_known || !list_is_empty(&world->edits) || exported_edits_any(stored.exported))) {
        take_stored(world, &stored);
        world->is_record_followed = true;
    }
    stored_edits_free(&stored);
}

/* Edits and their stamps, as they go to the bucket. */
struct outgoing_edits {
    struct buffer edits, stamps;
};

/* Adds the stamps, and returns the size of both. */
static size_t outgoing_finish(struct outgoing_edits *outgoing, const struct edit_stamps *stamps,
                              const struct fleet *fleet)
{
    edit_stamps_pack_shared(&outgoing->stamps, stamps);
    if (outgoing->edits.size + outgoing->stamps.size > usual_bytes_max(fleet)) {
        compression_pack(&outgoing->edits);
        compression_pack(&outgoing->stamps);
    }
    return outgoing->edits.size + outgoing->stamps.size;
}

static void outgoing_free(struct outgoing_edits *outgoing)
{
    buffer_free(&outgoing->edits);
    buffer_free(&outgoing->stamps);
}

static void set_edits(const struct fleet_world *world, struct world_record *record,
                      const struct outgoing_edits *outgoing)
{
    uint64_t own = own_version(world);
    record->edits = buffer_text(&outgoing->edits);
    record->stamps = buffer_text(&outgoing->stamps);
    record->edits_version = 1 + (own > record->edits_version ? own : record->edits_version);
    record->editor = text_of(world->fleet->host.node);
}

static void on_changes_stored(struct fleet_world *world, enum write_result result,
                              const struct world_record *record)
{
    struct world_view view;
    world->are_edits_compared = false;
    if (result == WRITE_STORED && fleet_takes_steps(world->fleet) &&
        fleet_world_view(world, &view) && view.is_known &&
        view.edits_version < record->edits_version)
        epoch_set_edits_version(world->fleet->host.engine, world->name, record->edits_version);
}

/* Whether the record lacks a change that this node has. The world's own node also stores what has
 * no stamps, such as the digests of the file's zones. */
static bool is_record_behind(const struct fleet_world *world)
{
    struct edits_standing standing = standing_of(world);
    if (standing.is_record_ahead)
        return false;
    if (standing.is_own_ahead || !fleet_world_is_mine(world))
        return standing.is_own_ahead;
    struct buffer exported = {0}, room = {0};
    engine_export_edits(world->fleet->host.engine, world->name, &exported);
    bool differs =
        !text_equal(buffer_text(&exported), compression_unpack(world->record.edits, &room));
    buffer_free(&exported);
    buffer_free(&room);
    return differs;
}

bool edit_sync_store_changes(struct fleet_world *world, struct world_record record)
{
    struct world_view view;
    own_edits_notice(world);
    if (!fleet_world_view(world, &view) || !view.is_known || outdated_node(world->fleet) ||
        (world->are_edits_compared && world->compared_changes == view.edit_changes))
        return false;
    world->are_edits_compared = true;
    world->compared_changes = view.edit_changes;
    if (!is_record_behind(world) || !check_readable(world))
        return false;
    struct outgoing_edits outgoing = {0};
    struct edit_copy own = own_edits_copy(world, &outgoing.edits);
    bool is_due =
        outgoing_finish(&outgoing, &own.stamps, world->fleet) <= edit_bytes_max(world->fleet);
    if (is_due) {
        set_edits(world, &record, &outgoing);
        fleet_world_write(world, &record, on_changes_stored);
    } else {
        log_error("world \"%s\": its edits are too large for the fleet's bucket, and will not "
                  "follow it",
                  world->name);
    }
    edit_copy_free(&own);
    outgoing_free(&outgoing);
    return is_due;
}

/* A plain reset goes ahead at this node alone. */
static void refuse_edit(struct fleet_world *world, struct parked_call *edit,
                        const struct refusal *refusal)
{
    if (parked_call_release(world->fleet, edit, edit->request.is_plain_reset ? NULL : refusal))
        own_edits_stamp(world);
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
    struct outgoing_edits outgoing = {0};
    if (was_stored) {
        /* A copy that has seen the edit's stamp, and lacks the edit, takes it back. */
        struct edit_copy own = own_edits_copy(world, &outgoing.edits);
        edit_stamps_see(&own.stamps, own_edits_next_stamp(world, &own.stamps));
        outgoing_finish(&outgoing, &own.stamps, world->fleet);
        set_edits(world, &record, &outgoing);
        edit_copy_free(&own);
    }
    fleet_world_write(world, &record, on_undone);
    outgoing_free(&outgoing);
    return true;
}

/* For an edit that is stored, and about to be made. Returns false if the world has changed since it
 * was tried; then only the edit's own stamps are taken. */
static bool take_written_stamps(struct fleet_world *world, const struct world_record *record)
{
    own_edits_notice(world);
    struct stored_edits stored;
    stored_edits_read(&stored, record);
    struct edit_stamps own = own_edits_stamps(world), *written = &stored.copy.stamps;
    bool is_unchanged = edit_stamps_cover(written, &own);
    if (!is_unchanged)
        edit_stamps_take_latest(&own, written, own.keeper);
    own_edits_set_stamps(world, is_unchanged ? written : &own);
    edit_stamps_free(&own);
    stored_edits_free(&stored);
    return is_unchanged;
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
    /* If a claim has meanwhile brought later edits, they hold this one already. */
    if (fleet_takes_steps(fleet) && own_version(world) < record->edits_version)
        epoch_set_edits_version(fleet->host.engine, world->name, record->edits_version);
    bool is_stamped = fleet_takes_steps(fleet) && take_written_stamps(world, record);
    world->edit.is_in_doubt = !parked_call_release(fleet, edit, NULL);
    if (!is_stamped || world->edit.is_in_doubt)
        own_edits_stamp(world);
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

static bool can_store(struct fleet_world *world, struct refusal *refusal)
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
    return true;
}

static size_t own_bytes(const struct fleet_world *world)
{
    struct buffer exported = {0};
    engine_export_edits(world->fleet->host.engine, world->name, &exported);
    size_t bytes = exported.size;
    buffer_free(&exported);
    return bytes;
}

/* Stamps the edits as a request would leave them. Returns false if there is no room for them. */
static bool make_outgoing(struct fleet_world *world, struct outgoing_edits *outgoing,
                          bool is_removal, struct refusal *refusal)
{
    const struct fleet *fleet = world->fleet;
    size_t bytes = outgoing->edits.size;
    struct edit_copy copy = {.stamps = own_edits_stamps(world)};
    edit_parts_read(&copy.parts, buffer_text(&outgoing->edits));
    edit_stamps_update(&copy.stamps, &copy.parts, own_edits_next_stamp(world, &copy.stamps));
    size_t stored_bytes = outgoing_finish(outgoing, &copy.stamps, fleet);
    edit_copy_free(&copy);
    if (bytes <= edit_bytes_max(fleet) && stored_bytes <= usual_bytes_max(fleet))
        return true;
    if (stored_bytes <= edit_bytes_max(fleet) && (is_removal || bytes <= own_bytes(world)))
        return true;
    return refuse(refusal, CODE_TOO_LARGE,
                  "world \"%s\": its run-time edits would take %zu bytes, more than a fleet "
                  "stores; put large shapes in the zone file",
                  world->name, bytes);
}

static void write_edit(struct fleet_world *world, struct parked_call *edit,
                       const struct outgoing_edits *outgoing)
{
    struct world_record record = world->record;
    set_edits(world, &record, outgoing);
    world->edit = (struct pending_edit){
        .call = edit, .revision = world->revision, .edits_version = record.edits_version};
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
    struct outgoing_edits outgoing = {0};
    struct refusal refusal;
    if (!edit_sync_is_unreadable(world) && !dry_run(world, edit, &outgoing.edits))
        parked_call_release(world->fleet, edit, NULL);
    else if (!can_store(world, &refusal) ||
             !make_outgoing(world, &outgoing, edit->request.is_removal, &refusal))
        refuse_edit(world, edit, &refusal);
    else
        write_edit(world, edit, &outgoing);
    world->needs_another_pass |= !world->write.is_pending;
    outgoing_free(&outgoing);
    return true;
}
