//! Building each program once: for the process in memory, and for later ones on disk.

use std::time::Instant;

use super::cache::{Cache, Key};
use super::{Driver, Recipe};
use crate::backend::trace::{self, Activity};
use crate::description::Description;
use crate::error::Result;
use crate::opencl::{Context, Kernel, KernelLimits, Program};
use crate::work::Limits;

impl Driver {
    /// Returns the kernel `entry` of a program, which is built or loaded once. `name` is for the log and for errors.
    pub fn build(&self, name: &str, source: &str, options: &str, entry: &str) -> Result<Kernel> {
        let context = &self.session()?.context;
        let program = self.programs.entry(self.key(source, options));
        program.get_or_try(|| self.load_or_build(context, name, source, options))?.kernel(context, name, entry)
    }

    /// Loads a kernel from the cache. Nothing is built.
    pub(super) fn load(&self, kernel: &Description, Recipe { source, options }: &Recipe) -> Option<Kernel> {
        let context = &self.session().ok()?.context;
        let program = self.cached(&Cache::from_environment()?, context, kernel.name, source, options)?;
        program.kernel(context, kernel.name, kernel.entry).ok()
    }

    pub(super) fn key(&self, source: &str, options: &str) -> Key {
        let device = &self.properties;
        Key::new(&[source, options, &device.platform, &device.name, &device.version])
    }

    fn cached(&self, cache: &Cache, context: &Context, name: &str, source: &str, options: &str) -> Option<Program> {
        let start = Instant::now();
        let binary = cache.load(self.key(source, options))?;
        #[allow(unsafe_code)]
        // SAFETY: the cache returns only what this user stored, whole, under a key that names this device and driver.
        let program = unsafe { Program::from_binary(context, &binary, options) };
        let program = program.inspect_err(|error| log::warn!("ignoring the cached `{name}`: {error}")).ok()?;
        log::debug!("loaded `{name}` from the cache for {} in {:.1?}", self.properties.name, start.elapsed());
        Some(program)
    }

    fn load_or_build(&self, context: &Context, name: &str, source: &str, options: &str) -> Result<Program> {
        let _span = trace::span(self.tracer(), || Activity::Build(name.into()));
        let (device, start) = (&self.properties, Instant::now());
        // The key could not cover the contents of another file.
        let cache = if includes_a_file(source, options) { None } else { Cache::from_environment() };
        if let Some(program) = cache.as_ref().and_then(|cache| self.cached(cache, context, name, source, options)) {
            return Ok(program);
        }
        let program = super::build::program(context, name, source, options)?;
        if let Some(cache) = cache {
            match program.binary(context) {
                Ok(binary) if binary.is_empty() => {}
                Ok(binary) => cache.store(self.key(source, options), &binary),
                Err(error) => log::warn!("cannot cache `{name}`: {error}"),
            }
        }
        log::info!("built `{name}` for {} in {:.1?}", device.name, start.elapsed());
        Ok(program)
    }

    /// What this device allows a kernel.
    pub fn limits_of(&self, kernel: &KernelLimits) -> Limits {
        let (device, quirks) = (&self.properties, &self.quirks);
        let advised_items = kernel.items.min(device.max_group_items);
        Limits {
            items: if quirks.registers.is_some() { device.max_group_items } else { advised_items },
            advised_items,
            likes_large_groups: quirks.registers.is_some(),
            axes: device.max_group_size,
            multiple: kernel.multiple,
            compute_units: device.compute_units,
            local_bytes: device.local_memory,
            // Half is left to the driver, and to what the estimate misses.
            private_bytes: quirks.stack_bytes.map(|stack| stack / 2),
            max_id: quirks.max_id,
            max_offset: quirks.max_offset,
        }
    }
}

fn includes_a_file(source: &str, options: &str) -> bool {
    options.contains("-include")
        || source.split('#').skip(1).any(|directive| directive.trim_start().starts_with("include"))
}
