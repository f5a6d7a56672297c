/* <fnmatch.h> for Windows. */
#ifndef LIB_BASE_WINDOWS_FNMATCH_H
#define LIB_BASE_WINDOWS_FNMATCH_H

#define FNM_CASEFOLD 1

/* 0 if the name matches, byte by byte as in the C locale on Linux. */
int fnmatch(const char *pattern, const char *name, int flags);

#endif
