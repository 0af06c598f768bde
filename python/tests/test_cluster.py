import os
import pickle
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import percert
import psutil
import pytest
from distributed import Client, LocalCluster
from percert.cluster import SweepError, census, sweep


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address=None,
            local_directory=tmp_path_factory.mktemp("dask"),
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_workers_are_separate_processes_on_loopback(client):
    pids = {os.getpid(), *client.run(os.getpid).values()}
    assert len(pids) == 3
    connections = [
        connection for pid in pids for connection in psutil.Process(pid).net_connections()
    ]
    assert {connection.laddr.ip for connection in connections} == {"127.0.0.1"}


def test_results_are_in_order(client):
    quotas = range(1, 13)
    games = [f"game:[{quota};4,4,4,2,2,1]" for quota in quotas]
    results = sweep(client, percert.integerize, games, minimize="max")
    assert [r.weights for r in results] == [
        percert.integerize(game, minimize="max").weights for game in games
    ]
    assert results[-1].verify().verdict == "accepted"


def test_sweep_accepts_several_lists_and_a_dask_keyword(client):
    two_bit_inputs = [[0, 0], [0, 1], [1, 0], [1, 1]]
    labels = [[0, 0, 0, 1], [0, 1, 1, 0]]
    runs = sweep(client, percert.backprop, [two_bit_inputs] * 2, labels, batch_size=2, max_epochs=3)
    assert [run.layers for run in runs] == [
        percert.backprop(two_bit_inputs, y, batch_size=2, max_epochs=3).layers for y in labels
    ]
    assert sweep(client, percert.separable, []) == []
    with pytest.raises(percert.InputError, match=r"\[1, 2\]"):
        sweep(client, percert.separable, [two_bit_inputs], labels)


def test_failure_reports_its_argument_and_keeps_other_results(client):
    with pytest.raises(
        SweepError, match=r"1 of 3.*index 1.*separable\('hex:zz'\)"
    ) as exception_info:
        sweep(client, percert.separable, ["hex:e8", "hex:zz", "hex:96"])
    error = pickle.loads(pickle.dumps(exception_info.value))
    first_result, failed_result, last_result = error.results
    assert (first_result.verdict, failed_result, last_result.verdict) == (
        "separable",
        None,
        "not-separable",
    )
    assert isinstance(error.failures[1], percert.InputError)


def test_calls_on_a_worker_use_one_thread(client):
    def get_default_thread_count(_):
        return percert.cluster.default_thread_count.get()

    assert sweep(client, get_default_thread_count, [0]) == [1]
    assert client.submit(get_default_thread_count, 0).result() is None


def test_merged_shards_equal_the_census(client):
    merged_result = census(client, 6, minimize="max")
    assert (merged_result.functions, merged_result.classes, merged_result.largest_objective) == (
        15028134,
        1113,
        9,
    )


def test_census_recovers_from_a_killed_worker(client, tmp_path):
    def install_blocking_census():
        """Block the first shard that starts after four others, so that the kill interrupts it."""
        from percert import _search

        original_census = _search.census

        def run_blocking_census(inputs, shard, **options):
            with (tmp_path / "starts").open("a") as start_log:
                start_log.write(f"{shard[0]}\n")
            if len(list(tmp_path.glob("shard-*"))) >= 4:
                try:
                    (tmp_path / "blocked").symlink_to(f"{os.getpid()} {shard[0]}")
                    time.sleep(60)
                except FileExistsError:
                    pass
            return original_census(inputs, shard=shard, **options)

        _search.census = run_blocking_census

    client.run(install_blocking_census)
    with ThreadPoolExecutor() as pool:
        merged_result = pool.submit(census, client, 8, shards=16, resume=tmp_path)
        while not (tmp_path / "blocked").is_symlink() and not merged_result.done():
            time.sleep(0.01)
        pid, shard = map(int, str((tmp_path / "blocked").readlink()).split())
        assert pid in client.run(os.getpid).values()
        assert 4 <= len(list(tmp_path.glob("shard-*"))) < 16
        assert not merged_result.done()
        os.kill(pid, signal.SIGKILL)
        result = merged_result.result(timeout=50)
    assert (result.functions, result.classes) == (17561539552946, 2730166)
    assert (tmp_path / "starts").read_text().split().count(str(shard)) == 2


def test_resume_requires_a_shard_count(client, tmp_path):
    with pytest.raises(percert.InputError, match="shards="):
        census(client, 5, resume=tmp_path)
