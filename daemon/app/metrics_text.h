/* Writing Prometheus's text format. Names are given without their `picket_`. */
#ifndef DAEMON_APP_METRICS_TEXT_H
#define DAEMON_APP_METRICS_TEXT_H

#include "daemon/util/histogram.h"
#include "lib/base/buffer.h"

struct metrics_text {
    struct buffer *text;
    const char *name; /* of the metric whose samples are being written */
};

/* A metric without labels. `type` is "counter" or "gauge". */
void metrics_number(struct metrics_text *out, const char *name, const char *type, const char *help,
                    double number);
void metrics_counter(struct metrics_text *out, const char *name, const char *help, uint64_t count);
void metrics_gauge(struct metrics_text *out, const char *name, const char *help, uint64_t count);
void metrics_histogram(struct metrics_text *out, const char *name, const char *help,
                       const struct histogram *histogram);

/* A metric with one label: begin it, then add each sample. No label's text may come from a client,
 * who could then add series without end. */
void metrics_begin(struct metrics_text *out, const char *name, const char *type, const char *help);
void metrics_labelled(struct metrics_text *out, const char *label, const char *text,
                      uint64_t count);

/* A sample up to the end of its first label. The caller writes the rest. */
void metrics_open_sample(struct metrics_text *out, const char *label, const char *text);

#endif
