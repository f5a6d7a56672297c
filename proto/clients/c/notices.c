#include "proto/clients/c/notices.h"

#include "proto/clients/c/client_connection.h"

struct notice {
    struct arena arena;
    struct value fields;
};

/* Absent text is left out. */
static void put_text(struct notice *notice, const char *key, struct text text)
{
    if (text.data)
        value_put(&notice->fields, key, value_of_text(text));
}

static void begin(struct notice *notice, const char *type)
{
    notice->arena = (struct arena){0};
    notice->fields = value_new_map(&notice->arena);
    put_text(notice, "type", text_of(type));
}

static void post(struct notice *notice, struct queues *queues)
{
    queues_put_message(queues, &notice->fields);
    arena_free(&notice->arena);
}

/* A game that never polls must not fill memory with messages that are not about alarms. */
static void post_if_room(struct notice *notice, struct queues *queues)
{
    if (queues_message_count(queues) < 16 * QUEUES_MESSAGES_MAX)
        queues_put_message(queues, &notice->fields);
    arena_free(&notice->arena);
}

void notice_connection(struct queues *queues, const char *address, const char *cause)
{
    struct notice notice;
    begin(&notice, cause ? "disconnected" : "connected");
    put_text(&notice, "address", text_of(address));
    put_text(&notice, "message", text_of(cause));
    post_if_room(&notice, queues);
}

void notice_gap(struct queues *queues)
{
    struct notice notice;
    begin(&notice, "gap");
    post(&notice, queues);
}

void notice_standing(struct queues *queues, const char *world, const struct value *zone)
{
    static const char *const keys[] = {"zone", "owner", "name", "status", "episode"};
    struct notice notice;
    begin(&notice, "standing");
    put_text(&notice, "world", text_of(world));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (value_find(zone, keys[i]))
            value_put(&notice.fields, keys[i], *value_find(zone, keys[i]));
    post(&notice, queues);
}

void notice_refusal(struct queues *queues, const char *op, struct text code, struct text message,
                    const char *entity)
{
    struct notice notice;
    begin(&notice, "refused");
    put_text(&notice, "op", text_of(op));
    put_text(&notice, "code", code);
    put_text(&notice, "message", message);
    put_text(&notice, "entity", text_of(entity));
    post_if_room(&notice, queues);
}

void notice_edit(struct queues *queues, const struct picket_request *edit,
                 const struct value *reply)
{
    bool is_done = reply_is_ok(reply);
    if (is_done && !edit->number)
        return;
    struct notice notice;
    begin(&notice, is_done ? "done" : reply_says_later(reply) ? "delayed" : "refused");
    put_text(&notice, "op", text_of(edit->op));
    put_text(&notice, "code", reply_error(reply, "code"));
    put_text(&notice, "message", reply_error(reply, "message"));
    put_text(&notice, "zone", text_of(edit->owned_zone));
    if (edit->number)
        value_put(&notice.fields, "edit", value_of_natural(edit->number));
    if (is_done)
        value_put(&notice.fields, "reply", *reply);
    post_if_room(&notice, queues);
}
