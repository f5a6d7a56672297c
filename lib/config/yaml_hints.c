#include "lib/config/yaml_hints.h"

#include <ctype.h>
#include <stdlib.h>

enum { ESCAPE_BYTES = 6 };

static bool starts_like_json(struct text source)
{
    size_t at = 0;
    while (at < source.size && strchr("\xef\xbb\xbf \t\r\n", source.data[at]))
        at++;
    return at < source.size && source.data[at] == '{';
}

/* The number in a \uXXXX at `at`, or 0. */
static unsigned escape_at(struct text source, size_t at)
{
    if (at + ESCAPE_BYTES > source.size || memcmp(source.data + at, "\\u", 2) != 0)
        return 0;
    char digits[5] = {0};
    memcpy(digits, source.data + at + 2, 4);
    return isxdigit((unsigned char)digits[0]) ? (unsigned)strtoul(digits, NULL, 16) : 0;
}

struct text yaml_hints_mend_json(struct text source, struct buffer *mended)
{
    if (!starts_like_json(source) || !memmem(source.data, source.size, "\\u", 2))
        return source;
    int spaces_owed = 0;
    for (size_t at = 0, size = 0; at < source.size; at += size) {
        unsigned high = escape_at(source, at), low = escape_at(source, at + ESCAPE_BYTES);
        if ((high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
            buffer_format(mended, "\\U%08x", 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff));
            spaces_owed += 2;
            size = 2 * ESCAPE_BYTES;
            continue;
        }
        size = source.data[at] == '\\' && at + 1 < source.size ? 2 : 1;
        buffer_append(mended, source.data + at, size);
        if (source.data[at] == '"' && spaces_owed) {
            buffer_format(mended, "%*s", spaces_owed, "");
            spaces_owed = 0;
        }
    }
    return buffer_text(mended);
}

static struct place place_after(struct place place, char byte)
{
    if (byte == '\n')
        return (struct place){place.line + 1, 1};
    bool continues_character = (byte & 0xc0) == 0x80;
    return (struct place){place.line, place.column + !continues_character};
}

struct place yaml_hints_place(struct text source, size_t offset)
{
    struct place place = {1, 1};
    for (size_t at = 0; at < offset && at < source.size; at++)
        place = place_after(place, source.data[at]);
    return place;
}

static bool starts_with(struct text source, size_t at, const char *start)
{
    return source.size - at >= strlen(start) && memcmp(source.data + at, start, strlen(start)) == 0;
}

/* Things that come with pasted text, and that libyaml trips over only later. */
static const char *advice_on_paste(struct text source, size_t at)
{
    if (starts_with(source, at, "\xc2\xa0"))
        return "; there is a no-break space on this line or before it: type a plain one";
    if (starts_with(source, at, "```"))
        return "; remove the ``` lines";
    if (starts_with(source, at, "//") && (at == 0 || source.data[at - 1] != ':'))
        return "; a comment starts with #, not //";
    return NULL;
}

const char *yaml_hints_advice(struct text source, struct place place)
{
    const char *pasted = NULL;
    bool in_comment = false;
    struct place here = {1, 1};
    for (size_t at = 0; at < source.size && here.line <= place.line; at++) {
        char byte = source.data[at];
        if (here.line == place.line && byte == '\t' && here.column == place.column)
            return "; indent with spaces, not tabs";
        if (here.line == place.line && byte == '*' && here.column + 1 == place.column)
            return "; write \"*\" in quotes";
        if (here.line == place.line && byte == ':' && here.column == place.column &&
            (starts_with(source, at, ":[") || starts_with(source, at, ":{")))
            return "; put a space after the colon";
        if (here.line == place.line && byte == '\\' && here.column <= place.column &&
            place.column <= here.column + 2)
            return "; between double quotes, write / in a path, or \\\\ for a backslash";
        in_comment = byte == '#' || (in_comment && byte != '\n');
        if (!pasted && !in_comment)
            pasted = advice_on_paste(source, at);
        here = place_after(here, byte);
    }
    if (here.line < place.line || (here.line == place.line && here.column <= place.column))
        return "; the file seems to be cut short";
    return pasted ? pasted : "";
}
