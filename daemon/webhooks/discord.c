#include "daemon/webhooks/discord.h"

#include <math.h>
#include <stdio.h>

#include "lib/base/memory.h"
#include "lib/codec/json.h"

enum { NAME_CHARACTERS_MAX = 64, LATE_MS = 60000 };
enum { FLAG_SUPPRESS_EMBEDS = 1 << 2, FLAG_SUPPRESS_NOTIFICATIONS = 1 << 12 };

/* The first row that matches words an event. A NULL type or key matches anything, and a NULL value
 * means true. Only `quiet` with all gone away is an all clear. In the words, {key} is a phrase of
 * append_phrase(), or else that field of the event. */
static const struct wording {
    const char *type, *key, *value, *words;
} wordings[] = {
    {"alarm", NULL, NULL, "🚨 **Alarm** at {zone}: {who}{range}{bearing}{count}"},
    {"breach", NULL, NULL, "🔴 **Breach** at {zone}: {who} is inside{bearing}{count}"},
    {"escalate", NULL, NULL, "‼️ **More intruders** at {zone}: {who}{place}{bearing}{count}"},
    {"inbound", NULL, NULL, "🎯 **Inbound** to {zone}: {who}{eta}{bearing}"},
    {"control", "status", "capturing", "🚩 **Capture begun** at {zone}, by {faction}"},
    {"control", "status", "contested", "⚔️ **Contested**: {zone}"},
    {"control", "status", "captured", "🏴 **Captured**: {zone} is taken by {faction}"},
    {"control", NULL, NULL, "🛡️ **Held**: {zone} is no longer being taken"},
    {"clear", "vanished", NULL,
     "👻 **Intruder vanished** at {zone}: they logged out, died or stopped being reported there, "
     "and may come back in place"},
    {"clear", "stayed", NULL,
     "💤 **Intruder stayed** at {zone}: they are still there but no longer count, as a sleeper or "
     "a guest does not"},
    {"clear", "reason", "quiet", "✅ **All clear** at {zone}"},
    {"clear", "reason", "disarmed",
     "🌙 **Alarm closed** at {zone}: the zone is disarmed now, and intruders may still be there"},
    {"clear", "reason", "anchor",
     "⚓ **Alarm closed** at {zone}: what the zone follows was destroyed or is no longer reported"},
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
    {"online", "takeover", NULL,
     "🔀 **Taken over**: a node watches this world afresh. Earlier alarms are void, and intruders "
     "who are still there will be announced again"},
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

static const char return_words[] = "🟢 **Contact is back**: the game is reporting again";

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

/* Returns false for a key that is no phrase of numbers. */
static bool append_figures(struct buffer *out, const char *key, const struct value *event)
{
    double number = 0, inside = 0;
    if (strcmp(key, "range") == 0 || strcmp(key, "place") == 0) {
        if (value_number(value_find(event, "distance"), &number) && number > 0)
            buffer_format(out, ", %.0f from the edge", ceil(number));
        else if (strcmp(key, "place") == 0)
            buffer_append_text(out, TEXT(" is inside"));
    } else if (strcmp(key, "bearing") == 0) {
        if (value_number(value_find(event, key), &number))
            buffer_format(out, ", bearing %03.0f°", fmod(round(number), 360));
    } else if (strcmp(key, "eta") == 0) {
        if (value_number(value_find(event, key), &number))
            buffer_format(out, ", %.0f s away", ceil(number));
    } else if (strcmp(key, "count") == 0) {
        if (value_number(value_find(event, "intruders"), &number) && number > 1)
            buffer_format(out, ", %.0f intruders in all", number);
        if (number > 1 && value_number(value_find(event, "inside"), &inside) && inside > 0)
            buffer_format(out, ", %.0f inside", inside);
    } else {
        return false;
    }
    return true;
}

static void append_phrase(struct buffer *out, const char *key, const struct value *event,
                          enum discord_detail detail)
{
    bool is_zone = strcmp(key, "zone") == 0, is_who = strcmp(key, "who") == 0;
    if (is_zone && detail >= DISCORD_NAMELESS) {
        buffer_append_text(out, TEXT("a zone whose name Discord refuses"));
    } else if (is_zone) {
        buffer_append_text(out, TEXT("**"));
        append_name(out, either(event, "name", "zone"));
        buffer_append_text(out, TEXT("**"));
        append_details(out, field(event, "owner"), TEXT(""));
    } else if ((is_who || strcmp(key, "faction") == 0) && detail >= DISCORD_ANONYMOUS) {
        buffer_append_text(out, TEXT("someone"));
    } else if (is_who) {
        append_name(out, either(event, "label", "entity"));
        append_details(out, field(event, "faction"), field(event, "kind"));
    } else if (!append_figures(out, key, event)) {
        append_name(out, field(event, key));
    }
}

static bool matches(const struct wording *row, const struct value *event)
{
    if (!row->type || !text_is(field(event, "type"), row->type))
        return !row->type;
    return !row->key || (row->value ? text_is(field(event, row->key), row->value)
                                    : value_is_true(value_find(event, row->key)));
}

static const char *words_for(const struct value *event, struct discord_style style)
{
    if (style.online_is_return && text_is(field(event, "type"), "online") &&
        !value_is_true(value_find(event, "takeover")))
        return return_words;
    const struct wording *row = wordings;
    while (!matches(row, event))
        row++;
    return row->words;
}

void discord_append_event(struct buffer *out, const struct value *event, struct discord_style style)
{
    for (const char *words = words_for(event, style); *words; words++) {
        char key[16];
        if (sscanf(words, "{%15[a-z]", key) == 1) {
            append_phrase(out, key, event, style.detail);
            words += strlen(key) + 1;
        } else {
            buffer_append(out, words, 1);
        }
    }
    if (field(event, "world").size && style.detail < DISCORD_NAMELESS) {
        buffer_append_text(out, TEXT(" · "));
        append_name(out, field(event, "world"));
    }
    /* Discord shows these in each reader's own time zone: the time of day, and how long ago. */
    uint64_t at_ms = 0;
    value_natural(value_find(event, "at"), &at_ms);
    buffer_format(out, " · <t:%ju:T>", (uintmax_t)at_ms / 1000);
    if (style.now_ms > at_ms + LATE_MS)
        buffer_format(out, " (<t:%ju:R>)", (uintmax_t)at_ms / 1000);
}

void discord_append_refusal(struct buffer *out, uint64_t seq, uint64_t code)
{
    buffer_append_text(out, TEXT("⚠️ Discord refused a message from Picket"));
    if (code)
        buffer_format(out, " (code %ju)", (uintmax_t)code);
    buffer_format(out, ". It may have been an alarm: look up event %ju.", (uintmax_t)seq);
}

enum discord_urgency discord_urgency_of(const struct value *event)
{
    struct text type = field(event, "type");
    if (text_is(type, "alarm") || text_is(type, "breach") || text_is(type, "escalate"))
        return DISCORD_ALARM;
    return text_is(type, "offline") || text_is(type, "online") ? DISCORD_CONTACT : DISCORD_PLAIN;
}

void discord_append_body(struct buffer *out, struct text content, struct webhook_mention mention,
                         bool is_silent)
{
    struct buffer whole = {0};
    if (mention.id)
        buffer_format(&whole, "<@%s%s> ", mention.is_role ? "&" : "", mention.id);
    buffer_append_text(&whole, content);
    struct value text = value_of_text(buffer_text(&whole));
    buffer_append_text(out, TEXT("{\"content\":"));
    json_append(out, &text);
    buffer_free(&whole);
    buffer_append_text(out, TEXT(",\"allowed_mentions\":{\"parse\":[]"));
    if (mention.id)
        buffer_format(out, ",\"%s\":[\"%s\"]", mention.is_role ? "roles" : "users", mention.id);
    buffer_format(out, "},\"flags\":%d}",
                  FLAG_SUPPRESS_EMBEDS | (is_silent ? FLAG_SUPPRESS_NOTIFICATIONS : 0));
}
