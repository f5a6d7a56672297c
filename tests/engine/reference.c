#include "tests/engine/reference.h"

#include <math.h>
#include <stdlib.h>

enum { ALL_ZONES = (1 << SPEC_ZONES) - 1 };

struct reference *reference_new(const struct spec *file, double now)
{
    struct reference *r = memory_new(1, sizeof *r);
    r->file = r->spec = *file;
    r->now = now;
    return r;
}

void reference_free(struct reference *reference)
{
    free(reference->log.list.items);
    free(reference);
}

static void tell_world(struct reference *r, enum event_type type)
{
    log_add(&r->log, &(struct event){.type = type, .world = "w", .time = r->time});
}

static bool is_armed(const struct reference *r, size_t z)
{
    int minute = (int)floor((r->has_date ? r->date : r->now) / 60) % (24 * 60);
    switch ((int)r->spec.zones[z].parts[PART_ARMED]) {
    case SPEC_EVEN_MINUTES:
        return minute < SPEC_SCHEDULE_MINUTES && minute % 2 == 0;
    case SPEC_LATE_MINUTES:
        return minute < SPEC_SCHEDULE_MINUTES && minute >= r->spec.late_minute;
    default:
        return r->spec.zones[z].parts[PART_ARMED] == SPEC_ARMED;
    }
}

/* Returns whether that changes a zone where someone is present or an alarm is open. */
static bool read_schedules(struct reference *r)
{
    bool matters = false;
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        if (r->zones[z].is_armed == is_armed(r, z))
            continue;
        r->zones[z].is_armed ^= true;
        matters |= r->zones[z].is_open;
        EACH_ENTITY(entity, r)
        matters |= entity->in[z].level != LEVEL_OUTSIDE;
    }
    return matters;
}

static void forget_steps(struct reference *r)
{
    EACH_ENTITY(entity, r)
    {
        entity->existed = entity->exists;
        entity->before = entity->row;
        entity->has_row = entity->has_path = entity->may_warn = false;
    }
}

static void drop(struct reference *r, struct ref_entity *entity, enum reason reason)
{
    for (size_t z = 0; z < SPEC_ZONES; z++)
        ref_leave(r, entity, z, reason);
    memset(entity->warned, 0, sizeof entity->warned);
    entity->exists = entity->existed = false;
}

static void empty(struct reference *r, enum reason reason)
{
    EACH_ENTITY(entity, r)
    drop(r, entity, reason);
    for (size_t z = 0; z < SPEC_ZONES; z++)
        ref_close(r, z, reason);
    r->has_clock = r->has_date = r->is_restored = false;
    r->time = 0;
}

/* Puts the edits in force, and gives every entity its levels. */
static void apply_edits(struct reference *r)
{
    struct spec next = reference_edits_spec(&r->edits, &r->file);
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        int anchor = ref_anchor_of(&next.zones[z]);
        bool closes = !ref_is_active(&next.zones[z]) ||
                      next.zones[z].parts[PART_OWNER] != r->spec.zones[z].parts[PART_OWNER];
        EACH_ENTITY(entity, r)
        if (closes || (anchor >= 0 && !r->entities[anchor].exists))
            ref_leave(r, entity, z, REASON_EDIT);
        if (closes)
            ref_close(r, z, REASON_EDIT);
        if (anchor >= 0)
            r->zones[z].anchor = r->entities[anchor].row;
    }
    r->spec = next;
    read_schedules(r);
    EACH_ENTITY(entity, r)
    if (entity->exists)
        ref_judge(r, entity, ALL_ZONES, REASON_EDIT);
}

static enum engine_status make_edit(struct reference *r, const struct act *act)
{
    struct reference_mission mission = {r->is_online,  r->was_restarted, r->now,
                                        r->last_batch, r->run,           r->previous_run};
    return reference_edits_make(&r->edits, &r->file, act, mission);
}

