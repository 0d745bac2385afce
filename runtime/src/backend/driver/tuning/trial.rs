//! A contest among the candidates of one case, and the builds that it needs.

use std::sync::{Arc, OnceLock};

use super::super::cache::{Cache, Key};
use super::super::{Driver, Recipe, build};
use super::candidate::{Candidate, Form};
use super::contest::Contest;
use super::history::{self, Entry};
use super::{Request, Tuned};
use crate::backend::builder;
use crate::error::Result;
use crate::opencl::{Context, Kernel, Program};

pub struct Trial {
    pub contest: Contest,
    candidates: Vec<Candidate>,
    builds: Vec<Build>,
}

struct Build {
    form: Form,
    /// Where the cache would keep the program.
    key: Key,
    /// The outcome is set to `None` if the build fails.
    outcome: Arc<OnceLock<Option<Built>>>,
}

struct Built {
    program: Program,
    kernel: Arc<Kernel>,
    /// The binary, if the kernel has a fixed size of group. PoCL 3.1 aborts if it is asked for that while the kernel runs.
    binary: Option<Vec<u8>>,
}

impl Trial {
    /// Has each form that the candidates need built in the background.
    pub fn start(driver: &Driver, request: &Request, candidates: Vec<Candidate>, known: u64) -> Result<Self> {
        let (name, entry, mut builds) = (request.kernel.name, request.kernel.entry, Vec::<Build>::new());
        for &Candidate { form, .. } in &candidates {
            if form == Form::USUAL || builds.iter().any(|build| build.form == form) {
                continue;
            }
            let (context, recipe) = (driver.session()?.context.try_clone()?, request.recipe(driver, form, known));
            let build = Build { form, key: driver.key(recipe.source, &recipe.options), outcome: Arc::default() };
            let wanted = Arc::downgrade(&build.outcome);
            let is_taken = builder::submit(Box::new(move || {
                let Some(outcome) = wanted.upgrade() else { return };
                let built = Built::new(&context, name, entry, &recipe);
                let built = built.inspect_err(|error| log::warn!("dropping a tuned build of `{name}`: {error}"));
                outcome.get_or_init(|| built.ok());
            }));
            if !is_taken {
                build.outcome.get_or_init(|| None);
            }
            builds.push(build);
        }
        Ok(Self { contest: Contest::new(candidates.len()), candidates, builds })
    }

    fn build_of(&self, form: Form) -> Option<&Build> {
        self.builds.iter().find(|build| build.form == form)
    }

    /// Lets in the candidates whose builds have ended.
    pub fn admit_built(&mut self) {
        for at in 0..self.candidates.len() {
            match self.build_of(self.candidates[at].form).map(|build| build.outcome.get()) {
                None | Some(Some(Some(_))) => self.contest.admit(at),
                Some(Some(None)) => self.contest.withdraw(at),
                Some(None) => {}
            }
        }
    }

    /// How an entrant runs, which is nothing for the incumbent.
    pub fn tuned(&self, entrant: usize) -> Option<Tuned> {
        let candidate = *self.candidates.get(entrant).filter(|_| entrant > 0)?;
        let built = match self.build_of(candidate.form) {
            Some(build) => Some(build.outcome.get()?.as_ref()?.kernel.clone()),
            None => None,
        };
        Some(Tuned { candidate, built })
    }

    /// Has the winner's program and its entry in the history stored in the background. Releasing the others may wait for the
    /// compiler, so that happens there too.
    pub fn conclude(self, context: Context, history: Key, winner: Candidate, entry: Entry) {
        builder::submit(Box::new(move || {
            if let Some((build, cache)) = self.build_of(winner.form).zip(Cache::from_environment())
                && let Some(Some(built)) = build.outcome.get()
                && let Ok(binary) = built.binary.clone().map_or_else(|| built.program.binary(&context), Ok)
                && !binary.is_empty()
            {
                cache.store(build.key, &binary);
            }
            history::add(history, entry);
        }));
    }
}

impl Built {
    fn new(context: &Context, name: &str, entry: &str, recipe: &Recipe) -> Result<Self> {
        let start = std::time::Instant::now();
        log::debug!("starting a tuned build of `{name}`");
        let program = build::program(context, name, recipe.source, &recipe.options)?;
        let kernel = Arc::new(program.kernel(context, name, entry)?);
        let binary = kernel.limits.local_size.map(|_| program.binary(context).unwrap_or_default());
        log::info!("made a tuned build of `{name}` in {:.1?}", start.elapsed());
        Ok(Self { program, kernel, binary })
    }
}
