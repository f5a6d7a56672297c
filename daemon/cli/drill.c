#include "daemon/cli/drill.h"

#include "daemon/cli/troop.h"
#include "lib/engine/batch.h"

bool drill_options(const struct arguments *arguments, struct drill *drill)
{
    *drill = (struct drill){.players = 6, .seed = 1, .rate = 5, .speed = 1, .seconds = INFINITY};
    return argument_number(arguments, "players", 1, BATCH_ROWS_MAX, &drill->players) &&
           argument_number(arguments, "seed", 0, UINT32_MAX, &drill->seed) &&
           argument_number(arguments, "rate", 0.1, 1000, &drill->rate) &&
           argument_number(arguments, "speed", 0, 1e6, &drill->speed) &&
           argument_number(arguments, "seconds", 0, 1e9, &drill->seconds);
}

static bool send_tick(struct drill *drill, struct troop *troop, struct channel *channel,
                      const char *run)
{
    struct pack_open request = channel_begin(channel, "positions");
    pack_string(pack_key(&request, "world"), drill->world);
    pack_string(pack_key(&request, "run"), run);
    troop_pack(troop, (double)drill->batches / drill->rate, &request);
    const struct value *reply = remote_call(channel, &request);
    value_natural(value_find(reply, "seq"), &drill->seq);
    drill->batches += reply != NULL;
    return reply != NULL;
}

static bool play(struct drill *drill, struct troop *troop, struct channel *channel,
                 struct follower *follower)
{
    char run[48];
    platform_unique_word(run);
    double start = platform_seconds();
    while ((double)drill->batches / drill->rate <= drill->seconds &&
           !waker_is_stopped(channel->waker)) {
        if (!send_tick(drill, troop, channel, run))
            return false;
        double time = fmin((double)drill->batches / drill->rate, drill->seconds);
        double due = drill->speed > 0 ? start + time / drill->speed : 0;
        if (!follower)
            platform_await(PLATFORM_NO_SOCKET, 0, channel->waker, due);
        else if (!follow_past(follower, drill->seq) || !follow_until(follower, due))
            return false;
    }
    return true;
}

bool drill_run(struct drill *drill, const struct zone_file *zones,
               const struct channel_options *options, struct follower *follower)
{
    const struct kernel *kernel = command_kernel();
    if (!kernel)
        return false;
    struct troop *troop = troop_new(zones, kernel, (size_t)drill->players, (uint64_t)drill->seed);
    if (!troop) {
        command_fail("the zone file has no enabled zone for players to visit");
        return false;
    }
    struct channel channel;
    bool done = remote_connect(&channel, options) && play(drill, troop, &channel, follower);
    channel_close(&channel);
    troop_free(troop);
    return done || waker_is_stopped(options->waker);
}
