#include "daemon/cli/command.h"

#include <stdlib.h>

#include "lib/base/buffer.h"

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list values)
{
    struct buffer raw = {0};
    struct buffer line = {0};
    buffer_vformat(&raw, format, values);
    text_append_printable(&line, buffer_text(&raw));
    fprintf(stderr, "picket: %s\n", buffer_string(&line));
    buffer_free(&raw);
    buffer_free(&line);
}

enum exit_status command_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    return EXIT_FAILED;
}

enum exit_status command_usage_error(const struct arguments *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    const struct command *command = arguments->command;
    fprintf(stderr, "Try 'picket %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    return EXIT_USAGE;
}

const char *argument_at(const struct arguments *arguments, const char *name, size_t index)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].name, name) == 0 && index-- == 0)
            return arguments->given[i].value;
    return NULL;
}

const char *argument_text(const struct arguments *arguments, const char *name)
{
    for (size_t i = arguments->given_count; i-- > 0;)
        if (strcmp(arguments->given[i].name, name) == 0)
            return arguments->given[i].value;
    return NULL;
}

bool argument_is_action(const struct arguments *arguments, const char *action, size_t min,
                        size_t max)
{
    size_t count = arguments->operand_count;
    return count > min && count - 1 <= max && strcmp(arguments->operands[0], action) == 0;
}

bool argument_number(const struct arguments *arguments, const char *name, double min, double max,
                     double *number)
{
    const char *text = argument_text(arguments, name);
    if (!text)
        return true;
    char *end = NULL;
    *number = strtod(text, &end);
    if (end != text && *end == '\0' && *number >= min && *number <= max)
        return true;
    command_usage_error(arguments, "--%s needs a number from %.15g to %.15g, not \"%s\"", name, min,
                        max, text);
    return false;
}

const struct kernel *command_kernel(void)
{
    const char *name = getenv("PICKET_KERNEL");
    const struct kernel *kernel = kernel_find(name);
    if (!kernel)
        command_fail("PICKET_KERNEL is \"%s\", which this processor does not run; the kernels are "
                     "scalar, avx2, avx512 and neon, and the fastest here is %s",
                     name, kernel_name(kernel_find(NULL)));
    return kernel;
}
