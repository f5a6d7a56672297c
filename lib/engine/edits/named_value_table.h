/* One world's named values, and who listens to an engine's. named_values.h is the interface. */
#ifndef LIB_ENGINE_EDITS_NAMED_VALUE_TABLE_H
#define LIB_ENGINE_EDITS_NAMED_VALUE_TABLE_H

#include "lib/base/list.h"
#include "lib/engine/edits/edit_budget.h"

struct value_entry {
    struct link in_table;
    const char *kind, *name; /* parts of `key` */
    struct text key;         /* the kind, a zero, the name */
    struct text packed;      /* as msgpack */
    struct value value;
    struct edit_charge charge;
    struct arena arena;
};

struct value_table {
    struct map by_key;
    struct link entries; /* oldest first */
    struct map kinds;    /* how many entries each has */
};

struct named_value;

struct value_listeners {
    ARRAY(struct value_listener {
        const char *kind;
        void (*listener)(void *context, const struct named_value *named);
        void *context;
    }) list;
};

void value_table_init(struct value_table *table);
void value_table_free(struct value_table *table);

static inline struct value_entry *value_entry_at(struct link *link)
{
    return CONTAINER_OF(link, struct value_entry, in_table);
}

/* Kinds and names are at most TEXT_NAME_MAX bytes. */
struct value_entry *value_table_find(const struct value_table *table, struct text kind,
                                     struct text name);

size_t value_table_count(const struct value_table *table, struct text kind);

/* An entry in no table, with a copy of the value. `*bytes` is what it takes. */
struct value_entry *value_entry_new(struct text kind, struct text name, const struct value *value,
                                    size_t *bytes);
void value_entry_free(struct value_entry *entry);

/* Takes the entry over. It has the place of the one that it replaces, if any. */
void value_table_put(struct value_table *table, struct value_entry *entry);
void value_table_remove(struct value_table *table, struct value_entry *entry);

#endif
