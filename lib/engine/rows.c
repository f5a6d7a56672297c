#include "lib/engine/rows.h"

#include <math.h>

#include "lib/engine/entity.h"
#include "lib/engine/survey.h"

enum { DIGITS_MAX = 20, ROWS_AHEAD = 8, CACHE_LINE_BYTES = 64 };

static struct text id_of(const struct row *row, char digits[DIGITS_MAX])
{
    if (row->id_size)
        return (struct text){row->id, row->id_size};
    char *start = digits + DIGITS_MAX;
    for (uint64_t rest = row->number; rest || start == digits + DIGITS_MAX; rest /= 10)
        *--start = (char)('0' + rest % 10);
    return (struct text){start, (size_t)(digits + DIGITS_MAX - start)};
}

/* Names are short, and a call to memcmp() for each would be a fifth of what a row costs. */
static inline bool same_bytes(const char *a, const char *b, size_t size)
{
    if (size < 4)
        return a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1];
    for (size_t i = 0; i + 4 < size; i += 4)
        if (memcmp(a + i, b + i, 4) != 0)
            return false;
    return memcmp(a + size - 4, b + size - 4, 4) == 0;
}

static inline bool name_is(const struct name *name, const char *data, uint8_t size)
{
    return name ? name->size == size && same_bytes(name->data, data, size) : size == 0;
}

static inline bool has_id(const struct entity *entity, const struct row *row)
{
    if (row->id_size == 0)
        return entity->has_number && entity->number == row->number;
    return entity->id_size == row->id_size && same_bytes(entity->id, row->id, row->id_size);
}

__attribute__((always_inline)) static inline bool is_same(const struct entity *entity,
                                                          const struct row *row)
{
    return name_is(entity->faction, row->faction, row->faction_size) &&
           name_is(entity->kind, row->kind, row->kind_size) &&
           name_is(entity->label, row->label, row->label_size);
}

static inline bool is_in_range(const struct row *row)
{
    return (fabs(row->pos[0]) <= COORDINATE_MAX) & (fabs(row->pos[1]) <= COORDINATE_MAX) &
           (fabs(row->pos[2]) <= COORDINATE_MAX);
}

static inline bool is_within_clearance(const struct entity *entity, const struct row *row)
{
    double x = row->pos[0] - entity->anchor[0];
    double y = row->pos[1] - entity->anchor[1];
    double z = row->pos[2] - entity->anchor[2];
    return x * x + y * y + z * z <= entity->clearance_squared &&
           row->has_height == entity->has_height;
}

static enum row_fault check_texts(const struct row *row)
{
    struct text faction = {row->faction, row->faction_size};
    if (row->id_size && !text_is_utf8((struct text){row->id, row->id_size}))
        return ROW_BAD_ID;
    if (!text_is_utf8(faction) || text_equal(faction, TEXT("*")))
        return ROW_BAD_FACTION;
    if (!text_is_utf8((struct text){row->kind, row->kind_size}) ||
        !text_is_utf8((struct text){row->label, row->label_size}))
        return ROW_BAD_DETAIL;
    return ROW_VALID;
}

/* Keeps the lowest indexes, in order, whatever order they come in. */
static void reject(struct batch_result *result, size_t index, enum row_fault fault)
{
    result->accepted--;
    result->faults[fault]++;
    size_t at = result->rejected_count;
    if (at < BATCH_REJECTED_LISTED)
        result->rejected_count++;
    else if (result->rejected[--at].index < index)
        return;
    for (; at > 0 && result->rejected[at - 1].index > index; at--)
        result->rejected[at] = result->rejected[at - 1];
    result->rejected[at] = (struct rejected_row){(uint32_t)index, fault};
}

/* Finds or adds the entity of a row that is not simply the one expected, unchanged. Returns NULL,
 * with the fault, for a bad row. */
static struct entity *admit(struct world *world, const struct row *row, enum row_fault *fault)
{
    *fault = row->fault;
    if (*fault == ROW_BAD_ID)
        return NULL;
    char digits[DIGITS_MAX];
    struct text id = id_of(row, digits);
    struct entity *entity = map_find(&world->entities, id);
    if (!*fault && !is_in_range(row))
        *fault = ROW_BAD_POSITION;
    if (!*fault && !(entity && is_same(entity, row)))
        *fault = check_texts(row);
    if (*fault) {
        if (entity)
            *ARRAY_ADD(&world->engine->spared) = entity;
        return NULL;
    }
    if (!entity)
        entity = entity_new(world, id);
    if (row->id_size == 0) {
        entity->has_number = true;
        entity->number = row->number;
    }
    return entity;
}

/* Waiting for each entity to come from memory would be half of the work. So each remembers which
 * one came a few rows later last time, and that one is fetched meanwhile. */
static inline void look_ahead(struct entity *entity, struct entity **earlier)
{
    const char *ahead = entity->ahead;
    __builtin_prefetch(ahead, 1);
    __builtin_prefetch(ahead + CACHE_LINE_BYTES, 1);
    __builtin_prefetch(ahead + 2 * CACHE_LINE_BYTES, 1);
    if (*earlier)
        (*earlier)->ahead = entity;
    *earlier = entity;
}

/* A walk backward through a batch, so that the first valid row seen for an id is the one that
 * counts. Entities go to the new end of the world's list, in the order of their rows. */
struct walk {
    struct world *world;
    const struct row *rows;
    size_t left;
    struct link *expected; /* the entity that came before the last one, last time */
    struct link *taken;    /* the first of those already at the new end */
    struct moves *moves;
    struct entity *lately[ROWS_AHEAD];
};

