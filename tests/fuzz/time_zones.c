/* Files of the time zone database. In one that is accepted, time goes on from change to change. */
#include "lib/config/time_zone.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { STEPS = 20, YEAR = 365 * 24 * 3600 };
    struct time_zone *zone = time_zone_parse((struct text){(const char *)data, size});
    for (int64_t step = 0, date = 0; zone && step < STEPS; step++) {
        int64_t next = time_zone_next_change(zone, date, date + YEAR);
        REQUIRE(next > date && next <= date + YEAR, "no step forward from %lld", (long long)date);
        REQUIRE(time_zone_offset(zone, date) == time_zone_offset(zone, next - 1),
                "a change after %lld was missed", (long long)date);
        date = next;
    }
    time_zone_free(zone);
    return 0;
}
