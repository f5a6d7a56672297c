#include "lib/import/scanner.h"

#include <ctype.h>
#include <stdlib.h>

struct text scanner_take(struct scanner *scanner, size_t size)
{
    struct text taken = {scanner->rest.data, size < scanner->rest.size ? size : scanner->rest.size};
    for (size_t i = 0; i < taken.size; i++) {
        if (taken.data[i] == '\n' ||
            (taken.data[i] == '\r' && scanner_peek(scanner, i + 1) != '\n'))
            scanner->place = (struct place){scanner->place.line + 1, 1};
        else
            scanner->place.column++;
    }
    scanner->rest = (struct text){taken.data + taken.size, scanner->rest.size - taken.size};
    return taken;
}

bool scanner_accept(struct scanner *scanner, const char *string)
{
    size_t size = strlen(string);
    if (size > scanner->rest.size || memcmp(scanner->rest.data, string, size) != 0)
        return false;
    scanner_take(scanner, size);
    return true;
}

void scanner_skip_white_space(struct scanner *scanner)
{
    while (isspace(scanner_peek(scanner, 0)))
        scanner_take(scanner, 1);
}

struct text scanner_word(struct scanner *scanner)
{
    size_t size = 0;
    while (isalnum(scanner_peek(scanner, size)) || scanner_peek(scanner, size) == '_')
        size++;
    return scanner_take(scanner, size);
}

struct text scanner_until(struct scanner *scanner, const char *stops)
{
    size_t size = 0;
    while (!strchr(stops, scanner_peek(scanner, size)))
        size++;
    return scanner_take(scanner, size);
}

bool scanner_past(struct scanner *scanner, struct text ending, struct place opened,
                  const char *what)
{
    const char *found = memmem(scanner->rest.data, scanner->rest.size, ending.data, ending.size);
    if (!found) {
        char cause[64];
        snprintf(cause, sizeof cause, "%s is never closed", what);
        return scanner_fail(scanner, opened, cause);
    }
    scanner_take(scanner, (size_t)(found - scanner->rest.data) + ending.size);
    return true;
}

bool scanner_fail(struct scanner *scanner, struct place place, const char *cause)
{
    if (!scanner->failed)
        problems_error(scanner->problems, place, "%s", cause);
    scanner->failed = true;
    scanner->rest.size = 0;
    return false;
}

size_t scanner_open(struct scanner *scanner)
{
    if (++scanner->depth > SCANNER_DEPTH_MAX)
        scanner_fail(scanner, scanner->place, "nested more than 100 deep");
    return scanner->stack.count;
}

struct value scanner_close(struct scanner *scanner, size_t start, enum value_type type,
                           struct place place)
{
    size_t count = scanner->stack.count - start;
    struct value value = value_new_list(scanner->arena, count);
    if (count)
        memcpy(value.items, scanner->stack.items + start, count * sizeof value);
    value.type = (uint8_t)type;
    value.count = (uint32_t)(type == VALUE_MAP ? count / 2 : count);
    value.place = place;
    scanner->stack.count = start;
    scanner->depth--;
    return value;
}

bool scanner_finish(struct scanner *scanner)
{
    if (scanner->rest.size)
        scanner_fail(scanner, scanner->place, "this } closes nothing");
    free(scanner->stack.items);
    return !scanner->failed;
}
