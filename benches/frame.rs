//! The app's own work for one frame, and how soon a busy simulation answers.
//!
//! It needs a Vulkan driver to start, but only `drawn` and `first-picture` time any of the driver's work.
//! With the argument `actions`, it prints a table of what each action costs instead.

use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use criterion::Criterion;
use universe_engine::constants::YEAR;
use universe_engine::population::Count;
use universe_engine::{Backend, Body, DVec3, Physics, Scene, World};
use universe_render_vk::{Frame, Options, Renderer};
use universe_sim::command::{Command as Ask, Document};
use universe_sim::files::open_scene;
use universe_sim::screen::Screen;
use universe_sim::session::{Session, Side, Tone};
use universe_sim::simulation::{Command, Edit, Motion, Patch};
use universe_sim::spawn::{Kind, Place};
use universe_sim::store::Store;
use universe_sim::view::{ColorBy, Viewport};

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

/// A million bodies of each kind that is drawn in its own way.
const CROWDS: [(&str, &str); 2] = [
    (
        "cluster",
        r#"{ "physics": { "G": 1 },
             "populations": [{ "kind": "plummer", "count": 1000000, "mass": 1, "scale": 1 }] }"#,
    ),
    (
        "belt",
        r#"{ "physics": { "collisions": "ignore" }, "view": { "time_scale": "10 d/s" },
             "bodies": [{ "name": "Sun", "mass": "1 Msun", "radius": "1 Rsun" },
                        { "name": "Jupiter", "mass": "1 Mjup", "orbit": { "around": "Sun", "a": "5.2 au" } }],
             "populations": [{ "kind": "belt", "count": 1000000, "a": ["2 au", "3.5 au"],
                               "e": [0, 0.2], "i": [0, 15], "radius": "1 km" }] }"#,
    ),
];

/// The window's session, from the text of its scene.
fn launch(text: &str) -> anyhow::Result<Session> {
    launch_scene(Scene::parse(text.as_bytes())?)
}

fn launch_scene(scene: Scene) -> anyhow::Result<Session> {
    let world = scene.build(Backend::default())?;
    let mut session = Session::new("".as_ref(), scene, world)?;
    session.adjust_defaults(|settings| settings.multisample = false);
    session.apply(Command::Pause(true))?;
    session.threaded(|| {})
}

