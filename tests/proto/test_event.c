#include "lib/codec/json.h"
#include "lib/codec/unpack.h"
#include "proto/event_encode.h"
#include "tests/support/suite.h"

static const struct zone plain = {.id = "z"};
static const struct zone named = {.id = "z",
                                  .owner = "US",
                                  .name = "Depot",
                                  .meta = &(struct meta_pair){"k", "v"},
                                  .meta_count = 1};
static const double pos[] = {0.1, -2, 650000.25};
static struct value pairs[] = {{.type = VALUE_TEXT, .data = "action", .count = 6},
                               {.type = VALUE_TEXT, .data = "reload", .count = 6}};
static const struct value change = {.type = VALUE_MAP, .count = 1, .items = pairs};

/* The JSON has ' for each ", and leaves out `seq` and `at`. */
static const struct {
    struct event event;
    const char *json;
} events[] = {
    {{.type = EVENT_ONLINE, .world = "w", .time = 0.1}, "'type':'online','world':'w','time':0.1"},
    {{.type = EVENT_CONFIG, .change = &change}, "'type':'config','action':'reload'"},
    {{.type = EVENT_EXIT,
      .world = "w",
      .zone = &plain,
      .entity = {"42", 2},
      .pos = pos,
      .pos_count = 2,
      .distance = 3,
      .relation = RELATION_NEUTRAL,
      .from = LEVEL_RING,
      .reason = REASON_GONE},
     "'type':'exit','world':'w','time':0,'zone':'z','owner':null,'entity':'42','faction':null,"
     "'pos':[0.1,-2],'distance':3,'relation':'neutral','from':'ring','to':'outside',"
     "'reason':'gone'"},
    {{.type = EVENT_ENTER,
      .world = "w",
      .zone = &named,
      .entity = {"a", 1},
      .faction = {"red", 3},
      .kind = {"heli", 4},
      .label = {"Ann", 3},
      .pos = pos,
      .pos_count = 3,
      .relation = RELATION_ENEMY,
      .to = LEVEL_INSIDE,
      .reason = REASON_MOVED},
     "'type':'enter','world':'w','time':0,'zone':'z','owner':'US','entity':'a','faction':'red',"
     "'kind':'heli','label':'Ann','pos':[0.1,-2,650000.25],'distance':0,'relation':'enemy',"
     "'from':'outside','to':'inside','reason':'moved'"},
    {{.type = EVENT_BREACH,
      .world = "w",
      .zone = &named,
      .entity = {"a", 1},
      .pos = pos,
      .pos_count = 2,
      .distance = -0.3,
      .episode = 6,
      .intruders = 2,
      .inside = 1,
      .bearing = 90},
     "'type':'breach','world':'w','time':0,'zone':'z','owner':'US','entity':'a','faction':null,"
     "'pos':[0.1,-2],'distance':-0.3,'episode':6,'intruders':2,'inside':1,"
     "'bearing':90,'name':'Depot','meta':{'k':'v'}"},
    {{.type = EVENT_CLEAR, .world = "w", .zone = &plain, .episode = 6, .reason = REASON_QUIET},
     "'type':'clear','world':'w','time':0,'zone':'z','owner':null,'reason':'quiet','episode':6"},
};

START_TEST(an_event_has_the_fields_of_its_type)
{
    struct event event = events[_i].event;
    event.seq = 7;
    struct buffer packed = {0}, got = {0}, want = {0};
    buffer_append_text(&packed, TEXT("x"));
    event_pack(&packed, &event, 1798000000000);

    struct arena arena = {0};
    struct text bytes = {packed.data + 1, packed.size - 1};
    struct value value;
    ck_assert_int_eq(unpack_value(&bytes, 100, &arena, &value), UNPACK_OK);
    ck_assert_uint_eq(bytes.size, 0);
    json_append(&got, &value);
    for (size_t i = 0; i < got.size; i++)
        if (got.data[i] == '"')
            got.data[i] = '\'';
    buffer_format(&want, "{'seq':7,'at':1798000000000,%s}", events[_i].json);
    ck_assert_str_eq(buffer_string(&got), buffer_string(&want));
    arena_free(&arena);
    buffer_free(&packed);
    buffer_free(&got);
    buffer_free(&want);
}
END_TEST

TEST_CASE(event)
{
    ADD_TABLE_TEST(tests, an_event_has_the_fields_of_its_type, events);
}
