//! The first programs of a campaign, on the device that `OXCL_DEVICE` picks.

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod grammar {
    include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
}

#[allow(warnings, arithmetic_overflow, clippy::all)]
mod ownership {
    include!(concat!(env!("OUT_DIR"), "/ownership.rs"));
}

#[allow(warnings, clippy::all)]
mod cooperative {
    include!(concat!(env!("OUT_DIR"), "/cooperative.rs"));
}

#[allow(warnings, clippy::all)]
mod branches {
    include!(concat!(env!("OUT_DIR"), "/branches.rs"));
}

#[allow(warnings, arithmetic_overflow, clippy::all)]
mod parallel {
    include!(concat!(env!("OUT_DIR"), "/parallel.rs"));
}

/// PoCL takes several seconds to build each of these, so they run on Oclgrind where that is the driver, and otherwise
/// on the host device with another width of sub-group.
#[test]
fn accepted_cooperative_kernels_do_not_diverge() -> oxcl::Result<()> {
    let dev = oxcl::Device::find("oclgrind").unwrap_or_else(|_| oxcl::Device::host());
    assert!(cooperative::KERNELS.len() >= 8);
    assert_eq!(oxcl_fuzz::cooperative::compare(&dev, cooperative::KERNELS)?, [""; 0]);
    Ok(())
}

#[test]
fn each_item_takes_its_own_branches_between_barriers() -> oxcl::Result<()> {
    assert_eq!(oxcl_fuzz::cooperative::compare(&oxcl::Device::best()?, branches::KERNELS)?, [""; 0]);
    Ok(())
}

#[test]
fn random_programs_mean_what_rust_means() -> oxcl::Result<()> {
    let report = oxcl_fuzz::compare(&oxcl::Device::best()?, grammar::BATCHES)?;
    assert!(report.mismatches.is_empty(), "{report}");
    assert!(report.faults > 0 && report.faults < report.cases / 2, "{report}");
    Ok(())
}

/// That these programs build at all shows that the generator's borrow checker is no laxer than rustc's.
#[test]
fn programs_that_move_borrow_and_capture_mean_what_rust_means() -> oxcl::Result<()> {
    let report = oxcl_fuzz::compare(&oxcl::Device::best()?, ownership::BATCHES)?;
    assert!(report.mismatches.is_empty(), "{report}");
    assert_eq!(report.faults, 0, "a panic hides the rest of its program");
    assert!(report.constants < report.programs / 20, "{} programs ignore their inputs", report.constants);
    Ok(())
}

/// A rule that the borrow checker always undoes would otherwise go unnoticed.
#[test]
fn every_ownership_rule_is_used() {
    use oxcl_fuzz::generate::ownership::{program, rules};

    let programs: Vec<_> = (0..300).map(program).collect();
    let uses = |rule: &&str| programs.iter().filter(|program| program.rules.contains(rule)).count();
    let rare: Vec<_> = rules().into_iter().filter(|rule| uses(rule) < 2).collect();
    assert_eq!(rare, [""; 0]);
    for rule in ["capture", "borrow", "mutable borrow", "temporary"] {
        assert!(uses(&rule) > programs.len() / 4, "only {} programs use `{rule}`", uses(&rule));
    }
}

/// A driver takes a second or so for each kernel, so these run on the checking host device, by each strategy.
#[test]
fn random_parallel_functions_give_rayons_answers() -> oxcl::Result<()> {
    use oxcl_fuzz::parallel::{compare, strategies_of};

    let dev = oxcl::Device::host_checked();
    let report = compare(&dev, &strategies_of(&dev), &Vec::from_iter(parallel::PROGRAMS))?;
    assert!(report.mismatches.is_empty(), "{report}");
    assert!(report.strategies.len() == 3 && report.faults > 0 && report.faults < report.calls / 2, "{report}");
    Ok(())
}

#[test]
fn every_source_adapter_and_consumer_is_written() {
    let text = String::from_iter((0..2000).map(oxcl_fuzz::generate::parallel::program));
    let methods = "par_iter par_iter_mut into_par_iter par_chunks par_chunks_mut par_chunks_exact par_chunks_exact_mut \
        par_windows map zip zip_eq enumerate copied cloned filter filter_map rev skip take step_by fold with_min_len for_each \
        collect collect_into_vec unzip sum::<u32> product::<u32> count reduce reduce_with min_by min_by_key max_by max_by_key \
        any all find_any find_first find_last find_map_any find_map_first find_map_last position_any position_first \
        position_last par_sort par_sort_by par_sort_by_key par_sort_by_cached_key par_sort_unstable par_sort_unstable_by \
        par_sort_unstable_by_key";
    let calls =
        methods.split(' ').map(|method| format!(".{method}(")).chain([".min()", ".max()", "::scan("].map(String::from));
    assert_eq!(Vec::from_iter(calls.filter(|call| text.matches(call).count() < 2)), [""; 0]);
}

/// The two batches have all four editions between them.
#[test]
fn random_names_mean_what_rust_means() -> std::io::Result<()> {
    use std::collections::{BTreeMap, BTreeSet};

    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("names");
    std::fs::create_dir_all(&folder)?;
    let (first, second) = (oxcl_fuzz::names::trials(0, &folder)?, oxcl_fuzz::names::trials(1, &folder)?);
    let trials: Vec<_> = first.into_iter().chain(second).collect();
    for trial in trials.iter().filter(|trial| trial.found.is_ok()) {
        assert_eq!(trial.found, Ok(trial.expected), "{}", trial.program);
    }
    let refusals: Vec<_> = trials.iter().filter_map(|it| Some((it.program.seed, it.found.as_ref().err()?))).collect();
    assert!(refusals.len() * 20 <= trials.len(), "{refusals:?}");

    // A rule whose lines rustc always refuses would otherwise go unnoticed.
    let mut uses = BTreeMap::new();
    for rule in trials.iter().flat_map(|trial| trial.program.lines()).filter_map(|line| line.rule) {
        *uses.entry(rule).or_insert(0) += 1;
    }
    assert!(uses.len() == 40 && uses.values().all(|&count| count >= 5), "{uses:?}");
    assert_eq!(BTreeSet::from_iter(trials.iter().map(|trial| trial.expected)).len(), trials.len());
    Ok(())
}
