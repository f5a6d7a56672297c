/* A world's value in the fleet's bucket: the record, its edits and their stamps. Two values in a
 * row are merged. */
#include "daemon/fleet/compression.h"
#include "daemon/fleet/edit_merge.h"
#include "daemon/fleet/world_record.h"
#include "lib/codec/unpack.h"
#include "lib/engine/edits/edit_export.h"
#include "tests/fuzz/target.h"

struct read_value {
    struct edit_copy copy;
    struct buffer edits_room, stamps_room;
    bool is_sound;
};

static void read_value(struct read_value *value, struct text bytes)
{
    struct world_record record = world_record_unpack(bytes);
    struct buffer written = {0};
    world_record_pack(&written, &record);
    struct world_record again = world_record_unpack(buffer_text(&written));
    REQUIRE(again.epoch == record.epoch && again.edits_version == record.edits_version &&
                text_equal(again.node, record.node) && text_equal(again.edits, record.edits) &&
                text_equal(again.stamps, record.stamps),
            "a record changes when it is written again");
    buffer_free(&written);

    struct text edits = compression_unpack(record.edits, &value->edits_room);
    struct text stamps = compression_unpack(record.stamps, &value->stamps_room);
    struct edit_stamps own = edit_stamps_unpack_own(stamps);
    struct edit_stamps seen = edit_stamps_unpack_seen(stamps, record.edits_version);
    edit_stamps_free(&own);
    edit_stamps_free(&seen);
    value->is_sound = exported_edits_check(edits) == EXPORTED_SOUND;
    if (!value->is_sound)
        return;
    edit_parts_read(&value->copy.parts, edits);
    value->copy.stamps =
        edit_stamps_unpack_shared(stamps, &value->copy.parts, record.edits_version);
    REQUIRE(value->copy.stamps.parts.count == value->copy.parts.list.count, "a part has no stamp");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text all = {(const char *)data, size}, second = all;
    struct arena arena = {0};
    if (unpack_value(&second, SIZE_MAX, &arena, &(struct value){0}) != UNPACK_OK)
        second.size = 0;
    arena_free(&arena);
    struct read_value values[2] = {0};
    read_value(&values[0], (struct text){all.data, all.size - second.size});
    read_value(&values[1], second);
    if (values[0].is_sound && values[1].is_sound) {
        struct merged_edits merged = edit_merge(&values[0].copy, &values[1].copy, size % 2);
        REQUIRE(exported_edits_check(buffer_text(&merged.exported)) == EXPORTED_SOUND,
                "sound edits merge into damaged ones");
        buffer_free(&merged.exported);
        edit_stamps_free(&merged.stamps);
    }
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        edit_copy_free(&values[i].copy);
        buffer_free(&values[i].edits_room);
        buffer_free(&values[i].stamps_room);
    }
    return 0;
}
