/* Stands in for libFuzzer in the test build: gives the target each file of a folder. */
#include <glob.h>
#include <unistd.h>

#include "tests/fuzz/target.h"

static void replay(const char *path)
{
    fprintf(stderr, "%s\n", path);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0, "cannot read it");
    size_t size = (size_t)ftell(file);
    rewind(file);
    /* With no byte to spare, so that the sanitizer sees a read past the end. */
    uint8_t *data = malloc(size);
    REQUIRE(data && fread(data, 1, size, file) == size, "cannot read it");
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2 && chdir(argv[1]) == 0, "usage: %s FOLDER", argv[0]);
    glob_t found;
    REQUIRE(glob("*", 0, NULL, &found) == 0, "no inputs in %s", argv[1]);
    for (size_t i = 0; i < found.gl_pathc; i++)
        replay(found.gl_pathv[i]);
    globfree(&found);
    return 0;
}
