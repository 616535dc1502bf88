//! The order of work: which thread reads what, and how output gets back into input order.
//!
//! The calling thread reads, hands out jobs and writes. Small files are jobs by themselves. A large
//! input is shared out as compressed [pieces](super::pieces) where it can be, and else as pages.
//! What does not fit into the memory that the workers share, the calling thread does itself.

use std::collections::VecDeque;
use std::io::Read;
use std::mem;
use std::sync::Arc;

use super::batch::{Batch, MAX_OUTPUT, Task};
use super::inputs::{Found, Input};
use super::pieces::Pieces;
use super::pool::{Pending, Pool};
use super::{Event, RunError, WORK_SIZE};
use crate::budget::Lease;
use crate::capture::Item;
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

/// What a [`Sink`] knows of an input.
pub(super) enum Standing {
    Unread,
    /// An earlier run finished it, and met this many problems.
    Finished(u64),
    /// It is a file of the output.
    Output,
}

/// Where output goes. Each input is begun, written and ended before the next.
pub(super) trait Sink {
    fn standing(&mut self, _input: &Input) -> Result<Standing, RunError> {
        Ok(Standing::Unread)
    }

    fn begin(&mut self, _input: &Input) {}

    fn write(&mut self, bytes: &[u8]) -> Result<(), RunError>;

    fn end(&mut self, _counts: &Counts, _is_archive: bool) -> Result<(), RunError> {
        Ok(())
    }
}

pub(super) struct Driver<'a> {
    pub(super) task: Arc<Task>,
    pub(super) pool: &'a Pool,
    pub(super) sink: &'a mut dyn Sink,
    pub(super) watch: &'a mut dyn FnMut(Event<'_>),
    pub(super) total: Counts,
    /// Of the input that is being written.
    pub(super) current: Counts,
}

/// Small files, each after its output and whether it is an archive, unless the worker left it.
type Files = Vec<(Option<(Batch, bool)>, Input)>;
/// Output, and the items that did not fit into it.
type Pages = (Batch, Waiting);

/// Items that were copied out of the input.
struct Waiting {
    items: VecDeque<Item<'static>>,
    size: usize,
    lease: Lease,
}

impl Waiting {
    fn new(pool: &Pool) -> Self {
        Self { items: VecDeque::new(), size: 0, lease: pool.lease() }
    }
}

