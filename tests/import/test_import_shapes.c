/* Imported zones hold the points that they hold in the tool that they came from. */
#include <math.h>

#include "lib/base/buffer.h"
#include "tests/import/imported.h"
#include "tests/support/suite.h"

#define MARKER(type, rest)                                                                         \
    "class Mission{class Entities{class Item0{dataType=\"Layer\";class Entities{class Item0{"      \
    "dataType=\"Marker\";position[]={100,55,200};markerType=\"" type "\";type=\"rectangle\";" rest \
    "};};};};};"
#define CUBOID "regions: {a: {type: cuboid, min: {x: -3.0, y: 60, z: 7}, max: {x: 2, y: 64, z: 7}}}"
#define TRIGGER(rest, attributes)                                                                  \
    "class Mission{class Item0{dataType=\"Trigger\";position[]={100,55,200};" rest                 \
    "class Attributes{" attributes "};};};"
#define SENSOR(rest)                                                                               \
    "class Mission{class Sensors{class Item0{position[]={100,55,200};" rest "};};};"
#define AREA                                                                                       \
    "[{\"owner\":\"a\",\"pos1\":{\"x\":5,\"y\":9,\"z\":1},\"pos2\":{\"x\":-2,\"y\":3,\"z\":1}}]"
#define CHILD(entity) "Parent : \"a.et\" {\n coords 100 5 200\n angleY 90\n {\n" entity "\n }\n}"

