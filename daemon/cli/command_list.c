#include "daemon/cli/command_list.h"

extern const struct command backup_command;
extern const struct command check_command;
extern const struct command clients_command;
extern const struct command completion_command;
extern const struct command demo_command;
extern const struct command draw_command;
extern const struct command explain_command;
extern const struct command export_command;
extern const struct command forget_command;
extern const struct command health_command;
extern const struct command history_command;
extern const struct command import_command;
extern const struct command locate_command;
extern const struct command manual_command;
extern const struct command recording_command;
extern const struct command relation_command;
extern const struct command reload_command;
extern const struct command replay_command;
extern const struct command serve_command;
extern const struct command service_command;
extern const struct command shape_command;
extern const struct command simulate_command;
extern const struct command status_command;
extern const struct command token_command;
extern const struct command watch_command;
extern const struct command webhook_command;
extern const struct command zone_command;

const struct command *const commands[] = {
#ifdef _WIN32
    &service_command,
#endif
    &backup_command,     &check_command,   &clients_command,
    &completion_command, &demo_command,    &draw_command,
    &explain_command,    &export_command,  &forget_command,
    &health_command,     &history_command, &import_command,
    &locate_command,     &manual_command,  &recording_command,
    &relation_command,   &reload_command,  &replay_command,
    &serve_command,      &shape_command,   &simulate_command,
    &status_command,     &token_command,   &watch_command,
    &webhook_command,    &zone_command,    NULL,
};
