"""Debian's real server, with an empty game and a mod that acts out the scene."""

import shutil
import socket
from pathlib import Path

from .game import CLIENTS, ProcessGame
from .luanti_player import Player

SERVER = shutil.which("luantiserver", path="/usr/games") or "/usr/games/minetestserver"


def free_udp_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Luanti(ProcessGame):
    speaks_http, flying_kind = True, "scene:balloon"

    def __init__(self, folder, addresses, token, settings=(), port=None):
        self.walks, self.players, self.port = [], [], port or free_udp_port()
        world = folder / "world"
        (world / "game").mkdir(parents=True)
        (world / "game/game.conf").write_text("title = Empty\n")
        (world / "world.mt").write_text("gameid = empty\nbackend = dummy\n")
        shutil.copytree(CLIENTS / "luanti", world / "worldmods/picket")
        shutil.copytree(Path(__file__).with_name("scene"), world / "worldmods/scene")
        settings = {"bind_address": "127.0.0.1", "ipv6_server": "false", "port": self.port,
                    "server_announce": "false", "mg_name": "singlenode", "dedicated_server_step": 0.02,
                    "active_block_mgmt_interval": 0.1, "secure.http_mods": "picket",
                    "picket.world": "" if port else self.world,
                    "picket.addresses": addresses, "picket.token": token, "picket.interval": 0.01, **dict(settings)}
        (folder / "minetest.conf").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        super().__init__(world, [SERVER, "--world", world, "--config", folder / "minetest.conf", "--logfile", ""])

    def scene(self):
        # A player has no name but their id.
        scene = super().scene()
        return {**scene, "units": [{**unit, "label": None} for unit in scene["units"]], "walks": self.walks}

    def join(self, name):
        """A real player, over the network."""
        self.run_until(lambda: "listening on" in (self.folder / "output").read_text())
        self.players.append(Player(name, self.port))
        self.run_until(lambda: f"{name} joined" in self.log)
        return self.players[-1]

    def step(self):
        super().step()
        for player in self.players:
            player.step()

    def close(self):
        super().close()
        for player in self.players:
            player.socket.close()
