#include "lib/base/text.h"

#include <stdint.h>
#include <unistr.h>

#include "lib/base/buffer.h"

bool text_is_one_of(struct text text, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_is(text, strings[i]))
            return true;
    return false;
}

bool text_is_utf8(struct text text)
{
    return text.size == 0 || u8_check((const uint8_t *)text.data, text.size) == NULL;
}

bool text_is_name(struct text text)
{
    return text.size > 0 && text.size <= TEXT_NAME_MAX && !memchr(text.data, 0, text.size) &&
           text_is_utf8(text);
}

static bool drives_terminal(ucs4_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

void text_append_printable(struct buffer *out, struct text text)
{
    for (size_t at = 0; at < text.size;) {
        const uint8_t *bytes = (const uint8_t *)text.data + at;
        ucs4_t c = 0;
        int size = u8_mbtoucr(&c, bytes, text.size - at);
        if (size < 0)
            buffer_format(out, "\\x%02x", bytes[0]);
        else if (drives_terminal(c))
            buffer_format(out, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
        else
            buffer_append(out, bytes, (size_t)size);
        at += size < 0 ? 1 : (size_t)size;
    }
}
