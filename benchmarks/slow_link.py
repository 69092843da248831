"""A proxy on loopback that makes a local server feel as far away as Binder's."""

import asyncio
import contextlib
import threading

ROUND_TRIP = 0.1  # seconds
BYTES_PER_SECOND = 20e6 / 8


class Direction:
    """One direction of the link, whose bandwidth all connections share."""

    def __init__(self):
        self.free_at = 0.0

    async def carry(self, reader, writer):
        """Pass on whatever is read, late."""
        loop = asyncio.get_running_loop()
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(16384):
                self.free_at = max(self.free_at, loop.time()) + len(data) / BYTES_PER_SECOND
                loop.call_at(self.free_at + ROUND_TRIP / 2, lambda data=data: writer.is_closing() or writer.write(data))
        await asyncio.sleep(max(self.free_at - loop.time(), 0) + ROUND_TRIP)
        writer.close()


@contextlib.contextmanager
def slow_link(port):
    """Gives a port of 127.0.0.1 that leads to `port` there."""
    up, down, loop = Direction(), Direction(), asyncio.new_event_loop()

    async def connect(reader, writer):
        with contextlib.suppress(ConnectionError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(up.carry(reader, far_writer), down.carry(far_reader, writer))

    async def close():
        server.close()
        for task in (others := asyncio.all_tasks() - {asyncio.current_task()}):
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server = asyncio.run_coroutine_threadsafe(asyncio.start_server(connect, "127.0.0.1", 0), loop).result()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        asyncio.run_coroutine_threadsafe(close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
