"""Pictures are decoded and read in a process of their own, whose memory is given back when it goes."""

import asyncio
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from base64 import b64encode
from contextlib import suppress
from typing import Any, Literal

from housecheck.errors import InputError, ServiceError
from housecheck.text import shorten

JOB_SECONDS = 90
IDLE_SECONDS = 120

_LONGEST_ANSWER = 32_000_000


class Worker:
    """Does one job at a time."""

    def __init__(self) -> None:
        self.process: Process | None = None
        self._turn = asyncio.Lock()
        self._dismissal: asyncio.Task[None] | None = None

    async def run(self, job: Literal["prepare", "read"], content: bytes) -> dict[str, Any]:
        async with self._turn:
            if self._dismissal:
                self._dismissal.cancel()
            try:
                async with asyncio.timeout(JOB_SECONDS):
                    answer = await self._ask(job, content)
            except TimeoutError:
                raise ServiceError("Reading the photo took too long. Crop it to the ingredients.") from None
            except OSError, ValueError:
                raise ServiceError("The photo reader stopped, perhaps for lack of memory.") from None
            self._dismissal = asyncio.create_task(self._dismiss_when_idle())
        if "refused" in answer:
            raise InputError(answer["refused"])
        if "failed" in answer:
            raise ServiceError(f"The photo reader failed ({shorten(answer['failed'], 160)}).")
        return answer

    async def close(self) -> None:
        if self._dismissal:
            self._dismissal.cancel()
            await asyncio.wait([self._dismissal])
        await self._stop()

    async def _ask(self, job: str, content: bytes) -> dict[str, Any]:
        if not (self.process and self.process.stdin and not self.process.stdin.is_closing()):
            # -P keeps files in the current folder from being imported.
            command = (sys.executable, "-P", "-m", "housecheck.photos.jobs")
            self.process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=_LONGEST_ANSWER
            )
        questions, answers = self.process.stdin, self.process.stdout
        assert questions
        assert answers
        try:
            questions.write(b'{"job": "%s", "content": "%s"}\n' % (job.encode(), b64encode(content)))
            await questions.drain()
            answer: dict[str, Any] = json.loads(await answers.readline())
        except BaseException:
            # A late answer would otherwise be taken for the next photo's.
            await self._stop()
            raise
        return answer

    async def _dismiss_when_idle(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        async with self._turn:
            await self._stop()

    async def _stop(self) -> None:
        if process := self.process:
            with suppress(ProcessLookupError):
                process.kill()
            if process.stdin:
                process.stdin.close()
            await process.wait()
