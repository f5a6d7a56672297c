/* The `explain` op: why an entity does or does not count at a zone, now or at a recorded moment. */
#include "lib/engine/explain.h"

#include <glib.h>

#include "daemon/ops/entities.h"
#include "daemon/ops/recording_job.h"
#include "daemon/recorder/recorder.h"

enum { NAMESAKES_SHOWN_MAX = 5 };

/* One question, put to the daemon's engine or to a player's. */
struct question {
    const struct value *request;
    const struct world_view *world;
    double now;                  /* the engine's */
    const struct filter *bounds; /* NULL unless the token is bounded by owners */
    const char *note;            /* ends the text; may be NULL */
    struct arena *arena;
    struct refusal *refusal;
};

static bool may_see(const void *bounds, const struct zone *zone)
{
    return filter_passes_zone(bounds, zone);
}

static bool is_visible(const struct question *question, const struct entity_view *entity)
{
    return !question->bounds || entities_filter_passes(question->bounds, entity);
}

/* Returns how many have the label, and lists their ids. */
static size_t find_by_label(const struct question *question, struct text label, bool ignores_case,
                            struct text *id, struct buffer *ids)
{
    size_t count = 0;
    for (struct entity_view entity = {0}; query_next_entity(question->world, &entity);) {
        bool has_it = ignores_case
                          ? entity.label.size == label.size &&
                                g_ascii_strncasecmp(entity.label.data, label.data, label.size) == 0
                          : text_equal(entity.label, label);
        if (!has_it || !is_visible(question, &entity))
            continue;
        *id = entity.id;
        if (count++ < NAMESAKES_SHOWN_MAX)
            buffer_format(ids, "%s%.*s", count > 1 ? ", " : "", TEXT_ARGS(entity.id));
    }
    return count;
}

/* An id goes before a label, and a label as typed before one in another case. */
static bool choose_entity(const struct question *question, struct text *id)
{
    struct text label;
    if (!request_text(question->request, "entity", question->arena, id, question->refusal) ||
        !request_text(question->request, "label", question->arena, &label, question->refusal))
        return false;
    if (id->size == 0 && label.size == 0)
        return refuse(question->refusal, CODE_BAD_REQUEST, "give `entity`, or `label`");
    struct entity_view entity;
    if (label.size == 0 ||
        (query_entity(question->world, *id, &entity) && is_visible(question, &entity)))
        return true;
    *id = id->size ? *id : label;
    struct buffer ids = {0};
    size_t count = find_by_label(question, label, false, id, &ids);
    if (count == 0)
        count = find_by_label(question, label, true, id, &ids);
    if (count > 1)
        refuse(question->refusal, CODE_BAD_REQUEST,
               "%zu entities have the label \"%.*s\"; give the id of one, such as %s", count,
               TEXT_ARGS(label), buffer_string(&ids));
    buffer_free(&ids);
    return count <= 1;
}

static bool choose_zone(const struct question *question, const struct zone **zone)
{
    if (!value_is_given(value_find(question->request, "zone")))
        return true;
    const char *id = request_name(question->request, "zone", question->arena, question->refusal);
    if (!id)
        return false;
    *zone = world_zones_zone(question->world->zones, id);
    return (*zone && (!question->bounds || may_see(question->bounds, *zone))) ||
           refuse(question->refusal, CODE_UNKNOWN_ZONE, "world \"%s\" has no zone \"%s\"",
                  question->world->name, id);
}

static bool answer(const struct question *question, struct pack_open *reply)
{
    struct text id = {0};
    const struct zone *zone = NULL;
    if (!choose_entity(question, &id) || !choose_zone(question, &zone))
        return false;
    struct buffer text = {0};
    struct explanation explanation =
        explain(question->world,
                &(struct explain_question){id, zone, question->now,
                                           question->bounds ? may_see : NULL, question->bounds},
                &text);
    if (question->note)
        buffer_format(&text, " %s", question->note);
    pack_string(pack_key(reply, "why"), why_name(explanation.why));
    pack_text(pack_key(reply, "text"), buffer_text(&text));
    if (explanation.why != WHY_UNKNOWN) {
        pack_text(pack_key(reply, "entity"), id);
        pack_string(pack_key(reply, "zone"), explanation.zone ? explanation.zone->id : NULL);
    }
    buffer_free(&text);
    return true;
}

/* The engine holds nothing of a world whose every batch was refused. */
static bool answer_for_present(struct call *call, const char *name, const struct value *request,
                               struct arena *arena, const char *note)
{
    struct world_view world;
    if (!query_world(call->engine, name, &world))
        return refuse(&call->refusal, CODE_UNKNOWN_WORLD, "world \"%s\": %s", name,
                      engine_status_message(ENGINE_UNKNOWN_WORLD));
    const struct last_refusal *refused = refused_worlds_find(&call->ops->unheard, name);
    struct buffer notes = {0};
    if (refused && !world.is_known && !call->filter)
        buffer_format(&notes, "Every batch of this world has been refused: %s.", refused->message);
    if (note)
        buffer_format(&notes, "%s%s", notes.size ? " " : "", note);
    bool is_answered =
        answer(&(struct question){request, &world, call_now(call), call->filter,
                                  notes.size ? buffer_string(&notes) : NULL, arena, &call->refusal},
               &call->reply);
    buffer_free(&notes);
    return is_answered;
}

static void answer_for_past(struct recording_job *job)
{
    struct world_view world;
    if (!recording_job_view(job, &world))
        return;
    double now = job->player.now + (double)(job->at - job->player.at) / 1000;
    answer(&(struct question){&job->request, &world, now, .arena = &job->arena, &job->refusal},
           &job->reply);
}

static void finish_past(struct call *call, struct recording_job *job)
{
    if (job->is_recorded)
        return;
    if (recorder_status(call->ops->recorder).is_on) {
        pack_string(pack_key(&call->reply, "why"), why_name(WHY_UNKNOWN));
        pack_string(
            pack_key(&call->reply, "text"),
            job->is_future
                ? "That time has not come yet."
                : "Nothing of this world is recorded at that time: the game was not reporting, "
                  "the daemon was not recording, or the recording has expired.");
        return;
    }
    answer_for_present(call, job->world, &job->request, &job->arena,
                       "That is the present, for nothing was recorded then: set `record` in the "
                       "daemon file, or give `serve --record`.");
}

static bool explain_entity(struct call *call)
{
    uint64_t at = UINT64_MAX;
    if (!recording_read_at(call, &at))
        return false;
    pack_bool(pack_key(&call->reply, "is_recording"), recorder_status(call->ops->recorder).is_on);
    if (at != UINT64_MAX)
        return recording_job_start(call, at, answer_for_past, finish_past);
    if (access_has_owner_bounds(call->access)) {
        call->filter = filter_new();
        access_bound(call->access, call->filter);
    }
    return answer_for_present(call, call->world, call->request, call->arena, NULL);
}

const struct op op_explain = {
    .name = "explain",
    .run = explain_entity,
    .effect = OP_READ,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("entity", "label", "zone", "at"),
    .has_world = true,
};
