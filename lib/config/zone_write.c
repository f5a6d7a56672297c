#include "lib/config/zone_write.h"

#include <inttypes.h>
#include <unistr.h>

#include "lib/base/suggest.h"
#include "lib/config/field.h"

/* A list goes on on a new line once it is past this column. */
enum { WRAP_COLUMN = 76 };

struct writer {
    struct buffer *out;
    size_t line_start;
};

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Whether any YAML reader takes it, without quotes, for this very text. */
static bool is_plain_word(struct text text)
{
    static const char *const keywords[] = {"null", "true", "false", "yes", "no", "on", "off"};
    if (text.size == 0 || !is_letter(text.data[0]) || text.data[text.size - 1] == ' ')
        return false;
    for (size_t i = 0; i < text.size; i++)
        if (!is_letter(text.data[i]) && !is_among(text.data[i], "0123456789.- "))
            return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text_is_ignoring_case(text, keywords[i]))
            return false;
    return true;
}

/* A number or keyword that a file had without quotes keeps its look. */
static bool stays_plain(const struct value *value)
{
    struct text text = value_text(value);
    bool simple = value->plain && !text_is(text, "-");
    for (size_t i = 0; i < text.size; i++)
        simple &= is_letter(text.data[i]) || is_among(text.data[i], "0123456789.+-");
    return simple;
}

static void write_quoted(struct buffer *out, struct text text)
{
    buffer_format(out, "\"");
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        ucs4_t c = 0;
        size = (size_t)u8_mbtouc(&c, (const uint8_t *)text.data + at, text.size - at);
        if (c == '"' || c == '\\')
            buffer_format(out, "\\%c", (int)c);
        else if (c == 0xfeff || (c >= 0xfffd && c <= 0xffff))
            buffer_format(out, "\\u%04x", c);
        else /* its escapes are also YAML's */
            text_append_printable(out, (struct text){text.data + at, size});
    }
    buffer_format(out, "\"");
}

static void write_scalar(struct buffer *out, const struct value *value)
{
    struct text text = value_text(value);
    if (text.data && (is_plain_word(text) || stays_plain(value)))
        buffer_append_text(out, text);
    else if (text.data)
        write_quoted(out, text);
    else if (value->type == VALUE_REAL)
        buffer_append_number(out, value->real);
    else if (value->type == VALUE_UNSIGNED)
        buffer_format(out, "%" PRIu64, value->natural);
    else if (value->type == VALUE_NEGATIVE)
        buffer_format(out, "%" PRId64, value->negative);
    else if (value->type == VALUE_BOOL)
        buffer_format(out, value->truth ? "true" : "false");
    else
        buffer_format(out, "null");
}

static void start_line(struct writer *writer, size_t indent)
{
    buffer_format(writer->out, "\n%*s", (int)indent, "");
    writer->line_start = writer->out->size - indent;
}

static void write_flow(struct writer *writer, const struct value *value)
{
    struct buffer *out = writer->out;
    bool is_map = value->type == VALUE_MAP;
    if (!is_map && value->type != VALUE_LIST) {
        write_scalar(out, value);
        return;
    }
    buffer_format(out, is_map ? "{" : "[");
    size_t indent = out->size - writer->line_start;
    bool may_wrap = value->count > 2 && indent < WRAP_COLUMN / 2;
    for (size_t i = 0; i < value->count; i++) {
        if (i && may_wrap && out->size - writer->line_start > WRAP_COLUMN) {
            buffer_format(out, ",");
            start_line(writer, indent);
        } else if (i) {
            buffer_format(out, ", ");
        }
        if (is_map) {
            write_scalar(out, &value->items[2 * i]);
            buffer_format(out, ": ");
        }
        write_flow(writer, &value->items[is_map ? 2 * i + 1 : i]);
    }
    buffer_format(out, is_map ? "}" : "]");
}

/* Writes `key: value` and ends the line. */
static void write_pair(struct buffer *out, const char *prefix, const struct value *pair)
{
    struct writer writer = {out, out->size};
    buffer_format(out, "%s", prefix);
    write_scalar(out, pair);
    buffer_format(out, ": ");
    write_flow(&writer, pair + 1);
    buffer_format(out, "\n");
}

void zone_write_value(struct buffer *out, const struct value *zone)
{
    for (size_t i = 0; i < zone->count; i++)
        write_pair(out, i ? "    " : "  - ", &zone->items[2 * i]);
}

void zone_write(struct buffer *out, const struct zone *zone)
{
    struct arena arena = {0};
    struct value tree = zone_to_value(zone, &arena);
    zone_write_value(out, &tree);
    arena_free(&arena);
}

void zone_write_fields(struct buffer *out, const struct zone_fields *given)
{
    struct arena arena = {0};
    struct value tree = value_new_map(&arena);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (field_is_given(given->fields[field]))
            value_put(&tree, zone_field_name(field), *given->fields[field]);
    zone_write_value(out, &tree);
    arena_free(&arena);
}

void zone_write_document(struct buffer *out, const struct value *document)
{
    for (size_t i = 0; i < document->count; i++) {
        const struct value *pair = &document->items[2 * i], *value = pair + 1;
        if (text_is(value_text(pair), "zones") && value_length(value)) {
            buffer_format(out, "zones:\n");
            for (size_t j = 0; j < value->count; j++)
                zone_write_value(out, &value->items[j]);
        } else if ((text_is(value_text(pair), "factions") ||
                    text_is(value_text(pair), "schedules")) &&
                   value->type == VALUE_MAP && value->count) {
            buffer_format(out, "%.*s:\n", TEXT_ARGS(value_text(pair)));
            for (size_t j = 0; j < value->count; j++)
                write_pair(out, "  ", &value->items[2 * j]);
        } else {
            write_pair(out, "", pair);
        }
    }
}

void zone_write_file(struct buffer *out, const struct zone_context *context,
                     struct zone *const *zones, size_t count)
{
    struct arena arena = {0};
    struct value head = value_new_map(&arena);
    value_put(&head, "up", value_of_text(text_of(context->up == UP_Y ? "y" : "z")));
    if (context->schedules)
        schedules_put(context->schedules, &head, &arena);
    zone_write_document(out, &head);
    arena_free(&arena);
    buffer_format(out, "zones:%s\n", count ? "" : " []");
    for (size_t i = 0; i < count; i++)
        zone_write(out, zones[i]);
}
