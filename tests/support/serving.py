"""The real service on a loopback port, in a thread, around a Casino's dealer and clock."""

import socket
import ssl
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import uvicorn

from audit.service.app import create_app
from audit.service.core import Service
from audit.service.settings import Settings
from audit.service.web_server import server_config

ROLES = ("operator", "regulator", "tester")
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # or each client loads every certificate


def http_client(url, headers=None):
    return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False, verify=_NO_TLS)


@dataclass
class Served:
    url: str
    service: Service
    tokens: dict  # the secret of one token for each role

    def http(self, role=None):
        headers = {"Authorization": f"Bearer {self.tokens[role]}"} if role else {}
        return http_client(self.url, headers)

    @property
    def root_key(self):
        return self.service.home.root_key.read_text()

    def sign_in(self, page, role):
        page.goto(f"{self.url}/sign-in")
        page.get_by_label("Token").fill(self.tokens[role])
        with page.expect_navigation():
            page.get_by_role("button", name="Sign in").click()


@contextmanager
def serving(casino, **settings):
    service = Service(casino.home, Settings(**{"reading_rate": 10**6, **settings}), casino.dealer)
    tokens = {role: service.access.create(role, None, casino.now)[1] for role in ROLES}
    server = uvicorn.Server(server_config(lambda: create_app(service)))
    # Listening already, so that a request can be sent before the server has started.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            served = Served(url, service, tokens)
            with served.http() as http:
                http.get("/healthz")
            yield served
        finally:
            server.should_exit = True
            thread.join()
