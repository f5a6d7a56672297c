"""The adapters that can be told which authority to trust."""

import pytest
from certificates import Authority
from rigs.arma3 import Arma3
from rigs.fivem import FiveM
from rigs.game import RING
from rigs.python import Python


@pytest.mark.parametrize("rig", [Python, Arma3, FiveM])
def test_only_a_trusted_daemon_is_spoken_to(stage, rig, tmp_path, monkeypatch):
    issuer, stranger = Authority(tmp_path / "issuer"), Authority(tmp_path / "stranger")
    daemon = stage.daemon(rig.zones(), tls=issuer.issue())

    def trusting(authority):
        monkeypatch.setenv("PICKET_CA_FILE", authority.cert)
        options = {Python: {"tls": authority.context()}, FiveM: {"picket_ca_file": authority.cert}}
        game = stage.game(rig, daemon, **options.get(rig, {}))
        game.put("1", RING)
        return game

    wary = trusting(stranger)
    wary.run_until(lambda: any("certificate" in line for line in wary.log))
    wary.close()
    assert wary.story() == []
    assert "standing" not in trusting(issuer).expect("alarm")
