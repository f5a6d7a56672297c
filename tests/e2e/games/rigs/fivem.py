import json
from pathlib import Path

from .game import CLIENTS, ProcessGame


class FiveM(ProcessGame):
    up, world = "z", "w-0"

    def __init__(self, folder, addresses, token, port=None, **convars):
        self.buckets, self.skipped_ms = {}, 0
        convars = {**({"netPort": port} if port else {"picket_world": "w"}),
                   "picket_addresses": addresses, "picket_token": token, "picket_interval_ms": "20", **convars}
        script = Path(__file__).with_name("fxserver.js")
        super().__init__(folder, ["node", script, CLIENTS / "fivem", json.dumps(convars)])

    def scene(self):
        return {**super().scene(), "buckets": self.buckets, "skippedMs": self.skipped_ms}
