#include "lib/engine/edits/edit_layers.h"

#include <math.h>
#include <stdlib.h>

static void free_waiting(struct waiting_edit *edit)
{
    patch_release(edit->change);
    free((void *)edit->timing.run.data);
}

void layers_free(struct layers *layers)
{
    patch_release(layers->lasting);
    patch_release(layers->effective);
    for (size_t i = 0; i < layers->waiting_count; i++)
        free_waiting(&layers->waiting[i]);
    free(layers->waiting);
    *layers = (struct layers){0};
}

static void append_waiting(struct layers *layers, const struct patch *change,
                           struct edit_timing timing)
{
    timing.run.data = timing.run.size ? memory_copy(timing.run.data, timing.run.size) : NULL;
    layers->waiting =
        memory_resize(layers->waiting, layers->waiting_count + 1, sizeof *layers->waiting);
    layers->waiting[layers->waiting_count++] = (struct waiting_edit){timing, patch_share(change)};
}

struct layers layers_copy(const struct layers *layers)
{
    struct layers copy = {.lasting = patch_share(layers->lasting),
                          .effective = patch_share(layers->effective)};
    for (size_t i = 0; i < layers->waiting_count; i++)
        append_waiting(&copy, layers->waiting[i].change, layers->waiting[i].timing);
    return copy;
}

bool layers_are_empty(const struct layers *layers)
{
    return !layers->lasting && !layers->effective && layers->waiting_count == 0;
}

/* Whether every run that keeps one keeps the other. */
static bool same_timing(struct edit_timing a, struct edit_timing b)
{
    return a.span == b.span && text_equal(a.run, b.run) && a.until.date == b.until.date &&
           !(a.until.now < b.until.now || a.until.now > b.until.now);
}

bool layers_equal(const struct layers *a, const struct layers *b)
{
    bool equal = a->waiting_count == b->waiting_count && patch_equal(a->lasting, b->lasting) &&
                 patch_equal(a->effective, b->effective);
    for (size_t i = 0; equal && i < a->waiting_count; i++)
        equal = same_timing(a->waiting[i].timing, b->waiting[i].timing) &&
                patch_equal(a->waiting[i].change, b->waiting[i].change);
    return equal;
}

bool layers_have_late(const struct layers *layers)
{
    for (size_t i = 0; i < layers->waiting_count; i++)
        if (layers->waiting[i].timing.span == SPAN_LATE)
            return true;
    return false;
}

static size_t patch_bytes(const struct patch *patch)
{
    return patch ? sizeof *patch + patch->size : 0;
}

size_t layers_bytes(const struct layers *layers)
{
    size_t bytes = patch_bytes(layers->lasting);
    if (layers->effective != layers->lasting)
        bytes += patch_bytes(layers->effective);
    for (const struct waiting_edit *edit = layers->waiting;
         edit && edit < layers->waiting + layers->waiting_count; edit++)
        bytes += sizeof *edit + edit->timing.run.size + patch_bytes(edit->change);
    return bytes;
}

void layers_set_effective(struct layers *layers, struct patch *effective)
{
    patch_release(layers->effective);
    bool is_same = patch_equal(effective, layers->lasting);
    layers->effective = patch_share(is_same ? layers->lasting : effective);
    patch_release(effective);
}

static void apply_to(struct patch **patch, const struct patch *change)
{
    struct patch *result = patch_apply(*patch, change);
    patch_release(*patch);
    *patch = result;
}

static void remove_waiting(struct layers *layers, size_t index)
{
    free_waiting(&layers->waiting[index]);
    memmove(&layers->waiting[index], &layers->waiting[index + 1],
            (--layers->waiting_count - index) * sizeof *layers->waiting);
}

void layers_add_waiting(struct layers *layers, const struct patch *change,
                        struct edit_timing timing)
{
    bool is_full = layers->waiting_count == WAITING_EDITS_MAX;
    for (size_t i = layers->waiting_count; i-- > 0;) {
        struct waiting_edit *edit = &layers->waiting[i];
        if (is_full ? edit->timing.span == timing.span && text_equal(edit->timing.run, timing.run)
                    : i + 1 == layers->waiting_count && same_timing(edit->timing, timing)) {
            apply_to(&edit->change, change);
            edit->timing.until = timing.until;
            return;
        }
    }
    if (is_full)
        remove_waiting(layers, 0);
    append_waiting(layers, change, timing);
}

void layers_drop_waiting(struct layers *layers, enum edit_span span)
{
    for (size_t i = layers->waiting_count; i-- > 0;)
        if (layers->waiting[i].timing.span == span)
            remove_waiting(layers, i);
}

/* It is the later edit, so it also goes over those that wait. */
static void apply_lasting(struct layers *layers, const struct patch *change,
                          const struct patch *result)
{
    struct patch *lasting = layers->effective == layers->lasting
                                ? patch_share(result)
                                : patch_apply(layers->lasting, change);
    patch_release(layers->lasting);
    layers->lasting = lasting;
    for (size_t i = layers->waiting_count; i-- > 0;) {
        if (change && change->base == PATCH_OVER_EDITS)
            apply_to(&layers->waiting[i].change, change);
        else
            remove_waiting(layers, i);
    }
}

void layers_apply(struct layers *layers, const struct patch *change, struct edit_timing timing)
{
    struct patch *result =
        timing.span == SPAN_NAMED_RUN ? NULL : patch_apply(layers->effective, change);
    layers_apply_known(layers, change, timing, result);
    patch_release(result);
}

void layers_apply_known(struct layers *layers, const struct patch *change,
                        struct edit_timing timing, const struct patch *result)
{
    if (timing.span == SPAN_LASTING)
        apply_lasting(layers, change, result);
    if (timing.span != SPAN_NAMED_RUN)
        layers_set_effective(layers, patch_share(result));
    if (timing.span == SPAN_LATE || timing.span == SPAN_NAMED_RUN)
        layers_add_waiting(layers, change, timing);
}

static bool is_before(struct edit_moment start, struct edit_moment until)
{
    return isnan(until.now) ? start.date < until.date : start.now < until.now;
}

static bool names_run(const struct waiting_edit *edit, struct text run)
{
    return edit->timing.span == SPAN_NAMED_RUN && text_equal(edit->timing.run, run);
}

void layers_begin_run(struct layers *layers, struct text run, bool is_new_mission,
                      struct edit_moment start)
{
    struct patch *patch = patch_share(is_new_mission ? layers->lasting : layers->effective);
    for (size_t i = 0; i < layers->waiting_count;) {
        const struct waiting_edit *edit = &layers->waiting[i];
        bool is_late = edit->timing.span == SPAN_LATE;
        if (is_late ? is_new_mission && is_before(start, edit->timing.until) : names_run(edit, run))
            apply_to(&patch, edit->change);
        if (is_late || names_run(edit, run))
            remove_waiting(layers, i);
        else
            i++;
    }
    layers_set_effective(layers, patch);
}

struct patch *layers_patch_for_run(const struct layers *layers, struct text run)
{
    struct patch *patch = patch_share(layers->lasting);
    for (size_t i = 0; i < layers->waiting_count; i++)
        if (names_run(&layers->waiting[i], run))
            apply_to(&patch, layers->waiting[i].change);
    return patch;
}
