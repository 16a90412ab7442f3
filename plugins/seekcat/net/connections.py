"""A requests session that checks each address it connects to, and can be cut off mid-answer.

The check replaces `HTTPConnection._new_conn`, which is private to urllib3. So pyproject.toml caps urllib3's
version, and no request is sent until a trial connection has shown that urllib3 still calls the replacement.
"""

import ipaddress
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from seekcat.domain import lazy_re
from seekcat.domain.urls import plain_host
from seekcat.errors import FetchError

OpenSocket = Callable[[HTTPConnection], socket.socket]
KeepSocket = Callable[[HTTPConnection, socket.socket], None]

_MADE_UP_ADDRESSES = ipaddress.ip_network("198.18.0.0/15")
"""Proxies such as Clash and Surge answer every DNS query from this range, and then connect by the name."""
_PUBLIC_NAME = lazy_re.compile(
    r"(?:[\w-]+\.)+(?!(?:local|localhost|localdomain|internal|lan|home|corp|arpa)$)[a-z][\w-]+"
)


class PrivateAddressError(FetchError):
    pass


def public_addresses(host: str, *, behind_proxy: bool = False) -> list[str]:
    """Resolve a host that nobody configured, and refuse it if it leads to a private network."""
    addresses = _resolve(host)
    if behind_proxy and _PUBLIC_NAME.fullmatch(plain_host(host)) and (made_up := _made_up(addresses)):
        return made_up
    if not all(map(_is_public, addresses)):
        raise PrivateAddressError(
            f"it leads to {host}, a private address on another host than the configured one. "
            "If you trust that address, configure it directly"
        )
    return addresses


def _resolve(host: str) -> list[str]:
    return [str(address[0]) for *_, address in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _made_up(addresses: list[str]) -> list[str]:
    return [address for address in addresses if ipaddress.ip_address(address) in _MADE_UP_ADDRESSES]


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
        self._trusted_host = plain_host(trusted_host)
        self.is_trusting = True
        """If not, even that host must be public."""
        self._sockets: dict[tuple[str, int], socket.socket] = {}
        adapter = _GuardedAdapter(self._open_socket, self._keep_socket)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def trusts(self, host: str) -> bool:
        return self.is_trusting and plain_host(host) == self._trusted_host

    def stop_trusting(self) -> None:
        if self.is_trusting:
            self.is_trusting = False
            super().close()  # An open connection would be used again unchecked.

    def _public_addresses(self, host: str, *, behind_proxy: bool) -> list[str]:
        try:
            return public_addresses(host, behind_proxy=behind_proxy)
        except PrivateAddressError:
            if plain_host(host) != self._trusted_host:
                raise
            raise FetchError(
                f"{host} is a private address, and was typed on a page. "
                f'If you trust it, add "private_hosts: [{host}]" to the settings file'
            ) from None

    def require_public_behind_proxy(self, host: str) -> None:
        """Check a host that a proxy will connect to. Its name is all there is to go by."""
        if self.trusts(host):
            return
        try:
            self._public_addresses(host, behind_proxy=True)
        except socket.gaierror:
            if not _PUBLIC_NAME.fullmatch(plain_host(host)):  # Often the proxy alone can resolve public names.
                raise

    @cached_property
    def _dns_is_a_proxy(self) -> bool:
        """Whether a proxy that no variable names has taken over the network, as its DNS shows."""
        try:
            return bool(_PUBLIC_NAME.fullmatch(self._trusted_host) and _made_up(_resolve(self._trusted_host)))
        except socket.gaierror:
            return False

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
        addresses = self._public_addresses(connection.host, behind_proxy=self._dns_is_a_proxy)
        for address in addresses[:-1]:
            with suppress(OSError):
                return self._connect(connection, address)
        return self._connect(connection, addresses[-1])

    def _connect(self, connection: HTTPConnection, address: str) -> socket.socket:
        sock = create_connection((address, connection.port), connection.timeout, None, connection.socket_options)
        self._keep_socket(connection, sock)
        return sock

    def _keep_socket(self, connection: HTTPConnection, sock: socket.socket) -> None:
        key = (connection.host, connection.port)
        if key in self._sockets:
            self._sockets[key].close()
        # A copy for `cut_off`, as TLS takes the original over.
        self._sockets[key] = socket.fromfd(sock.fileno(), sock.family, sock.type)


class _GuardedAdapter(HTTPAdapter):
    """Has `open_socket` make every connection."""

    def __init__(self, open_socket: OpenSocket, keep_socket: KeepSocket) -> None:
        super().__init__()
        self._keep_socket = keep_socket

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
        is_new = proxy not in self.proxy_manager
        manager = super().proxy_manager_for(proxy, **kwargs)
        if not proxy.lower().startswith("socks"):
            manager.pool_classes_by_scheme = self._pool_classes
        elif is_new:
            pools = manager.pool_classes_by_scheme
            manager.pool_classes_by_scheme = {scheme: self._watched(pool) for scheme, pool in pools.items()}
        return manager

    def _watched(self, pool: Any) -> type:
        """Extend a SOCKS pool, which must open its own sockets, so that they too can be cut off."""
        keep_socket = self._keep_socket

        class WatchedConnection(pool.ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                sock: socket.socket = super()._new_conn()
                keep_socket(self, sock)
                return sock

        class WatchedPool(pool):  # type: ignore[misc]
            ConnectionCls = WatchedConnection

        return WatchedPool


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
    with socket.socket() as dead_end, closing(_GuardedAdapter(refuse, lambda *_: None)) as adapter:
        dead_end.bind(("127.0.0.1", 0))
        port = dead_end.getsockname()[1]
        request = requests.Request("GET", f"{scheme}://127.0.0.1:{port}/").prepare()
        with suppress(Exception):  # It fails either way, and another urllib3 may have errors of its own.
            adapter.send(request, timeout=1)
    return bool(intercepted)
