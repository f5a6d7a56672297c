#include "tests/engine/reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define EACH_WALKER(name, r)                                                                       \
    for (struct walker * (name) = (r)->walkers; (name) < (r)->walkers + SCENE_ENTITIES; (name)++)

struct reference *reference_new(const struct plan *file, double now)
{
    struct reference *r = memory_new(1, sizeof *r);
    r->file = r->plan = *file;
    r->now = now;
    return r;
}

void reference_free(struct reference *reference)
{
    free(reference->log.list.items);
    free(reference);
}

static struct point ground(const struct reference *r, const struct row *row)
{
    return (struct point){row->pos[0], row->pos[row->has_height && r->plan.up == UP_Y ? 2 : 1]};
}

static double height(const struct reference *r, const struct row *row)
{
    return row->pos[r->plan.up == UP_Y ? 1 : 2];
}

static double distance(const struct reference *r, const struct walker *walker, size_t z)
{
    return figure_distance(r->plan.zones[z].figure, ground(r, &walker->row));
}

static bool is_active(const struct plan_zone *zone)
{
    return zone->figure && !zone->parts[PART_DISABLED];
}

static void tell_world(struct reference *r, enum event_type type)
{
    log_add(&r->log, &(struct event){.type = type, .world = "w", .time = r->time});
}

static void tell(struct reference *r, size_t z, const struct walker *walker, struct event event)
{
    const double *parts = r->plan.zones[z].parts;
    char id[] = {'z', (char)('0' + z), 0};
    char name[] = {'n', (char)('0' + (int)parts[PART_NAME]), 0}, value[] = {'v', name[1], 0};
    event.zone = &(struct zone){
        .id = id,
        .owner = parts[PART_OWNER] ? plan_factions[(int)parts[PART_OWNER] - 1] : NULL,
        .name = parts[PART_NAME] < 0 ? NULL : name,
        .meta = &(struct meta_pair){"key", value},
        .meta_count = parts[PART_NAME] >= 0,
    };
    event.world = "w";
    event.time = r->time;
    if (walker) {
        event.entity = text_of(walker->id);
        event.faction = text_of(walker->row.faction);
        event.kind = text_of(walker->row.kind);
        event.label = text_of(walker->row.label);
        event.pos = walker->row.pos;
        event.pos_count = walker->row.has_height ? 3 : 2;
        event.distance = distance(r, walker, z);
    }
    log_add(&r->log, &event);
}

static void set_level(struct reference *r, struct walker *walker, size_t z, enum level to,
                      enum reason reason)
{
    struct stay *stay = &walker->stays[z];
    enum event_type type = to > stay->level   ? EVENT_ENTER
                           : to < stay->level ? EVENT_EXIT
                                              : EVENT_CHANGE;
    tell(r, z, walker,
         (struct event){.type = type,
                        .from = stay->level,
                        .to = to,
                        .relation = stay->relation,
                        .reason = reason});
    stay->level = to;
}

static enum relation relation_of(const struct reference *r, const struct walker *walker, size_t z)
{
    const struct plan *plan = &r->plan;
    int owner = (int)plan->zones[z].parts[PART_OWNER] - 1, faction = -1;
    for (int i = 0; i < PLAN_FACTIONS; i++)
        if (strcmp(plan_factions[i], walker->row.faction) == 0)
            faction = i;
    if (plan->zones[z].parts[PART_GUEST] == (double)(walker - r->walkers + 1))
        return RELATION_FRIENDLY;
    if (owner >= 0 && faction >= 0 && plan->lists[owner][faction])
        return plan->lists[owner][faction];
    if (owner >= 0 && owner == faction)
        return RELATION_FRIENDLY;
    if (faction >= 0 && plan->lists[PLAN_ANY][faction])
        return plan->lists[PLAN_ANY][faction];
    if (owner >= 0 && plan->others[owner])
        return plan->others[owner];
    return plan->others[PLAN_ANY] ? plan->others[PLAN_ANY] : RELATION_NEUTRAL;
}

