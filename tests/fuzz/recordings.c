/* Recordings of every format, played through the engine. */
#include <sys/mman.h>
#include <unistd.h>

#include "lib/recording/recording.h"
#include "tests/fuzz/stage.h"
#include "tests/fuzz/target.h"

/* A few bytes of OCAP can rightly describe millions of frames. */
enum { BATCHES_MAX = 200 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("recording", MFD_CLOEXEC);
    REQUIRE(write(descriptor, data, size) == (ssize_t)size, "cannot hold the input");
    char *path = memory_format("/proc/self/fd/%d", descriptor);
    struct problems problems = {0};
    struct recording *recording = recording_open(path, size % 2 ? UP_Y : UP_Z, &problems);
    REQUIRE(recording || problems.errors, "refused without an error");

    struct stage *stage = stage_new();
    struct value request;
    for (int i = 0; recording && i < BATCHES_MAX && recording_next(recording, &request); i++) {
        double progress = recording_progress(recording);
        REQUIRE(progress >= 0 && progress <= 1, "progress is %g", progress);
        stage_request(stage, &request);
    }
    stage_finish(stage);
    require_verdict(problems.errors == 0, &problems);

    recording_close(recording);
    problems_free(&problems);
    free(path);
    close(descriptor);
    return 0;
}
