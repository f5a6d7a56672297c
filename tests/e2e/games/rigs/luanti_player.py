"""Just enough of a Luanti client to register an account, join, and chat."""

import socket
import struct

MAGIC = 0x4F457403
CONTROL, ORIGINAL, RELIABLE = 0, 1, 3
ACK, SET_PEER_ID = 0, 1
FIRST_SEQUENCE = 65500
INIT, INIT2, SAY, CLIENT_READY, FIRST_SRP = 0x02, 0x11, 0x32, 0x43, 0x50
HELLO, AUTH_ACCEPT, CHAT = 0x02, 0x03, 0x2F


def counted(data):
    return struct.pack(">H", len(data)) + data


class Player:
    def __init__(self, name, port):
        self.name, self.chat, self.is_greeted = name, [], False
        self.peer, self.sequence, self.seen = 0, FIRST_SEQUENCE, set()
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.socket.setblocking(False)
        self.command(0, b"")

    def send(self, channel, packet):
        self.socket.send(struct.pack(">IHB", MAGIC, self.peer, channel) + packet)

    def command(self, number, body):
        self.send(0, struct.pack(">BHBH", RELIABLE, self.sequence, ORIGINAL, number) + body)
        self.sequence = (self.sequence + 1) % 65536

    def say(self, text):
        self.command(SAY, struct.pack(">H", len(text)) + text.encode("utf-16-be"))

    def step(self):
        # The server ignores this until its next tick. It names the map's format, no compression, and
        # a range of protocol versions.
        if self.peer and not self.is_greeted:
            self.send(1, struct.pack(">BHBHHH", ORIGINAL, INIT, 29, 0, 37, 41) + counted(self.name.encode()))
        while True:
            try:
                datagram = self.socket.recv(65536)
            except BlockingIOError:
                return
            channel, packet = datagram[6], datagram[7:]
            if packet[0] != RELIABLE:
                continue
            sequence, packet = packet[1:3], packet[3:]
            if (channel, sequence) not in self.seen:
                self.seen.add((channel, sequence))
                self.receive(packet)
            self.send(channel, bytes([CONTROL, ACK]) + sequence)

    def receive(self, packet):
        number = int.from_bytes(packet[1:3], "big") if packet[0] == ORIGINAL else None
        if packet[:2] == bytes([CONTROL, SET_PEER_ID]):
            self.peer = int.from_bytes(packet[2:4], "big")
        elif number == HELLO:
            self.is_greeted = True
            self.command(FIRST_SRP, counted(b"salt") + counted(b"verifier") + b"\0")
        elif number == AUTH_ACCEPT:
            self.command(INIT2, counted(b""))
            self.command(CLIENT_READY, bytes([5, 6, 1, 0]) + counted(b"5.6.1") + struct.pack(">H", 6))
        elif number == CHAT:
            # After a version, a type and an empty sender.
            length = int.from_bytes(packet[7:9], "big")
            self.chat.append(packet[9:9 + 2 * length].decode("utf-16-be"))
