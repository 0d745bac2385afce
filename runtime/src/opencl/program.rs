//! Programs, and launching their kernels.

use std::ffi::CString;
use std::ptr::{self, null, null_mut};
use std::sync::{Mutex, MutexGuard};

use cl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_HOST_MEMORY,
    CL_OUT_OF_RESOURCES,
};
use cl3::kernel::*;
use cl3::program::*;

use super::call::{Handle, Raw, RefCounting, attempt, attempt_raw};
use super::context::{Context, Memory};
use super::event::Event;
use super::queue::Queue;
use crate::error::{Error, Result};
use crate::sync::lock;
use crate::work::Plan;

const PROGRAM: &RefCounting = &RefCounting { retain: retain_program, release: release_program };
const KERNEL: &RefCounting = &RefCounting { retain: retain_kernel, release: release_kernel };
const LAUNCHING: &str = "launching a kernel";
/// A refused launch is blamed on private memory if each work-item has at least this much.
const MUCH_PRIVATE_MEMORY: usize = 64 << 10;

pub struct Program(Handle);

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::Interop("a kernel's name and options cannot hold a NUL"))
}

impl Program {
    /// Builds OpenCL C. `kernel` is only for the error.
    pub fn from_source(context: &Context, kernel: &str, source: &str, options: &str) -> Result<Self> {
        // A length of 0 would mean that the text ends with a NUL.
        let text = if source.is_empty() { " " } else { source };
        let raw = attempt("creating a program", || create_program_with_source(context.handle.raw(), &[text]))?;
        // SAFETY: it was just created.
        let program = Self(unsafe { Handle::own(raw, PROGRAM) });
        match program.build(context, options) {
            Err(Error::Driver { code: code @ (CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS), .. }) => {
                let log = || get_program_build_info(raw, context.device.raw(), CL_PROGRAM_BUILD_LOG);
                let log = format!(
                    "{}\n{}",
                    cl3::error_codes::error_text(code),
                    String::from(attempt("reading a build's log", log)?)
                );
                Err(Error::Build { kernel: kernel.into(), log: log.trim_end().into(), text: source.into() })
            }
            built => built.map(|()| program),
        }
    }

    /// # Safety
    /// `binary` must be what [`Self::binary`] returned on this device and driver. Drivers crash on anything else.
    pub unsafe fn from_binary(context: &Context, binary: &[u8], options: &str) -> Result<Self> {
        // SAFETY: as the caller promises. The new program is the handle's.
        let program = attempt("loading a program", || unsafe {
            let raw = create_program_with_binary(context.handle.raw(), &[context.device.raw()], &[binary])?;
            Ok(Self(Handle::own(raw, PROGRAM)))
        })?;
        program.build(context, options).map(|()| program)
    }

    fn build(&self, context: &Context, options: &str) -> Result<()> {
        let options = c_string(options)?;
        attempt("building a program", || {
            build_program(self.0.raw(), &[context.device.raw()], &options, None, null_mut())
        })
    }

    /// Returns the built program's bytes, which are empty if the driver gives none.
    pub fn binary(&self, context: &Context) -> Result<Vec<u8>> {
        attempt("fetching a built program", || {
            // A context from other code may have more devices.
            let devices = get_program_info(self.0.raw(), CL_PROGRAM_DEVICES)?.to_vec_intptr();
            let binaries = get_program_info(self.0.raw(), CL_PROGRAM_BINARIES)?.to_vec_vec_uchar();
            let ours = devices.into_iter().zip(binaries).find(|(device, _)| *device as Raw == context.device.raw());
            Ok(ours.unwrap_or_default().1)
        })
    }

