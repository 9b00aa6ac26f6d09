//! Interruption, deadlines and threads for long calls.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::limits::{reserve, threads_with_room};
use crate::{Error, Result};

/// Work between two looks at the clock. One unit is roughly a nanosecond or two.
const CHECK_EVERY: u64 = 1 << 16;
const POLL_EVERY: Duration = Duration::from_millis(20);

/// Counts one thread's work, and says when to stop.
///
/// Only the calling thread polls, since only it can see signals; workers read a shared flag.
pub struct Watch<'a> {
    poll: Option<&'a dyn Fn() -> bool>,
    last_poll: Option<Instant>,
    stop: Option<&'a AtomicBool>,
    deadline: Option<Instant>,
    spent: u64,
    /// The value of `spent` at which the work allowed runs out.
    allowance: u64,
    next_check: u64,
}

impl Default for Watch<'_> {
    /// A watch that never stops anything.
    fn default() -> Self {
        Self {
            poll: None,
            last_poll: None,
            stop: None,
            deadline: None,
            spent: 0,
            allowance: u64::MAX,
            next_check: CHECK_EVERY,
        }
    }
}

impl<'a> Watch<'a> {
    /// `poll` is called every few milliseconds; returning true interrupts the job.
    pub fn new(poll: &'a dyn Fn() -> bool) -> Self {
        Self { poll: Some(poll), ..Self::default() }
    }

    /// Records `work` units, and fails if the job should stop.
    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<()> {
        self.spent += work as u64;
        if self.spent < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.next_check = (self.spent + CHECK_EVERY).min(self.allowance);
        let now = Instant::now();
        if self.interrupted(now) {
            Err(Error::Interrupted)
        } else if self.spent >= self.allowance
            || self.deadline.is_some_and(|deadline| now >= deadline)
        {
            self.next_check = 0;
            Err(Error::Exhausted)
        } else {
            Ok(())
        }
    }

    fn interrupted(&mut self, now: Instant) -> bool {
        if let Some(poll) = self.poll
            && now >= *self.last_poll.get_or_insert(now) + POLL_EVERY
        {
            self.last_poll = Some(now);
            if poll() {
                return true;
            }
        }
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }

    /// An unstable sort that can be interrupted: it halves the items until the parts are brief.
    pub fn sort_by<T>(
        &mut self,
        items: &mut [T],
        compare: impl Fn(&T, &T) -> std::cmp::Ordering + Copy,
    ) -> Result<()> {
        const BRIEF: usize = 1 << 19;
        self.tick(8 * items.len())?;
        if items.len() <= BRIEF {
            items.sort_unstable_by(compare);
            return Ok(());
        }
        let (low, _, high) = items.select_nth_unstable_by(items.len() / 2, compare);
        self.sort_by(low, compare)?;
        self.sort_by(high, compare)
    }

    /// `vec![value; len]`, in pieces. Touching fresh memory can take long enough to keep Ctrl-C waiting.
    pub(crate) fn filled<T: Clone>(&mut self, value: T, len: usize) -> Result<Vec<T>> {
        const PIECE: usize = 1 << 16;
        let mut items = Vec::new();
        reserve(&mut items, len)?;
        while items.len() < len {
            let piece = PIECE.min(len - items.len());
            items.resize(items.len() + piece, value.clone());
            self.tick(piece)?;
        }
        Ok(items)
    }

    /// Runs `job` until `deadline`; `None` means that time ran out first.
    pub fn until<T>(
        &mut self,
        deadline: Option<Instant>,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = self.deadline;
        self.deadline = outer.into_iter().chain(deadline).min();
        let outcome = job(self);
        self.deadline = outer;
        unless_exhausted(outcome)
    }

    /// [`Self::until`], but `job` may do `assured` work however late it is.
    pub fn until_after<T>(
        &mut self,
        assured: u64,
        deadline: Option<Instant>,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.next_check = (self.spent + assured).min(self.allowance);
        self.until(deadline, job)
    }

    /// Runs `job` however late it is, to hand over what a search has found. It can be interrupted.
    pub(crate) fn regardless_of_time<T>(
        &mut self,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.deadline.take();
        let outcome = job(self);
        self.deadline = outer;
        outcome
    }

    /// Runs `job`, which must start no threads, for `work` units; `None` means that it needed more.
    pub fn within<T>(
        &mut self,
        work: u64,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = self.allowance;
        self.allowance = outer.min(self.spent.saturating_add(work));
        self.next_check = self.next_check.min(self.allowance);
        let outcome = job(self);
        self.allowance = outer;
        unless_exhausted(outcome)
    }

    /// Fails now if the work allowed cannot cover `work` more units. Spends nothing.
    pub fn afford(&self, work: usize) -> Result<()> {
        if self.spent.saturating_add(work as u64) > self.allowance {
            Err(Error::Exhausted)
        } else {
            Ok(())
        }
    }

