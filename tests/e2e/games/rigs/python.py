import logging
import time

import picket

from .game import Game


class Python(Game):
    def __init__(self, folder, addresses, token, tls=None):
        super().__init__()
        self.handler = logging.Handler()
        self.handler.emit = lambda record: self.log.append(record.getMessage())
        logging.getLogger("picket").addHandler(self.handler)
        self.sender = picket.Sender(self.world, addresses, token=token or None, tls=tls, on_event=self.events.append)

    def step(self):
        for zone, owner, transient in self.drain(self.owner_changes):
            self.sender.set_owner(zone, owner, transient=transient)
        for op, fields, transient in self.drain(self.edits):
            self.sender.edit(op, transient=transient, **fields).add_done_callback(
                lambda reply: reply.cancelled() or self.replies.append({} if reply.exception() else reply.result()))
        self.sender.send(time.monotonic(), [
            picket.Entity(unit.id, unit.faction, self.position(unit), "heli" if unit.is_flying else "foot", unit.label,
                          respawned, teleported, unit.heading)
            for unit, respawned, teleported in self.living()])
        self.sender.poll()
        self.ticks += 1

    def close(self):
        self.sender.close(0.1)
        logging.getLogger("picket").removeHandler(self.handler)
