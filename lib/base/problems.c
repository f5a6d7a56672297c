#include "lib/base/problems.h"

#include <stdlib.h>

#include "lib/base/buffer.h"

__attribute__((format(printf, 4, 0))) static void
add(struct problems *problems, bool is_error, struct place place, const char *format, va_list cause)
{
    if (++*(is_error ? &problems->errors : &problems->warnings) > PROBLEMS_KEPT_MAX)
        return;
    struct buffer raw = {0};
    if (problems->file && place.line)
        buffer_format(&raw, "%s:%u:%u: ", problems->file, place.line, place.column);
    else if (problems->file)
        buffer_format(&raw, "%s: ", problems->file);
    if (!is_error)
        buffer_append_text(&raw, TEXT("warning: "));
    if (problems->zone.data)
        buffer_format(&raw, "zone \"%.*s\": ", TEXT_ARGS(problems->zone));
    buffer_vformat(&raw, format, cause);

    struct buffer line = {0};
    text_append_printable(&line, buffer_text(&raw));
    buffer_string(&line);
    *ARRAY_ADD(&problems->kept) = (struct problem){is_error, line.data};
    buffer_free(&raw);
}

bool problems_error(struct problems *problems, struct place place, const char *format, ...)
{
    va_list cause;
    va_start(cause, format);
    add(problems, true, place, format, cause);
    va_end(cause);
    return false;
}

void problems_warn(struct problems *problems, struct place place, const char *format, ...)
{
    va_list cause;
    va_start(cause, format);
    add(problems, false, place, format, cause);
    va_end(cause);
}

const char *problems_first_error(const struct problems *problems)
{
    for (size_t i = 0; i < problems->kept.count; i++)
        if (problems->kept.items[i].is_error)
            return problems->kept.items[i].line;
    return "";
}

void problems_print(const struct problems *problems, FILE *stream)
{
    for (size_t i = 0; i < problems->kept.count; i++)
        fprintf(stream, "%s\n", problems->kept.items[i].line);
    size_t unlisted = problems->errors + problems->warnings - problems->kept.count;
    if (unlisted)
        fprintf(stream, "and %zu more\n", unlisted);
}

void problems_free(struct problems *problems)
{
    for (size_t i = 0; i < problems->kept.count; i++)
        free(problems->kept.items[i].line);
    free(problems->kept.items);
    *problems = (struct problems){0};
}