static void change_owner(struct reference *r, size_t z, const char *faction, unsigned waiting)
{
    struct act act = {.type = ACT_SET,
                      .zone = z,
                      .given = 1U << PART_OWNER,
                      .transient =
                          !spec_captures[(int)r->spec.zones[z].parts[PART_CAPTURE]].lasting,
                      .batch.run = text_of(r->run)};
    for (size_t f = 0; f < SPEC_FACTIONS; f++)
        if (strcmp(spec_factions[f], faction) == 0)
            act.values.parts[PART_OWNER] = (double)f + 1;
    make_edit(r, &act);
    apply_edits(r);
    for (size_t other = 0; other < SPEC_ZONES; other++)
        if (ref_is_active(&r->spec.zones[other]) && !(waiting & 1U << other))
            ref_decide(r, other, false);
}

static void decide_all(struct reference *r)
{
    const char *capturers[SPEC_ZONES] = {0};
    unsigned captured = 0;
    for (size_t z = 0; z < SPEC_ZONES; z++)
        if (ref_is_active(&r->spec.zones[z]) && (capturers[z] = ref_decide(r, z, true)))
            captured |= 1U << z;
    forget_steps(r);
    for (size_t z = 0; z < SPEC_ZONES; z++)
        if (capturers[z])
            change_owner(r, z, capturers[z], captured &= ~(1U << z));
}

static void revise(struct reference *r)
{
    apply_edits(r);
    decide_all(r);
}

static bool lists(const struct text *ids, size_t count, const char *id)
{
    for (size_t i = 0; i < count; i++)
        if (text_is(ids[i], id))
            return true;
    return false;
}

/* Returns the reason for its events. */
static enum reason move(struct reference *r, struct ref_entity *entity, const struct row *row,
                        bool is_listed)
{
    struct point a = ref_spot(r, &entity->row).at, b = ref_spot(r, row).at;
    double length = sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    double seconds = r->time - entity->reported, limit = r->spec.max_speed;
    bool has_last = entity->exists && entity->has_last_step;
    bool is_too_fast = limit > 0 && length > limit * fmax(1, seconds) && !entity->is_restored;
    bool keeps_pace =
        length == 0 ||
        (has_last && length / fmax(1, seconds) <=
                         4.000001 * (entity->last_length / fmax(0.1, entity->last_seconds)));
    enum reason reason = !entity->exists            ? REASON_APPEARED
                         : is_listed || is_too_fast ? REASON_TELEPORTED
                                                    : REASON_MOVED;
    entity->has_row = true;
    entity->has_path =
        reason == REASON_MOVED && !entity->is_restored && (limit > 0 || (limit < 0 && keeps_pace));
    entity->may_warn =
        entity->has_path && seconds > 0 && (!has_last || seconds >= entity->last_seconds / 2);
    entity->seconds = entity->last_seconds = seconds;
    entity->last_length = length;
    entity->has_last_step = entity->exists && !is_listed;
    entity->exists = true;
    entity->is_restored = false;
    entity->row = *row;
    entity->reported = r->time;
    return reason;
}

static bool is_same_place(const struct row *a, const struct row *b)
{
    return a->pos[0] == b->pos[0] && a->pos[1] == b->pos[1] && a->pos[2] == b->pos[2] &&
           a->has_height == b->has_height && a->heading == b->heading;
}

/* Returns the mask of the zones that follow an entity. */
static unsigned place_zones(struct reference *r, const bool *had_entity, const enum reason *drops)
{
    unsigned following = 0;
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        int anchor = ref_anchor_of(&r->spec.zones[z]);
        if (anchor < 0 || !ref_is_active(&r->spec.zones[z]))
            continue;
        following |= 1U << z;
        bool is_placed = r->entities[anchor].exists && !drops[anchor];
        r->zones[z].lost_anchor = had_entity[anchor] && !is_placed;
        if (is_placed)
            r->zones[z].anchor = r->entities[anchor].row;
    }
    return following;
}

static void pick_rows(struct reference *r, const struct batch *batch, const struct row **last,
                      bool *is_listed)
{
    for (size_t i = 0; i < batch->row_count; i++) {
        const struct row *row = &batch->rows[i];
        uint64_t n = row->id_size ? strtoull(row->id + (row->id[0] == 'p'), NULL, 10) : row->number;
        snprintf(r->entities[n - 1].id, sizeof r->entities->id, "%s%d", n % 5 ? "" : "p",
                 (uint8_t)n);
        is_listed[n - 1] = true;
        if (!row->fault && fabs(row->pos[0]) <= 1e9 && fabs(row->pos[1]) <= 1e9 &&
            !strpbrk(row->faction, "*\xff")) {
            last[n - 1] = row;
            r->accepted++;
        }
    }
}

