/* tls.h and certificate.h in a build without TLS. No certificate loads, so no session starts. */
#include "daemon/net/certificate.h"
#include "daemon/net/tls.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

void (*const certificate_callback)(void) = NULL;

bool certificate_check(const struct tls_settings *files, struct problems *problems)
{
    return !files->cert || problems_error(problems, (struct place){0},
                                          "`tls` is set, but this build of Picket has no TLS");
}

bool certificate_load(const struct tls_settings *files, struct problems *problems)
{
    return certificate_check(files, problems);
}

bool certificate_stage(const struct tls_settings *files, struct problems *problems)
{
    return certificate_check(files, problems);
}

void certificate_use_staged(void)
{
}

void certificate_unload(void)
{
}

struct tls *tls_new(void)
{
    return NULL;
}

void tls_free(struct tls *tls)
{
}

bool tls_recognise(struct text first_bytes)
{
    return false;
}

bool tls_is_established(const struct tls *tls)
{
    return false;
}

enum tls_status tls_receive(struct tls *tls, struct text received, struct buffer *plain,
                            struct buffer *wire)
{
    return TLS_FAILED;
}

bool tls_send(struct tls *tls, struct text first, struct text second, struct buffer *wire)
{
    return false;
}

void tls_finish(struct tls *tls, struct buffer *wire)
{
}

void tls_send_on_session(void *session, struct text bytes)
{
}

// NOLINTEND(misc-unused-parameters)
