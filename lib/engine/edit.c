#include "lib/engine/edit.h"

#include "lib/engine/persist.h"
#include "lib/engine/revision.h"
#include "lib/engine/world.h"

/* An event lists this many zones at most, and counts the rest. */
enum { LISTED_ZONES_MAX = 1000 };
/* What one relation counts for against EDIT_BYTES_MAX. */
enum { RELATION_BYTES = 2048 };

/* What one zone is about to become. */
struct proposal {
    const char *id;
    struct patch current, lasting, fresh;
    struct zone *zone;
};

static void replace_patch(struct engine *engine, struct patch *patch, struct patch by)
{
    engine->edit_bytes += by.bytes - patch->bytes;
    patch_free(patch);
    *patch = by;
}

void edit_assign(struct engine *engine, struct zone_override *override, struct patch current,
                 struct patch lasting, struct patch fresh)
{
    if (patch_is_empty(&current) && patch_is_empty(&lasting))
        patch_free(&fresh);
    replace_patch(engine, &override->current, current);
    replace_patch(engine, &override->lasting, lasting);
    replace_patch(engine, &override->fresh, fresh);
}

struct zone *edit_rebuild(const struct layout *layout, const struct zone_override *override)
{
    if (override->current.fields.count == 0)
        return NULL;
    struct problems unheard = {0};
    struct zone *zone = patch_build(&override->current, override->id, layout->file, &unheard);
    if (!zone) {
        /* Holes that no longer fit the file's outline must not cost the zone its other edits. */
        struct zone_draft no_holes = {.fields[ZONE_HOLES] = &(struct value){0}};
        struct patch rest = patch_merge(&override->current, &no_holes);
        zone = patch_build(&rest, override->id, layout->file, &unheard);
        patch_free(&rest);
    }
    problems_free(&unheard);
    return zone;
}

/* Takes over the proposal's patches and zone. */
static void enact(struct revision *revision, const struct proposal *proposal)
{
    struct world *world = revision->world;
    struct layout *layout = &world->layout;
    const struct zone *old = layout_zone(layout, proposal->id);
    struct zone_override *override = layout_override_zone(layout, text_of(proposal->id));
    edit_assign(world->engine, override, proposal->current, proposal->lasting, proposal->fresh);
    override->made_offline = !world->is_online;
    struct zone *retired = layout_install(layout, override, proposal->zone);
    revision_replace(revision, old, layout_zone(layout, proposal->id));
    zone_free(retired);
    persist_zone_edit(world, override);
    layout_tidy_zone(layout, override);
}

/* `details` is a map with room for two more pairs. */
static void announce(struct world *world, const char *action, struct value details, bool transient)
{
    value_put(&details, "action", value_of_text(text_of(action)));
    if (transient)
        value_put(&details, "transient", value_of_bool(true));
    world_emit(world, &(struct event){.type = EVENT_CONFIG, .change = &details});
}

static void announce_zones(struct world *world, const char *action, const struct value *ids,
                           bool transient)
{
    struct value pairs[8];
    struct value details = {.type = VALUE_MAP, .items = pairs};
    struct value listed = *ids;
    listed.count = ids->count < LISTED_ZONES_MAX ? ids->count : LISTED_ZONES_MAX;
    value_put(&details, "zones", listed);
    if (listed.count < ids->count)
        value_put(&details, "unlisted", value_of_natural(ids->count - listed.count));
    announce(world, action, details, transient);
}

static void enact_all(struct world *world, const char *action, const struct proposal *proposals,
                      size_t count, bool transient, double now)
{
    world_begin_step(world, now);
    struct arena arena = {0};
    struct value changed = value_new_list(&arena, count);
    changed.count = 0;
    for (const struct proposal *p = proposals; p < proposals + count; p++) {
        const struct zone *old = layout_zone(&world->layout, p->id);
        const struct zone *new = p->zone;
        if (!new && !p->current.hides_file)
            new = map_find(&world->layout.file->by_id, text_of(p->id));
        if (old && new ? !zone_equal(old, new) : old != new)
            changed.items[changed.count++] = value_of_text(text_of(p->id));
    }
    if (changed.count)
        announce_zones(world, action, &changed, transient);
    arena_free(&arena);

    struct revision revision = {.world = world};
    for (size_t i = 0; i < count; i++)
        enact(&revision, &proposals[i]);
    revision_apply(&revision);
    world_end_step(world);
}

