/* The live map's files, which are embedded in the program. */
#ifndef DAEMON_WEB_ASSETS_H
#define DAEMON_WEB_ASSETS_H

#include "daemon/settings/settings.h"

/* Both last as long as the program. */
struct asset {
    struct text body;
    const char *content_type;
};

/* The Content-Security-Policy to send with every file, and with a background. */
extern const char page_security_policy[];

/* Finds the file for a URL's path, where "/" is the page itself. None holds anything secret. */
bool assets_find(const char *path, struct asset *file);

struct page_background {
    const char *path; /* lasts as long as the settings */
    const char *content_type;
    struct box bounds;
};

/* Returns false if the world has no background image. It does not check any token. */
bool assets_find_background(const struct settings *settings, const char *world,
                            struct page_background *background);

#endif
