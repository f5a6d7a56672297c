#include "lib/recording/input.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIECE_BYTES (256 << 10)

/* Damage is reported only once all that came before it has been given out. */
static bool read_more(struct input *input, struct place reached)
{
    if (input->ended)
        return false;
    if (input->taken)
        buffer_consume(&input->bytes, input->taken);
    input->taken = 0;
    int size = gzread(input->file, buffer_reserve(&input->bytes, PIECE_BYTES), PIECE_BYTES);
    if (size > 0) {
        input->bytes.size += (size_t)size;
        return true;
    }
    int code = Z_OK;
    const char *system_cause = strerror(errno);
    gzerror(input->file, &code);
    input->ended = true;
    input->failed = code != Z_OK;
    if (code == Z_ERRNO)
        problems_error(input->problems, reached, "cannot be read: %s", system_cause);
    else if (input->failed)
        problems_error(input->problems, reached, "the gzipped file is %s",
                       code == Z_BUF_ERROR ? "cut short" : "damaged");
    return false;
}

static struct text take(struct input *input, size_t size)
{
    struct text text = {input->bytes.data + input->taken, size};
    input->taken += size;
    input->taken_in_all += size;
    return text;
}

bool input_open(struct input *input, const char *path, struct problems *problems)
{
    bool is_piped = strcmp(path, "-") == 0;
    *input = (struct input){.problems = problems, .line_bytes_max = INPUT_LINE_MAX};
    problems->file = is_piped ? "standard input" : path;
    int descriptor = is_piped ? dup(STDIN_FILENO) : g_open(path, O_RDONLY | O_CLOEXEC, 0);
    if (descriptor < 0 || !(input->file = gzdopen(descriptor, "rb")))
        return problems_error(problems, (struct place){0}, "cannot be read: %s", strerror(errno));
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        input->file_bytes = (uint64_t)status.st_size;
    read_more(input, (struct place){0});
    if (input->bytes.size >= 3 && memcmp(input->bytes.data, "\xef\xbb\xbf", 3) == 0)
        take(input, 3);
    return !input->failed;
}

void input_close(struct input *input)
{
    if (input->file)
        gzclose(input->file);
    buffer_free(&input->bytes);
}

struct text input_head(const struct input *input)
{
    return (struct text){input->bytes.data + input->taken, input->bytes.size - input->taken};
}

bool input_line(struct input *input, struct text *line)
{
    struct place place = {input->line + 1, 1};
    struct text rest;
    size_t size = 0;
    /* A break is settled by the byte after it, since CRLF is one. */
    do {
        rest = input_head(input);
        while (size < rest.size && rest.data[size] != '\n' && rest.data[size] != '\r')
            size++;
        if (size > input->line_bytes_max) {
            input->failed = true;
            return problems_error(input->problems, place, "the line is over the limit of %zu MiB",
                                  input->line_bytes_max >> 20);
        }
    } while (size + 1 >= rest.size && read_more(input, place));

    rest = input_head(input);
    if (input->failed || rest.size == 0)
        return false;
    bool is_crlf = size + 1 < rest.size && memcmp(rest.data + size, "\r\n", 2) == 0;
    *line = take(input, size);
    take(input, is_crlf ? 2 : size < rest.size);
    input->line++;
    return true;
}

bool input_piece(struct input *input, struct place reached, struct text *piece)
{
    if (input_head(input).size == 0 && !read_more(input, reached))
        return false;
    *piece = take(input, input_head(input).size);
    return true;
}

double input_progress(const struct input *input)
{
    if (input->file_bytes == 0 || input->taken_in_all == 0)
        return 0;
    double read = (double)gzoffset(input->file) / (double)input->file_bytes;
    double taken = (double)input->taken_in_all;
    return fmin(1, read * taken / (taken + (double)input_head(input).size));
}
