/* Run-time edits for the reference, by docs/edits.md and as plainly as can be: a list of what was
 * asked, played again when a run begins. */
#ifndef TESTS_ENGINE_REFERENCE_EDITS_H
#define TESTS_ENGINE_REFERENCE_EDITS_H

#include "tests/engine/scene.h"

enum { REFERENCE_WAITING_MAX = 128 };

struct edited_spec {
    struct edited_spec_zone {
        bool hides_file;
        unsigned given;
        struct spec_zone values;
    } zones[SPEC_ZONES];
    enum relation lists[SPEC_FACTIONS + 1][SPEC_FACTIONS];
};

struct reference_edit {
    struct act act;
    bool starts_afresh, hides_file;
    char run[16]; /* that it names, or "" */
    double until; /* without one, a run that begins before then keeps it */
};

/* Empty when zeroed. */
struct reference_edits {
    struct edited_spec current, lasting;
    struct reference_edit waiting[REFERENCE_WAITING_MAX]; /* and the lasting ones made since */
    size_t waiting_count;
};

/* The world, as far as an edit's fate depends on it. */
struct reference_mission {
    bool is_online;
    bool was_restarted; /* since its last batch */
    double now, last_batch;
    const char *run, *previous_run; /* "" for none */
};

/* The spec in force. */
struct spec reference_edits_spec(const struct reference_edits *edits, const struct spec *file);

/* ACT_SET, ACT_DELETE or ACT_RELATION. Its `batch.run` is the run that it names, if any. */
enum engine_status reference_edits_make(struct reference_edits *edits, const struct spec *file,
                                        const struct act *act, struct reference_mission mission);

/* For each batch that is accepted. `new_run` is its run if that is not the world's, or absent. */
void reference_edits_note_batch(struct reference_edits *edits, struct text new_run,
                                bool is_new_mission, double now);

void reference_edits_reset(struct reference_edits *edits, bool all_edits);

void reference_edits_reload(struct reference_edits *edits, const struct spec *old,
                            const struct spec *file);

#endif
