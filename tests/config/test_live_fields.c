/* The errors and warnings of schedules and of a live zone's fields. */
#include "tests/config/fixture.h"

#define SPAN(span) "zones: []\ntimezone: UTC\nschedules: {raid: [" span "]}"
#define RAID "timezone: UTC\nschedules: {raid: [{from: '18:00', to: '20:00'}], off_days: []}\n"
#define ZONE(fields) AT_WAR RAID "zones:\n- {id: a, " CIRCLE ",\n   " fields "}"
#define BLUE(fields) ZONE(fields ", owner: blue")

static const struct {
    const char *source, *expected;
} files[] = {
    {"zones: []\ntimezone: Europe/Berln",
     "z:2:11: unknown time zone \"Europe/Berln\"; did you mean \"Europe/Berlin\"?"},
    {"zones: []\ntimezone: berlin", "did you mean \"Europe/Berlin\"?"},
    {"zones: []\ntimezone: '+02:00'", "write an IANA name"},
    {"zones: []\ntimezone: localtime", "unknown time zone"},
    {"zones: []\ntimezone: Europe", "unknown time zone"},
    {"zones: []\ntimezone: Europe/../UTC", "unknown time zone"},
    {"zones: []\ntimezone:", "unknown time zone"},
    {"zones: []\nschedules: {raid: []}", "z:2:12: schedules need a `timezone`"},
    {"zones: []\ntimezone: utc\nschedules: {off: []}", "cannot be named \"off\""},
    {"zones: []\ntimezone: UTC\nschedules: {a: [], a: []}", "repeated key \"a\""},
    {"zones: []\ntimezone: UTC\nschedules: {a: 18:00}", "must be a list of spans"},
    {SPAN("{from: '25:00', to: '1:00'}"),
     "z:3:27: from must be a time from \"00:00\" to \"23:59\", not \"25:00\""},
    {SPAN("{from: '24:00', to: '24:01'}"), "from must be a time\nto must be a time"},
    {SPAN("{from: 18, to: 6pm}"), "not \"18\"\nnot \"6pm\""},
    {SPAN("{from: '18:60', to: '18:5'}"), "not \"18:60\"\nnot \"18:5\""},
    {SPAN("{from: '18:00'}"), "a span has no `to`"},
    {SPAN("{from: '1:00', to: '2:00', days: [fry]}"), "a day must be mon, tue"},
    {SPAN("{from: '1:00', to: '2:00', day: fri}"), "did you mean \"days\"?"},

    {BLUE("armed: riad"), "z:6:11: zone \"a\": unknown schedule \"riad\"; did you mean \"raid\"?"},
    {BLUE("armed: "), "armed must be true, false or a schedule's name"},
    {BLUE("allow: [x, y], deny: [z, y]"), "z:6:29: zone \"a\": id \"y\" is in both allow and deny"},
    {BLUE("allow_add: [x]"), "unknown key \"allow_add\""},
    {BLUE("priority: 1.5"), "priority must be a whole number"},
    {BLUE("warn: -1, repeat: 1m"), "repeat must be a finite number\nwarn must not be negative"},
    {BLUE("follow: true"), "follow must be an entity's id"},
    {BLUE("follow: Yes"), "follow must be an entity's id"},
    {BLUE("follow: {rotate: true}"), "follow must be an entity's id"},
    {BLUE("follow: "), "follow must be an entity's id"},
    {BLUE("capture: true"), "capture must be a map, such as {seconds: ...}"},
    {BLUE("capture: {min: 0}"), "capture has no seconds\nmin must be from 1"},
    {BLUE("capture: {seconds: 1, by: ['*']}"), "\"*\" cannot be listed"},
    {BLUE("capture: {seconds: 1, by: [Red]}"), "faction \"Red\" differs only in case from \"red\""},
    {"defaults: {follow: x}\nzones: []", "unknown key \"follow\" in defaults"},

    {BLUE("armed: raid, follow: false, capture: off"), ""},
    {BLUE("armed: off_days"), "warning: zone \"a\": it can never be armed"},
    {BLUE("kinds: a, ignore_kinds: [a, b]"), "warning: zone \"a\": it can never alarm"},
    {BLUE("capture: {seconds: 1}"), ""},
    {BLUE("capture: {seconds: 1}, armed: false"), "can never be captured: it is not armed"},
    {BLUE("capture: {seconds: 1, by: blue}"), "each faction in `by` is its owner or a friend"},
    {BLUE("capture: {seconds: 1, kinds: a}, ignore_kinds: a"), "each of the capture's kinds"},
    {ZONE("capture: {seconds: 1}"), "can never be captured: it has no enemy"},
    {ZONE("capture: {seconds: 1, by: [blue, red]}"), ""},
    {ZONE("owner: hermit, deny: [x]"), ""},
    {"zones: [{id: a, follow: x, circle: {center: [4000, 0], radius: 50}}]",
     "it lies 4000 from \"x\""},
    {"zones: [{id: a, follow: {entity: x, rotate: true}, circle: {center: [4000, 0], radius: 5}}]",
     "it lies 4000 from \"x\""},
    {"distinct_factions: [Wolves, wolves]\nfactions: {Wolves: {enemies: [wolves]}}\nzones: []", ""},
    {"distinct_factions: [Wolves]\nfactions: {Wolves: {enemies: [wolves]}}\nzones: []",
     "list both in `distinct_factions`"},
};

START_TEST(each_mistake_has_its_message)
{
    struct problems problems = {.file = "z"};
    zone_file_free(zone_file_parse(text_of(files[_i].source), &problems));
    fixture_expect(&problems, files[_i].expected);
}
END_TEST

START_TEST(defaults_apply_and_are_set_aside)
{
    struct zone_file *file =
        fixture_parse(RAID "defaults: {repeat: 5, warn: 6, priority: -7, ignore_kinds: k, armed: "
                           "raid, capture: {seconds: 8}}\n"
                           "zones: [{id: a, follow: no, " CIRCLE
                           "}, {id: b, armed: yes, capture: false, follow: 007, " CIRCLE "}]");
    const struct zone *a = file->zones[0], *b = file->zones[1];
    ck_assert(a->repeat == 5 && a->warn == 6 && a->priority == -7 && a->ignore_kinds.count == 1);
    ck_assert(a->schedule == &file->schedules.items[0] && a->capture->seconds == 8 &&
              a->capture->min == 1);
    ck_assert(b->armed && !b->schedule && !b->capture && strcmp(b->follow, "007") == 0);
    ck_assert(!file->has_max_speed && file->following.count == 1 && file->usage.warn == 2);
    zone_file_free(file);
}
END_TEST

TEST_CASE(live_fields)
{
    ADD_TABLE_TEST(tests, each_mistake_has_its_message, files);
    tcase_add_test(tests, defaults_apply_and_are_set_aside);
}
