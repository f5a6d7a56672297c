import json
import time

from enforce.library import takes_variables, to_script

from .scripted import Native, ScriptedGame, option_reader


class RestCallback(Native):
    OnSuccess = OnError = OnTimeout = None


class MissionServer(Native):
    def OnInit(self):
        pass

    def OnUpdate(self, timeslice):
        pass


PlayerBase, Boat, Helicopter = (type(name, (Native,), {}) for name in ("PlayerBase", "Boat", "Helicopter"))


def clock(first):
    @takes_variables
    def read(*variables):
        for variable, value in zip(variables, time.gmtime()[first:]):
            variable.set(value)
    return read


class DayZ(ScriptedGame):
    def __init__(self, folder, addresses, token, port=None):
        super().__init__()
        self.chat = []
        named = {} if port else {"world": self.world}
        self.profile = json.dumps({**named, "addresses": addresses, "token": token, "intervalMs": 10})
        game = Native(GetTime=lambda: int(self.time_ms()),
                      GetPlayers=lambda players: players.extend(map(self.player, self.units.values())))
        api = Native(GetRestContext=lambda address: self.context(address, SetHeader=lambda content_type: None))
        self.load("dayz", {
            "GetGame": lambda: game, "GetRestApi": lambda: None, "CreateRestApi": lambda: api,
            "FileExist": lambda path: path == "$profile:picket.json",
            "GetCLIParam": option_reader({"port": str(port)}),
            "JsonFileLoader": Native(LoadFile=self.load_settings),
            "GetYearMonthDayUTC": clock(0), "GetHourMinuteSecondUTC": clock(3),
            "NotificationSystem": Native(SendNotificationToPlayerExtended=lambda player, seconds, title, detail:
                                         self.chat.append((player.GetIdentity().GetId(), title, detail))),
            **{each.__name__: each for each in (RestCallback, MissionServer, PlayerBase, Boat, Helicopter)}})
        self.mission = self.classes["MissionServer"]()
        self.mission.OnInit()
        self.listen(self.mission.GetPicketLink())

    def load_settings(self, path, settings, fault):
        for key, value in json.loads(self.profile).items():
            settings.fields[key].set(value)
        self.factions = settings.factions
        return True

    def player(self, unit):
        self.factions[f"steam-{unit.id}"] = to_script(unit.faction)
        identity = Native(GetId=lambda: unit.id, GetPlainId=lambda: f"steam-{unit.id}",
                          GetName=lambda: to_script(unit.label))
        return PlayerBase(IsAlive=lambda: unit.is_alive, GetIdentity=lambda: identity,
                          GetID=lambda: 1000 * int(unit.id) + unit.life, GetPosition=lambda: self.position(unit),
                          GetOrientation=lambda: [unit.heading, 0, 0],
                          GetCommand_Vehicle=lambda: Native(GetTransport=Helicopter) if unit.is_flying else None)

    def finish(self, callback, reply):
        callback.OnError(7) if reply is None else callback.OnSuccess(reply, len(reply))

    def tick(self):
        self.mission.OnUpdate(0.01)
