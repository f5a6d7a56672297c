#include "daemon/cli/moment.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/base/memory.h"

static bool read_age(const char *text, double *seconds)
{
    static const char units[] = "smhd";
    static const double unit_seconds[] = {1, 60, 3600, 86400};
    char *end = NULL;
    double count = strtod(text, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (end == text || !unit || end[1] != '\0' || !(count >= 0 && count < 1e9))
        return false;
    *seconds = (double)time(NULL) - count * unit_seconds[unit - units];
    return true;
}

static bool read_in_form(const char *text, const char *form, bool day_end, double *seconds)
{
    time_t now = time(NULL);
    struct tm typed;
    localtime_r(&now, &typed);
    typed.tm_hour = typed.tm_min = typed.tm_sec = 0;
    const char *rest = strptime(text, form, &typed);
    if (!rest || typed.tm_year < 0)
        return false;
    bool has_offset = *rest != '\0';
    if (has_offset && (!(rest = strptime(rest, "%z", &typed)) || *rest != '\0'))
        return false;

    /* The library would turn 30 February into March. */
    struct tm real = typed;
    timegm(&real);
    if (real.tm_mday != typed.tm_mday)
        return false;
    bool to_day_end = day_end && !strchr(form, 'H');
    double offset = (double)typed.tm_gmtoff;
    typed.tm_mday += to_day_end;
    typed.tm_isdst = -1;
    *seconds = has_offset ? (double)timegm(&typed) - offset : (double)mktime(&typed);
    *seconds -= to_day_end ? 0.001 : 0;
    return true;
}

bool moment_argument(const struct arguments *arguments, const char *name, bool day_end,
                     double *at_ms)
{
    static const char *const forms[] = {"%F %H:%M:%S", "%FT%H:%M:%S", "%F %H:%M", "%FT%H:%M",
                                        "%F",          "%H:%M:%S",    "%H:%M"};
    const char *text = argument_text(arguments, name);
    if (!text)
        return true;
    double seconds = 0;
    bool understood = read_age(text, &seconds);
    for (size_t i = 0; !understood && i < COUNT_OF(forms); i++)
        understood = read_in_form(text, forms[i], day_end, &seconds);
    if (understood)
        *at_ms = seconds * 1000;
    else
        command_usage_error(
            arguments, "--%s needs a time such as \"2026-12-24 20:00\", 20:00 or 2h, not \"%s\"",
            name, text);
    return understood;
}
