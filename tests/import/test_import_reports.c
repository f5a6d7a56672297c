/* Whatever import refuses, skips or changes, it says so and says where. */
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "tests/import/imported.h"
#include "tests/support/suite.h"

#define CIRCLE "CircleZone:Create(vector2(0, 0), 1, {name='a'})\n"
#define MARKER "class Item0{position[]={1,2,3};markerType=\"ELLIPSE\";};\n"
#define POLYGON(rings) "{\"type\":\"Polygon\",\"coordinates\":[" rings "]}"
#define FEATURE(properties)                                                                        \
    "{\"properties\":{" properties "},\"geometry\":" POLYGON("[[0,0],[1,0],[0,1]]") "}"
#define COLLECTION(features) "{\"type\":\"FeatureCollection\",\"features\":[" features "]}"
#define LINE(prefab, rest)                                                                         \
    "\nPolylineShapeEntity : \"" prefab "\" {\n" rest                                              \
    "\n Points {\n P {\n Position 0 0 0\n }\n P {\n Position 9 0 0\n }\n P {\n Position 0 0 9\n "  \
    "}\n }\n}"
#define LONG "ééééééééééééééééééééééééééééééééé"

static const struct {
    const char *source;
    size_t zones; /* 0 where it is refused */
    const char *place, *cause;
} reports[] = {
    {"", 0, "1:1", "empty"},
    {"zones: []", 0, "1:1", "a format that Picket imports"},
    {"{\"m_Version\":\n", 0, "2:1", "not valid JSON"},
    {"{\"CircleZones\":[\n{\"Center\":[1,2],\"Radius\":1}]}", 0, "2:11", "list of 3 numbers"},
    {"{\"CircleZones\":[\n{\"Center\":[1,2,3]}]}", 0, "2:1", "Radius is missing"},
    {"{\"CircleZones\":[{\"Center\":[1,2,3],\"Radius\":\n\"12m\"}]}", 0, "2:5", "12m"},
    {"{\"PolygonZones\":[\n{}]}", 0, "2:1", "skipped: the entry is empty"},
    {"{\"Enabled\":\n0,\"CircleZones\":[{\"Center\":[1,2,3],\"Radius\":1}]}", 1, "2:1",
     "switched off"},
    {MARKER "class Item1{\na=1;", 0, "2:1", "class is never closed"},
    {MARKER "text=\"open;", 0, "2:6", "string is never closed"},
    {MARKER "};", 0, "2:1", "closes nothing"},
    {MARKER "class Item1{markerType=\"ELLIPSE\";position[]={1,2,3};\na=1,5;};", 0, "3:3", "1,5"},
    {MARKER "class Item1{dataType=\"Marker\";name=\"a\"\"b\" \\n \"\";};", 1, "2:1", "\"a\"b\\"},
    {MARKER "class Item1{dataType=\"Trigger\";};", 1, "2:1", "the trigger has no area"},
    {MARKER "#include \"more.hpp\"", 1, "2:1", "preprocessor"},
    {CIRCLE "BoxZone:Create(vector3(1, 2, 3), 4, 5, {", 0, "2:40", "never closed"},
    {CIRCLE "BoxZone:Create(vector3(1, 2, 3), 4,5, 5, {})", 1, "2:1",
     "options is of the wrong type"},
    {CIRCLE "PolyZone:Create({vector2(1, 2)\nvector2(3, 4)})", 0, "3:1", "expected , or }"},
    {CIRCLE "PolyZone:Create({vector2(1,5, 2)})", 1, "2:1", "points is of the wrong type"},
    {CIRCLE "BoxZone:Create(v.at, 2 * w, 1, {f=function(a, b) if a then b() end end})", 1, "2:1",
     "computed"},
    {CIRCLE "EntityZone:Create(car, {})", 1, "2:1", "follows an entity"},
    {CIRCLE "CircleZone:Create(vector2(0, 0), 0)", 1, "2:1", "no area"},
    {CIRCLE "CircleZone:Create(vector3(0, 0, 0), 1, {useZ=true})", 2, "2:1", "cylinder"},
    {CIRCLE "BoxZone:Create(vector2(0, 0), 1, 1, {minZ=2, maxZ=1})", 1, "2:1", "hold nothing"},
    {"--[==[\n" CIRCLE "]==] x = \"CircleZone:Create(\" ComboZone:Create({\n" CIRCLE "," CIRCLE
     "})",
     2, "5:2", "\"a-2\": renamed"},
    {CIRCLE "a = {coords = vec3(9, 9, 9), size = 5}", 1, "2:5", "does not tell its shape"},
    {CIRCLE "a = {coords = vec3(9, 9, 9), range = 5}", 1, "2:5", "does not tell its shape"},
    {CIRCLE "a = {coords = vec4(9, 9, 9, 30), length = 1, width = 2}", 2, "2:5", "fourth number"},
    {CIRCLE "exports.x:NewSafeZone('a', vec3(1, 2, 3), 4)", 1, "2:1", "does not know it"},
    {CIRCLE "TriggerEvent('x:addZone', vec3(1, 2, 3), 4)", 1, "2:1", "does not know it"},
    {CIRCLE "exports.x:CreateBoxZone(vec3(1, 2, 3), 4, 5)", 1, "2:1", "only with a name first"},
    {CIRCLE "Other:setCenter(vec3(1, 2, 3))", 1, "2:1", "cannot tell which"},
    {"z = " CIRCLE "z:setRadius(Job())", 1, "1:5", "may change its shape"},
    {"z = " CIRCLE "z.radius = 4", 1, "1:5", "may change its shape"},
    {"for _, r in ipairs({1, Job()}) do\nCircleZone:Create(vec2(0, 0), r) end", 1, "2:1",
     "other zones are imported"},
    {LINE("Limit.et", ""), 1, "2:1", "taken as closed"},
    {LINE("Roads/RoadblockZone.et", ""), 1, "2:1", "taken as closed"},
    {LINE("Limit.et", "IsClosed 0"), 0, "2:1", "tick Is Closed"},
    {LINE("Walls/Stone_01.et", ""), 0, "2:1", "road, wall or other open line"},
    {LINE("Shape.et", "{\n RoadGeneratorEntity {\n }\n}"), 0, "2:1",
     "road, wall or other open line"},
    {"\nPolylineShapeEntity : \"a.et\" {\n}", 0, "2:1", "points are not in this file"},
    {"\nSCR_CaptureAndHoldArea : \"a.et\" {\n}", 0, "2:1", "in its prefab"},
    {"\nSCR_EditorRestrictionZoneEntity : \"a.et\" {\n}", 0, "2:1", "in its prefab"},
    {"\nGenericEntity : \"Area.et\" {\n}", 0, "2:1", "in its prefab"},
    {"\nA : \"a.et\" {\n components {\n Base {\n m_iRadius 9\n }\n }\n}", 0, "2:1", "m_iRadius"},
    {"PK\3\4", 0, "1:1", "a zip file"},
    {"\n// north\n/* side */ " POLYGON(""), 0, "2:1", "before line 3, column 12"},
    {"{\"north\": [" POLYGON("") "]}", 0, "1:1", "top level is not GeoJSON"},
    {"[{\"a\": 1}]", 0, "1:1", "this is JSON"},
    {"$grp PolylineShapeEntity {\n {\n Points {\n }\n }\n}", 0, "2:2", "an open line"},
    {"$grp A {\n {\n", 0, "2:2", "never closed"},
    {"\nSCR_BaseTriggerEntity : \"a.et\" {\n}", 0, "2:1", "in its prefab"},
    {"[\n{\"X\":1,\"Z\":2,\"Radius\":3,\"Activity_Schedule\":{\"StartHour\":22,\"EndHour\":2}}]", 1,
     "2:1", "never makes it active"},
    {"return {\n{owner='a', pos1={x=1, y=1, z=1}, pos2={x=1, y=1}}}", 0, "2:40", "z is missing"},
    {"regions:\n  a: {type: cuboid, min: {x: -2.2E9, y: 1, z: 1}, max: {x: 1, y: 1, z: 1}}", 1,
     "2:3", "clamped"},
    {"regions:\n  a: {type: cuboid}", 0, "2:3", "needs min and max"},
    {"regions:\n  a: {type: sphere}", 0, "2:3", "type must be"},
    {"regions:\n  a: {type: cuboid, min: {x: 1, y: 1}, max: {}}", 0, "2:26", "z is missing"},
    {"regions:\n  a: {type: global}", 0, "2:3", "global region"},
    {POLYGON("\n[[0,0],[1e12,0],[0,1]]"), 0, "2:12", "a position"},
    {POLYGON("[[0,0],[8,8],[8,0],[0,8]]"), 2, "1:33", "crosses itself at (4, 4), and gives 2"},
    {POLYGON("[[0,0],[8,0],[0,8]],[[1,1],[9,1],[1,2]]"), 1, "1:33", "a hole leaves the outline"},
    {POLYGON("[[0,0],[8,0],[0,8]],[[1,1],[2,2]]"), 1, "1:33", "hole 1 skipped"},
    {COLLECTION(FEATURE("\n\"fill\":1") "," FEATURE("")), 2, "2:6", "property \"fill\""},
    {COLLECTION(FEATURE("\"height\":\n7")), 1, "2:1", "property \"height\""},
    {COLLECTION(FEATURE("\"up\":\"z\",\"ring\":\n-1")), 0, "2:2", "ring"},
    {COLLECTION(FEATURE("\"id\":\"x" LONG LONG "\"")), 1, "1:", "over 128 bytes"},
    {COLLECTION(FEATURE("\"owner\":\"US\"") ",\n" FEATURE("\"owner\":\"us\"")), 0, "2:", "case"},
};