static void apply_batch(struct reference *r, const struct batch *batch, double timeout)
{
    const struct row *last[SCENE_ENTITIES] = {0};
    bool is_listed[SCENE_ENTITIES] = {0}, had_entity[SCENE_ENTITIES];
    enum reason reasons[SCENE_ENTITIES] = {0}, drops[SCENE_ENTITIES] = {0};
    pick_rows(r, batch, last, is_listed);
    EACH_ENTITY(entity, r)
    {
        ptrdiff_t i = entity - r->entities;
        had_entity[i] = entity->exists;
        ref_judge(r, entity, 0, REASON_NONE);
        if (lists(batch->gone, batch->gone_count, entity->id))
            drop(r, entity, REASON_GONE);
        if (last[i])
            reasons[i] = move(r, entity, last[i],
                              lists(batch->teleported, batch->teleported_count, entity->id));
        else if (batch->full && !is_listed[i])
            drops[i] = REASON_GONE;
        else if (timeout > 0 && r->time - entity->reported > timeout)
            drops[i] = REASON_TIMEOUT;
    }
    unsigned following = place_zones(r, had_entity, drops);
    EACH_ENTITY(entity, r)
    if (drops[entity - r->entities])
        drop(r, entity, drops[entity - r->entities]);
    EACH_ENTITY(entity, r)
    if (entity->has_row)
        ref_judge(r, entity, ALL_ZONES, reasons[entity - r->entities]);
    else if (entity->exists)
        ref_judge(r, entity, following, REASON_ANCHOR);
    decide_all(r);
}

static void restart_timers(struct reference *r)
{
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        r->zones[z].quiet_since = r->zones[z].capture_since = r->time;
        EACH_ENTITY(entity, r)
        {
            entity->reported = r->time;
            if (!entity->in[z].as_intruder)
                entity->in[z].since = r->time;
        }
    }
}

static enum engine_status check_clock(const struct reference *r, const struct batch *batch)
{
    if (r->has_clock && r->has_time != batch->has_time)
        return r->has_time ? ENGINE_TIME_MISSING : ENGINE_TIME_UNEXPECTED;
    return r->has_clock && r->has_time && batch->time < r->time ? ENGINE_STALE_TIME : ENGINE_OK;
}

static enum engine_status step(struct reference *r, const struct batch *batch)
{
    bool other_run = batch->run.size && !text_is(batch->run, r->run);
    if (other_run && r->is_online && text_is(batch->run, r->previous_run))
        return ENGINE_STALE_RUN;
    bool is_new = other_run && (*r->run || check_clock(r, batch) != ENGINE_OK);
    if (is_new)
        empty(r, REASON_RESET);
    if (check_clock(r, batch) != ENGINE_OK)
        return check_clock(r, batch);
    struct spec before = r->spec;
    reference_edits_note_batch(&r->edits, other_run ? batch->run : (struct text){0}, is_new,
                               r->now);
    struct spec after = reference_edits_spec(&r->edits, &r->file);
    if (!scene_same_spec(&before, &after)) {
        apply_edits(r);
        for (size_t z = 0; z < SPEC_ZONES; z++)
            if (ref_is_active(&r->spec.zones[z]))
                ref_decide(r, z, false);
    }
    if (other_run) {
        memcpy(r->previous_run, r->run, sizeof r->run);
        snprintf(r->run, sizeof r->run, "%.*s", TEXT_ARGS(batch->run));
    }
    if (!r->has_clock)
        r->origin = r->now;
    r->has_clock = true;
    r->has_time = batch->has_time;
    r->time = batch->has_time ? batch->time : fmax(r->time, r->now - r->origin);
    r->has_date |= batch->has_date;
    r->date = batch->has_date ? batch->date : r->date;
    if (r->is_restored && r->has_time)
        restart_timers(r);
    if (!r->is_online)
        tell_world(r, EVENT_ONLINE);
    r->is_online = true;
    r->is_restored = r->was_restarted = false;
    r->last_batch = r->now;
    r->accepted = 0;
    read_schedules(r);
    apply_batch(r, batch, r->spec.timeout);
    return ENGINE_OK;
}

