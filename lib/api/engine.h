/* The inside of a public engine. */
#ifndef LIB_API_ENGINE_H
#define LIB_API_ENGINE_H

#include <picket/engine.h>

#include "lib/base/buffer.h"
#include "lib/engine/engine.h"

/* The name of its one world. */
#define API_WORLD "game"

struct picket_engine {
    struct engine *rules;
    struct picket_zones *zones;
    picket_event_fn *on_event;
    void *context;
    bool is_in_handler;
    struct arena call_arena, event_arena;
    struct arena answer_arena;  /* the last question's */
    struct batch_result result; /* its indexes are those of the caller's rows */
    struct buffer edit_errors;  /* with a zero after them */
};

/* Whether the engine may be called now. If so, it is told the system's date. */
enum picket_engine_status api_begin_call(struct picket_engine *engine, bool are_arguments_valid);

#endif
