//! Generated kernels on a driver: their texts, each built when first needed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::arguments::Bindings;
use super::tuning::{Candidate, Decision, Request, Status, Tuned, Tuner};
use super::variant::Variant;
use super::{BoundLaunch, Checking, Driver, Recipe};
use crate::backend::{Argument, Started, admit, uses_of};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::opencl::Kernel;
use crate::sync::lock;
use crate::work::{LARGE_ITEMS, Limits, Plan, blame_tile};

/// Each partial text costs a build, so a kernel whose launches keep failing different claims runs its checked text instead.
const MAX_PARTIAL_TEXTS: usize = 4;

/// What a device keeps for one kernel.
pub struct Prepared {
    /// The variant whose limits decide the plan.
    first: (Variant, Kernel),
    others: Mutex<Vec<(Variant, Arc<Kernel>)>>,
    /// Whether the kernel has variants for any launch, and must build no more.
    is_warm: AtomicBool,
    bindings: Bindings,
    limits: Limits,
    tuner: Tuner,
}

/// A launch that has been planned.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub kernel: &'static Description,
    pub plan: &'a Plan,
    pub arguments: &'a [Argument<'a>],
    /// Whether the caller has asked for this size of group.
    pub is_group_given: bool,
}

/// The text that a launch would run, and what the driver is given for it.
pub struct Chosen {
    pub checking: Checking,
    pub recipe: Recipe,
    pub is_settled: bool,
    /// The tuned form, with the names and the values of its constants.
    pub tuned: Option<(Candidate, Vec<(String, i128)>)>,
}

impl Prepared {
    fn find(&self, variant: Variant) -> Option<Arc<Kernel>> {
        lock(&self.others).iter().find(|other| other.0 == variant).map(|other| other.1.clone())
    }
}

impl Driver {
    fn with_prepared<T>(&self, kernel: &'static Description, then: impl FnOnce(&Prepared) -> Result<T>) -> Result<T> {
        let prepared = self.kernels.entry(kernel.key());
        then(prepared.get_or_try(|| self.prepare(kernel))?)
    }

    fn prepare(&self, kernel: &'static Description) -> Result<Prepared> {
        admit(kernel, &self.properties)?;
        // A plan must suit the checked text. Where limits do not depend on the code, the fast one can tell them, so that a
        // program whose proofs all hold never builds the other.
        let checking =
            if self.quirks.limits_ignore_code && kernel.fast.is_some() { Checking::Fast } else { Checking::Full };
        let first = Variant::best(kernel, &self.quirks, checking, None);
        let built = self.build_variant(kernel, first)?;
        Ok(Prepared {
            limits: self.limits_of(&built.limits),
            tuner: Tuner::default(),
            first: (first, built),
            others: Mutex::default(),
            is_warm: AtomicBool::new(false),
            bindings: Bindings::new(kernel, self.session()?)?,
        })
    }

    fn build_variant(&self, kernel: &Description, variant: Variant) -> Result<Kernel> {
        let Recipe { source, options } = Recipe::new(kernel, variant, &self.properties, &self.quirks);
        self.build(kernel.name, source, &options, kernel.entry)
    }

    /// Returns a variant other than the first. It is built unless the kernel is warm, or it is one partial text too many.
    fn other(&self, kernel: &Description, prepared: &Prepared, variant: Variant) -> Result<Option<Arc<Kernel>>> {
        let (is_warm, found) = (prepared.is_warm.load(Ordering::Acquire), prepared.find(variant));
        if is_warm || found.is_some() {
            return Ok(found);
        }
        let is_partial = |variant: Variant| matches!(variant.checking, Checking::Partial { .. });
        if is_partial(variant)
            && lock(&prepared.others).iter().filter(|it| is_partial(it.0)).count() >= MAX_PARTIAL_TEXTS
        {
            return Ok(None);
        }
        self.add(kernel, prepared, variant)?;
        Ok(prepared.find(variant))
    }

