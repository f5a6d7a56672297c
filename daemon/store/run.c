#include "daemon/store/run.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "proto/unpack.h"

const struct event_head *run_heads(struct run *run)
{
    if (run->heads)
        return run->heads;
    run->heads = memory_new(run_count(run), sizeof *run->heads);
    struct arena arena = {0};
    struct text rest = buffer_text(&run->bytes);
    for (struct event_head *head = run->heads; head < run->heads + run_count(run); head++) {
        const char *start = rest.data;
        struct value event = {0};
        arena_clear(&arena);
        unpack_value(&rest, SIZE_MAX, &arena, &event);
        *head = (struct event_head){
            .bytes = {start, (size_t)(rest.data - start)},
            .type = value_text(value_find(&event, "type")),
            .world = value_text(value_find(&event, "world")),
            .zone = value_text(value_find(&event, "zone")),
            .entity = value_text(value_find(&event, "entity")),
        };
        if (head->zone.data)
            head->owner = value_text(value_find(&event, "owner"));
        value_natural(value_find(&event, "at"), &head->at_ms);
    }
    arena_free(&arena);
    return run->heads;
}

void run_clear(struct run *run)
{
    free(run->heads);
    run->heads = NULL;
    run->bytes.size = 0;
}

void run_free(struct run *run)
{
    if (!run)
        return;
    free(run->heads);
    buffer_free(&run->bytes);
    free(run);
}
