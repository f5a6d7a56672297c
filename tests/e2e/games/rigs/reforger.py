import time

from enforce.library import takes_variables, to_script

from .scripted import Native, ScriptedGame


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


CLASSES = {name: type(name, (Native,), {}) for name in (
    "SCR_ChimeraCharacter", "SCR_AIGroup", "Vehicle", "VehicleHelicopterSimulation", "VehicleFixedWingSimulation",
    "ScriptComponentClass", "SCR_BaseGameModeComponentClass")}


class Reforger(ScriptedGame):
    """Units whose ids are digits are players, and the others are AI."""

    def __init__(self, folder, addresses, token):
        super().__init__()
        self.calls = {}
        options = {"picketWorld": self.world, "picketAddresses": addresses, **({"picketToken": token} if token else {})}

        @takes_variables
        def read_option(name, value):
            value.set(options.get(name.value, ""))
            return name.value in options

        game = self.make_game()
        self.load("reforger", {
            **CLASSES, "GetGame": lambda: game, "RestCallback": RestCallback, "ScriptComponent": ScriptComponent,
            "SCR_BaseGameModeComponent": ScriptComponent, "Replication": Native(IsServer=lambda: True),
            "System": Native(GetCLIParam=read_option, GetUnixTime=lambda: int(time.time())),
            "CompartmentAccessComponent": Native(GetVehicleIn=lambda body: body.GetRootParent()),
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
        queue = Native(CallLater=lambda function, delay_ms, repeats: self.calls.update({function: repeats}),
                       Remove=lambda function: self.calls.pop(function, None))
        api = Native(GetContext=lambda address: self.context(
            address, SetHeaders=lambda headers: True, SetTimeout=lambda seconds: None))
        return Native(InPlayMode=lambda: True, GetPlayerManager=lambda: players, GetAIWorld=lambda: ai,
                      GetCallqueue=lambda: queue, GetRestApi=lambda: api,
                      GetWorld=lambda: Native(GetWorldTime=self.time_ms),
                      GetBackendApi=lambda: Native(GetPlayerIdentityId=str))

    def character(self, unit):
        helicopter = Native(FindComponent=lambda wanted: wanted is CLASSES["VehicleHelicopterSimulation"])
        return CLASSES["SCR_ChimeraCharacter"](
            player_id=int(unit.id) if unit.id.isdigit() else 0,
            GetID=lambda: Native(ToString=lambda: f"{unit.id}.{unit.life}"),
            GetCharacterController=lambda: Native(IsDead=lambda: not unit.is_alive),
            GetFactionKey=lambda: to_script(unit.faction), GetOrigin=lambda: self.position(unit),
            GetRootParent=lambda: helicopter if unit.is_flying else None)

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
        for function, repeats in list(self.calls.items()):
            if not repeats:
                del self.calls[function]
            function()
