/* The live map's files, which are embedded in the program. */
#ifndef DAEMON_WEB_PAGE_H
#define DAEMON_WEB_PAGE_H

#include "daemon/settings/settings.h"

/* Both last as long as the program. */
struct page_file {
    struct text body;
    const char *content_type;
};

/* The Content-Security-Policy to send with every file, and with a background. */
extern const char page_security_policy[];

/* Finds the file for a URL's path, where "/" is the page itself. None holds anything secret. */
bool page_find(const char *path, struct page_file *file);

struct page_background {
    const char *path; /* lasts as long as the settings */
    const char *content_type;
    struct box bounds;
};

/* Returns false if the world has no background image. It does not check any token. */
bool page_find_background(const struct settings *settings, const char *world,
                          struct page_background *background);

#endif
