//! Where a block lies in relation to the page's *mass*: its prose in the first pass, and in the
//! second, the main content that the first expects.
//!
//! The groups that hold over half of the mass form one line of descent, the *trunk*. The innermost
//! of them is the *core*.

use crate::main_content::page::{Amounts, Page, gather};
use crate::main_content::table::{Features, byte, log_odds, magnitude, share};

/// How a group hangs on the trunk.
#[derive(Clone, Copy)]
struct Branch {
    /// The innermost group of the trunk that it is in.
    fork: usize,
    /// The share of mass in the outermost group around it that is not of the trunk.
    density: u8,
    size: u8,
}

#[inline(always)]
pub(super) fn add(table: &mut Features, page: &Page<'_>, mass: &Amounts) {
    let (total, sizes) = (mass.total(), &page.sizes);
    table.add_constant("page's mass", magnitude(total) / 4);
    table.add("mass before", mass.since(0).map(|before| share(before, total)));

    let sums = page.groups.iter().map(|group| (mass.sum(&group.blocks), sizes.sum(&group.blocks)));
    let sums: Vec<_> = sums.collect();
    let shares: Vec<_> = sums.iter().map(|&(mass, _)| share(mass, total)).collect();
    let densities: Vec<_> = sums.iter().map(|&(mass, size)| share(mass, size)).collect();
    let names = [
        ["group's mass", "group's density"],
        ["parent's mass", "parent's density"],
        ["grandparent's mass", "grandparent's density"],
    ];
    for (around, [share, density]) in page.around.iter().zip(names) {
        table.add(share, gather(around, &shares));
        table.add(density, gather(around, &densities));
    }

    let names = [["path's mass", "path's density"], ["style's mass", "style's density"]];
    for (kinds, [share_name, density_name]) in page.kinds.iter().zip(names) {
        let (masses, sizes) = (kinds.sums(&mass.each), kinds.sums(&sizes.each));
        let shares: Vec<_> = masses.iter().map(|&mass| share(mass, total)).collect();
        let densities: Vec<_> =
            masses.iter().zip(sizes).map(|(&it, size)| share(it, size)).collect();
        table.add(share_name, gather(&kinds.of, &shares));
        table.add(density_name, gather(&kinds.of, &densities));
    }

    let mut core = 0;
    let on_trunk = |fork| Branch { fork, density: u8::MAX, size: 0 };
    let branches = page.inherit(on_trunk(0), |group, above| {
        if shares[group] > 50 {
            core = group;
            on_trunk(group)
        } else if above.size == 0 {
            Branch {
                fork: above.fork,
                density: densities[group],
                size: magnitude(sums[group].1).max(1),
            }
        } else {
            above
        }
    });
    let branches: Vec<_> = gather(&page.around[0], &branches).collect();
    let lineage = |group: usize| &page.holders[page.groups[group].inner];
    table.add("in core", branches.iter().map(|branch| u8::from(branch.fork == core)));
    table.add("branch's density", branches.iter().map(|branch| branch.density));
    table.add("branch's size", branches.iter().map(|branch| branch.size));
    table.add("fork's density", branches.iter().map(|branch| densities[branch.fork]));
    table.add(
        "fork's mass beyond core",
        branches.iter().map(|it| shares[it.fork].saturating_sub(shares[core])),
    );
    table.add_constant("core's mass", shares[core] / 10);
    let forks = || page.lineages.iter().zip(branches.iter().map(|branch| lineage(branch.fork)));
    table.add("names below fork", forks().map(|(own, fork)| log_odds(own.far - fork.far)));
    table.add(
        "depth below fork",
        forks().map(|(own, fork)| own.depth.saturating_sub(fork.depth).min(16) as u8),
    );

    let (mut far, mut near, mut depth) = (0.0, 0.0, 0.0);
    for (lineage, mass) in page.lineages.iter().zip(&mass.each) {
        (far, near) = (far + lineage.far * mass, near + lineage.near * mass);
        depth += lineage.depth as f32 * mass;
    }
    let (far, near, depth) = (far / total, near / total, depth / total);
    let lineages = page.lineages.iter();
    table.add("far names beside mass", lineages.clone().map(|it| log_odds(it.far - far)));
    table.add("near names beside mass", lineages.clone().map(|it| log_odds(it.near - near)));
    table
        .add("depth beside mass", lineages.map(|it| byte((it.depth as f32 - depth) * 2.0 + 128.0)));
}
