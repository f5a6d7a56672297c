#include "lib/recording/segment.h"

#include <math.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/config/yaml.h"
#include "lib/recording/yaml_pack.h"

enum { COMPRESSION_LEVEL = 1 };

void segment_writer_free(struct segment_writer *writer)
{
    batch_delta_free(&writer->batches);
    *writer = (struct segment_writer){0};
}

void segment_write_head(struct segment_writer *writer, enum entry_type type, uint64_t at,
                        double now, struct buffer *out)
{
    varint_append(out, type);
    varint_append(out, zigzag(at - writer->at));
    varint_append(out, zigzag(bits_of_double(now) - writer->now_bits));
    writer->at = at;
    writer->now_bits = bits_of_double(now);
}

void segment_write(struct segment_writer *writer, const struct entry *entry, struct buffer *out)
{
    segment_write_head(writer, entry->type, entry->at, entry->now, out);
    if (entry_has_map(entry->type))
        pack_value(out, &entry->map);
    else if (entry->type == ENTRY_POSITIONS)
        batch_delta_write(&writer->batches, &entry->batch, NULL, out);
}

void segment_write_zones(struct text source, struct buffer *out)
{
    struct arena arena = {0};
    struct problems problems = {0};
    struct value file;
    if (!yaml_read(source, &arena, &file, &problems))
        file = (struct value){0};
    segment_write_head(&(struct segment_writer){0}, ENTRY_ZONES, 0, 0, out);
    pack_map(out, 1);
    pack_string(out, "file");
    yaml_pack(out, &file);
    problems_free(&problems);
    arena_free(&arena);
}

void segment_compress(struct ZSTD_CCtx_s **context, struct text entries, struct buffer *out)
{
    if (!*context) {
        *context = ZSTD_createCCtx();
        if (!*context)
            abort();
        ZSTD_CCtx_setParameter(*context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
        ZSTD_CCtx_setParameter(*context, ZSTD_c_checksumFlag, 1);
    }
    size_t room = ZSTD_compressBound(entries.size);
    size_t size =
        ZSTD_compress2(*context, buffer_reserve(out, room), room, entries.data, entries.size);
    /* With that much room, it can only have run out of memory. */
    if (ZSTD_isError(size))
        abort();
    out->size += size;
}

void segment_compressor_free(struct ZSTD_CCtx_s *context)
{
    ZSTD_freeCCtx(context);
}

static bool fail(struct segment_reader *reader, const char *fault)
{
    reader->fault = fault;
    return false;
}

static bool read_frame(struct segment_reader *reader)
{
    struct text *frames = &reader->frames;
    if (frames->size == 0)
        return false;
    size_t packed = ZSTD_findFrameCompressedSize(frames->data, frames->size);
    if (ZSTD_isError(packed))
        return ZSTD_getErrorCode(packed) != ZSTD_error_srcSize_wrong && fail(reader, "is damaged");
    unsigned long long size = ZSTD_getFrameContentSize(frames->data, packed);
    if (size > SEGMENT_FRAME_BYTES_MAX)
        return fail(reader, "is damaged");
    if (!reader->context && !(reader->context = ZSTD_createDCtx()))
        abort();
    char *room = buffer_reserve(&reader->frame, size);
    if (ZSTD_decompressDCtx(reader->context, room, size, frames->data, packed) != size)
        return fail(reader, "is damaged");
    *frames = (struct text){frames->data + packed, frames->size - packed};
    reader->in = (struct byte_reader){.rest = {room, size}};
    return true;
}

static bool check_beginning(struct segment_reader *reader, const struct entry *entry)
{
    uint64_t format = 0;
    value_natural(value_find(&entry->map, "format"), &format);
    reader->is_newer = entry->type == ENTRY_BEGIN && format > SEGMENT_FORMAT;
    if (reader->is_newer)
        return fail(reader, "was written by a later release");
    return (entry->type == ENTRY_BEGIN && format == SEGMENT_FORMAT) ||
           fail(reader, "is not a recording");
}

bool segment_read(struct segment_reader *reader, struct entry *entry)
{
    struct byte_reader *in = &reader->in;
    while (!reader->fault && in->rest.size == 0)
        if (!read_frame(reader))
            return false;
    if (reader->fault)
        return false;
    uint8_t type = byte_take(in);
    reader->at += unzigzag(varint_take(in));
    reader->now_bits += unzigzag(varint_take(in));
    if (type >= ENTRY_TYPE_COUNT || !isfinite(double_of_bits(reader->now_bits)))
        return fail(reader, "is damaged");
    *entry = (struct entry){type, reader->at, .now = double_of_bits(reader->now_bits)};
    if (entry_has_map(type)) {
        arena_clear(&reader->arena);
        in->is_damaged |=
            unpack_value(&in->rest, SIZE_MAX, &reader->arena, &entry->map) != UNPACK_OK ||
            entry->map.type != VALUE_MAP;
    } else if (type == ENTRY_POSITIONS) {
        batch_delta_read(&reader->batches, in, &entry->batch);
    }
    if (in->is_damaged)
        return fail(reader, "is damaged");
    return reader->count++ > 0 || check_beginning(reader, entry);
}

void segment_reader_free(struct segment_reader *reader)
{
    ZSTD_freeDCtx(reader->context);
    buffer_free(&reader->frame);
    batch_delta_free(&reader->batches);
    arena_free(&reader->arena);
}
