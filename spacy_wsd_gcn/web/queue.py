"""One worker that tags the texts of concurrent requests together."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

_CHARACTERS_PER_BATCH = 5_000

Job = tuple[Sequence[str], asyncio.Future[list[Any]]]


class QueueFull(Exception):
    pass


class BatchQueue:
    """Runs `process` on one batch at a time, off the event loop."""

    def __init__(
        self, process: Callable[[list[str]], list[Any]], *, max_requests: int, max_characters: int
    ) -> None:
        self._process = process
        self._max_requests, self._max_characters = max_requests, max_characters
        self._waiting: deque[Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    async def submit(self, texts: Sequence[str]) -> list[Any]:
        characters = _size(texts) + sum(_size(waiting) for waiting, _ in self._waiting)
        if len(self) >= self._max_requests or characters > self._max_characters:
            raise QueueFull
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((texts, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await answer

    async def _work(self) -> None:
        while self._waiting:
            jobs = [self._waiting.popleft()]
            room = _CHARACTERS_PER_BATCH - _size(jobs[0][0])
            while self._waiting and (room := room - _size(self._waiting[0][0])) >= 0:
                jobs.append(self._waiting.popleft())
            texts = [text for job_texts, _ in jobs for text in job_texts]
            try:
                results = iter(await asyncio.to_thread(self._process, texts))
            except Exception as error:
                for _, answer in jobs:
                    if not answer.done():
                        answer.set_exception(error)
                continue
            for job_texts, answer in jobs:
                own = [next(results) for _ in job_texts]
                if not answer.done():
                    answer.set_result(own)


def _size(texts: Sequence[str]) -> int:
    return sum(map(len, texts))
