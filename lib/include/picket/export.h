/* Marks what libpicket exports. Everything else in the library is hidden. */
#ifndef PICKET_EXPORT_H
#define PICKET_EXPORT_H

#if defined(__GNUC__)
#define PICKET_VISIBLE __attribute__((visibility("default")))
#else
#define PICKET_VISIBLE
#endif

/* Begins the declaration of a public function, in C and in C++. */
#ifdef __cplusplus
#define PICKET_API extern "C" PICKET_VISIBLE
#else
#define PICKET_API PICKET_VISIBLE
#endif

#endif
