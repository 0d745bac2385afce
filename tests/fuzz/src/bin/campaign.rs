//! Builds binaries of random programs, and runs each on some devices. `docs/fuzzing.md` has the options.

use std::error::Error;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use oxcl_fuzz::cooperative::{self, branches, kernel};
use oxcl_fuzz::generate::Family;
use oxcl_fuzz::names::{self, BATCH};

const USAGE: &str =
    "usage: campaign FIRST_SEED COUNT [--ownership | --cooperative | --branches | --parallel] [--keep] [--on NAME=VALUE]...
       campaign FIRST_SEED COUNT --names [--reduce]";
const PROGRAMS_PER_BINARY: u64 = 500;
const KERNELS_PER_BINARY: u64 = 50;
const FUNCTIONS_PER_BINARY: u64 = 25;
const NAMES_PER_PROCESS: u64 = 5 * BATCH;
/// One batch of names in this many also goes through the macro. It is odd, so that each edition has its turn.
const BATCHES_PER_SAMPLE: u64 = 13;

#[derive(Clone, Copy)]
enum Generator {
    Programs(Family),
    Cooperative,
    Branches,
    Parallel,
}

struct Options {
    seeds: Range<u64>,
    generator: Generator,
    /// Whether to fuzz names instead, and whether to reduce each such program that oxcl gets wrong or refuses.
    names: bool,
    reduce: bool,
    /// Whether to leave the binaries that pass, to be run elsewhere.
    keep: bool,
    /// For each device, the environment variable that picks it.
    devices: Vec<(String, String)>,
}

fn options() -> Option<Options> {
    let mut args = env::args().skip(1);
    let (first, count): (u64, u64) = (args.next()?.parse().ok()?, args.next()?.parse().ok()?);
    let mut options = Options {
        seeds: first..first.checked_add(count)?,
        generator: Generator::Programs(Family::Grammar),
        names: false,
        reduce: false,
        keep: false,
        devices: Vec::new(),
    };
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--ownership" => options.generator = Generator::Programs(Family::Ownership),
            "--cooperative" => options.generator = Generator::Cooperative,
            "--branches" => options.generator = Generator::Branches,
            "--parallel" => options.generator = Generator::Parallel,
            "--names" => options.names = true,
            "--reduce" => options.reduce = true,
            "--keep" => options.keep = true,
            "--on" => {
                options.devices.push(args.next()?.split_once('=').map(|(name, value)| (name.into(), value.into()))?)
            }
            _ => return None,
        }
    }
    (options.names || options.keep || !options.devices.is_empty()).then_some(options)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let Options { seeds, generator, names, reduce, keep, devices } = options().ok_or(USAGE)?;
    let (name, per_binary) = match generator {
        Generator::Programs(Family::Grammar) => ("grammar", PROGRAMS_PER_BINARY),
        Generator::Programs(Family::Ownership) => ("ownership", PROGRAMS_PER_BINARY),
        Generator::Cooperative => ("cooperative", KERNELS_PER_BINARY),
        Generator::Branches => ("branches", KERNELS_PER_BINARY),
        Generator::Parallel => ("parallel", FUNCTIONS_PER_BINARY),
    };
    let profile = env::current_exe()?.parent().ok_or("the program has no folder")?.to_owned();
    let folder = profile.join("programs");
    fs::create_dir_all(&folder)?;
    if names {
        return fuzz_names(seeds, reduce, &folder, &profile);
    }

    let (mut passed, mut failures) = (vec![0; devices.len()], 0);
    for first in seeds.clone().step_by(per_binary as usize) {
        let seeds = first..seeds.end.min(first + per_binary);
        let (binary, before) = (folder.join(format!("{name}_{first}")), failures);
        println!("{}.rs", binary.display());
        if !build(&binary, &source(seeds.clone(), generator), &profile)? {
            failures += 1;
            continue;
        }
        for ((name, value), passed) in devices.iter().zip(&mut passed) {
            // No program is ever built twice, so caching them would only cost time and space.
            let caches = [("OXCL_CACHE_DIR", "off"), ("POCL_KERNEL_CACHE", "0")];
            let status = Command::new(&binary).envs(caches).env(name, value).status()?;
            if status.success() {
                *passed += seeds.end - seeds.start;
            } else {
                println!("failed with {name}={value}: {status}");
                failures += 1;
            }
        }
        if failures == before && !keep {
            fs::remove_file(binary.with_extension("rs"))?;
            fs::remove_file(binary)?;
        }
    }
    for ((name, value), passed) in devices.iter().zip(passed) {
        println!("{passed} programs were in binaries that passed with {name}={value}");
    }
    Ok(u8::from(failures > 0).into())
}

