/* The program's commands. Each file commands/NAME.c defines `const struct command NAME_command`,
 * and command_list.c names them. Parsing and help both come from that one description. */
#ifndef DAEMON_CLI_COMMAND_H
#define DAEMON_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "lib/geom/kernel.h"

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

enum command_group { GROUP_RUN, GROUP_ASK, GROUP_MANAGE, GROUP_FILES, GROUP_COUNT };

struct command_option {
    const char *name;        /* without the dashes */
    const char *placeholder; /* such as FILE; NULL for a flag */
    const char *help;
};

struct arguments {
    const struct command *command;
    const struct command *const *commands; /* all of them; ends with NULL */
    char **operands;
    size_t operand_count;
    struct given_option {
        const char *name, *value;
    } * given;
    size_t given_count;
};

struct command {
    const char *name;
    enum command_group group;
    const char *usage;   /* what follows the name, such as "FILE..." */
    const char *summary; /* a line for the list of commands */
    const char *details; /* paragraphs for its own help, already wrapped; may be NULL */
    const struct command_option *options; /* ends with a NULL name */
    size_t operands_min, operands_max;
    enum exit_status (*run)(const struct arguments *arguments);
};

/* An option's last value ("" for a flag), or NULL if it was not given. */
const char *argument_text(const struct arguments *arguments, const char *name);

/* The value that a repeatable option had the `index`th time, or NULL. */
const char *argument_at(const struct arguments *arguments, const char *name, size_t index);

static inline bool argument_flag(const struct arguments *arguments, const char *name)
{
    return argument_text(arguments, name) != NULL;
}

/* Whether the first operand is `action`, with from `min` to `max` more after it. */
bool argument_is_action(const struct arguments *arguments, const char *action, size_t min,
                        size_t max);

/* Leaves `*number` alone if the option was not given. Returns false, after a usage error, unless
 * it is a number from `min` to `max`. */
bool argument_number(const struct arguments *arguments, const char *name, double min, double max,
                     double *number);

/* Both print one line on standard error and return the status for it. */
__attribute__((format(printf, 2, 3))) enum exit_status
command_usage_error(const struct arguments *arguments, const char *format, ...);
__attribute__((format(printf, 1, 2))) enum exit_status command_fail(const char *format, ...);

/* The kernel that PICKET_KERNEL names, or the fastest. Returns NULL after saying why not. */
const struct kernel *command_kernel(void);

#endif
