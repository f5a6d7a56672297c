"""Two servers that nobody has named must not silence each other."""

import pytest
from rigs.dayz import DayZ
from rigs.fivem import FiveM
from rigs.game import RING
from rigs.luanti import Luanti, free_udp_port
from rigs.reforger import Reforger


@pytest.mark.parametrize("rig", [FiveM, Luanti, Reforger, DayZ])
def test_the_default_differs_between_servers_and_stays_across_restarts(stage, rig):
    daemon = stage.daemon(rig.zones())
    port, other = free_udp_port(), free_udp_port()

    def world_at(port):
        game = stage.game(rig, daemon, port=port)
        game.put("1", RING)
        world = game.expect("alarm")["world"]
        game.close()
        return world

    first = world_at(port)
    assert str(port) in first and str(other) in world_at(other) and world_at(port) == first
