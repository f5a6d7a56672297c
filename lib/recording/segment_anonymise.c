#include "lib/recording/segment_anonymise.h"

#include "lib/recording/segment.h"

enum { FRAME_BYTES = 256 << 10 };

struct segment_renaming {
    struct id_renaming names;
    bool has_changed;
    struct arena arena;
};

static const struct text *rename_in_list(struct segment_renaming *renaming, const struct text *ids,
                                         size_t count)
{
    struct text *renamed = arena_take(&renaming->arena, count, sizeof *renamed);
    for (size_t i = 0; i < count; i++) {
        bool is_it = text_equal(ids[i], renaming->names.id);
        renamed[i] = is_it ? renaming->names.alias : ids[i];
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
        if (renaming->names.includes_faction &&
            text_equal((struct text){rows[i].faction, rows[i].faction_size}, renaming->names.id)) {
            rows[i].faction = renaming->names.alias.data;
            rows[i].faction_size = (uint8_t)renaming->names.alias.size;
            renaming->has_changed = true;
        }
        if (!text_equal(row_id(&rows[i], digits), renaming->names.id))
            continue;
        rows[i].id = renaming->names.alias.data;
        rows[i].id_size = (uint8_t)renaming->names.alias.size;
        if (rows[i].label_size)
            row_set_label(&rows[i], renaming->names.alias);
        renaming->has_changed = true;
    }
    batch->rows = rows;
    batch->gone = rename_in_list(renaming, batch->gone, batch->gone_count);
    batch->teleported = rename_in_list(renaming, batch->teleported, batch->teleported_count);
}

enum segment_renamed segment_rename(struct text frames, const struct id_renaming *names,
                                    struct buffer *out)
{
    struct segment_renaming renaming = {.names = *names};
    struct segment_reader reader = {.frames = frames};
    struct segment_writer writer = {0};
    struct ZSTD_CCtx_s *compressor = NULL;
    struct buffer entries = {0};
    for (struct entry entry; segment_read(&reader, &entry);) {
        arena_clear(&renaming.arena);
        renaming.has_changed |= value_anonymise(&entry.map, names, &renaming.arena);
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
