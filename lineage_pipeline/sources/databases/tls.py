"""Decides how a database is reached, from its connection's settings and its URL's options in any client's spelling."""

import re
import ssl
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum, auto
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.model.errors import SettingsError, SourceError


class Mode(IntEnum):
    """From the laxest to the strictest, as in libpq."""

    DISABLE = auto()
    PREFER = auto()
    REQUIRE = auto()
    VERIFY_CA = auto()
    VERIFY_FULL = auto()

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


# Keys and words are compared in lower case, without `-` and `_`.
_MODES = {
    **dict.fromkeys(("disable", "disabled", "none", "tcp"), Mode.DISABLE),
    **dict.fromkeys(("prefer", "preferred", "allow"), Mode.PREFER),
    **dict.fromkeys(("require", "required", "trust", "noverify", "skipverify"), Mode.REQUIRE),
    "verifyca": Mode.VERIFY_CA,
    **dict.fromkeys(("verifyfull", "verifyidentity"), Mode.VERIFY_FULL),
}
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "1", "mandatory", "strict", "tcps"), True),
    **dict.fromkeys(("false", "no", "off", "0", "optional", "acceptinvalidcerts"), False),
}
_SETTING_OF_KEY = {
    **dict.fromkeys(("sslmode", "ssl", "usessl", "tls", "encrypt", "protocol"), "mode"),
    "requiressl": "required",
    "ssldisabled": "disabled",
    **dict.fromkeys(("verifyservercertificate", "sslverifycert", "sslaccept"), "checks_certificate"),
    "trustservercertificate": "trusts_any",
    **dict.fromkeys(("sslverifyidentity", "sslcheckhostname", "sslserverdnmatch"), "checks_host"),
    **dict.fromkeys(("sslrootcert", "sslca", "serversslcert"), "ca_file"),
    "sslcert": "cert_file",
    "sslkey": "key_file",
    **dict.fromkeys(("sslpassword", "sslkeypassword"), "key_password"),
}
_ABOUT_TLS = re.compile("ssl|tls|cert", re.IGNORECASE)
# The last is what Oracle's driver says when a listener without TLS hangs up on it.
_HANDSHAKE_FAILED = re.compile(r"certificate|SSL (?:was|is) required|\[SSL|DPY-4011")


class Tls(NamedTuple):
    """With no `ca_file`, the system's authorities are trusted. `cert_file` and its key are the client's own."""

    mode: Mode
    ca_file: str | None = None
    cert_file: str | None = None
    key_file: str | None = None
    key_password: str | None = None

    def context(self, ca_folder: str | None = None) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(cafile=self.ca_file, capath=ca_folder)
        except OSError as error:
            raise SourceError(f"{self.ca_file}: {error.strerror}") from None
        # Python 3.13 sets this flag, and then refuses the certificates that MySQL makes for itself.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        context.check_hostname = self.mode is Mode.VERIFY_FULL
        context.verify_mode = ssl.CERT_REQUIRED if self.mode >= Mode.VERIFY_CA else ssl.CERT_NONE
        if self.cert_file:
            try:  # With no password at all, OpenSSL would ask for one on the terminal.
                context.load_cert_chain(self.cert_file, self.key_file, self.key_password or "")
            except OSError as error:
                raise SourceError(f"{self.cert_file} or its key: {error.strerror}") from None
        return context

    def with_advice(self, cause: str) -> str:
        """For the cause of a failed login."""
        if self.mode < Mode.REQUIRE or not _HANDSHAKE_FAILED.search(cause):
            return cause
        advice = "name the server's authority in `ssl_ca_file`, or set another `ssl_mode`"
        return f"{cause.removesuffix('.')}. The connection's TLS mode is {self.mode}: {advice}"


def default_mode(hosts: Iterable[str]) -> Mode:
    return Mode.PREFER if all(map(is_this_machine, hosts)) else Mode.VERIFY_FULL


def is_this_machine(host: str) -> bool:
    """By its spelling alone. No host, or a path, is a local socket."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") in ("", "localhost") or host.startswith("/")


def mode_named(word: str) -> Mode | None:
    return _MODES.get(_plain(word))


def chosen_tls(
    options: Mapping[str, str], ssl_mode: str | None, ca_file: Path | None, default: Mode, always_verifies: bool = False
) -> Tls:
    """`options` are the URL's. Of several stated modes the strictest holds.

    If the driver `always_verifies`, `require` does so too, unless an option turns that off.
    """
    modes = [_MODES[_plain(ssl_mode)]] if ssl_mode else []
    switches: dict[str, bool] = {}
    files: dict[str, str] = {}
    for key, value in options.items():
        setting = _SETTING_OF_KEY.get(_plain(key))
        if setting in ("ca_file", "cert_file", "key_file", "key_password"):
            files[setting] = value
        elif setting == "mode" and (mode := mode_named(value)):
            modes.append(mode)
        elif setting and _plain(value) in _SWITCHES:
            switches[setting] = switches.get(setting, False) or _SWITCHES[_plain(value)]
        elif setting:
            allowed = f"{', '.join(map(str, Mode))}, " if setting == "mode" else ""
            raise SettingsError(f"`{key}` in the database's URL must be {allowed}true or false")
    if ca_file:
        files["ca_file"] = str(ca_file)
    return Tls(_mode(max(modes, default=None), switches, bool(files.get("ca_file")), default, always_verifies), **files)


def other_options(options: Mapping[str, str]) -> dict[str, str]:
    """Those that `chosen_tls` does not read."""
    return {key: value for key, value in options.items() if _plain(key) not in _SETTING_OF_KEY}


def known_options(options: Mapping[str, str], known: Collection[str]) -> dict[str, str]:
    """The others that a driver takes. Those for other clients are left out, but none about TLS is ignored."""
    others = other_options(options)
    for key in others:
        if key not in known and _ABOUT_TLS.search(key):
            raise SettingsError(f"`{key}` in the database's URL is not supported: use `ssl_mode` and `ssl_ca_file`")
    return {key: value for key, value in others.items() if key in known}


def _mode(
    stated: Mode | None, switches: Mapping[str, bool], has_ca: bool, default: Mode, always_verifies: bool
) -> Mode:
    if stated is not None and stated >= Mode.VERIFY_CA:
        return Mode.VERIFY_FULL if always_verifies else stated
    asks_to_verify = switches.get("checks_certificate") or switches.get("checks_host")
    mode: Mode
    if stated is Mode.REQUIRE and not (always_verifies or asks_to_verify):
        mode = Mode.VERIFY_CA if has_ca else stated
    elif stated is Mode.REQUIRE or switches.get("mode") or switches.get("required") or asks_to_verify:
        mode = Mode.VERIFY_FULL
    elif stated is not None:
        mode = stated
    elif switches.get("mode") is False or switches.get("disabled"):
        mode = Mode.DISABLE
    else:
        mode = Mode.VERIFY_FULL if has_ca else default
    if switches.get("checks_certificate") is False or switches.get("trusts_any"):
        return min(mode, Mode.REQUIRE)
    return min(mode, Mode.VERIFY_CA) if switches.get("checks_host") is False else mode


def _plain(word: str) -> str:
    return word.lower().replace("-", "").replace("_", "")
