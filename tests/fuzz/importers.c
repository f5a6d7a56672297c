/* Other tools' zones. Whatever is imported must be a valid zone file, and can be exported. */
#include "lib/config/zone_write.h"
#include "lib/import/export.h"
#include "lib/import/import.h"
#include "tests/fuzz/target.h"

static void require_valid(const struct value *document)
{
    struct buffer written = {0};
    struct problems problems = {0};
    zone_write_document(&written, document);
    struct zone_file *file = zone_file_parse(buffer_text(&written), &problems);
    REQUIRE(file, "%s\n%s", problems_first_error(&problems), buffer_string(&written));
    export_geojson(&written, file);
    zone_file_free(file);
    problems_free(&problems);
    buffer_free(&written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct problems problems = {.file = "input"};
    struct arena arena = {0};
    struct value document;
    bool is_imported = import_zones((struct text){(const char *)data, size},
                                    &(struct import_options){0}, &arena, &document, &problems);
    require_verdict(is_imported, &problems);
    if (is_imported)
        require_valid(&document);
    arena_free(&arena);
    problems_free(&problems);
    return 0;
}
