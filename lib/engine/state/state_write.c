#include "lib/engine/state/state_write.h"

#include "lib/codec/pack.h"
#include "lib/engine/edits/edit_store.h"
#include "lib/engine/snapshot.h"
#include "lib/engine/state/records.h"

void state_write_into(struct engine *engine, struct buffer *changes)
{
    engine->changes = changes;
    engine->changes_world = NULL;
    engine->changes_number++;
}

uint64_t state_write_age(const struct engine *engine, const char *name)
{
    const struct world *world = map_find(&engine->worlds, text_of(name));
    return world ? engine->changes_number - world->changes_number : 0;
}

/* Returns how many records it wrote. */
static size_t write_world(struct buffer *out, const struct world *world, enum record_detail detail,
                          bool keeps_everyone)
{
    size_t count = 1;
    record_world(out, world, detail);
    if (world_zones_has_edits(&world->in_force)) {
        record_edits(out);
        edits_pack_all(world, detail != RECORD_EXACT, out);
        count++;
    }
    LIST_EACH(link, &world->all_zone_states)
        record_zone_state(out, CONTAINER_OF(link, struct zone_state, in_world), detail);
    LIST_EACH(link, &world->by_report) {
        const struct entity *entity = entity_by_report(link);
        if (entity->is_new || !(keeps_everyone || record_is_kept(entity)))
            continue;
        record_entity(out, world, entity, detail);
        count++;
    }
    return count + world->zone_states.count;
}

void state_write_snapshot(const struct engine *engine, bool is_final, struct buffer *out)
{
    LIST_EACH(link, &engine->all_worlds) {
        const struct world *world = CONTAINER_OF(link, struct world, in_engine);
        record_select(out, text_of(world->name));
        write_world(out, world, RECORD_SNAPSHOT, is_final);
        if (world->edit_stamps.size)
            record_stamps(out, world);
    }
}

void snapshot_write(const struct engine *engine, const char *name, struct buffer *out)
{
    const struct world *world = map_find(&engine->worlds, text_of(name));
    if (!world) {
        pack_nil(out);
        return;
    }
    pack_map(out, 2);
    pack_string(out, "format");
    pack_natural(out, STATE_FORMAT);
    pack_string(out, "records");
    struct pack_open records = pack_open_list(out);
    records.count = (uint32_t)write_world(out, world, RECORD_EXACT, true);
    LIST_EACH(link, &world->all_zone_states)
        record_order(pack_item(&records), CONTAINER_OF(link, struct zone_state, in_world));
    pack_close(&records);
}
