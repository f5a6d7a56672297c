#include "daemon/cli/troop.h"

#include <stdlib.h>

/* A faction that no file names, for owners that are hostile to all others. */
#define STRANGERS "strangers"

enum { SAMPLES = 64, BEARINGS = 8, MARCH_STEPS_MAX = 400 };

/* A sortie passes these places at these times, in straight lines. */
enum stop { SPAWN, ARRIVAL, DEPARTURE, SAFETY, END, STOP_COUNT };

struct player {
    const char *faction, *kind;
    double height;
    struct point places[STOP_COUNT];
    double times[STOP_COUNT];
};

struct troop {
    const struct zone_file *file;
    const struct kernel *kernel;
    unsigned short random[3];
    ARRAY(const struct zone *) targets;
    ARRAY(const char *) factions;
    size_t sorties;
    struct index_hits hits;
    struct player *players;
    size_t player_count;
};

static double random_between(struct troop *troop, double low, double high)
{
    return low + (high - low) * erand48(troop->random);
}

static size_t random_below(struct troop *troop, size_t limit)
{
    return (size_t)nrand48(troop->random) % limit;
}

static struct point between(struct point a, struct point b, double share)
{
    return (struct point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static double length_between(struct point a, struct point b)
{
    return hypot(b.x - a.x, b.y - a.y);
}

/* NULL if the zone can have no enemy. */
static const char *find_enemy(const struct troop *troop, const struct zone *zone, size_t first)
{
    for (size_t i = 0; i <= troop->factions.count; i++) {
        const char *faction = i < troop->factions.count
                                  ? troop->factions.items[(first + i) % troop->factions.count]
                                  : STRANGERS;
        if (factions_relation(troop->file->factions, text_of(zone->owner), text_of(faction)) ==
            RELATION_ENEMY)
            return faction;
    }
    return NULL;
}

/* A point inside; for a sliver that chance does not hit, a corner. */
static struct point find_goal(struct troop *troop, const struct zone *zone)
{
    struct box box = outline_box(zone->outline);
    for (int i = 0; i < SAMPLES; i++) {
        struct point p = {.x = random_between(troop, box.min.x, box.max.x)};
        p.y = random_between(troop, box.min.y, box.max.y);
        if (outline_distance(zone->outline, troop->kernel, p) < 0)
            return p;
    }
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    return count > 0 ? rings->points[0] : outline_disc(zone->outline).center;
}

static bool is_open_ground(struct troop *troop, struct point p)
{
    troop->hits.found.count = 0;
    index_search(troop->file->index, troop->kernel, p, p, 0, &troop->hits);
    for (size_t i = 0; i < troop->hits.found.count; i++) {
        const struct zone *zone = troop->hits.found.items[i];
        if (outline_distance(zone->outline, troop->kernel, p) <= zone->ring + zone->margin)
            return false;
    }
    return true;
}

/* A point `slack` beyond the zone's reach, and if possible beyond that of the others. */
static struct point find_outskirts(struct troop *troop, const struct zone *zone, struct point goal,
                                   double slack)
{
    struct point p = goal;
    for (int attempt = 0; attempt < BEARINGS; attempt++) {
        double bearing = random_between(troop, 0, 2 * M_PI);
        p = goal;
        for (int step = 0; step < MARCH_STEPS_MAX; step++) {
            double lacking = zone->ring + zone->margin + slack -
                             outline_distance(zone->outline, troop->kernel, p);
            if (lacking <= 0)
                break;
            p.x += cos(bearing) * (lacking + slack / 4);
            p.y += sin(bearing) * (lacking + slack / 4);
        }
        if (is_open_ground(troop, p))
            break;
    }
    return p;
}

static double height_within(const struct zone *zone)
{
    if (zone->height_min <= 0 && zone->height_max >= 0)
        return 0;
    if (isfinite(zone->height_min) && isfinite(zone->height_max))
        return (zone->height_min + zone->height_max) / 2;
    return isfinite(zone->height_min) ? zone->height_min + 1 : zone->height_max - 1;
}

static void plan_sortie(struct troop *troop, struct player *player, double time)
{
    size_t round = troop->sorties / troop->targets.count;
    const struct zone *zone = troop->targets.items[troop->sorties++ % troop->targets.count];
    const char *enemy = find_enemy(troop, zone, random_below(troop, troop->factions.count + 1));
    bool is_hostile = enemy && (round == 0 || random_below(troop, 3) > 0);
    player->faction = is_hostile ? enemy : zone->owner;
    player->kind =
        zone->kinds.count ? zone->kinds.names[random_below(troop, zone->kinds.count)] : "infantry";
    player->height = height_within(zone);

    double speed = (outline_disc(zone->outline).radius + zone->ring) / random_between(troop, 6, 12);
    if (troop->file->max_speed > 0)
        speed = fmin(speed, 0.9 * troop->file->max_speed);
    struct point *places = player->places;
    places[ARRIVAL] = places[DEPARTURE] = find_goal(troop, zone);
    /* The first sortie starts close, so that there is soon something to see. */
    double lead_seconds = troop->sorties == 1 ? 0.7 : random_between(troop, 2, 10);
    places[SPAWN] = find_outskirts(troop, zone, places[ARRIVAL], speed * lead_seconds);
    places[SAFETY] = places[END] = find_outskirts(troop, zone, places[ARRIVAL], speed * 2);

    double *times = player->times;
    times[SPAWN] = time;
    times[ARRIVAL] = time + length_between(places[SPAWN], places[ARRIVAL]) / speed;
    times[DEPARTURE] = times[ARRIVAL] + zone->dwell + random_between(troop, 1.5, 3);
    times[SAFETY] = times[DEPARTURE] + length_between(places[DEPARTURE], places[SAFETY]) / speed;
    times[END] = times[SAFETY] + fmin(zone->hold, 60) + random_between(troop, 5, 25);
}

static struct point place_at(const struct player *player, double time)
{
    const double *times = player->times;
    for (int stop = ARRIVAL; stop < STOP_COUNT; stop++)
        if (time < times[stop])
            return between(player->places[stop - 1], player->places[stop],
                           (time - times[stop - 1]) / (times[stop] - times[stop - 1]));
    return player->places[END];
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The zone that can alarm soonest goes first. */
static void list_targets(struct troop *troop)
{
    double least_dwell = INFINITY;
    for (size_t i = 0; i < troop->file->zone_count; i++) {
        const struct zone *zone = troop->file->zones[i];
        if (!zone->enabled)
            continue;
        *ARRAY_ADD(&troop->targets) = zone;
        if (i < SAMPLES && zone->dwell < least_dwell && find_enemy(troop, zone, 0)) {
            least_dwell = zone->dwell;
            troop->targets.items[troop->targets.count - 1] = troop->targets.items[0];
            troop->targets.items[0] = zone;
        }
    }
}

struct troop *troop_new(const struct zone_file *zones, const struct kernel *kernel, size_t players,
                        uint64_t seed)
{
    struct troop *troop = memory_new(1, sizeof *troop);
    *troop = (struct troop){.file = zones,
                            .kernel = kernel,
                            .random = {0x330e, seed & 0xffff, (seed >> 16) & 0xffff},
                            .players = memory_new(players, sizeof *troop->players),
                            .player_count = players};
    size_t cursor = 0;
    for (const char *name; (name = map_next(&zones->named, &cursor));)
        if (strcmp(name, "*") != 0)
            *ARRAY_ADD(&troop->factions) = name;
    if (troop->factions.count > 0)
        qsort(troop->factions.items, troop->factions.count, sizeof(char *), compare_names);
    list_targets(troop);
    if (troop->targets.count > 0)
        return troop;
    troop_free(troop);
    return NULL;
}

void troop_free(struct troop *troop)
{
    if (!troop)
        return;
    free(troop->targets.items);
    free(troop->factions.items);
    free(troop->hits.found.items);
    free(troop->players);
    free(troop);
}

static void pack_player(struct buffer *out, const struct troop *troop, size_t index, double time)
{
    const struct player *player = &troop->players[index];
    struct point p = place_at(player, time);
    bool y_is_up = troop->file->context.up == UP_Y;
    pack_list(out, 6);
    pack_natural(out, index + 1);
    pack_string(out, player->faction);
    pack_real(out, p.x);
    pack_real(out, y_is_up ? player->height : p.y);
    pack_real(out, y_is_up ? p.y : player->height);
    pack_map(out, 1);
    pack_string(out, "kind");
    pack_string(out, player->kind);
}

void troop_pack(struct troop *troop, double time, struct pack_open *request)
{
    pack_real(pack_key(request, "time"), time);
    pack_bool(pack_key(request, "full"), true);
    struct pack_open respawned = pack_open_list(pack_key(request, "gone"));
    for (size_t i = 0; i < troop->player_count; i++) {
        if (time >= troop->players[i].times[END]) {
            plan_sortie(troop, &troop->players[i], time);
            pack_natural(pack_item(&respawned), i + 1);
        }
    }
    pack_close(&respawned);
    pack_list(pack_key(request, "entities"), troop->player_count);
    for (size_t i = 0; i < troop->player_count; i++)
        pack_player(request->out, troop, i, time);
}
