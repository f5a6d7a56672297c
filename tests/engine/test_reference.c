/* The engine against the reference, on every kernel. PICKET_TEST_SCENES sets how many scenes. */
#include <math.h>
#include <stdlib.h>

#include "tests/engine/follower.h"
#include "tests/engine/reference.h"
#include "tests/support/suite.h"

enum { SCENES = 40, ACTS = 150 };

static const char *const kernels[] = {"scalar", "avx2", "avx512", "neon"};

/* The rules leave open the order of zones and of entities, but not that within one pair. */
static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int order = strcmp(a->zone, b->zone);
    order = order ? order : entry_is_presence(b) - entry_is_presence(a);
    order = order || !entry_is_presence(a) ? order : strcmp(a->entity, b->entity);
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

static bool agrees(const struct entry *got, const struct entry *want)
{
    bool is_tie = want->intruders > 1 && !*want->entity;
    return got->type == want->type && got->time == want->time && got->from == want->from &&
           got->to == want->to && got->relation == want->relation && got->reason == want->reason &&
           got->intruders == want->intruders && fabs(got->distance - want->distance) < 1e-8 &&
           !strcmp(got->world, want->world) && !strcmp(got->zone, want->zone) &&
           !strcmp(got->owner, want->owner) && !strcmp(got->detail, want->detail) &&
           (is_tie || names_same_entity(got, want));
}

static void describe(struct buffer *out, const char *who, const struct log *log, size_t i)
{
    buffer_format(out, "\n%s: ", who);
    if (i >= log->list.count)
        return;
    const struct entry *entry = &log->list.items[i];
    entry_describe(entry, out);
    buffer_format(out, " at %.17g %.17g %.17g, distance %.17g", entry->pos[0], entry->pos[1],
                  entry->pos[2], entry->distance);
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
    size_t types[EVENT_TYPE_COUNT], reasons[REASON_QUIET + 1], on_outline;
};

static void play(uint64_t seed, const struct kernel *kernel, struct tally *tally)
{
    struct scene *scene = scene_new(seed);
    struct rig *rig = rig_new(scene_file(scene), kernel);
    struct reference *reference = reference_new(&scene->plan, rig->now);
    struct follower follower = {0};
    struct buffer message = {0};
    for (int i = 0; i < ACTS; i++) {
        struct act act = scene_next(scene);
        struct batch_result result = {0};
        enum outcome outcome = scene_perform(scene, &act, rig, "w", &result);
        const char *fault = follower_hear(&follower, "w", &rig->log);
        if (outcome != reference_perform(reference, &act))
            fault = "another outcome";
        if (act.type == ACT_BATCH && outcome == OUTCOME_DONE &&
            result.accepted != reference->accepted)
            fault = "another count of rows accepted";
        fault = fault ? fault : compare_logs(&rig->log, &reference->log, &message);
        if (fault)
            ck_abort_msg("%s, seed %d, act %d of type %d: %s", kernel_name(kernel), (int)seed, i,
                         act.type, fault);
        for (size_t k = 0; k < rig->log.list.count; k++) {
            const struct entry *entry = &rig->log.list.items[k];
            tally->types[entry->type]++;
            tally->reasons[entry->reason]++;
            tally->on_outline += entry->type == EVENT_ENTER && entry->distance == 0;
        }
        rig->log.list.count = reference->log.list.count = 0;
    }
    rig_drain(rig);
    reference_free(reference);
    rig_free(rig);
    scene_free(scene);
}

START_TEST(engine_agrees_with_the_reference)
{
    const char *asked = getenv("PICKET_TEST_SCENES");
    uint64_t scenes = asked ? strtoull(asked, NULL, 10) : SCENES;
    struct tally tally = {0};
    for (uint64_t i = 0; i < scenes; i++)
        play((uint64_t)_i * scenes + i, kernel_find(kernels[_i]), &tally);
    for (enum event_type type = 0; type < EVENT_CONFIG; type++)
        ck_assert_msg(tally.types[type], "no scene had %s", event_type_name(type));
    for (enum reason reason = REASON_APPEARED; reason <= REASON_QUIET; reason++)
        ck_assert_msg(tally.reasons[reason], "no scene had %s", reason_name(reason));
    ck_assert_uint_gt(tally.on_outline, 0);
}
END_TEST

TEST_CASE(reference)
{
    for (int i = 0; i < (int)COUNT_OF(kernels); i++)
        if (kernel_find(kernels[i]))
            tcase_add_loop_test(tests, engine_agrees_with_the_reference, i, i + 1);
}
