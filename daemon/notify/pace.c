#include "daemon/notify/pace.h"

#include <math.h>

static const double first_back_off_seconds = 0.25, longest_back_off_seconds = 30;
static const double longest_asked_seconds = 3600;
/* What happens meanwhile is gathered into one message. */
static const double discord_pause_seconds = 0.5;

void pace_note(struct pace *pace, enum webhook_format format, const struct answer *answer,
               double now)
{
    bool is_discord = format == WEBHOOK_DISCORD;
    double doubled = fmax(2 * pace->back_off_seconds, first_back_off_seconds);
    pace->back_off_seconds = answer_accepts(answer) ? 0 : fmin(doubled, longest_back_off_seconds);
    pace->is_halted = is_discord && (answer->status == 401 || answer->status == 404);

    double own = fmax(pace->back_off_seconds, is_discord ? discord_pause_seconds : 0);
    pace->not_before = now + fmin(fmax(own, answer->asked_seconds), longest_asked_seconds);
}
