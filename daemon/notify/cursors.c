#include "daemon/notify/cursors.h"

#include <stdlib.h>

#include "daemon/notify/digest.h"
#include "lib/formats/json.h"

enum likeness { SAME_NAME, SAME_URL_AND_SELECTION, SAME_URL, LIKENESS_COUNT };

struct identity {
    char name[17], url[17], selection[17]; /* the name is "-" where none was given */
    uint64_t seq;
    enum likeness match; /* by which it was paired; LIKENESS_COUNT until then */
};

static struct identity identify(const struct webhook_settings *webhook, size_t index,
                                const char *salt)
{
    struct identity identity = {.name = "-", .seq = UINT64_MAX, .match = LIKENESS_COUNT};
    struct buffer text = {0};
    buffer_format(&text, "webhook-%zu", index + 1);
    if (!text_is(buffer_text(&text), webhook->name))
        memcpy(identity.name, digest_of(salt, text_of(webhook->name)).hex, 16);
    memcpy(identity.url, digest_of(salt, text_of(webhook->url)).hex, 16);
    text.size = 0;
    buffer_format(&text, "%d", webhook->format);
    json_append(&text, &webhook->filters);
    memcpy(identity.selection, digest_of(salt, buffer_text(&text)).hex, 16);
    buffer_free(&text);
    return identity;
}

static bool are_alike(const struct identity *a, const struct identity *b, enum likeness likeness)
{
    if (likeness == SAME_NAME)
        return a->name[0] != '-' && strcmp(a->name, b->name) == 0;
    return strcmp(a->url, b->url) == 0 &&
           (likeness == SAME_URL || strcmp(a->selection, b->selection) == 0);
}

/* Takes every webhook's cursor out of the store, and returns how many there were. */
static size_t take_stored(struct cursor_set *stored, struct identity *old)
{
    size_t count = 0;
    for (size_t i = 0; i < stored->list.count;) {
        const struct cursor *cursor = &stored->list.items[i];
        struct identity identity = {.seq = cursor->seq, .match = LIKENESS_COUNT};
        if (sscanf(cursor->name, "webhook %16s %16s %16s", identity.name, identity.url,
                   identity.selection) == 3) {
            old[count++] = identity;
            cursor_remove(stored, i);
        } else {
            i++;
        }
    }
    return count;
}

/* Among equally good forerunners the earliest wins: a repeated alarm is better than a lost one. */
static void inherit(struct identity *heir, struct identity *old, size_t old_count,
                    enum likeness likeness)
{
    for (size_t i = 0; i < old_count && heir->match >= likeness; i++) {
        if (old[i].match >= likeness && are_alike(heir, &old[i], likeness)) {
            heir->match = old[i].match = likeness;
            heir->seq = old[i].seq < heir->seq ? old[i].seq : heir->seq;
        }
    }
}

struct cursor_key *cursors_assign(struct store *store, const struct webhook_settings *webhooks,
                                  size_t count)
{
    struct identity *old = memory_new(store->cursors.list.count, sizeof *old);
    size_t old_count = take_stored(&store->cursors, old);
    struct identity *new = memory_new(count, sizeof *new);
    for (size_t i = 0; i < count; i++)
        new[i] = identify(&webhooks[i], i, store->journal_name);
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        for (size_t i = 0; i < count; i++)
            inherit(&new[i], old, old_count, likeness);

    struct cursor_key *keys = memory_new(count, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        /* Webhooks that are alike in every way are numbered. */
        unsigned twin = 0;
        do
            snprintf(keys[i].name, sizeof keys[i].name, "webhook %s %s %s %u", new[i].name,
                     new[i].url, new[i].selection, twin++);
        while (cursor_find(&store->cursors, keys[i].name));
        store_set_cursor(store, keys[i].name,
                         new[i].match == LIKENESS_COUNT ? store->stored_seq : new[i].seq);
    }
    free(old);
    free(new);
    return keys;
}
