/* What each format of recording provides, and what they share. */
#ifndef LIB_FORMATS_RECORDING_READER_H
#define LIB_FORMATS_RECORDING_READER_H

#include "lib/formats/recording.h"
#include "lib/formats/recording/input.h"

struct recording {
    const struct reader *reader;
    void *state; /* the reader's own: `state_size` bytes, zeroed */
    struct input input;
    struct problems *problems;
    enum up up;
    struct arena arena; /* cleared before each batch */
    bool stopped;
};

/* `start` and `next` return false after an error, `next` also at the end. Only `next` is required.
 * `end` is called even if `start` failed. */
struct reader {
    size_t state_size;
    bool (*start)(struct recording *recording);
    bool (*next)(struct recording *recording, struct value *request);
    double (*progress)(const struct recording *recording);
    void (*end)(struct recording *recording);
};

extern const struct reader json_lines_reader, csv_reader, ocap_reader;

/* Whether a file that begins with this JSON is OCAP. */
bool ocap_recognise(struct text head);

/* A `positions` request with room for `more` further pairs. */
struct value recording_new_request(struct recording *recording, struct text world,
                                   struct place place, size_t more);

#endif
