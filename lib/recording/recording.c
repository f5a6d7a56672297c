#include "lib/recording/recording.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/recording/reader_interface.h"

/* As UTF-16 and a spreadsheet's own formats have. */
static bool has_zero_in_first_line(struct text head)
{
    size_t size = strnlen(head.data, head.size);
    return size < head.size && !memchr(head.data, '\n', size);
}

static const struct recording_format *choose_reader(struct text head, struct problems *problems)
{
    size_t first = 0;
    while (first < head.size && isspace((unsigned char)head.data[first]))
        first++;
    struct place start = {1, 1};
    if (first == head.size)
        problems_error(problems, start, "the recording is empty");
    else if (head.data[first] == '{')
        return ocap_recognise(head) ? &ocap_reader : &json_lines_reader;
    else if (has_zero_in_first_line(head))
        problems_error(problems, start, "not UTF-8 text: save it as UTF-8 CSV or JSON Lines");
    else
        return &csv_reader;
    return NULL;
}

struct recording *recording_open(const char *path, enum up up, struct problems *problems)
{
    struct recording *recording = memory_new(1, sizeof *recording);
    recording->problems = problems;
    recording->up = up;
    if (input_open(&recording->input, path, problems))
        recording->reader = choose_reader(input_head(&recording->input), problems);
    const struct recording_format *reader = recording->reader;
    if (reader && reader->state_size)
        recording->state = memory_new(1, reader->state_size);
    if (reader && (!reader->start || reader->start(recording)))
        return recording;
    recording_close(recording);
    return NULL;
}

bool recording_next(struct recording *recording, struct value *request)
{
    arena_clear(&recording->arena);
    recording->stopped = recording->stopped || !recording->reader->next(recording, request);
    if (recording->stopped)
        return false;
    struct value *world = (struct value *)value_find(request, "world");
    if (value_text(world).size == 0)
        *world = value_of_text(TEXT(RECORDING_WORLD));
    return true;
}

bool recording_is_from_daemon(const struct recording *recording)
{
    return recording->is_from_daemon;
}

double recording_progress(const struct recording *recording)
{
    return recording->reader->progress ? recording->reader->progress(recording)
                                       : input_progress(&recording->input);
}

void recording_close(struct recording *recording)
{
    if (!recording)
        return;
    if (recording->reader && recording->reader->end)
        recording->reader->end(recording);
    input_close(&recording->input);
    arena_free(&recording->arena);
    free(recording->state);
    free(recording);
}
