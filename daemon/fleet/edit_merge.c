#include "daemon/fleet/edit_merge.h"

#include <stdlib.h>

#include "lib/base/map.h"
#include "lib/codec/pack.h"
#include "lib/engine/edits/edit_export.h"
#include "lib/engine/edits/edit_record.h"

enum merge_side { THEIRS, OURS, BOTH_SIDES };

/* One part, as each copy has it. */
struct part_pair {
    uint64_t id; /* first, for it is the key */
    const struct edit_part *part[BOTH_SIDES];
    const struct stamped_part *stamped[BOTH_SIDES];
    enum merge_side winner; /* which may lack the part */
    struct part_pair *next; /* of its record */
};

/* One zone, relation or named value. */
struct record_pair {
    uint64_t subject; /* likewise */
    const struct value *record[BOTH_SIDES];
    struct part_pair *first, *last;
};

struct merge {
    const struct edit_copy *copy[BOTH_SIDES];
    struct map parts, subjects;
    ARRAY(struct record_pair *) records; /* theirs first */
    enum merge_side run_side;
    bool runs_differ;
    double run_date; /* when the run that stands began */
    struct merged_edits result;
    struct arena arena;
};

void edit_copy_free(struct edit_copy *copy)
{
    edit_parts_free(&copy->parts);
    edit_stamps_free(&copy->stamps);
}

static struct record_pair *record_pair_for(struct merge *merge, const struct value *record)
{
    uint64_t subject = edit_subject_of(record);
    struct record_pair *pair = map_find(&merge->subjects, map_number_key(&subject));
    if (!pair) {
        pair = *ARRAY_ADD(&merge->records) = arena_take(&merge->arena, 1, sizeof *pair);
        *pair = (struct record_pair){.subject = subject};
        map_add(&merge->subjects, pair);
    }
    return pair;
}

/* The run is listed as a record too, which neither side has. */
static void add_side(struct merge *merge, enum merge_side side)
{
    const struct edit_copy *copy = merge->copy[side];
    for (size_t i = 0; i < copy->parts.list.count; i++) {
        const struct edit_part *part = &copy->parts.list.items[i];
        struct record_pair *record = record_pair_for(merge, part->record);
        struct part_pair *pair = map_find(&merge->parts, map_number_key(&part->id));
        if (!pair) {
            pair = arena_take(&merge->arena, 1, sizeof *pair);
            *pair = (struct part_pair){.id = part->id};
            map_add(&merge->parts, pair);
            *(record->last ? &record->last->next : &record->first) = pair;
            record->last = pair;
        }
        record->record[side] = part->record;
        pair->part[side] = part;
        pair->stamped[side] = &copy->stamps.parts.items[i];
    }
}

static enum merge_side other_side(enum merge_side side)
{
    return side == OURS ? THEIRS : OURS;
}

/* Whether this side has the part from a change that the other has not seen. */
static bool is_news(const struct merge *merge, const struct part_pair *pair, enum merge_side side)
{
    return pair->stamped[side] && !edit_stamps_have_seen(&merge->copy[other_side(side)]->stamps,
                                                         pair->stamped[side]->stamp);
}

static bool is_ours_later(const struct stamped_part *ours, const struct stamped_part *theirs)
{
    /* The unknown writer stamps every part anew, whether it has changed it or not. */
    if (theirs->stamp.writer == STAMP_UNKNOWN_WRITER)
        return ours->replaced == theirs->digest;
    return ours->stamp.time != theirs->stamp.time ? ours->stamp.time > theirs->stamp.time
                                                  : ours->stamp.writer > theirs->stamp.writer;
}

static enum merge_side judge(const struct merge *merge, const struct part_pair *pair)
{
    bool is_ours_new = is_news(merge, pair, OURS);
    if (is_news(merge, pair, THEIRS))
        return is_ours_new && is_ours_later(pair->stamped[OURS], pair->stamped[THEIRS]) ? OURS
                                                                                        : THEIRS;
    return is_ours_new || !pair->part[OURS] ? OURS : THEIRS;
}