START_TEST(each_is_reported_with_its_place)
{
    struct problems problems = {0};
    struct zone_file *file = imported_try(text_of(reports[_i].source), &problems);
    struct buffer all = {0};
    char *start = memory_format("in:%s", reports[_i].place);
    bool is_reported = false;
    for (size_t i = 0; i < problems.kept.count; i++) {
        const char *line = problems.kept.items[i].line;
        is_reported |= strstr(line, start) == line && strstr(line, reports[_i].cause);
        buffer_format(&all, "%s\n", line);
    }
    ck_assert_msg(is_reported, "got %s", buffer_string(&all));
    ck_assert_uint_eq(file ? file->zone_count : 0, reports[_i].zones);
    free(start);
    buffer_free(&all);
    problems_free(&problems);
    zone_file_free(file);
}
END_TEST

static const char *const sound[] = {
    "local B,t=BoxZone,{1,2,3} while #t>1 do local z=B:Create(vec2(table.remove(t,1),0),1,2) "
    "z:setWidth(9) z.minZ=1 end "
    "repeat table.insert(t,1,type(t)) local n=#t until n>3 for k in next,t do "
    "lib.points.new(vec3(k,0,0),math.pi) end",
    "local t={a={coords=vec3(1,2,3),size=vec3(1,2,3)},{points={vec2(0,0),vec2(9,0),vec2(0,9)}}} "
    "local function f(v,n) if n>1 then return end lib.zones.box(v) end for k,v in pairs(t) do for "
    "i=1,2 do f(v,i) end end",
    "$grp PolylineShapeEntity {\n a {\n coords 1 2 3\n IsClosed 1\n Points {\n ShapePoint \"{1}\" "
    "{\n }\n ShapePoint {\n Position 9 0 0\n }\n ShapePoint {\n Position 0 0 9\n }\n }\n {\n "
    "Trigger {\n SphereRadius 5\n }\n }\n }\n}",
    "[null,{\"owner\":\"a\",\"parent\":2,\"pos1\":{\"x\":1,\"y\":1,\"z\":1},\"pos2\":{\"x\":9,"
    "\"y\":9,\"z\":9}}]",
    "[{\"X\":1,\"Z\":2,\"Radius\":3,\"Activity_Schedule\":{\"Days\":\"1 "
    "9\",\"StartHour\":2,\"EndHour\":19}}]",
    "{\"CylinderZones\":[{\"Center\":[1,2,3],\"Radius\":1,\"Height\":2}],\"PolygonZones\":[{"
    "\"Positions\":[[0,0,0],[9,0,0],[9,0,9],[0,0,9]]}]}",
    "class Mission{/**/" MARKER "class B:A{x[]={{1},\"a\"\"\"};a=2;markerType=\"RECTANGLE\";"
    "position[]={1,2,3};text=\"t\";};};",
    CIRCLE "BoxZone:Create(vec3(1,2,3), 4, 5, {['name']=[[b]], scale={1,2,3}, minZ=1-2, d=f(x)})"
           "PolyZone:Create({{x=0,y=0}, vector2(9,0), vector2(9,9), vector2(0,9)}) --[[ ]]",
    "regions:\n a: {type: cuboid, min: {x: 1, y: 1, z: 1}, max: {x: 2, y: 2, z: 2}}\n b: {type: "
    "poly2d, min-y: 0, max-y: 9, points: [{x: 0, z: 0}, {x: 9, z: 1}, {x: 8, z: 9}, {x: 1, z: 7}]}",
    COLLECTION(
        FEATURE("\"id\":1,\"up\":\"z\",\"kinds\":\"[1]\",\"circle\":{\"center\":[0,0],"
                "\"radius\":1}") "," POLYGON("[[0,0],[9,0],[9,9],[0,9]],[[1,1],[5,1],[5,5]]")),
};

