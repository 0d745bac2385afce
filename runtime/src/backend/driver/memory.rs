//! Reading, writing, filling and copying buffers.

use std::iter::once;

use super::Session;
use super::allocation::SMALL;
use crate::backend::Region;
use crate::backend::ledger::Access;
use crate::backend::trace::{Activity, Track};
use crate::element::bytes::Destination;
use crate::error::Result;
use crate::opencl::{Events, Memory};

/// OpenCL allows 128 bytes, but NVIDIA's driver is slow with more than one vector.
const MAX_PATTERN: usize = 16;

impl<'a> Region<'a> {
    pub(crate) fn memory(self) -> &'a Memory {
        self.storage.driver().memory()
    }
}

impl Session {
    pub fn read(&self, from: Region, into: Destination) -> Result<()> {
        let timeline = self.begin(once((from, Access::Read)))?;
        let (launches, commands) = (timeline.launches(), self.pool.commands());
        drop(timeline);
        let waiting = (self.waiting("read"), self.gate.read());
        self.copying("read", from, |events| self.compute.read(from.memory(), from.bytes().start, into, events))?;
        drop(waiting);
        self.pool.note_ended(commands);
        self.decide_through(launches)
    }

    pub fn write(&self, to: Region, bytes: &[u8]) -> Result<()> {
        let uses = once((to, Access::Replace));
        // The write waits, so it is not made under the lock.
        drop(self.begin(uses.clone())?);
        let waiting = (self.waiting("write"), self.gate.read());
        self.copying("write", to, |events| self.compute.write(to.memory(), to.bytes().start, bytes, events))?;
        drop(waiting);
        self.submit(uses, || Ok(()))
    }

    pub fn fill(&self, to: Region, element: &[u8]) -> Result<()> {
        let (uses, memory, bytes) = (once((to, Access::Replace)), to.memory(), to.bytes());
        // Short patterns are slow on some drivers, so the pattern is the longest that repeats to both ends of the range.
        let size = 1 << (bytes.start | bytes.end | MAX_PATTERN).trailing_zeros();
        let pattern: [u8; MAX_PATTERN] = std::array::from_fn(|at| element[at % element.len()]);
        let period = size.min(1 << element.len().trailing_zeros());
        // NVIDIA's driver counts patterns from the buffer's start in 31 bits. Past that it hangs, or writes elsewhere.
        let is_countable = bytes.end / size < 1 << 30;
        if is_countable && element.iter().enumerate().all(|(at, byte)| *byte == pattern[at % period]) {
            let fill = |events: &mut _| self.compute.fill(memory, bytes, &pattern[..size], events);
            return self.submit(uses, || self.copying("fill", to, fill));
        }
        let seed = element.repeat((SMALL / element.len()).clamp(1, to.len));
        let (mut done, seed) = (seed.len(), self.upload(&seed)?);
        let double = |events: &mut _| {
            self.compute.copy(seed.memory(), 0..done, memory, bytes.start, events)?;
            while done < bytes.len() {
                let more = done.min(bytes.len() - done);
                self.compute.copy(memory, bytes.start..bytes.start + more, memory, bytes.start + done, events)?;
                done += more;
            }
            Ok(())
        };
        self.submit(uses, || self.copying("fill", to, double))
    }

    pub fn copy(&self, to: Region, from: Region) -> Result<()> {
        let uses = [(from, Access::Read), (to, Access::Replace)].into_iter();
        let copy =
            |events: &mut _| self.compute.copy(from.memory(), from.bytes(), to.memory(), to.bytes().start, events);
        self.submit(uses, || self.copying("copy", to, copy))
    }

    /// Traces commands of the compute queue that move the bytes of `region`.
    fn copying(
        &self,
        name: &'static str,
        region: Region,
        enqueue: impl FnOnce(&mut Events) -> Result<()>,
    ) -> Result<()> {
        self.traced(Track::Compute, || Activity::Copy(name, region.bytes().len()), enqueue)
    }
}
