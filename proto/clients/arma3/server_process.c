#include "proto/clients/arma3/server_process.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/buffer.h"

enum { DEFAULT_PORT = 2302 };

#ifdef _WIN32

#include <windows.h>

const char *server_process_variable(const char *name, struct arena *arena)
{
    enum { UNITS_MAX = 4096, BYTES_MAX = 3 * UNITS_MAX };
    wchar_t wide_name[64], wide[UNITS_MAX];
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, sizeof wide_name / sizeof *wide_name);
    DWORD units = GetEnvironmentVariableW(wide_name, wide, UNITS_MAX);
    if (units == 0 || units >= UNITS_MAX)
        return NULL;
    char *value = arena_take(arena, BYTES_MAX, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, value, BYTES_MAX, NULL, NULL);
    return value;
}

static void append_command_line(struct buffer *out)
{
    buffer_append_text(out, text_of(GetCommandLineA()));
}

#else

const char *server_process_variable(const char *name, struct arena *arena)
{
    const char *value = getenv(name);
    return value && *value ? arena_copy(arena, text_of(value)).data : NULL;
}

static void append_command_line(struct buffer *out)
{
    FILE *file = fopen("/proc/self/cmdline", "rb");
    if (!file)
        return;
    for (int byte; (byte = getc(file)) != EOF;)
        buffer_append(out, &(char){(char)byte}, 1);
    fclose(file);
}

#endif

unsigned server_process_port(void)
{
    struct buffer line = {0};
    append_command_line(&line);
    for (size_t i = 0; i < line.size; i++)
        line.data[i] =
            (char)(strchr("\"\t=", line.data[i]) ? ' ' : tolower((unsigned char)line.data[i]));
    const char *option = strstr(buffer_string(&line), " -port ");
    unsigned long port = option ? strtoul(option + strlen(" -port "), NULL, 10) : 0;
    buffer_free(&line);
    return port > 0 && port <= 65535 ? (unsigned)port : DEFAULT_PORT;
}
