#include "lib/config/zone_live_fields.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/suggest.h"
#include "lib/config/field.h"

static void read_integer(const struct value *value, const char *label, double min, int32_t *integer,
                         struct problems *problems)
{
    double number = *integer;
    if (!field_number(value, label, min, FIELD_AMOUNT_MAX, &number, problems))
        return;
    if (number == floor(number))
        *integer = (int32_t)number;
    else
        problems_error(problems, value->place, "%s must be a whole number, not %.15g", label,
                       number);
}

void zone_read_priority(struct zone *zone, const struct value *value, struct problems *problems)
{
    read_integer(value, "priority", -FIELD_AMOUNT_MAX, &zone->priority, problems);
}

static void report_unknown_schedule(const struct value *value, const char *name,
                                    const struct schedules *schedules, struct problems *problems)
{
    size_t count = schedules ? schedules->count : 0;
    const char **words = memory_new(count + 2, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = schedules->items[i].name;
    words[count] = "true";
    words[count + 1] = "false";
    const char *nearest = suggest_nearest(text_of(name), words, count + 2);
    if (nearest)
        problems_error(problems, value->place, "unknown schedule \"%s\"; did you mean \"%s\"?",
                       name, nearest);
    else
        problems_error(problems, value->place,
                       "unknown schedule \"%s\"; armed is true, false or a name under `schedules` "
                       "in the zone file",
                       name);
    free(words);
}

void zone_read_armed(struct zone *zone, const struct value *value,
                     const struct schedules *schedules, struct problems *problems)
{
    if (!field_is_given(value) && !field_is_blank(value))
        return;
    if (field_is_bool(value)) {
        field_bool(value, "armed", &zone->armed, problems);
        return;
    }
    struct text name = value_name(value, &zone->arena);
    if (!text_is_name(name)) {
        problems_error(problems, value->place, "armed must be true, false or a schedule's name");
        return;
    }
    zone->schedule_name = arena_copy(&zone->arena, name).data;
    zone->schedule = schedules_find(schedules, name);
    if (!zone->schedule)
        report_unknown_schedule(value, zone->schedule_name, schedules, problems);
}

/* A boolean, or a word for one without quotes. The digits 0 and 1 are ids. */
static bool is_bool_word(const struct value *value)
{
    return value->type == VALUE_BOOL || (value->plain && value->count > 1 && field_is_bool(value));
}

void zone_read_follow(struct zone *zone, const struct value *value, struct problems *problems)
{
    static const char *const keys[] = {"entity", "rotate"};
    if (!field_is_given(value) && !field_is_blank(value))
        return;
    bool is_on = true;
    if (is_bool_word(value))
        field_bool(value, "follow", &is_on, problems);
    if (!is_on || (value->type == VALUE_TEXT && value->count == 0))
        return;
    const struct value *fields[COUNT_OF(keys)] = {value};
    if (value->type == VALUE_MAP) {
        fields_extract(value, FIELD_KEYS("follow", keys), fields, problems);
        field_bool(fields[1], "rotate", &zone->rotates, problems);
    }
    if (!field_is_given(fields[0]) || is_bool_word(value) || value->type == VALUE_LIST)
        problems_error(problems, value->place,
                       "follow must be an entity's id, or {entity: ID, rotate: true}");
    else
        zone->follow = field_name(fields[0], "the entity to follow", &zone->arena, problems);
}

void zone_read_capture(struct zone *zone, const struct value *value, struct problems *problems)
{
    enum { SECONDS, MIN, BY, KINDS, LASTING };
    static const char *const keys[] = {"seconds", "min", "by", "kinds", "lasting"};
    const struct value *fields[COUNT_OF(keys)];
    if (!field_is_given(value) && !field_is_blank(value))
        return;
    bool is_on = true;
    if (field_is_bool(value) && field_bool(value, "capture", &is_on, problems) && !is_on)
        return;
    if (!fields_extract(value, FIELD_KEYS("capture", keys), fields, problems) &&
        value->type != VALUE_MAP)
        return;
    struct capture *capture = zone->capture = arena_take(&zone->arena, 1, sizeof *capture);
    *capture = (struct capture){.min = 1};
    if (field_is_given(fields[SECONDS]))
        field_amount(fields[SECONDS], "seconds", &capture->seconds, problems);
    else
        problems_error(problems, value->place, "capture has no seconds");
    read_integer(fields[MIN], "min", 1, &capture->min, problems);
    name_set_add_list(&capture->by, fields[BY], "by", "a faction", &zone->arena, problems);
    if (name_set_has(&capture->by, TEXT("*")))
        problems_error(problems, fields[BY]->place,
                       "\"*\" cannot be listed; without `by`, every enemy can capture");
    name_set_add_list(&capture->kinds, fields[KINDS], "kinds", "a kind", &zone->arena, problems);
    field_bool(fields[LASTING], "lasting", &capture->lasting, problems);
}
