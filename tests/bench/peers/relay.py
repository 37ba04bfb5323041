"""Relays the stream `in` to `out` with FastStream, in batches, then prints what that cost.

usage: relay.py REDIS_URL COUNT
"""

import asyncio
import json
import resource
import sys
import time
from typing import Any

from faststream.redis import Pipeline, RedisBroker, StreamSub


async def relay(url: str, count: int) -> None:
    broker = RedisBroker(url, logger=None)  # type: ignore[arg-type]
    client = await broker.connect()
    await client.xgroup_create("in", "r", "0")
    left = count
    done = asyncio.Event()

    @broker.subscriber(
        stream=StreamSub("in", group="r", consumer="c", batch=True, max_records=250)
    )  # type: ignore[untyped-decorator]
    async def forward(bodies: list[Any], pipeline: Pipeline) -> None:
        nonlocal left
        for body in bodies:
            await broker.publish(body, stream="out", pipeline=pipeline)
        await pipeline.execute()
        left -= len(bodies)
        if left <= 0:
            done.set()

    start, cpu_before = time.perf_counter(), time.process_time()
    await broker.start()
    await done.wait()
    cost = {
        "micros": round((time.perf_counter() - start) * 1e6),
        "cpu_micros": round((time.process_time() - cpu_before) * 1e6),
        "peak_bytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024,
    }
    await broker.stop()
    print(json.dumps(cost, separators=(",", ":")))


asyncio.run(relay(sys.argv[1], int(sys.argv[2])))
