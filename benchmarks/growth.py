"""Count the instructions that the daily commands run, in a usual game and in one ten times its size.

    python -m benchmarks.growth TOOLS_FOLDER

The games and the commands are those of bench_growth.py in that folder. It compares times, but a usual game
takes a few hundredths of a second more than starting up, which is within the noise of a clock. Needs valgrind.
"""

import argparse
import importlib
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

MOST_GROWTH = 12
VALGRIND = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]


def instructions(bench, root, command, size):
    """Of a second run, since the first compiles the templates and fills the store."""
    folder = root / size
    environment = os.environ | {"MODTOOL_CACHE_DIR": str(folder / "store"), "PYTHONHASHSEED": "0"}
    words = [sys.executable, "-m", "modtool", command, *bench.COMMANDS[command]]
    for runner in ([], VALGRIND):
        done = subprocess.run([*runner, *words], cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        if done.returncode or not bench.did_the_work(command, done.stdout, bench.SIZES[size][1]):
            sys.exit(f"{command} failed on the {size} game: {done.stderr}")
    return int(re.search(r"I +refs: +([\d,]+)", done.stderr)[1].replace(",", ""))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools", type=Path, help="the folder that holds bench_growth.py")
    sys.path.append(str(parser.parse_args().tools))
    sys.dont_write_bytecode = True
    bench, too_dear = importlib.import_module("bench_growth"), []
    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor() as pool:
        for size, (players, posts) in bench.SIZES.items():
            bench.write_game(Path(root, size), players, posts)
        print(f"Millions of instructions: {', '.join(bench.SIZES)}; and the growth above start-up")
        for command in bench.COMMANDS:
            start_up, usual, tenfold = pool.map(partial(instructions, bench, Path(root), command), bench.SIZES)
            growth = (tenfold - start_up) / (usual - start_up)
            print(f"  {command:10}{start_up / 1e6:8,.0f}{usual / 1e6:8,.0f}{tenfold / 1e6:8,.0f}{growth:7.1f} times")
            if growth > MOST_GROWTH:
                too_dear.append(command)
    print(f"Over {MOST_GROWTH} times: {', '.join(too_dear) or 'none'}.")
    return int(bool(too_dear))


if __name__ == "__main__":
    sys.exit(main())
