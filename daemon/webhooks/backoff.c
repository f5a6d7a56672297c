#include "daemon/webhooks/backoff.h"

#include <math.h>

static const double first_delay_seconds = 0.25, longest_delay_seconds = 30;
static const double longest_asked_seconds = 3600;
/* What happens meanwhile is gathered into one message. */
static const double discord_pause_seconds = 0.5;

void backoff_note(struct backoff *backoff, enum webhook_format format,
                  const struct http_response *response, double now)
{
    bool is_discord = format == WEBHOOK_DISCORD;
    double doubled = fmax(2 * backoff->delay_seconds, first_delay_seconds);
    backoff->delay_seconds = response_is_ok(response) ? 0 : fmin(doubled, longest_delay_seconds);
    backoff->is_halted = is_discord && (response->status == 401 || response->status == 404);

    double own = fmax(backoff->delay_seconds, is_discord ? discord_pause_seconds : 0);
    backoff->not_before = now + fmin(fmax(own, response->asked_seconds), longest_asked_seconds);
}

void backoff_pause(struct backoff *backoff, const struct http_response *response, double now)
{
    backoff->not_before =
        now + fmin(fmax(discord_pause_seconds, response->asked_seconds), longest_asked_seconds);
}
