#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/codec/json.h"
#include "lib/recording/recording.h"
#include "tests/support/suite.h"

/* An unnamed file with these contents. */
static int make_file(struct text contents, bool gzipped)
{
    int descriptor = memfd_create("recording", 0);
    gzFile file = gzdopen(dup(descriptor), gzipped ? "w1" : "wT");
    gzwrite(file, contents.data, (unsigned)contents.size);
    ck_assert_int_eq(gzclose(file), Z_OK);
    return descriptor;
}

/* Each batch as `world time rows;`, with ' for ", then any error from its line on. */
static char *describe(int descriptor, enum up up)
{
    char *path = memory_format("/dev/fd/%d", descriptor);
    struct problems problems = {0};
    struct buffer out = {0};
    struct recording *recording = recording_open(path, up, &problems);
    struct value request;
    while (recording && recording_next(recording, &request)) {
        if (!text_is(value_text(value_find(&request, "op")), "positions"))
            ck_abort_msg("a request has no op");
        buffer_format(&out, "%.*s ", TEXT_ARGS(value_text(value_find(&request, "world"))));
        json_append(&out, value_find(&request, "time"));
        buffer_format(&out, value_is_true(value_find(&request, "full")) ? " full " : " ");
        const struct value *rows = value_find(&request, "entities");
        for (size_t i = 0; i < value_length(rows); i++) {
            buffer_format(&out, "%u", rows->items[i].place.line);
            json_append(&out, &rows->items[i]);
        }
        buffer_format(&out, ";");
    }
    if (problems.errors)
        buffer_format(&out, "%s", problems_first_error(&problems) + strlen(path));
    else
        ck_assert_double_eq(recording_progress(recording), 1);
    buffer_string(&out);
    for (char *quote = out.data; (quote = strchr(quote, '"'));)
        *quote = '\'';
    recording_close(recording);
    problems_free(&problems);
    free(path);
    close(descriptor);
    return out.data;
}

#define HEADER "time,id,faction,x,y,z\n"
#define OCAP(entities)                                                                             \
    "{\"worldName\":\"altis\",\"captureDelay\":0.5,\n\"entities\":[" entities "]}"
#define UNIT(id, start, samples)                                                                   \
    "{\"id\":" id ",\"type\":\"unit\",\"side\":\"WEST\",\"startFrameNum\":" start                  \
    ",\"positions\":[" samples "]}"

static const struct {
    const char *contents;
    enum up up;
    const char *expected;
} readings[] = {
    {"{\"world\":\"w\",\"time\":1,\"entities\":[[76561198000000001,\"US\",1,2]]}\r\n\r\n"
     "{\"op\":\"positions\",\"time\":2,\"full\":true,\"entities\":[[\"bad\"]]}",
     UP_Y, "w 1 1[76561198000000001,'US',1,2];replay 2 full 3['bad'];"},
    {HEADER "0,007,US,1,2,3\n0.0,b,,4,,6\n1.5,007,US,far,2,3", UP_Y,
     "replay 0 2['007','US',1,2,3]3['b','',4,6];replay 1.5 4['007','US','far',2,3];"},
    {HEADER "s,,,m,m,m\n0,a,US,1,2,3\n", UP_Y, "replay 0 3['a','US',1,2,3];"},
    {HEADER "0,a,US,1,2,\n", UP_Z, "replay 0 2['a','US',1,2];"},
    {"\xef\xbb\xbfsep=;\r\nPatrol log;;\r\n\r\n Z ;X;Note;\"Faction\";ID;Time;\r\n;;;;;;\r\n"
     "1,25;-2;\"two\r\nlines\";US;a;1,500;\r\n3;4;;US;b;1,5;\r\n",
     UP_Y, "replay 1.5 6['a','US',-2,1.25]8['b','US',4,3];"},
    {HEADER "0,a,US,\"1,520.5\",\"2,000\",\u22121\u00a0200\n", UP_Y,
     "replay 0 2['a','US',1520.5,2000,-1200];"},
    {"time\tid\tfaction\tx\ty\tz\r0\ta\t\t1\t2\t3\r", UP_Y, "replay 0 2['a','',1,2,3];"},
    {"world,time,id,faction,x,y,z,kind,label\nw,5,a,US,1,2,3,heli,\"A, B\"\nv,1,a,US,1,2,3,,\n",
     UP_Y, "w 5 2['a','US',1,2,3,{'kind':'heli','label':'A, B'}];v 1 3['a','US',1,2,3];"},
    {"time,id,faction,x,y,z,heading\n0,a,US,1,2,3,90.5\n0,b,US,1,2,3,\n", UP_Y,
     "replay 0 2['a','US',1,2,3,{'heading':90.5}]3['b','US',1,2,3];"},
    {OCAP(UNIT("7", "0", "[[1,2,3],90,1,0,\"Ann\",1,\"Man\",\"G\",\"EAST\"]")), UP_Z,
     "altis 0 full 2[7,'EAST',1,2,3,{'label':'Ann','heading':90}];"},
    {HEADER "0,a,US,1,2,3\n" HEADER "0,b,US,1,2,3\n", UP_Y,
     "replay 0 2['a','US',1,2,3]4['b','US',1,2,3];"},
    {OCAP(UNIT("7", "1", "[[1,2,3],0,1],[[1,2,3],0,0],[[4,5],0,2]") ",\n" UNIT("8", "0",
                                                                               "[[6,7,8],0,1]")),
     UP_Y,
     "altis 0 full 3[8,'WEST',6,8,7];altis 0.5 full 2[7,'WEST',1,3,2];altis 1 full ;"
     "altis 1.5 full 2[7,'WEST',4,5];"},
    {"{\"entities\":[{\"positions\":[[[0,0],0,1],[[0,0],0,1]],\"startFrameNum\":0,\"type\":"
     "\"vehicle\"}," UNIT("1", "0", "[[1,2,3],0,1]") "],\"captureDelay\":2,\"worldName\":\"w\"}",
     UP_Z, "w 0 full 1[1,'WEST',1,2,3];w 2 full ;"},
};

