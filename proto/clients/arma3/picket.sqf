/*
 * Reports every living unit to Picket, and calls the mission's handlers with its events.
 * Run it once, on the server:
 *
 *     [world, addresses, token, seconds between reports, types of event]
 *         call compile preprocessFileLineNumbers "picket.sqf";
 */
params [
    ["_world", "", [""]],
    ["_addresses", "127.0.0.1:7420", [""]],
    ["_token", "", [""]],
    ["_interval", 1, [0]],
    ["_types", "alarm,breach,escalate,clear,inbound,control", [""]]
];
if (!isServer || {!isNil "picket_handlers"}) exitWith {};

picket_handlers = [];
picket_interval = _interval;
picket_due = 0;
picket_anchors = createHashMap;
picket_awaited = createHashMap;

// [type, code]: calls the code with each such event, a hash map, as _this.
picket_fnc_on = {
    params ["_type", "_code"];
    picket_handlers pushBack [_type, _code];
};

// [zone id, side or faction, transient]: "" gives the zone back to its owner in the zone file.
picket_fnc_setOwner = {
    params ["_zone", "_owner", ["_transient", true]];
    ["owner", [_zone, format ["%1", _owner], _transient]] call picket_fnc_call;
};

// [op, fields, transient, code]: any edit. The fields are a hash map, and objNull stands for nil.
// The code is called with the `done` or `refused` event.
picket_fnc_edit = {
    params ["_op", "_fields", ["_transient", true], ["_code", {}]];
    // Unscheduled, so that no other script's edit comes in between.
    isNil {
        private _arguments = [];
        {[_x, _y, _arguments] call picket_fnc_flatten} forEach _fields;
        ["request", [_op]] call picket_fnc_call;
        for "_first" from 0 to count _arguments - 1 step 2046 do {
            ["fields", _arguments select [_first, 2046]] call picket_fnc_call;
        };
        private _number = ["edit", [_transient]] call picket_fnc_call;
        if (_number != "") then {picket_awaited set [parseNumber _number, _code]};
    };
};

// [key, value, arguments]: appends what "fields" takes for the value.
picket_fnc_flatten = {
    params ["_key", "_value", "_arguments"];
    switch (typeName _value) do {
        case "HASHMAP": {
            _arguments append ["map", _key, ""];
            {[_x, _y, _arguments] call picket_fnc_flatten} forEach _value;
            _arguments append ["end", "", ""];
        };
        case "ARRAY": {
            _arguments append ["list", _key, ""];
            {["", _x, _arguments] call picket_fnc_flatten} forEach _value;
            _arguments append ["end", "", ""];
        };
        case "SCALAR": {_arguments append ["number", _key, _value toFixed 3]};
        case "BOOL": {_arguments append ["bool", _key, _value]};
        case "STRING": {_arguments append ["text", _key, _value]};
        case "SIDE": {_arguments append ["text", _key, str _value]};
        default {_arguments append ["nil", _key, ""]};
    };
};

// [id, object, side or faction]: reports a vehicle or any other object under that id, for zones to follow.
// objNull stops it.
picket_fnc_anchor = {
    params ["_id", "_object", ["_faction", ""]];
    if (isNull _object) exitWith {picket_anchors deleteAt _id};
    picket_anchors set [_id, [_object, format ["%1", _faction]]];
};

// unit or anchor: says that its next step is no journey.
picket_fnc_teleported = {
    _this setVariable ["picket_teleported", true];
};

// Returns the extension's result, or "" after logging its complaint.
picket_fnc_call = {
    ("picket" callExtension _this) params ["_result", "_status"];
    if (_status == 0) exitWith {_result};
    diag_log text ("Picket: " + _result);
    ""
};

