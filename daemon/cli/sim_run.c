#include "daemon/cli/sim_run.h"

#include <time.h>

#include "daemon/cli/print.h"
#include "daemon/cli/sim_players.h"
#include "daemon/cli/time_arg.h"
#include "lib/engine/position_batch.h"

bool sim_run_options(const struct arguments *arguments, struct sim_run *simulation)
{
    *simulation = (struct sim_run){
        .players = 6, .seed = 1, .rate = 5, .speed = 1, .seconds = INFINITY, .start_ms = NAN};
    return argument_number(arguments, "players", 1, BATCH_ROWS_MAX, &simulation->players) &&
           argument_number(arguments, "seed", 0, UINT32_MAX, &simulation->seed) &&
           argument_number(arguments, "rate", 0.1, 1000, &simulation->rate) &&
           argument_number(arguments, "speed", 0, 1e6, &simulation->speed) &&
           argument_number(arguments, "seconds", 0, 1e9, &simulation->seconds) &&
           time_arg_read(arguments, "start", false, &simulation->start_ms);
}

static bool send_tick(struct sim_run *simulation, struct sim_players *sim,
                      struct client_connection *client_connection, const char *run)
{
    struct pack_open request = client_connection_begin(client_connection, "positions");
    pack_string(pack_key(&request, "world"), simulation->world);
    pack_string(pack_key(&request, "run"), run);
    double time = (double)simulation->batches / simulation->rate;
    if (!isnan(simulation->start_ms))
        pack_real(pack_key(&request, "date"), simulation->start_ms / 1000 + time);
    sim_players_pack(sim, time, &request);
    const struct value *reply = remote_call(client_connection, &request);
    value_natural(value_find(reply, "seq"), &simulation->seq);
    simulation->batches += reply != NULL;
    return reply != NULL;
}

static bool play(struct sim_run *simulation, struct sim_players *sim,
                 struct client_connection *client_connection, struct subscriber *subscriber)
{
    char run[48];
    platform_unique_word(run);
    double start = platform_seconds();
    while ((double)simulation->batches / simulation->rate <= simulation->seconds &&
           !waker_is_stopped(client_connection->waker)) {
        if (!send_tick(simulation, sim, client_connection, run))
            return false;
        double time = fmin((double)simulation->batches / simulation->rate, simulation->seconds);
        double due = simulation->speed > 0 ? start + time / simulation->speed : 0;
        if (!subscriber)
            platform_await(PLATFORM_NO_SOCKET, 0, client_connection->waker, due);
        else if (!subscriber_past(subscriber, simulation->seq) ||
                 !subscriber_until(subscriber, due))
            return false;
    }
    return true;
}

static void warn_of_schedules(const struct sim_run *simulation, const struct zone_file *zones)
{
    double date = isnan(simulation->start_ms) ? (double)time(NULL) : simulation->start_ms / 1000;
    for (size_t i = 0; i < zones->zone_count; i++) {
        const struct zone *zone = zones->zones[i];
        if (zone->enabled && zone->schedule && !schedule_holds(zone->schedule, date)) {
            print_line(stderr,
                       "picket: schedule \"%s\" does not hold, so %s will raise no alarm; --start "
                       "chooses another time",
                       zone->schedule_name, zone->id);
            return;
        }
    }
}

bool sim_run_play(struct sim_run *simulation, const struct zone_file *zones,
                  const struct client_connection_options *options, struct subscriber *subscriber)
{
    const struct kernel *kernel = command_kernel();
    if (!kernel)
        return false;
    struct sim_players *sim =
        sim_players_new(zones, kernel, (size_t)simulation->players, (uint64_t)simulation->seed);
    if (!sim) {
        command_fail("the zone file has no enabled zone for players to visit");
        return false;
    }
    warn_of_schedules(simulation, zones);
    struct client_connection client_connection;
    bool done = remote_connect(&client_connection, options) &&
                play(simulation, sim, &client_connection, subscriber);
    client_connection_close(&client_connection);
    sim_players_free(sim);
    return done || waker_is_stopped(options->waker);
}
