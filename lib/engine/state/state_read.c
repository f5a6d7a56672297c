#include "lib/engine/state/state_read.h"

#include "lib/codec/unpack.h"
#include "lib/engine/snapshot.h"
#include "lib/engine/state/migrate.h"
#include "lib/engine/state/records.h"
#include "lib/engine/state/restore.h"
#include "lib/engine/world.h"

static void read_records(struct restorer *restorer, struct text records)
{
    struct arena arena = {0};
    while (records.size && !restorer->failed) {
        struct value record = {0};
        arena_clear(&arena);
        if (unpack_value(&records, SIZE_MAX, &arena, &record) == UNPACK_OK)
            restore_record(restorer, &record);
        else
            restorer->failed = true;
    }
    arena_free(&arena);
}

bool state_read_engine(struct engine *engine, struct text records, uint64_t seq, double now)
{
    struct restorer restorer = {.engine = engine, .now = now};
    engine->seq = seq;
    struct buffer migrated = {0};
    if (migrate_is_format_1(records)) {
        restorer.is_migrated = true;
        restorer.failed = !migrate_format_1(records, &migrated);
        records = buffer_text(&migrated);
    }
    read_records(&restorer, records);
    buffer_free(&migrated);
    LIST_EACH(link, &engine->all_worlds)
        restorer.failed |= restore_is_inconsistent(CONTAINER_OF(link, struct world, in_engine));
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = CONTAINER_OF(link, struct world, in_engine);
        if (restorer.failed)
            world_free(world);
        else
            restore_finish(&restorer, world);
    }
    restorer_free(&restorer);
    return !restorer.failed;
}

bool snapshot_read(struct engine *engine, const char *name, const struct value *snapshot)
{
    const struct value *records = value_find(snapshot, "records");
    uint64_t format = 0;
    if (map_find(&engine->worlds, text_of(name)) || !value_is(records, VALUE_LIST) ||
        !value_natural(value_find(snapshot, "format"), &format) || format != STATE_FORMAT)
        return false;
    struct restorer restorer = {.engine = engine, .is_exact = true};
    restore_select(&restorer, text_of(name));
    for (size_t i = 0; i < records->count && !restorer.failed; i++)
        restore_record(&restorer, &records->items[i]);
    bool is_sound = !restorer.failed && !restore_is_inconsistent(restorer.world);
    if (is_sound)
        restore_finish(&restorer, restorer.world);
    else
        world_free(restorer.world);
    restorer_free(&restorer);
    return is_sound;
}
