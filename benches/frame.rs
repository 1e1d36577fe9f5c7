//! The app's own work for one frame, and how soon a busy simulation answers.
//!
//! It needs a Vulkan driver to start, but times none of the driver's work.

use std::time::{Duration, Instant};

use criterion::Criterion;
use universe_engine::constants::YEAR;
use universe_engine::{Backend, Body, DVec3, Physics, World};
use universe_render_vk::{Options, Renderer};
use universe_sim::files::open_scene;
use universe_sim::screen::Screen;
use universe_sim::session::Session;
use universe_sim::simulation::Command;

/// A sixtieth of a second of physics and trails, a snapshot, the panels and the renderer's frame.
fn frames(criterion: &mut Criterion) -> anyhow::Result<()> {
    let mut screen = Screen::new(Renderer::offscreen([1920, 1080], &Options::default())?);
    for name in ["solar-system", "trappist-1", "bounce"] {
        let scene = open_scene(name.as_ref())?;
        let world = scene.build(Backend::default())?;
        let mut session = Session::new(name.as_ref(), scene, world)?;
        // Long enough to fill Pluto's trail.
        session.play_for(2_000.0)?;
        criterion.bench_function(&format!("frame/{name}"), |bencher| {
            bencher.iter(|| {
                session.play_for(1.0 / 60.0).expect("the preset runs");
                session.update(1.0 / 60.0, Instant::now());
                screen.rehearse(&mut session).expect("the overlay draws");
            });
        });
    }
    Ok(())
}

/// A hundred years of the solar system with its trails and history, which is a second at 3.2e9x.
fn top_speed(criterion: &mut Criterion) -> anyhow::Result<()> {
    let scene = open_scene("solar-system".as_ref())?;
    let world = scene.build(Backend::default())?;
    let mut session = Session::new("solar-system".as_ref(), scene, world)?;
    criterion.bench_function("century/solar-system", |bencher| {
        bencher.iter(|| session.send(Command::RunFor(100.0 * YEAR)))
    });
    Ok(())
}

/// From a pause being asked for to the snapshot that shows it, while steps take as long as they do.
fn answers(criterion: &mut Criterion) -> anyhow::Result<()> {
    for count in [2_000, 30_000] {
        let spiral = (1..=count).map(|i| Body {
            mass: 1.0,
            position: DVec3::X.rotate_z(f64::from(i)) * f64::from(i).sqrt(),
            ..Body::default()
        });
        let world = World::new(
            spiral.collect(),
            Physics {
                g: 1.0,
                ..Physics::default()
            },
            Backend::default(),
        )?;
        let scene = universe_engine::Scene::parse(br#"{ "bodies": [] }"#)?;
        let mut session = Session::new("".as_ref(), scene, world)?.threaded(|| {})?;
        session.apply(Command::TimeScale(1e9))?;
        let mut pause = |paused: bool| {
            let asked = Instant::now();
            session.send(Command::Pause(paused));
            while session.snapshot().paused != paused
                || (!paused && asked.elapsed().as_millis() < 30)
            {
                std::thread::sleep(Duration::from_micros(200));
                session.update(0.0, Instant::now());
            }
            asked.elapsed()
        };
        criterion.bench_function(&format!("answer/{count}"), |bencher| {
            bencher.iter_custom(|times| {
                let once = |_| {
                    pause(false);
                    pause(true)
                };
                (0..times).map(once).sum()
            });
        });
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    frames(&mut criterion)?;
    top_speed(&mut criterion)?;
    answers(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