/* imported_try() fails the test if an import gives a file that is not valid. */
START_TEST(any_damage_gives_valid_zones_or_an_error)
{
    static const char bytes[] = "{}[](),;:=\"'-.0189e \n\\x\xff";
    uint64_t seed = (uint64_t)_i;
    size_t size = strlen(sound[_i]);
    ck_assert_uint_gt(size, 0);
    zone_file_free(imported("%s", sound[_i]));
    for (size_t i = 0; i < size + 1000; i++) {
        char *damaged = memory_copy(sound[_i], size);
        for (int j = 0; i >= size && j < 2; j++)
            damaged[random_below(&seed, size)] = bytes[random_below(&seed, sizeof bytes - 1)];
        struct problems problems = {0};
        struct zone_file *file =
            imported_try((struct text){damaged, i < size ? i : size}, &problems);
        if ((file != NULL) == (problems.errors > 0))
            ck_abort_msg("neither zones nor an error for %s", damaged);
        zone_file_free(file);
        problems_free(&problems);
        free(damaged);
    }
}
END_TEST

static const char *const openings[][2] = {{"PolyZone:Create(", "{"},
                                          {"PolyZone:Create(", "{["},
                                          {"PolyZone:Create(", "vec("},
                                          {"class Mission{", "class A{"},
                                          {"class Mission{a[]=", "{"}};

START_TEST(deep_nesting_is_refused)
{
    struct buffer source = {0};
    struct problems problems = {0};
    for (int i = 0; i < 100000; i++)
        buffer_append_text(&source, text_of(openings[_i][i > 0]));
    ck_assert_ptr_null(imported_try(buffer_text(&source), &problems));
    ck_assert_ptr_nonnull(strstr(problems_first_error(&problems), "nested more than"));
    problems_free(&problems);
    buffer_free(&source);
}
END_TEST

TEST_CASE(import_reports)
{
    ADD_TABLE_TEST(tests, each_is_reported_with_its_place, reports);
    ADD_TABLE_TEST(tests, any_damage_gives_valid_zones_or_an_error, sound);
    ADD_TABLE_TEST(tests, deep_nesting_is_refused, openings);
}
