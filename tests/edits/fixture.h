/* An engine with one world, "w", driven and read through text. Maps are written in YAML, and
 * results come as JSON with single quotes. */
#ifndef TESTS_EDITS_FIXTURE_H
#define TESTS_EDITS_FIXTURE_H

#include "lib/engine/edits/edits.h"
#include "lib/engine/edits/zones_view.h"
#include "tests/support/suite.h"

#define CIRCLE "circle: {center: [0, 0], radius: 10}"
#define SHOWN_CIRCLE "'circle':{'center':[0,0],'radius':10}"
#define AT_WAR "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\n"
#define BASE_WITH(fields) AT_WAR "zones: [{id: base, owner: blue, " CIRCLE ", " fields "}]"

enum { OFFLINE_AFTER = 30 };

struct fixture {
    struct engine *engine;
    struct zone_file *file;
    double now;
    struct buffer events; /* the `config` events since they were last read */
    struct problems problems;
    struct arena arena;
};

/* The one that the calls below work on. */
extern struct fixture *fixture;

struct fixture *fixture_new(const char *zones);
void fixture_free(struct fixture *freed);

/* For tcase_add_checked_fixture(): the file is BASE_WITH(""). */
void fixture_set_up(void);
void fixture_tear_down(void);

struct value parse(const char *yaml);
const char *show(struct value value);

/* Options at the fixture's time, with its problems. */
#define WITH(...)                                                                                  \
    (&(struct edit_options){.now = fixture->now, .problems = &fixture->problems, __VA_ARGS__})
#define LASTING WITH()
#define TRANSIENT WITH(.transient = true)
#define FOR_RUN(name) WITH(.transient = true, .run = TEXT(name))

/* One zone, or a list. */
enum engine_status try_set(const char *zones, const struct edit_options *options);
void set(const char *zones, const struct edit_options *options);
void relate(const char *owner, const char *faction, enum relation relation,
            const struct edit_options *options);
void send_batch(const char *run);
void wait_seconds(double seconds);
void reload(const char *zones);

/* What is in force, until the next change. */
const struct world_zones *in_force(void);

/* "none" where there is no such zone. */
const char *zone_text(const char *id);
const char *field_text(const char *id, const char *field);
const char *edits_text(const char *id);
const char *relation_text(const char *owner, const char *faction);

/* Each gives what has come since it was last called, a line for each. */
const char *take_events(void);
const char *take_problems(void);

#define assert_has(text, part)                                                                     \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        ck_assert_msg(strstr(whole, part), "`%s` is not in `%s`", part, whole);                    \
    } while (0)

#endif
