/* Prints events, one a line, from wherever they come. */
#ifndef DAEMON_CLI_EVENT_PRINTER_H
#define DAEMON_CLI_EVENT_PRINTER_H

#include "daemon/cli/command.h"
#include "lib/base/value.h"

/* With `json`, standard output has events alone, and the other lines go to standard error. */
struct event_printer {
    bool json;
    bool game_clock; /* show each event's `time`, rather than the local time of its `at` */
    bool colour;
};

/* Follows --json, and colours a terminal. */
struct event_printer event_printer_new(const struct arguments *arguments);

void event_printer_event(const struct event_printer *printer, const struct value *event);

/* The open alarms in a reply that has `worlds`. */
void event_printer_open_alarms(const struct event_printer *printer, const struct value *reply);

/* Says that events were lost. */
void event_printer_gap(const struct event_printer *printer);

/* Says that the source of the events is out of reach, and why. */
void event_printer_contact_lost(const struct event_printer *printer, const char *source,
                                const char *cause);

#endif
