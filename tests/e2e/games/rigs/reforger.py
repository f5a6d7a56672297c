import time

from enforce.library import to_script

from .scripted import Native, ScriptedGame, option_reader


class RestCallback(Native):
    def SetOnSuccess(self, function):
        self.on_success = function

    def SetOnError(self, function):
        self.on_error = function


class ScriptComponent(Native):
    def OnPostInit(self, owner):
        self.GetOwner = lambda: owner

    def OnDelete(self, owner):
        pass


def entity_id(unit):
    return Native(ToString=lambda: f"0x{unit.life:x}{unit.id.encode().hex():0>15} {{}}")


CLASSES = {name: type(name, (Native,), {}) for name in (
    "SCR_ChimeraCharacter", "SCR_AIGroup", "Vehicle", "VehicleHelicopterSimulation", "VehicleFixedWingSimulation",
    "ScriptComponentClass", "SCR_BaseGameModeComponentClass")}


class Reforger(ScriptedGame):
    """Units whose ids are digits are players, and the others are AI."""

    def __init__(self, folder, addresses, token, port=None):
        super().__init__()
        self.calls, self.port = [], port
        options = {"picketAddresses": addresses, **({} if port else {"picketWorld": self.world}),
                   **({"picketToken": token} if token else {})}
        game = self.make_game()
        self.load("reforger", {
            **CLASSES, "GetGame": lambda: game, "RestCallback": RestCallback, "ScriptComponent": ScriptComponent,
            "SCR_BaseGameModeComponent": ScriptComponent, "Replication": Native(IsServer=lambda: True),
            "System": Native(GetCLIParam=option_reader(options), GetUnixTime=lambda: int(time.time())),
            "CompartmentAccessComponent": Native(GetVehicleIn=lambda body: body.is_flying),
            "SCR_DSConfig": lambda: Native(publicPort=0, bindPort=0),
            "SCR_PlayerIdentityUtils": Native(GetPlayerIdentityId=str),
            "EAIGroupCombatMode": Native(FIRE_AT_WILL="fire at will", HOLD_FIRE="hold fire")})
        self.component = self.add_component("PicketComponent", Native(), m_iIntervalMs=10)
        self.listen(self.classes["PicketComponent"].statics.GetLink())

    def make_game(self):
        players = Native(
            GetPlayers=lambda ids: ids.extend(int(id) for id in self.units if id.isdigit()),
            GetPlayerName=lambda id: to_script(self.units[str(id)].label),
            GetPlayerControlledEntity=lambda id: self.character(self.units[str(id)]),
            GetPlayerIdFromControlledEntity=lambda body: body.player_id)
        # A group is an agent too, with no body.
        ai = Native(GetAIAgents=lambda agents: agents.extend(
            Native(GetControlledEntity=lambda unit=unit: unit and self.character(unit))
            for unit in [None, *self.units.values()]))
        queue = Native(CallLater=self.call_later, Remove=self.remove_calls)
        api = Native(GetContext=lambda address: self.context(
            address, SetHeaders=lambda headers: True, SetTimeout=lambda seconds: None))
        return Native(InPlayMode=lambda: True, GetPlayerManager=lambda: players, GetAIWorld=lambda: ai,
                      GetCallqueue=lambda: queue, GetRestApi=lambda: api,
                      GetWorld=lambda: Native(GetWorldTime=self.time_ms),
                      GetBackendApi=lambda: Native(GetRunningDSConfig=lambda config: vars(config).update(
                          bindPort=2001, publicPort=self.port)))

    def call_later(self, function, delay_ms, repeats):
        # Short delays only wait for the next frame.
        self.calls.append((function, self.time_ms() + delay_ms if delay_ms > 100 else 0, repeats))

    def remove_calls(self, function):
        self.calls = [call for call in self.calls if call[0] != function]

    def vehicle(self, unit):
        return CLASSES["Vehicle"](
            GetID=lambda: entity_id(unit), GetOrigin=lambda: self.position(unit),
            GetYawPitchRoll=lambda: [unit.heading, 0, 0],
            GetDamageManager=lambda: Native(IsDestroyed=lambda: not unit.is_alive),
            GetFaction=lambda: Native(GetFactionKey=lambda: unit.faction))

    def character(self, unit):
        angles = {"GetYawPitchRoll": lambda: [unit.heading, 0, 0]}
        helicopter = Native(FindComponent=lambda wanted: wanted is CLASSES["VehicleHelicopterSimulation"], **angles)
        body = CLASSES["SCR_ChimeraCharacter"](
            player_id=int(unit.id) if unit.id.isdigit() else 0, is_flying=unit.is_flying, GetID=lambda: entity_id(unit),
            GetCharacterController=lambda: Native(IsDead=lambda: not unit.is_alive),
            GetFactionKey=lambda: to_script(unit.faction), GetOrigin=lambda: self.position(unit),
            GetRootParent=lambda: helicopter if unit.is_flying else body, **angles)
        return body

    def add_component(self, name, owner, **attributes):
        component = self.classes[name]()
        for key, value in attributes.items():
            component.fields[key].set(value)
        component.OnPostInit(owner)
        return component

    def add_air_defence(self, zone):
        """The component, and a list of the combat modes that its group is given."""
        modes = []
        group = CLASSES["SCR_AIGroup"](GetGroupUtilityComponent=lambda: Native(SetCombatMode=modes.append))
        return self.add_component("PicketAirDefenceComponent", group, m_sZone=zone), modes

    def finish(self, callback, reply):
        callback.GetData = lambda: reply
        (callback.on_error if reply is None else callback.on_success)(callback)

    def tick(self):
        for call in list(self.calls):
            function, due_ms, repeats = call
            if due_ms <= self.time_ms():
                if not repeats:
                    self.calls.remove(call)
                function()
