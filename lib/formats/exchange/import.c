#include "lib/formats/exchange/import.h"

#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/formats/exchange/assemble.h"

/* In the order in which they are tried. */
static const struct import_format *const formats[] = {&geojson_format, &dayz_format, &arma3_format,
                                                      &polyzone_format, &worldguard_format};

const struct import_format *import_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (spelling_is(text_of(name), formats[i]->name))
            return formats[i];
    return NULL;
}

static bool begins_with(struct text source, struct text start)
{
    return source.size >= start.size && memcmp(source.data, start.data, start.size) == 0;
}

static bool check_text(struct text source, struct problems *problems)
{
    struct place start = {1, 1};
    if (source.size == 0)
        return problems_error(problems, start, "the file is empty");
    if (begins_with(source, TEXT("\0raP")))
        return problems_error(
            problems, start,
            "this mission.sqm is binarized. To save it as text, open it in Arma's "
            "editor, untick \"Binarize the Scenario File\" in Save As, and save");
    if (memchr(source.data, 0, source.size))
        return problems_error(problems, start, "not UTF-8 text: save it as UTF-8, not compressed");
    return true;
}

static const struct import_format *recognise(struct importer *importer, struct text source)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognise(source))
            return formats[i];
    /* JSON that was cut before its telling keys is better reported as damaged. */
    struct value map;
    if (source.data[0] != '{' || importer_json(importer, source, &map))
        problems_error(importer->problems, (struct place){1, 1},
                       "found no zones in a format that Picket imports: " IMPORT_FORMAT_NAMES);
    return NULL;
}

static void put_amount(struct importer *importer, struct value *document, const char *key)
{
    const struct value *value = import_member(importer->settings, key);
    double amount = 0;
    if (value && field_amount(value, key, &amount, importer->problems))
        value_put(document, key, value_of_real(amount));
}

static struct value make_document(struct importer *importer, const struct import_options *options)
{
    struct value document = value_new_map(importer->arena, 5);
    document.count = 0;
    value_put(&document, "up", value_of_text(importer->up == UP_Y ? TEXT("y") : TEXT("z")));
    put_amount(importer, &document, "max_speed");
    put_amount(importer, &document, "timeout");
    struct factions *factions =
        factions_read(import_member(importer->settings, "factions"), importer->problems);
    struct value views = factions_to_value(factions, NULL, 0, importer->arena);
    if (views.count)
        value_put(&document, "factions", value_copy(&views, importer->arena));
    struct value zones = assemble_zones(importer, options, factions);
    value_put(&document, "zones", zones);
    factions_free(factions);

    /* Only the export of a file without zones is meant to have none. */
    if (zones.count == 0 && (importer->finds.count || !importer->settings))
        problems_error(importer->problems, (struct place){0}, "found no zone to import");
    return document;
}

bool import_zones(struct text source, const struct import_options *options, struct arena *arena,
                  struct value *document, struct problems *problems)
{
    if (begins_with(source, TEXT("\xef\xbb\xbf")))
        source = (struct text){source.data + 3, source.size - 3};
    if (!check_text(source, problems))
        return false;
    struct importer importer = {.arena = arena, .problems = problems};
    const struct import_format *format =
        options->format ? options->format : recognise(&importer, source);
    if (!format)
        return false;
    size_t errors = problems->errors;
    importer.up = format->up;
    format->read(&importer, source);
    if (options->up)
        importer.up = *options->up;
    if (problems->errors == errors)
        *document = make_document(&importer, options);
    free(importer.finds.items);
    return problems->errors == errors;
}