/// The compiler frees nothing that it has read, so each part of a long campaign has a process of its own.
fn fuzz_names(seeds: Range<u64>, reduce: bool, folder: &Path, profile: &Path) -> Result<ExitCode, Box<dyn Error>> {
    let (first_part, last_part) = (seeds.start / NAMES_PER_PROCESS, seeds.end.saturating_sub(1) / NAMES_PER_PROCESS);
    let mut counts = [0; 4];
    if first_part >= last_part {
        counts = try_names(seeds, reduce, folder, profile)?;
    } else {
        for part in first_part..=last_part {
            let start = seeds.start.max(part * NAMES_PER_PROCESS);
            let count = seeds.end.min((part + 1) * NAMES_PER_PROCESS) - start;
            let mut command = Command::new(env::current_exe()?);
            command
                .args([start, count].map(|number| number.to_string()))
                .arg("--names")
                .args(reduce.then_some("--reduce"));
            let printed = String::from_utf8(command.stderr(Stdio::inherit()).output()?.stdout)?;
            print!("{printed}");
            let last = printed.lines().last().filter(|line| line.ends_with(" are wrong"));
            let numbers = last.ok_or("a part of the campaign has failed")?.split(' ').flat_map(str::parse::<usize>);
            counts.iter_mut().zip(numbers).for_each(|(total, more)| *total += more);
        }
        print!("In all, ");
    }
    let [agreed, sampled, refused, wrong] = counts;
    println!(
        "{agreed} programs agree, {sampled} of them through the macro too; {refused} are refused; {wrong} are wrong"
    );
    Ok(u8::from(wrong > 0 || refused * 19 > agreed).into())
}

/// Counts the programs that agree, those of them that went through the macro, the refused and the wrong.
fn try_names(seeds: Range<u64>, reduce: bool, folder: &Path, profile: &Path) -> Result<[usize; 4], Box<dyn Error>> {
    let (mut agreed, mut refused, mut wrong, mut sampled) = (0, 0, 0, 0);
    for batch in seeds.start / BATCH..seeds.end.div_ceil(BATCH) {
        let trials = match names::trials(batch, folder) {
            Err(error) if error.to_string().contains("thread 'rustc'") => {
                println!("rustc crashes on the batch of seed {}, which is left out", batch * BATCH);
                continue;
            }
            trials => trials?,
        };
        let agreeing = trials.iter().filter(|trial| trial.agrees()).count();
        agreed += agreeing;
        if batch % BATCHES_PER_SAMPLE == 0 {
            let mut rustc = names::as_kernel(&trials, folder)?;
            rustc.arg(format!("--extern=oxcl={}", newest(&profile.join("deps"), "oxcl")?.display()));
            let is_built = rustc.arg("-L").arg(profile.join("deps")).status()?.success();
            if !is_built || !Command::new(folder.join("own")).status()?.success() {
                return Err(format!("the macro fails on the programs in {}", folder.join("own.rs").display()).into());
            }
            sampled += agreeing;
        }
        for trial in trials.into_iter().filter(|trial| !trial.agrees() && seeds.contains(&trial.program.seed)) {
            *if trial.found.is_ok() { &mut wrong } else { &mut refused } += 1;
            println!("seed {}: rustc gives {}, and oxcl {:?}", trial.program.seed, trial.expected, trial.found);
            if reduce {
                println!("{}", trial.reduce(folder)?.program);
            }
        }
    }
    Ok([agreed, sampled, refused, wrong])
}

fn source(seeds: Range<u64>, generator: Generator) -> String {
    let (items, call) = match generator {
        Generator::Programs(family) => (oxcl_fuzz::generate::source(family, &Vec::from_iter(seeds)), "main(BATCHES)"),
        Generator::Cooperative => (cooperative::source(kernel::kernel, seeds), "cooperative::main(KERNELS)"),
        Generator::Branches => (cooperative::source(branches::kernel, seeds), "cooperative::main(KERNELS)"),
        Generator::Parallel => {
            (oxcl_fuzz::generate::parallel::source(&Vec::from_iter(seeds)), "parallel::main(PROGRAMS)")
        }
    };
    format!("{items}fn main() -> oxcl::Result<std::process::ExitCode> {{ oxcl_fuzz::{call} }}\n")
}

/// Calls rustc directly, with the libraries that this program was built from.
fn build(binary: &Path, text: &str, profile: &Path) -> Result<bool, Box<dyn Error>> {
    let source = binary.with_extension("rs");
    fs::write(&source, text)?;
    let libraries = profile.join("deps");
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "--cap-lints=allow",
        "-Cdebug-assertions=off",
        "-Cstrip=symbols",
        "-Ccodegen-units=1",
    ]);
    for name in ["oxcl", "oxcl_fuzz", "rayon"] {
        rustc.arg(format!("--extern={name}={}", newest(&libraries, name)?.display()));
    }
    Ok(rustc.arg("-L").arg(libraries).arg(source).arg("-o").arg(binary).status()?.success())
}

fn newest(libraries: &Path, name: &str) -> Result<PathBuf, Box<dyn Error>> {
    let prefix = format!("lib{name}-");
    let builds = fs::read_dir(libraries)?.flatten().filter(|entry| {
        entry.file_name().to_str().is_some_and(|file| file.starts_with(&prefix) && file.ends_with(".rlib"))
    });
    let newest = builds.max_by_key(|entry| entry.metadata().and_then(|data| data.modified()).ok());
    Ok(newest.ok_or_else(|| format!("{name} is not built in {}", libraries.display()))?.path())
}
