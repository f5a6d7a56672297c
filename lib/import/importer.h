/* What the reader of each format is given, and what it leaves: a list of candidates. Readers know
 * their own format alone; naming, checking and repair come after, the same for all. */
#ifndef LIB_IMPORT_IMPORTER_H
#define LIB_IMPORT_IMPORTER_H

#include "lib/base/suggest.h"
#include "lib/import/import.h"

enum access_kind {
    ACCESS_PLAIN,
    ACCESS_SAFE,   /* anyone may be there */
    ACCESS_CLAIM,  /* it has owners or members */
    ACCESS_CLOSED, /* no one else may enter */
};

/* Who may be in a zone, by the rules of its own game. See priorities.h. */
struct access_rules {
    enum access_kind kind;
    double priority;
    bool allows_entry; /* even to closed zones of lower priority */
};

/* Something in the source that is a zone, or might be taken for one. */
struct candidate {
    struct place place;
    struct text id;            /* the source's own, which may be absent, repeated or unfit */
    const char *noun;          /* such as "circle": numbered, it stands in for a missing id */
    const char *skipped;       /* why it gives no zone, or NULL */
    const char *warning;       /* how the zone differs from the source, or NULL */
    const char *rules_warning; /* the same, of who raises its alarm and when */
    bool is_later_part; /* of the same thing as the candidate before, so it has the same id */
    struct access_rules access;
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
    const struct value *settings; /* a map with the keys of a zone file beside `zones` */
    const char *time_zone;        /* as the user gave it, or NULL */
    const struct script *scripts; /* where there are several files */
    size_t script_count;
    ARRAY(struct candidate) candidates;
    size_t copied_count; /* points and names, which a small source can repeat many times */
};

/* A reader reports damage as errors, and goes on where it can. */
struct import_format {
    const char *name;
    enum up up;
    bool (*recognise)(struct text source);
    void (*read)(struct importer *importer, struct text source);
};

extern const struct import_format arma3_format, dayz_format, fivem_format, geojson_format,
    luanti_format, pvez_format, reforger_format, worldguard_format;

/* A polygon with no rings and no height. */
struct candidate import_new_candidate(struct place place, const char *noun, struct text id);

/* Adds one of those. The pointer lasts until the next is added. */
struct candidate *importer_add(struct importer *importer, struct place place, const char *noun,
                               struct text id);

/* Gives the candidate rings without points, and then one of them its uninitialised points. */
void importer_new_rings(struct importer *importer, struct candidate *candidate, size_t count);
struct point *importer_new_points(struct importer *importer, struct ring *ring, size_t count);

/* Gives the candidate a field in the zone file's form. */
void importer_set_field(struct importer *importer, struct candidate *candidate,
                        enum zone_field field, struct value value);

/* Adds to a candidate's `warning` or `rules_warning`, unless it says that already. */
void importer_add_warning(struct importer *importer, const char **warning, const char *more);

struct import_names {
    struct text *items;
    size_t count, capacity;
};

/* Sets `allow`, if there are any names, and frees the list. */
void importer_allow(struct importer *importer, struct candidate *candidate,
                    struct import_names *names);

/* Whether there is already more than a zone file could hold, so that reading may stop. */
bool importer_is_full(const struct importer *importer);

/* Anyone may be in a safe zone: it raises no alarm, and shields them from the zones around it. */
void importer_make_safe(struct importer *importer, struct candidate *candidate);

/* Makes it the cylinder around a sphere whose centre is at `height`. */
void import_set_sphere(struct candidate *candidate, struct point center, double height,
                       double radius);

/* Heights from `bottom` up to but not including `top`, since whoever stands on top of a block is
 * not in it. */
void import_set_block_heights(struct candidate *candidate, double bottom, double top);

/* These return false with an error that names `what`, at `near` if the value is not there.
 * A number may be written as text, and is within COORDINATE_MAX. */
bool importer_number(struct importer *importer, const struct value *value, struct place near,
                     const char *what, double *number);
/* Reads the first `min` numbers of a list of `min` to `max`. */
bool importer_numbers(struct importer *importer, const struct value *list, struct place near,
                      const char *what, size_t min, size_t max, double *numbers);
/* `type` is VALUE_MAP or VALUE_LIST. */
bool importer_json(struct importer *importer, struct text source, enum value_type type,
                   struct value *root);

/* The first byte that is no white space, or 0. */
char import_first_byte(struct text source);

/* Whether it begins as a JSON object or a list of them does, which no Lua table can. */
bool import_is_json(struct text source);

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