/* Leaves errors in `problems` if the zone would not be valid. */
static void propose(const struct world *world, const struct zone_draft *draft, bool transient,
                    struct proposal *proposal, struct problems *problems)
{
    static const struct zone_override none;
    const struct layout *layout = &world->layout;
    const struct zone_override *old = map_find(&layout->zones, text_of(proposal->id));
    old = old ? old : &none;
    /* A zone that is not in force starts afresh: nothing dormant comes back with it. */
    bool is_new = !layout_zone(layout, proposal->id);
    struct patch blank = {.hides_file = old->current.hides_file};
    proposal->current = patch_merge(is_new ? &blank : &old->current, draft);
    proposal->lasting =
        transient ? patch_copy(&old->lasting) : patch_merge(is_new ? &blank : &old->lasting, draft);
    const struct patch *fresh = old->made_offline ? &old->fresh : &old->lasting;
    if (!world->is_online)
        proposal->fresh = patch_merge(is_new ? &blank : fresh, draft);
    proposal->zone = patch_build(&proposal->current, proposal->id, layout->file, problems);
    if (proposal->current.fields.count == 0) {
        zone_free(proposal->zone);
        proposal->zone = NULL;
    }
}

static struct text proposal_key(const void *proposal)
{
    return text_of(((const struct proposal *)proposal)->id);
}

static enum outcome propose_all(const struct world *world, const struct value *zones, size_t count,
                                bool transient, struct proposal *proposals, struct arena *arena,
                                struct problems *problems)
{
    size_t errors = problems->errors;
    size_t bytes = world->engine->edit_bytes;
    size_t edits = world->layout.zones.count;
    struct map seen = {.key_of = proposal_key};
    for (size_t i = 0; i < count && bytes <= EDIT_BYTES_MAX; i++) {
        struct zone_draft draft = {0};
        if (!zone_draft_read(&draft, &zones[i], problems))
            continue;
        struct text id = arena_copy(arena, zone_draft_id(&draft, arena, problems));
        if (!id.data)
            continue;
        if (map_find(&seen, id)) {
            problems_error(problems, draft.place, "zone \"%s\" is given twice", id.data);
            continue;
        }
        proposals[i].id = id.data;
        map_add(&seen, &proposals[i]);
        propose(world, &draft, transient, &proposals[i], problems);
        const struct zone_override *old = map_find(&world->layout.zones, id);
        bytes += proposals[i].current.bytes + proposals[i].lasting.bytes + proposals[i].fresh.bytes;
        bytes -= old ? old->current.bytes + old->lasting.bytes + old->fresh.bytes : 0;
        edits += !old;
    }
    map_free(&seen);
    if (problems->errors > errors)
        return OUTCOME_INVALID_ZONE;
    return bytes > EDIT_BYTES_MAX || edits > ZONE_FILE_ZONES_MAX ? OUTCOME_TOO_MANY_EDITS
                                                                 : OUTCOME_DONE;
}

enum outcome engine_set_zones(struct engine *engine, const char *name, const struct value *zones,
                              size_t count, bool transient, double now, struct problems *problems)
{
    if (count > ZONE_FILE_ZONES_MAX)
        return OUTCOME_TOO_MANY_EDITS;
    struct world *world = world_acquire(engine, name);
    if (!world)
        return OUTCOME_UNKNOWN_WORLD;
    struct arena arena = {0};
    struct proposal *proposals = memory_new(count, sizeof *proposals);
    enum outcome outcome = propose_all(world, zones, count, transient, proposals, &arena, problems);
    if (outcome == OUTCOME_DONE)
        enact_all(world, "zone.set", proposals, count, transient, now);
    for (size_t i = 0; outcome != OUTCOME_DONE && i < count; i++) {
        patch_free(&proposals[i].current);
        patch_free(&proposals[i].lasting);
        patch_free(&proposals[i].fresh);
        zone_free(proposals[i].zone);
    }
    free(proposals);
    arena_free(&arena);
    world_release(world);
    return outcome;
}

static enum outcome delete_zone(struct world *world, const char *id, bool transient, double now)
{
    if (!layout_zone(&world->layout, id))
        return OUTCOME_UNKNOWN_ZONE;
    const struct zone_override *old = map_find(&world->layout.zones, text_of(id));
    if (!old && world->engine->edit_bytes > EDIT_BYTES_MAX)
        return OUTCOME_TOO_MANY_EDITS;
    bool in_file = map_find(&world->layout.file->by_id, text_of(id)) != NULL;
    struct proposal proposal = {.id = id, .current = patch_new(in_file, NULL)};
    if (!transient || old)
        proposal.lasting = patch_copy(transient ? &old->lasting : &proposal.current);
    if (!world->is_online)
        proposal.fresh = patch_copy(&proposal.current);
    enact_all(world, "zone.delete", &proposal, 1, transient, now);
    return OUTCOME_DONE;
}

static enum outcome revert_zone(struct world *world, const char *id, bool transient, double now)
{
    const struct zone_override *old = map_find(&world->layout.zones, text_of(id));
    if (!old)
        return layout_zone(&world->layout, id) ? OUTCOME_DONE : OUTCOME_UNKNOWN_ZONE;
    struct proposal proposal = {.id = id};
    if (transient)
        proposal.lasting = patch_copy(&old->lasting);
    enact_all(world, "zone.revert", &proposal, 1, transient, now);
    return OUTCOME_DONE;
}

typedef enum outcome zone_edit_fn(struct world *world, const char *id, bool transient, double now);

