/* The `recording` op, which tells what has been recorded, and `recording.read`, which gives it. */
#include "daemon/ops/recording_job.h"
#include "daemon/recorder/recorder.h"
#include "daemon/recorder/segment_files.h"
#include "daemon/util/clock.h"

enum { READ_BYTES_MAX = 4 << 20 };

static bool list_files(struct recording_job *job, struct segment_list *list)
{
    struct world_folder folder = world_folder_of(job->world);
    int error = segment_list_read(list, job->root, &folder);
    return !error ||
           refuse(&job->refusal, CODE_STORAGE, "cannot list the recording: %s", uv_strerror(error));
}

static void pack_spans(struct recording_job *job, const struct segment_list *list, bool is_joined)
{
    struct pack_open spans =
        pack_open_list(pack_key(&job->reply, is_joined ? "stretches" : "segments"));
    for (size_t first = 0, last = 0; first < list->files.count; first = ++last) {
        last = is_joined ? segment_list_last_of_stretch(list, first) : first;
        bool is_growing = job->is_live && last + 1 == list->files.count;
        struct pack_open span = pack_open_map(pack_item(&spans));
        pack_natural(pack_key(&span, "from"), list->files.items[first].start);
        pack_natural(pack_key(&span, "to"), is_growing ? job->at : segment_list_end(list, last));
        if (!is_joined)
            pack_bool(pack_key(&span, "continues"), list->files.items[first].continues);
        pack_close(&span);
    }
    pack_close(&spans);
}

static void list_stretches(struct recording_job *job)
{
    struct segment_list list = {0};
    bool wants_segments = false;
    if (request_flag(&job->request, "segments", &wants_segments, &job->refusal) &&
        list_files(job, &list)) {
        pack_spans(job, &list, true);
        if (wants_segments)
            pack_spans(job, &list, false);
    }
    free(list.files.items);
}

static bool tell_of_recording(struct call *call)
{
    pack_bool(pack_key(&call->reply, "is_on"), recorder_status(call->ops->recorder).is_on);
    return recording_job_start(call, clock_unix_ms(), list_stretches, NULL);
}

const struct op op_recording = {
    .name = "recording",
    .run = tell_of_recording,
    .effect = OP_HISTORY,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("segments"),
    .has_world = true,
};

/* A segment that is not there, as after it has expired, is empty. */
static void read_piece(struct recording_job *job)
{
    struct segment_file file = {0};
    uint64_t offset = 0;
    if (!request_natural(&job->request, "segment", &file.start, &job->refusal) ||
        !request_natural(&job->request, "offset", &offset, &job->refusal))
        return;
    struct world_folder folder = world_folder_of(job->world);
    struct buffer data = {0};
    int error = UV_ENOENT;
    for (int continues = 0; continues < 2 && error == UV_ENOENT && offset <= UINT32_MAX;
         continues++) {
        file.continues = continues;
        char *path = segment_path(job->root, &folder, &file);
        error = segment_file_read(path, offset, READ_BYTES_MAX, &data);
        free(path);
    }
    if (error && error != UV_ENOENT)
        refuse(&job->refusal, CODE_STORAGE, "cannot read the recording: %s", uv_strerror(error));
    pack_bytes(pack_key(&job->reply, "data"), buffer_text(&data));
    pack_bool(pack_key(&job->reply, "more"), data.size == READ_BYTES_MAX);
    buffer_free(&data);
}

static bool read_segment(struct call *call)
{
    if (call->client->is_http)
        return refuse(&call->refusal, CODE_BAD_REQUEST,
                      "JSON cannot carry a segment's bytes: ask over TCP");
    return recording_job_start(call, 0, read_piece, NULL);
}

const struct op op_recording_read = {
    .name = "recording.read",
    .run = read_segment,
    .effect = OP_HISTORY,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("segment", "offset"),
    .has_world = true,
};