    fn add(&self, kernel: &Description, prepared: &Prepared, variant: Variant) -> Result<()> {
        if variant != prepared.first.0 && prepared.find(variant).is_none() {
            let built = Arc::new(self.build_variant(kernel, variant)?);
            let mut others = lock(&prepared.others);
            if others.iter().all(|other| other.0 != variant) {
                others.push((variant, built));
            }
        }
        Ok(())
    }

    fn cover(&self, kernel: &Description, prepared: &Prepared) -> Result<()> {
        Variant::covering(kernel, &self.quirks)
            .into_iter()
            .try_for_each(|variant| self.add(kernel, prepared, variant))?;
        prepared.is_warm.store(true, Ordering::Release);
        Ok(())
    }

    /// Returns what the device allows a kernel, and the local memory that the kernel declares.
    pub fn limits(&self, kernel: &'static Description) -> Result<(Limits, usize)> {
        // Some drivers refuse to build such a kernel, and their log would hide the reason.
        if kernel.facts.local_bytes > self.properties.declared_local_memory {
            let (needed, available) = (kernel.facts.local_bytes as u128, self.properties.declared_local_memory);
            return Err(Error::LocalMemory { kernel: kernel.name.into(), needed, available });
        }
        self.with_prepared(kernel, |Prepared { first: (_, first), limits, .. }| {
            let declared = first.limits.local_bytes.max(kernel.facts.local_bytes);
            let local_bytes = limits.local_bytes.max(declared.min(self.properties.declared_local_memory));
            Ok((Limits { local_bytes, ..*limits }, declared))
        })
    }

    /// Builds enough variants that no launch has to.
    pub fn warm(&self, kernel: &'static Description) -> Result<()> {
        self.with_prepared(kernel, |prepared| self.cover(kernel, prepared))
    }

    /// Finds `best`, or else a more general variant that can run at the planned size.
    fn with_variant<T>(
        &self,
        Call { kernel, plan, .. }: Call,
        prepared: &Prepared,
        best: Variant,
        then: impl FnOnce(Variant, &Kernel) -> Result<T>,
    ) -> Result<T> {
        let (first, planned) = &prepared.first;
        let checked = Variant { checking: Checking::Full, ..best };
        let general = Variant { no_offsets: false, ..checked };
        for variant in [best, checked, general, Variant { is_regular: false, ..general }] {
            if variant == *first {
                return then(variant, planned);
            }
            if let Some(other) = self.other(kernel, prepared, variant)?
                && plan.group_items() <= self.limits_of(&other.limits).items
            {
                return then(variant, &other);
            }
        }
        let reason = format!("with these arguments, the driver cannot run it in groups of {:?}", plan.local);
        Err(Error::Work { kernel: kernel.name.into(), reason })
    }

    /// Calls `then` with the launch as the tuner sees it.
    fn with_request<T>(&self, call: Call, then: impl FnOnce(&Prepared, &Request) -> Result<T>) -> Result<T> {
        let Call { kernel, plan, arguments, is_group_given } = call;
        let variant =
            Variant::best(kernel, &self.quirks, Checking::best(kernel, plan, arguments), Some((plan, arguments)));
        self.with_prepared(kernel, |prepared| {
            let (bindings, limits) = (&prepared.bindings, &prepared.limits);
            then(
                prepared,
                &Request { kernel, plan, arguments, variant, is_group_given, bindings, limits, quirks: &self.quirks },
            )
        })
    }

    pub fn explain(&self, call: Call) -> Result<Chosen> {
        self.with_request(call, |prepared, request| {
            let Status { is_settled, tuned } = prepared.tuner.status(self, request)?;
            if let Some((candidate, known)) = tuned {
                let (checking, recipe) = (request.variant.checking, request.recipe(self, candidate.form, known));
                let constants = request.constants(candidate.form, known);
                return Ok(Chosen { checking, recipe, is_settled, tuned: Some((candidate, constants)) });
            }
            self.with_variant(call, prepared, request.variant, |variant, _| {
                let recipe = Recipe::new(call.kernel, variant, &self.properties, &self.quirks);
                Ok(Chosen { checking: variant.checking, recipe, is_settled, tuned: None })
            })
        })
    }

