/* The game's side of the client. */
#include <picket/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "proto/clients/c/cipher.h"
#include "proto/clients/c/courier.h"

struct picket_client {
    struct courier_orders orders;
    struct arena arena; /* holds the options */
    pthread_t thread;
    struct muster *next; /* the batch being added to */
    char run[48];
    double time;
};

/* NULL and empty text are both none. */
static const char *keep_option(struct picket_client *client, const char *string)
{
    return string && *string ? arena_copy(&client->arena, text_of(string)).data : NULL;
}

static struct value split_list(const char *list, struct arena *arena)
{
    static const char separators[] = ", \t\r\n";
    struct value words = value_new_list(arena, strlen(list) / 2 + 1);
    words.count = 0;
    while (*(list += strspn(list, separators))) {
        struct text word = {list, strcspn(list, separators)};
        words.items[words.count++] = value_of_text(arena_copy(arena, word));
        list += word.size;
    }
    return words;
}

static bool take_options(struct picket_client *client, const struct picket_client_options *options,
                         struct failure *failure)
{
    struct courier_orders *orders = &client->orders;
    orders->world = keep_option(client, options->world);
    if (!orders->world || strlen(orders->world) > TEXT_NAME_MAX)
        return failure_set(failure, "the world needs a name of 1 to %d bytes", TEXT_NAME_MAX);
    orders->wants_events = !(options->flags & PICKET_CLIENT_SEND_ONLY);
    orders->types = split_list(options->types ? options->types : "", &client->arena);
    orders->addresses = split_list(options->addresses ? options->addresses : "", &client->arena);
    if (orders->addresses.count == 0)
        orders->addresses = split_list(CHANNEL_DEFAULT_ADDRESS, &client->arena);
    for (size_t i = 0; i < orders->addresses.count; i++)
        if (!channel_check_address(orders->addresses.items[i].data, failure))
            return false;

    struct channel_options *channel = &orders->channel;
    channel->token = keep_option(client, options->token);
    channel->ca_file = keep_option(client, options->ca_file);
    channel->tls = channel->ca_file || options->flags & PICKET_CLIENT_TLS;
    channel->waker = &orders->waker;
    return !channel->tls || cipher_is_built(failure);
}

static bool start(struct picket_client *client, struct failure *failure)
{
    if (!waker_open(&client->orders.waker, failure))
        return false;
    int error = pthread_create(&client->thread, NULL, courier_run, &client->orders);
    if (error)
        waker_close(&client->orders.waker);
    return !error || failure_set(failure, "cannot start a thread: %s", strerror(error));
}

static void release(struct picket_client *client)
{
    mailbox_free(&client->orders.mailbox);
    muster_free(client->next);
    arena_free(&client->arena);
    free(client);
}

struct picket_client *picket_client_open(const struct picket_client_options *options, char *error,
                                         size_t error_size)
{
    struct picket_client *client = memory_new(1, sizeof *client);
    client->next = memory_new(1, sizeof *client->next);
    mailbox_init(&client->orders.mailbox);
    picket_client_new_run(client);
    struct failure failure;
    if (take_options(client, options, &failure) && start(client, &failure))
        return client;
    if (error_size > 0)
        snprintf(error, error_size, "%s", failure.text);
    release(client);
    return NULL;
}

void picket_client_close(struct picket_client *client, double wait_seconds)
{
    if (!client)
        return;
    struct waker *waker = &client->orders.waker;
    client->orders.finishing = true;
    waker_ring(waker);
    double deadline = platform_seconds() + wait_seconds;
    while (!waker_is_stopped(waker) && !mailbox_is_idle(&client->orders.mailbox) &&
           platform_seconds() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    waker_stop(waker);
    pthread_join(client->thread, NULL);
    waker_close(waker);
    release(client);
}

bool picket_client_add(struct picket_client *client, const struct picket_client_entity *entity)
{
    return entity->id && *entity->id && muster_add(client->next, entity);
}

bool picket_client_send(struct picket_client *client, double time_seconds)
{
    struct muster *muster = client->next;
    client->next = memory_new(1, sizeof *client->next);
    if (!isfinite(time_seconds)) {
        muster_free(muster);
        return false;
    }
    if (time_seconds < client->time)
        picket_client_new_run(client);
    muster->time = client->time = time_seconds;
    memcpy(muster->run, client->run, sizeof muster->run);
    mailbox_put_muster(&client->orders.mailbox, muster);
    waker_ring(&client->orders.waker);
    return true;
}

void picket_client_new_run(struct picket_client *client)
{
    platform_unique_word(client->run);
    client->time = -INFINITY;
    mailbox_end_run(&client->orders.mailbox);
}

bool picket_client_set_owner(struct picket_client *client, const char *zone, const char *owner,
                             bool transient)
{
    if (!zone || !mailbox_put_handover(&client->orders.mailbox,
                                       handover_new(zone, owner, transient ? client->run : "")))
        return false;
    waker_ring(&client->orders.waker);
    return true;
}

size_t picket_client_poll(struct picket_client *client, picket_message_fn *handler, void *context)
{
    struct message_pile pile = mailbox_take_messages(&client->orders.mailbox);
    size_t count = pile.messages.count;
    if (count >= MAILBOX_MESSAGES_MAX)
        waker_ring(&client->orders.waker);
    for (size_t i = 0; i < count; i++)
        handler(&pile.messages.items[i], context);
    message_pile_free(&pile);
    return count;
}

static const struct value *find_field(const struct picket_message *message, const char *field)
{
    const char *dot = strchr(field, '.');
    if (!dot)
        return value_find(&message->fields, field);
    char key[64];
    snprintf(key, sizeof key, "%.*s", (int)(dot - field), field);
    const struct value *whole = value_find(&message->fields, key);
    char *end = NULL;
    unsigned long index = strtoul(dot + 1, &end, 10);
    if (end != dot + 1 && *end == '\0' && index < value_length(whole))
        return &whole->items[index];
    return value_find(whole, dot + 1);
}

const char *picket_message_text(const struct picket_message *message, const char *field)
{
    return value_text(find_field(message, field)).data;
}

double picket_message_number(const struct picket_message *message, const char *field)
{
    double number = NAN;
    value_number(find_field(message, field), &number);
    return number;
}
