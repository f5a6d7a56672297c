/* An engine with what a daemon would give it: a zone file, a clock and somewhere to store state.
 * It serves every world but "unserved". Each function fails the test if it cannot do its job. */
#ifndef TESTS_ENGINE_ENGINE_HARNESS_H
#define TESTS_ENGINE_ENGINE_HARNESS_H

#include "lib/engine/edits/edits.h"
#include "lib/engine/internal.h"
#include "tests/engine/log.h"

enum { HARNESS_OFFLINE_AFTER = 30 };

struct harness {
    struct engine *engine;
    struct engine_options options;
    struct zone_file *file;
    double now, date;
    bool keeps_now; /* a restart does not start another clock */
    struct log log;
    struct buffer stored; /* a snapshot, then the changes since */
    struct problems problems;
    struct arena arena;
};

/* Release with harness_free(). */
struct harness *harness_new(const char *zones, const struct kernel *kernel);
void harness_free(struct harness *harness);

/* YAML as a request would have it: numbers, booleans and nil are typed. It lasts as the harness
 * does.
 */
struct value harness_parse(struct harness *harness, const char *yaml);

/* Moves the clock and the date on, without a tick. */
void harness_wait(struct harness *harness, double seconds);

struct edit_options harness_edit_options(struct harness *harness, bool transient);

/* Takes the fields of a `positions` request. */
enum engine_status harness_send(struct harness *harness, const char *world, const char *yaml,
                                struct batch_result *result);

/* Takes one zone, or a list of them. */
enum engine_status harness_set(struct harness *harness, const char *world, const char *zones,
                               bool transient);

void harness_reload(struct harness *harness, const char *zones);

/* Replaces what is stored with a snapshot. */
void harness_compact(struct harness *harness);

/* A new engine from what is stored, on another clock. `zones` is NULL to keep the file. */
void harness_restart(struct harness *harness, bool is_clean, const char *zones);

/* NULL if the engine does not hold it. */
const struct world *harness_world(const struct harness *harness, const char *name);

/* Appends the zones in force as JSON, a line each. */
void harness_describe_zones(const struct harness *harness, const char *world, struct buffer *out);

/* Lets every world go offline, drops their edits, and requires that nothing is left. */
void harness_drain(struct harness *harness);

#endif