static const struct {
    const char *source;
    double inside[3], outside[3];
} known[] = {
    /* Length runs north, and a heading of 45 swings its far end to the north-west. */
    {"BoxZone:Create(vector3(100, 200, 30), 20, 2, {})", {100, 209, 0}, {109, 200, 0}},
    {"BoxZone:Create(vector3(100, 200, 30), 20, 2, {heading=45})", {94, 206, 0}, {106, 206, 0}},
    {"BoxZone:Create(vec3(0, 0, 0), 2, 2, {heading=90, offset={9,0,0,0,0,0}})",
     {-9, 0, 0},
     {2, 0, 0}},
    {"BoxZone:Create(vec(0, 0), 2, 2, {scale={1, 5, 2}, minZ=0, maxZ=2})", {4, 0, 3}, {0, 4, 3}},
    {"BoxZone:Create(vector3(0, 0, 0), 2, 2, {minZ = 29.5 - 1})", {0, 0, 28.5}, {0, 0, 28}},
    {"CircleZone:Create(vector3(5, -5, 30), 2.0, {useZ=false})", {6, -5, 900}, {8, -5, 30}},
    {"CircleZone:Create(vector3(5, -5, 30), 2.0, {useZ=true})", {5, -5, 31.9}, {5, -5, 32.1}},
    {"PolyZone:Create({vector2(0,0), vector2(9,0), vector2(0,9),}, {maxZ='4', --minZ=3\n})",
     {1, 1, -50},
     {1, 1, 5}},
    /* `a` runs east, and an angle of 45 swings its far end to the south-east. */
    {MARKER("RECTANGLE", "a=20;b=2;"), {119.9, 201.9, 0}, {120.1, 200, 0}},
    {MARKER("RECTANGLE", "a=20;b=2;angle=45;"), {112, 188, 0}, {112, 212, 0}},
    {MARKER("ELLIPSE", "a=20;b=2;angle=45;"), {112, 188, 0}, {112, 212, 0}},
    {MARKER("ELLIPSE", "a=20;b=10;"), {119, 200, 0}, {119, 209, 0}},
    {MARKER("ELLIPSE", ""), {100.9, 200, 0}, {101.1, 200, 0}},
    {CUBOID, {2.99, 64.99, 7.99}, {3.01, 62, 7.5}},
    {CUBOID, {-3, 60, 7}, {-3.01, 62, 7.5}},
    {CUBOID, {0, 64.999, 7.5}, {0, 65, 7.5}},
    {"exports.t:AddBoxZone('a', vec3(0, 0, 0), 2, 8, {heading=90}, {})", {0, 3, 0}, {3, 0, 0}},
    {"exports['t']:AddCircleZone('a', {x=5, y=0, z=0}, 2, {}, {})", {6, 0, 99}, {8, 0, 0}},
    {"AddPolyZone('a', {vec3(0,0,0), vec3(9,0,0), vec3(0,9,0)}, {minZ=1})", {1, 1, 2}, {1, 1, 0}},
    {"lib.zones.box({coords=vec3(0,0,5), size=vec3(20,2,6), rotation=45})",
     {6, 6, 7.9},
     {6, -6, 5}},
    {"a = {coords=vec3(0,0,0), length=2, width=8, options={heading=90, minZ=1}}",
     {0, 3, 2},
     {0, 3, 0}},
    {"lib.zones.box{coords={0, 0, 5}}", {1.9, 1.9, 6.9}, {0, 0, 7.1}},
    {"exports.ox_target:addSphereZone({coords=vec3(0,0,5)})", {1.9, 0, 5}, {0, 0, 7.1}},
    {"lib.zones.poly({points={vec3(0,0,5), vec3(9,0,5), vec3(0,9,8)}})", {1, 1, 3.1}, {1, 1, 7.1}},
    {"a = {points={vec3(0,0,5), vec3(9,0,5), vec3(0,9,5)}, thickness=20}", {1, 1, 14}, {1, 1, 16}},
    {"a = {coords=vec3(0,0,0), size=vec3(2,30,2), heading=45}", {-9, 9, 0}, {0, 9, 0}},
    {"a = {coords=vec3(0,0,0), length=30, width=2, rotation=45}", {-9, 9, 0}, {0, 9, 0}},
    {"a = {coords=vec3(0,0,0), length=30, width=2, heading=45, data={minZ=0}}",
     {-9, 9, 0},
     {0, 9, 0}},
    {"a = {coords=vec4(0,0,0,45), length=30, width=2}", {-9, 9, 0}, {0, 9, 0}},
    {"lib.zones.box{coords=vec3(0,0,0), size=vec3(2,30,2), heading=45}", {0, 9, 0}, {-9, 9, 0}},
    {"lib.points.new{coords=vec3(9,0,0), distance=5}", {13, 0, 4}, {9, 0, 6}},
    {"lib.points.new(vec3(9,0,0), 5, {})", {13, 0, 4}, {15, 0, 0}},
    {"p = {vec2(0,0), vec2(9,0), vec2(9,9), vec2(-9,9)} table.remove(p) PolyZone:Create(p)",
     {8, 1, 0},
     {1, 8, 0}},
    {"z = BoxZone:Create(vec2(0,0), 10, 1) z:setHeading(90) z:setCenter(vec2(50,0)) z:setWidth(4)",
     {54, 1.9, 0},
     {50, 4, 0}},
    {"z = CircleZone:Create(vec3(0,0,0), 1, {useZ=true}) z:setRadius(5)", {4, 0, 4}, {0, 0, 6}},
    {"z = CircleZone:Create(vec2(0,0), 5) if Job() then z:setRadius(1) end", {4, 0, 0}, {6, 0, 0}},
    {TRIGGER("angle=0.7853982;", "sizeA=20;sizeB=2;isRectangle=1;"), {112, 188, 0}, {112, 212, 0}},
    {TRIGGER("", "sizeA=20;sizeB=20;sizeC=5;"), {119, 200, 51}, {100, 200, 61}},
    {SENSOR(""), {149, 200, 0}, {140, 240, 0}},
    {SENSOR("b=2;angle=45;rectangular=1;"), {130, 170, 0}, {130, 230, 0}},
    {AREA, {-2.5, 2.5, 0.5}, {-2.6, 5, 1}},
    {AREA, {5.4, 9.4, 1.4}, {0, 9.5, 1}},
    {"local _={};_[1]='a';return {[3]={owner=_[1], pos1={x=0,y=0,z=0}, ['pos2']={x=1,y=1,z=-4}}}",
     {1, 1, -4},
     {1, 1, 1}},
    {"[{\"X\":10,\"Z\":90,\"Radius\":5}]", {14, 300, 90}, {10, 90, 0}},
    /* A yaw of 90 turns the parent's z to the east. */
    {CHILD("Trigger {\n coords 0 1 30\n SphereRadius 4\n}"), {133, 9, 200}, {130, 11, 200}},
    {CHILD("PolylineShapeEntity {\n IsClosed 1\n Points {\n ShapePoint {\n }\n ShapePoint {\n "
           "Position 0 0 9\n }\n ShapePoint {\n Position 9 0 0\n }\n }\n}"),
     {101, 0, 199},
     {101, 0, 201}},
    {CHILD("$grp PolylineShapeEntity : \"Broadcast/Limit.et\" {\n {\n Points {\n ShapePoint {\n "
           "}\n ShapePoint {\n "
           "Position 0 0 9\n }\n ShapePoint {\n Position 9 0 0\n }\n }\n }\n}"),
     {101, 0, 199},
     {101, 0, 201}},
    {CHILD("Trigger {\n scale 2\n SphereRadius 4\n}"), {107, 5, 200}, {109, 5, 200}},
    {CHILD("Trigger {\n scale 0.5\n SphereRadius 4\n}"), {103, 5, 200}, {105, 5, 200}},
    {CHILD("SCR_EditorRestrictionZoneEntity {\n m_fZoneRadius 30\n}"),
     {129, 900, 200},
     {131, 5, 200}},
    {CHILD(
         "A {\n components {\n SCR_ScenarioFrameworkArea \"{1}\" {\n m_fAreaRadius 30\n }\n }\n}"),
     {129, 5, 200},
     {100, 36, 200}},
    {"{\"CircleZones\":[{\"Center\":[10,300,90],\"Radius\":5}]}", {14, -7, 90}, {10, 90, 300}},
    {"{\"CylinderZones\":[{\"Center\":[0,300,0],\"Radius\":5,\"Height\":20}]}",
     {4, 320, 0},
     {4, 299, 0}},
    {"{\"CylinderZones\":[{\"Center\":[0,300,0],\"Radius\":5,\"Height\":20}]}",
     {4, 300, 0},
     {4, 321, 0}},
    {"{\"PolygonZones\":[{\"Positions\":[[0,1,0],[9,2,0],[0,3,9]]}]}", {1, 80, 7}, {7, 2, 7}},
    {"{\"type\":\"Polygon\",\"coordinates\":[[[0,0,3],[9,0,3],[9,9,3],[0,9,3]],[[2,2],[7,2],[7,7]]]"
     "}",
     {3, 0, 6},
     {6, 0, 3}},
    {"{\"type\":\"Feature\",\"properties\":{\"radius\":5},\"geometry\":{\"type\":\"Point\","
     "\"coordinates\":[1,20]}}",
     {1, 0, 24},
     {1, 0, 26}},
};

