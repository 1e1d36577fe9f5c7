//! The simulation's thread: it answers messages, plays against the wall clock, and publishes.
//!
//! Each frame that is drawn asks for the wall time since the one before, so motion is even at any
//! display rate. Work is done in slices, between which messages are read. Time that the machine
//! cannot cover soon is dropped, not owed: slow motion, never a spiral.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use universe_engine::{Balance, Error, Interrupt, Time};

use super::books::Books;
use super::travel::{Budget, Journey, Purpose};
use super::{Capture, Command, Edition, Forecast, Loaded, Progress, Simulation, Snapshot};

/// The longest stretch of work without a snapshot, unless one step takes longer.
const SLICE: Budget = Budget {
    time: Duration::from_millis(12),
    ..Budget::UNLIMITED
};
/// Time goes on at this beat when no frame is drawn.
const UNWATCHED_BEAT: Duration = Duration::from_millis(250);
/// How far play may lag behind the wall clock and still catch up, in its seconds.
const MOST_LAG: f64 = 0.05;
/// The longest gap that is played through. A longer one means that the machine was asleep.
const LONGEST_GAP: f64 = 1.0;
const FORECAST_BUDGET: Duration = Duration::from_millis(40);
/// The least time between two forecasts of the same thing.
const FORECAST_BEAT: Duration = Duration::from_millis(150);
/// After a slower one, the next begins this many of its lengths after it began.
const FORECAST_REST: u32 = 4;

type Builder = dyn FnOnce(&Interrupt) -> anyhow::Result<Loaded> + Send;

pub(super) enum Message {
    Command(Box<Command>),
    Frame(Instant),
    Capture(fn(&mut Simulation) -> Capture, Sender<Capture>),
    CaptureUnsaved(Sender<Option<Capture>>),
    Fork(Sender<Simulation>),
    Build(Box<Builder>),
    /// These two carry the ticket of the request that they answer.
    Built(u64, anyhow::Result<Loaded>),
    Forecast(u64, Option<Box<Forecast>>),
    /// The books of an edition at a time.
    Balance(Edition, f64, Option<Box<Balance>>),
    Stop,
}

/// Where play is heading, and the wall time up to which it has been asked to.
struct Pace {
    goal: Time,
    beat: Instant,
    /// When the rate achieved was last measured, and the simulated time then.
    measured: (Instant, Time),
}

pub(super) struct Player {
    simulation: Simulation,
    inbox: Sender<Message>,
    publish: Box<dyn Fn(Snapshot) + Send>,
    pace: Option<Pace>,
    tickets: u64,
    loading: Option<(u64, Interrupt)>,
    forecasting: Option<(u64, Interrupt)>,
    /// When the last forecast was begun, unless the aim has changed since.
    forecast_at: Option<Instant>,
    /// Whether a crowd's books are being drawn up.
    balancing: bool,
    news: bool,
}

