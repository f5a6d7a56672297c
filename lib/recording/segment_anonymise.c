#include "lib/recording/segment_anonymise.h"

#include "lib/recording/segment.h"

enum { FRAME_BYTES = 256 << 10 };

struct segment_renaming {
    struct text id, name;
    bool has_changed;
    struct arena arena;
};

/* Returns whether it was the id. */
static bool rename_value(struct segment_renaming *renaming, struct value *value)
{
    if (!text_equal(value_name(value, &renaming->arena), renaming->id))
        return false;
    *value = value_of_text(renaming->name);
    renaming->has_changed = true;
    return true;
}

static bool holds_ids(struct text key)
{
    static const char *const keys[] = {"follow",      "allow", "allow_add", "allow_remove",
                                       "deny_remove", "deny",  "deny_add"};
    return text_is_one_of(key, keys, COUNT_OF(keys));
}

/* It goes by keys, for an id such as 7 is also a width, a coordinate and a zone's id. */
static void rename_in_tree(struct segment_renaming *renaming, struct value *tree)
{
    for (size_t i = 0; tree->type == VALUE_LIST && i < tree->count; i++)
        rename_in_tree(renaming, &tree->items[i]);
    bool is_about_it = false;
    for (size_t i = 0; tree->type == VALUE_MAP && i < tree->count; i++) {
        struct text key = value_text(&tree->items[2 * i]);
        struct value *value = &tree->items[2 * i + 1];
        if (text_is(key, "entity")) {
            is_about_it |= rename_value(renaming, value);
        } else if (holds_ids(key)) {
            rename_value(renaming, value);
            for (size_t k = 0; k < value_length(value); k++)
                rename_value(renaming, &value->items[k]);
        }
        rename_in_tree(renaming, value);
    }
    const struct value *label = is_about_it ? value_find(tree, "label") : NULL;
    if (label && label->type == VALUE_TEXT && label->count > 0)
        tree->items[label - tree->items] = value_of_text(renaming->name);
}

static const struct text *rename_in_list(struct segment_renaming *renaming, const struct text *ids,
                                         size_t count)
{
    struct text *renamed = arena_take(&renaming->arena, count, sizeof *renamed);
    for (size_t i = 0; i < count; i++) {
        bool is_it = text_equal(ids[i], renaming->id);
        renamed[i] = is_it ? renaming->name : ids[i];
        renaming->has_changed |= is_it;
    }
    return renamed;
}

static void rename_in_batch(struct segment_renaming *renaming, struct batch *batch)
{
    struct row *rows = arena_take(&renaming->arena, batch->row_count, sizeof *rows);
    for (size_t i = 0; i < batch->row_count; i++) {
        char digits[ROW_DIGITS_MAX];
        rows[i] = batch->rows[i];
        if (!text_equal(row_id(&rows[i], digits), renaming->id))
            continue;
        rows[i].id = renaming->name.data;
        rows[i].id_size = (uint8_t)renaming->name.size;
        if (rows[i].label_size)
            row_set_label(&rows[i], renaming->name);
        renaming->has_changed = true;
    }
    batch->rows = rows;
    batch->gone = rename_in_list(renaming, batch->gone, batch->gone_count);
    batch->teleported = rename_in_list(renaming, batch->teleported, batch->teleported_count);
}

enum segment_renamed segment_rename(struct text frames, struct text id, struct text name,
                                    struct buffer *out)
{
    struct segment_renaming renaming = {.id = id, .name = name};
    struct segment_reader reader = {.frames = frames};
    struct segment_writer writer = {0};
    struct ZSTD_CCtx_s *compressor = NULL;
    struct buffer entries = {0};
    for (struct entry entry; segment_read(&reader, &entry);) {
        arena_clear(&renaming.arena);
        rename_in_tree(&renaming, &entry.map);
        rename_in_batch(&renaming, &entry.batch);
        segment_write(&writer, &entry, &entries);
        if (entries.size >= FRAME_BYTES) {
            segment_compress(&compressor, buffer_text(&entries), out);
            entries.size = 0;
        }
    }
    if (entries.size)
        segment_compress(&compressor, buffer_text(&entries), out);
    bool is_trimmed = reader.fault || reader.frames.size > 0;
    enum segment_renamed renamed = reader.is_newer        ? SEGMENT_TOO_NEW
                                   : renaming.has_changed ? SEGMENT_RENAMED
                                   : is_trimmed           ? SEGMENT_TRIMMED
                                                          : SEGMENT_UNCHANGED;
    buffer_free(&entries);
    segment_compressor_free(compressor);
    segment_writer_free(&writer);
    segment_reader_free(&reader);
    arena_free(&renaming.arena);
    return renamed;
}
