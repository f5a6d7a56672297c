#include "lib/base/windows/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <wchar.h>
#include <windows.h>

#include <bcrypt.h> /* after <windows.h> */

#include "lib/base/buffer.h"
#include "lib/base/memory.h"

/* Release the results of both with free(). */
static wchar_t *to_utf16(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = memory_new((size_t)count + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

static char *to_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = memory_new((size_t)size + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* Why CreateFileW() has just failed. */
static int open_errno(const wchar_t *path)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_SHARING_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_ACCESS_DENIED: {
        DWORD kind = GetFileAttributesW(path);
        return kind != INVALID_FILE_ATTRIBUTES && kind & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
    }
    default:
        return EIO;
    }
}

FILE *windows_fopen(const char *path, const char *mode)
{
    bool reads = mode[0] == 'r', appends = mode[0] == 'a', does_both = strchr(mode, '+');
    DWORD access =
        (reads || does_both ? GENERIC_READ : 0) | (!reads || does_both ? GENERIC_WRITE : 0);
    DWORD creation = appends ? OPEN_ALWAYS : strchr(mode, 'x') ? CREATE_NEW : CREATE_ALWAYS;
    wchar_t *wide = to_utf16(path);
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, reads ? OPEN_EXISTING : creation, FILE_ATTRIBUTE_NORMAL, NULL);
    int failure = file == INVALID_HANDLE_VALUE ? open_errno(wide) : 0;
    free(wide);
    if (failure) {
        errno = failure;
        return NULL;
    }
    int descriptor = _open_osfhandle((intptr_t)file, appends ? _O_APPEND : 0);
    if (descriptor < 0) {
        CloseHandle(file);
        return NULL;
    }
    return _fdopen(descriptor, (char[]){mode[0], 'b', does_both ? '+' : '\0', '\0'});
}

/* Callers keep what getenv() gives them, so each distinct value lasts as long as the process. */
static char *keep_value(char *value)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static ARRAY(char *) kept;
    AcquireSRWLockExclusive(&lock);
    size_t i = 0;
    while (i < kept.count && strcmp(kept.items[i], value) != 0)
        i++;
    if (i == kept.count)
        *ARRAY_ADD(&kept) = value;
    else
        free(value);
    value = kept.items[i];
    ReleaseSRWLockExclusive(&lock);
    return value;
}

char *windows_getenv(const char *name)
{
    wchar_t *wide_name = to_utf16(name);
    DWORD count = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *wide = memory_new(count + 1, sizeof *wide);
    GetEnvironmentVariableW(wide_name, wide, count);
    char *value = count ? keep_value(to_utf8(wide)) : NULL;
    free(wide);
    free(wide_name);
    return value;
}

char *realpath(const char *path, char *out)
{
    (void)out;
    wchar_t *wide = to_utf16(path), *whole = _wfullpath(NULL, wide, 0);
    char *result = whole ? to_utf8(whole) : NULL;
    free(whole);
    free(wide);
    return result;
}

/* Rewrites the conversions that the system's strftime() lacks, or takes for something else. */
static void append_old_format(struct buffer *out, const char *format, const struct tm *time)
{
    for (const char *at = format; *at; at++) {
        if (*at != '%' || !at[1]) {
            buffer_append(out, at, 1);
        } else if (*++at == 'F') {
            buffer_append_text(out, TEXT("%Y-%m-%d"));
        } else if (*at == 'T') {
            buffer_append_text(out, TEXT("%H:%M:%S"));
        } else if (*at == 'z') {
            int minutes =
                (int)(_mkgmtime((struct tm[]){*time}) - mktime((struct tm[]){*time})) / 60;
            buffer_format(out, "%c%02d%02d", minutes < 0 ? '-' : '+', abs(minutes) / 60,
                          abs(minutes) % 60);
        } else {
            buffer_append(out, at - 1, 2);
        }
    }
}

size_t windows_strftime(char *out, size_t room, const char *format, const struct tm *time)
{
    struct buffer old_format = {0};
    append_old_format(&old_format, format, time);
    wchar_t *wide_format = to_utf16(buffer_string(&old_format));
    wchar_t *wide = memory_new(room, sizeof *wide);
    int size = wcsftime(wide, room, wide_format, time)
                   ? WideCharToMultiByte(CP_UTF8, 0, wide, -1, out, (int)room, NULL, NULL)
                   : 0;
    free(wide);
    free(wide_format);
    buffer_free(&old_format);
    return size > 0 ? (size_t)size - 1 : 0;
}

int sigaction(int number, const struct sigaction *action, struct sigaction *before)
{
    if (before)
        *before = (struct sigaction){SIG_DFL, 0};
    if (action && number == SIGINT)
        signal(SIGBREAK, action->sa_handler);
    return action && signal(number, action->sa_handler) == SIG_ERR ? -1 : 0;
}

int getentropy(void *bytes, size_t size)
{
    return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0 ? 0 : -1;
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    for (size_t at = 0; at + wanted_size <= size; at++)
        if (memcmp((const char *)bytes + at, wanted, wanted_size) == 0)
            return (char *)bytes + at;
    return NULL;
}

char *basename(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return (char *)name;
}

char *strcasestr(const char *text, const char *wanted)
{
    size_t size = strlen(wanted);
    for (; _strnicmp(text, wanted, size) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}
