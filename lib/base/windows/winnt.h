/* Takes back the names that Windows's headers make macros of, and that Picket uses as its own. */
#pragma push_macro("TEXT")
#undef TEXT
#include_next <winnt.h>
#pragma pop_macro("TEXT")

#undef FILE_OPEN
#undef far
#undef near
#undef FAR
#undef NEAR
#define FAR
#define NEAR
