"""Each of our solvers and integrators, asked for by name, beside its like."""

import math
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import problems
from contestants import IAS15, Ours, Rebound, Result, barnes_hut, exact_pulls, particular, taylor
from problems import LIGHT_SPEED, Body, energy_error, position_error
from table import Measure, Table

# Short enough that no cloud from rest has a pass that it cannot follow.
STEP = 2.0**-16


def verlet(
    bodies: list[Body], steps: int, ours: Ours, threads: int = 1, solver: str = "direct"
) -> Result:
    """One step's time. The run's first evaluation of the forces is charged to it too."""
    physics = {"integrator": "verlet", "step": STEP, "solver": solver}
    return Result(ours.run(bodies, steps * STEP, threads, **physics).seconds / steps)


def leapfrog(bodies: list[Body], steps: int, _: Ours) -> Result:
    return Rebound("", "leapfrog", STEP).run(bodies, steps * STEP).per(steps)


def pulls(ours: Ours, bodies: list[Body], solver: str) -> list[Body]:
    """From rest, one step of Euler's method with h = 1 leaves the accelerations as velocities."""
    return ours.run(bodies, 1, integrator="euler", step=1, solver=solver).bodies


def force_error(bodies: list[Body]) -> Measure:
    """The rms relative error of 1,000 bodies' accelerations, which their velocities hold."""
    sample = range(0, len(bodies), len(bodies) // 1_000)
    exact = exact_pulls(bodies, sample)

    def error(result: Result) -> float:
        pairs = zip(sample, exact, strict=True)
        errors = [math.dist(result.bodies[i].velocity, a) / math.hypot(*a) for i, a in pairs]
        return math.hypot(*errors) / math.sqrt(len(errors))

    return error


def direct(table: Table, peer: Path) -> None:
    bodies, work = problems.cloud(2_000), "`direct`, 2,000 bodies, a step"
    double = partial(verlet, bodies, 300)
    table.row(work, "REBOUND", double, partial(leapfrog, bodies, 20))
    table.row(work, "`particular` f64", double, lambda _: Result(particular(peer, bodies)[0]))
    table.row(
        "`direct-f32`, the same",
        "`particular` f32",
        partial(verlet, bodies, 600, solver="direct-f32"),
        lambda _: Result(particular(peer, bodies)[1]),
    )


def small_steps(table: Table) -> None:
    for count, steps in [(3, 2_000_000), (10, 600_000), (128, 8_000)]:
        bodies = problems.star_with_planets(count)
        table.row(
            f"`verlet`, {count} bodies, a step",
            "REBOUND leapfrog",
            partial(verlet, bodies, 3 * steps),
            partial(leapfrog, bodies, steps),
        )


def tree(table: Table) -> None:
    def row(bodies: list[Body]) -> None:
        found = pulls(table.ours[0], bodies, "tree")
        table.row(
            f"`tree`, Plummer sphere of {len(bodies):,}, a step (force)",
            "pytreegrav",
            lambda ours: replace(verlet(bodies, 16, ours, solver="tree"), bodies=found),
            lambda _: barnes_hut(bodies),
            force_error(bodies),
        )

    for count in [100_000, 1_000_000]:
        row(problems.plummer(count))


def threads(table: Table, cores: set[int]) -> None:
    one_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    for solver, bodies in [("direct", problems.cloud(8_192)), ("tree", problems.plummer(100_000))]:
        table.row(
            f"`{solver}`, {len(bodies):,} bodies, two threads, a step",
            "one thread",
            partial(verlet, bodies, 40, threads=2, solver=solver),
            partial(verlet, bodies, 40, threads=1, solver=solver),
            only=table.ours[0].simd,
        )
    os.sched_setaffinity(0, one_core)


def gauss(table: Table) -> None:
    planets = table.ours[0].eight_planets()
    for name, peer in [("IAS15", IAS15.run), ("heyoka", taylor)]:
        table.row(
            "`gauss`, Sun and eight planets, 1,000 years (energy)",
            name,
            lambda ours: ours.run(planets, 1_000),
            lambda _, peer=peer: peer(planets, 1_000),  # type: ignore[misc]
            lambda end: energy_error(planets, end.bodies),
        )

    def classic(work: str, bodies: list[Body], duration: float) -> None:
        exact = taylor(bodies, duration, extended=True).bodies
        table.row(
            f"`gauss`, {work} (position)",
            "IAS15",
            lambda ours: ours.run(bodies, duration),
            lambda _: IAS15.run(bodies, duration),
            lambda end: position_error(exact, end.bodies),
        )

    classic("Pythagorean problem to t = 100", problems.pythagorean(), 100)
    classic("Pleiades to t = 3", problems.pleiades(), 3)
    asteroids = problems.circles(100, planets[0].mass, 0.0, (2.1, 3.3))
    classic("planets and 100 asteroids, 50 years", planets + asteroids, 50)

    sky = table.ours[0].solar_system()
    table.row(
        "`gauss`, planets, Moon and relativity, 20 years",
        "IAS15, `gr_full`",
        # In au and years, light has another speed than the engine's.
        lambda ours: ours.run(sky, 20, relativity=(299_792_458.0 / LIGHT_SPEED) ** 2),
        lambda _: replace(IAS15, relativity="gr_full").run(sky, 20),
    )


def wisdom_holman(table: Table) -> None:
    planets, step = table.ours[0].eight_planets(), 5 / 365.25

    def row(work: str, bodies: list[Body], peer: Rebound, steps: int) -> None:
        physics = {"integrator": "wisdom-holman", "step": step}
        table.row(
            f"`wisdom-holman`, {work} (energy)",
            peer.name,
            lambda ours: ours.run(bodies, steps * step, 1, **physics).per(steps),
            lambda _: peer.run(bodies, steps * step).per(steps),
            lambda end: energy_error(planets, end.bodies[: len(planets)]),
            only="avx512" if peer.integrator == "whfast512" else None,
        )

    whfast = Rebound("WHFast", "whfast", step, {"safe_mode": 0})
    for peer in [whfast, Rebound("WHFast512", "whfast512", step)]:
        row("eight planets, a 5-day step", planets, peer, 1_000_000)
    # WHFast512 needs a fifth of our step to come within ten times our error.
    exact = taylor(planets, 1_000, extended=True).bodies
    table.row(
        "`wisdom-holman`, the same for 1,000 years (position)",
        "WHFast512, a 1-day step",
        lambda ours: ours.run(planets, 1_000, integrator="wisdom-holman", step=step),
        lambda _: Rebound("", "whfast512", step / 5).run(planets, 1_000),
        lambda end: position_error(exact, end.bodies),
        only="avx512",
    )
    belt = problems.belt(10_000, planets[0].mass)
    row("with 10,000 massless asteroids, a step", planets + belt, whfast, 1_000)