static void judge_runs(struct merge *merge, bool keeps_run)
{
    struct text ours = merge->copy[OURS]->parts.run, theirs = merge->copy[THEIRS]->parts.run;
    merge->run_side = ours.size ? OURS : THEIRS;
    if (!ours.size || !theirs.size)
        return;
    const struct part_pair *pair = record_pair_for(merge, NULL)->first;
    merge->runs_differ = !text_equal(ours, theirs);
    merge->run_side = keeps_run && merge->runs_differ ? OURS : judge(merge, pair);
    merge->run_date = (double)pair->stamped[merge->run_side]->stamp.time / 1e3;
}

/* A lasting edit replaces the transient ones before it, even those that it did not know of. */
static bool is_replaced(const struct merge *merge, const struct part_pair *transient,
                        enum merge_side side)
{
    enum merge_side other = other_side(side);
    const struct part_pair *lasting =
        map_find(&merge->parts, map_number_key(&transient->part[side]->lasting_id));
    return lasting && is_news(merge, transient, side) && is_news(merge, lasting, other) &&
           judge(merge, lasting) == other &&
           (lasting->stamped[other]->stamp.writer == STAMP_UNKNOWN_WRITER
                ? !lasting->part[side] ||
                      lasting->part[side]->digest != lasting->part[other]->digest
                : lasting->stamped[other]->stamp.time > transient->stamped[side]->stamp.time);
}

static void choose(struct merge *merge, struct part_pair *pair)
{
    const struct edit_part *ours = pair->part[OURS], *theirs = pair->part[THEIRS];
    enum part_kind kind = (ours ? ours : theirs)->kind;
    enum merge_side side = kind == PART_RUN || (kind == PART_TRANSIENT && merge->runs_differ)
                               ? merge->run_side
                               : judge(merge, pair);
    if (kind == PART_TRANSIENT && pair->part[side] && is_replaced(merge, pair, side)) {
        side = other_side(side);
        if (merge->runs_differ)
            pair->part[side] = NULL;
    }
    pair->winner = side;
    if (pair->part[side])
        *ARRAY_ADD(&merge->result.stamps.parts) = *pair->stamped[side];
    merge->result.overruled += (kind == PART_LASTING || kind == PART_VALUE) && side == THEIRS &&
                               ours && theirs && ours->digest != theirs->digest &&
                               is_news(merge, pair, OURS);
}

/* Whether the parts that stand say just what that side's record does. */
static bool is_as_at(const struct record_pair *record, enum merge_side side)
{
    for (const struct part_pair *pair = record->first; pair; pair = pair->next) {
        const struct edit_part *chosen = pair->part[pair->winner], *own = pair->part[side];
        if (chosen ? !own || own->digest != chosen->digest : pair->stamped[side] != NULL)
            return false;
    }
    return true;
}

/* Adds the fields of `from` that are in the group or, if not `is_in`, all the others. */
static void put_fields(struct value *patch, const struct value *from, struct text group, bool is_in)
{
    for (size_t i = 0; value_is(from, VALUE_MAP) && i < from->count; i++)
        if (text_equal(edit_group_of(&from->items[2 * i]), group) == is_in)
            value_put_pair(patch, from->items[2 * i], from->items[2 * i + 1]);
}

/* Edits may wait for the run that has begun at the other side. */
static struct value begin_run(struct merge *merge, struct value map)
{
    struct layers layers;
    if (!edit_record_read_layers(&layers, &map))
        return map;
    layers_begin_run(&layers, merge->copy[merge->run_side]->parts.run, true,
                     (struct edit_moment){NAN, merge->run_date});
    map = edit_record_layers_value(&layers, &merge->arena);
    layers_free(&layers);
    return map;
}

/* The lasting and the waiting edits that stand. */
static struct value join_lasting(struct merge *merge, const struct record_pair *record)
{
    struct value map = value_new_map(&merge->arena), lasting = value_new_map(&merge->arena);
    bool has_missed_run = false;
    for (const struct part_pair *pair = record->first; pair; pair = pair->next) {
        const struct edit_part *part = pair->part[pair->winner];
        if (part && part->kind == PART_LASTING)
            put_fields(&lasting, value_find(part->record, "lasting"), part->group, true);
        if (part && part->kind == PART_WAITING) {
            value_put(&map, "waiting", *value_find(part->record, "waiting"));
            has_missed_run = merge->runs_differ && pair->winner != merge->run_side;
        }
    }
    value_put(&map, "lasting", lasting);
    return has_missed_run ? begin_run(merge, map) : map;
}

