"""One worker that runs the model, on the texts of concurrent requests together."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

_CHARACTERS_PER_BATCH = 5_000

Process = Callable[[list[str]], list[Any]]


class QueueFull(Exception):
    pass


class _Job(NamedTuple):
    process: Process
    texts: Sequence[str]
    size: int
    answer: asyncio.Future[list[Any]]


class BatchQueue:
    """Runs one batch at a time, off the event loop. Jobs with the same function are merged."""

    def __init__(self, *, max_requests: int, max_characters: int) -> None:
        self._max_requests, self._max_characters = max_requests, max_characters
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    async def submit(self, process: Process, texts: Sequence[str]) -> list[Any]:
        job = _Job(process, texts, sum(map(len, texts)), asyncio.get_running_loop().create_future())
        characters = job.size + sum(waiting.size for waiting in self._waiting)
        if len(self) >= self._max_requests or characters > self._max_characters:
            raise QueueFull
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await job.answer

    def _take_batch(self) -> list[_Job]:
        jobs = [self._waiting.popleft()]
        size = jobs[0].size
        while self._waiting and self._waiting[0].process is jobs[0].process:
            if (size := size + self._waiting[0].size) > _CHARACTERS_PER_BATCH:
                break
            jobs.append(self._waiting.popleft())
        return jobs

    async def _work(self) -> None:
        while self._waiting:
            jobs = self._take_batch()
            texts = [text for job in jobs for text in job.texts]
            try:
                results = iter(await asyncio.to_thread(jobs[0].process, texts))
            except Exception as error:
                for job in jobs:
                    if not job.answer.done():
                        job.answer.set_exception(error)
                continue
            for job in jobs:
                own = [next(results) for _ in job.texts]
                if not job.answer.done():
                    job.answer.set_result(own)
