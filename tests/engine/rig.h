/* An engine with what a daemon would give it: a zone file, a clock and somewhere to store state.
 * It serves every world but "unserved". Each function fails the test if it cannot do its job. */
#ifndef TESTS_ENGINE_RIG_H
#define TESTS_ENGINE_RIG_H

#include "lib/engine/model.h"
#include "tests/engine/log.h"

enum { RIG_OFFLINE_AFTER = 30 };

struct rig {
    struct engine *engine;
    struct engine_options options;
    struct zone_file *file;
    double now;
    struct log log;
    struct buffer stored; /* a snapshot, then the changes since */
    struct problems problems;
    struct arena arena;
};

/* Release with rig_free(). */
struct rig *rig_new(const char *zones, const struct kernel *kernel);
void rig_free(struct rig *rig);

/* YAML as a request would have it: numbers, booleans and nil are typed. It lasts as the rig does.
 */
struct value rig_parse(struct rig *rig, const char *yaml);

/* Takes one zone, or a list of them. */
enum outcome rig_set(struct rig *rig, const char *world, const char *zones, bool transient);

void rig_reload(struct rig *rig, const char *zones);

/* Replaces what is stored with a snapshot. */
void rig_compact(struct rig *rig);

/* A new engine from what is stored, on another clock. `zones` is NULL to keep the file. */
void rig_restart(struct rig *rig, bool is_clean, const char *zones);

/* NULL if the engine does not hold it. */
const struct world *rig_world(const struct rig *rig, const char *name);

/* Appends the zones in force as JSON, a line each. */
void rig_describe_zones(const struct rig *rig, const char *world, struct buffer *out);

/* Lets every world go offline, drops their edits, and requires that nothing is left. */
void rig_drain(struct rig *rig);

#endif
