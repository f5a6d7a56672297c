"""A throwaway NATS operator, account and user, with keys made and used by `openssl`."""

import base64
import binascii
import json
import subprocess

# The first byte of a key's text says what it is the key of.
KINDS = {"account": 0, "operator": 14 << 3, "user": 20 << 3}
SEED = 18 << 3


def openssl(*arguments):
    return subprocess.run(["openssl", *map(str, arguments)], check=True, capture_output=True).stdout


def key_text(data):
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode().rstrip("=")


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Key:
    def __init__(self, folder, name, kind):
        self.file, self.kind = folder / f"{name}.pem", kind
        openssl("genpkey", "-algorithm", "ed25519", "-out", self.file)
        private, public = (openssl("pkey", "-in", self.file, "-outform", "DER", *flags)[-32:]
                           for flags in ([], ["-pubout"]))
        self.public = key_text(bytes([KINDS[kind]]) + public)
        self.seed = key_text(bytes([SEED | KINDS[kind] >> 5, (KINDS[kind] & 31) << 3]) + private)

    def vouch_for(self, key, **terms):
        """A signed JWT."""
        claims = {"iss": self.public, "sub": key.public, "iat": 1, "nats": {"type": key.kind, "version": 2, **terms}}
        text = ".".join(base64url(json.dumps(part).encode())
                        for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, claims))
        unsigned = self.file.with_suffix(".unsigned")
        unsigned.write_text(text)
        return f"{text}.{base64url(openssl('pkeyutl', '-sign', '-rawin', '-inkey', self.file, '-in', unsigned))}"


def make_files(folder, **permissions):
    """A server's configuration file, and the credentials file of its one user."""
    operator, user = (Key(folder, kind, kind) for kind in ("operator", "user"))
    system, account = (Key(folder, name, "account") for name in ("system", "account"))
    unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
    limits = {**unlimited, **dict.fromkeys(["conn", "mem_storage", "disk_storage", "streams", "consumer"], -1)}
    config, credentials = folder / "nats.conf", folder / "picket.creds"
    config.write_text(json.dumps({
        "operator": operator.vouch_for(operator), "system_account": system.public, "resolver": "MEMORY",
        "resolver_preload": {system.public: operator.vouch_for(system),
                             account.public: operator.vouch_for(account, limits=limits)}}, indent=1))
    parts = {"NATS USER JWT": account.vouch_for(user, **unlimited, **permissions), "USER NKEY SEED": user.seed}
    credentials.write_text("".join(f"-----BEGIN {name}-----\n{text}\n------END {name}------\n\n"
                                   for name, text in parts.items()))
    return str(config), str(credentials)
