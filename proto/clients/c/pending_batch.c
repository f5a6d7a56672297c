#include "proto/clients/c/pending_batch.h"

#include <stdlib.h>

static const char *keep(struct pending_batch *batch, const char *string)
{
    return arena_copy(&batch->arena, text_of(string)).data;
}

bool pending_batch_add(struct pending_batch *batch, const struct picket_client_entity *entity)
{
    if (batch->entities.count == PENDING_BATCH_ROWS_MAX)
        return false;
    struct picket_client_entity *copy = ARRAY_ADD(&batch->entities);
    *copy = *entity;
    copy->id = keep(batch, entity->id);
    copy->faction = keep(batch, entity->faction);
    copy->kind = keep(batch, entity->kind);
    copy->label = entity->label && *entity->label ? keep(batch, entity->label) : NULL;
    if (!isfinite(copy->heading))
        copy->heading = 0;
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct picket_client_entity *)a)->id,
                  ((const struct picket_client_entity *)b)->id);
}

static void inherit_marks(struct pending_batch *newer, struct pending_batch *older)
{
    struct picket_client_entity *known = older->entities.items;
    size_t count = older->entities.count;
    if (count > 0)
        qsort(known, count, sizeof *known, compare_ids);
    for (size_t i = 0; i < newer->entities.count; i++) {
        struct picket_client_entity *entity = &newer->entities.items[i];
        const struct picket_client_entity *was =
            count > 0 ? bsearch(entity, known, count, sizeof *known, compare_ids) : NULL;
        /* The daemon never hears of this one's absence, and would draw a path from where it died.
         */
        entity->marks |= was ? was->marks & (PICKET_CLIENT_RESPAWNED | PICKET_CLIENT_TELEPORTED)
                             : PICKET_CLIENT_RESPAWNED;
    }
}

void pending_batch_absorb(struct pending_batch *newer, struct pending_batch *older)
{
    if (older && strcmp(older->run, newer->run) == 0)
        inherit_marks(newer, older);
    pending_batch_free(older);
}

static void pack_entity(struct buffer *out, const struct picket_client_entity *entity)
{
    size_t axes = entity->marks & PICKET_CLIENT_NO_HEIGHT ? 2 : 3;
    size_t details = (entity->kind != NULL) + (entity->label != NULL) + (entity->heading != 0);
    pack_list(out, 2 + axes + (details > 0));
    pack_string(out, entity->id);
    pack_string(out, entity->faction);
    for (size_t axis = 0; axis < axes; axis++)
        pack_real(out, entity->pos[axis]);
    if (details > 0)
        pack_map(out, details);
    if (entity->kind) {
        pack_string(out, "kind");
        pack_string(out, entity->kind);
    }
    if (entity->label) {
        pack_string(out, "label");
        pack_string(out, entity->label);
    }
    if (entity->heading != 0) {
        pack_string(out, "heading");
        pack_real(out, entity->heading);
    }
}

static void pack_marked(struct buffer *out, const struct pending_batch *batch, unsigned mark)
{
    struct pack_open ids = pack_open_list(out);
    for (size_t i = 0; i < batch->entities.count; i++)
        if (batch->entities.items[i].marks & mark)
            pack_string(pack_item(&ids), batch->entities.items[i].id);
    pack_close(&ids);
}

void pending_batch_pack(const struct pending_batch *batch, struct pack_open *request)
{
    pack_string(pack_key(request, "run"), batch->run);
    pack_real(pack_key(request, "time"), batch->time);
    pack_bool(pack_key(request, "full"), true);
    pack_marked(pack_key(request, "gone"), batch, PICKET_CLIENT_RESPAWNED);
    pack_marked(pack_key(request, "teleported"), batch, PICKET_CLIENT_TELEPORTED);
    pack_list(pack_key(request, "entities"), batch->entities.count);
    for (size_t i = 0; i < batch->entities.count; i++)
        pack_entity(request->out, &batch->entities.items[i]);
}

void pending_batch_free(struct pending_batch *batch)
{
    if (!batch)
        return;
    free(batch->entities.items);
    arena_free(&batch->arena);
    free(batch);
}
