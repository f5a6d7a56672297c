#include "daemon/fleet/amend.h"

#include "daemon/fleet/clerk.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

static const double edit_wait_seconds = 4;

static uint64_t own_edition(const struct tenancy *tenancy)
{
    const struct world *world = tenancy_world(tenancy);
    return world ? world->edition : 0;
}

void amend_follow_deed(struct tenancy *tenancy)
{
    struct server *server = tenancy->fleet->server;
    const struct deed *deed = &tenancy->deed;
    const struct amendment *amendment = &tenancy->amendment;
    bool is_unconfirmed = (amendment->is_in_doubt || amendment->hold) &&
                          deed->edition == amendment->edition &&
                          fleet_is_me(tenancy->fleet, deed->editor);
    if (!deed->edition || deed->edition <= own_edition(tenancy) || is_unconfirmed ||
        (!tenancy_world(tenancy) && list_is_empty(&tenancy->edits) &&
         !transfer_has_edits(deed->edits)) ||
        !catalog_zones_for(server->catalog, tenancy->name))
        return;
    /* The edition comes first, for without one the engine would not keep a world's run. */
    transfer_set_edition(server->engine, tenancy->name, deed->edition);
    if (!transfer_import(server->engine, tenancy->name, deed->edits, server_now(server)))
        log_error("world \"%s\": its edits in the fleet's bucket cannot be read, and are ignored",
                  tenancy->name);
}

static void give_edits(const struct tenancy *tenancy, struct deed *deed, struct text edits)
{
    uint64_t own = own_edition(tenancy);
    deed->edits = edits;
    deed->edition = 1 + (own > deed->edition ? own : deed->edition);
    deed->editor = text_of(tenancy->fleet->node);
}

bool amend_deed(const struct tenancy *tenancy, struct deed *deed, struct buffer *edits)
{
    if (own_edition(tenancy) < deed->edition)
        return false;
    transfer_export(tenancy_world(tenancy), edits);
    bool fits = edits->size <= clerk_edit_bytes_max(tenancy->fleet);
    if (!fits)
        log_error("world \"%s\": its edits are too large for the fleet's bucket, and will not "
                  "follow it",
                  tenancy->name);
    if (!fits || text_equal(buffer_text(edits), deed->edits)) {
        edits->size = 0;
        return false;
    }
    give_edits(tenancy, deed, buffer_text(edits));
    return true;
}

void amend_end_waits(struct tenancy *tenancy)
{
    const struct fleet *fleet = tenancy->fleet;
    bool takes_steps = server_takes_steps(fleet->server);
    for (struct hold *edit = NULL; (edit = hold_first(&tenancy->edits));) {
        /* The clerk's answer is never long in coming, and an edit that it stored should stand. */
        if (edit == tenancy->amendment.hold || (takes_steps && fleet->reach != REACH_DOWN &&
                                                clock_seconds() - edit->since < edit_wait_seconds))
            return;
        if (takes_steps && !edit->is_plain_reset)
            refuse(&edit->call->refusal, CODE_STORAGE,
                   "run-time edits are stored in NATS, which is out of reach (%s); try again later",
                   fleet->reach == REACH_DOWN ? fleet->trouble.text : "it took too long");
        hold_release(edit);
    }
}

static void on_undone(struct tenancy *tenancy, enum filing filing, const struct deed *deed)
{
    (void)deed;
    tenancy->amendment.is_in_doubt = filing != FILING_STORED;
}

bool amend_undo(struct tenancy *tenancy)
{
    struct amendment *amendment = &tenancy->amendment;
    struct deed deed = tenancy->deed;
    bool was_stored =
        deed.edition == amendment->edition && fleet_is_me(tenancy->fleet, deed.editor);
    amendment->is_in_doubt &= was_stored || tenancy->revision == amendment->revision;
    if (!amendment->is_in_doubt)
        return false;
    struct buffer edits = {0};
    if (was_stored) {
        transfer_export(tenancy_world(tenancy), &edits);
        give_edits(tenancy, &deed, buffer_text(&edits));
    }
    clerk_write(tenancy, &deed, on_undone);
    buffer_free(&edits);
    return true;
}

static void on_amended(struct tenancy *tenancy, enum filing filing, const struct deed *deed)
{
    struct server *server = tenancy->fleet->server;
    struct amendment *amendment = &tenancy->amendment;
    struct hold *edit = amendment->hold;
    amendment->hold = NULL;
    /* A plain reset goes ahead regardless, so there is nothing to take back. */
    amendment->is_in_doubt = filing == FILING_UNKNOWN && !edit->is_plain_reset;
    if (filing != FILING_STORED)
        return;
    /* If a claim has meanwhile brought later edits, they hold this one already. */
    if (server_takes_steps(server) && own_edition(tenancy) < deed->edition)
        transfer_set_edition(server->engine, tenancy->name, deed->edition);
    amendment->is_in_doubt = !hold_release(edit);
}

/* Appends the edits as they would be afterwards. Returns false if the edit is refused. */
static bool rehearse(const struct tenancy *tenancy, const struct hold *edit, struct buffer *edits)
{
    struct server *server = tenancy->fleet->server;
    struct engine *copy = transfer_understudy(server->engine, tenancy->name, server_now(server));
    bool is_valid = call_rehearse(edit->call, copy);
    transfer_export(map_find(&copy->worlds, text_of(tenancy->name)), edits);
    engine_free(copy);
    size_t bytes_max = clerk_edit_bytes_max(tenancy->fleet);
    if (is_valid && edits->size > bytes_max && !edit->is_plain_reset)
        refuse(&edit->call->refusal, CODE_TOO_LARGE,
               "world \"%s\": its run-time edits would take %zu bytes, and a fleet stores %zu; put "
               "large shapes in the zone file",
               tenancy->name, edits->size, bytes_max);
    return is_valid && edits->size <= bytes_max;
}

static void store_edit(struct tenancy *tenancy, struct hold *edit, struct text edits)
{
    struct amendment *amendment = &tenancy->amendment;
    struct deed deed = tenancy->deed;
    give_edits(tenancy, &deed, edits);
    amendment->hold = edit;
    amendment->revision = tenancy->revision;
    amendment->edition = deed.edition;
    clerk_write(tenancy, &deed, on_amended);
}

bool amend_pursue(struct tenancy *tenancy)
{
    struct hold *edit = hold_first(&tenancy->edits);
    if (!edit)
        return false;
    /* So an edit is never refused for want of one that another node has just acknowledged. */
    if (tenancy->read_at < edit->since) {
        clerk_read(tenancy);
        return true;
    }
    amend_follow_deed(tenancy);
    struct buffer edits = {0};
    if (rehearse(tenancy, edit, &edits)) {
        store_edit(tenancy, edit, buffer_text(&edits));
    } else {
        hold_release(edit);
        tenancy_advance(tenancy);
    }
    buffer_free(&edits);
    return true;
}
