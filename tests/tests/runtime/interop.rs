//! Other people's OpenCL code.

use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use oxcl::interop::{self, ArgumentKind, CArg, CKernel, Padding, opencl3};
use oxcl::prelude::*;
use oxcl::{Error, Result};

use crate::support::{add, bad_index, driver, gather, private_device};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn queues_and_buffers_are_shared_in_both_directions() -> Outcome {
    let Some(shared) = driver("sharing with opencl3") else { return Ok(()) };
    let context = Context::from_device(&opencl3::device::Device::new(interop::context(shared)?.default_device()))?;
    let queue = CommandQueue::create_default(&context, 0)?;
    // SAFETY: there is no host pointer.
    let mut theirs = unsafe { opencl3::memory::Buffer::<u32>::create(&context, CL_MEM_READ_WRITE, 3, null_mut()) }?;
    // SAFETY: the write waits.
    unsafe { queue.enqueue_write_buffer(&mut theirs, 1, 0, &[1, 2, 3], &[]) }?;

    let dev = interop::wrap_queue(&queue)?;
    // SAFETY: all uses of the buffer are on one queue, and only this wrapper is launched with.
    let (mut ours, misfit, foreign) = unsafe {
        let misfit = interop::wrap_buffer::<u64>(&dev, &theirs);
        (interop::wrap_buffer::<u32>(&dev, &theirs)?, misfit, interop::wrap_buffer::<u32>(shared, &theirs))
    };
    assert!(matches!((misfit, foreign), (Err(Error::Interop(_)), Err(Error::Interop(_)))));
    drop((theirs, context));
    add::enqueue(&dev, 3, 10, &mut ours)?.wait()?;
    add::launch(&dev, 3, 10, &mut ours)?;

    let (out, mut result) = (interop::buffer(&ours)?, [0; 3]);
    drop((ours, dev));
    // SAFETY: the read waits.
    unsafe { queue.enqueue_read_buffer(&out, 1, 0, &mut result, &[]) }?;
    assert_eq!(result, [21, 22, 23]);
    assert!(matches!(interop::queue(&Device::host()), Err(Error::Interop(_))));
    Ok(())
}

const C: &str = "
    __kernel void scale(uint by, __global const uint *x, __global uint *y, ulong offset, ulong len) {
        if (get_global_id(0) < len) y[offset + get_global_id(0)] = by * x[get_global_id(0)] + EXTRA;
    }
    __kernel __attribute__((reqd_work_group_size(2, 1, 1))) void swap(__global uint *x, __local uint *pair) {
        pair[get_local_id(0)] = x[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = pair[1 - get_local_id(0)];
    }";

#[test]
fn hand_written_c_runs_on_buffers() -> Result<()> {
    let Some(_) = driver("hand-written C") else { return Ok(()) };
    let dev = private_device()?;
    let scale = CKernel::build(&dev, C, "-DEXTRA=1", "scale", Padding::Guarded)?;
    let swap = CKernel::build(&dev, C, "-DEXTRA=1", "swap", Padding::Never)?;
    let (mut x, mut y) = (dev.upload(&[1u32, 2, 3])?, dev.zeros::<u32>(4)?);
    let pair = || CArg::local::<u32>(Local::per_item(1));
    // SAFETY: the types are the kernels', and each launch that is not refused stays inside its buffers.
    unsafe {
        scale.launch(3, &[CArg::value(10u32), CArg::read(&x), CArg::write_slice(y.slice_mut(1..))])?;
        swap.enqueue(4, &[CArg::write(&mut y), pair()])?.wait()?;
        assert!(matches!(swap.launch(3, &[CArg::write(&mut y), pair()]), Err(Error::Work { .. })));
        assert!(matches!(swap.launch(4, &[CArg::write(&mut y)]), Err(Error::Interop(_))));
        assert!(matches!(swap.launch(4, &[CArg::write(&mut y), pair(), pair()]), Err(Error::Interop(_))));
        let foreign = swap.launch(4, &[CArg::write(&mut Device::host().zeros::<u32>(4)?), pair()]);
        assert!(matches!(foreign, Err(Error::Argument { .. })));
        assert_eq!(y.to_vec()?, [11, 0, 31, 21]);

        gather::enqueue(&dev, 3, &y, &dev.upload(&[0, 9, 0])?, &mut x)?;
        scale.launch(3, &[CArg::value(1u32), CArg::read(&x), CArg::write_slice(y.slice_mut(1..))])?;
    }
    assert_eq!(bad_index(y.to_vec()), 9);

    let Err(Error::Build { log, text, .. }) = CKernel::build(&dev, C, "", "scale", Padding::Guarded) else { panic!() };
    assert!(log.contains("EXTRA") && text == C, "{log}");
    Ok(())
}

#[test]
fn another_host_can_launch_a_kernel_from_its_argument_list() -> Outcome {
    let Some(dev) = driver("the calling convention") else { return Ok(()) };
    let info = gather::INFO;
    let program = opencl3::program::Program::create_and_build_from_source(&interop::context(dev)?, info.source(), "")?;
    let kernel = opencl3::kernel::Kernel::create(&program, info.entry())?;
    let buffers = [dev.upload(&[0u32, 5, 6])?, dev.upload(&[0, 1, 0, 2])?, dev.zeros(4)?, dev.zeros(16)?];
    let mut memory = buffers.iter();
    for (index, argument) in (0..).zip(info.arguments()) {
        // SAFETY: each argument has the type that the list gives.
        unsafe {
            match argument.kind {
                ArgumentKind::Buffer { .. } | ArgumentKind::Fault => {
                    kernel.set_arg(index, &interop::buffer(memory.next().unwrap())?.get())
                }
                ArgumentKind::Offset => kernel.set_arg(index, &1u64),
                ArgumentKind::Length => kernel.set_arg(index, &2u64),
                ArgumentKind::Work => kernel.set_arg(index, &[3u64, 1, 1, 3, 1, 1]),
                other => panic!("{other:?}"),
            }?;
        }
    }
    // SAFETY: the lengths are those of the buffers, and the kernel checks its indices.
    unsafe { interop::queue(dev)?.enqueue_nd_range_kernel(kernel.get(), 1, std::ptr::null(), &4, &4, &[]) }?;
    assert_eq!(buffers[2].slice(..3).to_vec()?, [0, 6, 5]);
    assert_eq!(buffers[3].slice(..3).to_vec()?, [1, 0, 2], "the site, a gap, and the work-item");
    Ok(())
}
