//! The commands in flight. One lock makes their order in the ledger the order in which the device runs them.

use std::collections::VecDeque;
use std::sync::{Arc, MutexGuard, OnceLock};

use super::Session;
use crate::backend::ledger::{Failure, Ledger, Owner};
use crate::backend::trace::{Activity, Track};
use crate::backend::{Started, Ticket, Uses, exit, touches};
use crate::description::{Description, Record};
use crate::error::Result;
use crate::opencl::{Binder, Event, Events, Memory, Readback};
use crate::sync::lock;
use crate::work::Plan;

/// A driver's queue grows without limit, so a host that runs ahead of the device is held back. A marker follows each stretch of
/// this many commands.
pub const STRETCH: usize = 1024;
/// How many stretches may be unfinished.
const STRETCHES_AHEAD: usize = 4;
const SLOTS_AT_ONCE: usize = 64;

#[derive(Default)]
pub struct Timeline {
    pub ledger: Ledger,
    /// The launches that can fault and are not decided yet, oldest first.
    undecided: VecDeque<Undecided>,
    decided: u64,
    spare: Vec<FaultSlot>,
    since_marker: usize,
    /// The markers that may not have ended, each with the number of commands before it.
    markers: VecDeque<(Event, u64)>,
}

/// What a launch needs to report a fault. Each launch in flight has its own, so a fault is never another launch's.
struct FaultSlot {
    /// A blank fault record. After a fault it is replaced rather than cleared, so a launch that does not fault pays for neither.
    record: Option<Memory>,
    readback: Readback<{ Record::BYTES }>,
    failure: Arc<OnceLock<Arc<Failure>>>,
}

struct Undecided {
    slot: FaultSlot,
    kernel: &'static Description,
    plan: Plan,
    owner: Owner,
}

/// A launch whose arguments are set, but for the fault record.
pub struct BoundLaunch<'a> {
    pub name: &'a str,
    pub binder: Binder<'a>,
    pub plan: &'a Plan,
    /// The kernel, if it takes a fault record next and this launch may write it.
    pub can_fault: Option<&'static Description>,
    pub timed: bool,
}

impl Timeline {
    /// Tells the ledger of the launches that have ended.
    fn decide_ended(&mut self) -> Result<()> {
        while let Some(launch) = self.undecided.front_mut()
            && let Some(delivered) = launch.slot.readback.collect()?
            && let Some(Undecided { mut slot, kernel, plan, owner }) = self.undecided.pop_front()
        {
            let fault = |bytes| Record::decode(&bytes).map(|record| kernel.fault(record, &plan));
            let failure = delivered.map_or_else(Some, fault).map(|error| Failure::new(error, owner));
            if let Some(failure) = &failure {
                std::mem::take(&mut slot.failure).get_or_init(|| failure.clone());
                slot.record = None;
            }
            self.spare.push(slot);
            self.decided += 1;
            self.ledger.decide(failure);
        }
        Ok(())
    }

    pub fn launches(&self) -> u64 {
        self.decided + self.undecided.len() as u64
    }
}

impl Session {
    /// How many launches that can fault have been made.
    pub fn launches(&self) -> u64 {
        lock(&self.timeline).launches()
    }

    /// What to wait for before the first `count` launches are decided, unless they are.
    pub fn blocker(&self, count: u64) -> Result<Option<Event>> {
        let mut timeline = lock(&self.timeline);
        if timeline.decided < count {
            timeline.decide_ended()?;
        }
        let last = count.checked_sub(timeline.decided + 1).map(|index| &timeline.undecided[index as usize]);
        last.and_then(|launch| launch.slot.readback.pending_copy()).map(Event::try_clone).transpose()
    }

    /// Waits until the first `count` launches are decided, without holding up other threads.
    pub fn decide_through(&self, count: u64) -> Result<()> {
        while let Some(event) = self.blocker(count)? {
            let _waiting = self.waiting("launch");
            // How the launch ended goes to the ledger.
            let _ = event.wait()?;
        }
        Ok(())
    }