static void tick(struct reference *r)
{
    bool runs_on_now = r->has_clock && !r->has_time;
    if (r->is_online && r->now - r->last_batch >= HARNESS_OFFLINE_AFTER) {
        tell_world(r, EVENT_OFFLINE);
        empty(r, REASON_OFFLINE);
        r->is_online = false;
    } else if (read_schedules(r) || runs_on_now) {
        apply_batch(r, &(struct batch){0}, runs_on_now ? r->spec.timeout : 0);
    }
}

enum engine_status reference_perform(struct reference *reference, const struct act *act)
{
    struct reference *r = reference;
    r->now += act->seconds;
    if (r->has_clock && !r->has_time)
        r->time = fmax(r->time, r->now - r->origin);
    forget_steps(r);
    enum engine_status status = ENGINE_OK;
    switch (act->type) {
    case ACT_BATCH:
        return step(r, &act->batch);
    case ACT_WAIT:
        tick(r);
        return ENGINE_OK;
    case ACT_RESET:
        empty(r, REASON_RESET);
        reference_edits_reset(&r->edits, act->all_edits);
        break;
    case ACT_RELOAD:
        reference_edits_reload(&r->edits, &r->file, act->spec);
        r->file = *act->spec;
        break;
    default:
        status = make_edit(r, act);
    }
    if (status == ENGINE_OK)
        revise(r);
    return status;
}

static const char *restart_entity(struct reference *r, struct ref_entity *entity,
                                  const struct world_view *world, bool is_clean)
{
    bool is_present = false, is_exact = is_clean;
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        int anchor = ref_is_active(&r->spec.zones[z]) ? ref_anchor_of(&r->spec.zones[z]) : -1;
        is_present |= entity->in[z].level != LEVEL_OUTSIDE;
        is_exact |= anchor == entity - r->entities;
        entity->in[z].is_new = entity->warned[z].has_been = false;
        entity->in[z].since = -INFINITY;
    }
    entity->exists &= is_exact || is_present;
    entity->is_restored = true;
    entity->has_last_step = false;
    struct entity_view found = {0};
    if (query_entity(world, text_of(entity->id), &found) != entity->exists)
        return entity->exists ? "an entity was lost" : "an entity was kept that is in no zone";
    if (!entity->exists)
        return NULL;
    struct row stored = entity->row;
    stored.has_height = found.pos_count == 3;
    stored.heading = (float)found.heading;
    memcpy(stored.pos, found.pos, sizeof stored.pos);
    if (is_exact && !is_same_place(&stored, &entity->row))
        return "a position was lost";
    entity->row = stored;
    return NULL;
}

const char *reference_restart(struct reference *reference, const struct world_view *world,
                              bool is_clean)
{
    struct reference *r = reference;
    if (world->time > r->time || world->has_own_date != r->has_date ||
        (r->has_date && floor(world->date / 60) != floor(r->date / 60)))
        return "the clock or the date is another";
    r->time = world->time;
    r->origin = r->now - r->time;
    r->last_batch = r->now;
    r->is_restored = r->was_restarted = true;
    const char *fault = NULL;
    EACH_ENTITY(entity, r)
    fault = fault ? fault : restart_entity(r, entity, world, is_clean);
    for (size_t z = 0; z < SPEC_ZONES && !fault; z++) {
        r->zones[z].announced = -INFINITY;
        EACH_ENTITY(entity, r)
        if (entity->in[z].level && entity->in[z].level != ref_level(r, entity, z))
            fault = "a stored position does not give the stored level";
    }
    restart_timers(r);
    return fault;
}

bool reference_is_settled(const struct reference *reference)
{
    for (size_t i = 0; i < SCENE_ENTITIES; i++) {
        const struct ref_entity *entity = &reference->entities[i];
        for (size_t z = 0; entity->exists && z < SPEC_ZONES; z++)
            if (entity->in[z].level != ref_level(reference, entity, z))
                return false;
    }
    return true;
}
