/* OCAP lists each entity's whole track in turn, so all are read before the first frame is given.
 * Only one entity is a tree at a time; what is kept is 40 bytes a sample. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/recording/reader_interface.h"

#define FRAMES_MAX 1000000
#define SAMPLES_MAX 20000000
#define UNITS_MAX 200000
#define IDENTITIES_MAX 1000000
/* The engine cuts a label shorter still, at a character. */
#define LABEL_BYTES_MAX (2 * (size_t)TEXT_NAME_MAX)
#define MEMBER_BYTES_MAX (16 << 20)
#define FILE_BYTES_MAX (2ULL << 30)

/* The items of a sample that are read. Older files end before the name or the side. */
enum { ITEM_POSITION, ITEM_HEADING, ITEM_ALIVE, ITEM_NAME = 4, ITEM_SIDE = 8 };

/* A unit's side and name, which hold for a stretch of its samples. */
struct unit_identity {
    struct text side, name;
};

struct sample {
    double east, north, height; /* `east` is NaN for a corpse, `height` where there is none */
    float heading;
    uint32_t identity;
    struct place place;
};

struct unit {
    struct value id;
    size_t first_frame, first_sample, sample_count;
};

struct ocap {
    struct arena names;
    struct text world;
    double delay_seconds;
    ARRAY(struct sample) samples;
    ARRAY(struct unit_identity) identities;
    ARRAY(struct unit) units; /* by first frame, once read */
    size_t frame, frame_count;
    /* The first `started` units have appeared. These are the ones among them that still have
     * samples. */
    ARRAY(const struct unit *) present;
    size_t started;
    uint64_t member_start; /* the input taken when the last member ended */
};

static bool has_key(struct text head, const char *quoted)
{
    const char *end = head.data + head.size;
    const char *at = memmem(head.data, head.size, quoted, strlen(quoted));
    if (!at)
        return false;
    for (at += strlen(quoted); at < end && isspace((unsigned char)*at);)
        at++;
    return at < end && *at == ':';
}

bool ocap_recognise(struct text head)
{
    /* OCAP's writers order the keys differently and any value may be long, so `head` may hold only
     * one of them. */
    static const char *const keys[] = {"\"worldName\"", "\"captureDelay\"", "\"startFrameNum\"",
                                       "\"positions\"", "\"framesFired\"",  "\"Markers\"",
                                       "\"events\""};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (has_key(head, keys[i]))
            return !has_key(head, "\"op\"") && !has_key(head, "\"world\"");
    return false;
}

static bool read_sample(const struct value *value, struct sample *sample)
{
    *sample = (struct sample){NAN, NAN, NAN, .place = value->place};
    if (value_length(value) < 3)
        return false;
    const struct value *position = &value->items[ITEM_POSITION];
    const struct value *state = &value->items[ITEM_ALIVE];
    double heading = 0;
    if (value_number(&value->items[ITEM_HEADING], &heading) && isfinite(heading))
        sample->heading = (float)fmod(heading, 360);
    double alive = value_is_true(state);
    if (state->type != VALUE_BOOL && !value_number(state, &alive))
        return false;
    size_t axes = value_length(position);
    return alive == 0 || (axes >= 2 && value_number(&position->items[0], &sample->east) &&
                          value_number(&position->items[1], &sample->north) &&
                          (axes == 2 || value_number(&position->items[2], &sample->height)));
}

/* What the sample says, or else what its unit does. */
static const struct value *sample_item(const struct value *sample, size_t index,
                                       const struct value *of_unit)
{
    return index < sample->count && value_text(&sample->items[index]).size ? &sample->items[index]
                                                                           : of_unit;
}

static bool read_identity(struct recording *recording, const struct value *value,
                          const struct value *unit_side, const struct value *unit_name,
                          struct sample *sample)
{
    struct ocap *ocap = recording->state;
    const struct value *side = sample_item(value, ITEM_SIDE, unit_side);
    struct unit_identity identity = {value_name(side, &recording->arena),
                                     value_text(sample_item(value, ITEM_NAME, unit_name))};
    if (value_is_given(side) && (!identity.side.data || identity.side.size > TEXT_NAME_MAX))
        return problems_error(recording->problems, side->place,
                              "side must be text of at most %d bytes", TEXT_NAME_MAX);
    if (identity.name.size > LABEL_BYTES_MAX)
        identity.name.size = LABEL_BYTES_MAX;
    size_t count = ocap->identities.count;
    if (!count || !text_equal(ocap->identities.items[count - 1].side, identity.side) ||
        !text_equal(ocap->identities.items[count - 1].name, identity.name)) {
        if (count == IDENTITIES_MAX)
            return problems_error(recording->problems, value->place,
                                  "over the limit of %d changes of side or name", IDENTITIES_MAX);
        *ARRAY_ADD(&ocap->identities) = (struct unit_identity){
            arena_copy(&ocap->names, identity.side), arena_copy(&ocap->names, identity.name)};
    }
    sample->identity = (uint32_t)ocap->identities.count - 1;
    return true;
}

