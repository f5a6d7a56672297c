#include "daemon/cli/dispatch.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

#include "daemon/cli/command_list.h"
#include "daemon/cli/help.h"
#include "lib/base/memory.h"
#include "lib/base/text.h"
#include "lib/base/version.h"

enum { OPERAND = 1, FIRST_OPTION = 256 };

static bool is_negative_number(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && strchr("0123456789.", word[1]);
}

/* Returns false after a usage error. */
static bool parse(struct arguments *arguments, const struct option *table, int argc, char **argv)
{
    opterr = 0;
    while (optind < argc) {
        const char *word = argv[optind];
        if (is_negative_number(word)) {
            arguments->operands[arguments->operand_count++] = argv[optind++];
            continue;
        }
        int found = getopt_long(argc, argv, "-:h", table, NULL);
        if (found == -1)
            break;
        if (found == '?' || found == ':') {
            command_usage_error(arguments, found == '?' ? "unknown option %s" : "%s needs a value",
                                word);
            return false;
        }
        if (found == OPERAND)
            arguments->operands[arguments->operand_count++] = optarg;
        else
            arguments->given[arguments->given_count++] = (struct given_option){
                found == 'h' ? "help" : table[found - FIRST_OPTION].name, optarg ? optarg : ""};
    }
    while (optind < argc)
        arguments->operands[arguments->operand_count++] = argv[optind++];
    return true;
}

static struct option *getopt_table(const struct command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    struct option *table = memory_new(count + 2, sizeof *table);
    for (size_t i = 0; i < count; i++)
        table[i] =
            (struct option){command->options[i].name,
                            command->options[i].placeholder ? required_argument : no_argument, NULL,
                            FIRST_OPTION + (int)i};
    table[count] = (struct option){"help", no_argument, NULL, 'h'};
    return table;
}

static enum exit_status run_parsed(const struct arguments *arguments)
{
    const struct command *command = arguments->command;
    if (argument_flag(arguments, "help")) {
        help_print_command(command);
        return EXIT_DONE;
    }
    if (arguments->operand_count > command->operands_max)
        return command_usage_error(arguments, "unexpected argument \"%s\"",
                                   arguments->operands[command->operands_max]);
    if (arguments->operand_count < command->operands_min)
        return command_usage_error(arguments, "usage: picket %s %s", command->name, command->usage);
    return command->run(arguments);
}

static enum exit_status run(const struct command *command, int argc, char **argv)
{
    /* Repeated -h flags fit in one word, so `given` is sized by characters. */
    size_t room = 0;
    for (int i = 0; i < argc; i++)
        room += strlen(argv[i]) + 1;
    struct arguments arguments = {
        .command = command,
        .commands = commands,
        .operands = memory_new((size_t)argc, sizeof *arguments.operands),
        .given = memory_new(room, sizeof *arguments.given),
    };
    struct option *table = getopt_table(command);
    enum exit_status status =
        parse(&arguments, table, argc, argv) ? run_parsed(&arguments) : EXIT_USAGE;
    free(table);
    free(arguments.operands);
    free(arguments.given);
    return status;
}

static enum exit_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        help_print_overview(commands, stderr);
        return EXIT_USAGE;
    }
    bool wants_help =
        !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (wants_help && argc == 2) {
        help_print_overview(commands, stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("picket %s\n", picket_version);
        return EXIT_DONE;
    }
    const char *name = argv[wants_help ? 2 : 1];
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) != 0)
            continue;
        if (!wants_help)
            return run(*command, argc - 1, argv + 1);
        help_print_command(*command);
        return EXIT_DONE;
    }
    return command_usage_error(&(struct arguments){0}, "unknown command \"%s\"", name);
}

enum exit_status dispatch_main(int argc, char **argv)
{
    enum exit_status status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE)
        return command_fail("cannot write the output: %s", strerror(errno));
    return status;
}
