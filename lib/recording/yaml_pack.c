#include "lib/recording/yaml_pack.h"

#include <stdlib.h>

#include "lib/codec/pack.h"
#include "lib/config/field.h"

/* YAML's scalars are all text. One becomes a number only if JSON would write it as it was typed,
 * so that an id such as 007 or 1.50 stays what it is. */
static void pack_scalar(struct buffer *out, const struct value *value, struct buffer *scratch)
{
    enum { DIGITS_MAX = 15 };
    struct text text = value_text(value);
    if (!field_is_given(value)) {
        pack_nil(out);
        return;
    }
    if (value->plain && (text_is(text, "true") || text_is(text, "false"))) {
        pack_bool(out, text_is(text, "true"));
        return;
    }
    scratch->size = 0;
    buffer_append_text(scratch, text);
    double number = strtod(buffer_string(scratch), NULL);
    scratch->size = 0;
    if (value->plain && text.size <= DIGITS_MAX && isfinite(number) && !text_is(text, "-0"))
        buffer_append_number(scratch, number);
    if (scratch->size && text_equal(buffer_text(scratch), text))
        pack_real(out, number);
    else
        pack_text(out, text);
}

static void pack_tree(struct buffer *out, const struct value *value, struct buffer *scratch)
{
    if (value->type == VALUE_LIST) {
        pack_list(out, value->count);
        for (size_t i = 0; i < value->count; i++)
            pack_tree(out, &value->items[i], scratch);
    } else if (value->type == VALUE_MAP) {
        pack_map(out, value->count);
        for (size_t i = 0; i < value->count; i++) {
            pack_value(out, &value->items[2 * i]);
            pack_tree(out, &value->items[2 * i + 1], scratch);
        }
    } else {
        pack_scalar(out, value, scratch);
    }
}

void yaml_pack(struct buffer *out, const struct value *tree)
{
    struct buffer scratch = {0};
    pack_tree(out, tree, &scratch);
    buffer_free(&scratch);
}
