"""python -m tests.simulation"""

import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from tests.simulation.answers import is_approval, questions
from tests.simulation.promises import PROMISES
from tests.simulation.runs import play_seed, shrunk


def _outcome(seed, only):
    began, run = time.process_time(), play_seed(seed, only)
    asked = questions(run.world)
    approvals = sum(map(is_approval, asked))
    counts = Counter(phases=len(run.world.phases), texts=len(run.world.texts), seconds=time.process_time() - began)
    counts.update(approvals=approvals, questions=len(asked) - approvals, games_with_one=len(asked) > approvals)
    counts.update(ruled=sum(phase.is_ruled for phase in run.world.phases.values()))
    return seed, run.broken and (run.broken.kind, str(run.broken)), counts


def _search(seeds, jobs, only):
    total, breaches = Counter(), defaultdict(list)
    with ProcessPoolExecutor(jobs) as pool:
        for seed, broken, counts in pool.map(partial(_outcome, only=only), seeds):
            total.update(counts)
            if broken:
                breaches[broken[0]].append(seed)
                click.echo(f"Seed {seed}: {broken[1][:200]}")
    for kind, found in sorted(breaches.items()):
        click.echo(f"{len(found):4}  {kind}: {' '.join(map(str, found[:8]))}")
    click.echo(
        f"Seeds {seeds[0]} to {seeds[-1]}: {sum(map(len, breaches.values()))} of {len(seeds)} broke a promise.\n"
        f"{total['phases']} phases and {total['texts']} texts, in {total['seconds']:.0f} CPU seconds.\n"
        f"The moderator was asked {total['questions']} questions, in {total['games_with_one']} games, "
        f"and for {total['approvals']} approvals. They had to guess in {total['ruled']} phases."
    )
    return not breaches


def _tell(seed, only, shrinks, width):
    run = play_seed(seed, only)
    run = shrunk(run) if run.broken and shrinks else run
    for line in run.world.log:
        click.echo(line if len(line) <= width or "\n" in line else f"{line[:width]}...")
    click.echo(f"\nplay({run.setting}, {run.steps})\n\n{run.broken or 'Every promise was kept.'}")
    return not run.broken


@click.command()
@click.option("--seeds", type=click.IntRange(1), default=20, show_default=True, help="How many seeds to play.")
@click.option("--from", "first", type=int, help="The first of them. [default: a fresh one]")
@click.option("--jobs", type=click.IntRange(1), help="How many to play at once. [default: one for each core]")
@click.option("--seed", type=int, help="Replay this one, and tell its story.")
@click.option("--shrink/--whole", default=True, help="Whether a story that breaks a promise is shrunk first.")
@click.option("--width", type=click.IntRange(40), default=240, show_default=True, help="Where its lines are cut.")
@click.option("--only", type=click.Choice(PROMISES), help="Check this promise alone.")
def main(seeds, first, jobs, only, seed, shrink, width):
    """Play simulated games, and check the five promises. Exits with 1 if one is broken."""
    first = random.randrange(10**9) if first is None else first
    is_kept = _search(range(first, first + seeds), jobs, only) if seed is None else _tell(seed, only, shrink, width)
    sys.exit(not is_kept)


if __name__ == "__main__":
    main()
