/* Values as Arma's scripts write and read them. */
#ifndef PROTO_CLIENTS_ARMA3_SQF_H
#define PROTO_CLIENTS_ARMA3_SQF_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

/* An argument of callExtension without its quotes, in `arena`. NULL if it is empty. */
const char *sqf_read_text(const char *argument, struct arena *arena);

/* A finite number, bare or in quotes as toFixed gives it. Returns false for anything else. */
bool sqf_read_number(const char *argument, double *number);

/* An array of two finite numbers. */
bool sqf_read_pair(const char *argument, double *first, double *second);

bool sqf_read_bool(const char *argument, bool *truth);

/* Appends what parseSimpleArray reads. A map becomes pairs, without those whose value is nil.
 * `seq`, `at` and `episode` become text, for a script's numbers have only 24 bits. */
void sqf_write(struct buffer *out, const struct value *value);

#endif
