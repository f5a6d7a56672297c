#include "lib/formats/recording.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/formats/recording/reader.h"

static const struct reader *choose_reader(struct text head, struct problems *problems)
{
    size_t first = 0;
    while (first < head.size && isspace((unsigned char)head.data[first]))
        first++;
    struct place start = {1, 1};
    if (first == head.size)
        problems_error(problems, start, "the recording is empty");
    else if (head.data[first] == '{')
        return ocap_recognise(head) ? &ocap_reader : &json_lines_reader;
    else if (memchr(head.data, 0, head.size < 256 ? head.size : 256))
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
    const struct reader *reader = recording->reader;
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
    return !recording->stopped;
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

struct value recording_new_request(struct recording *recording, struct text world,
                                   struct place place, size_t more)
{
    struct value request = value_new_map(&recording->arena, 2 + more);
    request.count = 0;
    request.place = place;
    value_put(&request, "op", value_of_text(TEXT("positions")));
    value_put(&request, "world", value_of_text(world.size ? world : TEXT(RECORDING_WORLD)));
    return request;
}
