/* Where the `picket` program begins. */
#include "daemon/cli/dispatch.h"
#include "daemon/util/start_and_signals.h"

int main(int argc, char **argv)
{
    argv = process_begin(&argc, argv);
    return (int)dispatch_main(argc, argv);
}
