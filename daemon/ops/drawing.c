#include "daemon/ops/drawing.h"

#include <assert.h>
#include <stdlib.h>

#include "daemon/ops/view.h"
#include "daemon/os/clock.h"

enum {
    DRAWINGS_MAX = 64,
    /* Drawings may take this fraction of the buffers; batches need the rest. */
    BUFFER_SHARES = 4,
    /* About how much larger zones are as a tree than as msgpack. */
    TREE_GROWTH = 4,
};

static const double turn_seconds = 0.01;

/* All the drawings under way. */
struct studio {
    size_t count, bytes;
};

struct drawing {
    struct job job;
    struct call *call;
    enum band_style style;
    struct arena arena;
    struct value zones; /* a copy, which no reload can free */
    size_t drawn_count, counted_bytes;
    struct buffer outlines;
};

extern const struct service drawing_service;

static void draw_zone(struct drawing *drawing, const struct value *value, struct arena *arena)
{
    struct problems problems = {0};
    struct zone_draft draft = {0};
    zone_draft_read(&draft, value, &problems);
    struct zone *zone = zone_build(&draft, &(struct zone_context){0}, &problems);
    assert(zone);
    struct value edge = band_zone_to_value(zone, arena);
    struct value band = band_to_value(zone, drawing->style, arena);
    struct pack_open map = pack_open_map(&drawing->outlines);
    pack_string(pack_key(&map, "zone"), zone->id);
    pack_value(pack_key(&map, "edge"), &edge);
    pack_value(pack_key(&map, "band"), &band);
    pack_close(&map);
    zone_free(zone);
    problems_free(&problems);
}

static void take_turn(struct job *job)
{
    struct drawing *drawing = OWNER_OF(job, struct drawing, job);
    struct arena arena = {0};
    double end = clock_seconds() + turn_seconds;
    while (drawing->drawn_count < drawing->zones.count) {
        draw_zone(drawing, &drawing->zones.items[drawing->drawn_count++], &arena);
        arena_clear(&arena);
        if (clock_seconds() > end)
            break;
    }
    arena_free(&arena);
}

static void count_bytes(struct drawing *drawing, size_t bytes)
{
    struct server *server = drawing->call->server;
    struct studio *studio = server_service(server, &drawing_service);
    studio->bytes += bytes - drawing->counted_bytes;
    server->buffered_bytes += bytes - drawing->counted_bytes;
    drawing->counted_bytes = bytes;
}

static void submit(struct drawing *drawing)
{
    struct call *call = drawing->call;
    count_bytes(drawing, call->bytes.size * (1 + TREE_GROWTH) + drawing->outlines.size);
    worker_submit(call->server->draughtsman, &drawing->job);
}

static bool may_go_on(struct drawing *drawing)
{
    struct call *call = drawing->call;
    if (call->server->is_stopping)
        return refuse(&call->refusal, CODE_BUSY, "the daemon is stopping");
    return !call->is_abandoned &&
           view_require_room(call, call->bytes.size + drawing->outlines.size);
}

static void on_turn_over(struct job *job)
{
    struct drawing *drawing = OWNER_OF(job, struct drawing, job);
    struct call *call = drawing->call;
    /* Only the memory of others can be a reason to refuse it. */
    count_bytes(drawing, 0);
    bool is_wanted = may_go_on(drawing);
    if (is_wanted && drawing->drawn_count < drawing->zones.count) {
        submit(drawing);
        return;
    }
    ((struct studio *)server_service(call->server, &drawing_service))->count--;
    if (is_wanted) {
        pack_list(pack_key(&call->reply, "outlines"), drawing->drawn_count);
        buffer_append_text(&call->bytes, buffer_text(&drawing->outlines));
    }
    buffer_free(&drawing->outlines);
    arena_free(&drawing->arena);
    free(drawing);
    if (call_end_job(call))
        call_finish(call);
}

bool drawing_require_turn(struct call *call)
{
    const struct studio *studio = server_service(call->server, &drawing_service);
    size_t bytes_max = (call->server->settings->limits.buffered_megabytes << 20) / BUFFER_SHARES;
    return (studio->count < DRAWINGS_MAX && studio->bytes <= bytes_max) ||
           refuse(&call->refusal, CODE_BUSY, "too many outlines are being drawn; try again");
}

bool drawing_start(struct call *call, const struct value *zones, enum band_style style)
{
    if (!view_require_room(call, call->bytes.size))
        return false;
    struct drawing *drawing = memory_new(1, sizeof *drawing);
    *drawing = (struct drawing){
        .job = {.run = take_turn, .done = on_turn_over}, .call = call, .style = style};
    drawing->zones = value_copy(zones, &drawing->arena);
    ((struct studio *)server_service(call->server, &drawing_service))->count++;
    call_begin_job(call);
    submit(drawing);
    return true;
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)server;
    (void)problems;
    *state = memory_new(1, sizeof(struct studio));
    return true;
}

const struct service drawing_service = {.start = start, .release = free};
