"""Publishes to the stream `in` with FastStream, and expects the same messages from `out`."""

import asyncio
import sys

from faststream.redis import RedisBroker, RedisMessage, StreamSub

BODIES = [
    {"id": 7, "items": ["pen", "blåbær"]},
    "plain text",
    b"\x00\xff\r\n",
    [1, 2.5],
    12,
]


async def main():
    broker = RedisBroker(sys.argv[1], logger=None)
    arrived = asyncio.Queue()

    @broker.subscriber(stream=StreamSub("out", last_id="0"))
    async def receive(message: RedisMessage):
        await arrived.put(
            (await message.decode(), message.headers["city"], message.correlation_id)
        )

    await broker.start()
    for number, body in enumerate(BODIES):
        await broker.publish(
            body, stream="in", headers={"city": "Tromsø"}, correlation_id=f"c{number}"
        )
        got = await asyncio.wait_for(arrived.get(), 50)
        assert got == (body, "Tromsø", f"c{number}"), got
    await broker.stop()


asyncio.run(main())
