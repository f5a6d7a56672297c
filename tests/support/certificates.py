"""Throwaway certificates, made by GnuTLS's certtool."""

import ssl
import subprocess
from pathlib import Path


def certtool(*arguments):
    subprocess.run(["certtool", *map(str, arguments)], check=True, capture_output=True)


def make(stem, template, signing, key_type="ecdsa"):
    cert, key, template_file = (stem.with_suffix(suffix) for suffix in (".pem", ".key", ".template"))
    template_file.write_text("\n".join([f'cn = "{stem.name}"', *template, ""]))
    size = ["--bits", 2048] if key_type == "rsa" else ["--curve", "secp256r1"]
    certtool("--generate-privkey", "--key-type", key_type, *size, "--outfile", key)
    certtool(*signing, "--load-privkey", key, "--template", template_file, "--outfile", cert)
    return {"cert": str(cert), "key": str(key)}


class Authority:
    """An issuer whose files go in `folder`. Clients trust it through `cert`. For Wine, choose RSA: it now and
    then rejects a sound ECDSA signature."""

    def __init__(self, folder, name="authority", parent=None, key_type="ecdsa"):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        signing = parent.signing if parent else ["--generate-self-signed"]
        files = make(self.folder / name, ["ca", "cert_signing_key", "expiration_days = 2"], signing, key_type)
        self.cert = files["cert"]
        self.signing = ["--generate-certificate", "--load-ca-certificate", self.cert,
                        "--load-ca-privkey", files["key"]]

    def issue(self, name="server", host=None, expired=False, key_type="ecdsa"):
        """The daemon file's `tls` for a certificate of `host`, or else of loopback."""
        names = [f'dns_name = "{host}"'] if host else ['dns_name = "localhost"', 'ip_address = "127.0.0.1"']
        dates = (['activation_date = "2001-01-01 00:00:00"', 'expiration_date = "2002-01-01 00:00:00"']
                 if expired else ["expiration_days = 1"])
        return make(self.folder / name, [*names, *dates, "tls_www_server", "signing_key"], self.signing, key_type)

    def context(self):
        """For a client that trusts this issuer alone."""
        return ssl.create_default_context(cafile=self.cert)
