#include "daemon/notify/discord.h"

#include <math.h>
#include <stdio.h>

#include "lib/base/memory.h"
#include "lib/formats/json.h"

enum { NAME_CHARACTERS_MAX = 64, LATE_MS = 60000, FLAG_SUPPRESS_EMBEDS = 1 << 2 };

/* The first row that matches words an event; NULL matches anything. Only `quiet` is an all clear.
 * In the words, {key} is a phrase of append_phrase(), or else that field of the event. */
static const struct wording {
    const char *type, *key, *value, *words;
} wordings[] = {
    {"alarm", NULL, NULL, "🚨 **Alarm** at {zone}: {who}{range}{count}"},
    {"breach", NULL, NULL, "🔴 **Breach** at {zone}: {who} is inside{count}"},
    {"clear", "reason", "quiet", "✅ **All clear** at {zone}"},
    {"clear", "reason", "offline",
     "📡 **Contact lost** at {zone}: the game went silent, and intruders may still be there"},
    {"clear", "reason", "edit",
     "🔧 **Alarm closed** at {zone}: the zone was removed, disabled or given to another owner"},
    {"clear", "reason", "reset", "🔄 **Alarm closed** at {zone}: the world was reset"},
    {"clear", "reason", "handover",
     "🔀 **Handed over** at {zone}: another node watches it now, and intruders may still be there"},
    {"clear", NULL, NULL, "⏹️ **Alarm closed** at {zone}: {reason}"},
    {"offline", "reason", "handover", "🔀 **Handed over**: the game now reports to another node"},
    {"offline", NULL, NULL, "📡 **Contact lost**: the game went silent, so no zone is watched"},
    {"online", NULL, NULL, "🟢 **Online**: the game is reporting"},
    {"enter", "to", "ring", "➡️ {who}, {relation}, is near {zone}"},
    {"enter", NULL, NULL, "➡️ {who}, {relation}, entered {zone}"},
    {"exit", "reason", "offline", "📡 Contact lost with {who}, {relation}, at {zone}"},
    {"exit", "to", "ring", "⬅️ {who}, {relation}, left {zone} but is still near"},
    {"exit", NULL, NULL, "⬅️ {who}, {relation}, is no longer at {zone} ({reason})"},
    {"change", NULL, NULL, "🔁 {who} is now {relation} at {zone}"},
    {"config", "action", "reload_failed", "⚠️ **Reload failed**: the old zones stay in force"},
    {"config", NULL, NULL, "🔧 **Configuration changed**: {action}"},
    {NULL, NULL, NULL, "ℹ️ {type}"},
};

static bool begins_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

size_t discord_length(struct text text)
{
    size_t units = 0;
    for (size_t i = 0; i < text.size; i++)
        units += begins_character(text.data[i]) + ((unsigned char)text.data[i] >= 0xf0);
    return units;
}

static struct text field(const struct value *event, const char *key)
{
    return value_text(value_find(event, key));
}

/* No name begins a line, so marks for headings, lists and quotes need no care. */
static void append_name(struct buffer *out, struct text name)
{
    struct buffer printable = {0};
    text_append_printable(&printable, name);
    for (size_t i = 0, characters = 0; i < printable.size; i++) {
        char byte = printable.data[i];
        characters += begins_character(byte);
        if (characters > NAME_CHARACTERS_MAX) {
            buffer_append_text(out, TEXT("…"));
            break;
        }
        if (strchr("\\*_~`|<>[]:/", byte))
            buffer_append_text(out, TEXT("\\"));
        buffer_append(out, &byte, 1);
        /* A zero-width space, for services that copy Discord's API but not `allowed_mentions`. */
        if (byte == '@')
            buffer_append_text(out, TEXT("\u200b"));
    }
    buffer_free(&printable);
}

/* Those that there are, in brackets. */
static void append_details(struct buffer *out, struct text first, struct text second)
{
    if (!first.size && !second.size)
        return;
    buffer_append_text(out, TEXT(" ("));
    append_name(out, first);
    if (first.size && second.size)
        buffer_append_text(out, TEXT(", "));
    append_name(out, second);
    buffer_append_text(out, TEXT(")"));
}

static struct text either(const struct value *event, const char *key, const char *other)
{
    return field(event, field(event, key).size ? key : other);
}

static void append_phrase(struct buffer *out, const char *key, const struct value *event,
                          bool is_anonymous)
{
    double number = 0;
    if (strcmp(key, "zone") == 0) {
        buffer_append_text(out, TEXT("**"));
        append_name(out, either(event, "name", "zone"));
        buffer_append_text(out, TEXT("**"));
        append_details(out, field(event, "owner"), TEXT(""));
    } else if (strcmp(key, "who") == 0 && is_anonymous) {
        buffer_append_text(out, TEXT("someone"));
    } else if (strcmp(key, "who") == 0) {
        append_name(out, either(event, "label", "entity"));
        append_details(out, field(event, "faction"), field(event, "kind"));
    } else if (strcmp(key, "range") == 0) {
        if (value_number(value_find(event, "distance"), &number) && number > 0)
            buffer_format(out, ", %.0f from the edge", ceil(number));
    } else if (strcmp(key, "count") == 0) {
        if (value_number(value_find(event, "intruders"), &number) && number > 1)
            buffer_format(out, ", %.0f intruders in all", number);
    } else {
        append_name(out, field(event, key));
    }
}

static const char *words_for(const struct value *event)
{
    const struct wording *row = wordings;
    while (row->type && !(text_is(field(event, "type"), row->type) &&
                          (!row->key || text_is(field(event, row->key), row->value))))
        row++;
    return row->words;
}

void discord_append_event(struct buffer *out, const struct value *event, uint64_t now_ms,
                          bool is_anonymous)
{
    for (const char *words = words_for(event); *words; words++) {
        char key[16];
        if (sscanf(words, "{%15[a-z]", key) == 1) {
            append_phrase(out, key, event, is_anonymous);
            words += strlen(key) + 1;
        } else {
            buffer_append(out, words, 1);
        }
    }
    if (field(event, "world").size) {
        buffer_append_text(out, TEXT(" · "));
        append_name(out, field(event, "world"));
    }
    /* Discord shows these in each reader's own time zone: the time of day, and how long ago. */
    uint64_t at_ms = 0;
    value_natural(value_find(event, "at"), &at_ms);
    buffer_format(out, " · <t:%ju:T>", (uintmax_t)at_ms / 1000);
    if (now_ms > at_ms + LATE_MS)
        buffer_format(out, " (<t:%ju:R>)", (uintmax_t)at_ms / 1000);
}

void discord_append_body(struct buffer *out, struct text content)
{
    struct value text = value_of_text(content);
    buffer_append_text(out, TEXT("{\"content\":"));
    json_append(out, &text);
    buffer_format(out, ",\"allowed_mentions\":{\"parse\":[]},\"flags\":%d}", FLAG_SUPPRESS_EMBEDS);
}
