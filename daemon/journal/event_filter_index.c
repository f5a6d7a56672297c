#include "daemon/journal/event_filter_index.h"

#include <stdlib.h>

#include "lib/base/list.h"
#include "lib/engine/event.h"

/* A filter with more names than this is filed as if it had none, which bounds its memory. */
enum { SLOTS_MAX = 64 };

/* What a bucket's filters ask of an event's zone. Events of no zone pass those that name any. */
enum zone_key { ANY_ZONE = '*', NO_ZONE = '-', BY_OWNER = 'o', BY_ZONE = 'z' };

/* A world's name, which is empty for any, a zero, an enum zone_key and its name. */
struct bucket_key {
    size_t size;
    char data[2 * TEXT_NAME_MAX + 2];
};

struct bucket {
    struct link slots;
    unsigned types; /* a bit for each type that some filter here has wanted */
    size_t key_size;
    char key[];
};

struct filter_slot {
    struct link link;
    struct bucket *bucket;
    struct filter_entry *entry;
};

static struct text key_of_bucket(const void *item)
{
    const struct bucket *bucket = item;
    return (struct text){bucket->key, bucket->key_size};
}

static void append_name(struct bucket_key *key, struct text name)
{
    size_t size = name.size < TEXT_NAME_MAX ? name.size : TEXT_NAME_MAX;
    if (name.data)
        memcpy(key->data + key->size, name.data, size);
    key->size += size;
}

static struct text make_key(struct bucket_key *key, struct text world, enum zone_key kind,
                            struct text name)
{
    key->size = 0;
    append_name(key, world);
    key->data[key->size++] = '\0';
    key->data[key->size++] = (char)kind;
    append_name(key, name);
    return (struct text){key->data, key->size};
}

static void add_slot(struct filter_index *index, struct filter_entry *entry, struct text key)
{
    struct bucket *bucket = map_find(&index->buckets, key);
    if (!bucket) {
        bucket = memory_new(1, sizeof *bucket + key.size);
        list_init(&bucket->slots);
        bucket->key_size = key.size;
        memcpy(bucket->key, key.data, key.size);
        map_add(&index->buckets, bucket);
    }
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        if (filter_passes(entry->filter, FILTER_TYPES, text_of(event_type_name(type))))
            bucket->types |= 1U << type;
    struct filter_slot *slot = &entry->slots[entry->slot_count++];
    *slot = (struct filter_slot){.bucket = bucket, .entry = entry};
    list_insert(&bucket->slots, &slot->link);
}

static void add_for_world(struct filter_index *index, struct filter_entry *entry, struct text world,
                          enum zone_key kind, const struct map *names)
{
    struct bucket_key key;
    add_slot(index, entry, make_key(&key, world, names ? NO_ZONE : ANY_ZONE, (struct text){0}));
    size_t iter = 0;
    for (const struct text *name; names && (name = map_next(names, &iter));)
        add_slot(index, entry, make_key(&key, world, kind, *name));
}

static const struct map *few_candidates(const struct filter *filter, enum filter_field field,
                                        size_t count_max)
{
    const struct map *names = filter_candidates(filter, field);
    return names && names->count <= count_max ? names : NULL;
}

void filter_index_add(struct filter_index *index, struct filter_entry *entry,
                      const struct filter *filter)
{
    const struct map *worlds = few_candidates(filter, FILTER_WORLDS, SLOTS_MAX);
    size_t world_count = worlds ? worlds->count : 1;
    const struct map *owners = few_candidates(filter, FILTER_OWNERS, SLOTS_MAX / world_count - 1);
    const struct map *names =
        owners ? owners : few_candidates(filter, FILTER_ZONES, SLOTS_MAX / world_count - 1);
    enum zone_key kind = owners ? BY_OWNER : BY_ZONE;
    size_t slots = world_count * (names ? names->count + 1 : 1);
    *entry =
        (struct filter_entry){.filter = filter, .slots = memory_new(slots, sizeof *entry->slots)};
    index->buckets.key_of = key_of_bucket;
    if (!worlds)
        add_for_world(index, entry, (struct text){0}, kind, names);
    size_t iter = 0;
    for (const struct text *world; worlds && (world = map_next(worlds, &iter));)
        add_for_world(index, entry, *world, kind, names);
}

void filter_index_remove(struct filter_index *index, struct filter_entry *entry)
{
    for (size_t i = 0; i < entry->slot_count; i++) {
        struct bucket *bucket = entry->slots[i].bucket;
        list_remove(&entry->slots[i].link);
        if (list_is_empty(&bucket->slots)) {
            map_remove(&index->buckets, bucket);
            free(bucket);
        }
    }
    free(entry->slots);
    *entry = (struct filter_entry){0};
    if (filter_index_is_empty(index))
        map_free(&index->buckets);
}

struct filter_search {
    struct filter_index *index;
    const struct event_head *event;
    unsigned type_bit;
    void (*found)(void *context, struct filter_entry *entry);
    void *context;
};

static void search_bucket(const struct filter_search *search, const struct bucket *bucket)
{
    if (!bucket || !(bucket->types & search->type_bit))
        return;
    LIST_EACH(link, &bucket->slots) {
        struct filter_entry *entry = CONTAINER_OF(link, struct filter_slot, link)->entry;
        if (entry->last_search == search->index->searches)
            continue;
        entry->last_search = search->index->searches;
        if (filter_passes_event(entry->filter, search->event))
            search->found(search->context, entry);
    }
}

static void search_key(const struct filter_search *search, struct text world, enum zone_key kind,
                       struct text name)
{
    struct bucket_key key;
    search_bucket(search, map_find(&search->index->buckets, make_key(&key, world, kind, name)));
}

static void search_world(const struct filter_search *search, struct text world)
{
    const struct event_head *event = search->event;
    search_key(search, world, ANY_ZONE, (struct text){0});
    search_key(search, world, event->zone.data ? BY_ZONE : NO_ZONE, event->zone);
    if (event->owner.data)
        search_key(search, world, BY_OWNER, event->owner);
}

void filter_index_find(struct filter_index *index, const struct event_head *event,
                       void (*found)(void *context, struct filter_entry *entry), void *context)
{
    struct filter_search search = {index, event, ~0U, found, context};
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT && search.type_bit == ~0U; type++)
        if (text_is(event->type, event_type_name(type)))
            search.type_bit = 1U << type;
    index->searches++;
    if (event->world.data) {
        search_world(&search, event->world);
        search_world(&search, (struct text){0});
        return;
    }
    size_t iter = 0;
    for (const struct bucket *bucket; (bucket = map_next(&index->buckets, &iter));)
        search_bucket(&search, bucket);
}
