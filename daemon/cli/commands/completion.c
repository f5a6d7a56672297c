/* `picket completion`: scripts for shells, made from the commands' descriptions. */
#include <ctype.h>
#include <string.h>

#include "daemon/cli/command.h"

#define EACH_OPTION(option, command)                                                               \
    for (const struct command_option *(option) = (command)->options; (option) && (option)->name;   \
         (option)++)

/* Whether a placeholder or usage lists the words to choose from, as `y|z` does. */
static bool is_choice(const char *form)
{
    return islower((unsigned char)form[0]) && strchr(form, '|') && !strpbrk(form, " :");
}

static void print_choices(const char *form)
{
    for (; *form; form++)
        putchar(*form == '|' ? ' ' : *form);
}

static void print_bash_case(const struct command *command)
{
    EACH_OPTION(option, command)
    {
        if (!option->placeholder || !is_choice(option->placeholder))
            continue;
        printf("    %s:--%s:*) words='", command->name, option->name);
        print_choices(option->placeholder);
        puts("' ;;");
    }
    printf("    %s:*:-*) words='", command->name);
    EACH_OPTION(option, command)
    printf("--%s ", option->name);
    puts("--help' ;;");
    if (is_choice(command->usage)) {
        printf("    %s:*) words='", command->name);
        print_choices(command->usage);
        puts("' ;;");
    }
}

/* Where it offers nothing, bash offers file names. */
static void print_bash(const struct command *const *commands)
{
    puts("_picket() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words=\n"
         "    [ \"$COMP_CWORD\" -gt 1 ] || command=help\n"
         "    case $command:${COMP_WORDS[COMP_CWORD - 1]}:$word in");
    fputs("    help:*) words='", stdout);
    for (const struct command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("--help --version' ;;");
    for (const struct command *const *command = commands; *command; command++)
        print_bash_case(*command);
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "}\n"
         "complete -o default -F _picket picket");
}

/* Text within single quotes, in a specification for _arguments or _describe. */
static void print_zsh_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stdout);
        else if (strchr("[]:\\", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_zsh_value(const char *form)
{
    putchar(':');
    print_zsh_text(form);
    if (is_choice(form)) {
        fputs(":(", stdout);
        print_choices(form);
        putchar(')');
    } else {
        fputs(":_files", stdout);
    }
}

static void print_zsh_case(const struct command *command)
{
    printf("%s) _arguments '--help[show its help]'", command->name);
    EACH_OPTION(option, command)
    {
        printf(" \\\n    '*--%s[", option->name);
        print_zsh_text(option->help);
        putchar(']');
        if (option->placeholder)
            print_zsh_value(option->placeholder);
        putchar('\'');
    }
    if (command->operands_max > 0) {
        fputs(" '*", stdout);
        print_zsh_value(command->usage);
        putchar('\'');
    }
    puts(" ;;");
}

static void print_zsh(const struct command *const *commands)
{
    puts("#compdef picket\nlocal -a names=(");
    for (const struct command *const *command = commands; *command; command++) {
        printf("    '%s:", (*command)->name);
        print_zsh_text((*command)->summary);
        puts("'");
    }
    puts(")\n"
         "(( CURRENT > 2 )) || { _describe command names; return }\n"
         "shift words\n"
         "(( CURRENT-- ))\n"
         "case $words[1] in");
    for (const struct command *const *command = commands; *command; command++)
        print_zsh_case(*command);
    puts("esac");
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *shell = arguments->operands[0];
    if (strcmp(shell, "bash") == 0)
        print_bash(arguments->commands);
    else if (strcmp(shell, "zsh") == 0)
        print_zsh(arguments->commands);
    else
        return command_usage_error(arguments, "the shell is bash or zsh, not \"%s\"", shell);
    return EXIT_DONE;
}

const struct command completion_command = {
    .name = "completion",
    .group = GROUP_FILES,
    .usage = "bash|zsh",
    .summary = "print a shell's completion script",
    .details = "Installing Picket installs both. Otherwise, in bash: . <(picket completion bash)\n"
               "For zsh, save it as _picket in a folder of $fpath.",
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
