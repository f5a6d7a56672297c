#include "daemon/journal/data_dir.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <uv.h>

#include "daemon/util/environment.h"

char *data_dir_choose(const char *given)
{
    const char *service = environment_get("STATE_DIRECTORY");
    if (given)
        return memory_copy_string(given);
    if (service)
        return memory_copy(service, strcspn(service, ":"));
    return memory_format("%s" G_DIR_SEPARATOR_S "picket", g_get_user_state_dir());
}

static bool refuse_folder(const char *folder, const char *cause, struct problems *problems)
{
    problems->file = folder;
    return problems_error(problems, (struct place){0}, "cannot use this data folder: %s", cause);
}

bool data_dir_make(const char *folder, struct problems *problems)
{
    return g_mkdir_with_parents(folder, 0700) == 0 ||
           refuse_folder(folder, strerror(errno), problems);
}

struct folder_lock *data_dir_lock(const char *folder, struct problems *problems)
{
    if (!data_dir_make(folder, problems))
        return NULL;
    int failure = 0;
    struct folder_lock *lock = folder_lock_take(folder, &failure);
    problems->file = folder;
    if (!lock && failure == UV_EBUSY)
        problems_error(problems, (struct place){0},
                       "another daemon is using this data folder; give this one its own --data");
    else if (!lock)
        refuse_folder(folder, uv_strerror(failure), problems);
    return lock;
}
