/* One of several files that are imported together. */
#ifndef LIB_IMPORT_SCRIPT_SET_H
#define LIB_IMPORT_SCRIPT_SET_H

#include "lib/base/problems.h"

struct script {
    const char *path; /* may be NULL */
    struct text source;
    /* `struct place` names no file, so each script's lines are numbered on from the last one's. */
    uint32_t lines_before;
};

/* Sets each one's `lines_before`. */
void scripts_number_lines(struct script *scripts, size_t count);

/* The file of `problems` while the scripts are read as one. */
#define SCRIPTS_FILE "scripts"

/* Rewrites problems that were reported in SCRIPTS_FILE, to give each its script and own line. */
void scripts_locate_problems(const struct script *scripts, size_t count, struct problems *problems);

/* Whether `require` would load it by this name, such as `config.shared`. */
bool script_is_module(const struct script *script, struct text name);

#endif
