#include "daemon/journal/event_block.h"

#include <stdlib.h>

#include "lib/base/memory.h"

const struct event_head *event_block_heads(struct event_block *block)
{
    if (block->heads)
        return block->heads;
    block->heads = memory_new(event_block_count(block), sizeof *block->heads);
    struct arena arena = {0};
    struct text rest = buffer_text(&block->bytes);
    for (size_t i = 0; i < event_block_count(block); i++)
        event_head_read(&rest, &arena, &block->heads[i]);
    arena_free(&arena);
    return block->heads;
}

void event_block_clear(struct event_block *block)
{
    free(block->heads);
    block->heads = NULL;
    block->bytes.size = 0;
}

void event_block_free(struct event_block *block)
{
    if (!block)
        return;
    free(block->heads);
    buffer_free(&block->bytes);
    free(block);
}

void event_block_free_all(struct link *blocks)
{
    LIST_EACH(link, blocks)
        event_block_free(event_block_at(link));
    list_init(blocks);
}
