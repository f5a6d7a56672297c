#include "lib/config/time_zone.h"

#include <glib.h>
#include <stdlib.h>

#include "lib/base/file.h"
#include "lib/base/suggest.h"
#include "lib/config/field.h"

enum { DATABASE_FILE_BYTES_MAX = 1 << 20, OFFSET_SECONDS_MAX = 26 * 3600 };

struct clock_change {
    int64_t date;
    int32_t offset; /* from then on */
};

struct time_zone {
    ARRAY(struct clock_change) changes; /* in order; the first is at INT64_MIN */
    GTimeZone *rule;                    /* for after the last change; NULL without summer time */
};

static const char *database_folder(void)
{
    const char *folder = getenv("TZDIR");
    return folder && *folder ? folder : "/usr/share/zoneinfo";
}

static bool read_database_file(const char *path, struct buffer *contents)
{
    struct problems ignored = {0};
    bool ok = file_read(path, DATABASE_FILE_BYTES_MAX, contents, &ignored);
    problems_free(&ignored);
    return ok;
}

/* IANA names begin with a capital, unlike the database's `localtime` and `right/`, and have no dot,
 * so none leads out of its folder. */
static bool has_iana_form(struct text name)
{
    bool ok = name.data && text_is_name(name) && g_ascii_isupper(name.data[0]);
    for (size_t i = 0; ok && i < name.size; i++)
        ok = g_ascii_isalnum(name.data[i]) || strchr("/_+-", name.data[i]);
    return ok;
}

/* The database's files are in the TZif format of RFC 8536, which GLib reads only on Unix. A header
 * ends with these counts. */
enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, TYPES, NAME_BYTES, COUNTS };
enum { HEADER_BYTES = 44, DATE_BYTES = 8, TYPE_BYTES = 6 };

struct tzif_block {
    uint64_t counts[COUNTS];
    const unsigned char *dates, *type_of_change, *types;
};

static uint64_t big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* Takes a header and its data from the front of `rest`. */
static bool take_block(struct text *rest, size_t date_bytes, struct tzif_block *block)
{
    if (rest->size < HEADER_BYTES || memcmp(rest->data, "TZif", 4) != 0)
        return false;
    block->dates = (const unsigned char *)rest->data + HEADER_BYTES;
    uint64_t *counts = block->counts;
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = big_endian(block->dates - 4 * (COUNTS - i), 4);
    uint64_t size = HEADER_BYTES + counts[CHANGES] * (date_bytes + 1) + counts[TYPES] * TYPE_BYTES +
                    counts[NAME_BYTES] + counts[LEAP_SECONDS] * (date_bytes + 4) +
                    counts[STANDARD_FLAGS] + counts[UT_FLAGS];
    if (size > rest->size)
        return false;
    block->type_of_change = block->dates + counts[CHANGES] * date_bytes;
    block->types = block->type_of_change + counts[CHANGES];
    *rest = (struct text){rest->data + size, rest->size - size};
    return true;
}

static bool add_change(struct time_zone *zone, const struct tzif_block *block, int64_t date,
                       size_t type)
{
    size_t count = zone->changes.count;
    if (type >= block->counts[TYPES] || (count > 0 && date < zone->changes.items[count - 1].date))
        return false;
    int32_t offset = (int32_t)big_endian(block->types + type * TYPE_BYTES, 4);
    *ARRAY_ADD(&zone->changes) = (struct clock_change){date, offset};
    return offset >= -OFFSET_SECONDS_MAX && offset <= OFFSET_SECONDS_MAX;
}

/* The file ends with a line in the form of the TZ variable, which has commas for summer time. */
static bool read_rule(struct time_zone *zone, struct text footer)
{
    if (footer.size < 2 || footer.data[0] != '\n' || footer.data[footer.size - 1] != '\n')
        return false;
    char *rule = memory_copy(footer.data + 1, footer.size - 2);
    bool has_summer_time = strchr(rule, ',');
    /* GLib misreads Ireland's negative summer time. Britain's rule gives the same clocks. */
    if (strcmp(rule, "IST-1GMT0,M10.5.0,M3.5.0/1") == 0)
        zone->rule = g_time_zone_new_identifier("GMT0BST,M3.5.0/1,M10.5.0");
    else if (has_summer_time)
        zone->rule = g_time_zone_new_identifier(rule);
    free(rule);
    return zone->rule || !has_summer_time;
}