static enum outcome edit_zone(zone_edit_fn *edit, struct engine *engine, const char *name,
                              const char *id, bool transient, double now)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return OUTCOME_UNKNOWN_WORLD;
    enum outcome outcome = edit(world, id, transient, now);
    world_release(world);
    return outcome;
}

enum outcome engine_delete_zone(struct engine *engine, const char *name, const char *id,
                                bool transient, double now)
{
    return edit_zone(delete_zone, engine, name, id, transient, now);
}

enum outcome engine_revert_zone(struct engine *engine, const char *name, const char *id,
                                bool transient, double now)
{
    return edit_zone(revert_zone, engine, name, id, transient, now);
}

void edit_assign_relation(struct engine *engine, struct relation_override *override,
                          enum relation current, enum relation lasting)
{
    engine->edit_bytes += current ? RELATION_BYTES : 0;
    engine->edit_bytes -= override->current ? RELATION_BYTES : 0;
    override->current = current;
    override->lasting = lasting;
}

static void assign_relation(struct world *world, struct relation_override *override,
                            enum relation current, enum relation lasting)
{
    edit_assign_relation(world->engine, override, current, lasting);
    override->made_offline = !world->is_online;
    persist_relation_edit(world, override);
    layout_tidy_relation(&world->layout, override);
}

enum outcome engine_set_relation(struct engine *engine, const char *name, struct relation_edit edit,
                                 bool transient, double now)
{
    if (engine->edit_bytes > EDIT_BYTES_MAX)
        return OUTCOME_TOO_MANY_EDITS;
    struct world *world = world_acquire(engine, name);
    if (!world)
        return OUTCOME_UNKNOWN_WORLD;
    world_begin_step(world, now);
    struct relation_override *override =
        layout_override_relation(&world->layout, edit.owner, edit.faction);
    enum relation before = override->current;
    if (!before)
        before = factions_listed(world->layout.file->factions, edit.owner, edit.faction);
    assign_relation(world, override, edit.relation, transient ? override->lasting : edit.relation);
    if (before != edit.relation) {
        struct value pairs[10];
        struct value details = {.type = VALUE_MAP, .items = pairs};
        value_put(&details, "owner", value_of_text(edit.owner));
        value_put(&details, "faction", value_of_text(edit.faction));
        value_put(&details, "relation", value_of_text(text_of(relation_name(edit.relation))));
        announce(world, "relation.set", details, transient);
        revision_apply(&(struct revision){.world = world, .is_everywhere = true});
    }
    world_end_step(world);
    world_release(world);
    return OUTCOME_DONE;
}

void edit_drop(struct world *world, enum edit_drop which)
{
    struct layout *layout = &world->layout;
    bool changed = false;
    LIST_EACH(link, &layout->all_zones) {
        struct zone_override *override = OWNER_OF(link, struct zone_override, in_layout);
        bool is_spared = which == DROP_TRANSIENT_FROM_ONLINE && override->made_offline;
        const struct patch *lasting = which == DROP_ALL ? &(struct patch){0} : &override->lasting;
        const struct patch *kept = is_spared ? &override->fresh : lasting;
        if (which != DROP_ALL && patch_equal(&override->current, kept))
            continue;
        edit_assign(world->engine, override, patch_copy(kept), patch_copy(lasting),
                    (struct patch){0});
        override->made_offline = false;
        zone_free(layout_install(layout, override, edit_rebuild(layout, override)));
        persist_zone_edit(world, override);
        layout_tidy_zone(layout, override);
        changed = true;
    }
    LIST_EACH(link, &layout->all_relations) {
        struct relation_override *override = OWNER_OF(link, struct relation_override, in_layout);
        enum relation kept = which == DROP_ALL ? RELATION_UNSTATED : override->lasting;
        if (override->current == kept ||
            (which == DROP_TRANSIENT_FROM_ONLINE && override->made_offline))
            continue;
        assign_relation(world, override, kept, kept);
        changed = true;
    }
    struct value pairs[4];
    if (changed)
        announce(world, "reset", (struct value){.type = VALUE_MAP, .items = pairs},
                 which != DROP_ALL);
}

void edit_mark_online(struct world *world)
{
    LIST_EACH(link, &world->layout.all_zones) {
        struct zone_override *override = OWNER_OF(link, struct zone_override, in_layout);
        override->made_offline = false;
        replace_patch(world->engine, &override->fresh, (struct patch){0});
    }
    LIST_EACH(link, &world->layout.all_relations)
        OWNER_OF(link, struct relation_override, in_layout)->made_offline = false;
}

enum outcome engine_reset(struct engine *engine, const char *name, bool all_edits, double now)
{
    struct world *world = world_acquire(engine, name);
    if (!world)
        return OUTCOME_UNKNOWN_WORLD;
    world_begin_step(world, now);
    world_empty(world, REASON_RESET);
    edit_drop(world, all_edits ? DROP_ALL : DROP_TRANSIENT);
    world_end_step(world);
    world_release(world);
    return OUTCOME_DONE;
}
