import asyncio
import shutil
import socket
import subprocess
import sys
from contextlib import AsyncExitStack
from time import monotonic

import pytest
from sqlalchemy import func, select

from graphs.services import Services
from housecheck.settings import Settings
from housecheck.storage import index as index_module
from housecheck.storage.embedding_model import WEIGHTS
from housecheck.storage.index import Collection
from housecheck.storage.tables.index import index_entries
from tests.support.qdrant import QdrantStandIn

NAMES, REPAIRS = Collection.INGREDIENTS, Collection.REPAIRS
LEARNED = ["bakuchiol", "yuzu peel", "sodium nitrite"]
PATIENTLY = 120

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")


@pytest.fixture
async def start(home):
    """Another process, as far as the index can tell: its own connections and its own Qdrant."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            return (await stack.enter_async_context(Services(Settings(**settings)))).index

        yield start


@pytest.fixture(autouse=True)
def patient_queries(monkeypatch):
    monkeypatch.setattr(index_module, "_QUERY_SECONDS", PATIENTLY)


@pytest.fixture
def server(semantic, monkeypatch):
    with QdrantStandIn() as server:
        monkeypatch.setenv("QDRANT_URL", server.url)
        monkeypatch.setenv("QDRANT_API_KEY", server.key)
        yield server


async def nearest(index, text, collection=NAMES, limit=1):
    [matches] = await index.search(collection, [text], limit=limit, wait=PATIENTLY)
    return [match.text for match in matches]


async def embedded(database):
    async with database.read() as connection:
        return await connection.scalar(select(func.count(index_entries.c.vector)))


def after_the_rest(monkeypatch):
    monkeypatch.setattr(index_module, "monotonic", lambda: monotonic() + index_module.REST_SECONDS)


async def test_each_text_finds_its_nearest_in_its_own_collection(semantic, start):
    index = await start()
    await index.add(NAMES, LEARNED * 2)
    await index.add(REPAIRS, ["yuzu tree needs pruning"])
    yuzu, exact = await index.search(NAMES, ["yuzu zest", "bakuchiol"], wait=PATIENTLY)
    assert yuzu[0].text == "yuzu peel"
    assert sorted(match.text for match in yuzu) == sorted(LEARNED)
    assert exact[0].score == pytest.approx(1, abs=1e-3)


async def test_processes_see_each_others_additions_and_removals(semantic, start):
    bot, command = await start(), await start()
    await bot.add(NAMES, LEARNED)
    assert await nearest(bot, "yuzu") == await nearest(command, "yuzu") == ["yuzu peel"]
    await command.remove(NAMES, ["yuzu peel"])
    assert sorted(await nearest(bot, "yuzu peel", limit=3)) == ["bakuchiol", "sodium nitrite"]
    await command.add(NAMES, ["yuzu peel"])
    assert await nearest(bot, "yuzu") == ["yuzu peel"]


async def test_what_was_added_while_it_was_off_is_found_once_it_is_on(semantic, start):
    off = await start(semantic_index=False)
    await off.add(NAMES, LEARNED)
    assert await nearest(off, "yuzu") == []
    assert await nearest(await start(), "yuzu") == ["yuzu peel"]


async def test_a_cold_process_loads_nothing_in_vain(semantic, start):
    index = await start()
    assert await nearest(index, "yuzu") == []
    await index.add(NAMES, LEARNED)
    assert await index.search(NAMES, ["yuzu"], wait=0.05) == [[]]
    assert not index.warm


async def test_work_goes_on_beside_a_process_that_is_then_killed(semantic, start, database):
    index = await start()
    await index.add(NAMES, LEARNED)
    assert await nearest(index, "yuzu") == ["yuzu peel"]
    await index.add(REPAIRS, [*(f"job {number}" for number in range(400)), "piano needs tuning"])
    script = """
