/* The game's side of the client. */
#include <picket/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "proto/clients/c/io_thread.h"
#include "proto/clients/c/tls_session.h"

struct picket_client {
    struct io_config config;
    struct arena arena; /* holds the options */
    pthread_t thread;
    struct pending_batch *next; /* the batch being added to */
    char run[48];
    double time;
    unsigned last_edit;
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
    struct io_config *config = &client->config;
    config->world = keep_option(client, options->world);
    if (!config->world || strlen(config->world) > TEXT_NAME_MAX)
        return failure_set(failure, "the world needs a name of 1 to %d bytes", TEXT_NAME_MAX);
    config->wants_events = !(options->flags & PICKET_CLIENT_SEND_ONLY);
    config->starts_fresh = options->flags & PICKET_CLIENT_FRESH_START;
    config->types = split_list(options->types ? options->types : "", &client->arena);
    config->addresses = split_list(options->addresses ? options->addresses : "", &client->arena);
    if (config->addresses.count == 0)
        config->addresses = split_list(CLIENT_CONNECTION_DEFAULT_ADDRESS, &client->arena);
    for (size_t i = 0; i < config->addresses.count; i++)
        if (!client_connection_check_address(config->addresses.items[i].data, failure))
            return false;

    struct client_connection_options *connection = &config->connection;
    connection->token = keep_option(client, options->token);
    connection->ca_file = keep_option(client, options->ca_file);
    connection->tls = connection->ca_file || options->flags & PICKET_CLIENT_TLS;
    connection->waker = &config->waker;
    return !connection->tls || tls_session_is_built(failure);
}

static bool start(struct picket_client *client, struct failure *failure)
{
    if (!waker_open(&client->config.waker, failure))
        return false;
    int error = pthread_create(&client->thread, NULL, io_thread_run, &client->config);
    if (error)
        waker_close(&client->config.waker);
    return !error || failure_set(failure, "cannot start a thread: %s", strerror(error));
}

static void release(struct picket_client *client)
{
    queues_free(&client->config.queues);
    pending_batch_free(client->next);
    arena_free(&client->arena);
    free(client);
}

struct picket_client *picket_client_open(const struct picket_client_options *options, char *error,
                                         size_t error_size)
{
    struct picket_client *client = memory_new(1, sizeof *client);
    client->next = memory_new(1, sizeof *client->next);
    queues_init(&client->config.queues);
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
    struct waker *waker = &client->config.waker;
    client->config.finishing = true;
    waker_ring(waker);
    double deadline = platform_seconds() + wait_seconds;
    while (!waker_is_stopped(waker) && !queues_is_idle(&client->config.queues) &&
           platform_seconds() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    waker_stop(waker);
    pthread_join(client->thread, NULL);
    waker_close(waker);
    release(client);
}

bool picket_client_add(struct picket_client *client, const struct picket_client_entity *entity)
{
    return entity->id && *entity->id && pending_batch_add(client->next, entity);
}

bool picket_client_send(struct picket_client *client, double time_seconds)
{
    struct pending_batch *batch = client->next;
    client->next = memory_new(1, sizeof *client->next);
    if (!isfinite(time_seconds)) {
        pending_batch_free(batch);
        return false;
    }
    if (time_seconds < client->time)
        picket_client_new_run(client);
    batch->time = client->time = time_seconds;
    memcpy(batch->run, client->run, sizeof batch->run);
    queues_put_batch(&client->config.queues, batch);
    waker_ring(&client->config.waker);
    return true;
}

void picket_client_new_run(struct picket_client *client)
{
    platform_unique_word(client->run);
    client->time = -INFINITY;
    queues_end_run(&client->config.queues);
}

static bool queue_edit(struct picket_client *client, struct picket_request *edit, bool transient)
{
    if (!request_is_whole(edit)) {
        request_free(edit);
        return false;
    }
    if (transient)
        memcpy(edit->run, client->run, sizeof edit->run);
    if (!queues_put_edit(&client->config.queues, edit))
        return false;
    waker_ring(&client->config.waker);
    return true;
}

unsigned picket_client_edit(struct picket_client *client, struct picket_request *request,
                            bool transient)
{
    /* Small enough for a script whose numbers are floats. */
    enum { NUMBER_MAX = 999999 };
    request->number = client->last_edit = client->last_edit % NUMBER_MAX + 1;
    return queue_edit(client, request, transient) ? client->last_edit : 0;
}

bool picket_client_set_owner(struct picket_client *client, const char *zone, const char *owner,
                             bool transient)
{
    if (!zone)
        return false;
    struct picket_request *edit = picket_request_new("zone.set");
    edit->owned_zone = memory_copy_string(zone);
    picket_request_begin_map(edit, "zone");
    picket_request_text(edit, "id", zone);
    picket_request_text(edit, "owner", owner);
    picket_request_end(edit);
    return queue_edit(client, edit, transient);
}

size_t picket_client_poll(struct picket_client *client, picket_message_fn *handler, void *context)
{
    struct message_list inbox = queues_take_messages(&client->config.queues);
    size_t count = inbox.messages.count;
    if (count >= QUEUES_MESSAGES_MAX)
        waker_ring(&client->config.waker);
    for (size_t i = 0; i < count; i++)
        handler(&inbox.messages.items[i], context);
    message_list_free(&inbox);
    return count;
}

/* A key may have dots in it, as one of `meta` may. */
static const struct value *find_field(const struct value *whole, const char *path)
{
    const struct value *found = value_find(whole, path);
    if (found || !whole)
        return found;
    size_t size = strcspn(path, ".");
    char key[64], *end = NULL;
    snprintf(key, sizeof key, "%.*s", (int)size, path);
    unsigned long index = strtoul(key, &end, 10);
    bool is_item = end != key && *end == '\0' && index < value_length(whole);
    found = is_item ? &whole->items[index] : value_find(whole, key);
    return path[size] ? find_field(found, path + size + 1) : found;
}

const char *picket_message_text(const struct picket_message *message, const char *field)
{
    return value_text(find_field(&message->fields, field)).data;
}

double picket_message_number(const struct picket_message *message, const char *field)
{
    double number = NAN;
    value_number(find_field(&message->fields, field), &number);
    return number;
}
