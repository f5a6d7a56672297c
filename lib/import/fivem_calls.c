#include "lib/import/fivem_calls.h"

static const struct fivem_constructor {
    const char *object, *name; /* any object, where that is NULL */
    const char *noun;
    fivem_shape_fn *read;
    enum { POSITIONAL, NAME_FIRST, ONE_TABLE, TABLE_OR_POSITIONAL } style;
    size_t size_count; /* arguments between the place and the options */
} constructors[] = {
    {"PolyZone", "Create", "polygon", fivem_polygon, POSITIONAL, 0},
    {"BoxZone", "Create", "box", fivem_box, POSITIONAL, 2},
    {"CircleZone", "Create", "circle", fivem_circle, POSITIONAL, 1},
    {"EntityZone", "Create", "entity", NULL, POSITIONAL, 0},
    {NULL, "AddPolyZone", "polygon", fivem_polygon, NAME_FIRST, 0},
    {NULL, "AddBoxZone", "box", fivem_box, NAME_FIRST, 2},
    {NULL, "AddCircleZone", "circle", fivem_circle, NAME_FIRST, 1},
    {NULL, "AddEntityZone", "entity", NULL, NAME_FIRST, 0},
    {NULL, "CreatePolyZone", "polygon", fivem_polygon, NAME_FIRST, 0},
    {NULL, "CreateBoxZone", "box", fivem_box, NAME_FIRST, 2},
    {NULL, "CreateCircleZone", "circle", fivem_circle, NAME_FIRST, 1},
    {NULL, "CreateEntityZone", "entity", NULL, NAME_FIRST, 0},
    {"zones", "poly", "polygon", fivem_ox_poly, ONE_TABLE, 0},
    {"zones", "box", "box", fivem_ox_box, ONE_TABLE, 0},
    {"zones", "sphere", "sphere", fivem_ox_sphere, ONE_TABLE, 0},
    {"points", "Create", "point", fivem_ox_point, TABLE_OR_POSITIONAL, 1},
    {NULL, "addPolyZone", "polygon", fivem_ox_poly, ONE_TABLE, 0},
    {NULL, "addBoxZone", "box", fivem_ox_box, ONE_TABLE, 0},
    {NULL, "addSphereZone", "sphere", fivem_ox_sphere, ONE_TABLE, 0},
};

static const struct fivem_constructor *constructor_named(struct lua_name called)
{
    struct text name = text_is(called.member, "new") ? TEXT("Create") : called.member;
    for (const struct fivem_constructor *each = constructors;
         each < constructors + COUNT_OF(constructors); each++)
        if (text_is(name, each->name) && (!each->object || text_is(called.object, each->object)))
            return each;
    return NULL;
}

const struct fivem_constructor *fivem_constructor_of(const struct lua_call *call)
{
    const struct fivem_constructor *constructor = constructor_named(call->origin);
    return constructor ? constructor : constructor_named(call->written);
}

static void take_arguments(const struct fivem_constructor *constructor, const struct lua_call *call,
                           struct fivem_zone *zone)
{
    const struct lua_value *arguments = call->arguments + (constructor->style == NAME_FIRST);
    if (constructor->style == ONE_TABLE ||
        (constructor->style == TABLE_OR_POSITIONAL && call->count == 1)) {
        zone->options = arguments[0];
        zone->place = lua_index(
            arguments[0],
            lua_string(constructor->read == fivem_ox_poly ? TEXT("points") : TEXT("coords")));
        zone->size[0] = lua_member(arguments[0], constructor->size_count ? "distance" : "size");
    } else {
        zone->place = arguments[0];
        memcpy(zone->size, arguments + 1, constructor->size_count * sizeof *arguments);
        zone->options = arguments[1 + constructor->size_count];
    }
    zone->angle =
        lua_member(zone->options, constructor->read == fivem_box ? "heading" : "rotation");
}

void fivem_read_call(const struct fivem_constructor *constructor, const struct lua_call *call,
                     struct fivem_zone *zone)
{
    struct arena *arena = zone->importer->arena;
    enum lua_type first = call->arguments[0].type;
    bool is_misfit =
        constructor->style == NAME_FIRST &&
        (first == LUA_VECTOR || first == LUA_TABLE || call->count < 2 + constructor->size_count);
    if (!is_misfit)
        take_arguments(constructor, call, zone);
    struct text id = {0};
    if (constructor->style == NAME_FIRST)
        id = lua_to_text(call->arguments[0], arena);
    if (!id.size)
        id = lua_to_text(lua_member(zone->options, "name"), arena);
    *zone->candidate = import_new_candidate(call->place, constructor->noun, id);
    if (is_misfit)
        zone->candidate->skipped = "import knows this call only with a name first; a table that is "
                                   "passed to it is read like any other";
    else if (constructor->read)
        constructor->read(zone);
    else
        zone->candidate->skipped = "it follows an entity, and has no fixed place";
}

static bool mentions_making(struct text name)
{
    static const char *const verbs[] = {"create", "add", "new", "make", "register", "setup"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (import_mentions(name, verbs[i]))
            return true;
    return false;
}

bool fivem_may_make_zone(const struct lua_call *call)
{
    struct lua_name name = call->origin;
    if (import_mentions(name.member, "Trigger") && call->arguments[0].type == LUA_STRING)
        name.member = call->arguments[0].text;
    bool has_place = false;
    for (size_t i = 0; i < call->count; i++)
        has_place |= fivem_axis_count(call->arguments[i]) ||
                     fivem_axis_count(lua_item(call->arguments[i], 1));
    return has_place && mentions_making(name.member) &&
           (import_mentions(name.member, "zone") || import_mentions(name.object, "zone"));
}

/* The value that one of PolyZone's setters replaces, or NULL. */
static struct lua_value *value_set_by(struct text name, struct fivem_zone *zone)
{
    if (text_is(name, "setLength") || text_is(name, "setRadius"))
        return &zone->size[0];
    if (text_is(name, "setWidth"))
        return &zone->size[1];
    if (text_is(name, "setCenter"))
        return &zone->place;
    return text_is(name, "setHeading") ? &zone->angle : NULL;
}

bool fivem_changes_shape(const struct lua_call *call)
{
    static const char *const fields[] = {
        "center", "coords", "points", "radius",   "distance",  "size",      "length",   "width",
        "minZ",   "maxZ",   "useZ",   "rotation", "thickness", "offsetRot", "offsetPos"};
    for (size_t i = 0; call->is_assignment && i < COUNT_OF(fields); i++)
        if (text_is(call->written.member, fields[i]))
            return true;
    struct fivem_zone any;
    return !call->is_assignment && value_set_by(call->written.member, &any);
}

bool fivem_apply_change(const struct fivem_constructor *constructor, const struct lua_call *call,
                        struct fivem_zone *zone)
{
    struct candidate *kept = zone->candidate, candidate = *kept;
    struct fivem_zone changed = *zone;
    struct lua_value *value = value_set_by(call->written.member, &changed);
    if (!value || (constructor->read != fivem_box && constructor->read != fivem_circle))
        return false;
    *value = call->arguments[0];
    changed.candidate = &candidate;
    changed.is_anchored = false;
    constructor->read(&changed);
    if (candidate.skipped || lua_is_false(*value))
        return false;
    /* A box keeps its heights, even if its table of options has changed since. */
    if (constructor->read == fivem_box)
        kept->shape = candidate.shape;
    else
        *kept = candidate;
    *zone = changed;
    zone->candidate = kept;
    return true;
}
