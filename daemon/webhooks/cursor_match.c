#include "daemon/webhooks/cursor_match.h"

#include <stdlib.h>

#include "daemon/util/log.h"
#include "daemon/webhooks/hmac.h"
#include "daemon/webhooks/restore_notices.h"
#include "lib/codec/json.h"

/* Best first. The last lets a webhook that had no name change its URL. */
enum match_kind { SAME_NAME, SAME_URL_AND_SELECTION, SAME_URL, SAME_SELECTION, MATCH_NONE };

struct webhook_identity {
    char name[17], url[17], selection[17]; /* the name is "-" where none was given */
    uint64_t seq;
    enum match_kind match;
    bool is_stored, is_restore_untold;
    const char *title; /* for the log */
    char compared[40]; /* what must be equal for the kind of match at hand */
};

struct identities {
    ARRAY(struct webhook_identity) all;
};

static struct webhook_identity identify(const struct webhook_settings *webhook, size_t index,
                                        const char *salt)
{
    struct webhook_identity identity = {.name = "-", .match = MATCH_NONE, .title = webhook->name};
    struct buffer text = {0};
    buffer_format(&text, "webhook-%zu", index + 1);
    if (!text_is(buffer_text(&text), webhook->name))
        memcpy(identity.name, hmac_sha256(salt, text_of(webhook->name)).hex, 16);
    memcpy(identity.url, hmac_sha256(salt, text_of(webhook->url)).hex, 16);
    text.size = 0;
    buffer_format(&text, "%d", webhook->format);
    json_append(&text, &webhook->filters);
    memcpy(identity.selection, hmac_sha256(salt, buffer_text(&text)).hex, 16);
    buffer_free(&text);
    return identity;
}

/* Takes every webhook's cursor out of the journal. */
static void take_stored(struct journal *journal, struct identities *identities)
{
    ARRAY(char *) names = {0};
    size_t iter = 0;
    for (const struct named_cursor *cursor; (cursor = journal_next_cursor(journal, &iter));) {
        struct webhook_identity old = {.seq = cursor->seq, .match = MATCH_NONE, .is_stored = true};
        if (sscanf(cursor->name, "webhook %16s %16s %16s", old.name, old.url, old.selection) == 3 &&
            cursor->name[strlen("webhook")] == ' ') {
            old.is_restore_untold = restore_notice_is_due(journal, cursor->name);
            *ARRAY_ADD(&identities->all) = old;
            *ARRAY_ADD(&names) = memory_copy_string(cursor->name);
        }
    }
    for (size_t i = 0; i < names.count; i++) {
        journal_remove_cursor(journal, names.items[i]);
        restore_notice_set_due(journal, names.items[i], false);
        free(names.items[i]);
    }
    free(names.items);
}

/* Fills in `compared`. Returns false if it can have no match of this kind. */
static bool prepare(struct webhook_identity *identity, enum match_kind kind)
{
    bool is_named = identity->name[0] != '-';
    bool by_url = kind == SAME_URL_AND_SELECTION || kind == SAME_URL;
    bool by_selection = kind == SAME_URL_AND_SELECTION || kind == SAME_SELECTION;
    snprintf(identity->compared, sizeof identity->compared, "%s%s",
             by_url              ? identity->url
             : kind == SAME_NAME ? identity->name
                                 : "",
             by_selection ? identity->selection : "");
    return identity->match == MATCH_NONE && (kind != SAME_NAME || is_named) &&
           (kind != SAME_SELECTION || !identity->is_stored || !is_named);
}

static int compare(const void *a, const void *b)
{
    return strcmp((*(struct webhook_identity *const *)a)->compared,
                  (*(struct webhook_identity *const *)b)->compared);
}

/* Of several predecessors the earliest wins: a repeated alarm is better than a lost one. */
static void match_group(struct webhook_identity **group, size_t count, enum match_kind kind)
{
    uint64_t earliest = UINT64_MAX;
    size_t stored = 0;
    bool is_restore_untold = false;
    for (size_t i = 0; i < count; i++) {
        stored += group[i]->is_stored;
        is_restore_untold |= group[i]->is_restore_untold;
        if (group[i]->is_stored && group[i]->seq < earliest)
            earliest = group[i]->seq;
    }
    for (size_t i = 0; stored > 0 && stored < count && i < count; i++) {
        group[i]->match = kind;
        group[i]->seq = earliest;
        group[i]->is_restore_untold = is_restore_untold;
    }
}

static void match_all(struct identities *identities, enum match_kind kind)
{
    struct webhook_identity **sorted = memory_new(identities->all.count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < identities->all.count; i++)
        if (prepare(&identities->all.items[i], kind))
            sorted[count++] = &identities->all.items[i];
    qsort(sorted, count, sizeof *sorted, compare);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare(&sorted[first], &sorted[end]) == 0)
            end++;
        match_group(sorted + first, end - first, kind);
    }
    free(sorted);
}

static void log_waiting_events(const struct webhook_identity *identity, uint64_t stored_seq)
{
    if (identity->seq >= stored_seq)
        return;
    if (identity->is_stored && identity->match == MATCH_NONE)
        log_warn("a webhook has gone from the daemon file, and its waiting events are dropped: "
                 "`picket watch --after %ju` shows them",
                 (uintmax_t)identity->seq);
    else if (!identity->is_stored && identity->match == SAME_SELECTION)
        log_info("webhook \"%s\" has a new URL, which gets the events that were waiting",
                 identity->title);
}

struct cursor_key *cursors_assign(struct journal *journal, const char *salt,
                                  const struct webhook_settings *webhooks, size_t count)
{
    struct identities identities = {0};
    for (size_t i = 0; i < count; i++)
        *ARRAY_ADD(&identities.all) = identify(&webhooks[i], i, salt);
    take_stored(journal, &identities);
    for (enum match_kind kind = 0; kind < MATCH_NONE; kind++)
        match_all(&identities, kind);
    for (size_t i = 0; i < identities.all.count; i++)
        log_waiting_events(&identities.all.items[i], journal->stored_seq);

    struct cursor_key *keys = memory_new(count, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        const struct webhook_identity *new = &identities.all.items[i];
        /* Webhooks that are alike in every way are numbered. */
        unsigned twin = 0;
        do
            snprintf(keys[i].name, sizeof keys[i].name, "webhook %s %s %s %u", new->name, new->url,
                     new->selection, twin++);
        while (journal_find_cursor(journal, keys[i].name, &(uint64_t){0}));
        journal_set_cursor(journal, keys[i].name,
                           new->match == MATCH_NONE ? journal->stored_seq : new->seq);
        restore_notice_set_due(journal, keys[i].name, new->is_restore_untold);
    }
    free(identities.all.items);
    return keys;
}
