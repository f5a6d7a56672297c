#include "daemon/cli/sim_players.h"

#include <stdlib.h>

#include "daemon/cli/sim_route.h"
#include "lib/engine/position_batch.h"

enum { ESCORTS = 2 };

/* An entity that zones follow. It drives in a circle, with its escorts behind it. */
struct convoy {
    const struct zone *zone; /* the first that follows it */
    struct point center;
    double radius, speed, phase;
};

struct sim_players {
    struct route_planner planner;
    struct sim_route *routes; /* one for each player */
    size_t player_count;
    ARRAY(struct convoy *) convoys;
    struct map by_anchor;
    struct arena arena;
};

struct pose {
    struct point place;
    double height, heading;
};

static struct text anchor_key(const void *convoy)
{
    return text_of(((const struct convoy *)convoy)->zone->follow);
}

/* The box around the centres of the fixed zones, or the origin. */
static struct box fixed_area(const struct zone_file *file)
{
    struct box area = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < file->zone_count; i++) {
        struct point p = outline_disc(file->zones[i]->outline).center;
        if (!file->zones[i]->follow)
            area = (struct box){{fmin(area.min.x, p.x), fmin(area.min.y, p.y)},
                                {fmax(area.max.x, p.x), fmax(area.max.y, p.y)}};
    }
    return isfinite(area.min.x) ? area : (struct box){{0, 0}, {0, 0}};
}

static void add_convoys(struct sim_players *sim, const struct zone_file *file)
{
    struct box area = fixed_area(file);
    for (size_t i = 0; i < file->following.count; i++) {
        const struct zone *zone = file->following.items[i];
        if (map_find(&sim->by_anchor, text_of(zone->follow)))
            continue;
        double reach = outline_disc(zone->outline).radius + zone->ring;
        struct convoy *convoy = arena_take(&sim->arena, 1, sizeof *convoy);
        *convoy = (struct convoy){
            .zone = zone,
            .center = {(area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2},
            .radius = fmax((area.max.x - area.min.x) / 4, 4 * reach),
            .speed = fmin(reach / 10, file->max_speed > 0 ? file->max_speed / 8 : INFINITY),
            .phase = 2 * M_PI * (double)i / (double)file->following.count};
        *ARRAY_ADD(&sim->convoys) = convoy;
        map_add(&sim->by_anchor, convoy);
    }
}

struct sim_players *sim_players_new(const struct zone_file *zones, const struct kernel *kernel,
                                    size_t players, uint64_t seed)
{
    struct sim_players *sim = memory_new(1, sizeof *sim);
    *sim = (struct sim_players){.routes = memory_new(players, sizeof *sim->routes),
                                .player_count = players,
                                .by_anchor.key_of = anchor_key};
    route_planner_init(&sim->planner, zones, kernel, seed);
    add_convoys(sim, zones);
    if (sim->planner.targets.count > 0)
        return sim;
    sim_players_free(sim);
    return NULL;
}

void sim_players_free(struct sim_players *sim)
{
    if (!sim)
        return;
    route_planner_free(&sim->planner);
    free(sim->routes);
    free(sim->convoys.items);
    map_free(&sim->by_anchor);
    arena_free(&sim->arena);
    free(sim);
}

/* It goes clockwise, as headings do. */
static struct pose convoy_pose(const struct convoy *convoy, double time)
{
    double angle = convoy->phase + time * convoy->speed / convoy->radius;
    return (struct pose){.place = {convoy->center.x + convoy->radius * sin(angle),
                                   convoy->center.y + convoy->radius * cos(angle)},
                         .heading = fmod(angle * 180 / M_PI + 450, 360)};
}

static struct pose player_pose(const struct sim_players *sim, const struct sim_route *route,
                               double time)
{
    struct point p = route_place_at(route, time);
    if (route->zone->follow) {
        struct pose anchor =
            convoy_pose(map_find(&sim->by_anchor, text_of(route->zone->follow)), time);
        double turn = route->zone->rotates ? anchor.heading * M_PI / 180 : 0;
        p = (struct point){anchor.place.x + p.x * cos(turn) + p.y * sin(turn),
                           anchor.place.y - p.x * sin(turn) + p.y * cos(turn)};
    }
    return (struct pose){.place = p, .height = route->height};
}

/* Rows past a batch's limit are left out. */
static void pack_row(struct pack_open *rows, enum up up, const char *id, const char *faction,
                     const char *kind, struct pose pose)
{
    if (rows->count == BATCH_ROWS_MAX)
        return;
    struct buffer *out = pack_item(rows);
    pack_list(out, 6);
    pack_string(out, id);
    pack_string(out, faction);
    pack_real(out, pose.place.x);
    pack_real(out, up == UP_Y ? pose.height : pose.place.y);
    pack_real(out, up == UP_Y ? pose.place.y : pose.height);
    pack_map(out, 1 + (pose.heading != 0));
    pack_string(out, "kind");
    pack_string(out, kind);
    if (pose.heading != 0) {
        pack_string(out, "heading");
        pack_real(out, pose.heading);
    }
}

enum { ID_BYTES = 48 };

/* Player 3 is "3", and its companions are "3-1", "3-2" and so on. */
static const char *player_id(char id[ID_BYTES], size_t player, size_t companion)
{
    snprintf(id, ID_BYTES, companion ? "%zu-%zu" : "%zu", player + 1, companion);
    return id;
}

static void pack_rows(const struct sim_players *sim, double time, struct pack_open *rows)
{
    enum up up = sim->planner.file->context.up;
    char id[ID_BYTES];
    for (size_t i = 0; i < sim->convoys.count; i++) {
        const struct convoy *convoy = sim->convoys.items[i];
        const struct zone *zone = convoy->zone;
        pack_row(rows, up, zone->follow, zone->owner, "vehicle", convoy_pose(convoy, time));
        for (int escort = 1; escort <= ESCORTS; escort++) {
            snprintf(id, sizeof id, "escort-%zu-%d", i + 1, escort);
            pack_row(rows, up, id, zone->owner, "vehicle", convoy_pose(convoy, time - escort));
        }
    }
    for (size_t i = 0; i < sim->player_count; i++) {
        const struct sim_route *route = &sim->routes[i];
        for (size_t companion = 0; companion <= route->companions; companion++)
            pack_row(rows, up, player_id(id, i, companion), route->faction, route->kind,
                     player_pose(sim, route, time));
    }
}

void sim_players_pack(struct sim_players *sim, double time, struct pack_open *request)
{
    pack_real(pack_key(request, "time"), time);
    pack_bool(pack_key(request, "full"), true);
    struct pack_open respawned = pack_open_list(pack_key(request, "gone"));
    for (size_t i = 0; i < sim->player_count; i++) {
        struct sim_route *route = &sim->routes[i];
        if (time < route->times[ROUTE_END])
            continue;
        char id[ID_BYTES];
        for (size_t k = 0; k <= route->companions && respawned.count < BATCH_ROWS_MAX; k++)
            pack_string(pack_item(&respawned), player_id(id, i, k));
        route_plan(&sim->planner, time, route);
    }
    pack_close(&respawned);
    struct pack_open rows = pack_open_list(pack_key(request, "entities"));
    pack_rows(sim, time, &rows);
    pack_close(&rows);
}
