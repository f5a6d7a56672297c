#include "tests/engine/scene.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/suite.h"

#define PICK(scene, type, ...)                                                                     \
    (((type[]){__VA_ARGS__})[below(scene, sizeof((type[]){__VA_ARGS__}) / sizeof(type))])

static size_t below(struct scene *scene, size_t limit)
{
    return random_below(&scene->random, limit);
}

static bool one_in(struct scene *scene, size_t odds)
{
    return below(scene, odds) == 0;
}

/* For what upsets the engine's shortcuts, which need many plain steps in a row to show a fault. */
static bool upsets(struct scene *scene, size_t odds)
{
    return one_in(scene, scene->is_calm ? 8 * odds : odds);
}

static double between(struct scene *scene, double low, double high)
{
    double number = random_between(&scene->random, low, high);
    return scene->is_lattice ? round(number) : number;
}

static struct point near(struct scene *scene, struct point center, double reach)
{
    center.x += between(scene, -reach, reach);
    center.y += between(scene, -reach, reach);
    return center;
}

/* A star about the centre, so it never crosses itself. */
static void draw_polygon(struct scene *scene, struct figure *figure)
{
    static const struct point compass[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                           {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    struct point center = figure->shape.center;
    size_t count = scene->is_lattice ? 8 : PICK(scene, size_t, 5, 7, 12, 33, 70);
    for (size_t i = 0; i < count; i++) {
        double angle = -2 * M_PI * (double)i / (double)count;
        struct point way = scene->is_lattice ? compass[i] : (struct point){cos(angle), sin(angle)};
        double radius = scene->is_lattice ? 4 * between(scene, 2, 4) : between(scene, 9, 24);
        figure->points[i] = (struct point){center.x + radius * way.x, center.y + radius * way.y};
    }
    figure->outline_count = count;
    figure->hole_count = one_in(scene, 2) ? 4 : 0;
    for (size_t i = 0; i < figure->hole_count; i++)
        figure->points[count + i] = (struct point){center.x + 4 * compass[2 * i + 1].x,
                                                   center.y + 3 * compass[2 * i + 1].y};
}

static void draw_rectangle(struct scene *scene, struct figure *figure)
{
    struct shape shape = figure->shape;
    double c = cos(shape.angle * M_PI / 180), s = sin(shape.angle * M_PI / 180);
    c = scene->is_lattice ? round(c) : c;
    s = scene->is_lattice ? round(s) : s;
    for (size_t i = 0; i < 4; i++) {
        double x = shape.size.x * (i == 1 || i == 2 ? 0.5 : -0.5);
        double y = shape.size.y * (i >= 2 ? 0.5 : -0.5);
        figure->points[i] =
            (struct point){shape.center.x + x * c + y * s, shape.center.y - x * s + y * c};
    }
    figure->outline_count = 4;
}

/* The rules let an ellipse be any polygon that is close to it, so this takes the library's. */
static void draw_ellipse(struct figure *figure)
{
    struct outline *outline =
        outline_new_ellipse(figure->shape.center, figure->shape.size, figure->shape.angle);
    size_t ring_count = 0;
    struct ring ring = *outline_rings(outline, &ring_count);
    ck_assert_uint_le(ring.count, SPEC_POINTS_MAX);
    memcpy(figure->points, ring.points, ring.count * sizeof *ring.points);
    figure->outline_count = ring.count;
    outline_free(outline);
}

static const struct figure *draw_figure(struct scene *scene, struct point about)
{
    struct figure *figure = arena_take(&scene->figures, 1, sizeof *figure);
    struct shape *shape = &figure->shape;
    figure->outline_count = figure->hole_count = 0;
    shape->form =
        PICK(scene, enum zone_field, ZONE_POLYGON, ZONE_POLYGON, ZONE_CIRCLE, ZONE_RECTANGLE);
    if (!scene->is_lattice && one_in(scene, 10))
        shape->form = ZONE_ELLIPSE;
    shape->center = near(scene, about, PICK(scene, double, 15, 60));
    shape->size = near(scene, (struct point){14, 14}, 12);
    shape->angle = scene->is_lattice ? 90 * between(scene, -2, 4) : between(scene, -360, 360);
    if (shape->form == ZONE_POLYGON)
        draw_polygon(scene, figure);
    else if (shape->form == ZONE_RECTANGLE)
        draw_rectangle(scene, figure);
    else if (shape->form == ZONE_ELLIPSE)
        draw_ellipse(figure);
    return figure;
}

static void draw_live_parts(struct scene *scene, double *parts)
{
    parts[PART_WARN] = PICK(scene, double, 0, 0, 2, 8);
    parts[PART_PRIORITY] = PICK(scene, double, 0, 0, 0, 1, 2, -1);
    parts[PART_OUTLAW] = PICK(scene, double, 0, 0, 4, 6);
    parts[PART_IGNORED] = one_in(scene, 4);
    parts[PART_ARMED] = one_in(scene, 2) ? (double)below(scene, SPEC_LATE_MINUTES + 1) : 0;
    parts[PART_CAPTURE] = one_in(scene, 2) ? (double)below(scene, COUNT_OF(spec_captures)) : 0;
    if (one_in(scene, 3))
        parts[PART_FOLLOW] = 1 + (double)below(scene, 3) + (one_in(scene, 2) ? SPEC_ROTATES : 0);
}

static struct spec_zone draw_zone(struct scene *scene)
{
    struct spec_zone zone = {0};
    if (scene->is_live)
        draw_live_parts(scene, zone.parts);
    zone.figure = draw_figure(scene, zone.parts[PART_FOLLOW] ? (struct point){0} : scene->origin);
    zone.parts[PART_REPEAT] = PICK(scene, double, 0, 1, 2, 6);
    zone.parts[PART_OWNER] = (double)below(scene, SPEC_FACTIONS + 1);
    zone.parts[PART_RING] = PICK(scene, double, 0, 1, 5, 10);
    zone.parts[PART_MARGIN] = PICK(scene, double, 0, 0, 2, 2, 6);
    zone.parts[PART_DWELL] = PICK(scene, double, 0, 0, 0, 0.3, 1, 4);
    zone.parts[PART_HOLD] = PICK(scene, double, 0, 0, 0.3, 2, 5);
    zone.parts[PART_KIND] = one_in(scene, 4);
    zone.parts[PART_GUEST] = (double)below(scene, 4);
    zone.parts[PART_DISABLED] = one_in(scene, 10);
    zone.parts[PART_NAME] = (double)below(scene, 3);
    zone.min = PICK(scene, double, -INFINITY, -INFINITY, 0, 2, 8, 16);
    zone.max = PICK(scene, double, INFINITY, INFINITY, 16, 24, 30, 32);
    return zone;
}

static enum relation draw_relation(struct scene *scene)
{
    return PICK(scene, enum relation, RELATION_NEUTRAL, RELATION_FRIENDLY, RELATION_ENEMY,
                RELATION_ENEMY);
}

static void draw_view(struct scene *scene, size_t owner)
{
    for (size_t i = 0; i < SPEC_FACTIONS; i++)
        scene->spec.lists[owner][i] = one_in(scene, 2) ? draw_relation(scene) : RELATION_UNSTATED;
    scene->spec.others[owner] = one_in(scene, 2) ? draw_relation(scene) : RELATION_UNSTATED;
}

static void draw_pace(struct scene *scene)
{
    scene->spec.max_speed = PICK(scene, double, -1, -1, 0, 5, 40, 500);
    scene->spec.late_minute = 17 + (int)below(scene, 3);
    scene->spec.timeout = PICK(scene, double, 0, 3, 60);
}

/* On a lattice, climbs are powers of two, so that where a path meets a height is exact. */
static double draw_height(struct scene *scene)
{
    return scene->is_lattice ? PICK(scene, double, 0, 16, 32) : between(scene, -8, 40);
}

static void dress(struct scene *scene, struct actor *actor)
{
    if (one_in(scene, 2))
        actor->faction = PICK(scene, const char *, "red", "blue", "green", "77", "stray", "");
    /* A spec has no place for such an owner. */
    if (scene->is_live && strcmp(actor->faction, "stray") == 0)
        actor->faction = "red";
    actor->kind = PICK(scene, const char *, "", "heli", "heli", "tank");
    actor->label = PICK(scene, const char *, "", "Ann", "Bo");
    actor->has_height = !one_in(scene, 5);
}

uint64_t scene_count(uint64_t usual)
{
    const char *asked = getenv("PICKET_TEST_SCENES");
    return asked ? strtoull(asked, NULL, 10) : usual;
}

struct scene *scene_new(uint64_t seed)
{
    struct scene *scene = memory_new(1, sizeof *scene);
    scene->random = seed;
    scene->is_lattice = one_in(scene, 2);
    scene->has_time = !one_in(scene, 3);
    scene->is_live = !one_in(scene, 4);
    scene->has_date = one_in(scene, 2);
    scene->is_calm = seed % 3 == 0;
    double far = PICK(scene, double, 0, 650000, scene->is_lattice ? 9e8 : 4000);
    if (scene->is_live && one_in(scene, 2))
        far = 0;
    scene->origin = (struct point){far, -far};
    scene->spec.up = one_in(scene, 2) ? UP_Y : UP_Z;
    draw_pace(scene);
    for (size_t i = 0; i <= SPEC_FACTIONS; i++)
        draw_view(scene, i);
    for (size_t i = 1 + below(scene, SPEC_ZONES - 2); i-- > 0;)
        scene->spec.zones[i] = draw_zone(scene);
    scene->entity_count = PICK(scene, size_t, 1, 3, 3, 8, 8, 20, SCENE_ENTITIES);
    for (size_t i = 0; i < scene->entity_count; i++) {
        struct actor *actor = &scene->actors[i];
        *actor = (struct actor){.at = near(scene, scene->origin, 30), .faction = "red"};
        actor->height = draw_height(scene);
        snprintf(actor->id, sizeof actor->id, "%s%d", i % 5 == 4 ? "p" : "",
                 (int)(i % SCENE_ENTITIES) + 1);
        dress(scene, actor);
    }
    return scene;
}

void scene_free(struct scene *scene)
{
    buffer_free(&scene->text);
    arena_free(&scene->figures);
    free(scene);
}

void scene_revise(struct scene *scene)
{
    if (one_in(scene, 3))
        draw_view(scene, below(scene, SPEC_FACTIONS + 1));
    if (one_in(scene, 5))
        draw_pace(scene);
    for (size_t changes = below(scene, 4); changes > 0; changes--) {
        struct spec_zone *zone = &scene->spec.zones[below(scene, SPEC_ZONES)];
        double owner = zone->parts[PART_OWNER];
        *zone = one_in(scene, 4) ? (struct spec_zone){0} : draw_zone(scene);
        if (!one_in(scene, 4))
            zone->parts[PART_OWNER] = owner;
    }
}

bool scene_same_spec(const struct spec *a, const struct spec *b)
{
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        const struct spec_zone *first = &a->zones[z], *second = &b->zones[z];
        if (first->figure != second->figure || first->min != second->min ||
            first->max != second->max)
            return false;
        for (enum part part = 0; part < PART_COUNT; part++)
            if (first->parts[part] != second->parts[part])
                return false;
    }
    return memcmp(a->lists, b->lists, sizeof a->lists) == 0;
}

const char *scene_file(struct scene *scene)
{
    scene->text.size = 0;
    spec_write(&scene->text, &scene->spec);
    return buffer_string(&scene->text);
}

/* A point closer to one of a zone's boundaries than a float can tell. */
static struct point at_boundary(struct scene *scene, struct point from)
{
    const struct spec_zone *zone = &scene->spec.zones[below(scene, SPEC_ZONES)];
    if (!zone->figure || zone->parts[PART_FOLLOW])
        return from;
    double limit = one_in(scene, 2) ? zone->parts[PART_RING] : 0;
    limit += one_in(scene, 2) ? zone->parts[PART_MARGIN] : 0;
    struct point to = near(scene, zone->figure->shape.center, 8);
    bool starts_within = figure_distance(zone->figure, from) <= limit;
    for (int i = 0; i < 22; i++) {
        struct point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
        *((figure_distance(zone->figure, middle) <= limit) == starts_within ? &from : &to) = middle;
    }
    return near(scene, from, 2e-6);
}

static void walk(struct scene *scene, struct actor *actor)
{
    if (upsets(scene, 12))
        actor->at = near(scene, scene->origin, PICK(scene, double, 20, 20, 90, 400));
    else if (!scene->is_lattice && upsets(scene, 16))
        actor->at = at_boundary(scene, actor->at);
    else if (scene->is_calm || one_in(scene, 3))
        actor->at =
            (struct point){actor->at.x + actor->velocity.x, actor->at.y + actor->velocity.y};
    else if (!one_in(scene, 3))
        actor->at = near(scene, actor->at, PICK(scene, double, 0.6, 1, 1, 4, 25));
    if (upsets(scene, 8))
        actor->height = draw_height(scene);
    else if (!scene->is_lattice && one_in(scene, 2))
        actor->height += between(scene, -1, 1);
    if (one_in(scene, 6))
        actor->velocity = near(scene, (struct point){0}, scene->is_calm ? 2 : 8);
    if (upsets(scene, 6))
        actor->heading =
            (float)(scene->is_lattice ? 90 * between(scene, -2, 4) : between(scene, 0, 360));
    if (upsets(scene, 20))
        dress(scene, actor);
}

static struct row row_of(struct scene *scene, const struct actor *actor)
{
    struct row row = {
        .pos = {actor->at.x, actor->at.y},
        .faction = actor->faction,
        .faction_size = (uint8_t)strlen(actor->faction),
        .kind = actor->kind,
        .kind_size = (uint8_t)strlen(actor->kind),
        .label = actor->label,
        .label_size = (uint8_t)strlen(actor->label),
        .heading = actor->heading,
        .has_height = actor->has_height,
    };
    if (actor->has_height) {
        row.pos[2] = actor->at.y;
        row.pos[scene->spec.up == UP_Y ? 1 : 2] = actor->height;
    }
    if (actor->id[0] == 'p' || one_in(scene, 6)) {
        row.id = actor->id;
        row.id_size = (uint8_t)strlen(actor->id);
    } else {
        row.number = (uint64_t)(actor - scene->actors) + 1;
    }
    return row;
}

static void spoil(struct scene *scene, struct row *row)
{
    if (one_in(scene, 2)) {
        row->pos[below(scene, 2)] = PICK(scene, double, NAN, INFINITY, -1.5e9);
    } else if (one_in(scene, 2)) {
        row->faction = PICK(scene, const char *, "*", "\xff");
        row->faction_size = 1;
    } else {
        row->fault = ROW_BAD_SHAPE;
    }
}

static void draw_rows(struct scene *scene, struct batch *batch)
{
    size_t absent_odds = PICK(scene, size_t, 2, 10, 1000, 1000);
    for (struct actor *actor = scene->actors; actor < scene->actors + scene->entity_count;
         actor++) {
        if (upsets(scene, 40))
            scene->gone[batch->gone_count++] = text_of(actor->id);
        if (upsets(scene, 25))
            scene->teleported[batch->teleported_count++] = text_of(actor->id);
        for (size_t rows = one_in(scene, absent_odds) ? 0 : 1 + one_in(scene, 15); rows; rows--) {
            walk(scene, actor);
            scene->rows[batch->row_count] = row_of(scene, actor);
            if (one_in(scene, 25))
                spoil(scene, &scene->rows[batch->row_count]);
            batch->row_count++;
        }
    }
    for (size_t i = one_in(scene, 4) ? batch->row_count : 0; i > 1; i--) {
        struct row *other = &scene->rows[below(scene, i)];
        struct row row = *other;
        *other = scene->rows[i - 1];
        scene->rows[i - 1] = row;
    }
}

static struct batch draw_batch(struct scene *scene)
{
    if (upsets(scene, 60)) {
        scene->run++;
        scene->time = between(scene, -100, 100);
        scene->has_time ^= one_in(scene, 4);
    }
    struct batch batch = {
        .rows = scene->rows, .gone = scene->gone, .teleported = scene->teleported};
    batch.has_time = scene->has_time != one_in(scene, 150);
    batch.time = scene->time - (one_in(scene, 50) ? 3 : 0);
    batch.has_date = scene->has_date && one_in(scene, 6);
    batch.date = 86400 * between(scene, 1, 2) * one_in(scene, 8) + between(scene, 0, 4000);
    batch.full = upsets(scene, 5);
    snprintf(scene->run_name, sizeof scene->run_name, "run%u", scene->run - one_in(scene, 60));
    if (scene->run > 0 && !one_in(scene, 8))
        batch.run = text_of(scene->run_name);
    draw_rows(scene, &batch);
    return batch;
}

struct act scene_next(struct scene *scene)
{
    struct act act = {.type = one_in(scene, 8) ? ACT_WAIT : ACT_BATCH, .spec = &scene->spec};
    if (upsets(scene, 6))
        act.type = PICK(scene, enum act_type, ACT_SET, ACT_SET, ACT_SET, ACT_SET, ACT_SET, ACT_SET,
                        ACT_DELETE, ACT_RELATION, ACT_RELATION, ACT_RELOAD, ACT_RELOAD, ACT_RESET);
    act.seconds = PICK(scene, double, 0, 0.1, 0.5, 1, 1, 2);
    if (act.type == ACT_WAIT && one_in(scene, 8))
        act.seconds = HARNESS_OFFLINE_AFTER;
    scene->time += act.seconds;
    act.transient = one_in(scene, 2);
    act.all_edits = one_in(scene, 3);
    act.zone = below(scene, SPEC_ZONES);
    act.owner = below(scene, SPEC_FACTIONS + 1);
    act.faction = below(scene, SPEC_FACTIONS);
    act.relation = draw_relation(scene);
    if (act.type == ACT_BATCH)
        act.batch = draw_batch(scene);
    if (act.type >= ACT_SET && act.type <= ACT_RELATION && one_in(scene, 4)) {
        snprintf(scene->run_name, sizeof scene->run_name, "run%u",
                 scene->run + (unsigned)below(scene, 3) - 1);
        act.batch.run = text_of(scene->run_name);
    }
    if (act.type == ACT_RELOAD)
        scene_revise(scene);
    if (act.type == ACT_SET) {
        act.values = draw_zone(scene);
        act.given = (unsigned)below(scene, PARTS_ALL + 1);
        act.given &= one_in(scene, 4) ? PARTS_ALL : (unsigned)below(scene, PARTS_ALL + 1);
        if (one_in(scene, 4))
            act.taken = (unsigned)below(scene, PARTS_ALL + 1) & ~act.given & ~(1U << PART_SHAPE);
    }
    return act;
}

enum engine_status scene_perform(struct scene *scene, const struct act *act,
                                 struct harness *harness, const char *world,
                                 struct batch_result *result)
{
    harness_wait(harness, act->seconds);
    scene->text.size = 0;
    struct relation_edit relation = {text_of(spec_factions[act->owner]),
                                     text_of(spec_factions[act->faction]), act->relation};
    struct edit_options options = harness_edit_options(harness, act->transient);
    options.run = act->batch.run;
    switch (act->type) {
    case ACT_BATCH:
        return engine_step(harness->engine, world, &act->batch, harness->now, result);
    case ACT_SET: {
        spec_write_zone(&scene->text, act->zone, &act->values, act->given, act->taken);
        struct value zone = harness_parse(harness, buffer_string(&scene->text));
        return edits_set_zones(harness->engine, world, &zone, 1, &options);
    }
    case ACT_DELETE:
        buffer_format(&scene->text, "z%zu", act->zone);
        return edits_delete_zone(harness->engine, world, buffer_string(&scene->text), &options);
    case ACT_RELATION:
        return edits_set_relations(harness->engine, world, &relation, 1, &options);
    case ACT_RESET:
        return edits_reset(harness->engine, world, act->all_edits, &options);
    case ACT_RELOAD:
        harness_reload(harness, scene_file(scene));
        break;
    case ACT_WAIT:
        engine_tick(harness->engine, harness->now);
        break;
    }
    return ENGINE_OK;
}
