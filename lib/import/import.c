#include "lib/import/import.h"

#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/config/zone_file.h"
#include "lib/import/build_zones.h"
#include "lib/import/scanner.h"

/* In the order in which they are tried. */
static const struct import_format *const formats[] = {
    &geojson_format, &dayz_format,     &pvez_format,  &luanti_format,
    &arma3_format,   &reforger_format, &fivem_format, &worldguard_format};

const struct import_format *import_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_is_ignoring_case(text_of(name), formats[i]->name))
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
    if (begins_with(source, TEXT("PK\3\4")) || begins_with(source, TEXT("PK\5\6")))
        return problems_error(
            problems, start,
            "this is a zip file, which is not read: unpack it and import the file with the zones");
    if (begins_with(source, TEXT("\x1f\x8b")))
        return problems_error(problems, start,
                              "this is a gzip file, which is not read: unpack it first");
    if (begins_with(source, TEXT("\0sreV")))
        return problems_error(
            problems, start,
            "this is a PBO archive, which is not read: unpack it and import its mission.sqm");
    if (memchr(source.data, 0, source.size))
        return problems_error(problems, start, "not UTF-8 text: save it as UTF-8, not compressed");
    return true;
}

static bool check_comment(struct text source, struct problems *problems)
{
    struct problems ignored = {0};
    struct scanner scanner = {.rest = source, .place = {1, 1}, .problems = &ignored};
    scanner_skip_white_space(&scanner);
    struct place comment = scanner.place;
    bool has_comment = false;
    for (;; has_comment = true, scanner_skip_white_space(&scanner)) {
        if (scanner_accept(&scanner, "/*"))
            scanner_past(&scanner, TEXT("*/"), comment, "the comment");
        else if (scanner_accept(&scanner, "//") || scanner_accept(&scanner, "#"))
            scanner_until(&scanner, "\r\n");
        else
            break;
    }
    problems_free(&ignored);
    if (!has_comment || !import_is_json(scanner.rest) || worldguard_format.recognise(source))
        return true;
    return problems_error(problems, comment,
                          "a comment comes before the JSON, which cannot have comments: delete "
                          "everything before line %u, column %u",
                          scanner.place.line, scanner.place.column);
}

static const struct import_format *recognise(struct importer *importer, struct text source)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognise(source))
            return formats[i];
    char first = import_first_byte(source);
    bool is_json = first == '{' || first == '[';
    /* JSON that was cut off before the keys that identify it is better reported as damaged. */
    struct value root;
    if (!is_json || importer_json(importer, source, first == '{' ? VALUE_MAP : VALUE_LIST, &root))
        problems_error(importer->problems, (struct place){1, 1},
                       "%s no zones in a format that Picket imports: " IMPORT_FORMAT_NAMES,
                       is_json        ? "this is JSON, but its top level is not GeoJSON, and it has"
                       : first == '<' ? "this is XML or HTML, and has"
                                      : "found");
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
    struct value document = value_new_map(importer->arena);
    value_put(&document, "up", value_of_text(importer->up == UP_Y ? TEXT("y") : TEXT("z")));
    put_amount(importer, &document, "max_speed");
    put_amount(importer, &document, "timeout");
    struct schedules schedules = {0};
    schedules_read(&schedules, import_member(importer->settings, "timezone"),
                   import_member(importer->settings, "schedules"), importer->problems);
    struct value hours = value_new_map(importer->arena);
    schedules_put(&schedules, &hours, importer->arena);
    for (size_t i = 0; i < hours.count; i++)
        value_put_pair(&document, hours.items[2 * i],
                       value_copy(&hours.items[2 * i + 1], importer->arena));
    const struct value *distinct = import_member(importer->settings, "distinct_factions");
    if (distinct)
        value_put(&document, "distinct_factions", *distinct);
    struct factions *factions =
        factions_read(import_member(importer->settings, "factions"), importer->problems);
    struct value relations =
        relations_to_value((struct relations){.file = factions}, importer->arena);
    if (relations.count)
        value_put(&document, "factions", value_copy(&relations, importer->arena));
    struct value zones = build_zones(importer, options, factions, &schedules);
    value_put(&document, "zones", zones);
    factions_free(factions);
    schedules_free(&schedules);

    /* Only the export of a file without zones is meant to have none. */
    if (zones.count == 0 && (importer->candidates.count || !importer->settings))
        problems_error(importer->problems, (struct place){0}, "found no zone to import");
    return document;
}

static bool read_document(struct importer *importer, const struct import_format *format,
                          struct text source, const struct import_options *options,
                          struct value *document)
{
    struct problems *problems = importer->problems;
    size_t errors = problems->errors;
    importer->up = format->up;
    importer->time_zone = options->time_zone;
    format->read(importer, source);
    if (importer_is_full(importer))
        problems_error(problems, (struct place){0},
                       "over the limit of %d zones or %d MiB that a zone file can hold",
                       ZONE_FILE_ZONES_MAX, ZONE_FILE_BYTES_MAX >> 20);
    if (options->up)
        importer->up = *options->up;
    if (problems->errors == errors)
        *document = make_document(importer, options);
    free(importer->candidates.items);
    return problems->errors == errors;
}

static struct text without_bom(struct text source)
{
    return begins_with(source, TEXT("\xef\xbb\xbf"))
               ? (struct text){source.data + 3, source.size - 3}
               : source;
}

bool import_zones(struct text source, const struct import_options *options, struct arena *arena,
                  struct value *document, struct problems *problems)
{
    source = without_bom(source);
    if (!check_text(source, problems) || !check_comment(source, problems))
        return false;
    struct importer importer = {.arena = arena, .problems = problems};
    const struct import_format *format =
        options->format ? options->format : recognise(&importer, source);
    return format && read_document(&importer, format, source, options, document);
}

static bool check_script(struct text source, const struct import_options *options,
                         struct problems *problems)
{
    if (source.size && !check_text(source, problems))
        return false;
    const struct import_format *format = options->format;
    for (size_t i = 0; !format && i < COUNT_OF(formats); i++)
        if (formats[i]->recognise(source))
            format = formats[i];
    return !format || format == &fivem_format ||
           problems_error(problems, (struct place){1, 1},
                          "only FiveM scripts are imported together: import this %s file by itself",
                          format->name);
}

bool import_scripts(struct script *scripts, size_t count, const struct import_options *options,
                    struct arena *arena, struct value *document, struct problems *problems)
{
    for (size_t i = 0; i < count; i++) {
        problems->file = scripts[i].path;
        scripts[i].source = without_bom(scripts[i].source);
        if (!check_script(scripts[i].source, options, problems))
            return false;
    }
    problems->file = SCRIPTS_FILE;
    scripts_number_lines(scripts, count);
    struct importer importer = {
        .arena = arena, .problems = problems, .scripts = scripts, .script_count = count};
    bool is_read = read_document(&importer, &fivem_format, (struct text){0}, options, document);
    scripts_locate_problems(scripts, count, problems);
    return is_read;
}
