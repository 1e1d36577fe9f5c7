"""Jobs that a dynamicist would bring, with our default settings, beside REBOUND at its best.

The likely settings of REBOUND each run once, and standard error shows how each did. The peer is the
fastest whose error is at most ten times ours, or if there is none, the most accurate. People often
settle for a rougher method, so the fastest that is `enough` for the job gets a row too, beside our
own rougher settings.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

from contestants import IAS15, Ours, Rebound, Result, crowd_energy, taylor
from problems import Body, energy_error, position_error
from table import Measure, Table, show

SUN = 4 * math.pi**2
EARTH = 3e-6 * SUN
BS = Rebound("BS", "bs", options={"eps_abs": 1e-13, "eps_rel": 1e-13})


@dataclass
class Job:
    work: str
    bodies: list[Body]
    duration: float
    error: Measure
    rivals: list[Rebound]
    # What belongs to the problem, and no choice of method.
    physics: dict[str, Any] = field(default_factory=dict)
    # The error that the job can bear, and our settings for that.
    enough: float = 0.0
    rough: dict[str, Any] = field(default_factory=dict)

    def enter(self, table: Table) -> None:
        def ours(program: Ours, **settings: Any) -> Result:
            return program.run(self.bodies, self.duration, **self.physics, **settings)

        def trial(name: str, result: Result) -> tuple[float, float]:
            error = self.error(result)
            print(f"    {name}: {show(result.seconds)}, error {error:.1e}", file=sys.stderr)
            return result.seconds, error

        def row(work: str, most: float, settings: dict[str, Any]) -> None:
            fit = [(seconds, rival) for rival, seconds, error in trials if error <= most]
            ranked = fit or [(error, rival) for rival, _, error in trials]
            peer = min(ranked, key=lambda entry: entry[0])[1]
            table.row(
                work,
                peer.name,
                lambda program: ours(program, **settings),
                lambda _: peer.run(self.bodies, self.duration),
                self.error,
            )

        own = trial("ours", ours(table.ours[0]))[1]
        trials = [(r, *trial(r.name, r.run(self.bodies, self.duration))) for r in self.rivals]
        row(self.work, 10 * own, {})
        if self.enough:
            flags = " ".join(f"--{key} {value}" for key, value in self.rough.items())
            row(f"the same, `{flags}`" if flags else "the same", self.enough, self.rough)


def build(ours: Ours, bodies: list[dict[str, Any]], *populations: dict[str, Any]) -> list[Body]:
    """The bodies of a scene, about their barycentre. Angles are in degrees."""
    scene = {"physics": {"G": 1}, "bodies": bodies, "populations": populations}
    built = ours.run_scene(scene, 0).bodies
    total = sum(body.mass for body in built)
    for key in ["position", "velocity"]:
        for axis in range(3):
            mean = sum(body.mass * getattr(body, key)[axis] for body in built) / total
            for body in built:
                getattr(body, key)[axis] -= mean
    return built


def named(bodies: list[Body]) -> list[dict[str, Any]]:
    return [{"name": f"B{index}", **vars(body)} for index, body in enumerate(bodies)]


def orbiting(mass: float, around: str | list[str], name: str, **orbit: float) -> dict[str, Any]:
    return {"name": name, "mass": mass, "orbit": {"around": around, **orbit}}


def largest_error(bodies: list[Body], duration: float) -> Measure:
    exact = taylor(bodies, duration, extended=True).bodies
    return lambda end: position_error(exact, end.bodies)


def typical_error(bodies: list[Body], duration: float) -> Measure:
    """The median error in position of the last 15 bodies, which are massless."""
    exact = taylor([b for b in bodies if b.mass] + bodies[-15:], duration, extended=True).bodies
    return lambda end: median(
        math.dist(a.position, b.position)
        for a, b in zip(exact[-15:], end.bodies[-15:], strict=True)
    )


def maps(period: float, *counts: int, swarm: bool = False) -> list[Rebound]:
    """REBOUND's symplectic maps, at so many steps to the shortest orbit.

    WHCKL is left out for a swarm, whose square it costs.
    """
    kinds: list[tuple[str, str, dict[str, Any]]] = [
        ("WHFast", "whfast", {"corrector": 11}),
        ("WHCKL", "whfast", {"corrector": 17, "kernel": "LAZY"}),
        ("SABA(10,6,4)", "saba", {"type": "10_6_4"}),
    ]
    return [
        Rebound(f"{name}, P/{count}", integrator, period / count, {"safe_mode": 0, **options})
        for count in counts
        for name, integrator, options in kinds
        if not (swarm and name == "WHCKL")
    ]


def hybrids(period: float, *counts: int) -> list[Rebound]:
    kinds = [("MERCURIUS", {"safe_mode": 0}), ("TRACE", {})]
    return [
        Rebound(f"{name}, P/{count}", name.lower(), period / count, options)
        for count in counts
        for name, options in kinds
    ]


def giants(ours: Ours) -> list[Body]:
    planets = ours.eight_planets()
    return [planets[0], *planets[5:]]


def outer_planets(ours: Ours) -> Job:
    bodies = build(ours, named(giants(ours)))
    work, rivals = "The four giants, 100,000 years (position)", maps(11.86, 20, 50, 200)
    error = largest_error(bodies, 1e5)
    rough = {"integrator": "wisdom-holman"}
    return Job(work, bodies, 1e5, error, [IAS15, BS, *rivals], enough=1e-2, rough=rough)


def resonant_chain(ours: Ours) -> Job:
    periods = [1.5109, 2.4219, 4.0492, 6.1010, 9.2075, 12.3524, 18.7729]
    planets = [
        orbiting(EARTH, "Star", f"P{k}", period=days / 365.25, e=0.005, mean_anomaly=137.0 * k)
        for k, days in enumerate(periods)
    ]
    bodies = build(ours, [{"name": "Star", "mass": 0.09 * SUN}, *planets])
    work, rivals = "Seven close planets, 20 years (position)", maps(1.51 / 365.25, 20, 50, 200)
    error = largest_error(bodies, 20)
    rough = {"integrator": "wisdom-holman"}
    return Job(work, bodies, 20, error, [IAS15, BS, *rivals], enough=1e-4, rough=rough)


def kozai(ours: Ours) -> Job:
    planet = orbiting(1e-3 * SUN, "Star", "Planet", a=1, e=0.05, peri=90)
    companion = orbiting(SUN, ["Star", "Planet"], "Companion", a=15, e=0.3, i=85)
    bodies = build(ours, [{"name": "Star", "mass": SUN}, planet, companion])
    work = "Kozai cycles to e = 0.99, 10,000 years (energy)"
    return Job(work, bodies, 1e4, lambda end: energy_error(bodies, end.bodies), [IAS15, BS])


def moons(ours: Ours) -> Job:
    days_and_masses = [(1.769, 0.015), (3.551, 0.008), (7.155, 0.025), (16.69, 0.018)]
    four = [
        orbiting(mass * EARTH, "B1", f"M{k}", period=days / 365.25, mean_anomaly=100.0 * k)
        for k, (days, mass) in enumerate(days_and_masses)
    ]
    bodies = build(ours, [*named(giants(ours)), *four])
    work = "The giants and Jupiter's four moons, 30 years (position)"
    return Job(work, bodies, 30, largest_error(bodies, 30), [IAS15, BS])


def kuiper_belt(ours: Ours) -> Job:
    belt = {"kind": "belt", "count": 1_000, "a": [35, 50], "e": [0, 0.3], "i": [0, 20]}
    bodies = build(ours, named(giants(ours)), belt)
    work = "1,000 Kuiper belt objects, 3,000 years (median position)"
    rivals = [*maps(11.86, 10, 20, swarm=True), *hybrids(11.86, 20)]
    return Job(work, bodies, 3e3, typical_error(bodies, 3e3), rivals)


def comets(ours: Ours) -> Job:
    belt = {"kind": "belt", "count": 1_000, "a": [10, 30], "e": [0.8, 0.97], "i": [0, 180]}
    bodies = build(ours, named(giants(ours)), belt)
    work = "1,000 comets among the giants, 100 years (median position)"
    rivals = [IAS15, *maps(11.86, 200, 500, swarm=True)]
    return Job(work, bodies, 100, typical_error(bodies, 100), rivals)


def circumbinary_disc(ours: Ours) -> Job:
    stars = [{"name": "A", "mass": 0.69 * SUN}, orbiting(0.2 * SUN, "A", "B", a=0.22, e=0.16)]
    disc = {"kind": "belt", "count": 1_000, "around": ["A", "B"], "a": [0.8, 4], "i": [0, 3]}
    bodies = build(ours, stars, disc)
    work = "A disc of 1,000 about a binary, 10 years (median position)"
    rivals = [IAS15, BS, *maps(0.11, 20, swarm=True)]
    rough = {"tolerance": 1e-6}
    return Job(work, bodies, 10, typical_error(bodies, 10), rivals, enough=1e-6, rough=rough)


def accretion(ours: Ours) -> Job:
    disc = {"kind": "belt", "count": 1_000, "mass": 3 * EARTH, "a": [0.7, 1.5], "e": [0, 0.02]}
    bodies = build(ours, [{"name": "Sun", "mass": SUN}], {**disc, "i": [0, 0.5]})
    bodies = [replace(body, radius=1e-4) for body in bodies]
    merging = {"collision": "direct", "collision_resolve": "merge", "track_energy_offset": 1}
    rivals = [rival.having(**merging) for rival in [IAS15, *hybrids(0.59, 30)[1:]]]
    work = "1,000 planetesimals that merge, 2 years (energy)"
    return Job(work, bodies, 2, lambda end: end.drift, rivals)


def crowd_error(bodies: list[Body], softening: float = 0.0) -> Measure:
    start = crowd_energy(bodies, softening)
    return lambda end: abs(crowd_energy(end.bodies, softening) / start - 1)


def open_cluster(ours: Ours) -> Job:
    sphere = {"kind": "plummer", "count": 256, "mass": 1, "scale": 0.59, "softening": 0}
    bodies = build(ours, [], sphere)
    work = "A cluster of 256 points, a crossing time (energy)"
    return Job(work, bodies, 2.8, crowd_error(bodies), [IAS15, BS])


def galaxy(ours: Ours) -> Job:
    sphere = {"kind": "plummer", "count": 20_000, "mass": 1, "scale": 0.59, "softening": 0.05}
    bodies = build(ours, [], sphere)
    tree = {"softening": 0.05, "root_size": 100, "gravity": "tree", "opening_angle2": 0.25}
    rivals = [Rebound(f"tree, step {h}", "leapfrog", h).having(**tree) for h in [0.05, 0.025]]
    work, physics = (
        "A softened sphere of 20,000, to t = 0.5 (energy)",
        {"softening": {"plummer": 0.05}},
    )
    return Job(work, bodies, 0.5, crowd_error(bodies, 0.05), rivals, physics)


def dense_ring(ours: Ours) -> Job:
    ring = {"kind": "belt", "count": 2_000, "mass": 1e-7, "a": [1, 1.05], "e": [0, 0.01]}
    bodies = build(ours, [{"name": "Planet", "mass": 1}], {**ring, "i": [0, 0.3]})
    bodies = [replace(body, radius=1e-3) for body in bodies]
    tree = {"root_size": 4, "gravity": "tree", "collision": "tree", "opening_angle2": 0.25}
    rivals = [
        Rebound(f"tree, P/{count}", "leapfrog", math.tau / count).having(
            **tree, collision_resolve="hardsphere"
        )
        for count in [200, 500]
    ]
    work, physics = "A ring of 2,000 that bounce, an orbit (energy)", {"collisions": "elastic"}
    return Job(work, bodies, math.tau, crowd_error(bodies), rivals, {**physics, "restitution": 1})


JOBS: list[Callable[[Ours], Job]] = [
    outer_planets,
    resonant_chain,
    kozai,
    moons,
    kuiper_belt,
    comets,
    circumbinary_disc,
    accretion,
    open_cluster,
    galaxy,
    dense_ring,
]
