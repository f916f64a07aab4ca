"""The embedding model and Qdrant. Slow to import, blocking, and for one thread only."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import numpy as np
from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import UnexpectedResponse
from qdrant_client.local.qdrant_local import QdrantLocal

from housecheck.errors import ServiceError
from housecheck.settings import Settings
from housecheck.storage.embedder import FLOAT, embedder
from housecheck.storage.embedding_model import DIMENSIONS

_SERVER_SECONDS = 5
_RESERVED_POINTS = 32_768

warnings.filterwarnings("ignore", "Local mode is not recommended")


class Vectors:
    """Without a server, Qdrant runs in this process's memory: on disk it would lock every other one out."""

    def __init__(self, settings: Settings) -> None:
        self.embed = embedder(settings.embedding_folder).embed
        self._collections: set[str] = set()
        key = settings.qdrant_api_key
        with _translating_errors():
            self._qdrant = (
                QdrantClient(
                    url=settings.qdrant_url,
                    api_key=key.get_secret_value() if key else None,
                    timeout=_SERVER_SECONDS,
                    check_compatibility=False,
                )
                if settings.qdrant_url
                else QdrantClient(":memory:")
            )

    def store(self, collection: str, vectors: Mapping[int, bytes]) -> None:
        with self._using(collection):
            # A server still holds what earlier processes sent.
            held = {
                point.id for point in self._qdrant.retrieve(collection, list(vectors), with_payload=False)
            }
            if new := [point for point in vectors if point not in held]:
                batch = models.Batch(ids=[*new], vectors=[_floats(vectors[point]) for point in new])
                self._qdrant.upsert(collection, batch)

    def discard(self, collection: str, points: Sequence[int]) -> None:
        with self._using(collection):
            self._qdrant.delete(collection, models.PointIdsList(points=[*points]))

    def clear(self, collection: str) -> None:
        """Only this gives memory back: a discarded point keeps its room."""
        with _translating_errors():
            self._qdrant.delete_collection(collection)
        self._collections.discard(collection)

    def nearest(self, collection: str, vectors: Sequence[bytes], limit: int) -> list[dict[int, float]]:
        """For each vector, points and their cosine similarity, best first."""
        requests = [models.QueryRequest(query=_floats(vector), limit=limit) for vector in vectors]
        with self._using(collection):
            responses = self._qdrant.query_batch_points(collection, requests)
        return [{int(point.id): point.score for point in response.points} for response in responses]

    def close(self) -> None:
        self._qdrant.close()

    @contextmanager
    def _using(self, collection: str) -> Iterator[None]:
        with _translating_errors():
            if collection not in self._collections and not self._qdrant.collection_exists(collection):
                # The vectors have length 1, so their dot product is the cosine, at less cost.
                config = models.VectorParams(size=DIMENSIONS, distance=models.Distance.DOT)
                # Another process may create it first. Any other refusal shows in the next request.
                with suppress(UnexpectedResponse):
                    self._qdrant.create_collection(collection, config)
                self._reserve_room(collection)
            self._collections.add(collection)
            yield

    def _reserve_room(self, collection: str) -> None:
        """Growing its own matrix, the embedded Qdrant takes four times the vectors' size. Zeros take none."""
        if isinstance(embedded := self._qdrant._client, QdrantLocal):
            embedded.collections[collection].vectors[""] = np.zeros((_RESERVED_POINTS, DIMENSIONS), FLOAT)


def _floats(vector: bytes) -> list[float]:
    floats: list[float] = np.frombuffer(vector, FLOAT).tolist()
    return floats


@contextmanager
def _translating_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client lets httpx's, pydantic's and its own errors through
        cause = f"status {error.status_code}" if isinstance(error, UnexpectedResponse) else "no usable answer"
        raise ServiceError(f"Cannot use Qdrant ({cause}). Check QDRANT_URL and QDRANT_API_KEY.") from None
