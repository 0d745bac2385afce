//! An OpenCL device as a back end.

mod allocation;
mod arguments;
mod build;
mod cache;
mod checking;
mod kernels;
mod memory;
mod options;
mod pool;
mod profiler;
mod programs;
#[cfg(test)]
mod tests;
mod timeline;
mod transfers;
pub mod tuning;
mod variant;
#[cfg(test)]
mod vendor_tests;

use std::sync::{Arc, Mutex, RwLock};

pub use allocation::DriverMemory;
pub use checking::Checking;
pub use kernels::{Call, Chosen};
pub use options::Recipe;
pub use timeline::BoundLaunch;
pub use transfers::Direction;

use crate::backend::{exit, ledger};
use crate::error::Result;
use crate::opencl::{Context, DeviceId, Discovered, Program, Queue, Quirks};
use crate::properties::{DeviceKind, Properties};
use crate::sync::{Lazy, LazyMap, lock};

pub struct Driver {
    pub properties: Properties,
    pub quirks: Quirks,
    id: DeviceId,
    /// Opening a GPU takes time and memory, so listing the devices does not do it.
    session: Lazy<Session>,
    /// The keys are those of [`Description::key`](crate::description::Description::key).
    kernels: LazyMap<usize, kernels::Prepared>,
    programs: LazyMap<cache::Key, Program>,
    pub problems: tuning::Problems,
}

/// An open device.
pub struct Session {
    timeline: Mutex<timeline::Timeline>,
    /// The queue for kernels, and all that is ordered with them.
    pub compute: Arc<Queue>,
    /// Reads and writes wait, so they are not queued under the timeline's lock. They share this one, by which a launch can keep them out.
    gate: RwLock<()>,
    /// A queue for each [`Direction`], so that neither waits for the other.
    transfer: [Lazy<Arc<Queue>>; 2],
    /// The queue for memory that no other command can be using yet, so that nothing here waits for a kernel.
    setup: Lazy<Arc<Queue>>,
    pool: Arc<pool::Pool>,
    /// Whether the device's buffers are in the host's memory.
    is_cpu: bool,
    profiler: Option<profiler::Profiler>,
    pub context: Context,
    opened_by: exit::Process,
}

impl Driver {
    pub fn new(Discovered { id, properties, quirks }: Discovered) -> Self {
        Self {
            properties,
            quirks,
            id,
            session: Lazy::default(),
            kernels: Default::default(),
            programs: Default::default(),
            problems: Default::default(),
        }
    }

    /// Opens a device in other code's context, and perhaps on its queue.
    pub fn adopt(device: Discovered, context: Context, queue: Option<Queue>) -> Result<Self> {
        Ok(Self { session: Session::new(&device.properties, context, queue)?.into(), ..Self::new(device) })
    }

    pub fn session(&self) -> Result<&Session> {
        self.session.get_or_try(|| Session::new(&self.properties, Context::new(self.id, self.quirks)?, None))
    }

    pub fn finish(&self) -> Result<()> {
        self.session.get().map_or(Ok(()), Session::finish)
    }

    /// Waits until all launches so far are decided, and traces the commands that have ended.
    pub fn decide_all(&self) -> Result<()> {
        let Some(session) = self.session.get() else { return Ok(()) };
        session.collect_times();
        session.decide_through(session.launches())
    }

    pub fn print_unreported(&self) {
        if let Some(session) = self.session.get() {
            lock(&session.timeline).ledger.print_unreported();
        }
    }
}

/// Has a queue run dry before the process ends.
fn watched(queue: Queue) -> Arc<Queue> {
    let queue = Arc::new(queue);
    exit::QUEUES.add(Arc::downgrade(&queue));
    queue
}

impl Session {
    fn new(device: &Properties, context: Context, queue: Option<Queue>) -> Result<Self> {
        let compute = watched(queue.map_or_else(|| Queue::new(&context), Ok)?);
        Ok(Self {
            timeline: Mutex::default(),
            compute,
            transfer: Default::default(),
            setup: Lazy::default(),
            gate: RwLock::default(),
            pool: Arc::new(pool::Pool::new(device)),
            is_cpu: device.kind == DeviceKind::Cpu,
            profiler: profiler::Profiler::new(&device.name, context.quirks),
            context,
            opened_by: exit::Process::current(),
        })
    }

    fn open<'a>(&self, queue: &'a Lazy<Arc<Queue>>) -> Result<&'a Queue> {
        Ok(queue.get_or_try(|| Queue::new(&self.context).map(watched))?)
    }

    fn drain(&self) -> Result<()> {
        let timeline = lock(&self.timeline);
        let (launches, commands) = (timeline.launches(), self.pool.commands());
        drop(timeline);
        let waiting = self.waiting("finish");
        self.compute.finish()?;
        self.pool.note_ended(commands);
        self.transfer.iter().filter_map(Lazy::get).try_for_each(|queue| queue.finish())?;
        drop(waiting);
        self.collect_times();
        self.decide_through(launches)
    }

    fn finish(&self) -> Result<()> {
        self.drain()?;
        ledger::finish(&self.timeline, |timeline| &mut timeline.ledger)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.opened_by == exit::Process::current()
            && let Err(error) = self.drain()
        {
            log::warn!("while closing a device: {error}");
        }
    }
}
