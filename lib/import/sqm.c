#include "lib/import/sqm.h"

#include <ctype.h>

#include "lib/base/buffer.h"
#include "lib/import/scanner.h"

static void skip_space(struct scanner *scanner)
{
    for (;;) {
        struct place place = scanner->place;
        if (isspace(scanner_peek(scanner, 0))) {
            scanner_take(scanner, 1);
        } else if (scanner_accept(scanner, "//")) {
            scanner_until(scanner, "\r\n");
        } else if (scanner_accept(scanner, "/*")) {
            scanner_past(scanner, TEXT("*/"), place, "the comment");
        } else if (scanner_accept(scanner, "#")) {
            scanner_until(scanner, "\r\n");
            problems_warn(scanner->problems, place, "skipped: a preprocessor line");
        } else {
            return;
        }
    }
}

static bool accept(struct scanner *scanner, const char *string)
{
    skip_space(scanner);
    return scanner_accept(scanner, string);
}

/* A quote inside is doubled, and the editor writes a line break as `" \n "`. */
static struct text read_string(struct scanner *scanner, struct place place)
{
    struct buffer bytes = {0};
    for (bool goes_on = true; goes_on;) {
        buffer_append_text(&bytes, scanner_until(scanner, "\""));
        scanner_past(scanner, TEXT("\""), place, "the string");
        if (scanner_accept(scanner, "\""))
            buffer_append_text(&bytes, TEXT("\""));
        else if ((goes_on = accept(scanner, "\\n") && accept(scanner, "\"")))
            buffer_append_text(&bytes, TEXT("\n"));
    }
    struct text text = arena_copy(scanner->arena, text_of(buffer_string(&bytes)));
    buffer_free(&bytes);
    return text;
}

static struct value read_scalar(struct scanner *scanner, const char *stops)
{
    skip_space(scanner);
    struct place place = scanner->place;
    struct value value;
    if (scanner_accept(scanner, "\"")) {
        value = value_of_text(read_string(scanner, place));
    } else {
        value = value_of_text(scanner_until(scanner, stops));
        while (value.count && isspace((unsigned char)value.data[value.count - 1]))
            value.count--;
    }
    value.place = place;
    return value;
}

/* After the opening brace. */
static struct value read_array(struct scanner *scanner)
{
    struct place place = scanner->place;
    size_t start = scanner_open(scanner);
    while (!scanner->failed && !accept(scanner, "}")) {
        struct value item =
            accept(scanner, "{") ? read_array(scanner) : read_scalar(scanner, ",};\r\n");
        *ARRAY_ADD(&scanner->stack) = item;
        if (!accept(scanner, ",") && scanner_peek(scanner, 0) != '}')
            scanner_fail(scanner, scanner->place, "expected , or } in the array");
    }
    return scanner_close(scanner, start, VALUE_LIST, place);
}

static struct value read_property(struct scanner *scanner)
{
    bool is_array = accept(scanner, "[") && accept(scanner, "]");
    if (!accept(scanner, "=") && !accept(scanner, "+="))
        scanner_fail(scanner, scanner->place, "expected = after the name");
    if (is_array && !accept(scanner, "{"))
        scanner_fail(scanner, scanner->place, "expected { to begin the array");
    return is_array ? read_array(scanner) : read_scalar(scanner, ";}\r\n");
}

static struct value read_members(struct scanner *scanner, struct place place);

static void read_member(struct scanner *scanner)
{
    struct place place = scanner->place;
    struct text name = scanner_word(scanner);
    struct value value = {0};
    if (name.size == 0) {
        scanner_fail(scanner, place, "expected a name or a class");
    } else if (text_is(name, "class")) {
        skip_space(scanner);
        name = scanner_word(scanner);
        if (accept(scanner, ":"))
            scanner_until(scanner, "{;");
        if (accept(scanner, "{")) {
            value = read_members(scanner, place);
            if (!accept(scanner, "}"))
                scanner_fail(scanner, place, "the class is never closed");
        }
    } else {
        value = read_property(scanner);
    }
    *ARRAY_ADD(&scanner->stack) = value_of_text(name);
    *ARRAY_ADD(&scanner->stack) = value;
}

static struct value read_members(struct scanner *scanner, struct place place)
{
    size_t start = scanner_open(scanner);
    for (;;) {
        while (accept(scanner, ";"))
            continue;
        if (scanner->rest.size == 0 || scanner_peek(scanner, 0) == '}')
            return scanner_close(scanner, start, VALUE_MAP, place);
        read_member(scanner);
    }
}

bool sqm_parse(struct text source, struct arena *arena, struct value *root,
               struct problems *problems)
{
    struct scanner scanner = {
        .rest = source, .place = {1, 1}, .arena = arena, .problems = problems};
    *root = read_members(&scanner, scanner.place);
    return scanner_finish(&scanner);
}
