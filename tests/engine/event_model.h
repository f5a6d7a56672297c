/* What a subscriber would know of one of a scene's worlds from its events alone. */
#ifndef TESTS_ENGINE_EVENT_MODEL_H
#define TESTS_ENGINE_EVENT_MODEL_H

#include "tests/engine/scene.h"

/* Knows of nothing when zeroed. */
struct event_model {
    bool is_online;
    struct modelled_zone {
        uint64_t episode;
        bool is_breached;
        enum control control;
        char owner[LOG_NAME_BYTES]; /* while the alarm is open */
        struct modelled_entity {
            enum level level;
            enum relation relation;
            char faction[LOG_NAME_BYTES];
        } entities[SCENE_ENTITIES];
    } zones[SPEC_ZONES];
};

/* Both return NULL, or the promise that was broken. */

/* Takes in the world's events of one step. */
const char *event_model_hear(struct event_model *model, const char *world, const struct log *log);

/* Compares what it knows with the engine's state. `world` may be NULL. */
const char *event_model_compare(const struct event_model *model, const struct world *world);

#endif
