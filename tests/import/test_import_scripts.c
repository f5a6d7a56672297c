/* What is worked out of a FiveM script, and that no script can take long. */
#include "lib/base/buffer.h"
#include "tests/import/imported.h"
#include "tests/support/suite.h"

#define AT(x) " CircleZone:Create(vec2(" x ", 0), 1, {name='c' .. " x "}) "
#define TRIANGLE "{vector2(0,0), vector2(9,0), vector2(0,9)}"

static const struct {
    const char *source, *ids;
    size_t warnings;
} scripts[] = {
    {"local a <const>, b = 2, 3; a += b * 2 ^ 2 // 1" AT("a"), "c14", 0},
    {"Config.At = vec3(1, 2, 3) + vec3(4, 0, 0) local x in Config?.At" AT("x"), "c5", 0},
    {"local\u00a0a = 3" AT("a"), "c3", 0},
    {"for i = 1, 5, 2 do" AT("i") "end", "c1 c3 c5", 0},
    {"local t = {} table.insert(t, 7) t[#t + 1] = 8 for _, v in ipairs(t) do" AT("v") "end",
     "c7 c8", 0},
    {"for k, v in pairs({a = 1, b = 2}) do if k == 'b' then" AT("v") "end end", "c2", 0},
    {"for i = 1, 9 do if i == 1 then goto on end if i > 3 then break end" AT("i") "::on:: end",
     "c2 c3", 0},
    {"local function f(x) if x == 1 then return end" AT("x") "end f(1) f(2) f(2)", "c2", 0},
    {"local function twice(x) return 2 * x end" AT("twice(4)"), "c8", 0},
    {"RegisterNetEvent('e', function()" AT("Later") "end) Later = `hash` and 6", "c6", 0},
    {"local x = 1 if false then x = 2" AT("x") "end" AT("x"), "c2 c1", 0},
    /* What the game decides is reported, never guessed. */
    {AT("1") "local x = 2 if Job() then x = 3 end" AT("x"), "c1", 1},
    {AT("1") "local function f() if Job() then return 2 end return 3 end" AT("f()"), "c1", 1},
    {AT("1") "for _, v in pairs(Elsewhere) do" AT("v.x") "end", "c1", 1},
    {AT("1") "local x = 2 while Job() do x = x + 1" AT("x") "end", "c1 c3", 1},
    {AT("1") "for i = 1, 2 do if i > 5 then" AT("i") "end end", "c1", 1},
    {AT("1") "local p = " TRIANGLE " p[Job()] = vec2(5, 5) PolyZone:Create(p)", "c1", 1},
    {AT("1") "local function f(n) f(n + 1) f(n + 2) end f(1) os.exit() io.open('x')", "c1", 0},
    /* Tables. */
    {"Config.Lots = {quay = {Zone = {Shape = " TRIANGLE ", minZ = 1}}}", "quay", 0},
    {"Config.Shops = {{coords = vec3(0,0,0), radius = 2}, {loc = vec3(9,0,0), length = 1, width = "
     "2}}",
     "Shops-1 Shops-2", 0},
    {"return {{name = 'vault', target = {loc = vec3(9,0,0), length = 1, width = 2}}}", "vault", 0},
    {"{name = 'a', points = " TRIANGLE
     "},\n{name = 'b', coords = vec3(0,0,0), size = vec3(1,1,1)},",
     "a b", 0},
    {"if false then yard = " TRIANGLE " end", "yard", 0},
    {"Z = {a = {coords = vec3(1,2,3), radius = 2}} for k, v in pairs(Z) do "
     "CircleZone:Create(v.coords, v.radius, {name = 'z' .. k}) end",
     "za", 0},
    {AT("1") "Route = {vec3(0,0,0), vec3(9,0,0), vec3(0,9,0)} Blip = {coords = vec3(1,2,3), size = "
             "0.8}",
     "c1", 0},
    {AT("1") "Odd = {coords = {vec3(0,0,0), vec3(9,0,0)}, radius = 2}", "c1", 1},
};

START_TEST(scripts_give_their_zones)
{
    struct problems problems = {0};
    struct buffer ids = {0};
    struct zone_file *file = imported_try(text_of(scripts[_i].source), &problems);
    ck_assert_msg(file, "%s", problems_first_error(&problems));
    for (size_t i = 0; i < file->zone_count; i++)
        buffer_format(&ids, "%s%s", i ? " " : "", file->zones[i]->id);
    ck_assert_str_eq(buffer_string(&ids), scripts[_i].ids);
    ck_assert_uint_eq(problems.warnings, scripts[_i].warnings);
    buffer_free(&ids);
    problems_free(&problems);
    zone_file_free(file);
}
END_TEST

START_TEST(endless_work_is_cut_short_with_a_warning)
{
    struct problems problems = {0};
    struct zone_file *file = imported_try(
        TEXT("s = 'x' for i = 1, 1e6 do for j = 1, 1e6 do s = s .. s end end while true do end" AT(
            "1")),
        &problems);
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(problems.warnings, 1);
    ck_assert_ptr_nonnull(strstr(problems.kept.items[0].line, "too long to follow"));
    problems_free(&problems);
    zone_file_free(file);
}
END_TEST

TEST_CASE(import_scripts)
{
    ADD_TABLE_TEST(tests, scripts_give_their_zones, scripts);
    tcase_add_test(tests, endless_work_is_cut_short_with_a_warning);
}