START_TEST(known_points)
{
    struct zone_file *file = imported("%s", known[_i].source);
    const double *in = known[_i].inside, *out = known[_i].outside;
    ck_assert_uint_eq(file->zone_count, 1);
    ck_assert(imported_holds(file, in[0], in[1], in[2]));
    ck_assert(!imported_holds(file, out[0], out[1], out[2]));
    zone_file_free(file);
}
END_TEST

/* PolyZone measures a point along the box's own forward and right, from its given centre. */
START_TEST(turned_and_stretched_boxes)
{
    uint64_t seed = (uint64_t)_i;
    double length = random_between(&seed, 2, 30), width = random_between(&seed, 2, 30);
    double heading = random_between(&seed, -400, 400), s[6], o[6];
    for (int i = 0; i < 6; i++) {
        s[i] = random_between(&seed, 0.5, 2);
        o[i] = random_between(&seed, 0, 5);
    }
    struct zone_file *file =
        imported("BoxZone:Create(vector3(70, -40, 5), %a, %a, {heading=%a, minZ=0, maxZ=10,"
                 "scale={%a,%a,%a,%a,%a,%a}, offset={%a,%a,%a,%a,%a,%a}})",
                 length, width, heading, s[0], s[1], s[2], s[3], s[4], s[5], o[0], o[1], o[2], o[3],
                 o[4], o[5]);
    double sine = sin(heading * M_PI / 180), cosine = cos(heading * M_PI / 180);
    int held = 0;
    for (int i = 0; i < 3000; i++) {
        double x = random_between(&seed, -30, 30), y = random_between(&seed, -30, 30);
        double z = random_between(&seed, -15, 15);
        double forward = -x * sine + y * cosine, right = x * cosine + y * sine;
        bool inside = forward <= length / 2 * s[0] + o[0] && -forward <= length / 2 * s[1] + o[1] &&
                      -right <= width / 2 * s[2] + o[2] && right <= width / 2 * s[3] + o[3] &&
                      z <= 5 * s[4] + o[4] && -z <= 5 * s[5] + o[5];
        held += inside;
        if (imported_holds(file, 70 + x, -40 + y, 5 + z) != inside)
            ck_abort_msg("(%g, %g, %g) should give %d", x, y, z, inside);
    }
    ck_assert_int_gt(held, 0);
    zone_file_free(file);
}
END_TEST

