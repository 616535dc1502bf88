//! The order of work: which thread reads what, and how output gets back into input order.
//!
//! The calling thread reads, hands out jobs and writes. Small files are jobs by themselves. A large
//! input is shared out as compressed [pieces](super::pieces) where it can be, and else as pages.
//! What does not fit into the memory that the workers share, the calling thread does itself.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::batch::{Batch, MAX_OUTPUT, Task, WORK_SIZE};
use super::error::RunError;
use super::inputs::{Found, Input};
use super::opened::Opened;
use super::pieces::Pieces;
use super::pool::{Pending, Pool};
use crate::budget::Lease;
use crate::bundle::{self, Visitor};
use crate::capture::Item;
use crate::input::Meter;
use crate::reader::Reader;
use crate::{Counts, Problem, ProblemKind, Skip};

/// A file up to this size is read whole by one worker.
const SMALL_FILE: u64 = 4 * WORK_SIZE as u64;
/// What opening a file costs, in bytes of parsing.
const FILE_COST: u64 = 4 << 10;
/// An item past this size is not copied to a worker, which would have no room for its record.
const LARGE_ITEM: usize = 64 * WORK_SIZE;
/// Pages wait for a worker in smaller numbers if they would take more than this.
const MAX_WAITING: usize = 128 * WORK_SIZE;

/// What a [`Run`](crate::Run) tells its caller on the way.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something was lost.
    Problem(&'a Problem),
    /// The counts so far.
    Progress(&'a Counts),
}

/// What a [`Sink`] knows of an input.
pub(super) enum Standing {
    Unread,
    /// An earlier run finished it, and met this many problems.
    Finished(u64),
    /// It is a file of the output.
    Output,
}

/// What an input has turned out to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// One page at most.
    Page,
    Archive,
    Bundle,
}

impl Kind {
    fn of(reader: &Reader<impl Read>) -> Self {
        if reader.is_archive() { Self::Archive } else { Self::Page }
    }
}

/// Where output goes. Each input is begun, written and ended before the next.
pub(super) trait Sink {
    fn standing(&mut self, _input: &Input) -> Result<Standing, RunError> {
        Ok(Standing::Unread)
    }

    fn begin(&mut self, _input: &Input, _kind: Kind) {}

    fn write(&mut self, bytes: &[u8]) -> Result<(), RunError>;

    /// Takes the outcomes of a task that has no format, with the counts so far.
    fn hand_on(&mut self, _batch: &mut Batch, _total: &Counts) -> Result<(), RunError> {
        Ok(())
    }

    fn end(&mut self, _counts: &Counts) -> Result<(), RunError> {
        Ok(())
    }

    /// Follows the last input.
    fn finish(&mut self) -> Result<(), RunError> {
        Ok(())
    }
}

pub(super) struct Driver<'a> {
    task: Arc<Task>,
    pool: &'a Pool,
    sink: &'a mut dyn Sink,
    watch: &'a mut dyn FnMut(Event<'_>),
    total: Counts,
    /// Of the input that is being written.
    current: Counts,
}

/// Small files, each after its output and its kind, unless the worker left it.
type Files = Vec<(Option<(Batch, Kind)>, Input)>;
/// Output, and the items that did not fit into it.
type Pages = (Batch, Waiting);