picket_fnc_kind = {
    private _vehicle = objectParent _this;
    switch (true) do {
        case (isNull _vehicle): {"infantry"};
        // A parachute is a helicopter to the game.
        case (_vehicle isKindOf "ParachuteBase"): {"parachute"};
        case (_vehicle isKindOf "Helicopter"): {"heli"};
        case (_vehicle isKindOf "Plane"): {"plane"};
        case (_vehicle isKindOf "Tank"): {"tank"};
        case (_vehicle isKindOf "Ship"): {"boat"};
        case (_vehicle isKindOf "StaticWeapon"): {"static"};
        default {"car"};
    };
};

// [object, id, faction, kind, label]: the eight arguments that "add" takes for it.
picket_fnc_row = {
    params ["_object", "_id", "_faction", "_kind", "_label"];

    // A respawn makes a new object, which inherits the variables of the old one.
    private _marks = 0;
    if ((_object getVariable ["picket_body", objNull]) isNotEqualTo _object) then {
        _object setVariable ["picket_body", _object];
        _marks = 1;
    };
    if (_object getVariable ["picket_teleported", false]) then {
        _object setVariable ["picket_teleported", false];
        _marks = _marks + 2;
    };

    // Without toFixed, a number keeps only six digits.
    (getPosASL vehicle _object) params ["_east", "_north", "_height"];
    [
        _id, _faction, _east toFixed 2, _north toFixed 2, _height toFixed 2, _kind, _label,
        [_marks, getDir vehicle _object]
    ]
};

picket_fnc_unitRow = {
    private _id = if (isPlayer _this) then {getPlayerUID _this} else {""};
    if (_id == "") then {_id = _this call BIS_fnc_netId};
    [
        _this, _id, _this getVariable ["picket_faction", str side _this], _this call picket_fnc_kind,
        if (isPlayer _this) then {name _this} else {""}
    ] call picket_fnc_row
};

picket_fnc_report = {
    // allUnits lacks the crews of drones.
    private _units = allUnits;
    {_units append crew _x} forEach allUnitsUAV;
    private _rows = (_units select {alive _x}) apply {_x call picket_fnc_unitRow};
    {
        _y params ["_object", "_faction"];
        if (alive _object) then {_rows pushBack ([_object, _x, _faction, "anchor", ""] call picket_fnc_row)};
    } forEach picket_anchors;
    private _arguments = [];
    {
        _arguments append _x;
        // The most that one call takes.
        if (count _arguments == 2048) then {
            ["add", _arguments] call picket_fnc_call;
            _arguments = [];
        };
    } forEach _rows;
    if (count _arguments > 0) then {["add", _arguments] call picket_fnc_call};
    ["send", [time toFixed 3]] call picket_fnc_call;
};

if (("picket" callExtension "version") == "") exitWith {
    diag_log text "Picket: the extension picket_x64 was not found, so no zone is watched";
};

addMissionEventHandler ["ExtensionCallback", {
    params ["_name", "_type", "_data"];
    if (_name != "picket") exitWith {};
    if (_type in ["connected", "disconnected", "refused", "delayed", "gap"]) then {diag_log text ("Picket: " + _data)};
    private _event = createHashMapFromArray parseSimpleArray _data;
    {
        if (_x in _event) then {_event set [_x, createHashMapFromArray (_event get _x)]};
    } forEach ["meta", "counts", "reply"];
    if (_type in ["done", "refused"] && {(_event getOrDefault ["edit", 0]) in picket_awaited}) then {
        _event call (picket_awaited deleteAt (_event get "edit"));
    };
    {_event call (_x select 1)} forEach (picket_handlers select {(_x select 0) == _type});
}];

if (_world == "") then {_world = format ["%1-%2", worldName, "picket" callExtension "port"]};
("picket" callExtension ["start", [_world, _addresses, _token, _types]]) params ["_error", "_status"];
if (_status != 0) exitWith {diag_log text ("Picket: " + _error)};

// An event handler is never suspended, so each batch is of one frame.
addMissionEventHandler ["EachFrame", {
    if (diag_tickTime >= picket_due) then {
        picket_due = diag_tickTime + picket_interval;
        call picket_fnc_report;
    };
    "picket" callExtension "poll";
}];