START_TEST(each_format_gives_its_batches_gzipped_or_not)
{
    for (int gzipped = 0; gzipped < 2; gzipped++) {
        char *got = describe(make_file(text_of(readings[_i].contents), gzipped), readings[_i].up);
        ck_assert_str_eq(got, readings[_i].expected);
        free(got);
    }
}
END_TEST

static const struct {
    const char *contents, *expected;
} faults[] = {
    {" \n", ":1:1: the recording is empty"},
    {"zones: []\n", ":1:1: not a recording"},
    {"{\"time\":0}\n{\"time\":1,\"entities\":[[1,", "replay 0 ;:2:25: not valid JSON"},
    {"{\"op\":\"reset\"}", ":1:1: not a positions request"},
    {"{\"world\":[]}", ":1:10: world must be text"},
    {"time,id,x,y,z\n", ":1:1: no column is headed 'faction'"},
    {"time,id,fraction,x,y,z\n", ":1:1: no column is headed 'faction': is that column 'fraction'?"},
    {"time (s),id,faction,x,y,z\n", ":1:1: no column is headed 'time': is that column 'time (s)'?"},
    {"time,id,faction,x,y,z,X\n", ":1:1: two columns are headed 'x'"},
    {HEADER "12:00,a,US,1,2,3\n", ":2:1: time '12:00' is not a number"},
    {HEADER "5,a,US,1,2,3\n4,b,US,1,2,3\n", ":3:1: time goes back from 5 to 4"},
    {HEADER "0,a,US,1,5,2,3\n", ":2:1: the row has 7 cells"},
    {HEADER "0,a,US,1", ":2:1: the row has 4 cells"},
    {HEADER "0,a,US,\"1,234\",2,3\n", ":2:1: x '1,234' is ambiguous"},
    {"time;id;faction;x;y;z\n0,5;a;US;1.234;2;3\n", ":2:1: x '1.234' is ambiguous"},
    {HEADER "0,7.65612E+16,US,1,2,3\n", ":2:1: id 7.65612E+16 was rounded"},
    {HEADER "0,\"a,US,1,2,3\n1,a,US,1,2,3\n", ":2:1: a quote is never closed"},
    {"{\"worldName\":\"w\",\n\"entities\":[{", ":2:13: not valid JSON"},
    {OCAP(UNIT("1", "0", "\n[[1],0,1]")), ":3:1: a sample must begin"},
    {OCAP(UNIT("1", "-1", "")), ":2:13: an entity needs"},
    {OCAP(UNIT("1", "4000000000", "[[1,2],0,1]")), ":2:13: the entity goes past the limit"},
    {"{\"entities\":[" UNIT("1", "0", "[[1,2],0,1]") "]}", ":1:1: the OCAP recording has no capt"},
};

START_TEST(faults_are_located)
{
    char *got = describe(make_file(text_of(faults[_i].contents), false), UP_Y);
    ck_assert_msg(strstr(got, faults[_i].expected) == got, "got %s", got);
    free(got);
}
END_TEST

/* Rows of 17 bytes put every part of a row, CRLF too, on a boundary between two reads. */
START_TEST(a_long_file_keeps_count_of_lines_up_to_its_damage)
{
    struct buffer contents = {0};
    buffer_format(&contents, "{\"time\":0}\r\n");
    for (int i = 0; i < 300000; i++)
        buffer_format(&contents, "%15s\r\n", "");
    buffer_format(&contents, "{\"time\":1,\"entities\":[[]]}\r\n{\"time\":2");
    int descriptor = make_file(buffer_text(&contents), true);
    ck_assert_int_eq(ftruncate(descriptor, lseek(descriptor, 0, SEEK_END) - 4), 0);
    char *got = describe(descriptor, UP_Y);
    ck_assert_str_eq(got, "replay 0 ;replay 1 300002[];:300003:1: the gzipped file is cut short");
    free(got);
    buffer_free(&contents);
}
END_TEST

static const char *const endless[] = {"{\"time\":\"", "{\"worldName\":\"", HEADER "0,\""};

START_TEST(an_endless_value_meets_a_limit)
{
    struct buffer contents = {0};
    buffer_format(&contents, "%s", endless[_i]);
    memset(buffer_reserve(&contents, 17 << 20), 'a', 17 << 20);
    contents.size += 17 << 20;
    char *got = describe(make_file(buffer_text(&contents), false), UP_Y);
    ck_assert_msg(strstr(got, "over the limit of 16 MiB"), "got %s", got);
    free(got);
    buffer_free(&contents);
}
END_TEST

TEST_CASE(recording)
{
    ADD_TABLE_TEST(tests, each_format_gives_its_batches_gzipped_or_not, readings);
    ADD_TABLE_TEST(tests, faults_are_located, faults);
    tcase_add_test(tests, a_long_file_keeps_count_of_lines_up_to_its_damage);
    ADD_TABLE_TEST(tests, an_endless_value_meets_a_limit, endless);
}
