/* What Picket uses of POSIX and Windows's C library lacks, or has only in the legacy code page.
 * The build includes this before every file, so that no other needs a conditional. */
#ifndef LIB_BASE_WINDOWS_POSIX_H
#define LIB_BASE_WINDOWS_POSIX_H

#define _WIN32_WINNT 0x0A00
#define _POSIX_THREAD_SAFE_FUNCTIONS 1 /* localtime_r() */
#define FD_SETSIZE 4096                /* as libraries.sh builds libmicrohttpd */
#define NOGDI
#define WIN32_LEAN_AND_MEAN

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Paths and variables are UTF-8. Files are binary, and others may replace them while open. */
FILE *windows_fopen(const char *path, const char *mode);
char *windows_getenv(const char *name);
#define fopen windows_fopen
#define getenv windows_getenv

#define O_CLOEXEC (_O_NOINHERIT | _O_BINARY)

/* The absolute form of a path, without following links. `out` must be NULL. */
char *realpath(const char *path, char *out);

/* In UTF-8, and with C99's %F, %T and %z. */
size_t windows_strftime(char *out, size_t room, const char *format, const struct tm *time);
#define strftime windows_strftime

/* Signals that Windows never sends. Asking for one does nothing. */
#define SIGHUP 1
#define SIGPIPE 13

/* A handler always runs once only, and never interrupts a call. */
enum { SA_RESETHAND = 1, SA_RESTART = 2 };
struct sigaction {
    void (*sa_handler)(int number);
    int sa_flags;
};
int sigaction(int number, const struct sigaction *action, struct sigaction *before);

int getentropy(void *bytes, size_t size);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *basename(const char *path);
char *strcasestr(const char *text, const char *wanted);

#endif
