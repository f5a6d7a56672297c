#include "tests/import/imported.h"

#include <check.h>

#include "lib/config/zone_write.h"
#include "lib/import/import.h"

struct zone_file *imported_try(struct text source, struct problems *problems)
{
    struct arena arena = {0};
    struct buffer yaml = {0};
    struct problems checked = {0};
    struct value document;
    struct zone_file *file = NULL;
    problems->file = "in";
    if (import_zones(source, &(struct import_options){0}, &arena, &document, problems)) {
        zone_write_document(&yaml, &document);
        file = zone_file_parse(buffer_text(&yaml), &checked);
        if (!file)
            ck_abort_msg("%s in\n%s", problems_first_error(&checked), buffer_string(&yaml));
    }
    problems_free(&checked);
    buffer_free(&yaml);
    arena_free(&arena);
    return file;
}

struct zone_file *imported(const char *format, ...)
{
    struct buffer source = {0};
    struct problems problems = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&source, format, arguments);
    va_end(arguments);
    struct zone_file *file = imported_try(buffer_text(&source), &problems);
    if (!file)
        ck_abort_msg("%s in\n%s", problems_first_error(&problems), buffer_string(&source));
    problems_free(&problems);
    buffer_free(&source);
    return file;
}

bool imported_holds(const struct zone_file *file, double x, double y, double z)
{
    const struct zone *zone = file->zones[0];
    struct point ground = {x, file->context.up == UP_Y ? z : y};
    double height = file->context.up == UP_Y ? y : z;
    return height >= zone->height_min && height <= zone->height_max &&
           outline_distance(zone->outline, kernel_find(NULL), ground) <= 0;
}
