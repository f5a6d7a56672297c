"""Stopping a picket.exe under Wine. Windows has no SIGTERM, and Wine turns SIGINT into Ctrl-C."""

import signal
import subprocess

import daemon
import pytest

SEND_SIGNAL = subprocess.Popen.send_signal


def send_ctrl_c_for_sigterm(process, number):
    SEND_SIGNAL(process, signal.SIGINT if number == signal.SIGTERM else number)


def pytest_configure():
    """For a whole run, with `-p under_wine`. Tests of memory then measure picket.exe too."""
    subprocess.Popen.send_signal = send_ctrl_c_for_sigterm
    daemon.PLAIN_PICKET = daemon.PICKET


@pytest.fixture(autouse=True)
def stop_by_ctrl_c(monkeypatch):
    """For the tests of a folder whose conftest.py imports it."""
    monkeypatch.setattr(subprocess.Popen, "send_signal", send_ctrl_c_for_sigterm)
