//! What does not wait. A gate on the queue holds the device still, so a call that did wait would never return.

use std::pin::Pin;
use std::task::{Context, Waker};

use oxcl::interop::{self, opencl3};
use oxcl::prelude::*;
use oxcl::Result;

use crate::support::{add, bad_index, block_on, driver, gather, private_device};

struct Gate(opencl3::event::Event);

impl Gate {
    fn close(dev: &Device) -> Result<Self> {
        let gate = opencl3::event::create_user_event(interop::context(dev)?.get()).unwrap();
        // SAFETY: the event is alive, and of the queue's context.
        unsafe { interop::queue(dev)?.enqueue_barrier_with_wait_list(&[gate]) }.unwrap();
        Ok(Self(opencl3::event::Event::new(gate)))
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        opencl3::event::set_user_event_status(self.0.get(), opencl3::event::CL_COMPLETE).unwrap();
    }
}

fn is_pending(future: &mut (impl Future + Unpin)) -> bool {
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop())).is_pending()
}

#[kernel]
fn halve(x: &mut [u32]) {
    x[global_id(0)] /= 2;
}

#[test]
fn only_a_launch_that_can_fault_waits() -> Result<()> {
    let Some(_) = driver("launches that do not wait") else { return Ok(()) };
    let dev = private_device()?;
    let gate = Gate::close(&dev)?;
    let (mut x, mut out) = (dev.filled(50_000, 7)?, dev.zeros(1)?);
    add::launch(&dev, x.len(), 3, &mut x)?;
    halve::launch(&dev, x.len(), &mut x)?;
    let mut good = gather::enqueue(&dev, 1, &x, &dev.upload(&[49_999])?, &mut out)?;
    let mut bad = gather::enqueue(&dev, 1, &dev.upload(&[0; 50_000])?, &dev.upload(&[50_000])?, &mut dev.zeros(1)?)?;
    assert!(is_pending(&mut good) && is_pending(&mut bad));
    drop((x, gate));
    assert_eq!(bad_index(block_on(bad)), 50_000);
    assert!(!block_on(good)?.is_zero());
    assert_eq!(out.get(0)?, 5);
    Ok(())
}

#[test]
fn a_transfer_waits_only_for_its_own_buffer() -> Result<()> {
    let Some(_) = driver("overlapping transfers") else { return Ok(()) };
    let dev = private_device()?;
    let (mut busy, mut idle, mut pinned) = (dev.zeros(4)?, dev.zeros(4)?, dev.pinned::<u32>(4)?);
    pinned.copy_from_slice(&[1, 2, 3, 4]);
    pinned = busy.start_write(pinned)?.wait()?;
    pinned = idle.start_read(pinned)?.wait()?;

    let gate = Gate::close(&dev)?;
    add::launch(&dev, 4, 10, &mut busy)?;
    pinned.fill(5);
    pinned = block_on(idle.start_write(pinned)?)?;
    let mut result = busy.start_read(pinned)?;
    let overwrite = busy.start_write(dev.pinned(4)?)?;
    add::launch(&dev, 4, 1, &mut busy)?;
    assert!(is_pending(&mut result));
    drop(gate);
    assert_eq!(*block_on(result)?, [11, 12, 13, 14]);
    std::mem::forget(overwrite);
    assert_eq!((busy.to_vec()?, idle.to_vec()?), (vec![1; 4], vec![5; 4]));
    Ok(())
}

#[test]
fn everything_can_be_dropped_while_it_is_in_use() -> Result<()> {
    let dev = private_device()?;
    let mut x = dev.zeros(1 << 18)?;
    let upload = x.start_write(dev.pinned(1 << 18)?)?;
    let pending = add::enqueue(&dev, x.len(), 2, &mut x)?;
    let download = x.start_read(dev.pinned(1 << 18)?)?;
    drop((dev, x, pending, upload));
    assert!(download.wait()?.iter().all(|&value| value == 2));
    Ok(())
}