static bool read_unit(struct recording *recording, const struct value *entity, size_t first_frame,
                      const struct value *positions)
{
    struct ocap *ocap = recording->state;
    const struct value *id = value_find(entity, "id");
    const struct value *side = value_find(entity, "side"), *name = value_find(entity, "name");
    if (!text_is_name(value_name(id, &recording->arena)))
        return problems_error(recording->problems, entity->place, "the unit needs an id");
    if (ocap->units.count == UNITS_MAX || ocap->samples.count + positions->count > SAMPLES_MAX)
        return problems_error(recording->problems, entity->place,
                              "over the limit of %d units or %d samples", UNITS_MAX, SAMPLES_MAX);
    *ARRAY_ADD(&ocap->units) = (struct unit){
        .id = value_copy(id, &ocap->names),
        .first_frame = first_frame,
        .first_sample = ocap->samples.count,
        .sample_count = positions->count,
    };
    for (size_t i = 0; i < positions->count; i++) {
        struct sample *sample = ARRAY_ADD(&ocap->samples);
        if (!read_sample(&positions->items[i], sample))
            return problems_error(recording->problems, positions->items[i].place,
                                  "a sample must begin [[east, north, height], heading, alive]");
        if (!isnan(sample->east) &&
            !read_identity(recording, &positions->items[i], side, name, sample))
            return false;
    }
    return true;
}

static bool read_entity(struct recording *recording, const struct value *entity)
{
    struct ocap *ocap = recording->state;
    const struct value *positions = value_find(entity, "positions");
    const struct value *type = value_find(entity, "type");
    uint64_t first_frame = 0;
    if (entity->type == VALUE_NIL || (positions && positions->type == VALUE_NIL))
        return true;
    if (!value_is(positions, VALUE_LIST) || !value_is(type, VALUE_TEXT) ||
        !value_natural(value_find(entity, "startFrameNum"), &first_frame))
        return problems_error(recording->problems, entity->place,
                              "an entity needs a type, a whole startFrameNum and positions");
    if (positions->count == 0)
        return true;
    if (first_frame > FRAMES_MAX || first_frame + positions->count > FRAMES_MAX)
        return problems_error(recording->problems, entity->place,
                              "the entity goes past the limit of %d frames", FRAMES_MAX);
    if (first_frame + positions->count > ocap->frame_count)
        ocap->frame_count = first_frame + positions->count;
    if (text_is(value_text(type), "unit"))
        return read_unit(recording, entity, first_frame, positions);
    if (!text_is(value_text(type), "vehicle"))
        problems_warn(recording->problems, type->place,
                      "skipped: an entity whose type is neither \"unit\" nor \"vehicle\"");
    return true;
}

static bool on_member(void *context, struct text key, const struct value *value)
{
    struct recording *recording = context;
    struct ocap *ocap = recording->state;
    ocap->member_start = recording->input.taken_in_all;
    if (text_is(key, "entities"))
        return read_entity(recording, value);
    if (text_is(key, "worldName") && !ocap->world.data) {
        ocap->world = arena_copy(&ocap->names, value_text(value));
        if (ocap->world.size && !text_is_name(ocap->world))
            return problems_error(recording->problems, value->place,
                                  "worldName must be text of at most %d bytes", TEXT_NAME_MAX);
    }
    if (text_is(key, "captureDelay") && !(value_number(value, &ocap->delay_seconds) &&
                                          ocap->delay_seconds > 0 && ocap->delay_seconds < 1e9))
        return problems_error(recording->problems, value->place,
                              "captureDelay must be a number of seconds above 0");
    return true;
}

