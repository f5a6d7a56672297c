#include "daemon/app/services.h"

const struct service *const services[SERVICES_MAX + 1] = {
    &ops_service, &recorder_service, &fleet_service, &webhooks_service,
    &net_service, &http_service,     &tcp_service,   &systemd_service,
};
