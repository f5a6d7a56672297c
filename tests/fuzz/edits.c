/* Exported edits, in either format. Whatever is taken in must come out again as it went, and export
 * to a zone file that loads. */
#include "lib/engine/edits/edit_export.h"
#include "lib/engine/edits/zones_view.h"
#include "lib/engine/query.h"
#include "tests/fuzz/target.h"

static const struct zone_file *zones_for(void *file, const char *world)
{
    (void)world;
    return file;
}

static void ignore_event(void *context, const struct event *event)
{
    (void)context;
    (void)event;
}

static void require_export_loads(const struct engine *engine)
{
    struct world_view world;
    struct buffer text = {0};
    struct problems problems = {0};
    query_world(engine, "w", &world);
    world_zones_export(world.zones, &(struct export_options){0}, &text, &problems);
    struct zone_file *file = zone_file_parse(buffer_text(&text), &problems);
    REQUIRE(file, "%s\n%s", problems_first_error(&problems), buffer_string(&text));
    zone_file_free(file);
    problems_free(&problems);
    buffer_free(&text);
}

static void require_same_again(struct engine *engine)
{
    struct buffer first = {0}, second = {0};
    engine_export_edits(engine, "w", &first);
    REQUIRE(engine_import_edits(engine, "w", buffer_text(&first), 0) == EXPORTED_SOUND,
            "its own export was refused");
    engine_export_edits(engine, "w", &second);
    REQUIRE(text_equal(buffer_text(&first), buffer_text(&second)), "the export has changed");
    buffer_free(&first);
    buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct problems problems = {0};
    struct zone_file *file = zone_file_parse(
        TEXT("zones: [{id: A, allow: [a], polygon: [[0, 0], [99, 0], [99, 99]]}]"), &problems);
    struct engine *engine = engine_new(&(struct engine_options){.kernel = kernel_find(NULL),
                                                                .limits = ENGINE_DEFAULT_LIMITS,
                                                                .offline_after = 30,
                                                                .zones_for = zones_for,
                                                                .on_event = ignore_event,
                                                                .context = file});
    if (engine_import_edits(engine, "w", (struct text){(const char *)data, size}, 0) ==
        EXPORTED_SOUND) {
        require_same_again(engine);
        require_export_loads(engine);
        struct batch_result result;
        engine_step(engine, "w", &(struct batch){.run = TEXT("next")}, 0, &result);
        require_export_loads(engine);
    }
    engine_free(engine);
    zone_file_free(file);
    problems_free(&problems);
    return 0;
}