static bool read_all(struct recording *recording, struct json_stream *stream)
{
    struct ocap *ocap = recording->state;
    struct input *input = &recording->input;
    struct json_error error = {.place = {1, 1}};
    for (bool more = true; more;) {
        struct text piece = {0};
        more = input_piece(input, error.place, &piece);
        if (input->failed)
            return false;
        if (!json_stream_feed(stream, piece, &error))
            return error.cause[0] &&
                   problems_error(recording->problems, error.place, "%s", error.cause);
        if (input->taken_in_all - ocap->member_start > MEMBER_BYTES_MAX ||
            input->taken_in_all > FILE_BYTES_MAX)
            return problems_error(recording->problems, error.place,
                                  "over the limit of %d MiB an entity or %llu GiB in all",
                                  MEMBER_BYTES_MAX >> 20, FILE_BYTES_MAX >> 30);
    }
    return true;
}

static int compare_units(const void *left, const void *right)
{
    const struct unit *a = left, *b = right;
    if (a->first_frame != b->first_frame)
        return a->first_frame < b->first_frame ? -1 : 1;
    return (a->first_sample > b->first_sample) - (a->first_sample < b->first_sample);
}

static bool ocap_start(struct recording *recording)
{
    struct ocap *ocap = recording->state;
    struct json_stream *stream = json_stream_new(on_member, recording);
    bool is_read = read_all(recording, stream);
    json_stream_free(stream);
    if (!is_read)
        return false;
    if (ocap->delay_seconds == 0 || ocap->frame_count == 0)
        return problems_error(recording->problems, (struct place){1, 1},
                              "the OCAP recording has no %s",
                              ocap->frame_count ? "captureDelay" : "entities with positions");
    if (ocap->units.count)
        qsort(ocap->units.items, ocap->units.count, sizeof *ocap->units.items, compare_units);
    return true;
}

static struct value make_row(struct recording *recording, const struct unit *unit,
                             const struct sample *sample)
{
    const struct ocap *ocap = recording->state;
    const struct unit_identity *identity = &ocap->identities.items[sample->identity];
    struct value extras = value_new_map(&recording->arena);
    if (identity->name.size)
        value_put(&extras, "label", value_of_text(identity->name));
    if (sample->heading != 0)
        value_put(&extras, "heading", value_of_real(round(sample->heading * 1e3) / 1e3));
    bool has_height = !isnan(sample->height);
    bool height_between = has_height && recording->up == UP_Y;
    struct value row = value_new_list(&recording->arena, (has_height ? 5 : 4) + (extras.count > 0));
    row.place = sample->place;
    row.items[0] = unit->id;
    if (identity->side.data)
        row.items[1] = value_of_text(identity->side);
    row.items[2] = value_of_real(sample->east);
    row.items[height_between ? 4 : 3] = value_of_real(sample->north);
    if (has_height)
        row.items[height_between ? 3 : 4] = value_of_real(sample->height);
    if (extras.count)
        row.items[row.count - 1] = extras;
    return row;
}

static bool ocap_next(struct recording *recording, struct value *request)
{
    struct ocap *ocap = recording->state;
    if (ocap->frame == ocap->frame_count)
        return false;
    size_t frame = ocap->frame++;
    while (ocap->started < ocap->units.count &&
           ocap->units.items[ocap->started].first_frame == frame)
        *ARRAY_ADD(&ocap->present) = &ocap->units.items[ocap->started++];

    struct value rows = value_new_list(&recording->arena, ocap->present.count);
    rows.count = 0;
    size_t staying = 0;
    for (size_t i = 0; i < ocap->present.count; i++) {
        const struct unit *unit = ocap->present.items[i];
        size_t age = frame - unit->first_frame;
        const struct sample *sample = &ocap->samples.items[unit->first_sample + age];
        if (!isnan(sample->east))
            rows.items[rows.count++] = make_row(recording, unit, sample);
        if (age + 1 < unit->sample_count)
            ocap->present.items[staying++] = unit;
    }
    ocap->present.count = staying;

    *request = reader_new_request(recording, ocap->world, (struct place){1, 1});
    value_put(request, "time", value_of_real((double)frame * ocap->delay_seconds));
    value_put(request, "full", value_of_bool(true));
    value_put(request, "entities", rows);
    return true;
}

static double ocap_progress(const struct recording *recording)
{
    const struct ocap *ocap = recording->state;
    return (double)ocap->frame / (double)ocap->frame_count;
}

static void ocap_end(struct recording *recording)
{
    struct ocap *ocap = recording->state;
    arena_free(&ocap->names);
    free(ocap->samples.items);
    free(ocap->identities.items);
    free(ocap->units.items);
    free(ocap->present.items);
}

const struct recording_format ocap_reader = {sizeof(struct ocap), ocap_start, ocap_next,
                                             ocap_progress, ocap_end};
