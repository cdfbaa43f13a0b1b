"""Limits on a request that is still arriving. The web server has none of its own."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from audit.service.settings import MAX_HEAD_BYTES

ARRIVAL_SECONDS = 10.0


class LimitedConnection(HttpToolsProtocol):
    """uvicorn's HTTP connection, with limits on a request's head and on its time to arrive."""

    _deadline: asyncio.TimerHandle | None = None
    _head_bytes: int | None = 0  # None while a body is arriving

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_waiting()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._start_waiting()
        # In pieces, since the parser keeps an unfinished header to itself, however long it is.
        while data and not self.transport.is_closing():
            room = MAX_HEAD_BYTES - (self._head_bytes or 0)
            if not room:
                self.send_400_response(f"The URL and headers exceed {MAX_HEAD_BYTES:,} bytes.")
                return
            piece, data = data[:room], data[room:]
            if self._head_bytes is not None:
                self._head_bytes += len(piece)
            super().data_received(piece)

    def on_message_begin(self) -> None:
        self._start_waiting()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self._stop_waiting()
        super().on_message_complete()
        if self.cycle.response_complete:  # refused early, so the server's idle timer is off
            self._start_waiting()

    def _start_waiting(self) -> None:
        if self._deadline is None:
            self._deadline = self.loop.call_later(ARRIVAL_SECONDS, self.transport.abort)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
