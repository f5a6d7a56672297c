#include "lib/import/enfusion.h"

#include "lib/import/scanner.h"

/* Escapes are left in: only scripts have any. */
static struct text read_string(struct scanner *scanner, struct place place)
{
    const char *start = scanner->rest.data;
    for (scanner_until(scanner, "\"\\"); scanner_accept(scanner, "\\");
         scanner_until(scanner, "\"\\"))
        scanner_take(scanner, 1);
    struct text text = {start, (size_t)(scanner->rest.data - start)};
    scanner_past(scanner, TEXT("\""), place, "the string");
    return text;
}

static struct value read_lines(struct scanner *scanner, struct place place);

static struct value read_line(struct scanner *scanner)
{
    struct place first = scanner->place;
    size_t start = scanner_open(scanner);
    while (!strchr("\r\n}", scanner_peek(scanner, 0))) {
        struct place place = scanner->place;
        if (scanner_accept(scanner, " ") || scanner_accept(scanner, "\t"))
            continue;
        if (scanner_accept(scanner, "{")) {
            struct value block = read_lines(scanner, place);
            *ARRAY_ADD(&scanner->stack) = block;
            if (!scanner_accept(scanner, "}"))
                scanner_fail(scanner, place, "the block is never closed");
            break;
        }
        struct value word =
            value_of_text(scanner_accept(scanner, "\"") ? read_string(scanner, place)
                                                        : scanner_until(scanner, " \t\r\n{}\""));
        word.place = place;
        *ARRAY_ADD(&scanner->stack) = word;
    }
    return scanner_close(scanner, start, VALUE_LIST, first);
}

static struct value read_lines(struct scanner *scanner, struct place place)
{
    size_t start = scanner_open(scanner);
    for (scanner_skip_white_space(scanner); !strchr("}", scanner_peek(scanner, 0));
         scanner_skip_white_space(scanner)) {
        struct value line = read_line(scanner);
        *ARRAY_ADD(&scanner->stack) = line;
    }
    return scanner_close(scanner, start, VALUE_LIST, place);
}

bool enfusion_parse(struct text source, struct arena *arena, struct value *root,
                    struct problems *problems)
{
    struct scanner scanner = {
        .rest = source, .place = {1, 1}, .arena = arena, .problems = problems};
    *root = read_lines(&scanner, scanner.place);
    return scanner_finish(&scanner);
}

const struct value *enfusion_find(const struct value *block, const char *key)
{
    for (size_t i = 0; i < value_length(block); i++)
        if (text_is(enfusion_word(&block->items[i], 0), key))
            return &block->items[i];
    return NULL;
}
