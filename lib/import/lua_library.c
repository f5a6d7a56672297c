#include "lib/import/lua_library.h"

#include <math.h>

static struct lua_value type_of(struct lua_value value)
{
    static const char *const vectors[] = {[2] = "vector2", "vector3", "vector4"};
    static const char *const others[] = {
        [LUA_NIL] = "nil",       [LUA_BOOL] = "boolean", [LUA_NUMBER] = "number",
        [LUA_STRING] = "string", [LUA_TABLE] = "table",  [LUA_FUNCTION] = "function"};
    const char *name = value.type == LUA_VECTOR ? vectors[value.axis_count] : others[value.type];
    return name ? lua_string(text_of(name)) : LUA_UNKNOWN_VALUE;
}

static double to_radians(double degrees)
{
    return degrees * M_PI / 180;
}

static double to_degrees(double radians)
{
    return radians * 180 / M_PI;
}

static double call_math(struct text name, const struct lua_call *call)
{
    static const struct {
        const char *name;
        double (*apply)(double);
    } functions[] = {{"abs", fabs},  {"ceil", ceil},      {"floor", floor},
                     {"sqrt", sqrt}, {"sin", sin},        {"cos", cos},
                     {"tan", tan},   {"rad", to_radians}, {"deg", to_degrees}};
    double result = lua_to_number(call->arguments[0]);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_is(name, functions[i].name))
            return functions[i].apply(result);
    bool is_max = text_is(name, "max");
    if ((!is_max && !text_is(name, "min")) || call->count == LUA_ARGUMENTS_MAX)
        return NAN;
    for (size_t i = 1; i < call->count; i++) {
        double next = lua_to_number(call->arguments[i]);
        if (isnan(next) || (is_max ? next > result : next < result))
            result = next;
    }
    return result;
}

static void set_item(struct lua_parser *parser, struct lua_value list, size_t index,
                     struct lua_value value)
{
    lua_assign(parser, (struct lua_operand){.container = list, .key = lua_number((double)index)},
               value);
}

/* The index from which the items up to `last` are to move. If that is not known, or there is no
 * work left for it, gives 0 and leaves the list partial. */
static size_t start_shift(struct lua_parser *parser, struct lua_value list, double index,
                          size_t last)
{
    if (!(index >= 1 && index <= (double)last) || last - (size_t)index > parser->work_left) {
        list.table->is_partial = true;
        return 0;
    }
    parser->work_left -= last - (size_t)index;
    return (size_t)index;
}

static void insert_item(struct lua_parser *parser, const struct lua_call *call)
{
    struct lua_value list = call->arguments[0];
    size_t last = lua_length(list) + 1;
    bool has_index = call->count > 2;
    size_t index = start_shift(parser, list,
                               has_index ? lua_to_number(call->arguments[1]) : (double)last, last);
    if (index == 0)
        return;
    for (size_t i = last; i > index; i--)
        set_item(parser, list, i, lua_item(list, i - 1));
    set_item(parser, list, index, call->arguments[1 + has_index]);
}

static struct lua_value remove_item(struct lua_parser *parser, const struct lua_call *call)
{
    struct lua_value list = call->arguments[0];
    size_t last = lua_length(list);
    if (last == 0)
        return lua_item(list, 1);
    size_t index = start_shift(
        parser, list, call->count > 1 ? lua_to_number(call->arguments[1]) : (double)last, last);
    if (index == 0)
        return LUA_UNKNOWN_VALUE;
    struct lua_value removed = list.table->is_partial ? LUA_UNKNOWN_VALUE : lua_item(list, index);
    for (size_t i = index; i < last; i++)
        set_item(parser, list, i, lua_item(list, i + 1));
    set_item(parser, list, last, (struct lua_value){0});
    return removed;
}

static struct lua_value call_table(struct lua_parser *parser, struct text name,
                                   const struct lua_call *call)
{
    struct lua_value list = call->arguments[text_is(name, "move") && call->count > 4 ? 4 : 0];
    if (list.type != LUA_TABLE || parser->skipping)
        return LUA_UNKNOWN_VALUE;
    if (text_is(name, "remove"))
        return remove_item(parser, call);
    if (text_is(name, "insert"))
        insert_item(parser, call);
    else if (text_is(name, "sort") || text_is(name, "move") || text_is(name, "wipe"))
        list.table->is_partial = true;
    return LUA_UNKNOWN_VALUE;
}

struct lua_value lua_library_call(struct lua_parser *parser, const struct lua_call *call)
{
    static const char *const vectors[] = {"vec",  "vector",  "vec2", "vector2",
                                          "vec3", "vector3", "vec4", "vector4"};
    const struct lua_value *first = &call->arguments[0];
    struct text object = call->origin.object, name = call->origin.member;
    for (unsigned i = 0; i < COUNT_OF(vectors); i++) {
        if (!text_is(name, vectors[i]))
            continue;
        /* A vector4 is often pasted into a vector3. Other extra numbers come of decimal commas. */
        if (call->count > (i / 2 == 1 ? 2 : 4))
            return lua_string(TEXT("too many numbers"));
        return lua_vector(call->arguments, call->count, i < 2 ? 0 : i / 2 + 1);
    }
    if (text_is(name, "tonumber") && call->count == 1)
        return lua_number(lua_to_number(*first));
    if (text_is(name, "require") || (text_is(object, "lib") && text_is(name, "load")))
        for (size_t i = 0; first->type == LUA_STRING && i < parser->module_count; i++)
            if (script_is_module(&parser->scripts[i], first->text))
                return parser->modules[i];
    if (text_is(name, "tostring"))
        return lua_binary(TEXT(".."), *first, lua_string(TEXT("")), parser->heap->arena);
    if (text_is(name, "type") && !object.size)
        return type_of(*first);
    if (text_is(object, "math"))
        return lua_number(call_math(name, call));
    if (text_is(object, "table"))
        return call_table(parser, name, call);
    return (struct lua_value){
        .type = LUA_UNKNOWN,
        .handle = parser->on_call ? parser->on_call(parser->context, call) : 0,
    };
}

struct lua_value lua_library_value(struct lua_name name)
{
    if (text_is(name.object, "math") && text_is(name.member, "pi"))
        return lua_number(M_PI);
    return (struct lua_value){.type = LUA_UNKNOWN, .is_named = true, .name = name};
}
