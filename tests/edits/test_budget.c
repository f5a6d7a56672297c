/* The memory that edits may take. */
#include <math.h>

#include "lib/engine/edits/edit_export.h"
#include "lib/engine/edits/named_values.h"
#include "tests/edits/fixture.h"

static const char *round_polygon(void)
{
    struct buffer text = {0};
    buffer_format(&text, "{id: big, polygon: [");
    for (int i = 0; i < 2000; i++)
        buffer_format(&text, "[%.3f, %.3f], ", 900 * cos(i * 0.003), 900 * sin(i * 0.003));
    buffer_format(&text, "]}");
    const char *kept = arena_copy(&fixture->arena, buffer_text(&text)).data;
    buffer_free(&text);
    return kept;
}

START_TEST(a_change_of_owner_shares_the_outline)
{
    struct buffer file = {0};
    buffer_format(&file, "zones: [%s]", _i ? "" : round_polygon());
    reload(buffer_string(&file));
    if (_i)
        set(round_polygon(), LASTING);
    const struct outline *outline = world_zones_zone(in_force(), "big")->outline;
    set("{id: big, owner: red}", TRANSIENT);
    ck_assert_ptr_eq(world_zones_zone(in_force(), "big")->outline, outline);
    ck_assert(_i || edits_bytes(fixture->engine) < 2000);
    edits_reset(fixture->engine, "w", false, LASTING);
    ck_assert_ptr_eq(world_zones_zone(in_force(), "big")->outline, outline);
    buffer_free(&file);
}
END_TEST

START_TEST(a_spent_budget_refuses_all_but_removals)
{
    reload("zones: [{id: a, allow: [spy], " CIRCLE "}, {id: b, " CIRCLE "}, {id: c, " CIRCLE "}]");
    struct value secret = parse("{hash: x}");
    set("{id: c, ring: 5, hold: 5}", LASTING);
    relate("blue", "red", RELATION_ENEMY, LASTING);
    ck_assert_int_eq(named_value_set(fixture->engine, "w", "token", "t", &secret, LASTING),
                     ENGINE_OK);
    edits_set_budget(fixture->engine, 1);

    struct relation_edit edit = {TEXT("red"), TEXT("blue"), RELATION_ENEMY};
    ck_assert_int_eq(try_set("{id: a, ring: 5}", LASTING), ENGINE_TOO_MANY_EDITS);
    assert_has(take_problems(), "raise `limits.edit_megabytes`");
    ck_assert_int_eq(try_set("{id: a, allow_remove: [nobody]}", LASTING), ENGINE_TOO_MANY_EDITS);
    ck_assert_int_eq(edits_set_relations(fixture->engine, "w", &edit, 1, LASTING),
                     ENGINE_TOO_MANY_EDITS);
    ck_assert_int_eq(named_value_set(fixture->engine, "w", "token", "u", &secret, LASTING),
                     ENGINE_TOO_MANY_EDITS);

    set("{id: c, ring: 6}", LASTING);
    set("{id: c, hold: null}", TRANSIENT);
    set("{id: a, allow_remove: [spy]}", LASTING);
    relate("blue", "red", RELATION_UNSTATED, TRANSIENT);
    ck_assert_int_eq(edits_delete_zone(fixture->engine, "w", "b", LASTING), ENGINE_OK);
    ck_assert_int_eq(edits_delete_zone(fixture->engine, "innocent", "b", TRANSIENT), ENGINE_OK);
    ck_assert_int_eq(edits_revert_zone(fixture->engine, "w", "c", LASTING), ENGINE_OK);
    ck_assert_int_eq(named_value_set(fixture->engine, "w", "token", "t", NULL, LASTING), ENGINE_OK);
    edits_reset(fixture->engine, "w", true, LASTING);
    edits_reset(fixture->engine, "innocent", false, LASTING);
    ck_assert_uint_eq(edits_bytes(fixture->engine), 0);
}
END_TEST

START_TEST(each_name_has_its_own_share)
{
    set("{id: a, " CIRCLE "}", WITH(.by = "ann"));
    size_t share = edits_bytes_by(fixture->engine, "ann");
    ck_assert_int_eq(try_set("{id: b, " CIRCLE "}", WITH(.by = "ann", .share_bytes = share)),
                     ENGINE_TOO_MANY_EDITS);
    assert_has(take_problems(), "of \"ann\" would take over its share");
    set("{id: b, " CIRCLE "}", WITH(.by = "bo", .share_bytes = share));

    struct engine *copy = engine_copy_edits(fixture->engine, "other", 0);
    struct value zone = parse("{id: c, " CIRCLE "}");
    ck_assert_int_eq(
        edits_set_zones(copy, "other", &zone, 1, WITH(.by = "bo", .share_bytes = share)),
        ENGINE_TOO_MANY_EDITS);
    engine_free(copy);

    edits_delete_zone(fixture->engine, "w", "a", WITH(.by = "bo"));
    ck_assert_uint_eq(edits_bytes_by(fixture->engine, "ann"), 0);
    ck_assert_uint_eq(edits_bytes(fixture->engine), share);
}
END_TEST

START_TEST(the_default_has_room_for_a_million_bases)
{
    set("{id: clan-1234-base-1, name: The old quarry, owner: clan-1234, ring: 50, hold: 30,"
        " allow: [76561198000000001], rectangle: {center: [4100.25, 8000.5], size: [40, 60]}}",
        LASTING);
    ck_assert_uint_le(edits_bytes(fixture->engine) * 1000000, EDITS_DEFAULT_BUDGET_BYTES);
}
END_TEST

TEST_CASE(budget)
{
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, a_change_of_owner_shares_the_outline, 0, 2);
    tcase_add_test(tests, a_spent_budget_refuses_all_but_removals);
    tcase_add_test(tests, each_name_has_its_own_share);
    tcase_add_test(tests, the_default_has_room_for_a_million_bases);
}
