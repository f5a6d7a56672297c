#include "lib/engine/event.h"

const char *level_name(enum level level)
{
    static const char *const names[] = {"outside", "ring", "inside"};
    return names[level];
}

const char *event_type_name(enum event_type type)
{
    static const char *const names[EVENT_TYPE_COUNT] = {
        [EVENT_ENTER] = "enter",       [EVENT_EXIT] = "exit",       [EVENT_CHANGE] = "change",
        [EVENT_ALARM] = "alarm",       [EVENT_BREACH] = "breach",   [EVENT_CLEAR] = "clear",
        [EVENT_ONLINE] = "online",     [EVENT_OFFLINE] = "offline", [EVENT_CONFIG] = "config",
        [EVENT_ESCALATE] = "escalate", [EVENT_INBOUND] = "inbound", [EVENT_CONTROL] = "control",
    };
    return names[type];
}

const char *reason_name(enum reason reason)
{
    static const char *const names[] = {
        [REASON_NONE] = "",
        [REASON_APPEARED] = "appeared",
        [REASON_MOVED] = "moved",
        [REASON_CROSSED] = "crossed",
        [REASON_TELEPORTED] = "teleported",
        [REASON_FACTION] = "faction",
        [REASON_GONE] = "gone",
        [REASON_TIMEOUT] = "timeout",
        [REASON_EDIT] = "edit",
        [REASON_RESET] = "reset",
        [REASON_OFFLINE] = "offline",
        [REASON_QUIET] = "quiet",
        [REASON_HANDOVER] = "handover",
        [REASON_DISARMED] = "disarmed",
        [REASON_ANCHOR] = "anchor",
    };
    return names[reason];
}

const char *control_name(enum control control)
{
    static const char *const names[] = {"held", "capturing", "contested", "captured"};
    return names[control];
}
