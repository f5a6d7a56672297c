#include "daemon/journal/outage.h"

#include "lib/codec/pack.h"

void outages_add(outage_list *outages, struct outage outage)
{
    if (outages->count == OUTAGES_MAX)
        memmove(outages->items, outages->items + 1, --outages->count * sizeof outage);
    *ARRAY_ADD(outages) = outage;
}

void outages_pack(const outage_list *outages, uint64_t since_ms, uint64_t until_ms,
                  struct buffer *out)
{
    static const char *const reasons[] = {"stopped", "crashed", "restored", "storage"};
    struct pack_open list = pack_open_list(out);
    for (size_t i = 0; i < outages->count; i++) {
        const struct outage *outage = &outages->items[i];
        if (outage->to_ms < since_ms || outage->from_ms > until_ms)
            continue;
        struct pack_open map = pack_open_map(pack_item(&list));
        pack_natural(pack_key(&map, "from"), outage->from_ms);
        pack_natural(pack_key(&map, "to"), outage->to_ms);
        pack_string(pack_key(&map, "reason"), reasons[outage->reason]);
        pack_close(&map);
    }
    pack_close(&list);
}
