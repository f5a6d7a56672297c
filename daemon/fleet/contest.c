#include "daemon/fleet/contest.h"

#include "daemon/fleet/parley.h"
#include "daemon/fleet/peers.h"
#include "daemon/os/clock.h"

/* A node that takes this long to answer is taken for dead, and then not asked again for a while:
 * one connection may bring many of its worlds, and must not wait for each. */
static const double answer_seconds = 0.7, unasked_seconds = 2;
/* A batch is held for up to this long, to see whether the other node hears the game again. */
static const double watch_seconds = 1.2, ask_again_seconds = 0.1;
/* The other node has lost the game once it has heard nothing for this long, and for this many of
 * the game's pauses. More is asked for a batch on a connection that the game is known to have left.
 */
static const double quiet_seconds = 1, doubted_quiet_seconds = 2.5, quiet_paces = 1.5;

void contest_hear(struct tenancy *tenancy, struct text answer)
{
    struct inquiry *inquiry = &tenancy->inquiry;
    if (answer.size)
        peers_note_mute(tenancy->fleet, tenancy->deed.node, false);
    if (!inquiry->asked_at || inquiry->answered_at)
        return;
    if (!answer.size)
        peers_note_mute(tenancy->fleet, tenancy->deed.node, true);
    inquiry->answered_at = clock_seconds();
    inquiry->answer.size = 0;
    buffer_append_text(&inquiry->answer, answer);
    tenancy_advance(tenancy);
}

/* Gets the pulse at the other node, as it was at `since` or later. Returns false while it waits. */
static bool inquire(struct tenancy *tenancy, double since, struct pulse *pulse)
{
    struct inquiry *inquiry = &tenancy->inquiry;
    double now = clock_seconds();
    if (inquiry->asked_at < since ||
        (inquiry->answered_at && now - inquiry->answered_at > ask_again_seconds)) {
        inquiry->asked_at = now;
        inquiry->answered_at = 0;
        parley_ask(tenancy->fleet->parley, tenancy->deed.node, tenancy->name);
    }
    if (!inquiry->answered_at && now - inquiry->asked_at > answer_seconds) {
        peers_note_mute(tenancy->fleet, tenancy->deed.node, true);
        inquiry->answered_at = now;
        inquiry->answer.size = 0;
    }
    *pulse = pulse_unpack(buffer_text(&inquiry->answer));
    return inquiry->answered_at != 0;
}

/* Whether the batch was made before (-1) or after (1) the pulse; 0 if it does not say. */
static int order_of(const struct hold *batch, const struct pulse *pulse)
{
    struct text run = buffer_text(&batch->run);
    if (run.size && !text_equal(run, pulse->run))
        return text_equal(run, pulse->previous_run) ? -1 : 0;
    if (!batch->has_time || !pulse->has_time)
        return 0;
    return (batch->time > pulse->time) - (batch->time < pulse->time);
}

static bool has_rival(const struct tenancy *tenancy)
{
    const struct deed *deed = &tenancy->deed;
    return deed->pulse.is_online && deed->node.size && !fleet_is_me(tenancy->fleet, deed->node);
}

bool contest_is_outdated(const struct tenancy *tenancy, const struct hold *batch)
{
    /* A world's clock is forgotten when it goes offline, which a dead node never reports. */
    double age = ((double)clock_unix_ms() - (double)tenancy->deed.pulse_at_ms) / 1e3;
    return has_rival(tenancy) && age < tenancy->fleet->server->settings->offline_after &&
           order_of(batch, &tenancy->deed.pulse) < 0;
}

/* For a batch without a clock to go by: a game that has moved falls silent at the other node. */
static enum verdict judge_by_silence(const struct tenancy *tenancy, const struct hold *batch,
                                     const struct pulse *pulse, bool was_here)
{
    double watched = tenancy->inquiry.asked_at - batch->since;
    bool is_doubted = batch->call->opened < tenancy->lost_at;
    if (pulse->silence < watched)
        return VERDICT_ELSEWHERE;
    if (pulse->silence >=
        fmax(is_doubted ? doubted_quiet_seconds : quiet_seconds, quiet_paces * pulse->pace))
        return VERDICT_HERE;
    if (!is_doubted && watched < watch_seconds)
        return VERDICT_PENDING;
    return is_doubted || was_here ? VERDICT_ELSEWHERE : VERDICT_HERE;
}

enum verdict contest_batch(struct tenancy *tenancy, const struct hold *batch)
{
    const struct world *world = tenancy_world(tenancy);
    bool was_here = world && world->was_online;
    struct pulse pulse = {0};
    if (!has_rival(tenancy))
        return VERDICT_HERE;
    bool is_mute = peers_mute_seconds(tenancy->fleet, tenancy->deed.node) < unasked_seconds;
    if (!is_mute && !inquire(tenancy, batch->since, &pulse))
        return VERDICT_PENDING;
    if (is_mute || !tenancy->inquiry.answer.size)
        return contest_is_outdated(tenancy, batch) ? VERDICT_ELSEWHERE : VERDICT_HERE;
    if (!pulse.is_online)
        return VERDICT_HERE;
    int order = order_of(batch, &pulse);
    if (order)
        return order > 0 ? VERDICT_HERE : VERDICT_ELSEWHERE;
    return judge_by_silence(tenancy, batch, &pulse, was_here);
}

enum verdict contest_unclaimed(struct tenancy *tenancy)
{
    struct pulse there = {0};
    if (has_rival(tenancy) && !inquire(tenancy, clock_seconds() - 2 * answer_seconds, &there))
        return VERDICT_PENDING;
    return !there.is_online || tenancy_pulse(tenancy).silence < there.silence ? VERDICT_HERE
                                                                              : VERDICT_ELSEWHERE;
}