static void pack_joined(struct merge *merge, const struct record_pair *record,
                        struct pack_open *list)
{
    static const char *const kept[] = {"zone", "owner", "faction", "file", "by"};
    const struct value *source = record->record[record->record[THEIRS] ? THEIRS : OURS];
    struct value joined = join_lasting(merge, record);
    const struct value *lasting = value_find(&joined, "lasting");
    const struct value *waiting = value_find(&joined, "waiting");
    const struct value *transient = value_find(&joined, "transient");
    for (const struct part_pair *pair = record->first; pair; pair = pair->next) {
        const struct edit_part *part = pair->part[pair->winner];
        if (!part || part->kind != PART_TRANSIENT || part->is_blank)
            continue;
        struct value *patch = arena_take(&merge->arena, 1, sizeof *patch);
        *patch = value_new_map(&merge->arena);
        put_fields(patch, transient ? transient : lasting, part->group, false);
        put_fields(patch, value_find(part->record, "transient"), part->group, true);
        transient = patch;
    }
    if (!(lasting && lasting->count) && !(transient && transient->count) && !waiting)
        return;
    struct pack_open map = pack_open_map(pack_item(list));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (value_find(source, kept[i]))
            pack_value(pack_key(&map, kept[i]), value_find(source, kept[i]));
    if (lasting)
        pack_value(pack_key(&map, "lasting"), lasting);
    if (transient)
        pack_value(pack_key(&map, "transient"), transient);
    if (waiting)
        pack_value(pack_key(&map, "waiting"), waiting);
    pack_close(&map);
}

static void pack_record(struct merge *merge, const struct record_pair *record,
                        struct pack_open *list)
{
    for (enum merge_side side = THEIRS; side < BOTH_SIDES; side++) {
        const struct value *whole = record->record[side];
        bool has_missed_run =
            merge->runs_differ && side != merge->run_side && value_find(whole, "waiting");
        if (has_missed_run || !is_as_at(record, side))
            continue;
        if (whole)
            pack_value(pack_item(list), whole);
        return;
    }
    pack_joined(merge, record, list);
}

static void pack_export(struct merge *merge, struct buffer *out)
{
    const struct edit_parts *runs = &merge->copy[merge->run_side]->parts;
    buffer_append(out, &(char){EXPORT_FORMAT}, 1);
    struct pack_open map = pack_open_map(out);
    pack_text(pack_key(&map, "run"), runs->run.size ? runs->run : TEXT(""));
    pack_text(pack_key(&map, "previous_run"),
              runs->previous_run.size ? runs->previous_run : TEXT(""));
    struct pack_open list = pack_open_list(pack_key(&map, "edits"));
    for (size_t i = 0; i < merge->records.count; i++)
        pack_record(merge, merge->records.items[i], &list);
    pack_close(&list);
    pack_close(&map);
}

struct merged_edits edit_merge(const struct edit_copy *ours, const struct edit_copy *theirs,
                               bool keeps_run)
{
    struct merge merge = {.copy = {[THEIRS] = theirs, [OURS] = ours},
                          .parts = {.key_of = map_number_key},
                          .subjects = {.key_of = map_number_key}};
    for (enum merge_side side = THEIRS; side < BOTH_SIDES; side++) {
        add_side(&merge, side);
        const struct edit_stamps *stamps = &merge.copy[side]->stamps;
        for (size_t i = 0; i < stamps->seen.count; i++)
            edit_stamps_see(&merge.result.stamps, stamps->seen.items[i]);
    }
    judge_runs(&merge, keeps_run);
    for (size_t i = 0; i < merge.records.count; i++)
        for (struct part_pair *pair = merge.records.items[i]->first; pair; pair = pair->next)
            choose(&merge, pair);
    pack_export(&merge, &merge.result.exported);
    map_free(&merge.parts);
    map_free(&merge.subjects);
    free(merge.records.items);
    arena_free(&merge.arena);
    return merge.result;
}
