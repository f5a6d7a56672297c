#include "daemon/fleet/takeover.h"

/* A node that takes this long to answer is taken for dead, and then not asked again for a while:
 * one connection may bring many of its worlds, and must not wait for each. */
static const double answer_seconds = 0.7, unasked_seconds = 2;
/* A batch is parked for up to this long, to see whether the other node hears the game again. */
static const double watch_seconds = 1.2, ask_again_seconds = 0.1;
/* The other node has lost the game once it has heard nothing for this long, and for this many of
 * the game's intervals. It takes longer for a batch on a connection that the game has left before.
 */
static const double quiet_seconds = 1, doubted_quiet_seconds = 2.5, quiet_intervals = 1.5;

static void note_answered(const struct fleet_world *world, bool has_answered)
{
    struct peer *peer = peers_find(&world->fleet->peers, world->record.node);
    if (peer)
        peer->unanswered_at = has_answered ? 0 : world->fleet->now.seconds;
}

static bool is_unresponsive(const struct fleet_world *world)
{
    const struct peer *peer = peers_find(&world->fleet->peers, world->record.node);
    return peer && peer->unanswered_at &&
           world->fleet->now.seconds - peer->unanswered_at < unasked_seconds;
}

void takeover_take_answer(struct fleet_world *world, struct text answer)
{
    struct peer_query *query = &world->query;
    bool is_awaited = query->asked_at && !query->answered_at;
    if (answer.size || is_awaited)
        note_answered(world, answer.size > 0);
    if (!is_awaited)
        return;
    query->answered_at = world->fleet->now.seconds;
    query->answer.size = 0;
    buffer_append_text(&query->answer, answer);
}

/* Gets the game's status at the other node, from `since` or later. Returns false while it waits. */
static bool ask_owner(struct fleet_world *world, double since, struct game_status *status)
{
    const struct fleet *fleet = world->fleet;
    struct peer_query *query = &world->query;
    double now = fleet->now.seconds;
    if (!query->asked_at || query->asked_at < since ||
        (query->answered_at && now - query->answered_at > ask_again_seconds)) {
        query->asked_at = now;
        query->answered_at = 0;
        fleet->network.ask(fleet->network.context, world->record.node, world->name);
    }
    if (!query->answered_at && now - query->asked_at > answer_seconds)
        takeover_take_answer(world, (struct text){0});
    *status = game_status_unpack(buffer_text(&query->answer));
    return query->answered_at != 0;
}

/* Whether the batch was made before (-1) or after (1) the status; 0 if it does not say. */
static int order_of(const struct fleet_request *batch, const struct game_status *status)
{
    if (batch->run.size && !text_equal(batch->run, status->run))
        return text_equal(batch->run, status->previous_run) ? -1 : 0;
    if (!batch->has_time || !status->has_time)
        return 0;
    return (batch->time > status->time) - (batch->time < status->time);
}

static bool is_online_elsewhere(const struct fleet_world *world)
{
    const struct world_record *record = &world->record;
    return record->status.is_online && record->node.size &&
           !fleet_is_me(world->fleet, record->node);
}

bool takeover_is_outdated(const struct fleet_world *world, const struct parked_call *batch)
{
    /* A world's clock is forgotten when it goes offline, which a dead node never reports. */
    double age = ((double)world->fleet->now.unix_ms - (double)world->record.status_at_ms) / 1e3;
    return is_online_elsewhere(world) && age < fleet_offline_after(world->fleet) &&
           order_of(&batch->request, &world->record.status) < 0;
}

/* For a batch without a clock to go by: a game that has moved falls silent at the other node. */
static enum takeover_result judge_by_silence(const struct fleet_world *world,
                                             const struct parked_call *batch,
                                             const struct game_status *there)
{
    double watched = world->query.asked_at - batch->since;
    bool is_doubted = batch->request.connected_at < world->handed_over_at;
    if (there->silence < watched)
        return TAKEOVER_ELSEWHERE;
    if (there->silence >= fmax(is_doubted ? doubted_quiet_seconds : quiet_seconds,
                               quiet_intervals * there->batch_interval))
        return TAKEOVER_HERE;
    if (!is_doubted && watched < watch_seconds)
        return TAKEOVER_PENDING;
    struct world_view view;
    fleet_world_view(world, &view);
    return is_doubted || view.was_online ? TAKEOVER_ELSEWHERE : TAKEOVER_HERE;
}

enum takeover_result takeover_judge_batch(struct fleet_world *world,
                                          const struct parked_call *batch)
{
    struct game_status there = {0};
    if (!is_online_elsewhere(world))
        return TAKEOVER_HERE;
    bool is_asked = !is_unresponsive(world);
    if (is_asked && !ask_owner(world, batch->since, &there))
        return TAKEOVER_PENDING;
    if (!is_asked || !world->query.answer.size)
        return takeover_is_outdated(world, batch) ? TAKEOVER_ELSEWHERE : TAKEOVER_HERE;
    if (!there.is_online)
        return TAKEOVER_HERE;
    int order = order_of(&batch->request, &there);
    if (order)
        return order > 0 ? TAKEOVER_HERE : TAKEOVER_ELSEWHERE;
    return judge_by_silence(world, batch, &there);
}

enum takeover_result takeover_judge_unclaimed(struct fleet_world *world)
{
    struct game_status there = {0};
    if (is_online_elsewhere(world) &&
        !ask_owner(world, world->fleet->now.seconds - 2 * answer_seconds, &there))
        return TAKEOVER_PENDING;
    bool is_later_here = !there.is_online || fleet_world_status(world).silence < there.silence;
    return is_later_here ? TAKEOVER_HERE : TAKEOVER_ELSEWHERE;
}
