/* What GLib asks of gettext, for a program that is not translated. */
#ifndef DAEMON_PACKAGING_WINDOWS_UNTRANSLATED_H
#define DAEMON_PACKAGING_WINDOWS_UNTRANSLATED_H

#define LC_MESSAGES 1729 /* a category that setlocale() does not know */

#ifdef UNTRANSLATED_DEFINITIONS
#define GIVES(text)                                                                                \
    {                                                                                              \
        return (char *)(text);                                                                     \
    }
#else
#define GIVES(text) ;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
char *gettext(const char *id) GIVES(id)
char *dgettext(const char *domain, const char *id) GIVES(id)
char *dcgettext(const char *domain, const char *id, int category) GIVES(id)
char *ngettext(const char *one, const char *many, unsigned long n) GIVES(n == 1 ? one : many)
char *dngettext(const char *domain, const char *one, const char *many, unsigned long n) GIVES(n == 1 ? one : many)
char *textdomain(const char *domain) GIVES("messages")
char *bindtextdomain(const char *domain, const char *folder) GIVES(folder)
char *bind_textdomain_codeset(const char *domain, const char *codeset) GIVES(codeset)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