import asyncio
from graphs.services import Services
from housecheck.settings import Settings
asyncio.run(Services(Settings()).index.catch_up())
"""
    other = await asyncio.create_subprocess_exec(sys.executable, "-c", script)
    try:
        while other.returncode is None and await embedded(database) == len(LEARNED):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        assert await nearest(index, "yuzu") == ["yuzu peel"]
    finally:
        other.kill()
        await other.wait()
    assert await embedded(database) > len(LEARNED)
    assert await nearest(index, "tune the piano", REPAIRS) == ["piano needs tuning"]
    assert await embedded(database) == len(LEARNED) + 401


async def test_without_the_model_searches_find_nothing_and_catching_up_says_why(start, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    index = await start(semantic_index=True, embedding_folder=tmp_path / "model")
    await index.add(NAMES, LEARNED)
    assert await nearest(index, "yuzu") == []
    assert "Cannot download the embedding model" in await index.catch_up()


async def test_a_stalled_download_holds_nobody_up_and_ends_when_cancelled(start, tmp_path, monkeypatch):
    loop = asyncio.get_running_loop()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", str(10**9))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        index = await start(semantic_index=True, embedding_folder=tmp_path / "model")
        await index.add(NAMES, LEARNED)
        downloading = asyncio.create_task(index.catch_up())
        connection, _ = await loop.sock_accept(silent)
        assert await loop.sock_recv(connection, 4) == b"HEAD"
        assert await nearest(index, "yuzu") == []
        downloading.cancel()
        with connection:
            while await loop.sock_recv(connection, 4096):
                pass
        await asyncio.wait([downloading])
        assert downloading.cancelled()


async def test_a_damaged_model_is_named(semantic, start, tmp_path):
    folder = tmp_path / "model"
    shutil.copytree(Settings().embedding_folder, folder, ignore=shutil.ignore_patterns("*.onnx"))
    (folder / WEIGHTS).write_bytes(b"cut short")
    index = await start(embedding_folder=folder)
    await index.add(NAMES, LEARNED)
    assert await nearest(index, "yuzu") == []
    assert await index.catch_up() == f"The embedding model in {folder} is damaged. Delete that folder."


def test_importing_the_index_loads_no_heavy_library():
    script = (
        "import sys, housecheck.maintenance.similar; print({'qdrant_client', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


async def test_a_server_gets_each_vector_once_and_no_text(server, start):
    first = await start()
    await first.add(NAMES, LEARNED)
    assert await nearest(first, "yuzu") == await nearest(await start(), "yuzu") == ["yuzu peel"]
    assert server.points_sent == len(LEARNED)
    assert "yuzu" not in server.received
    await first.remove(NAMES, ["yuzu peel"])
    assert await nearest(first, "yuzu") != ["yuzu peel"]
    assert [len(points) for points in server.collections.values()] == [len(LEARNED) - 1]


async def test_installations_that_share_a_server_keep_apart(server, start, tmp_path):
    ours, theirs = await start(), await start(home=tmp_path / "elsewhere", DATABASE_URL=None)
    await ours.add(NAMES, LEARNED)
    await theirs.add(NAMES, ["yuzu oil"])
    for _ in range(2):
        assert await nearest(ours, "yuzu oil") == ["yuzu peel"]
        assert await nearest(theirs, "yuzu peel") == ["yuzu oil"]


async def test_a_server_that_lost_its_data_is_refilled_from_sql(server, start, monkeypatch):
    index = await start()
    await index.add(NAMES, LEARNED)
    assert await index.catch_up() is None
    server.collections.clear()
    assert await nearest(index, "yuzu") == []
    after_the_rest(monkeypatch)
    assert await nearest(index, "yuzu") == ["yuzu peel"]


async def test_a_server_that_hangs_is_left_alone_for_a_while(server, start, monkeypatch):
    index = await start()
    await index.add(NAMES, LEARNED)
    await index.catch_up()
    monkeypatch.setattr(index_module, "_QUERY_SECONDS", 0.1)
    server.awake.clear()
    assert await nearest(index, "yuzu") == []
    assert not index.usable
    server.awake.set()


async def test_a_wrong_server_key_is_named_but_not_logged(server, start, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("QDRANT_API_KEY", "mistaken-key")
    problem = await (await start()).catch_up()
    assert problem == "Cannot use Qdrant (status 401). Check QDRANT_URL and QDRANT_API_KEY."
    assert "mistaken-key" not in caplog.text


async def test_only_the_newest_learned_names_stay_in_memory(semantic, start, monkeypatch):
    monkeypatch.setattr(index_module, "NEWEST_NAMES", 2)
    index = await start()

    async def held(index):
        [found] = await index.search(NAMES, ["name"], limit=20, wait=PATIENTLY)
        return {match.text for match in found}

    for number in range(9):
        await index.add(NAMES, [f"name {number}"])
        assert f"name {number}" in (names := await held(index))
        assert min(number + 1, 2) <= len(names) <= 4
    assert await held(await start()) == {"name 7", "name 8"}


def test_the_embedded_qdrant_never_copies_its_matrix_to_grow(semantic, monkeypatch):
    from housecheck.storage.vectors import Vectors

    vectors = Vectors(Settings())
    monkeypatch.delattr("numpy.resize")
    vectors.store("names", {number: vectors.embed(text) for number, text in enumerate(LEARNED)})
    [found] = vectors.nearest("names", [vectors.embed("yuzu")], 10)
    assert (len(found), max(found, key=found.get)) == (3, 1)
