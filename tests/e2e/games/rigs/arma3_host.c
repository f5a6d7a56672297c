/* Stands in for Arma 3's server on Windows: it reports one intruder among many others, and prints
 * the events until the first breach or loss of contact. usage: arma3_host DLL ADDRESS [OPTION]...
 */
#ifdef _WIN32

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

typedef int callback_fn(const char *name, const char *type, const char *data);
typedef int call_fn(char *output, int size, const char *function, const char **argv, int argc);
typedef void register_fn(callback_fn *callback);

static bool is_over;

static int on_event(const char *name, const char *type, const char *data)
{
    (void)name;
    printf("%s %s\n", type, data);
    is_over |= strcmp(type, "breach") == 0 || strcmp(type, "disconnected") == 0;
    return 1;
}

int main(int argc, char **argv)
{
    HMODULE library = argc > 2 ? LoadLibraryA(argv[1]) : NULL;
    if (!library)
        return 2;
    call_fn *call = (call_fn *)(void *)GetProcAddress(library, "RVExtensionArgs");
    ((register_fn *)(void *)GetProcAddress(library, "RVExtensionRegisterCallback"))(on_event);
    char world[64], output[256], text[32];
    call(world, sizeof world, "port", NULL, 0);
    call(output, sizeof output, "start", (const char *[]){world, argv[2], "", ""}, 4);
    for (int tick = 0; tick < 600 && !is_over; tick++) {
        /* Enough that a batch and its events each take many TLS records. */
        for (int unit = 0; unit < 1000; unit++) {
            snprintf(text, sizeof text, "%d", unit);
            const char *row[] = {text, unit ? "blue" : "red", "50", "50", "0", "car", "", "0"};
            call(output, sizeof output, "add", row, 8);
        }
        snprintf(text, sizeof text, "%d", tick);
        call(output, sizeof output, "send", (const char *[]){text}, 1);
        Sleep(100);
        call(output, sizeof output, "poll", NULL, 0);
    }
    call(output, sizeof output, "close", NULL, 0);
    return !is_over;
}

#endif
