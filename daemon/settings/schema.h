/* Reading a map of the daemon file into a struct, by a table of its settings. */
#ifndef DAEMON_SETTINGS_SCHEMA_H
#define DAEMON_SETTINGS_SCHEMA_H

#include "daemon/settings/settings.h"
#include "lib/config/field.h"

#define TABLE_ROWS_MAX 16

struct table_reader {
    struct text folder; /* of the file, with its last slash; empty for the working folder */
    struct arena *arena;
    struct problems *problems;
    const struct file_listener *listener; /* or NULL */
};

struct setting;

/* Reads a value that is given into `target`, or reports why not. */
typedef void setting_fn(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target);

struct setting {
    const char *key;
    setting_fn *read;
    size_t offset; /* of its target. Rows that share one are alternatives */
    bool required; /* it, or an alternative */
    double min, max;
    const struct table *table; /* for a map, or a list of them */
};

struct table {
    const char *label;
    const struct setting *rows;
    size_t count;
};

#define TABLE(label, rows) (&(const struct table){(label), (rows), COUNT_OF(rows)})

/* Leaves alone what the map does not give. Returns whether there was no error. */
bool table_read(struct table_reader *reader, const struct table *table, const struct value *map,
                void *record);

/* Zeroed room for the records of a list, whose length goes in `*count`. */
void *table_new_list(struct table_reader *reader, const struct setting *setting,
                     const struct value *list, size_t size, size_t *count);

/* The kinds of setting, by the type of their target. */
setting_fn setting_section;     /* a struct, by `table` */
setting_fn setting_number;      /* double, from `min` to `max` */
setting_fn setting_count;       /* size_t, likewise */
setting_fn setting_name;        /* const char * */
setting_fn setting_names;       /* struct settings_names, of at least one */
setting_fn setting_path;        /* const char *, resolved */
setting_fn setting_file;        /* the same, of a file that can be read */
setting_fn setting_secret;      /* const char *, one line of at least `min` characters */
setting_fn setting_secret_file; /* the same, read from a file */

#endif