    /// The work so far, that of finished threads included. It does not depend on the machine.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// [`Self::for_each`], with each task's result.
    pub fn map<T: Send + Sync>(
        &mut self,
        count: usize,
        threads: usize,
        task: impl Fn(usize, &mut Watch<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let slots: Vec<_> = (0..count).map(|_| OnceLock::new()).collect();
        self.for_each(count, threads, |index, watch| {
            task(index, watch).map(|result| drop(slots[index].set(result)))
        })?;
        Ok(slots.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Runs `task(0)` to `task(count - 1)` on up to `threads` threads, this one included.
    ///
    /// The threads are scoped, so none outlives the call and a forked child starts its own.
    pub fn for_each(
        &mut self,
        count: usize,
        threads: usize,
        task: impl Fn(usize, &mut Watch<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = threads_with_room(threads.min(count));
        if threads <= 1 {
            return (0..count).try_for_each(|index| task(index, self));
        }
        let (next, stop, deadline) = (AtomicUsize::new(0), AtomicBool::new(false), self.deadline);
        let spent = AtomicU64::new(0);
        let work = |watch: &mut Watch<'_>| loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= count {
                spent.fetch_add(watch.spent, Relaxed);
                return Ok(());
            }
            task(index, watch).inspect_err(|error| {
                stop.fetch_or(*error != Error::Exhausted, Relaxed);
            })?;
        };
        let worker = || Watch { stop: Some(&stop), deadline, ..Watch::default() };
        let mut caller = Watch { poll: self.poll, last_poll: self.last_poll, ..worker() };
        let outcome = thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for _ in 1..threads {
                let (sender, work, worker) = (sender.clone(), &work, &worker);
                // If the system refuses a thread, the others take its share.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || sender.send(work(&mut worker())));
            }
            drop(sender);
            let mut outcome = work(&mut caller);
            loop {
                match outcomes.recv_timeout(POLL_EVERY) {
                    Ok(other) => outcome = gravest(outcome, other),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return outcome,
                    Err(mpsc::RecvTimeoutError::Timeout) if caller.interrupted(Instant::now()) => {
                        stop.store(true, Relaxed);
                        outcome = gravest(outcome, Err(Error::Interrupted));
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                }
            }
        });
        self.last_poll = caller.last_poll;
        self.spent += spent.into_inner();
        outcome
    }
}

/// Measures how fast work is done, to turn the time that is left into work.
pub(crate) struct Pace {
    started: Instant,
    spent_at_start: u64,
}

impl Pace {
    /// Measures from now.
    pub(crate) fn new(watch: &Watch) -> Self {
        Self { started: Instant::now(), spent_at_start: watch.spent }
    }

    /// An estimate, which is zero once `deadline` has passed.
    pub(crate) fn work_until(&self, deadline: Instant, watch: &Watch) -> f64 {
        /// Until there is a speed to measure, assume this much work in this many seconds.
        const ASSUMED: [f64; 2] = [3e5, 1e-3];
        let (now, work) = (Instant::now(), (watch.spent - self.spent_at_start) as f64);
        let speed = (work + ASSUMED[0]) / ((now - self.started).as_secs_f64() + ASSUMED[1]);
        speed * deadline.saturating_duration_since(now).as_secs_f64()
    }
}

/// The threads to start if the caller allows `most`; `None` means one for each core.
pub(crate) fn cores(most: Option<usize>) -> usize {
    /// More threads for each core than this only add switching.
    const MOST_PER_CORE: usize = 4;
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    match most {
        Some(1) => 1,
        Some(most) => most.min(MOST_PER_CORE * cores()),
        None => cores(),
    }
}

fn unless_exhausted<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Exhausted) => Ok(None),
        other => other.map(Some),
    }
}

/// A failure that stopped the other threads outranks the interruptions that it caused.
fn gravest(first: Result<()>, second: Result<()>) -> Result<()> {
    let gravity = |outcome: &Result<()>| match outcome {
        Ok(()) => 0,
        Err(Error::Exhausted) => 1,
        Err(Error::Interrupted) => 2,
        Err(_) => 3,
    };
    if gravity(&second) > gravity(&first) { second } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spin(watch: &mut Watch<'_>) -> Result<()> {
        loop {
            watch.tick(1)?;
        }
    }

    #[test]
    fn the_poll_stops_every_thread() {
        let outcome = Watch::new(&|| true).for_each(4, 4, |_, watch| spin(watch));
        assert_eq!(outcome, Err(Error::Interrupted));
    }

    #[test]
    fn a_failure_is_reported_rather_than_the_stops_it_causes() {
        let failure = Error::Invalid("no".into());
        let task = |index, watch: &mut Watch<'_>| {
            if index == 1 { Err(failure.clone()) } else { spin(watch) }
        };
        assert_eq!(Watch::default().for_each(3, 3, task), Err(failure.clone()));
    }

    #[test]
    fn a_deadline_ends_the_job_and_not_the_watch() {
        let mut watch = Watch::default();
        assert_eq!(watch.until(Some(Instant::now()), spin), Ok(None));
        assert_eq!(watch.tick(1 << 20), Ok(()));
    }
}
