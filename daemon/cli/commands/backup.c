/* `picket backup`: copies the journal. */
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/cli/data_option.h"
#include "daemon/journal/journal_file.h"

static enum exit_status run(const struct arguments *arguments)
{
    char *folder = NULL;
    enum exit_status status = data_option_read(arguments, &folder);
    if (status != EXIT_DONE)
        return status;
    char *path = memory_format("%s/%s", folder, JOURNAL_FILE);
    struct problems problems = {0};
    bool copied = journal_file_back_up(path, arguments->operands[0], &problems);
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
    .options = (const struct command_option[]){DATA_OPTIONS, {0}},
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