    /// Queues a launch whose plan and arguments have been checked. A launch that is not `timed` is one that may wait.
    pub fn launch(&self, call: Call, timed: bool) -> Result<Started> {
        self.with_request(call, |prepared, request| {
            let Decision { tuned, sample, throttle } = prepared.tuner.next(self, request)?;
            if let Some(throttle) = throttle.filter(|_| !timed) {
                let _waiting = self.session()?.waiting("full queue");
                // How that launch ended is for its own caller to hear.
                let _ = throttle.wait();
            }
            let has_event = timed || sample.is_some();
            let tuned = tuned.map(|tuned| self.launch_tuned(call, prepared, request, &tuned, has_event));
            let is_as_decided = !matches!(tuned, Some(None));
            let mut started =
                tuned.flatten().unwrap_or_else(|| self.launch_usual(call, prepared, request.variant, has_event));
            if let Some(sample) = sample {
                let event = match &mut started {
                    Ok(Started::Queued { event, .. }) if timed => {
                        event.as_ref().and_then(|event| event.try_clone().ok())
                    }
                    Ok(Started::Queued { event, .. }) => event.take(),
                    _ => None,
                };
                prepared.tuner.report(sample, event.filter(|_| is_as_decided));
            }
            started
        })
    }

    /// Launches a tuned candidate. The result is `None`, and nothing has run, if these arguments or the driver rule the
    /// candidate out.
    fn launch_tuned(
        &self,
        call: Call,
        prepared: &Prepared,
        request: &Request,
        Tuned { candidate, built }: &Tuned,
        timed: bool,
    ) -> Option<Result<Started>> {
        let call = Call { plan: &candidate.plan, ..call };
        let started = match built {
            _ if !request.allows(candidate) => return None,
            Some(built) if call.plan.group_items() > self.limits_of(&built.limits).items => return None,
            Some(built) => self.start(call, prepared, request.variant.checking, built, timed),
            None => self.launch_variant(call, prepared, request.variant, timed),
        };
        Some(started).filter(|started| !matches!(started, Err(Error::Work { .. })))
    }

    fn launch_usual(&self, call: Call, prepared: &Prepared, best: Variant, timed: bool) -> Result<Started> {
        let Call { kernel, plan, .. } = call;
        let started = match self.launch_variant(call, prepared, best, timed) {
            // Only a try tells whether a kernel's registers allow a group that is larger than promised.
            Err(Error::Work { .. }) if self.quirks.registers.is_some() && plan.group_items() <= LARGE_ITEMS => {
                self.launch_variant(call, prepared, Variant { few_registers: true, ..best }, timed)
            }
            started => started,
        };
        started.map_err(|error| if kernel.tile == Some(plan.local) { blame_tile(error, plan.local) } else { error })
    }

    fn launch_variant(&self, call: Call, prepared: &Prepared, best: Variant, timed: bool) -> Result<Started> {
        self.with_variant(call, prepared, best, |variant, built| {
            self.start(call, prepared, variant.checking, built, timed)
        })
    }

    fn start(
        &self,
        call: Call,
        prepared: &Prepared,
        checking: Checking,
        built: &Kernel,
        timed: bool,
    ) -> Result<Started> {
        let (Call { kernel, plan, arguments, .. }, session) = (call, self.session()?);
        let keeps_a_check = kernel.checks.iter().any(|check| checking.keeps(check));
        let can_fault = (keeps_a_check && kernel.signature.takes_fault_record).then_some(kernel);
        session.retrying_launch(built, || {
            let mut binder = built.bind();
            let _uploaded = prepared.bindings.bind(session, &mut binder, plan, arguments, can_fault.is_some())?;

            #[allow(unsafe_code)]
            // SAFETY: the compiler wrote this text. It checks each access against the lengths given here, unless the proof has
            // shown it to be inside them, and its barriers are uniform. Its constants, if it has any, are the values of these arguments.
            unsafe {
                session.launch(
                    BoundLaunch { name: kernel.name, binder, plan, can_fault, timed },
                    uses_of(kernel, arguments),
                )
            }
        })
    }
}
