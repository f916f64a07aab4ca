"""A loopback stand-in for the six Qdrant requests that the index makes. It is not a Qdrant server."""

import json
import threading

from tests.support.loopback import Loopback


class QdrantStandIn(Loopback):
    key = "stand-in-qdrant-key"

    def __init__(self):
        self.collections = {}
        self.received = ""
        self.points_sent = 0
        self.awake = threading.Event()
        self.awake.set()

    def __exit__(self, *_):
        self.awake.set()
        super().__exit__()

    def serve(self, method, target, headers, body):
        self.received += body.decode()
        self.awake.wait()
        name, _, action = target.partition("?")[0].removeprefix("/collections/").partition("/")
        status, result = 401, None
        if headers["api-key"] == self.key:
            try:
                status, result = 200, self.result(method, name, action, json.loads(body or "{}"))
            except KeyError:
                status = 404
        return status, {"connection": "close"}, {"result": result, "status": "ok", "time": 0}

    def result(self, method, name, action, body):
        done = {"operation_id": 0, "status": "completed"}
        match method, action:
            case "GET", "exists":
                return {"exists": name in self.collections}
            case "PUT", "":
                self.collections[name] = {}
                return True
            case "POST", "points":
                return [{"id": point} for point in body["ids"] if point in self.collections[name]]
            case "PUT", "points":
                self.collections[name].update(
                    zip(body["batch"]["ids"], body["batch"]["vectors"], strict=True)
                )
                self.points_sent += len(body["batch"]["ids"])
                return done
            case "POST", "points/delete":
                for point in body["points"]:
                    del self.collections[name][point]
                return done
            case "POST", "points/query/batch":
                return [{"points": _nearest(self.collections[name], search)} for search in body["searches"]]
        raise KeyError(action)


def _nearest(points, search):
    query = search["query"]["nearest"]
    scores = {
        point: sum(a * b for a, b in zip(vector, query, strict=True)) for point, vector in points.items()
    }
    best = sorted(scores, key=scores.get, reverse=True)[: search["limit"]]
    return [{"id": point, "version": 0, "score": scores[point]} for point in best]
