#include "daemon/fleet/nats/subject.h"

#include <ctype.h>
#include <stdlib.h>

void subject_add(struct buffer *subject, struct text name)
{
    buffer_append_text(subject, name.size ? TEXT(".") : TEXT(".="));
    for (size_t i = 0; i < name.size; i++) {
        unsigned char byte = (unsigned char)name.data[i];
        if ((byte < 0x80 && isalnum(byte)) || byte == '-' || byte == '_')
            buffer_append(subject, &byte, 1);
        else
            buffer_format(subject, "=%02X", byte);
    }
}

bool subject_read(const char *subject, const char *prefix, char name[TEXT_NAME_MAX + 1])
{
    size_t skipped = strlen(prefix);
    if (strncmp(subject, prefix, skipped) != 0 || subject[skipped] != '.')
        return false;
    size_t size = 0;
    for (const char *at = subject + skipped + 1; *at; at++) {
        if (size == TEXT_NAME_MAX || *at == '.')
            return false;
        name[size++] = *at;
        if (*at != '=')
            continue;
        if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
            return false;
        name[size - 1] = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
        at += 2;
    }
    name[size] = '\0';
    return text_is_name((struct text){name, size});
}