    /// Finds the function `entry`. `name` is for errors.
    pub fn kernel(&self, context: &Context, name: &str, entry: &str) -> Result<Kernel> {
        let entry = c_string(entry)?;
        let raw = attempt("finding a kernel in its program", || create_kernel(self.0.raw(), &entry))?;
        // SAFETY: it was just created.
        let handle = unsafe { Handle::own(raw, KERNEL) };
        attempt("asking about a kernel", || {
            let get = |name| get_kernel_work_group_info(raw, context.device.raw(), name);
            let required = get(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?.to_vec_size();
            let limits = KernelLimits {
                items: get(CL_KERNEL_WORK_GROUP_SIZE)?.to_size(),
                multiple: get(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?.to_size(),
                local_bytes: get(CL_KERNEL_LOCAL_MEM_SIZE)?.to_ulong() as usize,
                private_bytes: get(CL_KERNEL_PRIVATE_MEM_SIZE)?.to_ulong() as usize,
                local_size: required.try_into().ok().filter(|size| *size != [0; 3]),
            };
            let parameters = get_kernel_info(raw, CL_KERNEL_NUM_ARGS)?.to_uint() as usize;
            let (accepted, refused) =
                (limits.local_size.map_or(limits.items, |size| size.iter().product()), usize::MAX);
            let state = Mutex::new(State { values: vec![Vec::new(); parameters], accepted, refused });
            Ok(Kernel { handle, name: name.into(), limits, state })
        })
    }
}

/// What the driver says of a kernel before any argument is set.
#[derive(Clone, Copy, Debug)]
pub struct KernelLimits {
    pub items: usize,
    pub multiple: usize,
    pub local_bytes: usize,
    pub private_bytes: usize,
    pub local_size: Option<[usize; 3]>,
}

pub struct Kernel {
    handle: Handle,
    name: String,
    pub limits: KernelLimits,
    /// This is locked from the first argument to the launch.
    state: Mutex<State>,
}

struct State {
    /// For each parameter, the value that the driver holds, or nothing.
    values: Vec<Vec<u8>>,
    /// The largest group that the driver has promised or accepted, and the smallest that it has refused.
    accepted: usize,
    refused: usize,
}

impl Kernel {
    /// Whether the driver refused to queue a launch for lack of memory. NVIDIA's calls the device's memory the host's there.
    pub fn is_out_of_memory(error: &Error) -> bool {
        matches!(error, Error::Driver { doing: LAUNCHING, code: CL_OUT_OF_HOST_MEMORY })
    }

    /// The error that says why there is no room to launch this kernel.
    pub fn out_of_memory_error(&self) -> Error {
        let bytes = self.limits.private_bytes;
        if bytes < MUCH_PRIVATE_MEMORY {
            return Error::OutOfDeviceMemory { bytes: None };
        }
        let reason = format!(
            "the device has no room for {bytes} bytes of private memory for each work-item: keep large arrays in a buffer"
        );
        Error::Work { kernel: self.name.clone(), reason }
    }

    fn large_group_error(&self, plan: &Plan) -> Error {
        let (local, limit) = (plan.local, self.limits.items);
        let reason = format!("the local size {local:?} is past this kernel's limit of {limit} work-items");
        Error::Work { kernel: self.name.clone(), reason }
    }

    pub fn bind(&self) -> Binder<'_> {
        Binder { kernel: self, state: lock(&self.state), next: 0 }
    }
}

/// Sets a kernel's arguments in order, all of them for each launch.
pub struct Binder<'a> {
    kernel: &'a Kernel,
    state: MutexGuard<'a, State>,
    next: usize,
}

impl Binder<'_> {
    /// Sets a value. One that has not changed since the last launch, as most lengths and offsets have not, costs no call.
    pub fn value(&mut self, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() && self.state.values.get(self.next).is_some_and(|held| held == bytes) {
            self.next += 1;
            return Ok(());
        }
        self.set(bytes.len(), bytes.as_ptr())?.extend_from_slice(bytes);
        Ok(())
    }

    pub fn size(&mut self, size: usize) -> Result<()> {
        self.value(&size.to_ne_bytes())
    }

    pub fn memory(&mut self, memory: &Memory) -> Result<()> {
        self.set(size_of::<Raw>(), ptr::from_ref(&memory.raw()).cast()).map(drop)
    }

    pub fn local(&mut self, bytes: usize) -> Result<()> {
        self.set(bytes.max(1), null()).map(drop)
    }

    fn set(&mut self, size: usize, value: *const u8) -> Result<&mut Vec<u8>> {
        let index = self.next;
        let held = self.state.values.get_mut(index).ok_or(Error::Interop("the kernel was given too many arguments"))?;
        held.clear();
        // SAFETY: the kernel is locked, and `value` is null or points at `size` bytes, which the driver copies.
        attempt("setting a kernel's argument", || unsafe {
            set_kernel_arg(self.kernel.handle.raw(), index as u32, size, value.cast())
        })?;
        self.next += 1;
        Ok(held)
    }

    /// Whether only a try can tell if the driver runs the kernel in such groups.
    pub fn is_untried(&self, plan: &Plan) -> bool {
        (self.state.accepted + 1..self.state.refused).contains(&plan.group_items())
    }

    /// Queues the launch. An event costs time, so there is one only if it is `timed`.
    ///
    /// # Safety
    /// With these arguments and sizes, the kernel must stay inside its buffers and reach its barriers together.
    pub unsafe fn launch(mut self, queue: &Queue, plan: &Plan, timed: bool) -> Result<Option<Event>> {
        if self.next != self.state.values.len() {
            return Err(Error::Interop("the kernel was given too few arguments"));
        }
        let (items, dimensions) = (plan.group_items(), plan.dimensions());
        if items >= self.state.refused {
            return Err(self.kernel.large_group_error(plan));
        }
        let offset = if plan.offset == [0; 3] { null() } else { plan.offset.as_ptr() };
        let (global, local) = (plan.global.as_ptr(), plan.local.as_ptr());
        let mut raw = null_mut();
        let event = if timed { &raw mut raw } else { null_mut() };
        // SAFETY: the arrays have three numbers, and the caller vouches for the kernel.
        let queued = unsafe {
            attempt_raw(LAUNCHING, |cl| {
                cl.clEnqueueNDRangeKernel(
                    queue.raw(),
                    self.kernel.handle.raw(),
                    dimensions as u32,
                    offset,
                    global,
                    local,
                    0,
                    null(),
                    event,
                )
            })
        };
        if let Err(Error::Driver { code: CL_OUT_OF_RESOURCES | CL_INVALID_WORK_GROUP_SIZE, .. }) = queued
            && items > self.state.accepted
        {
            self.state.refused = items;
            return Err(self.kernel.large_group_error(plan));
        }
        queued?;
        self.state.accepted = self.state.accepted.max(items);
        // SAFETY: the new event is ours.
        Ok(timed.then(|| unsafe { Event::own(raw) }))
    }
}
