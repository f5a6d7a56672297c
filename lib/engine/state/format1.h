/* Reading stored state of format 1, which release 0.1 wrote.
 *
 * State is a run of records, each a tag byte and its fields; a later record replaces an earlier
 * one about the same thing. Numbers are little-endian. Text is its size, in one byte or as 255 and
 * four more, then its bytes; empty text stands for none. Levels, relations, roles, clocks and
 * value types are their enums' numbers. */
#ifndef LIB_ENGINE_STATE_FORMAT1_H
#define LIB_ENGINE_STATE_FORMAT1_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

enum record_tag {
    RECORD_SELECT = 'S', /* name: the world that the next records are about */
    RECORD_WORLD =
        'W', /* was online, online, entered, clock, time, zone file digest, run, previous run */
    RECORD_ENTITY = 'E', /* id, faction, kind, label, has height, three coordinates, then for each
                            presence: zone, level, relation, role, distance; then no zone */
    RECORD_FORGET = 'F', /* id: an entity that is in no zone */
    RECORD_ZONE_STATE = 'P', /* zone, owner, name, episode, breached, count and pairs of meta */
    RECORD_ZONE = 'Z', /* id, made offline, then current, lasting, next run's: hides file, fields */
    RECORD_RELATION = 'R', /* owner, faction, made offline, current, lasting */
    RECORD_FLEET = 'H',    /* epoch, edits version: follows the world's record unless both are 0 */
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they are held");

/* Reading past the end, or a field out of range, sets `failed` and gives zeros. */
struct record_reader {
    struct text rest;
    bool failed;
};

void record_read(struct record_reader *reader, void *field, size_t size);
unsigned record_read_byte(struct record_reader *reader, unsigned max);

/* Both borrow from the bytes being read. */
struct text record_read_text(struct record_reader *reader, size_t size_max);
struct value record_read_value(struct record_reader *reader, struct arena *arena);

#endif