struct time_zone *time_zone_parse(struct text tzif)
{
    struct time_zone *zone = memory_new(1, sizeof *zone);
    struct tzif_block block;
    /* The first block has 32-bit dates, for old readers. */
    bool ok = take_block(&tzif, 4, &block) && take_block(&tzif, DATE_BYTES, &block) &&
              add_change(zone, &block, INT64_MIN, 0);
    for (size_t i = 0; ok && i < block.counts[CHANGES]; i++)
        ok = add_change(zone, &block, (int64_t)big_endian(block.dates + i * DATE_BYTES, DATE_BYTES),
                        block.type_of_change[i]);
    if (ok && read_rule(zone, tzif))
        return zone;
    time_zone_free(zone);
    return NULL;
}

static struct time_zone *new_utc(void)
{
    struct time_zone *zone = memory_new(1, sizeof *zone);
    *ARRAY_ADD(&zone->changes) = (struct clock_change){INT64_MIN, 0};
    return zone;
}

static struct time_zone *open_named(struct text name)
{
    if (text_is_ignoring_case(name, "UTC"))
        return new_utc();
    if (!has_iana_form(name))
        return NULL;
    char *path = memory_format("%s/%.*s", database_folder(), TEXT_ARGS(name));
    struct buffer tzif = {0};
    struct time_zone *zone =
        read_database_file(path, &tzif) ? time_zone_parse(buffer_text(&tzif)) : NULL;
    buffer_free(&tzif);
    free(path);
    return zone;
}

/* The database's index has a line "Z NAME ..." for each zone. */
static void append_advice(struct buffer *out, struct text name)
{
    char *path = memory_format("%s/tzdata.zi", database_folder());
    struct buffer index = {0};
    ARRAY(const char *) names = {0};
    const char *nearest = NULL;
    bool has_index = read_database_file(path, &index);
    for (char *at = (char *)buffer_string(&index); (at = strstr(at, "\nZ "));) {
        char *listed = at + 3;
        at = listed + strcspn(listed, " ");
        if (*at)
            *at++ = '\0';
        *ARRAY_ADD(&names) = listed;
        const char *city = strrchr(listed, '/');
        if (city && text_is_ignoring_case(name, city + 1))
            nearest = listed;
    }
    if (!nearest)
        nearest = suggest_nearest(name, names.items, names.count);
    if (nearest)
        buffer_format(out, "did you mean \"%s\"?", nearest);
    else if (has_index)
        buffer_format(out, "write an IANA name, such as Europe/Berlin");
    else
        buffer_format(out, "it is not in %s: install tzdata, or set TZDIR", database_folder());
    free(names.items);
    buffer_free(&index);
    free(path);
}

struct time_zone *time_zone_read(const struct value *value, struct problems *problems)
{
    struct text name = value_text(value);
    struct time_zone *zone = open_named(name);
    if (zone)
        return zone;
    struct buffer advice = {0};
    append_advice(&advice, name);
    problems_error(problems, value->place, "unknown time zone \"%.*s\"; %s", FIELD_SHOWN(name),
                   buffer_string(&advice));
    buffer_free(&advice);
    return NULL;
}

void time_zone_free(struct time_zone *zone)
{
    if (!zone)
        return;
    g_clear_pointer(&zone->rule, g_time_zone_unref);
    free(zone->changes.items);
    free(zone);
}

/* The last listed change that is not after `date`. */
static size_t change_at(const struct time_zone *zone, int64_t date)
{
    size_t low = 0, high = zone->changes.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (zone->changes.items[middle].date <= date)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static int rule_interval(const struct time_zone *zone, int64_t date)
{
    return g_time_zone_find_interval(zone->rule, G_TIME_TYPE_UNIVERSAL, date);
}

int32_t time_zone_offset(const struct time_zone *zone, int64_t date)
{
    size_t change = change_at(zone, date);
    if (zone->rule && change + 1 == zone->changes.count)
        return g_time_zone_get_offset(zone->rule, rule_interval(zone, date));
    return zone->changes.items[change].offset;
}

int64_t time_zone_next_change(const struct time_zone *zone, int64_t from, int64_t to)
{
    size_t next = change_at(zone, from) + 1;
    if (next < zone->changes.count)
        return MIN(to, zone->changes.items[next].date);
    if (!zone->rule)
        return to;
    int interval = rule_interval(zone, from);
    if (rule_interval(zone, to) == interval)
        return to;
    while (to - from > 1) {
        int64_t middle = from + (to - from) / 2;
        if (rule_interval(zone, middle) == interval)
            from = middle;
        else
            to = middle;
    }
    return to;
}