/// Items that were copied out of the input.
struct Waiting {
    /// Each with its source.
    items: VecDeque<(Item<'static>, Arc<str>)>,
    size: usize,
    lease: Lease,
}

impl Waiting {
    fn new(pool: &Pool) -> Self {
        Self { items: VecDeque::new(), size: 0, lease: pool.lease() }
    }
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        task: Arc<Task>,
        pool: &'a Pool,
        sink: &'a mut dyn Sink,
        watch: &'a mut dyn FnMut(Event<'_>),
    ) -> Self {
        Self { task, pool, sink, watch, total: Counts::default(), current: Counts::default() }
    }

    pub(super) fn run(mut self, inputs: impl Iterator<Item = Found>) -> Result<Counts, RunError> {
        let mut queue = VecDeque::new();
        let (mut group, mut size) = (Vec::new(), 0);
        for input in inputs {
            let input = match input {
                Found::Input(input) if self.pass_if_done(&input)? => continue,
                Found::Input(input) => Ok(input),
                Found::Duplicate => {
                    self.report(Item::Skipped(Skip::Duplicate))?;
                    continue;
                }
                Found::Problem(problem) => Err(problem),
            };
            let small = |input: &Input| input.size().filter(|&size| size <= SMALL_FILE);
            match input {
                Ok(input) if self.pool.is_parallel() && small(&input).is_some() => {
                    size += small(&input).unwrap_or(0) + FILE_COST;
                    group.push(input);
                    if size >= WORK_SIZE as u64 {
                        size = 0;
                        self.share_files(mem::take(&mut group), &mut queue, self.pool.depth())?;
                    }
                }
                input => {
                    size = 0;
                    self.share_files(mem::take(&mut group), &mut queue, 0)?;
                    match input {
                        Ok(input) => self.read(&input)?,
                        Err(problem) => self.report(Item::Problem(problem))?,
                    }
                }
            }
        }
        self.share_files(group, &mut queue, 0)?;
        self.sink.finish()?;
        Ok(self.total)
    }

    fn pass_if_done(&mut self, input: &Input) -> Result<bool, RunError> {
        let problems = match self.sink.standing(input)? {
            Standing::Unread => return Ok(false),
            Standing::Output => return Ok(true),
            Standing::Finished(problems) => problems,
        };
        self.total.input_bytes += input.size().unwrap_or(0);
        self.report(Item::Skipped(Skip::Finished))?;
        if problems > 0 {
            let message = format!(
                "the run that finished this input reported {problems} problem(s); \
                 delete its output file to read it again"
            );
            let problem = Problem::new(ProblemKind::Damaged, &input.label.source, None, &message);
            self.report(Item::Problem(problem))?;
        }
        Ok(true)
    }

    /// Hands out `group`, then writes until at most `depth` groups are pending.
    fn share_files(
        &mut self,
        group: Vec<Input>,
        queue: &mut VecDeque<Pending<Files>>,
        depth: usize,
    ) -> Result<(), RunError> {
        if !group.is_empty() {
            let (task, lease) = (self.task.clone(), self.pool.lease());
            queue.push_back(self.pool.submit(move || read_files(group, &task, &lease)));
        }
        for pending in queue.drain(..queue.len().saturating_sub(depth)) {
            for (outcome, input) in pending.wait() {
                let Some((mut batch, kind)) = outcome else {
                    self.read(&input)?;
                    continue;
                };
                self.sink.begin(&input, kind);
                self.deliver(&mut batch)?;
                self.end(input.size().unwrap_or(0))?;
            }
        }
        Ok(())
    }

    fn read(&mut self, input: &Input) -> Result<(), RunError> {
        let task = self.task.clone();
        let Opened { bytes, label, meter } = match input.open(&task) {
            Ok(opened) => opened,
            Err(problem) => return self.report(Item::Problem(problem)),
        };
        let mut flow = Flow {
            waiting: Waiting::new(self.pool),
            driver: self,
            unbegun: Some(input),
            meter: &meter,
            batch: Batch::default(),
            queue: VecDeque::new(),
        };
        bundle::visit(bytes, &label, &meter, &task.options, &mut flow)?;
        flow.flush()?;
        self.end(input.size().unwrap_or(meter.read()))
    }

    fn extract_here(&mut self, item: Item<'_>, source: &str) -> Result<(), RunError> {
        let mut batch = Batch::default();
        batch.add(item, source, &self.task);
        self.deliver(&mut batch)
    }

    /// Writes `batch` and leaves it empty. Its problems are announced even if that fails.
    fn deliver(&mut self, batch: &mut Batch) -> Result<(), RunError> {
        let written = self.sink.write(&batch.bytes);
        batch.bytes.clear();
        batch.bytes.shrink_to(MAX_OUTPUT);
        self.current += &batch.counts;
        written.and(self.announce(batch))
    }

    /// Counts and announces an item that belongs to no input's output.
    fn report(&mut self, item: Item<'_>) -> Result<(), RunError> {
        let mut batch = Batch::default();
        batch.add(item, "", &self.task);
        self.announce(&mut batch)
    }

    fn announce(&mut self, batch: &mut Batch) -> Result<(), RunError> {
        self.total += &mem::take(&mut batch.counts);
        for problem in batch.problems.drain(..) {
            (self.watch)(Event::Problem(&problem));
        }
        (self.watch)(Event::Progress(&self.total));
        if self.task.stopped.load(Ordering::Relaxed) {
            return Err(RunError::Write(io::ErrorKind::BrokenPipe.into()));
        }
        self.sink.hand_on(batch, &self.total)
    }

    /// Notes that the current input has been read up to `offset`.
    fn advance(&mut self, offset: u64) {
        let more = offset.saturating_sub(self.current.input_bytes);
        self.current.input_bytes += more;
        self.total.input_bytes += more;
    }

    fn end(&mut self, size: u64) -> Result<(), RunError> {
        self.advance(size);
        self.sink.end(&mem::take(&mut self.current))
    }
}

