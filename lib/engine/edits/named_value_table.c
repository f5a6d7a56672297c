#include "lib/engine/edits/named_value_table.h"

#include <stdlib.h>

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/engine/edits/pair_key.h"

enum { ENTRY_BYTES = 512 };

struct kind_count {
    size_t count;
    char kind[];
};

static struct text kind_key(const void *counted)
{
    return text_of(((const struct kind_count *)counted)->kind);
}

static struct text entry_key(const void *entry)
{
    return ((const struct value_entry *)entry)->key;
}

void value_table_init(struct value_table *table)
{
    *table = (struct value_table){.by_key.key_of = entry_key, .kinds.key_of = kind_key};
    list_init(&table->entries);
}

void value_table_free(struct value_table *table)
{
    LIST_EACH(link, &table->entries)
        value_table_remove(table, value_entry_at(link));
    map_free(&table->kinds);
    map_free(&table->by_key);
}

struct value_entry *value_table_find(const struct value_table *table, struct text kind,
                                     struct text name)
{
    char key[EDIT_KEY_BYTES];
    return map_find(&table->by_key, edit_key_join(key, kind, name));
}

size_t value_table_count(const struct value_table *table, struct text kind)
{
    const struct kind_count *counted = map_find(&table->kinds, kind);
    return counted ? counted->count : 0;
}

struct value_entry *value_entry_new(struct text kind, struct text name, const struct value *value,
                                    size_t *bytes)
{
    char key[EDIT_KEY_BYTES];
    struct value_entry *entry = memory_new(1, sizeof *entry);
    entry->key = arena_copy(&entry->arena, edit_key_join(key, kind, name));
    entry->kind = entry->key.data;
    entry->name = entry->key.data + kind.size + 1;
    struct buffer packed = {0};
    pack_value(&packed, value);
    entry->packed = arena_copy(&entry->arena, buffer_text(&packed));
    buffer_free(&packed);
    struct unpacker in = unpacker_of(entry->packed, SIZE_MAX, &entry->arena);
    unpack_next(&in, 0, &entry->value);
    *bytes = ENTRY_BYTES + 2 * (entry->key.size + entry->packed.size +
                                (SIZE_MAX - in.items_left) * sizeof(struct value));
    return entry;
}

void value_entry_free(struct value_entry *entry)
{
    edit_charge_clear(&entry->charge);
    arena_free(&entry->arena);
    free(entry);
}

void value_table_remove(struct value_table *table, struct value_entry *entry)
{
    struct kind_count *counted = map_find(&table->kinds, text_of(entry->kind));
    if (--counted->count == 0) {
        map_remove(&table->kinds, counted);
        free(counted);
    }
    map_remove(&table->by_key, entry);
    list_remove(&entry->in_table);
    value_entry_free(entry);
}

void value_table_put(struct value_table *table, struct value_entry *entry)
{
    struct value_entry *old = map_find(&table->by_key, entry->key);
    list_insert(old ? &old->in_table : &table->entries, &entry->in_table);
    if (old)
        value_table_remove(table, old);
    map_add(&table->by_key, entry);
    struct text kind = text_of(entry->kind);
    struct kind_count *counted = map_find(&table->kinds, kind);
    if (!counted) {
        counted = memory_new(1, sizeof *counted + kind.size + 1);
        memcpy(counted->kind, kind.data, kind.size);
        map_add(&table->kinds, counted);
    }
    counted->count++;
}