static enum level level_of(const struct reference *r, const struct walker *walker, size_t z)
{
    const struct plan_zone *zone = &r->plan.zones[z];
    enum level was = walker->stays[z].level;
    double ring = zone->parts[PART_RING], margin = zone->parts[PART_MARGIN];
    double wider = was == LEVEL_OUTSIDE ? 0 : margin, h = height(r, &walker->row);
    if (walker->row.has_height && (h < zone->min - wider || h > zone->max + wider))
        return LEVEL_OUTSIDE;
    double d = distance(r, walker, z);
    if (d <= 0 || (was == LEVEL_INSIDE && d <= margin))
        return LEVEL_INSIDE;
    if (ring > 0 && (d <= ring || (was != LEVEL_OUTSIDE && d <= ring + margin)))
        return LEVEL_RING;
    return LEVEL_OUTSIDE;
}

static enum level peak_of(const struct reference *r, const struct row *from, const struct row *to,
                          size_t z)
{
    const struct plan_zone *zone = &r->plan.zones[z];
    struct point ends[2] = {ground(r, from), ground(r, to)}, a = ends[0], b = ends[1];
    double heights[2] = {height(r, from), height(r, to)};
    if (from->has_height && to->has_height) {
        if (fmax(heights[0], heights[1]) < zone->min || fmin(heights[0], heights[1]) > zone->max)
            return LEVEL_OUTSIDE;
        for (size_t i = 0; i < 2; i++) {
            double allowed = fmin(fmax(heights[i], zone->min), zone->max);
            if (allowed == heights[i])
                continue;
            double share = (allowed - heights[0]) / (heights[1] - heights[0]);
            ends[i] = (struct point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
        }
    }
    double d = figure_approach(zone->figure, ends[0], ends[1]);
    return d <= 0 ? LEVEL_INSIDE : d <= zone->parts[PART_RING] ? LEVEL_RING : LEVEL_OUTSIDE;
}

static bool has_dwelt(const struct reference *r, const struct stay *stay, size_t z)
{
    return stay->is_hostile && r->time - stay->since >= r->plan.zones[z].parts[PART_DWELL];
}

/* `from` is where its path starts, if it has one. */
static void judge(struct reference *r, struct walker *walker, size_t z, const struct row *from,
                  bool new_faction, enum reason reason)
{
    const struct plan_zone *zone = &r->plan.zones[z];
    struct stay *stay = &walker->stays[z];
    enum level level = level_of(r, walker, z);
    enum level peak = from ? peak_of(r, from, &walker->row, z) : LEVEL_OUTSIDE;
    enum relation before = stay->relation;
    stay->relation = relation_of(r, walker, z);
    bool is_foe = stay->relation == RELATION_ENEMY &&
                  (!zone->parts[PART_KIND] || strcmp(walker->row.kind, "heli") == 0);
    if (peak > level && peak > stay->level) {
        set_level(r, walker, z, peak, REASON_CROSSED);
        set_level(r, walker, z, level, REASON_CROSSED);
        if (is_foe && (zone->parts[PART_DWELL] == 0 || has_dwelt(r, stay, z)))
            stay->crossed = peak;
    } else if (level != stay->level) {
        set_level(r, walker, z, level, reason);
    } else if (level != LEVEL_OUTSIDE && (new_faction || before != stay->relation)) {
        set_level(r, walker, z, level, reason == REASON_EDIT ? REASON_EDIT : REASON_FACTION);
    }
    if (!stay->is_hostile)
        stay->since = r->time;
    stay->is_hostile = is_foe && level != LEVEL_OUTSIDE;
}

static void leave(struct reference *r, struct walker *walker, size_t z, enum reason reason)
{
    if (walker->stays[z].level != LEVEL_OUTSIDE)
        set_level(r, walker, z, LEVEL_OUTSIDE, reason);
    walker->stays[z] = (struct stay){0};
}

static void drop(struct reference *r, struct walker *walker, enum reason reason)
{
    for (size_t z = 0; z < PLAN_ZONES; z++)
        leave(r, walker, z, reason);
    walker->exists = false;
}

static void clear(struct reference *r, size_t z, enum reason reason)
{
    if (r->sirens[z].is_open)
        tell(r, z, NULL, (struct event){.type = EVENT_CLEAR, .reason = reason});
    r->sirens[z] = (struct siren){0};
}

static void sound(struct reference *r, size_t z)
{
    struct siren *siren = &r->sirens[z];
    struct event event = {.distance = INFINITY};
    const struct walker *named = NULL;
    enum level deepest = LEVEL_OUTSIDE;
    bool has_stayer = false, has_crosser = false;
    EACH_WALKER(walker, r)
    {
        struct stay *stay = &walker->stays[z];
        enum level level = stay->crossed           ? stay->crossed
                           : has_dwelt(r, stay, z) ? stay->level
                                                   : LEVEL_OUTSIDE;
        has_stayer |= has_dwelt(r, stay, z);
        has_crosser |= stay->crossed != LEVEL_OUTSIDE;
        stay->crossed = LEVEL_OUTSIDE;
        event.intruders += level != LEVEL_OUTSIDE;
        if (level == LEVEL_OUTSIDE || level < deepest)
            continue;
        double d = distance(r, walker, z);
        if (level == deepest && fabs(d - event.distance) < 1e-9) {
            named = NULL;
        } else if (level > deepest || d < event.distance) {
            named = walker;
            deepest = level;
            event.distance = d;
        }
    }
    event.type = EVENT_ALARM;
    if (event.intruders && !siren->is_open)
        tell(r, z, named, event);
    event.type = EVENT_BREACH;
    if (deepest == LEVEL_INSIDE && !siren->is_breached)
        tell(r, z, named, event);
    siren->is_open |= event.intruders > 0;
    siren->is_breached |= deepest == LEVEL_INSIDE;
    if (has_crosser || !siren->is_quiet)
        siren->quiet_since = r->time;
    siren->is_quiet = siren->is_open && !has_stayer;
    if (siren->is_quiet && r->time - siren->quiet_since >= r->plan.zones[z].parts[PART_HOLD])
        clear(r, z, REASON_QUIET);
}

static void sound_all(struct reference *r)
{
    for (size_t z = 0; z < PLAN_ZONES; z++)
        if (is_active(&r->plan.zones[z]))
            sound(r, z);
}

static void end_step(struct reference *r)
{
    EACH_WALKER(walker, r)
    if (walker->exists && r->plan.timeout > 0 && r->time - walker->reported > r->plan.timeout)
        drop(r, walker, REASON_TIMEOUT);
    sound_all(r);
}

static void revise(struct reference *r)
{
    struct plan next = overlay_apply(&r->current, &r->file);
    for (size_t z = 0; z < PLAN_ZONES; z++) {
        if (is_active(&next.zones[z]) &&
            next.zones[z].parts[PART_OWNER] == r->plan.zones[z].parts[PART_OWNER])
            continue;
        EACH_WALKER(walker, r)
        leave(r, walker, z, REASON_EDIT);
        clear(r, z, REASON_EDIT);
    }
    r->plan = next;
    EACH_WALKER(walker, r)
    for (size_t z = 0; walker->exists && z < PLAN_ZONES; z++)
        if (is_active(&r->plan.zones[z]))
            judge(r, walker, z, NULL, false, REASON_EDIT);
    sound_all(r);
}

static void empty(struct reference *r, enum reason reason)
{
    EACH_WALKER(walker, r)
    drop(r, walker, reason);
    for (size_t z = 0; z < PLAN_ZONES; z++)
        clear(r, z, reason);
    r->has_clock = false;
    r->time = 0;
}

static void reset(struct reference *r, struct overlay kept)
{
    empty(r, REASON_RESET);
    r->current = r->fresh = kept;
    revise(r);
}

static bool lists(const struct text *ids, size_t count, const char *id)
{
    for (size_t i = 0; i < count; i++)
        if (text_is(ids[i], id))
            return true;
    return false;
}

static void move(struct reference *r, struct walker *walker, const struct row *row, bool is_listed)
{
    struct row from = walker->row;
    struct point a = ground(r, &from), b = ground(r, row);
    double length = sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    double speed = r->plan.max_speed;
    bool is_teleport =
        is_listed || (speed > 0 && length > speed * fmax(1, r->time - walker->reported));
    enum reason reason = !walker->exists ? REASON_APPEARED
                         : is_teleport   ? REASON_TELEPORTED
                                         : REASON_MOVED;
    bool new_faction = walker->exists && strcmp(from.faction, row->faction) != 0;
    walker->exists = true;
    walker->row = *row;
    walker->reported = r->time;
    for (size_t z = 0; z < PLAN_ZONES; z++)
        if (is_active(&r->plan.zones[z]))
            judge(r, walker, z, reason == REASON_MOVED && speed > 0 ? &from : NULL, new_faction,
                  reason);
}

static void apply_rows(struct reference *r, const struct batch *batch)
{
    const struct row *last[SCENE_ENTITIES] = {0};
    bool is_listed[SCENE_ENTITIES] = {0};
    r->accepted = 0;
    for (const struct row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        uint64_t n = row->id_size ? strtoull(row->id + (row->id[0] == 'p'), NULL, 10) : row->number;
        snprintf(r->walkers[n - 1].id, sizeof r->walkers->id, "%s%d", n % 5 ? "" : "p", (uint8_t)n);
        is_listed[n - 1] = true;
        if (!row->fault && fabs(row->pos[0]) <= 1e9 && fabs(row->pos[1]) <= 1e9 &&
            !strpbrk(row->faction, "*\xff")) {
            last[n - 1] = row;
            r->accepted++;
        }
    }
    EACH_WALKER(walker, r)
    {
        ptrdiff_t i = walker - r->walkers;
        if (lists(batch->gone, batch->gone_count, walker->id) || (batch->full && !is_listed[i]))
            drop(r, walker, REASON_GONE);
        if (last[i])
            move(r, walker, last[i], lists(batch->teleported, batch->teleported_count, walker->id));
    }
}

static enum outcome check_clock(const struct reference *r, const struct batch *batch)
{
    if (r->has_clock && r->has_time != batch->has_time)
        return r->has_time ? OUTCOME_TIME_MISSING : OUTCOME_TIME_UNEXPECTED;
    return r->has_clock && r->has_time && batch->time < r->time ? OUTCOME_STALE_TIME : OUTCOME_DONE;
}

static enum outcome step(struct reference *r, const struct batch *batch)
{
    bool other_run = batch->run.size && !text_is(batch->run, r->run);
    if (other_run && r->is_online && text_is(batch->run, r->previous_run))
        return OUTCOME_STALE_RUN;
    if (other_run && (*r->run || check_clock(r, batch) != OUTCOME_DONE))
        reset(r, r->is_online ? r->lasting : r->fresh);
    if (check_clock(r, batch) != OUTCOME_DONE)
        return check_clock(r, batch);
    if (other_run) {
        memcpy(r->previous_run, r->run, sizeof r->run);
        snprintf(r->run, sizeof r->run, "%.*s", TEXT_ARGS(batch->run));
    }
    if (!r->has_clock)
        r->origin = r->now;
    r->has_clock = true;
    r->has_time = batch->has_time;
    r->time = batch->has_time ? batch->time : r->now - r->origin;
    if (!r->is_online)
        tell_world(r, EVENT_ONLINE);
    r->is_online = true;
    r->last_batch = r->now;
    apply_rows(r, batch);
    end_step(r);
    return OUTCOME_DONE;
}

static void tick(struct reference *r)
{
    if (r->is_online && r->now - r->last_batch >= RIG_OFFLINE_AFTER) {
        tell_world(r, EVENT_OFFLINE);
        empty(r, REASON_OFFLINE);
        r->is_online = false;
        r->fresh = r->lasting;
    } else if (r->has_clock && !r->has_time) {
        end_step(r);
    }
}

static enum outcome edit(struct reference *r, const struct act *act)
{
    bool is_known = r->plan.zones[act->zone].figure != NULL;
    if (act->type == ACT_DELETE && !is_known)
        return OUTCOME_UNKNOWN_ZONE;
    if (act->type == ACT_SET && !is_known && !(act->given & 1U << PART_SHAPE))
        return OUTCOME_INVALID_ZONE;
    struct overlay seen = r->current;
    overlay_edit(&r->current, &seen, &r->file, act);
    overlay_edit(&r->fresh, &seen, &r->file, act);
    if (!act->transient)
        overlay_edit(&r->lasting, &seen, &r->file, act);
    revise(r);
    return OUTCOME_DONE;
}

enum outcome reference_perform(struct reference *reference, const struct act *act)
{
    struct reference *r = reference;
    r->now += act->seconds;
    if (r->has_clock && !r->has_time)
        r->time = r->now - r->origin;
    switch (act->type) {
    case ACT_BATCH:
        return step(r, &act->batch);
    case ACT_WAIT:
        tick(r);
        break;
    case ACT_RESET:
        if (act->all_edits)
            r->lasting = (struct overlay){0};
        reset(r, r->lasting);
        break;
    case ACT_RELOAD:
        r->file = *act->plan;
        revise(r);
        break;
    default:
        return edit(r, act);
    }
    return OUTCOME_DONE;
}