/// The way of one input's items to the sink. The members of a bundle share it, so that many small
/// ones still fill jobs.
struct Flow<'a, 'd> {
    driver: &'a mut Driver<'d>,
    /// The input, until the sink has been told of it.
    unbegun: Option<&'a Input>,
    meter: &'a Meter,
    /// Output that has been made here, as there are no workers.
    batch: Batch,
    waiting: Waiting,
    queue: VecDeque<Pending<Pages>>,
}

impl Visitor for Flow<'_, '_> {
    type Error = RunError;

    fn bundle(&mut self) {
        self.begin(Kind::Bundle);
    }

    fn reader(&mut self, reader: &mut Reader<&mut dyn Read>) -> Result<(), RunError> {
        self.begin(Kind::of(reader));
        let (pool, task) = (self.driver.pool, self.driver.task.clone());
        let source = reader.label.source.clone();
        // One piece would be no more than something to wait for.
        let has_pieces =
            pool.is_parallel() && reader.is_archive() && !reader.ends_within(WORK_SIZE);
        let mut pieces = has_pieces.then(Pieces::default);
        loop {
            if let Some(mut batch) = pieces.as_mut().and_then(|it| it.take(reader, pool, &task)) {
                self.share(0)?;
                self.driver.deliver(&mut batch)?;
            } else if let Some(item) = reader.next(&task.options) {
                self.add(item, &source)?;
            } else {
                return Ok(());
            }
        }
    }

    fn item(&mut self, item: Item<'_>) -> Result<(), RunError> {
        self.add(item, &"".into())
    }
}

impl Flow<'_, '_> {
    fn begin(&mut self, kind: Kind) {
        if let Some(input) = self.unbegun.take() {
            self.driver.sink.begin(input, kind);
        }
    }

    fn add(&mut self, item: Item<'_>, source: &Arc<str>) -> Result<(), RunError> {
        let Self { driver, batch, waiting, .. } = self;
        if !driver.pool.is_parallel() {
            batch.add(item, source, &driver.task);
            let unreported = self.meter.read().saturating_sub(driver.current.input_bytes);
            let is_due = batch.size() >= WORK_SIZE / 4 || unreported >= WORK_SIZE as u64;
            return if is_due { self.flush() } else { Ok(()) };
        }
        waiting.size += item.size();
        if item.size() > LARGE_ITEM || !waiting.lease.cover(waiting.size) {
            self.share(0)?;
            return self.driver.extract_here(item, source);
        }
        waiting.items.push_back((item.into_owned(), source.clone()));
        let depth = driver.pool.depth().min(MAX_WAITING / waiting.size);
        if waiting.size >= 2 * WORK_SIZE { self.share(depth) } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), RunError> {
        self.share(0)?;
        self.driver.deliver(&mut self.batch)
    }

    /// Hands out what is waiting, then writes until at most `depth` jobs are pending.
    fn share(&mut self, depth: usize) -> Result<(), RunError> {
        self.driver.advance(self.meter.read());
        let (pool, task) = (self.driver.pool, self.driver.task.clone());
        let submit = |waiting| {
            let task = task.clone();
            pool.submit(move || read_pages(waiting, &task))
        };
        let waiting = mem::replace(&mut self.waiting, Waiting::new(pool));
        if !waiting.items.is_empty() {
            self.queue.push_back(submit(waiting));
        }
        while self.queue.len() > depth {
            let Some(pending) = self.queue.pop_front() else { break };
            let (mut batch, mut rest) = pending.wait();
            self.driver.deliver(&mut batch)?;
            drop(batch);
            // The worker may have had no room for the first, and would have none again.
            let Some((first, source)) = rest.items.pop_front() else { continue };
            if !rest.items.is_empty() {
                self.queue.push_front(submit(rest));
            }
            self.driver.extract_here(first, &source)?;
        }
        Ok(())
    }
}

fn read_files(group: Vec<Input>, task: &Task, lease: &Lease) -> Files {
    let mut held = 0;
    let mut read = |input: &Input| {
        let Opened { mut bytes, label, .. } =
            (held <= MAX_OUTPUT).then(|| input.open(task))?.ok()?;
        let mut reader = Reader::open(bytes.reader(), label, &task.options, lease.another());
        let kind = reader.bundle().is_none().then(|| Kind::of(&reader))?;
        let batch = Batch::of_all(&mut reader, task, lease.another(), |_| true)?;
        held += batch.size();
        (!reader.stream().ran_short()).then_some((batch, kind))
    };
    group.into_iter().map(|input| (read(&input), input)).collect()
}

fn read_pages(mut waiting: Waiting, task: &Task) -> Pages {
    let mut batch = Batch::leased(waiting.lease.another());
    while !batch.is_full()
        && let Some((item, source)) = waiting.items.pop_front()
    {
        if let Some(item) = batch.add(item, &source, task) {
            waiting.items.push_front((item, source));
            break;
        }
    }
    (batch, waiting)
}
