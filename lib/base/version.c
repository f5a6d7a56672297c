#include "lib/base/version.h"

const char picket_version[] = PICKET_VERSION;
