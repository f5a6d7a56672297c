/* What the reader of each format is given, and what it leaves: a list of finds. Readers know their
 * own format alone; naming, checking and repair come after, the same for all. */
#ifndef LIB_FORMATS_EXCHANGE_IMPORTER_H
#define LIB_FORMATS_EXCHANGE_IMPORTER_H

#include "lib/config/spelling.h"
#include "lib/formats/exchange/import.h"

/* Something in the source that is a zone, or might be taken for one. */
struct find {
    struct place place;
    struct text id;      /* the source's own, which may be absent, repeated or unfit */
    const char *sort;    /* such as "circle": numbered, it stands in for a missing id */
    const char *skipped; /* why it gives no zone, or NULL */
    const char *caveat;  /* how the zone differs from the source, or NULL */
    bool is_later_part;  /* of the same thing as the find before, so it has the same id */
    struct shape shape;
    struct ring *rings; /* of a polygon, in the importer's arena */
    size_t ring_count;
    double height_min, height_max;                /* infinite where there is none */
    const struct value *fields[ZONE_FIELD_COUNT]; /* any others, in the zone file's form */
};

struct importer {
    struct arena *arena;
    struct problems *problems;
    enum up up;
    const struct value *settings; /* a map with a zone file's max_speed, timeout and factions */
    ARRAY(struct find) finds;
};

/* A reader reports damage as errors, and goes on where it can. */
struct import_format {
    const char *name;
    enum up up;
    bool (*recognise)(struct text source);
    void (*read)(struct importer *importer, struct text source);
};

extern const struct import_format arma3_format, dayz_format, geojson_format, polyzone_format,
    worldguard_format;

/* A polygon with no rings and no height. */
struct find import_new_find(struct place place, const char *sort, struct text id);

/* Adds one of those. The pointer lasts until the next is added. */
struct find *importer_add(struct importer *importer, struct place place, const char *sort,
                          struct text id);

/* Gives the find rings without points, and then one of them its uninitialised points. */
void importer_new_rings(struct importer *importer, struct find *find, size_t count);
struct point *importer_new_points(struct importer *importer, struct ring *ring, size_t count);

/* These return false with an error that names `what`, at `near` if the value is not there.
 * A number may be written as text, and is within COORDINATE_MAX. */
bool importer_number(struct importer *importer, const struct value *value, struct place near,
                     const char *what, double *number);
/* Reads the first `min` numbers of a list of `min` to `max`. */
bool importer_numbers(struct importer *importer, const struct value *list, struct place near,
                      const char *what, size_t min, size_t max, double *numbers);
bool importer_json(struct importer *importer, struct text source, struct value *map);

/* The value for a key in any letter case; NULL if there is none or it is nil. */
const struct value *import_member(const struct value *map, const char *key);

/* In any letter case. */
bool import_mentions(struct text source, const char *string);

/* To a millionth: for computed numbers, so that 0.1 + 0.2 is printed as 0.3. */
double import_round(double number);

/* `offset` turned clockwise and added to `origin`, rounded as above. */
struct point import_turn(struct point origin, struct point offset, double degrees);

/* Takes repeated neighbours and a closing point out, in place. */
struct ring import_drop_repeats(struct ring ring);

/* Gives a whole tree one place in the source, so that errors in it are located. */
void import_locate(struct value *value, struct place place);

#endif