/* A marker's `b` lies along its compass bearing, and `a` to the right of that. */
START_TEST(turned_markers)
{
    uint64_t seed = (uint64_t)_i;
    bool is_ellipse = _i % 2;
    double a = random_between(&seed, 5, 40), b = random_between(&seed, 5, 40);
    double bearing = random_between(&seed, 0, 360);
    struct zone_file *file = imported(MARKER("%s", "a=%.17g;b=%.17g;angle=%.17g;"),
                                      is_ellipse ? "ELLIPSE" : "RECTANGLE", a, b, bearing);
    for (int i = 0; i < 2000; i++) {
        double range = random_between(&seed, 0, 50), toward = random_between(&seed, 0, 2 * M_PI);
        double off = toward - bearing * M_PI / 180;
        double across = fabs(range * sin(off)) / a, along = fabs(range * cos(off)) / b;
        double reach = is_ellipse ? hypot(across, along) : fmax(across, along);
        bool held = imported_holds(file, 100 + range * sin(toward), 200 + range * cos(toward), 0);
        if (held != (reach <= 1) && fabs(reach - 1) > 0.005)
            ck_abort_msg("a point at %g of the way out gave %d", reach, held);
    }
    zone_file_free(file);
}
END_TEST

/* Whether a whole point is inside the polygon or on its edge, which is what WorldGuard asks. */
static bool takes_block(const struct point *corners, size_t count, double x, double z)
{
    double turned = 0;
    for (size_t i = 0; i < count; i++) {
        struct point a = {corners[i].x - x, corners[i].y - z};
        struct point b = {corners[(i + 1) % count].x - x, corners[(i + 1) % count].y - z};
        double cross = a.x * b.y - a.y * b.x, dot = a.x * b.x + a.y * b.y;
        if (cross == 0 && dot <= 0)
            return true;
        turned += atan2(cross, dot);
    }
    return fabs(turned) > 1;
}

/* Within half a block's diagonal. */
static bool is_near_edge(const struct point *corners, size_t count, double x, double z)
{
    for (size_t i = 0; i < count; i++) {
        struct point a = corners[i], b = corners[(i + 1) % count], run = {b.x - a.x, b.y - a.y};
        double share = ((x - a.x) * run.x + (z - a.y) * run.y) / (run.x * run.x + run.y * run.y);
        share = fmin(1, fmax(0, share));
        if (hypot(a.x + share * run.x - x, a.y + share * run.y - z) < 0.7072)
            return true;
    }
    return false;
}

static const struct {
    struct point corners[10];
    size_t count;
    bool is_square_cornered;
} polygons[] = {
    {{{-9, -9}, {8, -9}, {8, 0}, {0, 0}, {0, 7}, {-9, 7}}, 6, true},
    {{{-9, -9}, {9, -9}, {9, 9}, {-9, 9}, {-9, -4}, {-4, -4}, {-4, 4}, {4, 4}, {4, -4}, {-9, -4}},
     10,
     true},
    {{{-10, -10}, {-8, 11}, {1, -2}, {9, 12}, {11, -7}}, 5, false},
    {{{-10, -10}, {10, 9}, {10, -10}, {-10, 7}}, 4, false},
};

START_TEST(poly2d_covers_every_block_and_little_else)
{
    const struct point *corners = polygons[_i].corners;
    struct buffer points = {0};
    for (size_t i = 0; i < polygons[_i].count; i++)
        buffer_format(&points, "{x: %g, z: %g},", corners[i].x, corners[i].y);
    struct zone_file *file = imported(
        "regions: {a: {type: poly2d, min-y: 0, max-y: 9, points: [%s]}}", buffer_string(&points));
    uint64_t seed = 1;
    for (int i = 0; i < 4000; i++) {
        double x = random_between(&seed, -14, 14), z = random_between(&seed, -14, 14);
        bool taken = takes_block(corners, polygons[_i].count, floor(x), floor(z));
        bool held = imported_holds(file, x, 9.5, z);
        bool may_hold = taken || (!polygons[_i].is_square_cornered &&
                                  is_near_edge(corners, polygons[_i].count, x - 0.5, z - 0.5));
        if ((taken && !held) || (held && !may_hold))
            ck_abort_msg("(%g, %g) gave %d", x, z, held);
    }
    zone_file_free(file);
    buffer_free(&points);
}
END_TEST

TEST_CASE(import_shapes)
{
    ADD_TABLE_TEST(tests, known_points, known);
    tcase_add_loop_test(tests, turned_and_stretched_boxes, 0, 10);
    tcase_add_loop_test(tests, turned_markers, 0, 10);
    ADD_TABLE_TEST(tests, poly2d_covers_every_block_and_little_else, polygons);
}
