//! Seeded random sequences of commands, against the laws that hold whatever is done.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use universe_engine::quantity::Duration;
use universe_engine::{Body, BodyId, Collisions, DVec3, IntegratorKind, Physics, Time};
use universe_sim::simulation::{
    Aim, Command, Edit, Element, Motion, Patch, Plot, Reference, Simulation, TrailSettings,
};
use universe_sim::spawn::Place;

use crate::{FALLING, bits, start};

/// Draws commands. Its ids are all that it has ever seen, so many are stale.
struct Monkey {
    random: ChaCha8Rng,
    ids: Vec<BodyId>,
}

impl Monkey {
    fn id(&mut self) -> BodyId {
        *self.ids.choose(&mut self.random).unwrap()
    }

    fn vector(&mut self) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.random.random_range(-1.0..1.0)))
    }

    fn edit(&mut self, physics: &Physics) -> Edit {
        let body = Body {
            mass: self.random.random_range(-0.1_f64..0.5).max(0.0),
            radius: 0.1,
            ..Body::default()
        };
        match self.random.random_range(0..16) {
            0..3 => Edit::Add(
                body,
                Place::At {
                    position: self.vector(),
                    velocity: self.vector(),
                },
            ),
            3..5 => Edit::Add(
                body,
                Place::Orbit {
                    around: self.id(),
                    distance: None,
                },
            ),
            5..7 => Edit::Update(
                self.id(),
                Patch {
                    motion: Some(Motion::Velocity(
                        self.random.random_range(0..3),
                        self.vector().x,
                    )),
                    ..Patch::default()
                },
            ),
            7 => Edit::Update(
                self.id(),
                Patch {
                    mass: Some(self.vector().x),
                    ..Patch::default()
                },
            ),
            8 => Edit::Update(
                self.id(),
                Patch {
                    color: Some(self.random.random()),
                    ..Patch::default()
                },
            ),
            9 => Edit::Duplicate(self.id()),
            10 => Edit::Delete(self.id()),
            11 => Edit::DeleteAll,
            _ => Edit::Physics(Physics {
                integrator: *IntegratorKind::ALL.choose(&mut self.random).unwrap(),
                collisions: *[Collisions::Merge, Collisions::Elastic]
                    .choose(&mut self.random)
                    .unwrap(),
                step: Some(Duration(0.004)),
                ..physics.clone()
            }),
        }
    }

    fn command(&mut self, simulation: &Simulation) -> Command {
        self.ids.extend(simulation.world().bodies().ids());
        match self.random.random_range(0..20) {
            0..6 => self.edit(simulation.world().physics()).into(),
            6..12 => Command::RunFor(f64::from(self.random.random_range(-8..16)) / 8.0),
            12 => Command::Scrub((f64::from(self.random.random_range(-8..32)) / 8.0).into()),
            13 | 14 => Command::Undo,
            15 => Command::Redo,
            16 => Command::Reset,
            17 => Command::Reverse(self.random.random()),
            _ => Command::Step,
        }
    }

    /// A command that must leave the physics alone.
    fn look(&mut self) -> Command {
        match self.random.random_range(0..5) {
            0 => Command::Forecast(Some(Aim::Body(self.id()))),
            1 => Command::Forecast(None),
            2 => Command::Plot(vec![
                Plot::Distance(self.id(), self.id()),
                Plot::Element(self.id(), Element::SemiMajorAxis),
            ]),
            3 => Command::Follow(vec![self.id()]),
            _ => Command::Trails(TrailSettings {
                density: self.random.random_range(0.0..100.0),
                ..TrailSettings::default()
            }),
        }
    }

    fn inspect(&mut self, simulation: &mut Simulation) {
        let snapshot = simulation.snapshot();
        let bodies = &snapshot.bodies;
        assert!(snapshot.timeline.start <= snapshot.time && snapshot.time <= snapshot.timeline.end);
        assert!(snapshot.balance.drift.energy.is_finite());
        assert!(
            snapshot
                .heir(self.id())
                .is_none_or(|heir| bodies.index_of(heir).is_some())
        );
        assert_eq!(snapshot.trailed().collect::<Vec<_>>(), bodies.ids());
        for reference in [
            Reference::Inertial,
            Reference::Body(self.id()),
            Reference::Rotating(self.id(), self.id()),
        ] {
            let mut points = snapshot.forecast_path(reference);
            for (index, &id) in bodies.ids().iter().enumerate() {
                let trail = snapshot.trail(id, reference);
                assert!(bodies.get(index).check().is_ok());
                assert!(
                    trail
                        .last()
                        .is_none_or(|last| last.position == bodies.positions().get(index))
                );
                points.extend(trail);
            }
            assert!(
                points
                    .iter()
                    .all(|point| point.position.is_finite() && (0.0..=1.0).contains(&point.age))
            );
        }
        let readings = snapshot
            .series
            .iter()
            .flat_map(|series| series.points.iter());
        assert!(
            readings
                .map(|reading| reading.time + reading.value)
                .all(f64::is_finite)
        );
    }
}

#[test]
fn any_sequence_of_commands_keeps_the_invariants() {
    for seed in 0..60 {
        let scene = if seed % 4 == 3 { "bounce" } else { FALLING };
        let mut monkey = Monkey {
            random: ChaCha8Rng::seed_from_u64(seed),
            ids: Vec::new(),
        };
        // The twin gets the same commands, but is watched, and covers each run in pieces.
        let (mut plain, mut twin) = (start(scene), start(scene));
        let first = bits(plain.world());
        let mut marks: Vec<(Time, String)> = Vec::new();
        for turn in 0..60 {
            let command = monkey.command(&plain);
            let context = format!("seed {seed}, turn {turn}: {command:?}");
            let before = plain.snapshot();
            let pieces = match command {
                Command::RunFor(seconds) => vec![Command::RunFor(seconds / 4.0); 4],
                _ => vec![command.clone()],
            };
            let result = plain.apply(command.clone());
            assert_eq!(
                pieces.into_iter().try_for_each(|piece| twin.apply(piece)),
                result,
                "{context}"
            );
            twin.apply(monkey.look()).ok();
            monkey.inspect(&mut twin);
            assert_eq!(bits(twin.world()), bits(plain.world()), "{context}");

            let now = plain.snapshot();
            match command {
                Command::Reset | Command::Undo | Command::Redo
                    if now.timeline != before.timeline =>
                {
                    marks.clear()
                }
                _ if now.edition == before.edition => {}
                Command::Edit { .. } => {
                    marks.retain(|(time, _)| now.timeline.start <= *time && *time < now.time)
                }
                _ => marks.clear(),
            }
            marks.push((now.time, bits(plain.world())));
        }
        for (time, state) in marks {
            plain.apply(Command::Scrub(time)).unwrap();
            assert_eq!(bits(plain.world()), state, "seed {seed}: scrub");
        }
        while twin.snapshot().undo.is_some() {
            twin.apply(Command::Undo).unwrap();
        }
        twin.apply(Command::Scrub(Time::default())).unwrap();
        assert_eq!(bits(twin.world()), first, "seed {seed}: undo all");
    }
}
