/* The daemon's services. */
#ifndef DAEMON_APP_SERVICES_H
#define DAEMON_APP_SERVICES_H

#include "daemon/app/service.h"

/* In the order in which they start. Ends with NULL. */
extern const struct service *const services[SERVICES_MAX + 1];

#endif
