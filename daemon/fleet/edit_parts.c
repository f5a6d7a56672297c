#include "daemon/fleet/edit_parts.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/engine/edits/edit_format1.h"

static uint64_t digest_text(struct text text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.size ? text.data : "", text.size, seed);
}

/* What the two patches of a record say of one group; 0 for nothing. */
struct field_group {
    struct text name;
    uint64_t lasting, transient;
};

/* Its room is used again for each record. */
struct parts_reader {
    struct edit_parts *parts;
    ARRAY(struct field_group) groups;
    struct buffer packed;
};

static uint64_t digest_value(struct parts_reader *reader, const struct value *value, uint64_t seed)
{
    reader->packed.size = 0;
    pack_value(&reader->packed, value);
    return digest_text(buffer_text(&reader->packed), seed);
}

uint64_t edit_subject_of(const struct value *record)
{
    static const char *const names[] = {"zone", "owner", "faction", "kind", "name"};
    uint64_t subject = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        subject = digest_text(value_text(value_find(record, names[i])), subject);
    return subject;
}

struct text edit_group_of(const struct value *key)
{
    static const char *const shape[] = {"polygon", "circle", "rectangle",
                                        "ellipse", "holes",  "hides_file"};
    static const char *const allow[] = {"allow_add", "allow_remove"};
    static const char *const deny[] = {"deny_add", "deny_remove"};
    struct text name = value_text(key);
    if (text_is_one_of(name, shape, COUNT_OF(shape)))
        return TEXT("shape");
    if (text_is_one_of(name, allow, COUNT_OF(allow)))
        return TEXT("allow");
    return text_is_one_of(name, deny, COUNT_OF(deny)) ? TEXT("deny") : name;
}

static void add_fields(struct parts_reader *reader, const struct value *patch, bool is_lasting)
{
    for (size_t i = 0; value_is(patch, VALUE_MAP) && i < patch->count; i++) {
        const struct value *key = &patch->items[2 * i];
        struct text name = edit_group_of(key);
        size_t at = 0;
        while (at < reader->groups.count && !text_equal(reader->groups.items[at].name, name))
            at++;
        if (at == reader->groups.count)
            *ARRAY_ADD(&reader->groups) = (struct field_group){.name = name};
        struct field_group *group = &reader->groups.items[at];
        *(is_lasting ? &group->lasting : &group->transient) +=
            digest_value(reader, key + 1, digest_text(value_text(key), 0));
    }
}

static struct edit_part *add_part(struct edit_parts *parts, struct edit_part part, uint64_t subject)
{
    part.id = digest_text(part.group, subject + part.kind);
    part.lasting_id = digest_text(part.group, subject + PART_LASTING);
    *ARRAY_ADD(&parts->list) = part;
    return &parts->list.items[parts->list.count - 1];
}

static void add_record(struct parts_reader *reader, const struct value *record)
{
    struct edit_parts *parts = reader->parts;
    uint64_t subject = edit_subject_of(record);
    const struct value *transient = value_find(record, "transient");
    const struct value *waiting = value_find(record, "waiting");
    const struct value *value = value_find(record, "value");
    reader->groups.count = 0;
    add_fields(reader, value_find(record, "lasting"), true);
    add_fields(reader, transient, false);
    for (size_t i = 0; i < reader->groups.count; i++) {
        const struct field_group *group = &reader->groups.items[i];
        struct edit_part part = {.kind = PART_LASTING, .group = group->name, .record = record};
        if (group->lasting)
            add_part(parts, part, subject)->digest = group->lasting;
        part.kind = PART_TRANSIENT;
        part.is_blank = !value_is_given(transient) || group->transient == group->lasting;
        /* A capture that gives a zone back to its lasting owner needs a part to bear its time. */
        if (!part.is_blank || text_is(group->name, "owner"))
            add_part(parts, part, subject)->digest = part.is_blank ? 0 : group->transient + 1;
    }
    if (value_is_given(waiting))
        add_part(parts, (struct edit_part){.kind = PART_WAITING, .record = record}, subject)
            ->digest = digest_value(reader, waiting, 0);
    if (value_is_given(value))
        add_part(parts, (struct edit_part){.kind = PART_VALUE, .record = record}, subject)->digest =
            digest_value(reader, value, 0);
}

void edit_parts_read(struct edit_parts *parts, struct text exported)
{
    *parts = (struct edit_parts){0};
    if (!exported.size)
        return;
    struct text body = {exported.data + 1, exported.size - 1};
    if (exported.data[0] == 1) {
        struct buffer migrated = {0};
        body = edits_migrate_export(body, &migrated)
                   ? arena_copy(&parts->arena, buffer_text(&migrated))
                   : (struct text){0};
        buffer_free(&migrated);
    }
    struct value map = {0};
    if (!body.size || unpack_value(&body, SIZE_MAX, &parts->arena, &map) != UNPACK_OK)
        return;
    parts->run = value_text(value_find(&map, "run"));
    parts->previous_run = value_text(value_find(&map, "previous_run"));
    if (parts->run.size)
        add_part(parts, (struct edit_part){.kind = PART_RUN}, 0)->digest =
            digest_text(parts->run, 0);
    const struct value *records = value_find(&map, "edits");
    struct parts_reader reader = {.parts = parts};
    for (size_t i = 0; i < value_length(records); i++)
        add_record(&reader, &records->items[i]);
    free(reader.groups.items);
    buffer_free(&reader.packed);
}

uint64_t edit_parts_digest(const struct edit_parts *parts)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < parts->list.count; i++)
        if (parts->list.items[i].kind != PART_RUN)
            digest += parts->list.items[i].id ^ parts->list.items[i].digest;
    return digest;
}

void edit_parts_free(struct edit_parts *parts)
{
    free(parts->list.items);
    arena_free(&parts->arena);
}
