/* What the zone file's tests share. */
#ifndef TESTS_CONFIG_FIXTURE_H
#define TESTS_CONFIG_FIXTURE_H

#include "lib/base/buffer.h"
#include "lib/config/zone_file.h"
#include "tests/support/suite.h"

#define CIRCLE "circle: {center: [0, 0], radius: 5}"
#define SQUARE "polygon: [[0, 0], [100, 0], [100, 100], [0, 100]]"
#define AT_WAR "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\n"

/* Fails the test unless the source is valid. */
struct zone_file *fixture_parse(const char *source);

/* Fails the test unless there is exactly one problem for each line of `expected`, which it
 * contains. Releases the problems. */
void fixture_expect(struct problems *problems, const char *expected);

#endif
