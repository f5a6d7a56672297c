/* What yaml_read() needs to know about the bytes of a document, beside libyaml. */
#ifndef LIB_CONFIG_YAML_HINTS_H
#define LIB_CONFIG_YAML_HINTS_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

/* JSON writes a character past U+FFFF as two escapes, which libyaml refuses. Gives `source`, or a
 * copy in `mended` that has YAML's one escape instead and every value in the same place. */
struct text yaml_hints_mend_json(struct text source, struct buffer *mended);

struct place yaml_hints_place(struct text source, size_t offset);

/* A clause that names the likely cause of a syntax error at `place`, or "". */
const char *yaml_hints_advice(struct text source, struct place place);

#endif
