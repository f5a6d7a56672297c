/*
 * Reports every living unit to Picket, and calls the mission's handlers with its events.
 * Run it once, on the server:
 *
 *     [world, addresses, token, seconds between reports, types of event]
 *         call compile preprocessFileLineNumbers "picket.sqf";
 */
params [
    ["_world", worldName, [""]],
    ["_addresses", "127.0.0.1:7420", [""]],
    ["_token", "", [""]],
    ["_interval", 1, [0]],
    ["_types", "alarm,breach,clear", [""]]
];
if (!isServer || {!isNil "picket_handlers"}) exitWith {};

picket_handlers = [];
picket_interval = _interval;
picket_due = 0;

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

// unit: says that its next step is no journey.
picket_fnc_teleported = {
    _this setVariable ["picket_teleported", true];
};

picket_fnc_call = {
    ("picket" callExtension _this) params ["_error", "_status"];
    if (_status != 0) then {diag_log text ("Picket: " + _error)};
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

// unit: the eight arguments that "add" takes for it.
picket_fnc_row = {
    private _id = if (isPlayer _this) then {getPlayerUID _this} else {""};
    if (_id == "") then {_id = _this call BIS_fnc_netId};

    // A respawn makes a new object, which inherits the variables of the old one.
    private _marks = 0;
    if ((_this getVariable ["picket_body", objNull]) isNotEqualTo _this) then {
        _this setVariable ["picket_body", _this];
        _marks = 1;
    };
    if (_this getVariable ["picket_teleported", false]) then {
        _this setVariable ["picket_teleported", false];
        _marks = _marks + 2;
    };

    // Without toFixed, a number keeps only six digits.
    (getPosASL vehicle _this) params ["_east", "_north", "_height"];
    [
        _id, _this getVariable ["picket_faction", str side _this],
        _east toFixed 2, _north toFixed 2, _height toFixed 2,
        _this call picket_fnc_kind, if (isPlayer _this) then {name _this} else {""}, _marks
    ]
};

picket_fnc_report = {
    // allUnits lacks the crews of drones.
    private _units = allUnits;
    {_units append crew _x} forEach allUnitsUAV;
    private _arguments = [];
    {
        _arguments append (_x call picket_fnc_row);
        // The most that one call takes.
        if (count _arguments == 2048) then {
            ["add", _arguments] call picket_fnc_call;
            _arguments = [];
        };
    } forEach (_units select {alive _x});
    if (count _arguments > 0) then {["add", _arguments] call picket_fnc_call};
    ["send", [time toFixed 3]] call picket_fnc_call;
};

if (("picket" callExtension "version") == "") exitWith {
    diag_log text "Picket: the extension picket_x64 was not found, so no zone is watched";
};

addMissionEventHandler ["ExtensionCallback", {
    params ["_name", "_type", "_data"];
    if (_name != "picket") exitWith {};
    if (_type in ["connected", "disconnected", "refused", "gap"]) then {diag_log text ("Picket: " + _data)};
    private _event = createHashMapFromArray parseSimpleArray _data;
    if ("meta" in _event) then {_event set ["meta", createHashMapFromArray (_event get "meta")]};
    {_event call (_x select 1)} forEach (picket_handlers select {(_x select 0) == _type});
}];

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
