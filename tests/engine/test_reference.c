/* The engine against the reference, on every kernel. PICKET_TEST_SCENES sets how many scenes. */
#include <math.h>
#include <stdlib.h>

#include "tests/engine/event_model.h"
#include "tests/engine/reference.h"
#include "tests/support/suite.h"

enum { SCENES = 40, ACTS = 150 };

static const char *const kernels[] = {"scalar", "avx2", "avx512", "neon"};

enum { GROUP_PRESENCE, GROUP_INBOUND, GROUP_ZONE };

static int group_of(const struct entry *entry)
{
    return entry_is_presence(entry)       ? GROUP_PRESENCE
           : entry->type == EVENT_INBOUND ? GROUP_INBOUND
                                          : GROUP_ZONE;
}

/* The rules leave open the order of zones and of entities, but not that within one pair. */
static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int order = strcmp(a->zone, b->zone);
    order = order ? order : group_of(a) - group_of(b);
    order = order || group_of(a) == GROUP_ZONE ? order : strcmp(a->entity, b->entity);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void put_in_order(struct log *log)
{
    size_t kept = 0;
    for (size_t i = 0; i < log->list.count; i++)
        if (log->list.items[i].type != EVENT_CONFIG)
            log->list.items[kept++] = log->list.items[i];
    log->list.count = kept;
    if (kept)
        qsort(log->list.items, kept, sizeof *log->list.items, compare_entries);
}

static bool names_same_entity(const struct entry *a, const struct entry *b)
{
    return !strcmp(a->entity, b->entity) && !strcmp(a->faction, b->faction) &&
           !strcmp(a->kind, b->kind) && !strcmp(a->label, b->label) &&
           a->pos_count == b->pos_count && a->pos[0] == b->pos[0] && a->pos[1] == b->pos[1] &&
           a->pos[2] == b->pos[2];
}

static bool has_same_measures(const struct entry *got, const struct entry *want)
{
    return fabs(got->distance - want->distance) < 1e-8 + 1e-14 * fabs(want->distance) &&
           fabs(got->eta - want->eta) <= 0.1 && got->bearing >= 0 && got->bearing < 360 &&
           (isnan(want->bearing) || fabs(remainder(got->bearing - want->bearing, 360)) < 0.01);
}

static bool agrees(const struct entry *got, const struct entry *want)
{
    bool is_tie = want->intruders > 1 && !*want->entity;
    return got->type == want->type && got->time == want->time && got->from == want->from &&
           got->to == want->to && got->relation == want->relation && got->reason == want->reason &&
           got->intruders == want->intruders && got->inside == want->inside &&
           got->control == want->control && got->has_vanished == want->has_vanished &&
           got->has_stayed == want->has_stayed && got->has_no_path == want->has_no_path &&
           has_same_measures(got, want) && !strcmp(got->world, want->world) &&
           !strcmp(got->zone, want->zone) && !strcmp(got->owner, want->owner) &&
           !strcmp(got->detail, want->detail) && (is_tie || names_same_entity(got, want));
}

static void describe(struct buffer *out, const char *who, const struct log *log, size_t i)
{
    buffer_format(out, "\n%s: ", who);
    if (i >= log->list.count)
        return;
    const struct entry *entry = &log->list.items[i];
    entry_describe(entry, out);
    buffer_format(out, " at %.17g %.17g %.17g, distance %.17g, bearing %g, inside %zu, no path %d",
                  entry->pos[0], entry->pos[1], entry->pos[2], entry->distance, entry->bearing,
                  entry->inside, entry->has_no_path);
}

static const char *compare_logs(struct log *got, struct log *want, struct buffer *message)
{
    put_in_order(got);
    put_in_order(want);
    for (size_t i = 0; i < got->list.count || i < want->list.count; i++) {
        if (i < got->list.count && i < want->list.count &&
            agrees(&got->list.items[i], &want->list.items[i]))
            continue;
        describe(message, "engine", got, i);
        describe(message, "reference", want, i);
        return buffer_string(message);
    }
    return NULL;
}

