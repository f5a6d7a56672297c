/* A world's value in the fleet's bucket, and the edits in it. */
#include "daemon/fleet/world_record.h"
#include "lib/engine/edits/edit_export.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct world_record record = world_record_unpack((struct text){(const char *)data, size});
    (void)exported_edits_check(record.edits);
    struct buffer written = {0};
    world_record_pack(&written, &record);
    struct world_record again = world_record_unpack(buffer_text(&written));
    REQUIRE(again.epoch == record.epoch && again.edits_version == record.edits_version &&
                text_equal(again.node, record.node) && text_equal(again.edits, record.edits),
            "a record changes when it is written again");
    buffer_free(&written);
    return 0;
}
