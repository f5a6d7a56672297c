/* The functions that the reader of each format of recording implements, and the state that
 * recording.c passes to them. */
#ifndef LIB_RECORDING_READER_INTERFACE_H
#define LIB_RECORDING_READER_INTERFACE_H

#include "lib/config/zone.h"
#include "lib/recording/input.h"

struct recording {
    const struct recording_format *reader;
    void *state; /* the reader's own: `state_size` bytes, zeroed */
    struct input input;
    struct problems *problems;
    enum up up;
    struct arena arena; /* cleared before each batch */
    bool stopped, is_from_daemon;
};

/* `start` and `next` return false after an error, `next` also at the end. Only `next` is required.
 * `end` is called even if `start` failed. */
struct recording_format {
    size_t state_size;
    bool (*start)(struct recording *recording);
    bool (*next)(struct recording *recording, struct value *request);
    double (*progress)(const struct recording *recording);
    void (*end)(struct recording *recording);
};

extern const struct recording_format json_lines_reader, csv_reader, ocap_reader;

/* Whether a file that begins with this JSON is OCAP. */
bool ocap_recognise(struct text head);

/* A `positions` request for `next` to fill. `world` is empty if the file names none. */
static inline struct value reader_new_request(struct recording *recording, struct text world,
                                              struct place place)
{
    struct value request = value_new_map(&recording->arena);
    request.place = place;
    value_put(&request, "op", value_of_text(TEXT("positions")));
    value_put(&request, "world", value_of_text(world));
    return request;
}

#endif
