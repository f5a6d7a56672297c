/* `picket manual`: the manual page, made from the commands' descriptions. */
#include <string.h>

#include "daemon/cli/help.h"
#include "lib/base/version.h"

static const char opening[] =
    ".SH NAME\n"
    "picket \\- zone alarms for game servers\n"
    ".SH SYNOPSIS\n"
    ".B picket\n"
    ".I COMMAND\n"
    ".RI [ OPTION ]...\n"
    ".SH DESCRIPTION\n"
    "Games send Picket their players' positions.\n"
    "It reports who enters and leaves each zone of a zone file, and raises an alarm\n"
    "when an enemy of a zone's owner comes near.\n"
    ".PP\n"
    "Results go to standard output and logs to standard error.\n"
    "Every command takes\n"
    ".BR \\-\\-help ,\n"
    "and\n"
    ".B picket \\-\\-version\n"
    "gives the version.\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.BR PICKET_TOKEN \", \" PICKET_TOKEN_FILE\n"
    "The token for commands that reach a daemon, or a file that holds it.\n"
    ".TP\n.B PICKET_KERNEL\nForces a geometry kernel: scalar, avx2, avx512 or neon.\n"
    ".TP\n.BR STATE_DIRECTORY \", \" XDG_STATE_HOME\n"
    "Where the journal goes, unless the daemon is given a folder.\n"
    ".SH FILES\n"
    ".TP\n.I /etc/picket/picket.yaml\nThe daemon file of picket.service, with each setting\n"
    "explained.\n"
    ".TP\n.I /etc/picket/zones.yaml\nThe sample zone file that it names.\n"
    ".TP\n.I /var/lib/picket\nThe service's journal.\n"
    ".TP\n.I /usr/share/doc/picket\nThe rest of the manual: the files, the rules and the "
    "protocol.\n"
    ".SH EXIT STATUS\n"
    "0 when done, 1 for bad input or a failure, 2 for bad usage.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "picket demo\n"
    "picket check zones.yaml && picket serve zones.yaml\n"
    "picket watch \\-\\-owner blue\n"
    ".fi\n";

static void print_roff(const char *text, size_t size)
{
    if (text[0] == '.')
        fputs("\\&", stdout);
    for (size_t i = 0; i < size; i++) {
        static const char special[] = "\\-'`~^";
        static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ti", "\\(ha"};
        const char *found = strchr(special, text[i]);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(text[i]);
    }
}

static void print_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_roff(text, strlen(text));
    fputs(after, stdout);
}

/* Prose is filled to the reader's width. Indented lines are tables, and stay as they are. */
static void print_details(const char *details)
{
    bool is_table = false;
    puts(".PP");
    for (const char *line = details; *line; line += *line == '\n') {
        size_t size = strcspn(line, "\n");
        if (is_table != (*line == ' '))
            puts(is_table ? ".fi" : ".nf");
        is_table = *line == ' ';
        print_roff(line, size);
        puts(size ? "" : ".PP");
        line += size;
    }
    if (is_table)
        puts(".fi");
}

static void print_command(const struct command *command)
{
    print_between(".SS picket ", command->name, *command->usage ? " " : "");
    print_between("", command->usage, "\n");
    print_between("", command->summary, ".\n");
    if (command->details)
        print_details(command->details);
    for (const struct command_option *option = command->options; option && option->name; option++) {
        print_between(".TP\n\\fB\\-\\-", option->name, "\\fR");
        if (option->placeholder)
            print_between(" \\fI", option->placeholder, "\\fR");
        print_between("\n", option->help, "\n");
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    printf(".TH PICKET 1 \"\" \"picket %s\" \"User Commands\"\n%s", picket_version, opening);
    for (enum command_group group = 0; group < GROUP_COUNT; group++) {
        print_between(".SH COMMANDS: ", help_group_titles[group], "\n");
        for (const struct command *const *command = arguments->commands; *command; command++)
            if ((*command)->group == group)
                print_command(*command);
    }
    fputs(closing, stdout);
    return EXIT_DONE;
}

const struct command manual_command = {
    .name = "manual",
    .group = GROUP_FILES,
    .usage = "",
    .summary = "print the manual page",
    .details = "It is in roff. Read it with: picket manual | man -l -",
    .run = run,
};
