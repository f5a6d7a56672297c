#include "daemon/cli/recording_export.h"

#include <unistr.h>

#include "daemon/cli/command.h"
#include "daemon/cli/print.h"
#include "lib/codec/json.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/engine/snapshot.h"
#include "lib/recording/entry_line.h"

void recording_export_free(struct recording_export *export)
{
    entry_playback_free(&export->player);
    buffer_free(&export->zones);
    buffer_free(&export->line);
    arena_free(&export->arena);
}

/* A label or a run is recorded as the game sent it, but JSON must be UTF-8. Bad bytes become
 * U+FFFD, as they do in the engine. */
static void print_repaired(struct text line)
{
    for (size_t at = 0; at < line.size;) {
        ucs4_t character = 0;
        uint8_t bytes[4];
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)line.data + at, line.size - at);
        fwrite(bytes, 1, (size_t)u8_uctomb(bytes, character, sizeof bytes), stdout);
    }
    putchar('\n');
}

static void print_entry(struct recording_export *export, const struct entry *entry)
{
    struct value line = entry_to_line(entry, text_of(export->world), &export->arena);
    export->line.size = 0;
    json_append(&export->line, &line);
    if (text_is_utf8(buffer_text(&export->line)))
        puts(buffer_string(&export->line));
    else
        print_repaired(buffer_text(&export->line));
}

/* Returns false if they are the zones last printed. */
static bool take_new_zones(struct recording_export *export, const struct entry *entry)
{
    export->line.size = 0;
    json_append(&export->line, &entry->map);
    if (text_equal(buffer_text(&export->line), buffer_text(&export->zones)))
        return false;
    export->zones.size = 0;
    buffer_append_text(&export->zones, buffer_text(&export->line));
    return true;
}

static struct entry made_entry(struct recording_export *export, enum entry_type type,
                               const struct entry *first)
{
    const struct entry_playback *player = &export->player;
    return (struct entry){type, player->engine ? player->at : first->at,
                          player->engine ? player->now : first->now,
                          .map = value_new_map(&export->arena)};
}

/* Does nothing without a file. */
static void print_zones(struct recording_export *export, const struct buffer *file,
                        const struct entry *first)
{
    struct value tree;
    struct json_error error;
    if (!file->size || !json_parse(buffer_text(file), &export->arena, &tree, &error))
        return;
    struct entry entry = made_entry(export, ENTRY_ZONES, first);
    value_put(&entry.map, "file", tree);
    take_new_zones(export, &entry);
    print_entry(export, &entry);
}

static void print_state(struct recording_export *export, const struct entry *first)
{
    struct buffer packed = {0};
    snapshot_write(export->player.engine, export->player.world, &packed);
    struct text bytes = buffer_text(&packed);
    struct value tree;
    if (unpack_value(&bytes, SIZE_MAX, &export->arena, &tree) == UNPACK_OK) {
        struct entry entry = made_entry(export, ENTRY_STATE, first);
        value_put(&entry.map, "why", value_of_text(TEXT(STATE_AT_START)));
        value_put(&entry.map, "state", tree);
        print_entry(export, &entry);
    }
    buffer_free(&packed);
}

/* Prints the first line, then the zones and state that the entries before `since` have led to. A
 * reload's zones have the time of the entry before them, so they may be among those. */
static void begin(struct recording_export *export, const struct entry *first)
{
    const struct entry_playback *player = &export->player;
    struct entry entry = made_entry(export, ENTRY_BEGIN, first);
    value_put(&entry.map, "format", value_of_natural(SEGMENT_FORMAT));
    print_entry(export, &entry);
    export->has_begun = true;
    export->has_state = player->engine != NULL;
    print_zones(export, &player->zones, first);
    if (player->engine)
        print_state(export, first);
    print_zones(export, &player->next_zones, first);
}

static void tell_of_gap(const struct recording_export *export, uint64_t until)
{
    struct buffer times = {0};
    print_append_time(&times, (double)export->last_at, "%F %T");
    print_append_time(&times, (double)until, " to %F %T");
    print_line(stderr, "picket: warning: nothing was recorded from %s", buffer_string(&times));
    buffer_free(&times);
}

static void print_after_gap(struct recording_export *export, struct entry entry)
{
    struct value map = value_new_map(&export->arena);
    value_put(&map, "gap_from", value_of_natural(export->last_at));
    for (size_t i = 0; i < entry.map.count; i++)
        value_put_pair(&map, entry.map.items[2 * i], entry.map.items[2 * i + 1]);
    entry.map = map;
    print_entry(export, &entry);
}

/* Each segment opens with its zones and state. Those are left out if it only continues the last. */
static void add_entry(struct recording_export *export, struct entry *entry, bool continues)
{
    if (entry->type == ENTRY_BEGIN) {
        if (export->has_begun && !continues) {
            tell_of_gap(export, entry->at);
            export->follows_gap = true;
            export->has_lost_steps |= !export->has_stopped;
        }
        entry_playback_free(&export->player);
        return;
    }
    if (!export->has_begun)
        begin(export, entry);
    const struct value *why = entry->type == ENTRY_STATE ? value_find(&entry->map, "why") : NULL;
    if (export->has_state && continues && text_is(value_text(why), STATE_CONTINUED))
        return;
    if (why && export->has_state &&
        (export->has_lost_steps || text_is(value_text(why), STATE_CONTINUED)))
        entry->map.items[why - entry->map.items] = value_of_text(TEXT(STATE_AFTER_GAP));
    if (entry->type == ENTRY_ZONES && !take_new_zones(export, entry))
        return;
    if (export->follows_gap)
        print_after_gap(export, *entry);
    else
        print_entry(export, entry);
    export->follows_gap = false;
    export->has_stopped = entry->type == ENTRY_STOP;
    export->has_lost_steps &= entry->type != ENTRY_STATE;
    export->has_state |= entry->type == ENTRY_STATE;
    export->batches += entry->type == ENTRY_POSITIONS;
    export->last_at = entry->at;
}

void recording_export_add(struct recording_export *export, struct text frames, bool continues)
{
    struct segment_reader reader = {.frames = frames};
    struct refusal refusal = {0};
    continues &= !export->is_cut_short;
    for (struct entry entry; segment_read(&reader, &entry) && (double)entry.at <= export->until;) {
        arena_clear(&export->arena);
        if (export->has_begun || (double)entry.at >= export->since)
            add_entry(export, &entry, continues);
        else if (!entry_playback_apply(&export->player, &entry, &refusal))
            break;
    }
    export->is_cut_short = reader.fault || refusal.code != CODE_OK;
    if (export->is_cut_short) {
        command_fail("a part of the recording %s%s",
                     reader.fault ? reader.fault : "cannot be played: ", refusal.message);
        export->has_failed = true;
    }
    segment_reader_free(&reader);
}
