#include "proto/clients/c/muster.h"

#include <stdlib.h>

#include "lib/engine/batch.h"
#include "proto/clients/c/platform.h"

static const char *keep(struct muster *muster, const char *string)
{
    return arena_copy(&muster->arena, text_of(string)).data;
}

bool muster_add(struct muster *muster, const struct picket_client_entity *entity)
{
    if (muster->entities.count == BATCH_ROWS_MAX)
        return false;
    struct picket_client_entity *copy = ARRAY_ADD(&muster->entities);
    *copy = *entity;
    copy->id = keep(muster, entity->id);
    copy->faction = keep(muster, entity->faction);
    copy->kind = keep(muster, entity->kind);
    /* Players choose their names, and one that the daemon rejects would hide its bearer. */
    struct text label = text_of(entity->label);
    bool is_fit = label.size > 0 && label.size <= TEXT_NAME_MAX && platform_is_utf8(label);
    copy->label = is_fit ? keep(muster, entity->label) : NULL;
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct picket_client_entity *)a)->id,
                  ((const struct picket_client_entity *)b)->id);
}

static void inherit_marks(struct muster *newer, struct muster *older)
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

void muster_absorb(struct muster *newer, struct muster *older)
{
    if (older && strcmp(older->run, newer->run) == 0)
        inherit_marks(newer, older);
    muster_free(older);
}

static void pack_entity(struct buffer *out, const struct picket_client_entity *entity)
{
    size_t axes = entity->marks & PICKET_CLIENT_NO_HEIGHT ? 2 : 3;
    size_t details = (entity->kind != NULL) + (entity->label != NULL);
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
}

static void pack_marked(struct buffer *out, const struct muster *muster, unsigned mark)
{
    struct pack_open ids = pack_open_list(out);
    for (size_t i = 0; i < muster->entities.count; i++)
        if (muster->entities.items[i].marks & mark)
            pack_string(pack_item(&ids), muster->entities.items[i].id);
    pack_close(&ids);
}

void muster_pack(const struct muster *muster, struct pack_open *request)
{
    pack_string(pack_key(request, "run"), muster->run);
    pack_real(pack_key(request, "time"), muster->time);
    pack_bool(pack_key(request, "full"), true);
    pack_marked(pack_key(request, "gone"), muster, PICKET_CLIENT_RESPAWNED);
    pack_marked(pack_key(request, "teleported"), muster, PICKET_CLIENT_TELEPORTED);
    pack_list(pack_key(request, "entities"), muster->entities.count);
    for (size_t i = 0; i < muster->entities.count; i++)
        pack_entity(request->out, &muster->entities.items[i]);
}

void muster_free(struct muster *muster)
{
    if (!muster)
        return;
    free(muster->entities.items);
    arena_free(&muster->arena);
    free(muster);
}
