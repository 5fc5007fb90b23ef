//! Runs seeded histories of several providers and registries on one store, and checks what no fault may break.
//!
//! In a history the store has an outage, processes die, and calls overlap. Then all goes quiet, and the checks run.
//! `world` has the faults, `executions` the providers' callers and checks, and `listings` those of the registries.

mod executions;
mod listings;
mod world;

use std::collections::BTreeMap;

use fastrand::Rng;
use futures_util::future::join;

use world::World;

const HISTORIES: u64 = 10_000;

#[test]
fn no_fault_repeats_a_run_changes_an_end_loses_a_result_or_leaves_a_stray_entry() {
    let histories = std::env::var("SIMULATED_HISTORIES").map_or(HISTORIES, |count| count.parse().unwrap());
    let providers = executions::providers();
    let mut seen = BTreeMap::<_, u64>::new();
    for seed in 0..histories {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let world = World::new(&mut random);
        world.environment.run(async {
            let callers = executions::play(&world, &providers, random.fork());
            let (executions, listings) = join(callers, listings::play(&world, random.fork())).await;
            world.go_quiet().await;
            executions.check().await;
            listings.check().await;
        });
        for event in world.seen.take() {
            *seen.entry(event).or_default() += 1;
        }
    }
    println!("{seen:#?}");
    // If the histories stopped reaching one of these, a check would pass for lack of anything to check.
    let expected = [
        "a call got a 503",
        "a cancel ended an execution",
        "a cancel lost its race with a result",
        "a contested entry was listed",
        "a poll showed progress",
        "a process died at work",
        "a quiet refresh migrated a released row",
        "a quiet refresh repaired the rows",
        "a repeat started an unstarted execution",
        "a report of progress reached the store after the end",
        "a result outlasted an outage",
        "a result outlasted its deadline",
        "an execution completed",
        "an execution failed",
        "an execution timed out",
        "complete or fail ended an execution",
    ];
    assert_eq!(Vec::from_iter(seen.into_keys()), expected);
}
