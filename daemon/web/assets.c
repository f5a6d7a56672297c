#include "daemon/web/assets.h"

#include <strings.h>

#include "daemon/web/embedded.h"

/* The background is fetched with the token, and so is shown from a blob. */
const char page_security_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static const struct {
    const char *ending, *type;
} content_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".webp", "image/webp"},
};

static const char *content_type_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(content_types); i++)
        if (strcasecmp(ending, content_types[i].ending) == 0)
            return content_types[i].type;
    return "application/octet-stream";
}

bool assets_find(const char *path, struct asset *file)
{
    if (strcmp(path, "/") == 0)
        path = "/map/index.html";
    for (const struct embedded_file *each = embedded_files; each->path; each++) {
        if (strcmp(path, each->path) == 0) {
            *file = (struct asset){{(const char *)each->bytes, each->size}, content_type_of(path)};
            return true;
        }
    }
    return false;
}

bool assets_find_background(const struct settings *settings, const char *world,
                            struct page_background *background)
{
    const struct world_settings *entry = settings_find_world(settings, world);
    if (!entry || !entry->background.image)
        return false;
    const char *image = entry->background.image;
    *background = (struct page_background){image, content_type_of(image), entry->background.bounds};
    return true;
}
