#include "lib/engine/match_rows.h"

#include <math.h>

#include "lib/engine/entity.h"

enum { CACHE_LINE_BYTES = 64, ROWS_BETWEEN_PAUSES = 8192, UNEXPECTED_ROW_WORK = 4 };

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

static inline bool name_is(const struct interned *name, const char *data, uint8_t size)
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
    if (!name_is(entity->faction, row->faction, row->faction_size))
        return false;
    if (!((uintptr_t)entity->kind | (uintptr_t)entity->label | row->kind_size | row->label_size))
        return true;
    return name_is(entity->kind, row->kind, row->kind_size) &&
           name_is(entity->label, row->label, row->label_size);
}

static inline bool is_in_range(const struct row *row)
{
    return (fabs(row->pos[0]) <= COORDINATE_MAX) & (fabs(row->pos[1]) <= COORDINATE_MAX) &
           (fabs(row->pos[2]) <= COORDINATE_MAX);
}

static enum row_fault check_texts(const struct row *row)
{
    struct text faction = {row->faction, row->faction_size};
    if (row->id_size && !text_is_utf8((struct text){row->id, row->id_size}))
        return ROW_BAD_ID;
    if (!text_is_utf8(faction) || text_equal(faction, TEXT("*")))
        return ROW_BAD_FACTION;
    if (!text_is_utf8((struct text){row->kind, row->kind_size}))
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
static struct entity *admit(struct step *step, const struct row *row, enum row_fault *fault)
{
    *fault = row->fault;
    if (*fault == ROW_BAD_ID)
        return NULL;
    char digits[ROW_DIGITS_MAX];
    struct text id = row_id(row, digits);
    struct entity *entity = map_find(&step->world->entities, id);
    if (!*fault && !is_in_range(row))
        *fault = ROW_BAD_POSITION;
    if (!*fault && !(entity && is_same(entity, row)))
        *fault = check_texts(row);
    if (*fault) {
        if (entity)
            *ARRAY_ADD(&step->bad_row_entities) = entity;
        return NULL;
    }
    if (!entity)
        entity = entity_new(step->world, id);
    if (row->id_size == 0) {
        entity->has_number = true;
        entity->number = row->number;
    }
    return entity;
}

static inline void prefetch_entity(const char *entity)
{
    __builtin_prefetch(entity, 1);
    __builtin_prefetch(entity + CACHE_LINE_BYTES, 1);
    __builtin_prefetch(entity + 2 * CACHE_LINE_BYTES, 1);
}

/* Waiting for each entity to come from memory would be half of the work. So each remembers which
 * one came a few rows later last time, and that one is fetched meanwhile. */
static inline void look_ahead(struct entity *entity, const void ***earlier)
{
    prefetch_entity(entity->ahead);
    if (**earlier != entity)
        **earlier = entity;
    *earlier = &entity->ahead;
}

/* The walk goes backward through the batch, so that the first valid row seen for an id is the one
 * that counts. Entities go to the new end of the world's list, in the order of their rows.
 *
 * Games list their entities in much the same order each time. This takes rows, down to `stop`, for
 * as long as each is the entity expected, changed in nothing but its position, without touching
 * the hash table. */
__attribute__((always_inline)) static inline void take_expected(struct step *step, size_t stop,
                                                                bool may_skip)
{
    struct row_walk *walk = &step->walk;
    const struct link *end = &step->world->by_report;
    const struct row *rows = step->batch.rows;
    uint32_t step_count = step->world->step_count;
    double time = step->world->time;
    size_t is_y_up = step->world->in_force.file->context.up == UP_Y;
    struct link *link = walk->expected;
    size_t left = walk->left;
    for (; left > stop && link != end; left--, link = link->previous) {
        const struct row *row = &rows[left - 1];
        struct entity *entity = entity_by_report(link);
        if (row->fault || entity->step == step_count || !has_id(entity, row) ||
            !is_same(entity, row))
            break;
        if (may_skip && entity_clears_row(entity, row)) {
            size_t second = 1 + (is_y_up & row->has_height);
            struct point way = {row->pos[0] - entity->pos[0],
                                row->pos[second] - entity->pos[second]};
            entity_move_within_clearance(entity, row, way, time);
        } else if (is_in_range(row)) {
            __builtin_prefetch(entity->nearest);
            __builtin_prefetch(entity->presences.next);
            *ARRAY_ADD(&step->moves) = (struct move){entity, row, true, ROW_VALID};
        } else {
            break;
        }
        entity->step = step_count;
        look_ahead(entity, &walk->lately[left % ROWS_PREFETCHED]);
    }
    if (left == walk->left)
        return;
    struct link *first = link->next;
    list_move_all(walk->taken, first, walk->expected);
    walk->taken = first;
    walk->expected = link;
    walk->left = left;
}

__attribute__((noinline)) static void take_expected_rows(struct step *step, size_t stop)
{
    if (step->is_live)
        take_expected(step, stop, false);
    else
        take_expected(step, stop, true);
}

static void take_unexpected(struct step *step)
{
    struct row_walk *walk = &step->walk;
    const struct row *row = &step->batch.rows[walk->left - 1];
    enum row_fault fault = ROW_VALID;
    struct entity *entity = admit(step, row, &fault);
    bool counts = entity && !step_has_row(step, entity);
    if (counts && !entity->is_new && is_same(entity, row)) {
        walk->expected = &entity->by_report;
        return;
    }
    walk->left--;
    if (!entity)
        reject(step->result, walk->left, fault);
    if (!counts)
        return;
    if (!entity->is_new)
        walk->expected = entity->by_report.previous;
    entity->step = step->world->step_count;
    list_move(walk->taken, &entity->by_report);
    walk->taken = &entity->by_report;
    *ARRAY_ADD(&step->moves) = (struct move){entity, row, false, ROW_VALID};
}

static void mark_teleported(struct step *step, bool is_teleported)
{
    for (size_t i = 0; i < step->batch.teleported_count; i++) {
        struct entity *entity = map_find(&step->world->entities, step->batch.teleported[i]);
        if (entity)
            entity->is_teleported = is_teleported;
        if (entity && is_teleported)
            entity_forget_clearance(entity);
    }
}

/* They are dropped when the step is applied, but make room for its rows now. */
static void mark_gone(struct step *step)
{
    for (size_t i = 0; i < step->batch.gone_count; i++) {
        struct entity *entity = map_find(&step->world->entities, step->batch.gone[i]);
        if (!entity || entity->is_gone)
            continue;
        entity->is_gone = true;
        entity_forget_clearance(entity);
        *ARRAY_ADD(&step->gone) = entity;
        step_reserve(step, -1, 0);
        LIST_EACH(link, &entity->presences)
            step_reserve(step, 0, -1);
    }
}

static void forget_old_zones(struct world *world)
{
    LIST_EACH(link, &world->by_report) {
        entity_by_report(link)->nearest = NULL;
        entity_by_report(link)->warn_clearance = 0;
    }
    world->has_new_zones = false;
}

static void begin_walk(struct row_walk *walk, struct world *world, size_t row_count)
{
    walk->left = row_count;
    walk->expected = world->by_report.previous;
    walk->taken = &world->by_report;
    for (size_t i = 0; row_count && i < ROWS_PREFETCHED; i++) {
        walk->lately[i] = &world->ahead[i];
        if (world->ahead[i])
            prefetch_entity(world->ahead[i]);
    }
}

bool rows_match(struct step *step)
{
    struct world *world = step->world;
    struct row_walk *walk = &step->walk;
    if (step->cursor++ == 0) {
        begin_walk(walk, world, step->batch.row_count);
        if (world->has_new_zones && step->batch.row_count)
            forget_old_zones(world);
        mark_gone(step);
        mark_teleported(step, true);
    }
    while (walk->left > 0) {
        size_t left = walk->left;
        size_t stop = left > ROWS_BETWEEN_PAUSES ? left - ROWS_BETWEEN_PAUSES : 0;
        take_expected_rows(step, stop);
        if (walk->left > stop)
            take_unexpected(step);
        if (step_should_pause(step, left - walk->left + UNEXPECTED_ROW_WORK))
            return false;
    }
    for (size_t i = 0; step->batch.full && i < step->bad_row_entities.count; i++) {
        struct entity *entity = step->bad_row_entities.items[i];
        entity->has_bad_row = !step_has_row(step, entity);
    }
    return true;
}

bool rows_will_drop(const struct step *step, const struct entity *entity)
{
    if (step_has_row(step, entity))
        return false;
    return entity->is_gone || (step->batch.full && !entity->has_bad_row) ||
           (step->drops_overdue && entity_is_overdue(step->world, entity));
}

/* Those with a valid row are all at the new end of the list by now. */
static void drop_unlisted(struct step *step)
{
    LIST_EACH(link, &step->world->by_report) {
        struct entity *entity = entity_by_report(link);
        if (step_has_row(step, entity))
            break;
        if (entity->has_bad_row)
            entity->has_bad_row = false;
        else
            entity_drop(step->world, entity, REASON_GONE);
    }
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
        while (place != &world->by_report &&
               entity_by_report(place)->reported <= refused[i]->reported)
            place = place->next;
        list_insert(place, &refused[i]->by_report);
    }
}

void rows_conclude(struct step *step)
{
    mark_teleported(step, false);
    ARRAY(struct entity *) refused = {0};
    for (size_t i = 0; step->has_refused_move && i < step->moves.count; i++) {
        const struct move *move = &step->moves.items[i];
        if (!move->fault)
            continue;
        reject(step->result, (size_t)(move->row - step->batch.rows), move->fault);
        if (move->entity->is_new)
            entity_free(step->world, move->entity);
        else
            *ARRAY_ADD(&refused) = move->entity;
    }
    if (step->batch.full)
        drop_unlisted(step);
    if (refused.items)
        put_back(step->world, refused.items, refused.count);
    free(refused.items);
}
