#include "daemon/cli/help.h"

const char *const help_group_titles[GROUP_COUNT] = {
    [GROUP_RUN] = "Run",
    [GROUP_ASK] = "Ask a daemon",
    [GROUP_MANAGE] = "Change a running world",
    [GROUP_FILES] = "Work with files",
};

void help_print_overview(const struct command *const *commands, FILE *stream)
{
    fputs("usage: picket COMMAND [OPTION]...\n\nZone alarms for game servers.\n", stream);
    for (enum command_group group = 0; group < GROUP_COUNT; group++) {
        fprintf(stream, "\n%s:\n", help_group_titles[group]);
        for (const struct command *const *command = commands; *command; command++)
            if ((*command)->group == group)
                fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'picket COMMAND --help' lists a command's options; 'picket --version' gives the "
          "version.\n",
          stream);
}

static void print_option(const struct command_option *option)
{
    char form[64];
    snprintf(form, sizeof form, "--%s %s", option->name,
             option->placeholder ? option->placeholder : "");
    printf("  %-22s %s\n", form, option->help);
}

void help_print_command(const struct command *command)
{
    printf("usage: picket %s %s%s[OPTION]...\n\n%s\n", command->name, command->usage,
           *command->usage ? " " : "", command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    puts("\nOptions:");
    for (const struct command_option *option = command->options; option && option->name; option++)
        print_option(option);
    print_option(&(struct command_option){"help", NULL, "show this help"});
}
