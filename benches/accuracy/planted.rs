//! Our own apps, in which every bug is known. Anything else that is reported is false.

use anyhow::Result;
use lockstep::compare::Kind;

use crate::common::{shop, test_app};
use crate::runs::{reported, run, short_activity};
use crate::{Options, Scores};

/// A bug's activity and kind, and the fewest actions that show it after the app has started.
type Bug = (&'static str, Kind, usize);

pub fn measure(options: &Options, scores: &mut Scores) -> Result<()> {
    let looks = test_app("looks", &["--target", "34"]);
    let new_looks = test_app("looks", &["--target", "34", "--version", "2", "--variant", "2"]);
    let (shop, new_shop) = (shop(1), shop(2));
    let against = |follower| vec![looks.as_str(), "--device", "sim:34", "--device", follower];
    let cases: [(&str, Vec<&str>, &[Bug]); 9] = [
        ("font", against("sim:34,font=2.0"), &[("Terms", Kind::Missing, 1), ("Banner", Kind::Visual, 1)]),
        ("night", against("sim:34,night=on"), &[("Notice", Kind::Visual, 1)]),
        (
            "arabic",
            against("sim:34,locale=ar-EG"),
            &[("Receipt", Kind::Layout, 1), ("Rating", Kind::Visual, 1), ("Price", Kind::Crash, 2)],
        ),
        ("small", against("sim:34,size=480x800,density=240"), &[("Toolbox", Kind::Layout, 1)]),
        ("old-level", against("sim:28"), &[("Badge", Kind::Visual, 1), ("Avatar", Kind::Visual, 1)]),
        ("recreate", against("sim:34,recreate=on"), &[("Counter", Kind::Text, 2)]),
        (
            "restyled",
            vec![&looks, "--against", &new_looks, "--device", "sim:34"],
            &[("Brand", Kind::Visual, 1), ("Brand", Kind::Visual, 1)],
        ),
        (
            "shop-levels",
            vec![&shop, "--device", "sim:28", "--device", "sim:35"],
            &[
                ("ProductActivity", Kind::Crash, 2),
                ("StoreActivity", Kind::Crash, 2),
                ("StoreActivity", Kind::Navigation, 2),
                ("CheckoutActivity", Kind::Layout, 2),
            ],
        ),
        (
            "shop-versions",
            vec![&shop, "--against", &new_shop, "--device", "sim:30"],
            &[
                ("CartActivity", Kind::Text, 1),
                ("ProductActivity", Kind::Missing, 1),
                ("StoreActivity", Kind::Navigation, 2),
            ],
        ),
    ];
    for (name, args, bugs) in cases {
        let record = run(name, &[&args[..], &["--steps", "300"]].concat(), options)?;
        let mut others = reported(&record);
        let (mut found, mut detour) = (0, 0);
        for &(activity, kind, shortest) in bugs {
            let Some(at) = others.iter().position(|it| (short_activity(it), it.cause.kind) == (activity, kind)) else {
                println!("       not found: {kind:?} in {activity}");
                continue;
            };
            // A path begins with starting the app.
            detour = detour.max((others.remove(at).path.len() - 1).saturating_sub(shortest));
            found += 1;
        }
        others.iter().for_each(|other| println!("       false: {} {}", short_activity(other), other.summary));
        let figure = format!(
            "{name}: {found} of {} bugs, {} other findings, at most {detour} spare actions",
            bugs.len(),
            others.len()
        );
        scores.goal(found == bugs.len() && others.is_empty() && detour <= 2, figure);
    }
    Ok(())
}
