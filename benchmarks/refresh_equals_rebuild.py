"""Changes a copy of a corpus at random, and compares each refresh with a fresh build.

python benchmarks/refresh_equals_rebuild.py CORPUS [--nights 2] [--share 0.02] [--seed 0]
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import msgspec

from corpusmap_pipeline import build, open_map
from corpusmap_pipeline.digests import of_file

EDITABLE = {".md", ".rst", ".txt", ".jsonl", ".mbox"}
QUESTIONS = 50


def files_of(root: Path) -> list[Path]:
    inner = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    return sorted(root / path for path in inner if not any(p[0] == "." for p in path.parts))


def change(corpus: Path, share: float, rng: random.Random) -> None:
    files = files_of(corpus)
    chosen = rng.sample(files, min(len(files), max(5, int(share * len(files)))))
    # Large files are edited and small ones deleted, so that most of the corpus stays.
    for turn, path in enumerate(sorted(chosen, key=os.path.getsize)):
        other, before = path.with_stem(f"{path.stem}-{rng.randrange(10**6)}"), path.stat()
        match 5 * turn // len(chosen):
            case 0:
                path.unlink()
            case 1:
                path.rename(other)
            case 2:
                shutil.copy(path, other)
            case 3 if path.suffix in EDITABLE:
                path.write_bytes(path.read_bytes().replace(b" the ", b" Zed ", 20))
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            case 4 if path.suffix in EDITABLE:
                lines = path.read_bytes().splitlines(keepends=True)
                path.write_bytes(b"".join(line for line in lines if rng.random() > 0.1))


def state(root: Path, questions: list[str]) -> dict[str, object]:
    opened = open_map(root)
    files = {str(path.relative_to(root)): of_file(path) for path in files_of(root)}
    return {**files, **{f"search: {each}": opened.search(each) for each in questions}}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--nights", type=int, default=2)
    parser.add_argument("--share", type=float, default=0.02, help="of the files, changed a night")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        corpus, kept, fresh, config, catalog = (
            Path(folder, name) for name in ("corpus", "kept", "fresh", "none.toml", "types.yaml")
        )
        shutil.copytree(args.corpus, corpus, copy_function=shutil.copyfile)
        for inner, _, _ in os.walk(corpus):
            os.chmod(inner, 0o700)
        config.touch()
        build(corpus, kept, config)
        for night in range(1, args.nights + 1):
            change(corpus, args.share, rng)
            changes = build(corpus, kept, config, allow_deletions=True).changes
            opened = open_map(kept)
            catalog.write_bytes(msgspec.yaml.encode({"types": opened.table("catalog").to_dicts()}))
            shutil.rmtree(fresh, ignore_errors=True)
            build(corpus, fresh, config, catalog=catalog)
            query = f"SELECT title || ' ' || opening FROM documents ORDER BY doc LIMIT {QUESTIONS}"
            questions = opened.sql(query).to_series().to_list()
            one, other = state(kept, questions), state(fresh, questions)
            print(f"Night {night}:", ", ".join(f"{n:,} {what}" for what, n in changes.items()))
            if differing := sorted(n for n in one | other if one.get(n) != other.get(n)):
                print(f"{len(differing):,} differ:", *differing[:20], sep="\n  ")
                return 1
            print(f"  {len(one):,} files and search results are identical")
    return 0


if __name__ == "__main__":
    sys.exit(main())
