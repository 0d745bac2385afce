//! Host memory for fast transfers.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::backend::host::zeros;
use crate::device::Device;
use crate::element::Element;
use crate::error::Result;
use crate::opencl::Mapped;

/// Elements on the host that one device can copy at full speed, and while it runs kernels. It is used like a slice.
///
/// [`Device::pinned`] makes one, and [`start_read`](crate::Buffer::start_read) and [`start_write`](crate::Buffer::start_write)
/// take it. Pinning is slow and takes the memory from the rest of the system, so make a few and use them again.
pub struct Pinned<T> {
    pub(super) memory: PinnedMemory<T>,
    pub(super) device: Device,
}

pub(super) enum PinnedMemory<T> {
    Host(Vec<T>),
    Driver(Mapped<T>),
}

impl Device {
    /// `len` elements of pinned host memory, whose bits are all zero.
    pub fn pinned<T: Element>(&self, len: usize) -> Result<Pinned<T>> {
        self.bytes_for::<T>(len)?;
        let memory = match self.backend().driver() {
            Some(driver) => PinnedMemory::Driver(driver.session()?.pin(len)?),
            None => PinnedMemory::Host(zeros(len)?),
        };
        Ok(Pinned { memory, device: self.clone() })
    }
}

impl<T: Element> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.memory {
            PinnedMemory::Host(elements) => elements,
            PinnedMemory::Driver(elements) => elements,
        }
    }
}

impl<T: Element> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.memory {
            PinnedMemory::Host(elements) => elements,
            PinnedMemory::Driver(elements) => elements,
        }
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
