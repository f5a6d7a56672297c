/* What a subscriber would know of one of a scene's worlds from its events alone. */
#ifndef TESTS_ENGINE_FOLLOWER_H
#define TESTS_ENGINE_FOLLOWER_H

#include "tests/engine/scene.h"

/* Knows of nothing when zeroed. */
struct follower {
    bool is_online;
    struct followed_zone {
        uint64_t episode;
        bool is_breached;
        char owner[LOG_NAME_BYTES]; /* while the alarm is open */
        struct followed_entity {
            enum level level;
            enum relation relation;
            char faction[LOG_NAME_BYTES];
        } entities[SCENE_ENTITIES];
    } zones[PLAN_ZONES];
};

/* Both return NULL, or the promise that was broken. */

/* Takes in the world's events of one step. */
const char *follower_hear(struct follower *follower, const char *world, const struct log *log);

/* Compares what it knows with the engine's state. `world` may be NULL. */
const char *follower_compare(const struct follower *follower, const struct world *world);

#endif
