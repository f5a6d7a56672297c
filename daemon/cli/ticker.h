/* Prints events, one a line, from wherever they come. */
#ifndef DAEMON_CLI_TICKER_H
#define DAEMON_CLI_TICKER_H

#include "daemon/cli/command.h"
#include "lib/base/value.h"

/* With `json`, standard output has events alone, and the other lines go to standard error. */
struct ticker {
    bool json;
    bool game_clock; /* show each event's `time`, rather than the local time of its `at` */
    bool colour;
};

/* Follows --json, and colours a terminal. */
struct ticker ticker_new(const struct arguments *arguments);

void ticker_event(const struct ticker *ticker, const struct value *event);

/* The open alarms in a reply that has `worlds`. */
void ticker_open_alarms(const struct ticker *ticker, const struct value *reply);

/* Says that events were lost. */
void ticker_gap(const struct ticker *ticker);

/* Says that the source of the events is out of reach, and why. */
void ticker_contact_lost(const struct ticker *ticker, const char *source, const char *cause);

#endif
