#include "tests/engine/reference_edits.h"

#include <assert.h>
#include <math.h>

static void copy_parts(struct spec_zone *to, const struct spec_zone *from, unsigned parts)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (parts & 1U << part)
            to->parts[part] = from->parts[part];
    if (parts & 1U << PART_SHAPE)
        to->figure = from->figure;
    if (parts & 1U << PART_HEIGHT) {
        to->min = from->min;
        to->max = from->max;
    }
}

static struct spec_zone zone_of(const struct edited_spec_zone *edit, const struct spec_zone *filed)
{
    struct spec_zone zone = {.parts[PART_NAME] = -1, .min = -INFINITY, .max = INFINITY};
    if (!edit->hides_file && filed->figure)
        zone = *filed;
    copy_parts(&zone, &edit->values, edit->given);
    return zone;
}

struct spec reference_edits_spec(const struct reference_edits *edits, const struct spec *file)
{
    struct spec spec = *file;
    for (size_t i = 0; i < SPEC_ZONES; i++)
        spec.zones[i] = zone_of(&edits->current.zones[i], &file->zones[i]);
    for (size_t owner = 0; owner <= SPEC_FACTIONS; owner++)
        for (size_t faction = 0; faction < SPEC_FACTIONS; faction++)
            if (edits->current.lists[owner][faction])
                spec.lists[owner][faction] = edits->current.lists[owner][faction];
    return spec;
}

static void play(struct edited_spec *spec, const struct reference_edit *edit)
{
    const struct act *act = &edit->act;
    struct edited_spec_zone *zone = &spec->zones[act->zone];
    if (act->type == ACT_RELATION)
        spec->lists[act->owner][act->faction] = act->relation;
    else if (edit->starts_afresh)
        *zone = (struct edited_spec_zone){.hides_file = edit->hides_file};
    if (act->type == ACT_SET) {
        copy_parts(&zone->values, &act->values, act->given);
        zone->given = (zone->given | act->given) & ~act->taken;
    }
}

static bool have_one_subject(const struct act *a, const struct act *b)
{
    if (a->type == ACT_RELATION || b->type == ACT_RELATION)
        return a->type == b->type && a->owner == b->owner && a->faction == b->faction;
    return a->zone == b->zone;
}

/* `spec` with the edits that name `run`, and those without a run that wait past `start`. A lasting
 * edit goes again over those that it came after. */
static struct edited_spec replay(const struct reference_edits *edits, struct edited_spec spec,
                                 struct text run, double start)
{
    for (size_t i = 0; i < edits->waiting_count; i++) {
        const struct reference_edit *edit = &edits->waiting[i];
        if (!edit->act.transient || !(*edit->run ? text_is(run, edit->run) : start < edit->until))
            continue;
        play(&spec, edit);
        for (size_t j = i + 1; j < edits->waiting_count; j++)
            if (!edits->waiting[j].act.transient &&
                have_one_subject(&edit->act, &edits->waiting[j].act))
                play(&spec, &edits->waiting[j]);
    }
    return spec;
}

/* Drops the waiting edits about `subject` or, for NULL, the transient ones that name no run. */
static void stop_waiting(struct reference_edits *edits, const struct act *subject)
{
    size_t kept = 0;
    for (size_t i = 0; i < edits->waiting_count; i++) {
        const struct reference_edit *edit = &edits->waiting[i];
        if (subject ? !have_one_subject(subject, &edit->act)
                    : *edit->run || (!edit->act.transient && kept > 0))
            edits->waiting[kept++] = *edit;
    }
    edits->waiting_count = kept;
}

static double kept_until(struct reference_mission mission)
{
    if (!mission.is_online || mission.was_restarted)
        return INFINITY;
    double silence = mission.now - mission.last_batch;
    return silence >= 1 ? mission.now + silence : -INFINITY;
}

enum engine_status reference_edits_make(struct reference_edits *edits, const struct spec *file,
                                        const struct act *act, struct reference_mission mission)
{
    struct text run = act->transient ? act->batch.run : (struct text){0};
    bool is_dormant = run.size && !text_is(run, mission.run);
    if (is_dormant && text_is(run, mission.previous_run))
        return ENGINE_STALE_RUN;
    struct edited_spec seen =
        is_dormant ? replay(edits, edits->lasting, run, INFINITY) : edits->current;
    bool is_known = zone_of(&seen.zones[act->zone], &file->zones[act->zone]).figure != NULL;
    if (act->type == ACT_DELETE && !is_known)
        return ENGINE_UNKNOWN_ZONE;
    if (act->type == ACT_SET && !is_known && !(act->given & 1U << PART_SHAPE))
        return ENGINE_INVALID_ZONE;

    struct reference_edit edit = {.act = *act,
                                  .starts_afresh = act->type != ACT_SET || !is_known,
                                  .hides_file = act->type == ACT_DELETE
                                                    ? file->zones[act->zone].figure != NULL
                                                    : seen.zones[act->zone].hides_file,
                                  .until = run.size ? -INFINITY : kept_until(mission)};
    if (is_dormant)
        snprintf(edit.run, sizeof edit.run, "%.*s", TEXT_ARGS(run));
    else
        play(&edits->current, &edit);
    if (!act->transient)
        play(&edits->lasting, &edit);
    if (!act->transient && edit.starts_afresh) {
        stop_waiting(edits, act);
    } else {
        assert(edits->waiting_count < REFERENCE_WAITING_MAX);
        edits->waiting[edits->waiting_count++] = edit;
    }
    return ENGINE_OK;
}

