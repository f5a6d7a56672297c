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
    {"local t = {1, 2, 3} table.insert(t, 2, 7) local x = table.remove(t, 1)" AT(
         "x") "table.remove(t) "
              "for _, v in ipairs(t) do" AT("v") "end",
     "c1 c7 c2", 0},
    {"for _, v in next, {a = 1, b = 2} do" AT("v") "end", "c1 c2", 0},
    {"local v = vec3(4, 0, 0) if type(v) == 'vector3' and type({}) == 'table' then v = {v} end" AT(
         "v[1].x"),
     "c4", 0},
    {"local floor = math.floor" AT("floor(math.pi) + math.max(1, 9, 2) + #vec2(3, 4)"), "c17", 0},
    /* `while` and `repeat`. */
    {"local i = 0 while i < 3 do i = i + 1 Wait(0)" AT("i") "end" AT("i * 10"), "c1 c2 c3 c30", 0},
    {"local i = 0 repeat i += 1 local done = i == 4" AT("i") "until done", "c1 c2 c3 c4", 0},
    {"local i = 0 repeat i += 1 if i == 3 then break end" AT("i") "until false", "c1 c2", 0},
    {"local i = 0 while true do i += 1 if i > 3 then break end" AT("i") "end", "c1 c2 c3", 0},
    {"local t = {4, 5} while #t > 0 do local x = table.remove(t)" AT("x") "end", "c5 c4", 0},
    {"local i = 0 while true do i += 1" AT("i") "Wait(0) end", "c1 c2", 1},
    {"local i = 0 repeat i += 1" AT("i") "until Job()", "c1 c2", 1},
    {"local on = false while on do" AT("1") "end", "c1", 0},
    /* A helper gets its arguments from its callers, wherever they are. */
    {"local function f(x)" AT(
         "x") "end local function g(x) f(x) end CreateThread(function() g(2) end)",
     "c2", 0},
    {"local function f(x)" AT("x") "end f(2) RegisterNetEvent('e', function(x) f(x) end)", "c2", 1},
    {"local x local function f()" AT("x") "end x = 1 f() x = 2 f()", "c1 c2", 0},
    {"function CreateBoxZone(x)" AT("x") "end CreateThread(function() CreateBoxZone(2) end)", "c2",
     0},
    /* Other names for the calls. */
    {"local z = exports['ps-zones'] z:CreateBoxZone('a', vec3(0,0,0), 1, 2) "
     "z:CreateCircleZone('b', vec3(0,0,0), 1) z:CreatePolyZone('c', " TRIANGLE ", {minZ = 1})",
     "a b c", 0},
    {"local Box = BoxZone local kinds = {Box} kinds[1]:Create(vec2(0,0), 1, 1, {name = 'a'}) "
     "local box = lib.zones.box box{name = 'b', coords = vec3(0,0,0)}",
     "a b", 0},
    {"local BoxZone = Shared.Box BoxZone:Create(vec2(0,0), 1, 1, {name = 'a'})", "a", 0},
    {"for i = 1, 2 do local z = CircleZone:Create(vec2(0,0), 1) z:setCenter(vec2(i, 0)) end",
     "circle-1 circle-2", 2},
    /* What the game decides is reported, never guessed. */
    {AT("1") "local x = 2 if Job() then x = 3 end" AT("x"), "c1", 1},
    {AT("1") "local function f() if Job() then return 2 end return 3 end" AT("f()"), "c1", 1},
    {AT("1") "for _, v in pairs(Elsewhere) do" AT("v.x") "end", "c1", 1},
    {AT("1") "local x = 2 while Job() do x = x + 1" AT("x") "end", "c1 c3", 1},
    {AT("1") "for i = 1, 2 do if i > 5 then" AT("i") "end end", "c1", 1},
    {AT("1") "local p = " TRIANGLE " p[Job()] = vec2(5, 5) PolyZone:Create(p)", "c1", 1},
    {AT("1") "local function f(n) f(n + 1) f(n + 2) end f(1) os.exit() io.open('x')", "c1", 0},
    {AT("1") "local p = " TRIANGLE " table.remove(p, Job()) PolyZone:Create(p)", "c1", 1},
    {AT("1") "local p = " TRIANGLE " table.sort(p, Order) PolyZone:Create(p)", "c1", 1},
    /* Tables. */
    {"farm = {coords = vec3(1,0,0), radius = 200}" AT("farm.coords.x"), "c1 farm", 0},
    {"farm = {coords = vec3(1,0,0), size = 1}" AT("farm.coords.x"), "c1", 0},
    {"up = {coords = vec3(0,0,9), size = vec3(2,2,2)} "
     "lib.zones.box{name = 'down', coords = vec3(0,0,0), size = up.size}",
     "down up", 0},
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

START_TEST(polling_loops_leave_work_for_the_rest)
{
    struct buffer source = {0};
    for (int i = 0; i < 200; i++)
        buffer_append_text(&source, TEXT("n = 0 while true do n = n + 1 Wait(0) end "
                                         "on = true while on do if not on then break end end "));
    struct zone_file *file =
        imported("%s i = 0 while i < 5000 do i = i + 1" AT("i") "end", buffer_string(&source));
    ck_assert_uint_eq(file->zone_count, 5000);
    zone_file_free(file);
    buffer_free(&source);
}
END_TEST

TEST_CASE(import_scripts)
{
    ADD_TABLE_TEST(tests, scripts_give_their_zones, scripts);
    tcase_add_test(tests, endless_work_is_cut_short_with_a_warning);
    tcase_add_test(tests, polling_loops_leave_work_for_the_rest);
}
