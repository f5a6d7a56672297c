/* The release, such as "0.1.0". */
#ifndef LIB_BASE_VERSION_H
#define LIB_BASE_VERSION_H

extern const char picket_version[];

#endif
