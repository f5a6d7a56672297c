#include "daemon/recorder/playback_seek.h"

#include <stdlib.h>
#include <uv.h>

#include "daemon/recorder/segment_files.h"

/* `is_continued` says that nothing is missing between the segment's last entry and `at`. */
static enum seek_result play_until(struct entry_playback *player, struct text frames, uint64_t at,
                                   bool is_continued, struct refusal *refusal)
{
    struct segment_reader reader = {.frames = frames};
    bool is_sound = true;
    bool has_passed = false;
    for (struct entry entry; is_sound && !has_passed && segment_read(&reader, &entry);) {
        has_passed = entry.at > at;
        is_sound = has_passed || entry_playback_apply(player, &entry, refusal);
    }
    if (reader.fault)
        is_sound = refuse(refusal, CODE_STORAGE, "that part of the recording %s", reader.fault);
    segment_reader_free(&reader);
    if (!is_sound) {
        refusal->code = CODE_STORAGE;
        return SEEK_FAILED;
    }
    return player->engine && (has_passed || is_continued || player->at == at) ? SEEK_FOUND
                                                                              : SEEK_UNRECORDED;
}

enum seek_result playback_seek(struct entry_playback *player, const char *root, const char *world,
                               uint64_t at, bool is_live, struct refusal *refusal)
{
    struct world_folder folder = world_folder_of(world);
    struct segment_list list = {0};
    struct buffer frames = {0};
    enum seek_result result = SEEK_UNRECORDED;
    int error = segment_list_read(&list, root, &folder);
    size_t next = 0;
    while (next < list.files.count && list.files.items[next].start <= at)
        next++;
    if (next > 0) {
        char *path = segment_path(root, &folder, &list.files.items[next - 1]);
        error = segment_file_read(path, 0, SIZE_MAX, &frames);
        free(path);
        bool is_continued = next < list.files.count ? list.files.items[next].continues : is_live;
        if (!error)
            result = play_until(player, buffer_text(&frames), at, is_continued, refusal);
    }
    if (error && error != UV_ENOENT) {
        refuse(refusal, CODE_STORAGE, "cannot read the recording: %s", uv_strerror(error));
        result = SEEK_FAILED;
    }
    buffer_free(&frames);
    free(list.files.items);
    return result;
}
