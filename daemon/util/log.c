#include "daemon/util/log.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "daemon/util/clock.h"
#include "lib/base/buffer.h"

enum { FORMATS_MAX = 256, BURST_LINES = 50, MESSAGE_BYTES_MAX = 2048 };

struct allowance {
    const char *format;
    long refilled, lines, held_back;
};

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t lock;
static _Atomic enum log_level least_severe = LOG_LEVEL_INFO;
static struct allowance allowances[FORMATS_MAX];

void log_set_threshold(enum log_level threshold)
{
    least_severe = threshold;
}

static void make_lock(void)
{
    if (uv_mutex_init(&lock))
        abort();
}

/* Returns how many lines were held back before this one, or -1 if this one is too. */
static long admit(const char *format)
{
    long now = (long)clock_seconds();
    uv_once(&once, make_lock);
    uv_mutex_lock(&lock);
    struct allowance *entry = allowances;
    while (entry->format && entry->format != format && entry < &allowances[FORMATS_MAX - 1])
        entry++;
    entry->lines += entry->format ? now - entry->refilled : BURST_LINES;
    entry->lines = entry->lines > BURST_LINES ? BURST_LINES : entry->lines;
    entry->format = format;
    entry->refilled = now;
    long held_back = entry->lines > 0 ? entry->held_back : -1;
    entry->held_back = entry->lines > 0 ? 0 : entry->held_back + 1;
    entry->lines -= entry->lines > 0;
    uv_mutex_unlock(&lock);
    return held_back;
}

/* systemd names the stream that it reads, for a child's standard error may be another. */
static bool goes_to_journald(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(STDERR_FILENO, &status) != 0)
        return false;
    char ours[48];
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(stream, ours) == 0;
}

static void append_prefix(struct buffer *line, enum log_level level)
{
    static const struct {
        int priority;
        const char *name;
    } levels[] = {{3, "error"}, {4, "warn"}, {6, "info"}, {7, "debug"}};
    if (goes_to_journald()) {
        buffer_format(line, "<%d>", levels[level].priority);
        return;
    }
    time_t now = time(NULL);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&now, &local));
    buffer_format(line, "%s %-5s ", stamp, levels[level].name);
}

void log_write(enum log_level level, const char *format, ...)
{
    long held_back = level <= least_severe ? admit(format) : -1;
    if (held_back < 0)
        return;
    char message[MESSAGE_BYTES_MAX];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    struct buffer line = {0};
    append_prefix(&line, level);
    text_append_printable(&line, text_of(message));
    if (held_back)
        buffer_format(&line, " (after %ld like it that were not logged)", held_back);
    buffer_append_text(&line, TEXT("\n"));
    fputs(buffer_string(&line), stderr);
    buffer_free(&line);
}

void log_problems(const struct problems *problems)
{
    for (size_t i = 0; i < problems->kept.count; i++)
        log_write(problems->kept.items[i].is_error ? LOG_LEVEL_ERROR : LOG_LEVEL_WARN, "%s",
                  problems->kept.items[i].line);
}
