#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/store/database.h"
#include "daemon/store/folder.h"

static enum exit_status run(const struct arguments *arguments)
{
    char *folder = folder_choose(argument_text(arguments, "data"));
    if (!folder)
        return command_usage_error(arguments, "HOME is not set: give --data");
    char *path = memory_format("%s/%s", folder, JOURNAL_FILE);
    struct problems problems = {0};
    bool copied = database_back_up(path, arguments->operands[0], &problems);
    problems_print(&problems, stderr);
    problems_free(&problems);
    free(path);
    free(folder);
    return copied ? EXIT_DONE : EXIT_FAILED;
}

const struct command backup_command = {
    .name = "backup",
    .group = GROUP_FILES,
    .usage = "FILE",
    .summary = "copy the journal to a new file, whether or not the daemon is running",
    .details = "To restore it, stop the daemon and put the copy, as " JOURNAL_FILE
               ", in an empty data folder.",
    .options = (const struct command_option[]){{"data", "DIR", "the daemon's data folder"}, {0}},
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