impl Driver<'_> {
    pub(super) fn run(mut self, inputs: impl Iterator<Item = Found>) -> Result<Counts, RunError> {
        let mut queue = VecDeque::new();
        let (mut group, mut size) = (Vec::new(), 0);
        for input in inputs {
            let input = match input {
                Found::Input(input) if self.pass_if_done(&input)? => continue,
                Found::Input(input) => Ok(input),
                Found::Duplicate => {
                    self.report(Item::Skipped(Skip::Duplicate));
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
                        Err(problem) => self.report(Item::Problem(problem)),
                    }
                }
            }
        }
        self.share_files(group, &mut queue, 0)?;
        Ok(self.total)
    }

    fn pass_if_done(&mut self, input: &Input) -> Result<bool, RunError> {
        let problems = match self.sink.standing(input)? {
            Standing::Unread => return Ok(false),
            Standing::Output => return Ok(true),
            Standing::Finished(problems) => problems,
        };
        self.total.input_bytes += input.size().unwrap_or(0);
        self.report(Item::Skipped(Skip::Finished));
        if problems > 0 {
            let message = format!(
                "the run that finished this input reported {problems} problem(s); \
                 delete its output file to read it again"
            );
            let problem = Problem::new(ProblemKind::Damaged, &input.source, None, &message);
            self.report(Item::Problem(problem));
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
                let Some((mut batch, is_archive)) = outcome else {
                    self.read(&input)?;
                    continue;
                };
                self.sink.begin(&input);
                self.deliver(&mut batch)?;
                self.end(input.size().unwrap_or(0), is_archive)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, input: &Input) -> Result<(), RunError> {
        let mut reader = match input.open(&self.task.options, Lease::default()) {
            Ok(reader) => reader,
            Err(problem) => {
                self.report(Item::Problem(problem));
                return Ok(());
            }
        };
        self.sink.begin(input);
        match self.pool.is_parallel() {
            true => self.read_shared(&mut reader)?,
            false => self.read_alone(&mut reader)?,
        }
        self.end(input.size().unwrap_or(reader.bytes_read()), reader.is_archive())
    }

    fn read_alone(&mut self, reader: &mut Reader<impl Read>) -> Result<(), RunError> {
        let (mut batch, source) = (Batch::default(), reader.source.clone());
        while let Some(item) = reader.next(&self.task.options) {
            batch.add(item, &source, &self.task);
            let unreported = reader.bytes_read().saturating_sub(self.current.input_bytes);
            if batch.size() >= WORK_SIZE / 4 || unreported >= WORK_SIZE as u64 {
                self.advance(reader.bytes_read());
                self.deliver(&mut batch)?;
            }
        }
        self.deliver(&mut batch)
    }

    fn read_shared(&mut self, reader: &mut Reader<impl Read>) -> Result<(), RunError> {
        let source = reader.source.clone();
        let (mut pieces, mut queue) = (Pieces::default(), VecDeque::new());
        let mut waiting = Waiting::new(self.pool);
        loop {
            self.advance(reader.bytes_read());
            if let Some(mut batch) = pieces.take(reader, self.pool, &self.task) {
                self.share_pages(&mut waiting, &source, &mut queue, 0)?;
                self.deliver(&mut batch)?;
                continue;
            }
            let Some(item) = reader.next(&self.task.options) else {
                return self.share_pages(&mut waiting, &source, &mut queue, 0);
            };
            waiting.size += item.size();
            if item.size() > LARGE_ITEM || !waiting.lease.cover(waiting.size) {
                self.share_pages(&mut waiting, &source, &mut queue, 0)?;
                self.extract_here(item, &source)?;
                continue;
            }
            waiting.items.push_back(item.into_owned());
            if waiting.size >= 2 * WORK_SIZE {
                let depth = self.pool.depth().min(MAX_WAITING / waiting.size);
                self.share_pages(&mut waiting, &source, &mut queue, depth)?;
            }
        }
    }

    /// Hands out what is `waiting`, then writes until at most `depth` jobs are pending.
    fn share_pages(
        &mut self,
        waiting: &mut Waiting,
        source: &Arc<str>,
        queue: &mut VecDeque<Pending<Pages>>,
        depth: usize,
    ) -> Result<(), RunError> {
        let (pool, task) = (self.pool, self.task.clone());
        let submit = |waiting| {
            let (source, task) = (source.clone(), task.clone());
            pool.submit(move || read_pages(waiting, &source, &task))
        };
        let waiting = mem::replace(waiting, Waiting::new(pool));
        if !waiting.items.is_empty() {
            queue.push_back(submit(waiting));
        }
        while queue.len() > depth {
            let Some(pending) = queue.pop_front() else { break };
            let (mut batch, mut rest) = pending.wait();
            self.deliver(&mut batch)?;
            drop(batch);
            // The worker may have had no room for the first, and would have none again.
            let Some(first) = rest.items.pop_front() else { continue };
            if !rest.items.is_empty() {
                queue.push_front(submit(rest));
            }
            self.extract_here(first, source)?;
        }
        Ok(())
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
        self.announce(batch);
        written
    }

    /// Counts and announces an item that belongs to no input's output.
    fn report(&mut self, item: Item<'_>) {
        let mut batch = Batch::default();
        batch.add(item, "", &self.task);
        self.announce(&mut batch);
    }

    fn announce(&mut self, batch: &mut Batch) {
        self.total += &mem::take(&mut batch.counts);
        for problem in batch.problems.drain(..) {
            (self.watch)(Event::Problem(&problem));
        }
        (self.watch)(Event::Progress(&self.total));
    }

    /// Notes that the current input has been read up to `offset`.
    fn advance(&mut self, offset: u64) {
        let more = offset.saturating_sub(self.current.input_bytes);
        self.current.input_bytes += more;
        self.total.input_bytes += more;
    }

    fn end(&mut self, size: u64, is_archive: bool) -> Result<(), RunError> {
        self.advance(size);
        self.sink.end(&mem::take(&mut self.current), is_archive)
    }
}

fn read_files(group: Vec<Input>, task: &Task, lease: &Lease) -> Files {
    let mut held = 0;
    let mut read = |input: &Input| {
        let open = || input.open(&task.options, lease.another());
        let mut reader = (held <= MAX_OUTPUT).then(open)?.ok()?;
        let batch = Batch::of_all(&mut reader, task, lease.another(), |_| true)?;
        held += batch.size();
        (!reader.stream().ran_short()).then(|| (batch, reader.is_archive()))
    };
    group.into_iter().map(|input| (read(&input), input)).collect()
}

fn read_pages(mut waiting: Waiting, source: &str, task: &Task) -> Pages {
    let mut batch = Batch::leased(waiting.lease.another());
    while !batch.is_full()
        && let Some(item) = waiting.items.pop_front()
    {
        if let Some(item) = batch.add(item, source, task) {
            waiting.items.push_front(item);
            break;
        }
    }
    (batch, waiting)
}
