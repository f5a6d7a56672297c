/* Everyday numbers to and from decimal, in exact integer arithmetic. The C library gives the same
 * answers, but takes most of a JSON request's time to do so. */
#ifndef LIB_CODEC_DECIMAL_H
#define LIB_CODEC_DECIMAL_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

/* Reads a valid JSON number. Returns false for one with an exponent or more than 19 digits, and for
 * an integer below -2^63. */
bool decimal_read(struct text digits, struct value *value);

void decimal_append_natural(struct buffer *out, uint64_t natural);

/* Appends what buffer_append_number() would. */
void decimal_append_real(struct buffer *out, double real);

#endif