void reference_edits_note_batch(struct reference_edits *edits, struct text new_run,
                                bool is_new_mission, double now)
{
    if (new_run.size) {
        edits->current = replay(edits, is_new_mission ? edits->lasting : edits->current, new_run,
                                is_new_mission ? now : INFINITY);
        edits->waiting_count = 0;
    }
    stop_waiting(edits, NULL);
}

void reference_edits_reset(struct reference_edits *edits, bool all_edits)
{
    if (all_edits)
        *edits = (struct reference_edits){0};
    edits->current = edits->lasting;
    stop_waiting(edits, NULL);
}

/* Whether a zone file would have the same words for these parts. */
static bool same_parts(const struct spec_zone *a, const struct spec_zone *b, unsigned parts)
{
    if (parts & 1U << PART_SHAPE && (!a->figure || !b->figure))
        return a->figure == b->figure;
    struct buffer first = {0}, second = {0};
    spec_write_zone(&first, 0, a, parts, 0);
    spec_write_zone(&second, 0, b, parts, 0);
    bool same = text_equal(buffer_text(&first), buffer_text(&second));
    buffer_free(&first);
    buffer_free(&second);
    return same;
}

static bool same_edit(const struct edited_spec_zone *a, const struct edited_spec_zone *b,
                      unsigned parts)
{
    return a->hides_file == b->hides_file && (a->given & parts) == (b->given & parts) &&
           same_parts(&a->values, &b->values, a->given & parts);
}

static void catch_up_zone(struct edited_spec_zone *lasting, struct edited_spec_zone *current,
                          const struct spec_zone *filed)
{
    if (lasting->hides_file) {
        bool has_transient = !same_edit(lasting, current, PARTS_ALL);
        struct spec_zone made = zone_of(lasting, filed);
        if (!filed->figure)
            lasting->hides_file = false;
        else if (same_parts(&made, filed, PARTS_ALL))
            *lasting = (struct edited_spec_zone){0};
        *current = has_transient ? *current : *lasting;
        return;
    }
    for (unsigned part = 1; filed->figure && part <= PARTS_ALL; part <<= 1) {
        if (!(lasting->given & part) || !same_parts(&lasting->values, filed, part))
            continue;
        if (same_edit(lasting, current, part))
            current->given &= ~part;
        lasting->given &= ~part;
    }
}

static enum relation said_by(const struct spec *file, size_t owner, size_t faction)
{
    const enum relation in_order[] = {
        file->lists[owner][faction],    owner == faction ? RELATION_FRIENDLY : RELATION_UNSTATED,
        file->lists[SPEC_ANY][faction], file->others[owner],
        file->others[SPEC_ANY],         RELATION_NEUTRAL};
    size_t i = 0;
    while (!in_order[i])
        i++;
    return in_order[i];
}

static bool has_edit_for_all(const struct reference_edits *edits, size_t faction)
{
    struct act subject = {.type = ACT_RELATION, .owner = SPEC_ANY, .faction = faction};
    bool has = edits->current.lists[SPEC_ANY][faction] || edits->lasting.lists[SPEC_ANY][faction];
    for (const struct reference_edit *edit = edits->waiting;
         edit < edits->waiting + edits->waiting_count; edit++)
        has |= *edit->run && have_one_subject(&subject, &edit->act);
    return has;
}

void reference_edits_reload(struct reference_edits *edits, const struct spec *old,
                            const struct spec *file)
{
    for (size_t i = 0; i < SPEC_ZONES; i++)
        if (!same_parts(&old->zones[i], &file->zones[i], PARTS_ALL))
            catch_up_zone(&edits->lasting.zones[i], &edits->current.zones[i], &file->zones[i]);
    for (size_t faction = 0; faction < SPEC_FACTIONS; faction++) {
        bool is_edited_for_all = has_edit_for_all(edits, faction);
        for (size_t owner = 0; owner <= SPEC_FACTIONS; owner++) {
            enum relation listed = file->lists[owner][faction],
                          said = said_by(file, owner, faction);
            enum relation *lasting = &edits->lasting.lists[owner][faction];
            if ((listed == old->lists[owner][faction] && said == said_by(old, owner, faction)) ||
                said != *lasting || (!listed && is_edited_for_all))
                continue;
            if (edits->current.lists[owner][faction] == *lasting)
                edits->current.lists[owner][faction] = RELATION_UNSTATED;
            *lasting = RELATION_UNSTATED;
        }
    }
}