impl Player {
    pub fn new(
        simulation: Simulation,
        inbox: Sender<Message>,
        publish: Box<dyn Fn(Snapshot) + Send>,
    ) -> Self {
        Self {
            simulation,
            inbox,
            publish,
            pace: None,
            tickets: 0,
            loading: None,
            forecasting: None,
            forecast_at: None,
            balancing: false,
            news: false,
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        loop {
            let first = match self.patience() {
                Some(patience) => messages.recv_timeout(patience).ok(),
                None => messages.recv().ok(),
            };
            // A message is sent before the flag is raised, so none is missed by clearing it here.
            self.simulation.interrupt.clear();
            let mut frame = None;
            for message in first.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Stop => {
                        self.cancel_load();
                        return self.cancel_forecast();
                    }
                    Message::Frame(at) => frame = Some(at),
                    other => self.answer(other),
                }
            }
            // The answer to a command does not wait for a step, however long that is.
            self.announce();
            self.play(frame);
            if self.simulation.journey.is_some() {
                self.work();
            }
            self.start_forecast();
            self.start_balance();
            self.announce();
        }
    }

    /// How long it may sleep if no message comes. `None` is for ever.
    fn patience(&self) -> Option<Duration> {
        let simulation = &self.simulation;
        if simulation.journey.is_some() || self.wants_balance() {
            Some(Duration::ZERO)
        } else if !simulation.clock.paused {
            Some(self.pace.as_ref().map_or(Duration::ZERO, |pace| {
                UNWATCHED_BEAT.saturating_sub(pace.beat.elapsed())
            }))
        } else {
            let waiting = simulation.aim.is_some() && simulation.forecast_is_stale;
            (waiting && self.forecasting.is_none()).then_some(FORECAST_BEAT)
        }
    }

    fn answer(&mut self, message: Message) {
        self.news = true;
        match message {
            Message::Command(command) => self.obey(*command),
            Message::Capture(take, reply) => {
                self.simulation.finish_if_near();
                reply.send(take(&mut self.simulation)).ok();
            }
            Message::CaptureUnsaved(reply) => {
                let unsaved = self.simulation.is_unsaved();
                reply
                    .send(unsaved.then(|| self.simulation.capture_edits()))
                    .ok();
            }
            Message::Fork(reply) => {
                self.simulation.finish_if_near();
                reply.send(self.simulation.fork()).ok();
            }
            Message::Build(build) => {
                self.cancel_load();
                let interrupt = Interrupt::default();
                let flag = interrupt.clone();
                let ticket = self.delegate("load", move |ticket| {
                    let built = survive(|| build(&flag)).context("the scene could not be built");
                    Message::Built(ticket, built.and_then(|built| built))
                });
                self.loading = ticket.map(|ticket| (ticket, interrupt));
            }
            Message::Built(ticket, result)
                if self
                    .loading
                    .as_ref()
                    .is_some_and(|(latest, _)| *latest == ticket) =>
            {
                self.loading = None;
                match result {
                    Ok(loaded) => self.obey(Command::Load(loaded)),
                    Err(error) => {
                        drop(self.simulation.report(Error::Invalid(format!("{error:#}"))))
                    }
                }
            }
            Message::Forecast(ticket, forecast) => {
                if self
                    .forecasting
                    .take_if(|(latest, _)| *latest == ticket)
                    .is_some()
                {
                    self.simulation.forecast = forecast.map(Arc::from);
                    // A crowd's forecast is slow, and must leave the machine to the simulation most of the time.
                    if let Some(begun) = self.forecast_at.filter(|at| at.elapsed() > FORECAST_BEAT)
                    {
                        self.forecast_at = Some(begun + FORECAST_REST * begun.elapsed());
                    }
                }
            }
            Message::Balance(edition, time, balance) => {
                self.balancing = false;
                let Simulation {
                    books,
                    story,
                    cursor,
                    ..
                } = &mut self.simulation;
                match balance {
                    _ if edition != story.edition(cursor.chapter) => books.void(),
                    Some(balance) => books.enter(time, *balance),
                    None => {}
                }
            }
            Message::Built(..) | Message::Frame(_) | Message::Stop => {}
        }
    }

    fn obey(&mut self, command: Command) {
        match &command {
            Command::Load(_) => {
                self.cancel_load();
                self.cancel_forecast();
            }
            Command::Cancel => self.cancel_load(),
            // It would be lost with this scene, and the question about edits has been asked already.
            Command::Edit { .. } if self.loading.is_some() => {
                let cause = "another scene is loading; cancel that to edit this one";
                return drop(self.simulation.report(Error::Invalid(cause.into())));
            }
            Command::Forecast(aim) if *aim != self.simulation.aim => {
                // While the aim keeps moving, cancelling each forecast would never show one.
                let follows = aim.as_ref().zip(self.simulation.aim.as_ref());
                if !follows.is_some_and(|(new, old)| new.is_moved(old)) {
                    self.cancel_forecast();
                    self.simulation.forecast = None;
                }
                self.forecast_at = None;
            }
            _ => {}
        }
        let replaces = matches!(
            command,
            Command::Scrub(_) | Command::Cancel | Command::Load(_)
        );
        if !(replaces || command.only_looks()) {
            self.simulation.finish_if_near();
        }
        let keeps_pace = command.only_looks() || matches!(command, Command::Edit { .. });
        if !keeps_pace {
            self.pace = None;
        }
        let loads = matches!(command, Command::Load(_));
        // A refusal is in the next snapshot.
        self.simulation.begin(command).ok();
        if loads {
            crate::memory::give_back();
            crate::memory::weigh();
        }
    }

    /// Moves the goal of play on to the wall clock, if a frame or the beat calls for it.
    fn play(&mut self, frame: Option<Instant>) {
        let simulation = &mut self.simulation;
        let journey = simulation.journey.as_ref();
        if simulation.clock.paused || journey.is_some_and(|journey| !journey.is_play()) {
            self.pace = None;
            return;
        }
        let (now, time) = (Instant::now(), simulation.time());
        let pace = self.pace.get_or_insert(Pace {
            goal: time,
            beat: now,
            measured: (now, time),
        });
        let Some(beat) = frame.or((now - pace.beat >= UNWATCHED_BEAT).then_some(now)) else {
            return;
        };
        // A replay that was sent further at every frame would never arrive.
        if journey.is_some_and(Journey::is_replay) {
            return;
        }
        let rate = simulation.clock.scale() * simulation.direction();
        let lag = (pace.goal - time) / rate;
        let elapsed = beat.saturating_duration_since(pace.beat).as_secs_f64();
        let waited = now - pace.measured.0;
        if !waited.is_zero() {
            let covered = (time - pace.measured.1) / rate / waited.as_secs_f64();
            let behind = lag > MOST_LAG || elapsed > LONGEST_GAP;
            simulation
                .clock
                .record(waited, if behind { covered.clamp(0.0, 1.0) } else { 1.0 });
        }
        let ahead = lag.clamp(0.0, MOST_LAG) + elapsed.min(LONGEST_GAP);
        *pace = Pace {
            goal: time + rate * ahead,
            beat: beat.max(pace.beat),
            measured: (now, time),
        };
        // Beyond the start nothing is recorded, so that part is played and not replayed unseen.
        let start = simulation.story.start();
        let crosses = (time - start) * (pace.goal - start) < 0.0;
        simulation.set_out(Purpose::Play, if crosses { start } else { pace.goal }, None);
    }

    fn work(&mut self) {
        // A breakdown is in the next snapshot.
        self.simulation.work(SLICE).ok();
        self.news = true;
    }

    fn announce(&mut self) {
        if std::mem::take(&mut self.news) {
            let mut snapshot = self.simulation.glance();
            if self.loading.is_some() {
                snapshot.progress = Some(Progress {
                    label: "Loading",
                    fraction: None,
                });
            }
            (self.publish)(snapshot);
        }
    }

    fn start_forecast(&mut self) {
        if self.forecasting.is_some()
            || self
                .forecast_at
                .is_some_and(|at| at.elapsed() < FORECAST_BEAT)
        {
            return;
        }
        if let Some(task) = self.simulation.forecast_task() {
            let interrupt = Interrupt::default();
            let flag = interrupt.clone();
            let ticket = self.delegate("forecast", move |ticket| {
                let forecast = survive(|| task.run(&flag, FORECAST_BUDGET));
                Message::Forecast(ticket, forecast.ok().flatten().map(Box::new))
            });
            self.forecasting = ticket.map(|ticket| (ticket, interrupt));
            self.forecast_at = Some(Instant::now());
        }
    }

    /// The first step goes before the first balance.
    fn wants_balance(&self) -> bool {
        let Simulation {
            books,
            cursor,
            clock,
            ..
        } = &self.simulation;
        let begun = clock.paused || cursor.moment.world.steps() > 0;
        begun && !self.balancing && Books::is_slow(&cursor.moment) && books.is_due(&cursor.moment)
    }

    /// A crowd's energy takes as long as a step and cannot be interrupted, so a copy sums it.
    fn start_balance(&mut self) {
        if self.wants_balance() {
            let Simulation {
                books,
                story,
                cursor,
                ..
            } = &mut self.simulation;
            books.begin(&cursor.moment);
            let (edition, world) = (story.edition(cursor.chapter), cursor.moment.world.fork());
            let ticket = self.delegate("balance", move |_| {
                let balance = survive(|| world.balance()).ok().map(Box::new);
                Message::Balance(edition, world.time().seconds(), balance)
            });
            self.balancing = ticket.is_some();
        }
    }

    fn cancel_load(&mut self) {
        if let Some((_, interrupt)) = self.loading.take() {
            interrupt.raise();
        }
    }

    fn cancel_forecast(&mut self) {
        if let Some((_, interrupt)) = self.forecasting.take() {
            interrupt.raise();
        }
    }

    /// Runs `job` on a new thread, which posts its answer. Returns the ticket that it was given.
    fn delegate(
        &mut self,
        name: &str,
        job: impl FnOnce(u64) -> Message + Send + 'static,
    ) -> Option<u64> {
        self.tickets += 1;
        let (ticket, inbox) = (self.tickets, self.inbox.clone());
        let thread = std::thread::Builder::new().name(name.into());
        let started = thread.spawn(move || drop(inbox.send(job(ticket))));
        let failed = |error| {
            self.simulation
                .report(Error::Invalid(format!("cannot start the {name}: {error}")))
        };
        started.map(|_| ticket).map_err(failed).ok()
    }
}

/// Turns a panic in `job` into an error. Nothing that `job` was changing may be used after one.
pub(super) fn survive<T>(job: impl FnOnce() -> T) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        anyhow!("a bug in this program ({})", text.unwrap_or("no message"))
    })
}
