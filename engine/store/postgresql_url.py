"""Database URLs. SQLAlchemy reads all of libpq's form but its list of hosts."""

import re
from typing import NamedTuple
from urllib.parse import unquote

import sqlalchemy as sa

_URL = re.compile(r"(?P<login>[\w+]+://(?:[^@]*@)?)(?P<hosts>[^/?]*)(?P<rest>.*)", re.DOTALL)
_HOST = re.compile(r"(?:\[(?P<ipv6>[^]]+)]|(?P<name>[^:]*))(?::(?P<port>[0-9]*))?")


class Address(NamedTuple):
    """A URL, taken apart for connecting."""

    name: str  # for messages, so with no password
    url: sa.URL
    servers: dict[str, str]  # libpq's options for the hosts that were taken out of `url`


def read_url(text: str) -> Address:
    """The parts of a URL with any number of hosts. Raises ValueError if it is malformed."""
    # After a second @, a part of the password would be taken for the host, and be shown.
    if text.count("@") > 1 or not (parts := _URL.fullmatch(text)):
        raise ValueError("not a URL")
    url = sa.make_url(parts["login"] + parts["rest"])
    shown = url.set(query={}, host=None).render_as_string(hide_password=True)
    name = re.sub(r"^[^/]+//[^/]*", lambda login: login[0] + parts["hosts"], shown)
    given = {key: url.query[key] for key in ("host", "port") if key in url.query}
    if not all(isinstance(value, str) and ":" not in value for value in given.values()):
        return Address(name, sa.make_url(text), {})  # SQLAlchemy's own list: ?host=a:1&host=b:2
    servers = _hosts_and_ports(parts["hosts"]) | {key: str(value) for key, value in given.items()}
    if not re.fullmatch("[0-9,]*", servers.get("port", "")):
        raise ValueError("not a port")
    if "," in servers.get("host", "") and "target_session_attrs" not in url.query:
        servers["target_session_attrs"] = "primary"  # a standby takes no write, and may lag
    return Address(name, url.difference_update_query(given), servers)


def _hosts_and_ports(listed: str) -> dict[str, str]:
    hosts, ports = [], []
    for each in listed.split(","):
        if not (server := _HOST.fullmatch(each)):
            raise ValueError("not a host")
        hosts.append(unquote(server["ipv6"] or server["name"]))
        ports.append(server["port"] or "")
    return {
        key: ",".join(all_of) for key, all_of in (("host", hosts), ("port", ports)) if any(all_of)
    }
