#include "daemon/fleet/own_edits.h"

#include "lib/engine/edits/edit_export.h"
#include "lib/engine/world_transfer.h"

static uint64_t own_writer(const struct fleet_world *world)
{
    return stamp_writer_of(world->fleet->host.journal, 0);
}

struct edit_stamps own_edits_stamps(const struct fleet_world *world)
{
    struct world_view view;
    fleet_world_view(world, &view);
    return edit_stamps_unpack_own(view.edit_stamps);
}

static void read_parts(const struct fleet_world *world, struct edit_parts *parts,
                       struct buffer *exported)
{
    engine_export_edits(world->fleet->host.engine, world->name, exported);
    edit_parts_read(parts, buffer_text(exported));
}

struct edit_copy own_edits_copy(const struct fleet_world *world, struct buffer *exported)
{
    struct edit_copy copy = {.stamps = own_edits_stamps(world)};
    read_parts(world, &copy.parts, exported);
    edit_stamps_update(&copy.stamps, &copy.parts, (struct stamp){0});
    return copy;
}

struct stamp own_edits_next_stamp(struct fleet_world *world, const struct edit_stamps *stamps)
{
    uint64_t writer = own_writer(world), now = world->fleet->now.unix_ms;
    uint64_t latest = edit_stamps_latest(stamps, writer);
    /* The stamp of an edit that is on its way to the bucket is not among the world's yet. */
    if (latest < world->stamped_at_ms)
        latest = world->stamped_at_ms;
    world->stamped_at_ms = now > latest ? now : latest + 1;
    return (struct stamp){writer, world->stamped_at_ms};
}

void own_edits_set_stamps(struct fleet_world *world, struct edit_stamps *stamps)
{
    struct buffer packed = {0};
    stamps->keeper = own_writer(world);
    edit_stamps_pack_own(&packed, stamps);
    epoch_set_edit_stamps(world->fleet->host.engine, world->name, buffer_text(&packed));
    buffer_free(&packed);
    world->are_edits_compared = false;
}

/* Brings the stamps up to the edits as they are. Returns whether that changes them. */
static bool update(struct fleet_world *world, struct edit_stamps *stamps, struct stamp stamp)
{
    struct world_view view;
    fleet_world_view(world, &view);
    world->stamped_changes = view.edit_changes;
    world->stamped_run.size = 0;
    buffer_append_text(&world->stamped_run, view.run);
    struct buffer exported = {0};
    struct edit_parts parts;
    read_parts(world, &parts, &exported);
    bool differs = view.is_known && edit_stamps_update(stamps, &parts, stamp);
    edit_parts_free(&parts);
    buffer_free(&exported);
    return differs;
}

/* Daemons that were given copies of one journal bring the same edits, which must count as one
 * change: the second to join would otherwise bring back what has been removed since the first. */
static uint64_t writer_by_content(const struct fleet_world *world)
{
    struct buffer exported = {0};
    struct edit_parts parts;
    read_parts(world, &parts, &exported);
    uint64_t digest = edit_parts_digest(&parts);
    edit_parts_free(&parts);
    buffer_free(&exported);
    return stamp_writer_of("", digest);
}

void own_edits_start(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    struct world_view view;
    if (!fleet_world_view(world, &view))
        return;
    struct edit_stamps stamps = own_edits_stamps(world);
    struct stamp stamp = {0};
    if (!view.edits_version) {
        /* Nothing says when they were made, so they give way to the fleet's changes. */
        stamp =
            (struct stamp){stamps.keeper ? stamp_writer_of(fleet->host.journal, fleet->now.unix_ms)
                                         : writer_by_content(world),
                           1};
        if (!stamps.keeper && fleet->host.is_restored)
            stamps.backup_writer = stamp.writer;
    } else if (!stamps.keeper) {
        stamp = (struct stamp){STAMP_UNKNOWN_WRITER, view.edits_version};
        edit_stamps_see(&stamps, stamp);
    } else if (view.is_online) {
        /* If this is a backup, the journal that it came from has since stamped the same changes. */
        stamp = (struct stamp){stamps.keeper, edit_stamps_latest(&stamps, stamps.keeper) + 1};
    }
    if (update(world, &stamps, stamp) || stamps.keeper != own_writer(world))
        own_edits_set_stamps(world, &stamps);
    edit_stamps_free(&stamps);
}

static void stamp_changes(struct fleet_world *world, bool are_own)
{
    struct edit_stamps stamps = own_edits_stamps(world);
    if (update(world, &stamps, are_own ? own_edits_next_stamp(world, &stamps) : (struct stamp){0}))
        own_edits_set_stamps(world, &stamps);
    edit_stamps_free(&stamps);
}

void own_edits_notice(struct fleet_world *world)
{
    struct world_view view;
    if (fleet_world_view(world, &view) && view.is_known && fleet_takes_steps(world->fleet) &&
        (view.edit_changes != world->stamped_changes ||
         !text_equal(view.run, buffer_text(&world->stamped_run))))
        stamp_changes(world, view.is_online || fleet_world_is_mine(world));
}

void own_edits_stamp(struct fleet_world *world)
{
    if (fleet_takes_steps(world->fleet))
        stamp_changes(world, true);
}

void own_edits_import(struct fleet_world *world, struct text exported, struct edit_stamps *stamps,
                      bool is_merged)
{
    const struct fleet *fleet = world->fleet;
    engine_import_edits(fleet->host.engine, world->name, exported, fleet_step_now(fleet));
    struct world_view view;
    fleet_world_view(world, &view);
    /* An online world fits the edits to its own run, which is right only if the game is here. */
    bool are_own = view.is_online ? fleet_world_is_mine(world) : is_merged;
    update(world, stamps, are_own ? own_edits_next_stamp(world, stamps) : (struct stamp){0});
    own_edits_set_stamps(world, stamps);
}
