#include "lib/import/script_set.h"

#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/import/scanner.h"

void scripts_number_lines(struct script *scripts, size_t count)
{
    struct scanner scanner = {0};
    for (size_t i = 0; i < count; i++) {
        scripts[i].lines_before = scanner.place.line++;
        scanner.rest = scripts[i].source;
        scanner_take(&scanner, scanner.rest.size);
    }
}

void scripts_locate_problems(const struct script *scripts, size_t count, struct problems *problems)
{
    for (size_t i = 0; i < problems->kept.count; i++) {
        char *old = problems->kept.items[i].line, *rest;
        unsigned long line = strtoul(old + strlen(SCRIPTS_FILE ":"), &rest, 10);
        if (line == 0 || *rest != ':')
            continue;
        const struct script *script = &scripts[count - 1];
        while (script->lines_before >= line)
            script--;
        struct buffer located = {0};
        text_append_printable(&located, text_of(script->path));
        buffer_format(&located, ":%lu%s", line - script->lines_before, rest);
        problems->kept.items[i].line = memory_format("%s", buffer_string(&located));
        buffer_free(&located);
        free(old);
    }
}

static bool is_separator(char letter)
{
    return letter == '.' || letter == '/' || letter == '\\';
}

bool script_is_module(const struct script *script, struct text name)
{
    const char *end = script->path ? strrchr(script->path, '.') : NULL;
    if (!end || name.size == 0 || (size_t)(end - script->path) < name.size)
        return false;
    const char *start = end - name.size;
    for (size_t i = 0; i < name.size; i++)
        if (start[i] != name.data[i] && !(is_separator(start[i]) && is_separator(name.data[i])))
            return false;
    return start == script->path || is_separator(start[-1]);
}