struct tally {
    size_t types[EVENT_TYPE_COUNT], reasons[REASON_ANCHOR + 1], controls[CONTROL_CAPTURED + 1];
    size_t on_outline, vanished, stayed, acts;
};

static void add_to_tally(struct tally *tally, const struct log *log)
{
    tally->acts++;
    for (size_t i = 0; i < log->list.count; i++) {
        const struct entry *entry = &log->list.items[i];
        tally->types[entry->type]++;
        tally->reasons[entry->reason]++;
        tally->controls[entry->control] += entry->type == EVENT_CONTROL;
        tally->on_outline += entry->type == EVENT_ENTER && entry->distance == 0;
        tally->vanished += entry->has_vanished;
        tally->stayed += entry->has_stayed;
    }
}

static const char *restart(struct harness *harness, struct reference *reference, bool is_clean)
{
    harness_restart(harness, is_clean, NULL);
    struct world_view world;
    query_world(harness->engine, "w", &world);
    return reference_restart(reference, &world, is_clean);
}

static const char *perform(struct scene *scene, struct harness *harness,
                           struct reference *reference)
{
    struct act act = scene_next(scene);
    struct batch_result result = {0};
    enum engine_status status = scene_perform(scene, &act, harness, "w", &result);
    if (status != reference_perform(reference, &act))
        return "another status";
    if (act.type == ACT_BATCH && status == ENGINE_OK && result.accepted != reference->accepted)
        return "another count of rows accepted";
    return NULL;
}

static void play(uint64_t seed, const struct kernel *kernel, struct tally *tally)
{
    struct scene *scene = scene_new(seed);
    struct harness *harness = harness_new(scene_file(scene), kernel);
    harness->keeps_now = true;
    struct reference *reference = reference_new(&scene->spec, harness->now);
    struct event_model model = {0};
    struct buffer message = {0};
    uint64_t random = ~seed;
    bool is_settled = true;
    for (int i = 0; i < ACTS && is_settled; i++) {
        uint64_t choice = random_below(&random, 50);
        bool restarts = choice < 2;
        const char *fault =
            restarts ? restart(harness, reference, choice) : perform(scene, harness, reference);
        fault = fault ? fault : event_model_hear(&model, "w", &harness->log);
        fault = fault ? fault : compare_logs(&harness->log, &reference->log, &message);
        if (fault)
            ck_abort_msg("%s, seed %d, act %d: %s", kernel_name(kernel), (int)seed, i, fault);
        add_to_tally(tally, &harness->log);
        harness->log.list.count = reference->log.list.count = 0;
        is_settled = !restarts || reference_is_settled(reference);
    }
    harness_drain(harness);
    reference_free(reference);
    harness_free(harness);
    scene_free(scene);
}

START_TEST(engine_agrees_with_the_reference)
{
    uint64_t scenes = scene_count(SCENES);
    struct tally tally = {0};
    for (uint64_t i = 0; i < scenes; i++)
        play((uint64_t)_i * scenes + i, kernel_find(kernels[_i]), &tally);
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        ck_assert_msg(tally.types[type] || type == EVENT_CONFIG, "no scene had %s",
                      event_type_name(type));
    for (enum reason reason = REASON_APPEARED; reason <= REASON_ANCHOR; reason++)
        ck_assert_msg(tally.reasons[reason] || reason == REASON_HANDOVER, "no scene had %s",
                      reason_name(reason));
    for (enum control control = 0; control <= CONTROL_CAPTURED; control++)
        ck_assert_msg(tally.controls[control], "no scene had %s", control_name(control));
    ck_assert(tally.on_outline && tally.vanished && tally.stayed);
    ck_assert_uint_gt(tally.acts, scenes * ACTS * 3 / 4);
}
END_TEST

TEST_CASE(reference)
{
    for (int i = 0; i < (int)COUNT_OF(kernels); i++)
        if (kernel_find(kernels[i]))
            tcase_add_loop_test(tests, engine_agrees_with_the_reference, i, i + 1);
}
