/* A red soldier walks into the airfield of conf/zones.yaml, and takes it. usage: raid [HOST:PORT]
 */
#include <picket/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

static void on_message(const struct picket_message *message, void *client)
{
    const char *type = picket_message_text(message, "type");
    const char *zone = picket_message_text(message, "zone");
    const char *cause = picket_message_text(message, "message");
    printf("%s %s\n", type, cause ? cause : zone ? zone : "");
    if (strcmp(type, "breach") == 0)
        picket_client_set_owner(client, zone, "red", true);
}

int main(int argc, char **argv)
{
    char error[256];
    struct picket_client_options options = {.world = "example",
                                            .addresses = argc > 1 ? argv[1] : NULL,
                                            .token = getenv("PICKET_TOKEN"),
                                            .types = "alarm,breach,clear"};
    struct picket_client *client = picket_client_open(&options, error, sizeof error);
    if (!client) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    for (int tick = 0; tick < 30; tick++) {
        struct picket_client_entity soldier = {
            .id = "7", .faction = "red", .kind = "infantry", .pos = {-200 + 20 * tick, 0, 100}};
        picket_client_add(client, &soldier);
        picket_client_send(client, tick * 0.1);
        thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        picket_client_poll(client, on_message, client);
    }
    picket_client_close(client, 1);
    return 0;
}