/* Games list their entities in much the same order each time. This takes rows for as long as each
 * is the entity expected, changed in nothing but its position, without touching the hash table. */
__attribute__((noinline)) static void take_expected(struct walk *walk)
{
    const struct link *end = &walk->world->by_report;
    uint32_t step = walk->world->step;
    double time = walk->world->time;
    struct link *link = walk->expected;
    size_t left = walk->left;
    for (; left > 0 && link != end; left--, link = link->previous) {
        const struct row *row = &walk->rows[left - 1];
        struct entity *entity = OWNER_OF(link, struct entity, by_report);
        if (row->fault || entity->step == step || !has_id(entity, row) || !is_same(entity, row))
            break;
        if (is_within_clearance(entity, row)) {
            memcpy(entity->pos, row->pos, sizeof entity->pos);
            entity->reported = time;
        } else if (is_in_range(row)) {
            __builtin_prefetch(entity->presences.next);
            *ARRAY_ADD(&walk->moves->list) = (struct move){entity, row, true, ROW_VALID};
        } else {
            break;
        }
        entity->step = step;
        look_ahead(entity, &walk->lately[left % ROWS_AHEAD]);
    }
    if (left == walk->left)
        return;
    struct link *first = link->next;
    list_move_all(walk->taken, first, walk->expected);
    walk->taken = first;
    walk->expected = link;
    walk->left = left;
}

static void take_unexpected(struct walk *walk, struct batch_result *result)
{
    const struct row *row = &walk->rows[walk->left - 1];
    enum row_fault fault = ROW_VALID;
    struct entity *entity = admit(walk->world, row, &fault);
    bool counts = entity && entity->step != walk->world->step;
    if (counts && !entity->is_new && is_same(entity, row)) {
        walk->expected = &entity->by_report;
        return;
    }
    walk->left--;
    if (!entity)
        reject(result, walk->left, fault);
    if (!counts)
        return;
    if (!entity->is_new)
        walk->expected = entity->by_report.previous;
    entity->step = walk->world->step;
    list_move(walk->taken, &entity->by_report);
    walk->taken = &entity->by_report;
    *ARRAY_ADD(&walk->moves->list) = (struct move){entity, row, false, ROW_VALID};
}

static void sort_rows(struct world *world, const struct batch *batch, struct moves *moves,
                      struct batch_result *result)
{
    struct walk walk = {.world = world,
                        .rows = batch->rows,
                        .left = batch->row_count,
                        .expected = world->by_report.previous,
                        .taken = &world->by_report,
                        .moves = moves};
    for (take_expected(&walk); walk.left > 0; take_expected(&walk))
        take_unexpected(&walk, result);
}

static void mark_teleported(struct world *world, const struct batch *batch, bool is_teleported)
{
    for (size_t i = 0; i < batch->teleported_count; i++) {
        struct entity *entity = map_find(&world->entities, batch->teleported[i]);
        if (entity)
            entity->is_teleported = is_teleported;
    }
}

/* Those with a valid row are all at the new end of the list by now. */
static void drop_unlisted(struct world *world)
{
    LIST_EACH(link, &world->by_report) {
        struct entity *entity = OWNER_OF(link, struct entity, by_report);
        if (entity->step == world->step)
            break;
        if (!entity->is_spared)
            entity_drop(world, entity, REASON_GONE);
        else
            entity->is_spared = false;
    }
}

static double reported_at(const struct link *link)
{
    return OWNER_OF(link, struct entity, by_report)->reported;
}

static int compare_reports(const void *a, const void *b)
{
    double first = (*(struct entity *const *)a)->reported;
    double second = (*(struct entity *const *)b)->reported;
    return (first > second) - (first < second);
}

/* Entities whose rows a limit refused were not reported after all. Left among the newest, they
 * would miss their timeouts. */
static void put_back(struct world *world, struct entity **refused, size_t count)
{
    qsort(refused, count, sizeof *refused, compare_reports);
    for (size_t i = 0; i < count; i++)
        list_remove(&refused[i]->by_report);
    struct link *place = world->by_report.next;
    for (size_t i = 0; i < count; i++) {
        while (place != &world->by_report && reported_at(place) <= refused[i]->reported)
            place = place->next;
        list_insert(place, &refused[i]->by_report);
    }
}

void rows_apply(struct world *world, const struct batch *batch, struct batch_result *result)
{
    struct engine *engine = world->engine;
    memset(result->faults, 0, sizeof result->faults);
    result->accepted = batch->row_count;
    result->rejected_count = 0;
    world->step++;
    engine->spared.count = 0;

    struct moves *moves = survey_begin(engine->survey);
    mark_teleported(world, batch, true);
    sort_rows(world, batch, moves, result);
    survey_run(world, engine->survey);
    mark_teleported(world, batch, false);

    for (size_t i = 0; batch->full && i < engine->spared.count; i++)
        engine->spared.items[i]->is_spared = engine->spared.items[i]->step != world->step;
    engine->spared.count = 0;
    for (size_t i = 0; i < moves->list.count; i++) {
        const struct move *move = &moves->list.items[i];
        if (move->fault)
            reject(result, (size_t)(move->row - batch->rows), move->fault);
        if (move->entity->is_new)
            entity_free(world, move->entity);
        else if (move->fault)
            *ARRAY_ADD(&engine->spared) = move->entity;
    }
    if (batch->full)
        drop_unlisted(world);
    if (engine->spared.count)
        put_back(world, engine->spared.items, engine->spared.count);
}
