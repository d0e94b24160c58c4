"""Builds generated corpora of growing size, searches each, changes 1% and refreshes.

    python benchmarks/scale.py 10000 100000 1000000
    python benchmarks/scale.py 10000 --audiences 10

Run it on an idle machine. A million documents need about 40 GB in the temporary folder.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

import generate
from measure import corpusmap, python
from speed import seconds, spread

from corpusmap_pipeline import open_map
from corpusmap_pipeline.digests import SETTLING_NS

# The bytes of the corpus that a build reads, by the sizes of the files that Python opens in it.
BYTES_READ = """
import os, sys
from corpusmap_pipeline import build
corpus, sizes = os.path.realpath(sys.argv[1]) + os.sep, []
def note(event, arguments):
    if event == "open" and not isinstance(arguments[0], int):
        path = os.path.realpath(os.fsdecode(arguments[0]))
        if path.startswith(corpus) and os.path.isfile(path):
            sizes.append(os.path.getsize(path))
sys.addaudithook(note)
build(None, sys.argv[2])
print(sum(sizes))
"""
# What the nightly schedule runs: the maps of everybody and of each audience, in one job.
NIGHTLY = """
import sys
from corpusmap_pipeline.runs.process import tune_for_building
tune_for_building()
from corpusmap_pipeline import definitions
from corpusmap_pipeline.orchestration.instance import open_instance
from corpusmap_pipeline.orchestration.job import QUIET
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.storage.staging import claim
project = locate(None, sys.argv[1] + "/corpus-map", sys.argv[1] + "/corpusmap.toml")
claim(project.folder)
job = definitions.definitions(project).resolve_job_def(definitions.JOB)
with open_instance(project) as instance:
    job.execute_in_process(QUIET, instance)
"""


def stage_times(folder):
    """The seconds that each asset took in the last run, as Dagster recorded them."""
    import dagster as dg

    with dg.DagsterInstance.from_config(str(folder / ".corpusmap" / "dagster")) as instance:
        steps = instance.get_run_step_stats(instance.get_runs(limit=1)[0].run_id)
    return ", ".join(f"{s.step_key} {s.end_time - s.start_time:.1f}" for s in steps if s.end_time)


def report(documents, scratch):
    corpus, folder = scratch / "corpus", scratch / "map"
    generate.generate(corpus, documents, 0)
    size = sum(path.stat().st_size for path in corpus.rglob("*") if path.is_file())
    os.sync()  # so that the generator's writes are not charged to the build
    whole = corpusmap("build", corpus, "--map", folder)
    print(f"{documents:,} documents, {size / 1e6:,.0f} MB")
    print(f"  build: {whole}, {1000 * whole.wall / documents:.2f} ms a document")
    print(f"    {stage_times(folder)}", flush=True)
    search(corpus, folder)
    generate.change(corpus, 0.01, 1)
    refresh(folder, whole, "after a 1% change")
    generate.add(corpus, documents // 100)
    refresh(folder, whole, "after 1% of new documents")
    read = int(python(BYTES_READ, corpus, folder).output)
    print(f"  nothing changed: {corpusmap('build', '--map', folder)}")
    print(f"    it reads {read:,} bytes of the corpus, {read / size:.2%}", flush=True)


def refresh(folder, whole, label):
    os.sync()
    time.sleep(SETTLING_NS / 1e9)  # a file that has only just changed is read by the next run too
    measured = corpusmap("build", "--map", folder)
    print(f"  {label}: {measured}, {measured.against(whole)}")
    print(f"    {stage_times(folder)}", flush=True)


def evict_index(folder):
    """Drop the search index from the system's file cache, as a restart does."""
    for path in folder.glob(".corpusmap/data/*.arrays"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def search(corpus, folder):
    lines = generate.questions(corpus, 200, 0).read_text().splitlines()
    asked = [json.loads(line)["text"] for line in lines]
    evict_index(folder)
    first, *whole = (corpusmap("search", "--map", folder, "--", each).wall for each in asked[:21])
    print(f"  a whole search process, with none of the index in memory: {first:.2f} s")
    print(f"  the next twenty: {spread(whole)}")
    opened = open_map(folder)
    for question in asked[:100]:
        opened.search(question)
    times = [seconds(opened.search, each) for each in asked[100:]]
    print(f"  warm search, new questions: {spread(times)}", flush=True)


def audiences(documents, count, scratch):
    """Time `count` maps against one. Each but everybody's also holds one team's minutes."""
    corpus = scratch / "corpus"
    generate.generate(corpus, documents, 0)
    teams = sorted(path.name for path in (corpus / "minutes").iterdir())[: count - 1]
    rules = ", ".join(f'"minutes/{team}/" = ["{team}"]' for team in teams)
    source = f'[sources.all]\npath = "../corpus"\nrestrict = {{ {rules} }}\n'
    named = "".join(f'[audiences.{team}]\ngroups = ["{team}"]\n' for team in teams)
    costs = []
    for name, settings in ("one", source), ("many", source + named):
        (scratch / name).mkdir()
        (scratch / name / "corpusmap.toml").write_text(settings)
        costs.append(python(NIGHTLY, scratch / name))
    one, many = costs
    print(f"{documents:,} documents, one audience: {one}")
    print(f"  {len(teams) + 1} audiences: {many}, {many.against(one)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--audiences", type=int, metavar="N", help="time N maps against one")
    args = parser.parse_args()
    for each in args.sizes:
        with tempfile.TemporaryDirectory() as temporary:
            if args.audiences:
                audiences(each, args.audiences, Path(temporary))
            else:
                report(each, Path(temporary))