/// The CPU time of the window's thread in a frame with a new snapshot and a turning camera: the panels, the
/// renderer's frame, and a copy of its points such as the renderer makes for the driver. `plain` is
/// as it opens; `full` adds the list, the inspector, the chart and colour by inclination.
fn crowds(criterion: &mut Criterion) -> anyhow::Result<()> {
    let mut screen = Screen::new(Renderer::offscreen([1920, 1080], &Options::default())?);
    let (mut frame, mut mapped) = (Frame::default(), Vec::new());
    for (name, text) in CROWDS {
        let mut opened = None;
        for full in [false, true] {
            let id = format!("million/{name}/{}", if full { "full" } else { "plain" });
            criterion.bench_function(&id, |bencher| {
                let session = opened.get_or_insert_with(|| launch(text).expect("the scene runs"));
                if full {
                    let mut look = session.view().look.clone();
                    (look.points.color, look.chart.show) = (ColorBy::I, true);
                    session.send(Ask::SetLook(look));
                    session.send(Ask::Select(session.snapshot().bodies.ids().last().copied()));
                    session.send(Ask::ShowPanel(Side::Left, Some("Bodies".into())));
                    session.send(Ask::ShowPanel(Side::Right, Some("Inspector".into())));
                }
                let mut once = |_| {
                    // Within the present step, so that the physics is soon done and leaves the cores alone.
                    let shown = session.snapshot().time;
                    session.send(Command::RunFor(1e-9));
                    let began = loop {
                        std::thread::sleep(Duration::from_millis(1));
                        let began = ThreadTime::now();
                        session.update(1.0 / 60.0, Instant::now());
                        if session.snapshot().time != shown {
                            break began;
                        }
                    };
                    session.send(Ask::Turn([0.01, 0.0].into()));
                    screen.rehearse(session).expect("the overlay draws");
                    let lens = session.view().lens(Viewport::whole([1920, 1080], 1.0));
                    session.draw(&lens, &mut frame);
                    mapped.clone_from(&frame.points);
                    began.elapsed()
                };
                bencher.iter_custom(|times| (0..times).map(&mut once).sum());
            });
        }
        if let Some(mut session) = opened {
            criterion.bench_function(&format!("million/{name}/drawn"), |bencher| {
                bencher.iter(|| screen.capture(&mut session).expect("the picture is drawn"))
            });
        }
        // With the driver's work, which is all that a launch waits for once Vulkan is up.
        criterion.bench_function(&format!("first-picture/{name}"), |bencher| {
            let mut once = |_| {
                let began = Instant::now();
                let mut session = launch(text).expect("the scene runs");
                screen.capture(&mut session).expect("the picture is drawn");
                began.elapsed()
            };
            bencher.iter_custom(|times| (0..times).map(&mut once).sum());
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
        let scene = Scene::parse(br#"{ "bodies": [] }"#)?;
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

/// Something that a user does.
type Action = fn(&Session, &Path) -> Ask;

/// In the order in which they are done.
const ACTIONS: [(&str, Action); 20] = [
    ("step", |_, _| Command::Step.into()),
    ("play 8 steps", |session, _| {
        Command::RunFor(8.0 * session.snapshot().last_step).into()
    }),
    ("select", |_, _| Ask::PreviousBody),
    ("forecast", |_, _| Ask::ToggleForecast),
    ("no forecast", |_, _| Ask::ToggleForecast),
    ("rename", |session, _| {
        edit(
            session,
            Patch {
                name: Some("Chosen".into()),
                ..Patch::default()
            },
        )
    }),
    ("change a speed", |session, _| {
        edit(
            session,
            Patch {
                motion: Some(Motion::Speed(0.5)),
                ..Patch::default()
            },
        )
    }),
    ("duplicate", |_, _| Ask::DuplicateSelection),
    ("delete", |_, _| Ask::DeleteSelection),
    ("spawn ahead", |_, _| Ask::SpawnAhead),
    ("spawn in orbit", |session, _| {
        let now = session.snapshot();
        let (around, distance) = (now.bodies.ids()[0], None);
        Edit::Add(
            Kind::Asteroid.body_in(&now.bodies, &now.physics),
            Place::Orbit { around, distance },
        )
        .into()
    }),
    ("change physics", |session, _| {
        Edit::Physics(Physics {
            restitution: 0.5,
            ..session.snapshot().physics.clone()
        })
        .into()
    }),
    ("undo", |_, _| Command::Undo.into()),
    ("undo again", |_, _| Command::Undo.into()),
    ("redo", |_, _| Command::Redo.into()),
    ("save", |_, folder| Ask::Save(folder.join("saved.json"))),
    ("scrub back", |session, _| {
        Command::Scrub((0.5 * session.snapshot().time.seconds()).into()).into()
    }),
    ("reset", |_, _| Command::Reset.into()),
    ("open", |_, folder| {
        Ask::Open(folder.join("saved.json"), None)
    }),
    ("spawn ahead", |_, _| Ask::SpawnAhead),
];

fn edit(session: &Session, patch: Patch) -> Ask {
    Edit::Update(session.view().selection.expect("one is selected"), patch).into()
}

/// Milliseconds of CPU time: that of the other threads until the result shows, and that of the
/// window's longest frame meanwhile.
fn act(session: &mut Session, screen: &mut Screen, command: Ask) -> anyhow::Result<[f64; 2]> {
    let (all, own, mut longest) = (ProcessTime::now(), ThreadTime::now(), Duration::ZERO);
    let mut began = own;
    // Commands are answered in turn, so a new time scale shows that this one has been.
    let scale = 1.001 * session.snapshot().time_scale;
    let mut loads = session.snapshot().loads;
    loads += u64::from(matches!(
        command,
        Ask::Open(..) | Ask::Document(Document::Restore(_))
    ));
    let (loading, saving) = (
        loads != session.snapshot().loads,
        matches!(command, Ask::Save(_)),
    );
    session.apply(command)?;
    session.apply(Command::TimeScale(scale))?;
    loop {
        session.update(1.0 / 60.0, Instant::now());
        screen.rehearse(session)?;
        longest = longest.max(began.elapsed());
        if let Some(refusal) = session
            .messages()
            .find(|message| message.tone == Tone::Error)
        {
            anyhow::bail!("{}", refusal.text);
        }
        let now = session.snapshot();
        let answered = now.loads == loads && (loading || now.time_scale == scale);
        let forecasting = session.view().look.guides.forecast && now.forecast.is_none();
        if answered && now.progress.is_none() && !forecasting && !(saving && now.unsaved) {
            break;
        }
        std::thread::sleep(Duration::from_millis(5));
        began = ThreadTime::now();
    }
    let others = all.elapsed().saturating_sub(own.elapsed());
    session.apply(Command::Pause(true))?;
    // A crowd's books follow on another thread, and are no part of the next action.
    let mut resting = all;
    while resting.elapsed() > Duration::from_millis(1) {
        resting = ProcessTime::now();
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok([others, longest].map(|time| 1e3 * time.as_secs_f64()))
}

/// Does each of [`ACTIONS`] once in a scene, then closes its window and restores its work.
fn costs(scene: Scene, screen: &mut Screen) -> anyhow::Result<Vec<[f64; 2]>> {
    let (folder, mut session) = (tempfile::tempdir()?, launch_scene(scene)?);
    let mut costs = Vec::new();
    for (_, action) in ACTIONS {
        let command = action(&session, folder.path());
        costs.push(act(&mut session, screen, command)?);
    }
    let began = ProcessTime::now();
    session.keep_in(Store::at(folder.path()));
    session.close()?;
    costs.push([1e3 * began.elapsed().as_secs_f64(), 0.0]);

    let mut session = launch(r#"{ "bodies": [] }"#)?;
    session.keep_in(Store::at(folder.path()));
    let restore = Document::Restore(session.recoveries()[0].path().into());
    costs.push(act(&mut session, screen, restore.into())?);
    session.close()?;
    Ok(costs)
}

/// Prints their costs at each size.
fn actions() -> anyhow::Result<()> {
    const COUNTS: [usize; 4] = [10, 10_000, 100_000, 1_000_000];
    let mut screen = Screen::new(Renderer::offscreen([1920, 1080], &Options::default())?);
    println!("CPU milliseconds until the result shows, and in brackets the window's longest frame");
    for (name, text) in CROWDS {
        let mut columns = Vec::new();
        for count in COUNTS {
            let mut scene = Scene::parse(text.as_bytes())?;
            scene.set_member_count(Count::nearest(count))?;
            columns.push(costs(scene, &mut screen)?);
        }
        println!(
            "\n{name:<16}{}",
            COUNTS.map(|count| format!("{count:>18}")).concat()
        );
        let names = ACTIONS
            .map(|(name, _)| name)
            .into_iter()
            .chain(["autosave", "restore"]);
        for (row, name) in names.enumerate() {
            let cell = |column: &Vec<[f64; 2]>| {
                format!("{:10.1} ({:5.1})", column[row][0], column[row][1])
            };
            println!("{name:<16}{}", columns.iter().map(cell).collect::<String>());
        }
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    if std::env::args().any(|word| word == "actions") {
        return actions();
    }
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    frames(&mut criterion)?;
    crowds(&mut criterion)?;
    top_speed(&mut criterion)?;
    answers(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
