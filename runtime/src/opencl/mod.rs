//! The OpenCL 1.2 API, as far as it is needed. No other module calls a driver.
//!
//! opencl3's own objects panic when a release fails, as on a lost device, and its commands always create an event. So this
//! calls cl3, the layer beneath it, and uses opencl3's types only to exchange objects with other code.

mod call;
mod context;
mod discovery;
mod event;
pub mod exchange;
mod mapped;
mod oclgrind;
mod program;
pub mod ptx;
mod queue;
mod quirks;
mod report;
#[cfg(test)]
pub mod samples;

#[cfg(test)]
pub use call::fault_injection;
pub use context::{Context, Memory};
pub use discovery::{DeviceId, Discovered, discover};
pub use event::{Event, Events, Notifier};
pub use mapped::{InFlight, Mapped, Readback};
pub use program::{Binder, Kernel, KernelLimits, Program};
pub use queue::Queue;
pub use quirks::{MatrixUnits, Quirks, Subgroups};
#[cfg(test)]
pub use report::Report;