    /// Takes the lock, once the compute queue will wait for any transfer of these buffers.
    pub(super) fn begin<'a>(&self, uses: impl Uses<'a>) -> Result<MutexGuard<'_, Timeline>> {
        let timeline = lock(&self.timeline);
        self.pool.count_command();
        self.follow_transfers(uses)?;
        Ok(timeline)
    }

    /// Queues commands that cannot fault.
    pub(super) fn submit<'a>(&self, uses: impl Uses<'a>, commands: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut timeline = self.begin(uses.clone())?;
        commands()?;
        timeline.ledger.note(touches(uses.clone()));
        self.end(timeline, uses)
    }

    /// # Safety
    /// As for [`Binder::launch`].
    #[allow(unsafe_code)]
    pub unsafe fn launch<'a>(&self, launch: BoundLaunch, uses: impl Uses<'a>) -> Result<Started> {
        let BoundLaunch { name, mut binder, plan, can_fault, timed } = launch;
        let mut timeline = self.begin(uses.clone())?;
        let mut slot = can_fault.map(|_| self.take_slot(&mut timeline)).transpose()?;
        if let Some(FaultSlot { record: Some(record), .. }) = &slot {
            binder.memory(record)?;
        }
        // NVIDIA's driver refuses a group that is too large only if the launch can start at once. Otherwise it drops the commands
        // around it, and tells only one of their callers.
        let alone = binder.is_untried(plan).then(|| self.gate.write());
        if alone.is_some() {
            let _waiting = self.waiting("launch");
            self.compute.finish()?;
        }
        let start = |events: &mut Events| {
            // SAFETY: as the caller promises.
            let event = unsafe { binder.launch(&self.compute, plan, timed || events.are_wanted()) }?;
            event.iter().try_for_each(|event| events.share(event))?;
            Ok(event.filter(|_| timed))
        };
        let event = self.traced(Track::Compute, || Activity::Kernel(name.into(), *plan), start)?;
        drop(alone);
        exit::arm();

        let mut ticket = None;
        if let Some(FaultSlot { record: Some(record), readback, .. }) = &mut slot {
            readback.request(&self.compute, record)?;
        }
        if let Some((slot, kernel)) = slot.zip(can_fault) {
            ticket = Some(Ticket { count: timeline.launches() + 1, failure: slot.failure.clone() });
            timeline.undecided.push_back(Undecided { slot, kernel, plan: *plan, owner: Owner::current() });
            timeline.ledger.note_undecided(touches(uses.clone()));
        } else {
            timeline.ledger.note(touches(uses.clone()));
        }
        self.end(timeline, uses)?;
        Ok(Started::Queued { event, ticket })
    }

    fn take_slot(&self, timeline: &mut Timeline) -> Result<FaultSlot> {
        if timeline.spare.is_empty() {
            timeline.decide_ended()?;
        }
        if timeline.spare.is_empty() {
            let row = Readback::row(&self.context, self.open(&self.setup)?, SLOTS_AT_ONCE)?;
            timeline.spare.extend(row.map(|readback| FaultSlot { record: None, readback, failure: Arc::default() }));
        }
        let mut slot = timeline.spare.pop().expect("there is a spare slot now");
        if slot.record.is_none() {
            slot.record = Some(self.context.allocate_holding(&[0; Record::BYTES])?);
        }
        // The `Pending` of its last launch may still be about.
        if Arc::get_mut(&mut slot.failure).is_none() {
            slot.failure = Arc::default();
        }
        Ok(slot)
    }

    fn end<'a>(&self, timeline: MutexGuard<Timeline>, uses: impl Uses<'a>) -> Result<()> {
        self.lead_transfers(uses)?;
        self.pace(timeline, 1)?;
        self.compute.flush()
    }

    /// Counts `commands`, and waits if the device is too far behind.
    pub(super) fn pace(&self, mut timeline: MutexGuard<Timeline>, commands: usize) -> Result<()> {
        timeline.since_marker += commands;
        if timeline.since_marker < STRETCH {
            return Ok(());
        }
        timeline.decide_ended()?;
        timeline.markers.push_back((self.compute.marker()?, self.pool.commands()));
        timeline.since_marker = 0;
        let oldest = if timeline.markers.len() > STRETCHES_AHEAD { timeline.markers.pop_front() } else { None };
        drop(timeline);
        let _waiting = oldest.as_ref().and_then(|_| self.waiting("full queue"));
        // If a command before it failed, that is for its own caller to hear.
        oldest.map_or(Ok(()), |(marker, commands)| marker.wait().map(|_| self.pool.note_ended(commands)))
    }
}
