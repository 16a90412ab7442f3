"""A requests session that checks each address it connects to, and can be cut off mid-answer.

The check replaces `HTTPConnection._new_conn`, which is private to urllib3. So pyproject.toml caps urllib3's
version, and no request is sent until a trial connection has shown that urllib3 still calls the replacement.
"""

import ipaddress
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from seekcat.errors import FetchError

OpenSocket = Callable[[HTTPConnection], socket.socket]


def public_addresses(host: str) -> list[str]:
    """Resolve a host that nobody configured, and refuse it if it leads to a private network."""
    addresses = []
    for *_, socket_address in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM):
        address = str(socket_address[0])
        if not _is_public(address):
            raise FetchError(
                f"it leads to {host}, a private address on another host than the configured one. "
                "If you trust that address, configure it directly"
            )
        addresses.append(address)
    return addresses


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return address.is_global and not address.is_multicast


class GuardedSession(requests.Session):
    """A session for one thread, in which only `trusted_host` may be a private address."""

    def __init__(self, trusted_host: str) -> None:
        super().__init__()
        self.trust_env = False  # Or ~/.netrc would be offered to whichever host a page names.
        self._trusted_host = trusted_host
        self._sockets: dict[tuple[str, int], socket.socket] = {}
        adapter = _GuardedAdapter(self._open_socket)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def trusts(self, host: str) -> bool:
        return host == self._trusted_host

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        if not guard_is_called():
            raise FetchError(
                f"no request is made, because private addresses cannot be kept out with urllib3 {version('urllib3')} "
                f"and requests {version('requests')}. Install the versions in Seekcat's constraints.txt"
            )
        return super().send(request, **kwargs)

    def cut_off(self) -> None:
        """End the request in progress, from another thread, however slowly its answer trickles."""
        for sock in list(self._sockets.values()):
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def resolve_redirects(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        """Follow no redirect. The client does that itself: requests would read their bodies without a limit."""
        return iter(())

    def close(self) -> None:
        super().close()
        for sock in self._sockets.values():
            sock.close()

    def _open_socket(self, connection: HTTPConnection) -> socket.socket:
        if connection.proxy or self.trusts(connection.host):
            return self._connect(connection, connection.host)
        # Connecting to the checked address, not the name, leaves DNS no second chance.
        addresses = public_addresses(connection.host)
        for address in addresses[:-1]:
            with suppress(OSError):
                return self._connect(connection, address)
        return self._connect(connection, addresses[-1])

    def _connect(self, connection: HTTPConnection, address: str) -> socket.socket:
        sock = create_connection((address, connection.port), connection.timeout, None, connection.socket_options)
        key = (connection.host, connection.port)
        if key in self._sockets:
            self._sockets[key].close()
        self._sockets[key] = sock.dup()  # For `cut_off`, as TLS takes the original over.
        return sock


class _GuardedAdapter(HTTPAdapter):
    """Has `open_socket` make every connection."""

    def __init__(self, open_socket: OpenSocket) -> None:
        super().__init__()

        class GuardedHttpConnection(HTTPConnection):
            def _new_conn(self) -> socket.socket:
                return open_socket(self)

        class GuardedHttpsConnection(HTTPSConnection):
            def _new_conn(self) -> socket.socket:
                return open_socket(self)

        class GuardedHttpPool(HTTPConnectionPool):
            ConnectionCls = GuardedHttpConnection

        class GuardedHttpsPool(HTTPSConnectionPool):
            ConnectionCls = GuardedHttpsConnection

        self._pool_classes = {"http": GuardedHttpPool, "https": GuardedHttpsPool}
        self.poolmanager.pool_classes_by_scheme = self._pool_classes

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        if proxy.startswith("http"):  # A SOCKS proxy needs its own kind of connection.
            manager.pool_classes_by_scheme = self._pool_classes
        return manager


@cache
def guard_is_called() -> bool:
    """Find out, once in a process, whether urllib3 leaves its connections to `_GuardedAdapter`."""
    return _is_intercepted("http") and _is_intercepted("https")


def _is_intercepted(scheme: str) -> bool:
    intercepted = []

    def refuse(connection: HTTPConnection) -> socket.socket:
        intercepted.append(connection)
        raise ConnectionRefusedError

    # A connection that gets past the adapter can reach only this port of ours, on which nothing listens.
    with socket.socket() as dead_end, closing(_GuardedAdapter(refuse)) as adapter:
        dead_end.bind(("127.0.0.1", 0))
        port = dead_end.getsockname()[1]
        request = requests.Request("GET", f"{scheme}://127.0.0.1:{port}/").prepare()
        with suppress(Exception):  # It fails either way, and another urllib3 may have errors of its own.
            adapter.send(request, timeout=1)
    return bool(intercepted)
