#include "daemon/webhooks/outbox.h"

#include "daemon/util/log.h"

enum { STATUS_BAD_REQUEST = 400 };

void outbox_compose(struct outbox *outbox, struct message_options options, struct buffer *body)
{
    options.detail = outbox->detail;
    options.refusal_code = outbox->last_failure.error_code;
    options.is_single = options.after < outbox->singly_until_seq;
    outbox->extent = message_compose(body, buffer_text(&outbox->queue), &options);
}

static size_t finish_body(struct outbox *outbox)
{
    outbox->detail = DISCORD_FULL;
    outbox->is_refusal_told = false;
    return outbox->extent.bytes;
}

static size_t take_success(struct outbox *outbox)
{
    if (outbox->detail == DISCORD_REFUSAL_NOTICE) {
        /* The channel may only just have been mended, so the event gets one more round. */
        outbox->detail = DISCORD_FULL;
        outbox->is_refusal_told = true;
        return 0;
    }
    if (*outbox->last_failure.description)
        log_info("%s works again", outbox->title);
    outbox->last_failure = (struct http_response){0};
    return finish_body(outbox);
}

/* A line that Discord objects to must not hold up later alarms. So lines go one by one, each with
 * less and less of what people typed. One is left out only once the channel has been told so. If
 * Discord refuses even that notice, the fault is the channel's, and everything waits. */
static size_t take_refusal(struct outbox *outbox, double now)
{
    size_t done = 0;
    if (outbox->detail == DISCORD_REFUSAL_NOTICE) {
        outbox->detail = DISCORD_FULL;
        backoff_note(&outbox->backoff, WEBHOOK_DISCORD, &outbox->last_failure, now);
        return 0;
    }
    if (outbox->detail == DISCORD_NAMELESS && outbox->is_refusal_told) {
        log_warn("%s: Discord refuses event %ju in any wording, so it is left out", outbox->title,
                 (uintmax_t)outbox->extent.last_seq);
        done = finish_body(outbox);
    } else if (outbox->extent.count <= 1) {
        outbox->detail++;
    }
    if (outbox->singly_until_seq < outbox->extent.last_seq)
        outbox->singly_until_seq = outbox->extent.last_seq;
    backoff_pause(&outbox->backoff, &outbox->last_failure, now);
    return done;
}

size_t outbox_take_response(struct outbox *outbox, enum webhook_format format,
                            const struct http_response *response, double now)
{
    if (response_is_ok(response)) {
        backoff_note(&outbox->backoff, format, response, now);
        return take_success(outbox);
    }
    bool is_news = strcmp(response->description, outbox->last_failure.description) != 0;
    outbox->failures++;
    outbox->last_failure = *response;
    if (format == WEBHOOK_DISCORD && response->status == STATUS_BAD_REQUEST) {
        if (is_news)
            log_warn("%s: %s; trying again in other words", outbox->title, response->description);
        return take_refusal(outbox, now);
    }
    backoff_note(&outbox->backoff, format, response, now);
    if (outbox->backoff.is_halted)
        log_error("%s: %s: Discord does not know its URL; its events wait for a reload, or for it "
                  "to be set again",
                  outbox->title, response->description);
    else if (is_news)
        log_warn("%s: %s; trying again until it works", outbox->title, response->description);
    return 0;
}
